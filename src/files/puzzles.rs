//! A file of puzzles. It is a suite whose lines say more, and it grows by a line at a time.

use std::{collections::HashSet, path::Path};

use serde::{Deserialize, Serialize};

use super::{FileError, Journal, OpenMode, Refusal, TextFile};
use crate::{
    book::{Canonical, Key},
    game::Rules,
    json,
    puzzles::{Puzzle, Theme},
    records::{format, suite},
    search::Value,
};

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    position: suite::Entry,
    value: String,
    rating: u16,
    themes: Vec<String>,
    #[serde(default)]
    id: String,
}

impl Entry {
    fn new(puzzle: &Puzzle) -> Self {
        Self {
            position: suite::Entry::new(&puzzle.game, &[puzzle.answer]),
            value: Value::name(Some(puzzle.value)).into(),
            rating: puzzle.rating,
            themes: puzzle.themes.iter().map(|theme| theme.name().into()).collect(),
            id: puzzle.id(),
        }
    }

    fn read(line: &str) -> Result<Puzzle, Box<dyn std::error::Error + Send + Sync>> {
        let entry: Self = serde_json::from_str(line)?;
        let suite::Puzzle { game, good } = entry.position.puzzle()?;
        let [answer] = good[..] else { return Err("it has not just one good move".into()) };
        let value = [Value::Win, Value::Draw]
            .into_iter()
            .find(|&own| Value::name(Some(own)) == entry.value);
        let themes = Theme::ALL
            .into_iter()
            .filter(|theme| entry.themes.iter().any(|own| own == theme.name()));
        let value = value.ok_or("its value is neither win nor draw")?;
        Ok(Puzzle { game, answer, value, rating: entry.rating, themes: themes.collect() })
    }
}

/// It is locked for as long as this lives.
pub(crate) struct PuzzleFile {
    journal: Journal,
    puzzles: Vec<Puzzle>,
    seen: HashSet<(Key, Rules)>,
}

fn identity(puzzle: &Puzzle) -> (Key, Rules) {
    let position = puzzle.game.position();
    (Canonical::of(position).key, position.rules())
}

impl PuzzleFile {
    pub fn open(path: &Path, mode: OpenMode) -> Result<Self, FileError> {
        let mut journal = Journal::open(path, mode)?;
        let name = journal.name.clone();
        let mut puzzles = Vec::new();
        let mut lines = TextFile::new(name.clone(), journal.reader()?).text.peekable();
        let (mut has_header, mut is_torn) = (false, false);
        while let Some(line) = lines.next() {
            let (number, line) = line.map_err(|error| name.blame(error))?;
            let start = if has_header { r#"{"rules":"#.into() } else { suite::FORMAT.start() };
            is_torn = lines.peek().is_none()
                && format::is_torn(&line)
                && format::may_begin_with(&line, &start);
            if is_torn || line.is_empty() || has_header && line.starts_with('#') {
                continue;
            }
            if std::mem::replace(&mut has_header, true) {
                let refuse = |why| name.error_at(number, format!("this is not a puzzle: {why}"));
                puzzles.push(Entry::read(&line).map_err(refuse)?);
            } else if suite::FORMAT
                .parse::<()>(&serde_json::from_str(&line).unwrap_or_default())
                .is_err()
            {
                return Err(name.error(Refusal::Foreign));
            }
        }
        if encoding_rs::Encoding::for_bom(&journal.read_at(0, 2)?).is_some() {
            return Err(name.error("it has been saved as UTF-16; save it as UTF-8 to go on"));
        }

        let whole = journal.after_last(journal.len(), |byte| b"\r\n".contains(byte))?;
        if is_torn {
            journal.keep(whole)?;
        } else if whole < journal.len() {
            journal.append(b"\n")?;
        }
        if !has_header {
            journal.append(json::line(&suite::FORMAT.stamp(())).as_bytes())?;
        }
        Ok(Self { journal, seen: puzzles.iter().map(identity).collect(), puzzles })
    }

    pub fn puzzles(&self) -> &[Puzzle] {
        &self.puzzles
    }

    /// Adds `puzzle`, unless it has that or a mirror image of it.
    pub fn add(&mut self, puzzle: Puzzle) -> Result<(), FileError> {
        if self.seen.insert(identity(&puzzle)) {
            self.journal.append(json::line(&Entry::new(&puzzle)).as_bytes())?;
            self.puzzles.push(puzzle);
        }
        Ok(())
    }

    /// Gives its puzzles, once they are safely on the disk.
    pub fn finish(mut self) -> Result<Vec<Puzzle>, FileError> {
        self.journal.sync().map(|()| self.puzzles)
    }

    /// Removes a file that this run made, if it has no puzzle.
    pub fn discard(self) {
        if self.puzzles.is_empty() {
            self.journal.discard();
        }
    }
}
