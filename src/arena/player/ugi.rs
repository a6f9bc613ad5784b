//! A program that speaks UGI. One process plays game after game.

use std::time::Duration;

use super::{Fault, Player, Reply, Request, Venue, process::Process};
use crate::{
    arena::{record::Reason, spec::Spec},
    notation::{self, excerpt},
    protocol::{Command, Response},
};

/// How long `ugiok` and `readyok` may take, unless the player's `timeout` is given.
const HANDSHAKE: Duration = Duration::from_secs(10);

pub(super) struct Bot<'a> {
    process: Process<'a>,
    patience: Duration,
}

impl<'a> Bot<'a> {
    pub fn start(spec: &'a Spec, venue: Venue<'a>) -> Result<Self, Fault> {
        let patience = spec.timeout_ms.map_or(HANDSHAKE, Duration::from_millis);
        let mut bot = Self { process: Process::spawn(spec, venue)?, patience };
        let rules = venue.rules.name();
        let mut options = spec.options.clone();
        let hello = bot.exchange(&Command::Hello("ugi"), &Response::HelloOk("ugi"));
        let greeting = hello.map_err(|fault| match fault {
            Fault::Forfeit(reason, detail) => Fault::Forfeit(
                reason,
                format!("it did not answer ugi (a CodinGame bot needs proto=codingame): {detail}"),
            ),
            other => other,
        })?;
        for response in greeting {
            if let Response::Option { name, kind } = response
                && name.eq_ignore_ascii_case("Rules")
                && spec.option("Rules").is_none()
            {
                let choices: Vec<&str> = kind.split(" var ").skip(1).map(str::trim).collect();
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(rules));
                if choice.is_none() && !choices.is_empty() {
                    return Err(Fault::Fatal(format!(
                        "its Rules option offers {}, but not {rules}",
                        choices.join(" and ")
                    )));
                }
                options.insert(name, choice.copied().unwrap_or(rules).into());
            }
        }
        for (name, value) in options {
            bot.process.send(&Command::SetOption { name, value }.to_string());
        }
        let refusal =
            bot.exchange(&Command::IsReady, &Response::ReadyOk)?.into_iter().find_map(|response| {
                match response {
                    Response::Error(error) => Some(error),
                    _ => None,
                }
            });
        refusal.map_or(Ok(bot), |error| Err(Fault::Fatal(format!("it refused an option: {error}"))))
    }

    /// Sends `command` and waits for `end`. Returns the options and errors that came before it.
    fn exchange(&mut self, command: &Command, end: &Response) -> Result<Vec<Response>, Fault> {
        let deadline = self.process.send(&command.to_string()) + self.patience;
        let mut responses = Vec::new();
        while let Some((_, line)) = self.process.receive(deadline)? {
            match Response::read(&line) {
                response if response == *end => return Ok(responses),
                response @ (Response::Option { .. } | Response::Error(_))
                    if responses.len() < 1000 =>
                {
                    responses.push(response)
                }
                _ => {}
            }
        }
        let hint =
            if *end == Response::ReadyOk { "" } else { " (a CodinGame bot needs proto=codingame)" };
        Err(self
            .process
            .forfeit(Reason::Hang, &format!("no {end} within {:?}{hint}", self.patience)))
    }
}

impl Player for Bot<'_> {
    fn new_game(&mut self, _seed: u64) -> Result<(), Fault> {
        self.process.send(&Command::NewGame.to_string());
        self.exchange(&Command::IsReady, &Response::ReadyOk).map(drop)
    }

    fn choose(&mut self, Request { game, go, allowance }: &Request) -> Result<Reply, Fault> {
        let start =
            if game.is_from_start() { "startpos".into() } else { format!("fen {}", game.start()) };
        let moves = if game.moves().is_empty() {
            String::new()
        } else {
            format!(" moves {}", notation::join(game.moves()))
        };
        self.process.skip_waiting();
        let sent = self.process.send(&format!("{}\n{go}", Command::Position(start + &moves)));

        let mut score = None;
        while let Some((time, line)) = self.process.receive(sent + *allowance)? {
            match Response::read(&line) {
                Response::Score(latest) => score = Some(latest),
                Response::BestMove(word) => {
                    let square =
                        word.parse().map_err(|_| format!("{} is not a move", excerpt(&word)));
                    let checked = square.and_then(|square| {
                        game.position().play(square).map(|_| square).map_err(|why| why.to_string())
                    });
                    let square =
                        checked.map_err(|why| self.process.forfeit(Reason::Illegal, &why))?;
                    return Ok(Reply { square, score, time: time.saturating_duration_since(sent) });
                }
                _ => {}
            }
        }
        let limits = go.limits(game.position().side_to_move());
        let reason = if limits.time.is_some() || limits.clock.is_some() {
            Reason::Time
        } else {
            Reason::Hang
        };
        Err(self.process.forfeit(reason, &format!("no move within {} ms", allowance.as_millis())))
    }
}

impl Drop for Bot<'_> {
    fn drop(&mut self) {
        self.process.send(&Command::Quit.to_string());
        self.process.wait_for_exit();
    }
}
