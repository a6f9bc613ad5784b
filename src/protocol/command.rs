//! What a client says to an engine. See `PROTOCOL.md`.

use std::{fmt, str::FromStr, time::Duration};

use crate::{
    Clock, Limits, Mark, Square,
    notation::{self, excerpt},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    /// `ugi` or `uci`, whichever it holds.
    Hello(&'static str),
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
    BadGo(String),
    Perft(u32),
    Query(Query),
    Stop,
    Quit,
    Draw,
    Help,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    P1Turn,
    GameOver,
    Result,
}

const QUERIES: [(&str, Query); 3] =
    [("p1turn", Query::P1Turn), ("gameover", Query::GameOver), ("result", Query::Result)];

/// The words of `go`. Times are in milliseconds, and the pairs are X's and O's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Go {
    pub time: [Option<u64>; 2],
    pub increment: [Option<u64>; 2],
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
            clock: None,
            depth: self.depth.map(narrow),
            nodes: self.nodes,
            moves: self.moves.clone(),
        };
        // If the opponent's clock is the only limit, the mover's is taken to be empty.
        let fallback = self.time[(!mover).index()].and((!limits.is_bounded()).then_some(0));
        limits.clock = self.time[mover.index()].or(fallback).map(|remaining| Clock {
            remaining: Duration::from_millis(remaining),
            increment: Duration::from_millis(self.increment[mover.index()].unwrap_or(0)),
            moves_to_go: self.moves_to_go.filter(|&moves| moves > 0).map(narrow),
        });
        limits
    }

    /// Whether only `stop` may end this search.
    pub fn is_endless(&self) -> bool {
        self.infinite || !self.limits(Mark::X).is_bounded()
    }
}

impl FromStr for Command {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let (word, rest) = first_word(line);
        Ok(match word.to_ascii_lowercase().as_str() {
            "ugi" => Self::Hello("ugi"),
            "uci" => Self::Hello("uci"),
            "isready" => Self::IsReady,
            "setoption" => read_option(rest).ok_or("the form is: setoption name N value V")?,
            "uginewgame" | "ucinewgame" => Self::NewGame,
            "position" => Self::Position(rest.into()),
            "go" => read_go(&rest.to_ascii_lowercase()).unwrap_or_else(Self::BadGo),
            "query" => {
                let known = QUERIES.iter().find(|(name, _)| name.eq_ignore_ascii_case(rest));
                Self::Query(known.ok_or("the queries are p1turn, gameover and result")?.1)
            }
            "stop" => Self::Stop,
            "quit" => Self::Quit,
            "d" => Self::Draw,
            "help" => Self::Help,
            _ => return Err(format!("unknown command {}; try help", excerpt(word))),
        })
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

fn read_option(text: &str) -> Option<Command> {
    name_before("value", text).map(|(name, value)| Command::SetOption { name, value: value.into() })
}

fn read_go(text: &str) -> Result<Command, String> {
    let mut go = Go::default();
    let mut words = text.split_whitespace().peekable();
    while let Some(word) = words.next() {
        let field = match word {
            "p1time" | "wtime" | "xtime" => &mut go.time[0],
            "p2time" | "btime" | "otime" => &mut go.time[1],
            "p1inc" | "winc" | "xinc" => &mut go.increment[0],
            "p2inc" | "binc" | "oinc" => &mut go.increment[1],
            "movestogo" => &mut go.moves_to_go,
            "movetime" => &mut go.move_time,
            "depth" => &mut go.depth,
            "nodes" => &mut go.nodes,
            "perft" => {
                return Ok(Command::Perft(
                    number(word, words.next())?.try_into().unwrap_or(u32::MAX),
                ));
            }
            "infinite" => {
                go.infinite = true;
                continue;
            }
            "searchmoves" => {
                while let Some(word) = words.next_if(|word| word.len() <= 3) {
                    go.moves.push(word.parse().map_err(|error| format!("searchmoves: {error}"))?);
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
fn number(name: &str, word: Option<&str>) -> Result<u64, String> {
    let word = word.ok_or_else(|| format!("{name} needs a number"))?;
    let number = word.parse().ok().filter(|number: &f64| number.is_finite());
    number
        .map(|number| number as u64)
        .ok_or_else(|| format!("{name} needs a number, not {}", excerpt(word)))
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hello(protocol) => f.write_str(protocol),
            Self::IsReady => f.write_str("isready"),
            Self::SetOption { name, value } => write!(f, "setoption name {name} value {value}"),
            Self::NewGame => f.write_str("uginewgame"),
            Self::Position(text) => write!(f, "position {text}"),
            Self::OverlongPosition => f.write_str("position"),
            Self::Go(go) => go.fmt(f),
            Self::BadGo(_) => f.write_str("go"),
            Self::Perft(depth) => write!(f, "go perft {depth}"),
            Self::Query(query) => write!(f, "query {}", QUERIES[*query as usize].0),
            Self::Stop => f.write_str("stop"),
            Self::Quit => f.write_str("quit"),
            Self::Draw => f.write_str("d"),
            Self::Help => f.write_str("help"),
        }
    }
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("go")?;
        for (name, value) in [
            ("p1time", self.time[0]),
            ("p2time", self.time[1]),
            ("p1inc", self.increment[0]),
            ("p2inc", self.increment[1]),
            ("movestogo", self.moves_to_go),
            ("movetime", self.move_time),
            ("depth", self.depth),
            ("nodes", self.nodes),
        ] {
            value.map_or(Ok(()), |value| write!(f, " {name} {value}"))?;
        }
        if self.infinite {
            f.write_str(" infinite")?;
        }
        if !self.moves.is_empty() {
            write!(f, " searchmoves {}", notation::join(&self.moves))?;
        }
        Ok(())
    }
}
