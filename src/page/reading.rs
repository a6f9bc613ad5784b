//! The games in text that was pasted into the page, or in a file that it opened.

use super::BoardError;
use crate::{
    game::Rules,
    notation::{self, Dialect, MAX_GAME_BYTES, Notation, printable},
    records::{Contents, ReadError, Reader, Reading, Record, Text},
};

const MAX_GAMES: usize = 100_000;

pub(super) enum Found {
    Game(Box<Reading>),
    /// A title for each of several games, of which none has been picked.
    Titles(Vec<String>),
}

/// Reads `text` under the rules that it names, or else under `rules`.
pub(super) fn read(
    text: &str,
    pick: Option<usize>,
    rules: Rules,
    notation: Notation,
) -> Result<Found, BoardError> {
    let ultimate = Dialect { keeps_variations: true, ..Dialect::new(None, notation) };
    if rules == Rules::Standard {
        return read_in(text, pick, ultimate);
    }
    // What is no classic game may be an Ultimate one.
    read_in(text, pick, Dialect { usual_rules: rules, ..ultimate }).or_else(|error| match rules {
        Rules::Classic => read_in(text, pick, ultimate).or(Err(error)),
        _ => Err(error),
    })
}

/// The text as one game if it can be that, and else as a file of games.
fn read_in(text: &str, pick: Option<usize>, dialect: Dialect) -> Result<Found, BoardError> {
    let pasted = (text.len() <= MAX_GAME_BYTES).then(|| Reading::of(text, dialect));
    let is_one_line = !text.trim().contains(['\r', '\n']);
    match (pasted, read_file(text, pick, dialect)) {
        (Some(Ok(_)), Ok(found @ Found::Titles(_))) if text.contains('[') => Ok(found),
        (Some(Ok(_)), Ok(found)) if pick > Some(0) => Ok(found),
        (Some(Ok(reading)), _) => Ok(Found::Game(Box::new(reading))),
        (Some(Err(error)), _) if is_one_line && !text.contains("{\"") => Err(error.into()),
        (_, found) => found,
    }
}

/// As on the command line, a game that cannot be read keeps its place, and spoils no other.
fn read_file(text: &str, pick: Option<usize>, dialect: Dialect) -> Result<Found, BoardError> {
    let mut reader = Reader::new(Text::new(text.as_bytes()), dialect, Contents::Games)?;
    let mut titles = Vec::new();
    let mut chosen = None;
    let mut has_any = false;
    while let Some(game) = reader.next() {
        let note = reader.take_notes().pop().map(|note| note.to_string());
        has_any |= game.is_ok();
        titles.push(title(titles.len() + 1, &game));
        if titles.len() - 1 == pick.unwrap_or(0) {
            chosen = Some(game.map(|record| Reading { record, note }));
        }
        if titles.len() > MAX_GAMES {
            return Err(BoardError::TooManyGames(MAX_GAMES));
        }
    }
    if has_any && titles.len() > 1 && pick.is_none() {
        return Ok(Found::Titles(titles));
    }
    Ok(Found::Game(Box::new(chosen.ok_or(BoardError::NoGame)??)))
}

fn title(number: usize, game: &Result<Record, ReadError>) -> String {
    let record = match game {
        Ok(record) => record,
        Err(error) => return printable(&format!("{number}. Unreadable: {error}")),
    };
    let [x, o] = record.names().0.map(printable);
    let moves = record.game().moves().len().div_ceil(2);
    let unit = if moves == 1 { "move" } else { "moves" };
    format!("{number}. {x} – {o}, {} in {moves} {unit}", notation::result(record.result))
}
