//! The training file: whole games, with the search's score for each move. See `docs/network.md`.
//!
//! The header says how many bytes of games follow, and is updated only after they are on the disk.
//! So a file whose writer was killed is whole up to that count, and one that is shorter was cut off.

use std::io::{self, Read};

use super::Record;
use crate::{
    eval::{FormatError, MAX_EVAL, envelope::Envelope, layout::RULE_SETS},
    game::{Game, Position, Square},
    search::Score,
};

const ENVELOPE: Envelope = Envelope { kind: "training", magic: b"NINEFOLDGAME", version: 2 };
pub(crate) const LONGEST_HEADER: usize = Envelope::OVERHEAD + 20;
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

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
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
pub(crate) struct Header {
    /// The bytes of games that follow it.
    pub count: u64,
    /// Version 1 does not say.
    pub origin: Option<Origin>,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut body = ENVELOPE.open(bytes)?;
        let mut header = Self { count: body.take(u64::from_le_bytes)?, origin: None };
        if body.version > 1 {
            let seed = body.take(u64::from_le_bytes)?;
            header.origin = Some(Origin { seed, settings: body.take(u32::from_le_bytes)? });
        }
        body.close().map(|_| header)
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let mut body = self.count.to_le_bytes().to_vec();
        let Some(origin) = self.origin else {
            return Envelope { version: 1, ..ENVELOPE }.wrap(&body);
        };
        body.extend(origin.seed.to_le_bytes());
        body.extend(origin.settings.to_le_bytes());
        ENVELOPE.wrap(&body)
    }

    pub fn size(self) -> u64 {
        self.to_bytes().len() as u64
    }
}

/// A game that the header counts is not as it was written. They are numbered from 1.
#[derive(Debug, thiserror::Error)]
#[error("game {0} is damaged")]
pub(crate) struct Damaged(pub u64);

/// The next game, or `None` if the bytes are not one, and the size that it claims to have.
pub(crate) fn read_game(source: &mut impl Read) -> io::Result<(Option<LabelledGame>, u64)> {
    let mut bytes = Vec::new();
    source.take(2).read_to_end(&mut bytes)?;
    let moves = bytes.get(1).copied().unwrap_or(0);
    let rest = 3 * u64::from(moves) + 4;
    source.take(rest).read_to_end(&mut bytes)?;
    Ok((LabelledGame::from_bytes(&bytes), 2 + rest))
}

/// Whether `start` is that of a training file.
pub(crate) fn begins_one(start: &[u8]) -> bool {
    start.starts_with(ENVELOPE.magic)
}

impl From<LabelledGame> for Record {
    /// Its first random moves are its opening, and each later one gets a comment.
    fn from(LabelledGame { game, labels }: LabelledGame) -> Self {
        let opening = labels.iter().take_while(|label| label.is_random).count();
        let scores = labels.iter().map(|label| Some(label.score.centipawns())).collect();
        let mut record = Self { opening_plies: Some(opening), scores, ..game.into() };
        for (_, node) in labels.iter().zip(1..).skip(opening).filter(|(label, _)| label.is_random) {
            record.tree.annotate(node).comments.push("random".into());
        }
        record
    }
}
