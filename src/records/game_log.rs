//! The files that a runner writes: a match's, a league's and a tuning run's. Each is JSON Lines,
//! with a header that names its format and the rules, and then a game on each line.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    ReadError, Reason, Record, Text,
    format::{Format, is_torn, may_begin_with},
};
use crate::{
    game::{ByMark, Game, Outcome, Position, Rules},
    notation::ParseError,
};

pub(crate) const MATCH: Format = Format { name: "ninefold-match", version: 1 };
pub(crate) const LEAGUE: Format = Format { name: "ninefold-league-games", version: 1 };
pub(crate) const TUNING: Format = Format { name: "ninefold-tune", version: 1 };
pub(super) const FORMATS: [Format; 3] = [MATCH, LEAGUE, TUNING];
/// Shards that were joined end to end repeat the header, but not this often without a game.
const MAX_HEADERS_IN_A_ROW: usize = 1000;

/// One game's line. `moves`, `times_ms`, `scores` and `messages` are parallel.
#[derive(Serialize, Deserialize)]
struct Entry<'a> {
    round: u32,
    x: String,
    o: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fen: Option<String>,
    #[serde(borrow)]
    moves: Vec<Name<'a>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opening_plies: Option<usize>,
    #[serde(default)]
    times_ms: Vec<u64>,
    #[serde(default)]
    scores: Vec<Option<i32>>,
    #[serde(default, skip_serializing_if = "has_none")]
    messages: Vec<Option<String>>,
    result: Winner,
    reason: Reason,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
}

/// A square's name, which is read without a copy.
#[derive(Serialize, Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

/// In the order of [`Outcome::ALL`].
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Winner {
    X,
    O,
    Draw,
}

fn has_none(messages: &[Option<String>]) -> bool {
    messages.iter().all(Option::is_none)
}

/// Why a line cannot be of a game that was played.
#[derive(Debug, thiserror::Error)]
enum EntryError {
    #[error(transparent)]
    Moves(#[from] ParseError),
    #[error("its result is {recorded}, but {0}", recorded = .1.name())]
    WrongResult(Outcome, Outcome),
    #[error("it has a result and no forfeit, but its moves do not end the game")]
    Unfinished,
    #[error("its result is a forfeit, but not by the player whose turn it was")]
    WrongForfeit,
}

impl Entry<'_> {
    /// The record, if its moves are legal and lead to its result.
    fn record(self, terms: &Terms) -> Result<Record, EntryError> {
        let rules = terms.rules;
        let start = self.fen.as_deref().map(|fen| Position::from_fen(fen, rules)).transpose()?;
        let names = self.moves.iter().map(|name| &name.0);
        let game = Game::from_moves(start.unwrap_or_else(|| Position::new(rules)), names)?;
        let result = Outcome::ALL[self.result as usize];
        check_ending(&game, result, self.reason)?;
        let opening_plies = self.opening_plies.or_else(|| terms.random_plies());
        Ok(Record {
            players: ByMark([Some(self.x), Some(self.o)]),
            result: Some(result),
            reason: self.reason,
            detail: self.detail,
            round: Some(self.round),
            opening_plies: opening_plies.map(|plies| plies.min(game.moves().len())),
            times_ms: self.times_ms,
            scores: self.scores,
            messages: self.messages,
            ..game.into()
        })
    }
}

fn check_ending(game: &Game, result: Outcome, reason: Reason) -> Result<(), EntryError> {
    // Before the first move, either player may have failed to get ready.
    let waiter = !game.position().side_to_move();
    let may_win_by_forfeit = |mark| mark == waiter || game.moves().is_empty();
    match (game.position().outcome(), reason.is_forfeit(), result) {
        (Some(outcome), ..) if outcome != result => Err(EntryError::WrongResult(outcome, result)),
        (Some(_), false, _) if reason == Reason::Normal => Ok(()),
        (None, false, _) => Err(EntryError::Unfinished),
        (None, true, Outcome::Win(winner)) if may_win_by_forfeit(winner) => Ok(()),
        _ => Err(EntryError::WrongForfeit),
    }
}

/// The line for a game that a referee saw to its end, with its line end.
#[cfg(feature = "cli")]
pub(crate) fn line(record: &Record) -> String {
    use crate::game::Mark;
    let game = record.game();
    let [x, o] = record.names().0.map(String::from);
    crate::json::line(&Entry {
        round: record.round.unwrap_or_default(),
        x,
        o,
        fen: (!game.is_from_start()).then(|| game.start().to_string()),
        moves: game.moves().iter().map(|square| Name(square.to_string().into())).collect(),
        opening_plies: record.opening_plies,
        times_ms: record.times_ms.clone(),
        scores: record.scores.clone(),
        messages: record.messages.clone(),
        result: match record.result.expect("a referee gives every game a result") {
            Outcome::Win(Mark::X) => Winner::X,
            Outcome::Win(Mark::O) => Winner::O,
            Outcome::Draw => Winner::Draw,
        },
        reason: record.reason,
        detail: record.detail.clone(),
    })
}

/// Whether `line` is a game's that was cut short. One that has its last brace is damaged instead.
pub(crate) fn is_torn_game(line: &str) -> bool {
    is_torn(line) && !line.ends_with('}')
}

/// The header of a league's or a tuning run's file, with whatever `settings` its format has.
#[cfg(feature = "cli")]
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Header<T> {
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
    pub rules: Rules,
    #[serde(flatten)]
    pub settings: T,
}

/// As much of any header as reading the games takes.
#[derive(Deserialize)]
struct Terms {
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
    rules: Rules,
    #[serde(default)]
    openings: Value,
}

impl Terms {
    /// The length of a match's random openings, which is all that says it for its older games.
    fn random_plies(&self) -> Option<usize> {
        self.openings.as_str()?.strip_prefix("random, ")?.strip_suffix(" plies")?.parse().ok()
    }
}

/// The games of such a file, as a stream.
pub(crate) struct GameLog<'a> {
    text: Text<'a>,
    format: Format,
    terms: Terms,
    /// The headers that have been read, until they are taken. Joined shards have one each.
    pub headers: Vec<Value>,
    /// The line of the latest game.
    pub line: usize,
    pub notes: Vec<ReadError>,
}

impl<'a> GameLog<'a> {
    pub fn new(mut text: Text<'a>, format: Format) -> Result<Self, ReadError> {
        let (line, first) =
            text.next_content().ok_or_else(|| ReadError::new("the file is empty"))??;
        if is_torn(&first) && may_begin_with(&first, &format.start()) {
            return Err(ReadError::new("it ends within its header, before any game"));
        }
        let value = serde_json::from_str(&first).unwrap_or_default();
        let terms = format.parse(&value).map_err(ReadError::new)?;
        Ok(Self { text, format, terms, headers: vec![value], line, notes: Vec::new() })
    }

    fn next_record(&mut self) -> Result<Option<Record>, ReadError> {
        for _ in 0..MAX_HEADERS_IN_A_ROW {
            let Some((line, text)) = self.text.next_content().transpose()? else { return Ok(None) };
            self.line = line;
            let error = match serde_json::from_str::<Entry>(&text) {
                Ok(entry) => {
                    return entry
                        .record(&self.terms)
                        .map(Some)
                        .map_err(|why| ReadError::at(line, why.to_string()));
                }
                Err(error) => error,
            };
            // The first release could resume after a line that was torn at a minus, and leave it in.
            if is_torn_game(&text) && (text.ends_with('-') || self.text.peek_content().is_none()) {
                self.notes.push(ReadError::at(line, "dropped this line, which is torn"));
                continue;
            }
            let value: Value = serde_json::from_str(&text).unwrap_or_default();
            if value["format"].is_null() {
                return Err(ReadError::at(line, format!("this is not a game: {error}")));
            }
            self.terms = self.format.parse(&value).map_err(|why| ReadError::at(line, why))?;
            self.headers.push(value);
        }
        let why = format!("there are {MAX_HEADERS_IN_A_ROW} headers in a row, and no game");
        Err(ReadError::at(self.line, why))
    }
}

impl Iterator for GameLog<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_record().transpose()
    }
}
