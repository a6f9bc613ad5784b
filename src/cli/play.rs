//! `ninefold play`

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    time::Duration,
};

use anyhow::Result;
use fastrand::Rng;

use super::{
    advice,
    flags::{self, BookFlags, EngineFlags, LimitFlags},
    input::Single,
    prompt::{Left, Prompt},
    signals::Signals,
    terminal,
};
use crate::{
    files::Remedy,
    game::{ByMark, Game, Mark, Outcome, Position, Rules, Square},
    notation::{self, Notation, diagram},
    render::text::{BOLD, Printer, paint},
    search::{Limits, level},
    series::{Seat, Series},
};

const HELP: &str = "\
hint    ask for a move, and why        undo    take back your last move
moves   list the legal moves           resign  give up this game
board   draw the board again           quit    leave";
const ULTIMATE_HELP: &str = "\
Type a square, such as e5; the legal ones show a +. Where you play inside a
small board sends your opponent to that part of the big board. Three small
boards in a line win.";
const CLASSIC_HELP: &str = "\
Type x,y from 0,0 at the top left to 2,2 at the bottom right, or a square such
as b2.";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Player {
    Human,
    Engine,
}

/// Play a game in the terminal
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold play --level 3 --first x")]
pub(super) struct Args {
    #[command(flatten)]
    start: Single,
    /// Who plays X
    #[arg(long, default_value = "human")]
    x: Player,
    /// Who plays O
    #[arg(long, default_value = "engine")]
    o: Player,
    /// Which mark starts: x or o [default: ask]
    #[arg(long, value_name = "MARK", conflicts_with_all = ["words", "games"], value_parser = flags::mark)]
    first: Option<Mark>,
    /// The engine's strength, from 1 for a beginner to 10 for all of it
    #[arg(long, value_name = "1-10", default_value_t = 4, value_parser = flags::count(level::FULL))]
    level: usize,
    #[command(flatten)]
    book: BookFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

fn say(text: impl Display) -> io::Result<()> {
    writeln!(anstream::stdout(), "{text}")
}

impl Args {
    pub fn run(self) -> Result<()> {
        let start = self.start.read()?.game().clone();
        if let Some(outcome) = start.position().outcome() {
            anyhow::bail!("there is nothing left to play: {outcome}");
        }
        let seats = ByMark([self.x, self.o]).map(|player| match player {
            Player::Human => Seat::Human,
            Player::Engine => Seat::Engine,
        });
        let engine = self.engine.engine(terminal::cores())?;
        let limits = self.limits.or(Limits::default().time(Duration::from_secs(1)));
        let rng = self.engine.seed.map_or_else(Rng::new, Rng::with_seed);
        let signals = &Signals::catch_once()?;
        let mut series = Series::new(seats, self.level, engine, limits, rng);
        series.book = self.book.open(start.start().rules())?;
        let mut dialogue = Dialogue {
            series,
            prompt: Prompt::new(signals),
            signals,
            notation: self.start.dialect().notation,
        };
        match dialogue.play_games(&self, &start) {
            Err(error) if error.is::<Left>() && dialogue.series.outcome().is_some() => {}
            Err(error) if error.is::<Left>() => dialogue.show_record()?,
            other => other?,
        }
        Ok(say("Goodbye.")?)
    }
}

/// A series, as words in a terminal.
struct Dialogue<'a> {
    series: Series,
    prompt: Prompt<'a>,
    signals: &'a Signals,
    notation: Notation,
}

impl Dialogue<'_> {
    fn play_games(&mut self, args: &Args, start: &Game) -> Result<()> {
        let [x, o] = Mark::BOTH.map(|mark| match self.series.seats[mark] {
            Seat::Human => format!("{mark} is a human"),
            Seat::Engine => format!("{mark} is the engine at level {}", self.series.level),
        });
        let rules = start.start().rules();
        say(format_args!("Ninefold, {rules} rules. Type help for help.\n{x} and {o}."))?;
        loop {
            let game = if args.start.is_given() {
                start.clone()
            } else {
                Game::new(Position::started_by(self.first_mark(args)?, rules))
            };
            self.series.begin(game);
            if !self.play_game()? {
                return Ok(());
            }
        }
    }

    fn first_mark(&self, args: &Args) -> Result<Mark> {
        let is_unattended = self.series.seats.0 == [Seat::Engine; 2] && !io::stdin().is_terminal();
        match args.first {
            Some(mark) => Ok(mark),
            None if is_unattended => Ok(Mark::X),
            None => self
                .prompt
                .ask("Which mark starts, X or O? [X]", "x", |word| flags::mark(word).ok()),
        }
    }

    /// Plays one game to an end that is not taken back. True if another is wanted.
    fn play_game(&mut self) -> Result<bool> {
        loop {
            let position = *self.series.game().position();
            if self.series.outcome() == position.outcome() {
                say(format_args!(
                    "\n{}",
                    Printer { position: &position, notation: self.notation }.board()
                ))?;
            }
            match (self.series.outcome(), self.series.seats[position.side_to_move()]) {
                (None, Seat::Human) => self.human_turn(&position)?,
                (None, Seat::Engine) => {
                    let square = self.series.engine_move(self.signals.stop())?.ok_or(Left)?;
                    self.series.play(square)?;
                }
                (Some(outcome), _) => {
                    self.show_ending(outcome)?;
                    let choice = |word: &str| {
                        ["no", "yes", "undo"].into_iter().find(|answer| answer.starts_with(word))
                    };
                    match self.prompt.ask("Play again? [y/N, or undo]", "n", choice)? {
                        "undo" => self.undo().map(drop)?,
                        answer => return Ok(answer == "yes"),
                    }
                }
            }
        }
    }

    fn show_ending(&self, outcome: Outcome) -> Result<()> {
        let verdict = match outcome {
            Outcome::Win(mark) => format!("{mark} wins!"),
            Outcome::Draw => "It is a draw.".into(),
        };
        say(paint(BOLD, verdict))?;
        self.show_record()?;
        let [x, o, drawn] = Outcome::ALL.map(|outcome| self.series.count(outcome));
        Ok(say(format_args!("Score: X {x}, O {o}, drawn {drawn}."))?)
    }

    /// Prints the game so far as a command that reviews it.
    fn show_record(&self) -> Result<()> {
        let game = self.series.game();
        if game.moves().is_empty() {
            return Ok(());
        }
        let mut command = String::from("ninefold review ");
        if game.start().rules() != Rules::Standard {
            command += &format!("--rules {} ", game.start().rules());
        }
        if !game.is_from_start() {
            command += &format!("{} moves ", game.start());
        }
        Ok(say(format_args!("To see how it went:\n  {command}{}", notation::join(game.moves())))?)
    }

    /// Prompts until the game has changed, or the board is to be drawn again.
    fn human_turn(&mut self, position: &Position) -> Result<()> {
        let notation = self.notation;
        let spell = |square: Square| diagram::spell(square, position.rules(), notation);
        loop {
            match self.prompt.read(&format!("{}>", position.side_to_move()))?.as_str() {
                "" => {}
                "help" | "?" if position.rules() == Rules::Classic => {
                    say(format_args!("{CLASSIC_HELP}\n{HELP}"))?
                }
                "help" | "?" => say(format_args!("{ULTIMATE_HELP}\n{HELP}"))?,
                "moves" => say(position
                    .sorted_moves()
                    .into_iter()
                    .map(spell)
                    .collect::<Vec<_>>()
                    .join("  "))?,
                "hint" => {
                    let hint = self.series.hint(notation, self.signals.stop())?.ok_or(Left)?;
                    say(format_args!("Try {}.", spell(hint.square)))?;
                    hint.reasons.iter().try_for_each(|reason| say(&reason.text))?;
                }
                "board" => return Ok(()),
                "resign" => {
                    self.series.resign();
                    return Ok(say(format_args!("{} resigns.", position.side_to_move()))?);
                }
                "undo" if self.undo()? => return Ok(()),
                "undo" => {}
                line => match notation.read_move(line, position) {
                    Ok(square) => return Ok(self.series.play(square)?),
                    Err(error) => {
                        let advice = advice::words(Remedy::of(&error));
                        say(format_args!(
                            "No: {}{advice}.\nTry again, or type help.",
                            error.problem()
                        ))?;
                    }
                },
            }
        }
    }

    fn undo(&mut self) -> io::Result<bool> {
        let is_undone = self.series.undo();
        if !is_undone {
            say("There is no move of yours to take back.")?;
        }
        Ok(is_undone)
    }
}
