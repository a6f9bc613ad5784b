//! The games in text that was pasted into the page, or in a file that it opened.

use serde::Serialize;

use super::{BoardError, game::GameData};
use crate::{
    game::Rules,
    notation::{Dialect, MAX_GAME_BYTES, Notation, printable},
    records::{Contents, Reader, Reading, Text, link},
    render::reason::indices,
};

const MAX_GAMES: usize = 100_000;
/// The games of a large file are handed over so many at a time.
const BATCH: usize = 500;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Found {
    games: Vec<GameData>,
    /// What is wrong with each game that could not be read.
    faults: Vec<String>,
    /// The squares that lead to the position that a link points at.
    focus: Option<Vec<usize>>,
    /// What the reader had to assume.
    note: Option<String>,
}

/// Reads `text` under the rules that it names, or else under `rules`. All but the last batch of
/// games go to `progress`.
pub(super) fn read(
    text: &str,
    rules: Rules,
    notation: Notation,
    progress: &mut dyn FnMut(Found),
) -> Result<Found, BoardError> {
    let ultimate = Dialect { keeps_variations: true, ..Dialect::new(None, notation) };
    if rules == Rules::Standard {
        return read_in(text, ultimate, progress);
    }
    // What is no classic game may be an Ultimate one.
    match read_in(text, Dialect { usual_rules: rules, ..ultimate }, progress) {
        Err(error) if rules == Rules::Classic => read_in(text, ultimate, progress).or(Err(error)),
        found => found,
    }
}

/// The text as one game if it can be that, and else as a file of games.
fn read_in(
    text: &str,
    dialect: Dialect,
    progress: &mut dyn FnMut(Found),
) -> Result<Found, BoardError> {
    let lines = || text.trim().split(['\r', '\n']).filter(|line| !line.is_empty());
    let is_tag = |line: &&str| line.starts_with('[');
    let has_later_tags = lines().skip_while(is_tag).any(|line| is_tag(&line));
    if text.len() > MAX_GAME_BYTES || has_later_tags {
        return read_file(text, dialect, progress);
    }
    match Reading::of(text, dialect) {
        Ok(Reading { record, note }) => {
            let path = record.focus.map(|node| link::path_to(&record.tree, node));
            let focus = path.as_deref().map(indices);
            Ok(Found { games: vec![record.into()], focus, note, ..Found::default() })
        }
        Err(error) if lines().count() == 1 && !text.contains("{\"") => Err(error.into()),
        Err(_) => read_file(text, dialect, progress),
    }
}

/// As on the command line, a game that cannot be read spoils no other.
fn read_file(
    text: &str,
    dialect: Dialect,
    progress: &mut dyn FnMut(Found),
) -> Result<Found, BoardError> {
    let mut reader = Reader::new(Text::new(text.as_bytes()), dialect, Contents::Games)?;
    let mut found = Found::default();
    let mut first_fault = None;
    let mut count = 0;
    while let Some(game) = reader.next() {
        count += 1;
        if count > MAX_GAMES {
            return Err(BoardError::TooManyGames(MAX_GAMES));
        }
        found.note = reader.take_notes().pop().map(|note| note.to_string()).or(found.note);
        match game {
            Ok(record) => found.games.push(record.into()),
            Err(error) => {
                found.faults.push(printable(&error.to_string()));
                first_fault.get_or_insert(error);
            }
        }
        if found.games.len() > BATCH {
            progress(Found { games: found.games.drain(..BATCH).collect(), ..Found::default() });
        }
    }
    if found.games.is_empty() {
        return Err(first_fault.map_or(BoardError::NoGame, BoardError::from));
    }
    Ok(found)
}
