//! What a client says to an engine. See `PROTOCOL.md`.

use std::{fmt, str::FromStr, time::Duration};

use super::{CommandError, query::Query};
use crate::{
    game::{ByMark, Mark, Square},
    lines::TooLong,
    notation::excerpt,
    search::{Clock, Limits},
};

/// The two names of the protocol, which differ in a few words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProtocolKind {
    Ugi,
    Uci,
}

impl fmt::Display for ProtocolKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Ugi { "ugi" } else { "uci" })
    }
}

#[derive(Debug)]
pub(crate) enum Command {
    Hello(ProtocolKind),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// The text after `position`. It is read later, under the rules of that moment.
    Position(String),
    /// A `position` line that was too long to read.
    OverlongPosition,
    Go(Go),
    /// A `go` that makes no sense, and why. Its client is still waiting for a `bestmove`.
    BadGo(CommandError),
    Perft(u32),
    Query(Query),
    Stop,
    Quit,
    Draw,
    Help,
}

const QUERIES: [(&str, Query); 3] =
    [("p1turn", Query::P1Turn), ("gameover", Query::GameOver), ("result", Query::Result)];

/// The words of `go`. Times are in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Go {
    pub time: ByMark<Option<u64>>,
    pub increment: ByMark<Option<u64>>,
    pub moves_to_go: Option<u64>,
    pub move_time: Option<u64>,
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
    pub infinite: bool,
    pub moves: Vec<Square>,
    /// The first word that meant nothing.
    pub ignored: Option<String>,
}

impl Go {
    /// The limits for `mover`.
    pub fn limits(&self, mover: Mark) -> Limits {
        let narrow = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        let mut limits = Limits {
            time: self.move_time.map(Duration::from_millis),
            depth: self.depth.map(narrow),
            nodes: self.nodes,
            moves: self.moves.clone(),
            ..Limits::default()
        };
        // If the opponent's clock is the only limit, the mover's is taken to be empty.
        let fallback = self.time[!mover].and((!limits.is_bounded()).then_some(0));
        limits.clock = self.time[mover].or(fallback).map(|remaining| Clock {
            remaining: Duration::from_millis(remaining),
            increment: Duration::from_millis(self.increment[mover].unwrap_or(0)),
            moves_to_go: self.moves_to_go.filter(|&moves| moves > 0).map(narrow),
        });
        limits
    }

    /// The command that a client sends for this search.
    pub fn write(&self, protocol: ProtocolKind) -> String {
        let [x, o] = if protocol == ProtocolKind::Ugi { ["p1", "p2"] } else { ["w", "b"] };
        let mut line = String::from("go");
        for (player, name, value) in [
            (x, "time", self.time[Mark::X]),
            (o, "time", self.time[Mark::O]),
            (x, "inc", self.increment[Mark::X]),
            (o, "inc", self.increment[Mark::O]),
            ("", "movestogo", self.moves_to_go),
            ("", "movetime", self.move_time),
            ("", "depth", self.depth),
            ("", "nodes", self.nodes),
        ] {
            line.extend(value.map(|value| format!(" {player}{name} {value}")));
        }
        line
    }

    /// Whether only `stop` may end this search.
    pub fn is_endless(&self) -> bool {
        self.infinite || !self.limits(Mark::X).is_bounded()
    }
}

impl FromStr for Command {
    type Err = CommandError;

    fn from_str(line: &str) -> Result<Self, CommandError> {
        let (word, rest) = first_word(line);
        Ok(match word.to_ascii_lowercase().as_str() {
            "ugi" => Self::Hello(ProtocolKind::Ugi),
            "uci" => Self::Hello(ProtocolKind::Uci),
            "isready" => Self::IsReady,
            "setoption" => read_option(rest)?,
            "uginewgame" | "ucinewgame" => Self::NewGame,
            "position" => Self::Position(rest.into()),
            "go" => read_go(&rest.to_ascii_lowercase()).unwrap_or_else(Self::BadGo),
            "query" => {
                let usage = CommandError::Usage("the queries are p1turn, gameover and result");
                let known = QUERIES.iter().find(|(name, _)| name.eq_ignore_ascii_case(rest));
                Self::Query(known.ok_or(usage)?.1)
            }
            "stop" => Self::Stop,
            "quit" => Self::Quit,
            "d" => Self::Draw,
            "help" => Self::Help,
            _ => return Err(CommandError::Unknown(excerpt(word))),
        })
    }
}

impl Command {
    /// What to make of a line that was too long. Its client may be waiting for an answer.
    pub fn overlong(error: TooLong) -> Result<Self, CommandError> {
        match first_word(&error.start).0.to_ascii_lowercase().as_str() {
            "position" => Ok(Self::OverlongPosition),
            "go" => Ok(Self::BadGo(error.into())),
            _ => Err(error.into()),
        }
    }
}

/// Splits off the first word, and trims the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

/// Reads `name N... KEYWORD rest`, keeping the spaces inside `rest`.
pub(super) fn name_before<'a>(keyword: &str, text: &'a str) -> Option<(String, &'a str)> {
    let (mut word, mut rest) = first_word(text);
    if !word.eq_ignore_ascii_case("name") {
        return None;
    }
    let mut name = Vec::new();
    loop {
        (word, rest) = first_word(rest);
        if word.is_empty() || word.eq_ignore_ascii_case(keyword) {
            return (!name.is_empty()).then(|| (name.join(" "), rest));
        }
        name.push(word);
    }
}

fn read_option(text: &str) -> Result<Command, CommandError> {
    let usage = CommandError::Usage("the form is: setoption name N value V");
    let (name, value) = name_before("value", text).ok_or(usage)?;
    Ok(Command::SetOption { name, value: value.into() })
}

fn read_go(text: &str) -> Result<Command, CommandError> {
    let mut go = Go::default();
    let mut words = text.split_whitespace().peekable();
    while let Some(word) = words.next() {
        let field = match word {
            "p1time" | "wtime" | "xtime" => &mut go.time[Mark::X],
            "p2time" | "btime" | "otime" => &mut go.time[Mark::O],
            "p1inc" | "winc" | "xinc" => &mut go.increment[Mark::X],
            "p2inc" | "binc" | "oinc" => &mut go.increment[Mark::O],
            "movestogo" => &mut go.moves_to_go,
            "movetime" => &mut go.move_time,
            "depth" => &mut go.depth,
            "nodes" => &mut go.nodes,
            "perft" => {
                let depth = number(word, words.next())?;
                return Ok(Command::Perft(depth.try_into().unwrap_or(u32::MAX)));
            }
            "infinite" => {
                go.infinite = true;
                continue;
            }
            "searchmoves" => {
                while let Some(word) = words.next_if(|word| word.len() <= 3) {
                    go.moves.push(word.parse().map_err(CommandError::SearchMoves)?);
                }
                continue;
            }
            _ => {
                go.ignored.get_or_insert_with(|| excerpt(word));
                continue;
            }
        };
        *field = Some(number(word, words.next())?);
    }
    Ok(Command::Go(go))
}

/// Any finite number. One below zero, as an overdrawn clock is, counts as zero.
fn number(name: &str, word: Option<&str>) -> Result<u64, CommandError> {
    let word = word.ok_or_else(|| CommandError::NoNumber(name.into()))?;
    let number = word.parse().ok().filter(|number: &f64| number.is_finite());
    number
        .map(|number| number as u64)
        .ok_or_else(|| CommandError::NotANumber(name.into(), excerpt(word)))
}
