//! The copy of a match's games in PGN, which catches up with the match file on resuming.

use std::{collections::HashMap, io::Read};

use super::{archive::Outputs, plan::Plan};
use crate::{
    files::{FileError, GameFile, Journal, TextFile},
    game::Outcome,
    notation::{self, Dialect},
    records::{Contents, Reason, Record, format::may_begin_with},
};

/// More bytes than one game takes.
const LONGEST_GAME: u64 = 1 << 17;
const FOREIGN: &str = "it holds something other than this match";

pub(super) struct PgnFile {
    pub journal: Journal,
    event: String,
    site: String,
    /// How often each game was in the file already, less the times that it has come up since.
    present: HashMap<u64, u32>,
}

impl PgnFile {
    /// Takes up `journal`, which must be empty or hold games between the players of `plan`.
    pub fn new(journal: Journal, plan: &Plan, outputs: &Outputs) -> Result<Self, FileError> {
        let mut file = Self {
            journal,
            event: outputs.event.clone().unwrap_or_else(|| "Ninefold match".into()),
            site: outputs.site.clone().unwrap_or_else(|| "?".into()),
            present: HashMap::new(),
        };
        let whole = file.end_of_whole_games()?;
        if whole > 0 {
            let text = TextFile::new(file.journal.name.clone(), file.journal.reader()?.take(whole));
            let names = plan.names();
            for record in GameFile::new(text, Dialect::default(), Contents::Games)? {
                let record = record?;
                let is_player = |name: &&str| names.iter().any(|own| own == name);
                if record.round.is_none() || !record.names().0.iter().all(is_player) {
                    return Err(file.journal.name.error(FOREIGN));
                }
                *file.present.entry(record.digest()).or_default() += 1;
            }
        }
        let gap = if whole > 0 { "\n\n" } else { "" };
        if file.journal.read_at(whole, 2)?.starts_with(gap.as_bytes()) {
            file.journal.keep(whole + gap.len() as u64)?;
        } else {
            file.journal.keep(whole)?;
            file.journal.append(gap.as_bytes())?;
        }
        Ok(file)
    }

    /// Where the result of the last whole game ends. Anything after it must be the start of one of ours.
    fn end_of_whole_games(&mut self) -> Result<u64, FileError> {
        let end = self.journal.after_last(self.journal.len(), |&byte| byte != 0)?;
        let start = end.saturating_sub(LONGEST_GAME);
        let tail = self.journal.read_at(start, end - start)?;
        let results = Outcome::ALL.map(Some).into_iter().chain([None]).map(notation::result);
        let is_whole = |&len: &usize| {
            let (game, rest) = tail.split_at(len);
            let word = game.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
            let is_last = rest.trim_ascii().is_empty()
                || rest.starts_with(b"\n\n")
                || rest.starts_with(b"\r\n\r\n");
            is_last && results.clone().any(|result| result.as_bytes() == word)
        };
        let whole = (0..=tail.len()).rev().find(is_whole).unwrap_or(0);

        let any_game = self.text(&Record::default());
        let ours = any_game.split("[Round").next().unwrap_or_default();
        let rest = String::from_utf8_lossy(tail[whole..].trim_ascii_start());
        let is_torn_game = may_begin_with(&rest, ours) && rest.matches("[Event ").count() < 2;
        if is_torn_game && (whole > 0 || start == 0) {
            return Ok(start + whole as u64);
        }
        Err(self.journal.name.error(FOREIGN))
    }

    fn text(&self, record: &Record) -> String {
        let mut record = record.clone();
        let place = [("Event", self.event.as_str()), ("Site", &self.site)];
        let ending = (record.reason == Reason::Normal).then_some(("Termination", "normal"));
        let tags = place.into_iter().chain(ending);
        record.other_tags.extend(tags.map(|(name, value)| (name.into(), value.into())));
        format!("{record}\n")
    }

    /// Adds a game, unless the file had it already.
    pub fn write(&mut self, record: &Record) -> Result<(), FileError> {
        if let Some(count @ 1..) = self.present.get_mut(&record.digest()) {
            *count -= 1;
            return Ok(());
        }
        let text = self.text(record);
        self.journal.append(text.as_bytes())
    }
}
