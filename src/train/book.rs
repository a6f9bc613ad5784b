//! Openings that a user chose for self-play.

use std::path::Path;

use crate::{
    files::{FileError, GameFile},
    game::Square,
    notation::Dialect,
};

/// Any further openings in a file are left unread.
const MAX_OPENINGS: usize = 1_000_000;

/// The first moves of games. An empty book leaves them to chance.
#[derive(Default)]
pub(crate) struct Book(Vec<Vec<Square>>);

impl Book {
    pub fn read(path: &Path, dialect: Dialect) -> Result<Self, FileError> {
        let mut file = GameFile::of_positions(path, dialect)?;
        let mut openings = Vec::new();
        while openings.len() < MAX_OPENINGS
            && let Some(record) = file.next()
        {
            let record = record?;
            let game = record.game();
            if !game.is_from_start() {
                return Err(file.blame("a training game needs its moves from the empty board"));
            }
            openings.push(game.moves().to_vec());
        }
        Ok(Self(openings))
    }

    /// The opening of game `number`. They take turns.
    pub(super) fn opening(&self, number: u64) -> Option<&[Square]> {
        let place = number.checked_rem(self.0.len() as u64)?;
        Some(&self.0[place as usize])
    }

    pub(super) fn add_to(&self, checksum: &mut crc32fast::Hasher) {
        for opening in &self.0 {
            checksum.update(&[opening.len() as u8]);
            opening.iter().for_each(|square| checksum.update(&[square.index() as u8]));
        }
    }
}
