//! The training file: whole games, with the search's score for each move. See `docs/network.md`.
//!
//! The header says how many bytes of games follow, and is updated only after they are written. So
//! a file whose writer was killed is whole up to that count, and one that is shorter was cut off.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    path::Path,
};

use crate::{
    envelope::{Envelope, EnvelopeError},
    eval::layout::RULE_SETS,
    game::{Game, Position, Square},
};

/// Holds the count of bytes, as a `u64`.
const HEADER: Envelope = Envelope { kind: "training", magic: b"NINEFOLDGAME", version: 1, size: 8 };
const RANDOM_FLAG: u8 = 0x80;

/// What the search thought of the position in which a move was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    /// The value to the mover with best play, in centipawns.
    pub score: i16,
    /// The move played was a random one, so what followed says nothing about this position.
    pub is_random: bool,
}

/// A finished game from the empty board, with a label for each move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LabelledGame {
    pub game: Game,
    pub labels: Vec<Label>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum GamesError {
    #[error(transparent)]
    Header(#[from] EnvelopeError),
    #[error("game {0} is damaged")]
    Damaged(u64),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Appends games to a new training file.
pub(crate) struct GamesWriter {
    file: File,
    count: u64,
}

impl GamesWriter {
    /// Makes the file, which must not exist.
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut file = File::create_new(path)?;
        file.write_all(&HEADER.wrap(&0_u64.to_le_bytes()))?;
        Ok(Self { file, count: 0 })
    }

    pub fn append(&mut self, games: &[LabelledGame]) -> io::Result<()> {
        let mut bytes = Vec::new();
        for LabelledGame { game, labels } in games {
            let start = bytes.len();
            bytes.extend([u8::from(game.start().rules() == RULE_SETS[1]), labels.len() as u8]);
            for (square, label) in game.moves().iter().zip(labels) {
                bytes.push(square.index() as u8 | if label.is_random { RANDOM_FLAG } else { 0 });
                bytes.extend(label.score.to_le_bytes());
            }
            bytes.extend(crc32fast::hash(&bytes[start..]).to_le_bytes());
        }
        self.file.seek(SeekFrom::Start(HEADER.total() as u64 + self.count))?;
        self.file.write_all(&bytes)?;
        self.count += bytes.len() as u64;
        self.file.rewind()?;
        self.file.write_all(&HEADER.wrap(&self.count.to_le_bytes()))
    }
}

/// The games of a training file, as a stream.
pub(crate) struct GamesReader {
    source: io::Take<BufReader<File>>,
    games: u64,
}

impl GamesReader {
    pub fn open(path: &Path) -> Result<Self, GamesError> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let (mut source, mut header) = (BufReader::new(file), Vec::new());
        source.by_ref().take(HEADER.total() as u64).read_to_end(&mut header)?;
        let count = u64::from_le_bytes(read_array(&mut HEADER.unwrap(&header)?)?);
        let expected = count.saturating_add(HEADER.total() as u64);
        if size < expected {
            return Err(EnvelopeError::CutOff(size, expected).into());
        }
        Ok(Self { source: source.take(count), games: 0 })
    }

    /// The next game, or `None` if its bytes are not one.
    fn read_game(&mut self) -> io::Result<Option<LabelledGame>> {
        let [rules, moves] = read_array(&mut self.source)?;
        let mut bytes = vec![0; 2 + 3 * usize::from(moves)];
        bytes[..2].copy_from_slice(&[rules, moves]);
        self.source.read_exact(&mut bytes[2..])?;
        let is_sound = crc32fast::hash(&bytes).to_le_bytes() == read_array(&mut self.source)?;
        let decode = || {
            let mut game = Game::new(Position::new(*RULE_SETS.get(usize::from(rules))?));
            let labels = bytes[2..].as_chunks().0.iter().map(|&[square, low, high]| {
                game.play(Square::new(square & !RANDOM_FLAG)?).ok()?;
                Some(Label {
                    score: i16::from_le_bytes([low, high]),
                    is_random: square & RANDOM_FLAG != 0,
                })
            });
            let labels = labels.collect::<Option<_>>()?;
            game.position().is_over().then_some(LabelledGame { game, labels })
        };
        Ok(if is_sound { decode() } else { None })
    }
}

fn read_array<const N: usize>(source: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes)?;
    Ok(bytes)
}

impl Iterator for GamesReader {
    type Item = Result<LabelledGame, GamesError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.source.limit() == 0 {
            return None;
        }
        self.games += 1;
        Some(match self.read_game() {
            Ok(Some(game)) => Ok(game),
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(error.into()),
            _ => Err(GamesError::Damaged(self.games)),
        })
    }
}
