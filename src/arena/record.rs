//! The lines of a match file: a header, and then one record for each game.

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::{
    Mark, Outcome, ParseError, Rules,
    game::Game,
    notation::{Dialect, FileError, FileName, TextFile, pgn},
    shard::Shard,
};

const FORMAT: &str = "ninefold-match";
const VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u64,
    #[serde(with = "as_text")]
    pub shard: Shard,
    #[serde(flatten)]
    pub plan: Plan,
}

impl Header {
    pub fn new(plan: Plan, shard: Shard) -> Self {
        Self { format: FORMAT.into(), version: VERSION, shard, plan }
    }

    fn read(line: &str) -> Result<Self, String> {
        let value: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
        match value["version"].as_u64() {
            _ if value["format"] != FORMAT => {
                Err("this is not a match file: it does not begin with the header of one".into())
            }
            Some(version) if version > VERSION => Err(format!(
                "it has version {version} of the match format, and this Ninefold reads up to version {VERSION}"
            )),
            _ => match Self::deserialize(value) {
                Ok(header) if (2..=Plan::MAX_PLAYERS).contains(&header.plan.players.len()) => {
                    Ok(header)
                }
                Ok(_) => Err(format!("a match has from 2 to {} players", Plan::MAX_PLAYERS)),
                Err(error) => Err(format!("the header is damaged: {error}")),
            },
        }
    }
}

/// Why a game ended: by the rules, or by one of four kinds of forfeit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reason {
    Normal,
    Crash,
    Illegal,
    /// No move within a time limit.
    Time,
    /// No answer, where no time limit applied.
    Hang,
}

impl Reason {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Crash => "crash",
            Self::Illegal => "illegal",
            Self::Time => "time",
            Self::Hang => "hang",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Winner {
    X,
    O,
    Draw,
}

impl From<Outcome> for Winner {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win(Mark::X) => Self::X,
            Outcome::Win(Mark::O) => Self::O,
            Outcome::Draw => Self::Draw,
        }
    }
}

/// One game. `moves`, `times_ms` and `scores` are parallel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub round: u32,
    pub x: String,
    pub o: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    pub moves: Vec<String>,
    #[serde(default)]
    pub times_ms: Vec<u64>,
    #[serde(default)]
    pub scores: Vec<Option<i32>>,
    pub result: Winner,
    pub reason: Reason,
    /// What exactly went wrong, after a forfeit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl Record {
    pub const fn outcome(&self) -> Outcome {
        match self.result {
            Winner::X => Outcome::Win(Mark::X),
            Winner::O => Outcome::Win(Mark::O),
            Winner::Draw => Outcome::Draw,
        }
    }

    /// The name of the player that forfeited, if one did.
    pub fn forfeiter(&self) -> Option<&str> {
        (self.reason != Reason::Normal).then_some(if self.result == Winner::X {
            &self.o
        } else {
            &self.x
        })
    }

    pub fn game(&self, rules: Rules) -> Result<Game, ParseError> {
        let text = format!("{} {}", self.fen.as_deref().unwrap_or(""), self.moves.join(" "));
        Ok(Dialect::from(rules).read(&text)?.game)
    }

    pub fn to_pgn(&self, rules: Rules) -> Result<String, ParseError> {
        let round = (u64::from(self.round) + 1).to_string();
        let tags = [
            ("Event", "Ninefold match"),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", &round),
            ("White", &self.x),
            ("Black", &self.o),
            ("Termination", self.reason.name()),
        ];
        let comment = |ply: usize| match (
            self.scores.get(ply).copied().flatten(),
            *self.times_ms.get(ply)? as f64 / 1000.0,
        ) {
            (Some(score), seconds) => {
                Some(format!("{:+.2} {seconds:.3}s", f64::from(score) / 100.0))
            }
            (None, seconds) => (seconds > 0.0).then(|| format!("{seconds:.3}s")),
        };
        Ok(pgn::write(&self.game(rules)?, self.outcome(), &tags, comment) + "\n")
    }
}

/// The records of a match file, as a stream.
pub(crate) struct Records {
    pub header: Header,
    pub name: FileName,
    lines: TextFile,
}

impl Records {
    pub fn new(mut file: TextFile) -> Result<Self, FileError> {
        let name = file.name.clone();
        let (_, line) = file.next().ok_or_else(|| name.error("the file is empty"))??;
        let header = Header::read(&line).map_err(|why| name.error(why))?;
        Ok(Self { header, name, lines: file })
    }
}

impl Iterator for Records {
    /// A record and the number of its line.
    type Item = Result<(usize, Record), FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (number, line) = match self.lines.next()? {
            Ok(line) => line,
            Err(error) => return Some(Err(error)),
        };
        match serde_json::from_str(&line) {
            Ok(record) => Some(Ok((number, record))),
            Err(error) if error.is_eof() && self.lines.peek().is_none() => {
                log::warn!(
                    "{}",
                    self.name.error_at(number, "dropped this last line, which is torn")
                );
                None
            }
            // Shards that were joined end to end repeat the header.
            Err(_) if Header::read(&line).is_ok_and(|header| header.plan == self.header.plan) => {
                self.next()
            }
            Err(error) => Some(Err(self
                .name
                .error_at(number, format!("this is not a game of this match: {error}")))),
        }
    }
}

/// Stores a value as its `Display` text.
pub(super) mod as_text {
    use std::{fmt::Display, str::FromStr};

    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(
        value: &impl Display,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}
