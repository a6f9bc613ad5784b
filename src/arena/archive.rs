//! Writing a match to disk as it goes, and picking it up again.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{
    match_file::{self, Header, MatchFile},
    pgn_file::PgnFile,
    record::Record,
    tally::Tally,
};
use crate::{
    files::{FileError, Journal, Opening, TextFile},
    game::Game,
    json,
    lines::MAX_LINE,
};

/// A power cut loses no more games than this time holds.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// Where a match's games go.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outputs {
    pub records: Option<PathBuf>,
    pub pgn: Option<PathBuf>,
    /// The PGN's tags of these names.
    pub event: Option<String>,
    pub site: Option<String>,
    pub resume: bool,
}

/// The match file and the PGN file, either of which may be left out.
pub(super) struct Archive {
    records: Option<Journal>,
    pgn: Option<PgnFile>,
    is_new: bool,
    synced: Instant,
}

impl Archive {
    /// Starts the files, or takes them up and counts the games that they hold. The players'
    /// names need not be distinct yet; those that the match goes by are in the tally.
    pub fn open(header: Header, outputs: &Outputs) -> Result<(Self, Tally), FileError> {
        let mut archive =
            Self { records: None, pgn: None, is_new: !outputs.resume, synced: Instant::now() };
        match archive.open_files(header, outputs) {
            Ok(tally) => Ok((archive, tally)),
            Err(error) => {
                archive.abandon();
                Err(error)
            }
        }
    }

    fn open_files(&mut self, mut header: Header, outputs: &Outputs) -> Result<Tally, FileError> {
        let opening = if outputs.resume { Opening::Resume } else { Opening::New };
        let open = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| Journal::open(path, opening)).transpose()
        };
        self.records = open(&outputs.records)?;
        let mut earlier = None;
        let mut whole = 0;
        if let Some(journal) = &mut self.records {
            whole = end_of_whole_lines(journal, Header::START)?;
            if whole > 0 {
                earlier =
                    Some(MatchFile::new(TextFile::new(journal.name.clone(), journal.reader()?))?);
            }
        }
        header = settle_names(header, earlier.as_ref())?;
        if let Some(journal) = open(&outputs.pgn)? {
            self.pgn = Some(PgnFile::new(journal, &header.plan, outputs)?);
        }

        let mut tally = Tally::new(header.plan.clone(), header.shard);
        while let Some(file) = &mut earlier
            && let Some(record) = file.next().transpose()?
        {
            let game = record.game(header.plan.rules).map_err(|error| file.blame(error))?;
            if tally.add(&record).map_err(|error| file.blame(error))?
                && let Some(pgn) = &mut self.pgn
            {
                pgn.write(&record, &game)?;
            }
        }

        // Only now is the file known to be this match's, and safe to cut.
        if let Some(journal) = &mut self.records {
            journal.keep(whole)?;
            let next = if whole == 0 { json::line(&header) } else { "\n".into() };
            journal.append(next.as_bytes())?;
        }
        Ok(tally)
    }

    /// Removes the files that this run made, for a match that failed before its first game. They
    /// would stand in the way of the corrected command.
    pub fn abandon(self) {
        if self.is_new {
            self.records
                .into_iter()
                .chain(self.pgn.map(|pgn| pgn.journal))
                .for_each(Journal::discard);
        }
    }

    pub fn write(&mut self, record: &Record, game: &Game) -> Result<(), FileError> {
        if let Some(journal) = &mut self.records {
            journal.append(json::line(record).as_bytes())?;
        }
        if self.synced.elapsed() > SYNC_INTERVAL {
            self.sync()?;
        }
        self.pgn.as_mut().map_or(Ok(()), |pgn| pgn.write(record, game))
    }

    pub fn sync(&mut self) -> Result<(), FileError> {
        self.records.as_mut().map_or(Ok(()), Journal::sync)?;
        self.synced = Instant::now();
        Ok(())
    }
}

/// The bytes of a file of JSON lines up to its last whole one, without that line's end. It looks
/// past blank lines, a torn one, and the zeroes that a power cut can leave. A first line counts as
/// torn only if it begins like `header`.
pub(super) fn end_of_whole_lines(journal: &mut Journal, header: &str) -> Result<u64, FileError> {
    let mark = encoding_rs::Encoding::for_bom(&journal.read_at(0, 3)?);
    if mark.is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8) {
        return Err(journal.name.error("it has been saved as UTF-16; save it as UTF-8 to go on"));
    }
    let is_text = |byte: &u8| *byte > b' ';
    let end = journal.after_last(journal.len(), is_text)?;
    let start = journal.after_last(end, |byte| b"\r\n".contains(byte))?;
    let last = journal.read_at(start, (end - start).min(MAX_LINE as u64))?;
    let last = String::from_utf8_lossy(&last);
    let is_ours = start > 0 || match_file::may_begin_with(&last, header);
    if is_ours && match_file::is_torn(&last) { journal.after_last(start, is_text) } else { Ok(end) }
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
    for player in header.changed_programs(found) {
        let why = format!(
            "the program of {player} has changed since it began, so its figures mix two programs"
        );
        log::warn!("{}", name.error(why));
    }
    Ok(header)
}
