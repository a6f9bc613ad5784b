//! Writing a match to disk as it goes, and picking it up again.

use std::path::PathBuf;

use super::{
    match_file::{Header, MatchFile},
    pgn_file::PgnFile,
    scoreboard::Scoreboard,
};
use crate::{
    files::{
        FileError, Journal, OpenMode,
        game_log::{GameLogWriter, OpenGameLog},
    },
    records::{Record, game_log::MATCH},
};

/// Where a match's games go.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outputs {
    pub records: Option<PathBuf>,
    pub pgn: Option<PathBuf>,
    /// The PGN's tags of these names.
    pub event: Option<String>,
    pub site: Option<String>,
    pub resume: bool,
    /// The scoreboard keeps what a report needs.
    pub keeps_games: bool,
}

/// The match file and the PGN file, either of which may be left out.
pub(super) struct Archive {
    records: Option<GameLogWriter>,
    pgn: Option<PgnFile>,
    is_new: bool,
}

impl Archive {
    /// Starts the files, or takes them up and counts the games that they hold. The players'
    /// names need not be distinct yet; those that the match goes by are in the scoreboard.
    pub fn open(header: Header, outputs: &Outputs) -> Result<(Self, Scoreboard), FileError> {
        let mode = if outputs.resume { OpenMode::Resume } else { OpenMode::New };
        let open = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| Journal::open(path, mode)).transpose()
        };
        let mut records = open(&outputs.records)?;
        let pgn = open(&outputs.pgn).inspect_err(|_| {
            records.take_if(|_| !outputs.resume).into_iter().for_each(Journal::discard);
        })?;

        let mut records = records.map(|journal| OpenGameLog::new(journal, MATCH)).transpose()?;
        let earlier = records.as_mut().map(OpenGameLog::earlier).transpose()?.flatten();
        let earlier = earlier.map(MatchFile::checked).transpose()?;
        let header = settle_names(header, earlier.as_ref())?;
        let mut pgn =
            pgn.map(|journal| PgnFile::new(journal, &header.plan, outputs)).transpose()?;
        let mut scoreboard =
            Scoreboard::new(header.plan.clone(), header.shard, outputs.keeps_games);
        if let Some(file) = earlier {
            let changed = header.changed_programs(&file.header).next().map(String::from);
            let name = file.name.clone();
            count_earlier_games(file, &mut scoreboard, pgn.as_mut())?;
            if let Some(player) = changed.filter(|_| !scoreboard.is_finished()) {
                let why = format!(
                    "the program of {player} has changed since it began, or a file that its words name has; start another match"
                );
                return Err(name.error(why));
            }
        }

        // Only now is the file known to be this match's, and safe to cut.
        let records = records.map(|file| file.go_on(&header)).transpose()?;
        Ok((Self { records, pgn, is_new: !outputs.resume }, scoreboard))
    }

    /// Removes the files that this run made, for a match that failed before its first game. They
    /// would stand in the way of the corrected command.
    pub fn abandon(self) {
        if self.is_new {
            let journals = [self.records.map(|file| file.journal), self.pgn.map(|pgn| pgn.journal)];
            journals.into_iter().flatten().for_each(Journal::discard);
        }
    }

    pub fn write(&mut self, record: &Record) -> Result<(), FileError> {
        self.records.as_mut().map_or(Ok(()), |records| records.write(record))?;
        self.pgn.as_mut().map_or(Ok(()), |pgn| pgn.write(record))
    }

    pub fn sync(&mut self) -> Result<(), FileError> {
        self.records.as_mut().map_or(Ok(()), |records| records.journal.sync())
    }
}

/// Adds the games of `file` to `scoreboard`, and to `pgn` if that lacks them.
fn count_earlier_games(
    mut file: MatchFile,
    scoreboard: &mut Scoreboard,
    mut pgn: Option<&mut PgnFile>,
) -> Result<(), FileError> {
    while let Some(record) = file.next().transpose()? {
        let is_new = scoreboard.add(&record).map_err(|error| file.blame(error))?;
        if is_new && let Some(pgn) = &mut pgn {
            pgn.write(&record)?;
        }
    }
    Ok(())
}

/// Gives the players distinct names, and checks that an `earlier` file is of the same match.
fn settle_names(mut header: Header, earlier: Option<&MatchFile>) -> Result<Header, FileError> {
    let numbered = header.plan.with_numbered_names();
    header.plan = header.plan.with_distinct_names();
    let Some(MatchFile { header: found, name, .. }) = earlier else { return Ok(header) };
    if found.plan.names() == numbered.names() {
        header.plan = numbered;
    }
    if found.plan != header.plan {
        let differences = header.plan.differences(&found.plan);
        return Err(name.error(format!("it was played with other settings: {differences}")));
    }
    if found.shard != header.shard {
        return Err(name.error(format!("it holds shard {}, not {}", found.shard, header.shard)));
    }
    Ok(header)
}
