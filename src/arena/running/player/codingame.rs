//! An unmodified CodinGame bot. As on that site, each game gets a new process.

use std::{
    env,
    time::{Duration, Instant},
};

use fastrand::Rng;

use super::{Context, Fault, Player, Reply, Request, config::PlayerConfig, process::Process};
use crate::{
    files,
    game::{Position, Square},
    notation::{excerpt, printable},
    protocol::codingame::{self, Turn},
    records::Reason,
};

/// The site's limit for a bot's first turn, which includes starting up.
const FIRST_TURN: Duration = Duration::from_secs(1);
/// How long a bot that is being checked must stay alive.
const TRIAL: Duration = Duration::from_millis(300);
/// The letters of a message that are kept.
const MESSAGE_KEPT: usize = 200;

pub(super) struct CodingameBot<'a> {
    process: Process<'a>,
    context: &'a Context<'a>,
    name: String,
    margin: Duration,
    /// The site lists the legal moves in a random order.
    rng: Rng,
}

impl<'a> CodingameBot<'a> {
    pub fn start(config: &PlayerConfig, context: &'a Context) -> Result<Self, Fault> {
        Ok(Self {
            process: Process::spawn(config, context, node_options(context).as_slice())?,
            context,
            name: config.name.clone(),
            margin: Duration::from_millis(config.margin_ms.unwrap_or(0)),
            rng: Rng::with_seed(0),
        })
    }

    /// This protocol has no handshake, so a bot passes if it waits for its first turn.
    pub fn waits(mut self) -> Result<(), Fault> {
        let deadline = Instant::now() + TRIAL;
        while self.process.receive(deadline)?.is_some() {}
        Ok(())
    }

    fn turn(&mut self, request: &Request, listed: Vec<Square>) -> Result<Reply, Fault> {
        let game = request.game;
        let is_first = game.moves().len() < 2;
        let least = if is_first { FIRST_TURN + self.margin } else { Duration::ZERO };
        let allowance = request.allowance.max(least);
        let turn = Turn { opponent: game.moves().last().copied(), listed };
        let sent = self.process.send(&turn.write(self.context.rules));

        let mut other_text = String::new();
        while let Some((time, line)) = self.process.receive(sent + allowance)? {
            if codingame::is_move(&line) {
                let square = self.read_move(&line, game.position())?;
                if !codingame::is_tidy_move(&line) {
                    self.warn(&line, "with a stray space", "print exactly `row col`");
                }
                let time = time.saturating_duration_since(sent);
                return Ok(Reply { square, score: None, message: message(&line), time });
            }
            other_text = format!(", only {}", excerpt(&line));
            self.warn(&line, "where a move was due", "print such text on stderr");
        }
        let advice = if is_first { super::process::FLUSH_ADVICE } else { "" };
        let why = format!("no move within {} ms{other_text}{advice}", allowance.as_millis());
        Err(self.process.forfeit(Reason::Time, &why))
    }

    /// Says once that the site would not take `line`, though it is let pass here.
    fn warn(&self, line: &str, habit: &'static str, advice: &str) {
        if self.context.is_first_warning(&self.name, habit) {
            let name = &self.name;
            let line = excerpt(line);
            log::warn!("{name} printed {line} {habit}; CodinGame would eliminate it, so {advice}");
        }
    }

    fn read_move(&mut self, line: &str, position: &Position) -> Result<Square, Fault> {
        let why = match codingame::read_move(line, self.context.rules) {
            Some(square) => match position.play(square) {
                Ok(_) => return Ok(square),
                Err(illegal) => illegal.to_string(),
            },
            None => "it is off the board".into(),
        };
        Err(self.process.forfeit(Reason::Illegal, &format!("{}: {why}", excerpt(line))))
    }
}

/// The variable that gives a bot the site's `readline` and `print`, if Node.js is what runs it.
fn node_options(context: &Context) -> Option<(&'static str, String)> {
    const NAME: &str = "NODE_OPTIONS";
    let write = || files::copy::temporary(include_str!("codingame.cjs"), ".cjs").ok();
    let prelude = context.prelude.get_or_init(write).as_ref()?.to_str()?;
    let quoted = prelude.replace('\\', r"\\").replace('"', r#"\""#);
    Some((NAME, format!(r#"{} --require "{quoted}""#, env::var(NAME).unwrap_or_default())))
}

/// The text after the row and the column, if there is any.
fn message(line: &str) -> Option<String> {
    let words: Vec<&str> = line.split_whitespace().skip(2).collect();
    (!words.is_empty()).then(|| printable(&words.join(" ")).chars().take(MESSAGE_KEPT).collect())
}

impl Player for CodingameBot<'_> {
    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.rng.seed(seed);
        Ok(())
    }

    fn follow(&mut self, request: &Request, listed: Square) -> Result<(), Fault> {
        let played = self.turn(request, vec![listed])?.square;
        if played == listed { Ok(()) } else { Err(Fault::IgnoresOpenings { played, listed }) }
    }

    fn choose(&mut self, request: &Request) -> Result<Reply, Fault> {
        let mut listed: Vec<Square> = request.game.position().legal_moves().collect();
        self.rng.shuffle(&mut listed);
        self.turn(request, listed)
    }
}
