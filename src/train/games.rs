//! The training file: whole games, with the search's score for each move. See `docs/network.md`.
//!
//! The header says how many bytes of games follow, and is updated only after they are on the disk.
//! So a file whose writer was killed is whole up to that count, and one that is shorter was cut off.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use crate::{
    eval::{FormatError, MAX_EVAL, envelope::Envelope, layout::RULE_SETS},
    files::{FileError, FileName, Journal, OpenMode},
    game::{Game, Position, Square},
    search::Score,
};

const ENVELOPE: Envelope = Envelope { kind: "training", magic: b"NINEFOLDGAME", version: 2 };
const LONGEST_HEADER: usize = Envelope::OVERHEAD + 20;
const RANDOM_FLAG: u8 = 0x80;
/// The score that stands for a proven draw.
const DRAWN: i16 = i16::MIN;

/// What the search thought of the position in which a move was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    /// The value to the mover with best play.
    pub score: Score,
    /// The move played was a random one, so what followed says nothing about this position.
    pub is_random: bool,
}

/// A finished game from the empty board, with a label for each move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LabelledGame {
    pub game: Game,
    pub labels: Vec<Label>,
}

impl LabelledGame {
    /// The place of its rules among those that have a head.
    pub fn head(&self) -> usize {
        usize::from(self.game.start().rules() == RULE_SETS[1])
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![self.head() as u8, self.labels.len() as u8];
        for (square, label) in self.game.moves().iter().zip(&self.labels) {
            let score =
                if label.score == Score::Draw { DRAWN } else { label.score.centipawns() as i16 };
            bytes.push(square.index() as u8 | if label.is_random { RANDOM_FLAG } else { 0 });
            bytes.extend(score.to_le_bytes());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (checked, checksum) = bytes.split_last_chunk()?;
        let ([head, _], moves) = checked.split_first_chunk()?;
        if crc32fast::hash(checked).to_le_bytes() != *checksum {
            return None;
        }
        let mut game = Game::new(Position::new(*RULE_SETS.get(usize::from(*head))?));
        let mut labels = Vec::new();
        for &[square, low, high] in moves.as_chunks().0 {
            game.play(Square::new(square & !RANDOM_FLAG)?).ok()?;
            let score = match i16::from_le_bytes([low, high]) {
                DRAWN => Score::Draw,
                score if i32::from(score.abs()) > MAX_EVAL => Score::proof_of(score.into()),
                score => Score::Centipawns(score.into()),
            };
            labels.push(Label { score, is_random: square & RANDOM_FLAG != 0 });
        }
        game.position().is_over().then_some(Self { game, labels })
    }
}

/// What tells one run of self-play from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub seed: u64,
    /// A checksum of the other settings that decide the games.
    pub settings: u32,
}

#[derive(Clone, Copy)]
struct Header {
    /// The bytes of games that follow it.
    count: u64,
    /// Version 1 does not say.
    origin: Option<Origin>,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut body = ENVELOPE.open(bytes)?;
        let mut header = Self { count: body.take(u64::from_le_bytes)?, origin: None };
        if body.version > 1 {
            let seed = body.take(u64::from_le_bytes)?;
            header.origin = Some(Origin { seed, settings: body.take(u32::from_le_bytes)? });
        }
        body.close().map(|_| header)
    }

    fn to_bytes(self) -> Vec<u8> {
        let mut body = self.count.to_le_bytes().to_vec();
        let Some(origin) = self.origin else {
            return Envelope { version: 1, ..ENVELOPE }.wrap(&body);
        };
        body.extend(origin.seed.to_le_bytes());
        body.extend(origin.settings.to_le_bytes());
        ENVELOPE.wrap(&body)
    }

    fn size(self) -> u64 {
        self.to_bytes().len() as u64
    }
}

/// A training file ends before the last of the games that its header counts.
#[derive(Debug, thiserror::Error)]
#[error("it is cut off: it has {0} bytes, and needs {1}")]
pub(crate) struct CutOff(u64, u64);

/// The next game and its size, or `None` if the bytes are not one.
fn read_game(source: &mut impl Read) -> io::Result<Option<(LabelledGame, u64)>> {
    let mut bytes = Vec::new();
    source.take(2).read_to_end(&mut bytes)?;
    let moves = bytes.get(1).copied().unwrap_or(0);
    source.take(3 * u64::from(moves) + 4).read_to_end(&mut bytes)?;
    Ok(LabelledGame::from_bytes(&bytes).map(|game| (game, bytes.len() as u64)))
}

/// Calls `visit` with each game of a training file.
pub(super) fn for_each(path: &Path, mut visit: impl FnMut(&LabelledGame)) -> Result<(), FileError> {
    for_each_while(path, |game| {
        visit(game);
        true
    })
}

/// Whether `path` is a plain file that begins as a training file does.
pub(crate) fn is_training_file(path: &Path) -> bool {
    let mut start = [0; 12];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == ENVELOPE.magic
}

/// Calls `visit` with each game of a training file, for as long as it answers true.
pub(crate) fn for_each_while(
    path: &Path,
    mut visit: impl FnMut(&LabelledGame) -> bool,
) -> Result<(), FileError> {
    let name = FileName::of(path);
    let failed = |error: io::Error| name.error(error);
    let mut file = File::open(path).map_err(failed)?;
    let mut start = Vec::new();
    (&file).take(LONGEST_HEADER as u64).read_to_end(&mut start).map_err(failed)?;
    let header = Header::read(&start).map_err(|error| name.error(error))?;
    let size = file.metadata().map_err(failed)?.len();
    let needed = header.count.saturating_add(header.size());
    if size < needed {
        return Err(name.error(CutOff(size, needed)));
    }

    file.seek(SeekFrom::Start(header.size())).map_err(failed)?;
    let mut source = BufReader::new(file).take(header.count);
    let mut number = 0;
    while source.limit() > 0 {
        number += 1;
        let game = read_game(&mut source).map_err(failed)?;
        let (game, _) = game.ok_or_else(|| name.error(format!("game {number} is damaged")))?;
        if !visit(&game) {
            break;
        }
    }
    Ok(())
}

/// Adds games to a training file.
pub(super) struct GamesWriter {
    journal: Journal,
    header: Header,
    pub games: u64,
    pub positions: u64,
}

impl GamesWriter {
    /// Opens the file. `origin` is given that of a file that is there already, if it states one, and
    /// returns this run's, which must be the same. Every whole game up to the first fault is kept.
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
        if found.is_some() {
            writer.count_whole_games()?;
        } else {
            writer.journal.keep(0)?;
            writer.journal.append(&header.to_bytes())?;
        }
        writer.journal.keep(writer.header.size() + writer.header.count)?;
        writer.commit()?;
        Ok(writer)
    }

    fn count_whole_games(&mut self) -> Result<(), FileError> {
        let mut source = BufReader::new(self.journal.reader()?);
        let name = self.journal.name.clone();
        source.seek(SeekFrom::Start(self.header.size())).map_err(|error| name.error(error))?;
        while let Some((game, size)) = read_game(&mut source).map_err(|error| name.error(error))? {
            self.count(&game, size);
        }
        Ok(())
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
        for_each(&path, |game| read.push(game.clone())).unwrap();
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
