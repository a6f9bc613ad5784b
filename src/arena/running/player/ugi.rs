//! A program that speaks UGI or UCI. One process plays game after game.

use std::time::Duration;

use super::{
    Context, Fault, Player, Reply, Request,
    config::{PlayerConfig, Protocol},
    options::Declared,
    process::{FLUSH_ADVICE, Process},
};
use crate::{
    game::{Game, Position, Rules, Square},
    notation::{self, excerpt, printable},
    protocol::{ProtocolKind, Response},
    records::Reason,
};

/// How long `ugiok` and `readyok` may take, unless the player's `timeout` is given.
const HANDSHAKE: Duration = Duration::from_secs(10);
/// The most options and errors that are kept from one exchange.
const MAX_RESPONSES: usize = 1000;

pub(super) struct UgiBot<'a> {
    process: Process<'a>,
    protocol: ProtocolKind,
    patience: Duration,
    has_moved: bool,
    /// The options that it may not obey, and why.
    pub objections: Vec<(String, String)>,
}

impl<'a> UgiBot<'a> {
    pub fn start(config: &PlayerConfig, context: &'a Context) -> Result<Self, Fault> {
        let mut bot = Self {
            process: Process::spawn(config, context, &[])?,
            protocol: if config.proto == Protocol::Uci {
                ProtocolKind::Uci
            } else {
                ProtocolKind::Ugi
            },
            patience: config.timeout_ms.map_or(HANDSHAKE, Duration::from_millis),
            has_moved: false,
            objections: Vec::new(),
        };
        let declared = bot.greet()?;
        let mut options = config.options.clone();
        if config.option("Rules").is_none() {
            options.extend(rules_option(&declared, context.rules)?);
        }

        // A bot may obey more than it declares, so it is sent those settings too. If it refuses
        // one, that has been warned of.
        let (sound, doubtful): (Vec<_>, Vec<_>) =
            options.iter().partition(|(name, value)| declared.objection(name, value).is_none());
        if !doubtful.is_empty() {
            bot.set_options(&doubtful)?;
        }
        for (name, value) in doubtful {
            let why = declared.objection(name, value).unwrap_or_default();
            bot.objections.push((name.clone(), printable(&why)));
        }
        match bot.set_options(&sound)? {
            Some(error) => {
                Err(Fault::Unfit(format!("it refused an option: {}", printable(&error))))
            }
            None => Ok(bot),
        }
    }

    fn greet(&mut self) -> Result<Declared, Fault> {
        let hello = self.protocol.to_string();
        let responses = self.exchange(&hello, &Response::HelloOk(self.protocol));
        let responses = responses.map_err(|fault| match fault {
            Fault::Forfeit(reason, why) => {
                let advice = "a CodinGame bot needs proto=codingame";
                Fault::Forfeit(reason, format!("it did not answer {hello} ({advice}): {why}"))
            }
            other => other,
        })?;
        let option = |response| match response {
            Response::Option { name, kind } => Some((name, kind)),
            _ => None,
        };
        Ok(Declared(responses.into_iter().filter_map(option).collect()))
    }

    /// Returns the first error that the bot answers with.
    fn set_options(&mut self, options: &[(&String, &String)]) -> Result<Option<String>, Fault> {
        for (name, value) in options {
            self.set_option(name, value)?;
        }
        let error = |response| match response {
            Response::Error(error) => Some(error),
            _ => None,
        };
        Ok(self.exchange("isready", &Response::ReadyOk)?.into_iter().find_map(error))
    }

    /// Sends `command` and waits for `end`. Returns the options and errors that came before it.
    fn exchange(&mut self, command: &str, end: &Response) -> Result<Vec<Response>, Fault> {
        let deadline = self.process.send(command) + self.patience;
        let mut responses = Vec::new();
        while let Some((_, line)) = self.process.receive(deadline)? {
            let response = Response::read(&line);
            if response == *end {
                return Ok(responses);
            }
            let is_kept = matches!(response, Response::Option { .. } | Response::Error(_));
            if is_kept && responses.len() < MAX_RESPONSES {
                responses.push(response);
            }
        }
        let why = format!("no {end} within {:?}{FLUSH_ADVICE}", self.patience);
        Err(self.process.forfeit(Reason::Hang, &why))
    }

    fn read_move(&mut self, word: &str, position: &Position) -> Result<Square, Fault> {
        let why = match word.parse().map(|square| (square, position.play(square))) {
            Ok((square, Ok(_))) => return Ok(square),
            Ok((_, Err(illegal))) => illegal.to_string(),
            Err(_) => format!("{} is not a move", excerpt(word)),
        };
        Err(self.process.forfeit(Reason::Illegal, &why))
    }
}

/// The setting that tells a bot the `rules`, if it has an option for them.
fn rules_option(declared: &Declared, rules: Rules) -> Result<Option<(String, String)>, Fault> {
    let Some((name, choices)) = declared.choices("Rules") else { return Ok(None) };
    let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(rules.name()));
    if choice.is_none() && !choices.is_empty() {
        let offered = printable(&choices.join(" and "));
        return Err(Fault::Unfit(format!("its Rules option offers {offered}, but not {rules}")));
    }
    Ok(Some((name.into(), choice.copied().unwrap_or(rules.name()).into())))
}

fn position_command(game: &Game) -> String {
    let start =
        if game.is_from_start() { "startpos".into() } else { format!("fen {}", game.start()) };
    match game.moves() {
        [] => format!("position {start}"),
        moves => format!("position {start} moves {}", notation::join(moves)),
    }
}

impl Player for UgiBot<'_> {
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        self.process.send(&format!("setoption name {name} value {value}"));
        Ok(())
    }

    fn new_game(&mut self, _seed: u64) -> Result<(), Fault> {
        self.process.send(&format!("{}newgame", self.protocol));
        self.exchange("isready", &Response::ReadyOk).map(drop)
    }

    fn choose(&mut self, request: &Request) -> Result<Reply, Fault> {
        self.process.skip_waiting();
        let go = request.go.write(self.protocol);
        let sent = self.process.send(&format!("{}\n{go}", position_command(request.game)));

        let mut score = None;
        while let Some((time, line)) = self.process.receive(sent + request.allowance)? {
            match Response::read(&line) {
                Response::Score(latest) => score = Some(latest),
                Response::BestMove(word) => {
                    let square = self.read_move(&word, request.game.position())?;
                    let time = time.saturating_duration_since(sent);
                    self.has_moved = true;
                    return Ok(Reply { square, score, message: None, time });
                }
                _ => {}
            }
        }
        let (reason, why) = request.overdue();
        let advice = if self.has_moved { "" } else { FLUSH_ADVICE };
        Err(self.process.forfeit(reason, &format!("{why}{advice}")))
    }
}

impl Drop for UgiBot<'_> {
    fn drop(&mut self) {
        self.process.send("quit");
        self.process.wait_for_exit();
    }
}
