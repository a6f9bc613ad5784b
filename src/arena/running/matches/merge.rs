//! Putting the files of one match's shards together.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{
    match_file::{Header, MatchFile},
    plan::Plan,
    scoreboard::Scoreboard,
};
use crate::{arena::rating::Sprt, files::FileError, shard::Shard};

/// The games of `first` and `others`, counted up to the verdict of `sprt` or else of their own test.
pub(crate) fn merge(
    first: &Path,
    others: &[PathBuf],
    sprt: Option<Sprt>,
    keeps_games: bool,
) -> Result<Scoreboard, FileError> {
    let file = MatchFile::open(first)?;
    let header = file.header.clone();
    let tested = Plan { sprt: sprt.or(header.plan.sprt), ..header.plan.clone() };
    let mut merger = Merger {
        scoreboard: Scoreboard::new(tested, Shard::WHOLE, keeps_games),
        digests: HashMap::new(),
    };
    merger.add(file)?;
    for path in others {
        let file = MatchFile::open(path)?;
        check_same_match(&header, &first.display().to_string(), &file)?;
        merger.add(file)?;
    }
    merger.scoreboard.close();
    Ok(merger.scoreboard)
}

fn check_same_match(expected: &Header, first: &str, file: &MatchFile) -> Result<(), FileError> {
    if file.header.plan != expected.plan {
        let differences = expected.plan.differences(&file.header.plan);
        let why = format!("it is not the same match as {first}: they differ in {differences}");
        return Err(file.name.error(why));
    }
    if let Some(player) = expected.changed_programs(&file.header).next() {
        let why = format!("{player} was another program than in {first}, so it is another match");
        return Err(file.name.error(why));
    }
    Ok(())
}

struct Merger {
    scoreboard: Scoreboard,
    /// How each game went, by its pair and leg, to tell a file given twice from a match played twice.
    digests: HashMap<(u64, usize), u64>,
}

impl Merger {
    fn add(&mut self, mut file: MatchFile) -> Result<(), FileError> {
        const RERUN: &str = "this game went differently in an earlier file, so these are two runs \
                             of one match; rate them apart";
        while let Some(record) = file.next().transpose()? {
            let place = self.scoreboard.locate(&record).map_err(|error| file.blame(error))?;
            if *self.digests.entry(place).or_insert(record.digest()) != record.digest() {
                return Err(file.blame(RERUN));
            }
            self.scoreboard.add(&record).map_err(|error| file.blame(error))?;
        }
        Ok(())
    }
}
