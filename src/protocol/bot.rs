//! UGI for a bot that is only a function from a position to a move.

use super::{Command, CommandError, Response};
use crate::{
    game::{Position, Rules},
    notation::{ParseError, excerpt, printable},
};

/// What a bot's host must do about a line.
#[derive(Debug)]
pub enum Step {
    /// Print these lines.
    Say(Vec<String>),
    /// Print `bestmove` and a move for this position.
    Choose(Position),
    /// End.
    Quit,
}

/// All of a bot but its choice of moves.
#[derive(Debug)]
pub struct Bot {
    name: String,
    rules: Rules,
    position: Result<Position, ParseError>,
}

impl Bot {
    /// A bot at the start of a standard game.
    pub fn new(name: &str) -> Self {
        Self { name: printable(name), rules: Rules::default(), position: Ok(Position::default()) }
    }

    /// Takes in one line from the client.
    pub fn hear(&mut self, line: &str) -> Step {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            return say([]);
        }
        let step = line.parse().and_then(|command| self.carry_out(command));
        step.unwrap_or_else(|error| say([Response::error(error)]))
    }

    fn carry_out(&mut self, command: Command) -> Result<Step, CommandError> {
        let no_move = || Response::BestMove("0000".into());
        Ok(match command {
            Command::Hello(protocol) => {
                let choices = Rules::ALL.map(Rules::name).join(" var ");
                let kind = format!("combo default {} var {choices}", Rules::default());
                let id = Response::Text(format!("id name {}", self.name));
                say([
                    id,
                    Response::Option { name: "Rules".into(), kind },
                    Response::HelloOk(protocol),
                ])
            }
            Command::IsReady => say([Response::ReadyOk]),
            Command::SetOption { name, value } if name.eq_ignore_ascii_case("rules") => {
                self.rules = value.parse().map_err(CommandError::from)?;
                self.position = Ok(Position::new(self.rules));
                say([])
            }
            Command::SetOption { name, .. } => {
                return Err(CommandError::NoOption(excerpt(&name), ""));
            }
            Command::Position(text) => {
                self.position = Position::parse(&format!("position {text}"), self.rules);
                self.position.clone()?;
                say([])
            }
            Command::Go(_) => match self.position.clone() {
                Ok(position) if !position.is_over() => Step::Choose(position),
                Ok(_) => say([no_move()]),
                Err(error) => say([Response::error(CommandError::NoPosition(error)), no_move()]),
            },
            Command::BadGo(why) => say([Response::error(why), no_move()]),
            Command::Query(query) => say([Response::Answer(query.answer(&self.position))]),
            Command::Quit => Step::Quit,
            _ => say([]),
        })
    }
}

fn say<const N: usize>(responses: [Response; N]) -> Step {
    Step::Say(responses.iter().map(Response::to_string).collect())
}
