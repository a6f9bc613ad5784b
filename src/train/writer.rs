//! Adding games to a training file, and taking up one whose writer was interrupted.

use std::{
    io::{BufReader, Seek, SeekFrom},
    path::Path,
};

use crate::{
    eval::FormatError,
    files::{FileError, Journal, OpenMode},
    records::training::{Damaged, Header, LONGEST_HEADER, LabelledGame, Origin, read_game},
};

/// Adds games to a training file.
pub(super) struct GamesWriter {
    journal: Journal,
    header: Header,
    pub games: u64,
    pub positions: u64,
}

impl GamesWriter {
    /// Opens the file. `origin` is given that of a file that is there already, if it states one, and
    /// returns this run's, which must be the same. A torn last game is dropped. Damage to the games
    /// that the header counts is refused, and the file is then left as it is.
    pub fn open(
        path: &Path,
        mode: OpenMode,
        origin: impl FnOnce(Option<Origin>) -> Origin,
    ) -> Result<Self, FileError> {
        let mut journal = Journal::open(path, mode)?;
        let written = journal.after_last(journal.len(), |&byte| byte != 0)?;
        let start = journal.read_at(0, LONGEST_HEADER as u64)?;
        let unpadded = &start[..start.len().min(written as usize)];
        let found = match (Header::read(&start), Header::read(unpadded)) {
            (Ok(header), _) => Some(header),
            (_, Err(FormatError::Empty | FormatError::CutOff)) => None,
            (Err(error), _) => return Err(journal.name.error(error)),
        };
        let stated = found.and_then(|header| header.origin);
        let origin = origin(stated);
        if stated.is_some_and(|stated| stated != origin) {
            return Err(journal
                .name
                .error("it was played with other settings, or another network"));
        }

        let header =
            Header { count: 0, ..found.unwrap_or(Header { count: 0, origin: Some(origin) }) };
        let mut writer = Self { journal, header, games: 0, positions: 0 };
        if let Some(found) = found {
            let end_of_fault = writer.count_whole_games()?;
            let is_cut_off = written < end_of_fault.min(found.size().saturating_add(found.count));
            if writer.header.count < found.count && !is_cut_off {
                return Err(writer.journal.name.error(Damaged(writer.games + 1)));
            }
        } else {
            writer.journal.keep(0)?;
            writer.journal.append(&header.to_bytes())?;
        }
        writer.journal.keep(writer.header.size() + writer.header.count)?;
        writer.commit()?;
        Ok(writer)
    }

    /// Counts games up to the first that is not whole, and returns where that one should end.
    fn count_whole_games(&mut self) -> Result<u64, FileError> {
        let mut source = BufReader::new(self.journal.reader()?);
        let name = self.journal.name.clone();
        source.seek(SeekFrom::Start(self.header.size())).map_err(|error| name.error(error))?;
        loop {
            match read_game(&mut source).map_err(|error| name.error(error))? {
                (Some(game), size) => self.count(&game, size),
                (None, size) => return Ok(self.header.size() + self.header.count + size),
            }
        }
    }

    fn count(&mut self, game: &LabelledGame, size: u64) {
        self.header.count += size;
        self.games += 1;
        self.positions += game.labels.len() as u64;
    }

    pub fn append(&mut self, game: &LabelledGame) -> Result<(), FileError> {
        let bytes = game.to_bytes();
        self.journal.append(&bytes)?;
        self.count(game, bytes.len() as u64);
        Ok(())
    }

    /// Makes the games so far count for readers.
    pub fn commit(&mut self) -> Result<(), FileError> {
        self.journal.commit_header(&self.header.to_bytes())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::{
        eval::layout::RULE_SETS,
        files::TrainingFile,
        game::{Game, Position},
        records::training::Label,
        search::Score,
    };

    fn random_game(rng: &mut fastrand::Rng) -> LabelledGame {
        let mut game = Game::new(Position::new(RULE_SETS[rng.usize(..2)]));
        let mut labels = Vec::new();
        while let Some(square) = game.position().random_move(rng) {
            game.play(square).unwrap();
            let scores = [Score::Centipawns(rng.i32(-99..99)), Score::Draw, Score::Loss(3)];
            labels.push(Label { score: scores[rng.usize(..3)], is_random: rng.bool() });
        }
        LabelledGame { game, labels }
    }

    #[test]
    fn a_flipped_bit_anywhere_is_refused_and_nothing_is_cut() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.games");
        let mut rng = fastrand::Rng::with_seed(6);
        let open =
            || GamesWriter::open(&path, OpenMode::Resume, |_| Origin { seed: 1, settings: 2 });
        let mut writer = open().unwrap();
        (0..3).for_each(|_| writer.append(&random_game(&mut rng)).unwrap());
        writer.commit().unwrap();
        drop(writer);

        let whole = fs::read(&path).unwrap();
        for bit in 0..8 * whole.len() {
            let mut damaged = whole.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            fs::write(&path, &damaged).unwrap();
            assert!(open().is_err(), "{bit}");
            assert_eq!(fs::read(&path).unwrap(), damaged, "{bit}");
        }
    }

    #[test]
    fn a_file_cut_at_any_byte_keeps_every_finished_game() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.games");
        let mut rng = fastrand::Rng::with_seed(5);
        let games: Vec<_> = (0..3).map(|_| random_game(&mut rng)).collect();
        // Adds the games that the file lacks, and returns how many it had.
        let resume = || {
            let origin = |_| Origin { seed: 1, settings: 2 };
            let mut writer = GamesWriter::open(&path, OpenMode::Resume, origin).unwrap();
            let held = writer.games as usize;
            games[held..].iter().for_each(|game| writer.append(game).unwrap());
            writer.commit().unwrap();
            held
        };
        resume();
        let whole = fs::read(&path).unwrap();
        let mut read = Vec::new();
        read.extend(TrainingFile::open(&path).unwrap().map(Result::unwrap));
        assert_eq!(read, games);

        let end_of = |count: usize| {
            LONGEST_HEADER + games[..count].iter().map(|game| game.to_bytes().len()).sum::<usize>()
        };
        for cut in 0..=whole.len() {
            let zeroes = vec![0; rng.usize(..2) * rng.usize(..300)];
            fs::write(&path, [&whole[..cut], &zeroes].concat()).unwrap();
            assert_eq!(resume(), (1..=3).filter(|&count| end_of(count) <= cut).count(), "{cut}");
            assert_eq!(fs::read(&path).unwrap(), whole, "{cut}");
        }
    }
}
