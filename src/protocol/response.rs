//! What an engine says to a client. See `PROTOCOL.md`.

use std::fmt;

use super::command::{ProtocolKind, first_word, name_before};
use crate::{
    notation,
    search::{Report, Score},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Response {
    /// An option, and the words after `type`.
    Option {
        name: String,
        kind: String,
    },
    HelloOk(ProtocolKind),
    ReadyOk,
    /// One `info` line for each line of a report.
    Info(Report),
    /// An `info` line about the best move, of which a client keeps only the score.
    Score(Score),
    /// The move as it was written; only a referee can say whether it is one.
    BestMove(String),
    Answer(&'static str),
    Error(String),
    /// Anything else.
    Text(String),
}

impl Response {
    pub fn error(error: impl fmt::Display) -> Self {
        Self::Error(error.to_string())
    }

    /// Reads a line from any engine. Nothing is an error: engines print all sorts.
    pub fn read(line: &str) -> Self {
        let (word, rest) = first_word(line);
        let known = match word {
            "ugiok" => Some(Self::HelloOk(ProtocolKind::Ugi)),
            "uciok" => Some(Self::HelloOk(ProtocolKind::Uci)),
            "readyok" => Some(Self::ReadyOk),
            "bestmove" => Some(Self::BestMove(first_word(rest).0.into())),
            "option" => name_before("type", rest)
                .map(|(name, kind)| Self::Option { name, kind: kind.into() }),
            "info" => match rest.strip_prefix("string error: ") {
                Some(error) => Some(Self::Error(error.into())),
                None => read_score(rest).map(Self::Score),
            },
            _ => None,
        };
        known.unwrap_or_else(|| Self::Text(line.into()))
    }
}

fn read_score(info: &str) -> Option<Score> {
    let after = |key: &'static str| {
        info.split_whitespace()
            .take_while(|&word| word != "string")
            .skip_while(move |&word| word != key)
            .skip(1)
    };
    if after("multipv").next().is_some_and(|rank| rank != "1") {
        return None;
    }
    // A bound says only that the search is not yet sure.
    if after("score").any(|word| matches!(word, "lowerbound" | "upperbound")) {
        return None;
    }
    let mut words = after("score");
    let unit = words.next()?;
    let number = words.next()?.parse::<i64>().ok()?;
    match (unit, number.clamp(i16::MIN.into(), i16::MAX.into()) as i16) {
        ("cp", score) => Some(Score::Centipawns(score.into())),
        ("mate", moves @ 1..) => Some(Score::Win(moves.unsigned_abs().into())),
        ("mate", moves) => Some(Score::Loss(moves.unsigned_abs().into())),
        _ => None,
    }
}

fn write_score(f: &mut fmt::Formatter<'_>, score: Score) -> fmt::Result {
    match score {
        Score::Win(moves) => write!(f, "score mate {moves}"),
        Score::Loss(moves) => write!(f, "score mate -{moves}"),
        _ => write!(f, "score cp {}", score.centipawns()),
    }
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Option { name, kind } => write!(f, "option name {name} type {kind}"),
            Self::HelloOk(protocol) => write!(f, "{protocol}ok"),
            Self::ReadyOk => f.write_str("readyok"),
            Self::Info(report) => report.lines().iter().zip(1..).try_for_each(|(line, rank)| {
                let start = if rank > 1 { "\n" } else { "" };
                write!(f, "{start}info depth {} multipv {rank} ", report.depth())?;
                write_score(f, line.score())?;
                write!(f, " wdl {} {} {}", line.wdl().win, line.wdl().draw, line.wdl().loss)?;
                write!(f, " nodes {} nps {}", report.nodes(), report.nodes_per_second())?;
                write!(f, " time {} pv {}", report.time().as_millis(), notation::join(line.pv()))
            }),
            Self::Score(score) => f.write_str("info ").and_then(|()| write_score(f, *score)),
            Self::BestMove(word) => write!(f, "bestmove {word}"),
            Self::Answer(word) => write!(f, "response {word}"),
            Self::Error(error) => write!(f, "info string error: {}", error.trim_end()),
            Self::Text(text) => f.write_str(text),
        }
    }
}
