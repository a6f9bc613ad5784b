//! The copy of a match's games in PGN, which catches up with the match file on resuming.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    io::Read,
};

use super::{archive::Outputs, plan::Plan};
use crate::{
    arena::{
        match_file::may_begin_with,
        record::{Reason, Record},
    },
    files::{FileError, GameFile, Journal, TextFile},
    game::{ByMark, Game, Outcome},
    notation::{Dialect, pgn},
};

/// More bytes than one game takes.
const LONGEST_GAME: u64 = 1 << 16;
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
            for named in GameFile::of_games(text, Dialect::default()) {
                let named = named?;
                let players = named.players.map(Option::unwrap_or_default);
                if !players.0.iter().all(|player| names.contains(player)) {
                    return Err(file.journal.name.error(FOREIGN));
                }
                let players = ByMark::from_fn(|mark| players[mark].as_str());
                *file.present.entry(digest(players, &named.game)).or_default() += 1;
            }
        }
        file.journal.keep(whole)?;
        Ok(file)
    }

    /// Where the last whole game ends. Anything after it must be the start of one of ours.
    fn end_of_whole_games(&mut self) -> Result<u64, FileError> {
        let end = self.journal.after_last(self.journal.len(), |&byte| byte != 0)?;
        let start = end.saturating_sub(LONGEST_GAME);
        let tail = self.journal.read_at(start, end - start)?;
        let endings = Outcome::ALL.map(|outcome| format!("{}\n\n", pgn::result(Some(outcome))));
        let is_whole =
            |&len: &usize| endings.iter().any(|end| tail[..len].ends_with(end.as_bytes()));
        let whole = (0..=tail.len()).rev().find(is_whole).unwrap_or(0);

        let any_game = pgn::write(&Game::default(), None, &self.place(), |_| None);
        let ours = any_game.split("[Round").next().unwrap_or_default();
        let is_torn_game = may_begin_with(&String::from_utf8_lossy(&tail[whole..]), ours);
        if is_torn_game && (whole > 0 || start == 0) {
            return Ok(start + whole as u64);
        }
        Err(self.journal.name.error(FOREIGN))
    }

    fn place(&self) -> [(&str, &str); 2] {
        [("Event", &self.event), ("Site", &self.site)]
    }

    /// Adds a game, unless the file had it already.
    pub fn write(&mut self, record: &Record, game: &Game) -> Result<(), FileError> {
        if let Some(count @ 1..) = self.present.get_mut(&digest(record.players(), game)) {
            *count -= 1;
            return Ok(());
        }
        let round = (u64::from(record.round) + 1).to_string();
        let mut tags = self.place().to_vec();
        tags.extend([
            ("Round", round.as_str()),
            ("White", &record.x),
            ("Black", &record.o),
            ("Termination", termination(record.reason)),
        ]);
        let text = pgn::write(game, Some(record.result), &tags, |ply| comment(record, ply));
        self.journal.append(text.as_bytes())
    }
}

fn digest(players: ByMark<&str>, game: &Game) -> u64 {
    let mut hasher = DefaultHasher::new();
    (players, game).hash(&mut hasher);
    hasher.finish()
}

/// The PGN standard's words for why a game ended.
const fn termination(reason: Reason) -> &'static str {
    match reason {
        Reason::Normal => "normal",
        Reason::Crash | Reason::Hang => "abandoned",
        Reason::Illegal => "rules infraction",
        Reason::Time => "time forfeit",
    }
}

/// The score and the time of a move, as far as they are known.
fn comment(record: &Record, ply: usize) -> Option<String> {
    let seconds = *record.times_ms.get(ply)? as f64 / 1000.0;
    match record.scores.get(ply).copied().flatten() {
        Some(score) => Some(format!("{:+.2} {seconds:.3}s", f64::from(score) / 100.0)),
        None => (seconds > 0.0).then(|| format!("{seconds:.3}s")),
    }
}
