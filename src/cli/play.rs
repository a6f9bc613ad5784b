//! `ninefold play`

use std::{
    io::{self, BufReader, IsTerminal, Write},
    sync::{
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use anyhow::Result;
use fastrand::Rng;

use super::{
    flags::{self, EngineFlags, LimitFlags},
    input::Notation,
    terminal,
};
use crate::{
    Engine, Limits, Mark, Outcome, Position, Rules, Square,
    game::Game,
    notation::{self, Dialect, LineReader},
    render::text::{self, BOLD, paint},
    search::level,
};

const HELP: &str = "\
hint    ask the engine for a move      undo    take back your last move
moves   list the legal moves           resign  give up this game
board   draw the board again           quit    leave";
const ULTIMATE_HELP: &str = "\
Type a square, such as e5; the legal ones show a +. Where you play inside a
small board sends your opponent to that part of the big board. Three small
boards in a line win.";
const CLASSIC_HELP: &str = "\
Type x,y from 0,0 at the top left to 2,2 at the bottom right, or a square such
as b2.";

/// In the first plies, level 10 takes any move within a few centipawns of the best.
const VARIED_PLIES: usize = 10;
const AS_GOOD: i32 = 5;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Player {
    Human,
    Engine,
}

/// Play a game in the terminal
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold play --level 3 --first x")]
pub(super) struct Args {
    /// Who plays X
    #[arg(long, default_value = "human")]
    x: Player,
    /// Who plays O
    #[arg(long, default_value = "engine")]
    o: Player,
    /// Which mark starts: x or o [default: ask]
    #[arg(long, value_name = "MARK", value_parser = |text: &str| mark(text).ok_or("give x or o"))]
    first: Option<Mark>,
    /// The engine's strength, from 1 for a beginner to 10 for all of it
    #[arg(long, value_name = "1-10", default_value_t = 4, value_parser = flags::count(level::FULL))]
    level: usize,
    /// standard, codingame, or classic for the ordinary 3x3 game
    #[arg(long, default_value_t = Rules::Standard)]
    rules: Rules,
    /// How to read pairs of digits, which are never guessed
    #[arg(long)]
    notation: Option<Notation>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

fn mark(text: &str) -> Option<Mark> {
    text.parse().ok().and_then(Mark::from_letter)
}

/// The player has gone: by `quit`, Ctrl-C or the end of input.
#[derive(Debug, thiserror::Error)]
#[error("the player has left")]
struct Left;

/// A sitting of one or more games.
struct Table<'a> {
    args: &'a Args,
    engine: Engine,
    rng: Rng,
    lines: Receiver<String>,
    interrupted: &'a AtomicBool,
    game: Game,
    /// The games won by X, won by O, and drawn.
    score: [u32; 3],
}

fn say(text: impl std::fmt::Display) -> io::Result<()> {
    writeln!(anstream::stdout(), "{text}")
}

impl Args {
    pub fn run(self) -> Result<()> {
        // Input comes through a thread, so that Ctrl-C can end a wait for it.
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || {
            let mut input = LineReader::new(BufReader::new(io::stdin())).map_while(Result::ok);
            input.try_for_each(|line| sender.send(line.unwrap_or_else(|error| error.to_string())))
        });
        let (engine, interrupted) =
            (self.engine.engine(terminal::cores())?, &*terminal::interrupt_flag()?);
        let mut table = Table {
            args: &self,
            engine,
            rng: self.engine.seed.map_or_else(Rng::new, Rng::with_seed),
            lines,
            interrupted,
            game: Game::new(Position::new(self.rules)),
            score: [0; 3],
        };
        match table.sit() {
            Err(error) if error.is::<Left>() => table.show_record()?,
            other => other?,
        }
        Ok(say("Goodbye.")?)
    }
}

impl Table<'_> {
    fn player(&self, mark: Mark) -> Player {
        [self.args.x, self.args.o][mark.index()]
    }

    fn sit(&mut self) -> Result<()> {
        let [x, o] = Mark::BOTH.map(|mark| match self.player(mark) {
            Player::Human => format!("{mark} is a human"),
            Player::Engine => format!("{mark} is the engine at level {}", self.args.level),
        });
        say(format_args!(
            "Ninefold, {} rules. Type help for help.\n{x} and {o}.",
            self.args.rules
        ))?;
        loop {
            let is_unattended = self.args.x == Player::Engine
                && self.args.o == Player::Engine
                && !io::stdin().is_terminal();
            let first = self
                .args
                .first
                .or(is_unattended.then_some(Mark::X))
                .map_or_else(|| self.ask("Which mark starts, X or O? [X]", "x", mark), Ok)?;
            self.game = Game::new(Position::started_by(first, self.args.rules));
            self.engine.new_game();

            let outcome = self.play_game()?;
            let (column, verdict) = match outcome {
                Outcome::Win(mark) => (mark.index(), format!("{mark} wins!")),
                Outcome::Draw => (2, "It is a draw.".into()),
            };
            self.score[column] += 1;
            say(paint(BOLD, verdict))?;
            self.show_record()?;
            say(format_args!(
                "Score: X {}, O {}, drawn {}.",
                self.score[0], self.score[1], self.score[2]
            ))?;
            let yes_or_no =
                |word: &str| ["no", "yes"].iter().position(|answer| answer.starts_with(word));
            if self.ask("Play again? [y/N]", "n", yes_or_no)? == 0 {
                return Ok(());
            }
        }
    }

    /// Prints the game so far as a command that reviews it, and clears the board.
    fn show_record(&mut self) -> Result<()> {
        let game = std::mem::replace(&mut self.game, Game::new(Position::new(self.args.rules)));
        if !game.moves().is_empty() {
            let rules = if self.args.rules == Rules::Standard {
                String::new()
            } else {
                format!("--rules {} ", self.args.rules)
            };
            let start = if game.is_from_start() {
                String::new()
            } else {
                format!("{} moves ", game.start())
            };
            say(format_args!(
                "To see how it went:\n  ninefold review {rules}{start}{}",
                notation::join(game.moves())
            ))?;
        }
        Ok(())
    }

    fn play_game(&mut self) -> Result<Outcome> {
        loop {
            let position = *self.game.position();
            say(format_args!("\n{}", text::board(&position)))?;
            let side = position.side_to_move();
            match (position.outcome(), self.player(side)) {
                (Some(outcome), _) => return Ok(outcome),
                (None, Player::Engine) => {
                    let square = self.think(self.args.level)?;
                    self.game.play(square)?;
                }
                (None, Player::Human) if self.human_turn()? => {}
                (None, Player::Human) => {
                    say(format_args!("{side} resigns."))?;
                    return Ok(Outcome::Win(!side));
                }
            }
        }
    }

    /// The engine's move at `level`.
    fn think(&mut self, level: usize) -> Result<Square> {
        let position = *self.game.position();
        let limits = self.args.limits.or(Limits::default().time(Duration::from_secs(1)));
        // Full strength has no randomness of its own, so early on it picks among moves as good as
        // the best, to differ from game to game. In classic, those are proven equal.
        let varies = level == level::FULL
            && (position.rules() == Rules::Classic || position.ply() < VARIED_PLIES);
        self.engine.set_level(level)?;
        self.engine.set_lines(if varies { 9 } else { 1 })?;
        self.engine.set_seed(Some(self.rng.u64(..)));
        let report = self.engine.search_with(&position, &limits, self.interrupted, |_| {})?;

        let best =
            report.lines().first().filter(|_| !self.interrupted.load(Relaxed)).ok_or(Left)?.score();
        let least = best.centipawns() - if best.is_proven() { 0 } else { AS_GOOD };
        let equals = report.lines().iter().take_while(|line| line.score().centipawns() >= least);
        Ok(report.lines()[self.rng.usize(..equals.count())].first_move())
    }

    /// Prompts until the board is to be drawn again. False if the player resigns instead.
    fn human_turn(&mut self) -> Result<bool> {
        let position = *self.game.position();
        loop {
            match self.read(&format!("{}>", position.side_to_move()))?.as_str() {
                "" => {}
                "help" | "?" => say(format_args!(
                    "{}\n{HELP}",
                    if position.rules() == Rules::Classic { CLASSIC_HELP } else { ULTIMATE_HELP }
                ))?,
                "moves" => {
                    let legal = Square::all().filter(|&square| position.is_legal(square));
                    say(legal
                        .map(|square| text::square(square, position.rules()))
                        .collect::<Vec<_>>()
                        .join("  "))?;
                }
                "hint" => say(format_args!(
                    "Try {}.",
                    text::square(self.think(level::FULL)?, position.rules())
                ))?,
                "board" => return Ok(true),
                "resign" => return Ok(false),
                "undo" if self.undo() => return Ok(true),
                "undo" => say("There is no move of yours to take back.")?,
                line => match (Dialect { rules: None, row_col: self.args.notation.is_some() })
                    .read_move(line, &position)
                {
                    Ok(square) => return Ok(self.game.play(square).is_ok()),
                    Err(error) => {
                        say(format_args!("No: {}.\nTry again, or type help.", error.problem()))?
                    }
                },
            }
        }
    }

    /// Goes back to before the last move that a human made, if there is one.
    fn undo(&mut self) -> bool {
        let by_human = self
            .game
            .turns()
            .enumerate()
            .filter(|(_, (position, _))| self.player(position.side_to_move()) == Player::Human);
        by_human.last().map(|(ply, _)| self.game.truncate(ply)).is_some()
    }

    /// Asks until `understand` takes the answer. An empty answer is `default`.
    fn ask<T>(
        &self,
        question: &str,
        default: &str,
        understand: impl Fn(&str) -> Option<T>,
    ) -> Result<T> {
        loop {
            let answer = self.read(question)?;
            if let Some(understood) = understand(if answer.is_empty() { default } else { &answer })
            {
                return Ok(understood);
            }
            say("Please answer with one of those letters, or quit.")?;
        }
    }

    /// The next line, trimmed and in lower case.
    fn read(&self, prompt: &str) -> Result<String> {
        let mut out = anstream::stdout();
        write!(out, "{} ", paint(BOLD, prompt))?;
        out.flush()?;
        let line = loop {
            match self.lines.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) if !self.interrupted.load(Relaxed) => {}
                other => break other.ok().map(|line| line.trim().to_lowercase()),
            }
        };
        // A terminal has echoed the line end, but a pipe or Ctrl-C has not.
        if line.is_none() || !io::stdin().is_terminal() {
            writeln!(out)?;
        }
        line.filter(|line| !matches!(line.as_str(), "quit" | "exit" | "q"))
            .ok_or_else(|| Left.into())
    }
}
