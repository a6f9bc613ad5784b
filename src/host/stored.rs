//! Stored games and networks, with their faults as a binding can raise them.

use std::{io, path::Path};

use super::text::dialect;
use crate::{
    eval::Network,
    files::{FileError, GameFile, TrainingFile, whole},
    game::{Outcome, Position, Rules, Square},
    notation::Dialect,
    records::{Record, training::LabelledGame},
};

/// One move of a stored game.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The position that it was played in.
    pub position: Position,
    /// The move.
    pub square: Square,
    /// Whether chance or a given opening made it, and not its player.
    pub is_random: bool,
    /// What its player made of the position, in centipawns.
    pub score: Option<i32>,
    /// How the game ended, if it did.
    pub outcome: Option<Outcome>,
}

fn turns_of_record(record: &Record) -> Vec<Turn> {
    let turn = |(ply, (position, square))| Turn {
        position,
        square,
        is_random: ply < record.opening_plies.unwrap_or(0),
        score: record.scores.get(ply).copied().flatten(),
        outcome: record.result,
    };
    record.game().turns().enumerate().map(turn).collect()
}

fn turns_of_self_play(LabelledGame { game, labels }: &LabelledGame) -> Vec<Turn> {
    let outcome = game.position().outcome();
    let turns = game.turns().zip(labels).map(|((position, square), label)| Turn {
        position,
        square,
        is_random: label.is_random,
        score: Some(label.score.centipawns()),
        outcome,
    });
    turns.collect()
}

/// A file of games, and what its reader is told. A fault in what it holds is `InvalidData`.
#[derive(Clone, Copy, Debug)]
pub struct StoredGames<'a> {
    /// Where it is.
    pub path: &'a Path,
    /// Without these, each game's text decides.
    pub rules: Option<Rules>,
    /// The name of the notation that its digits are in.
    pub notation: &'a str,
}

impl StoredGames<'_> {
    /// Shows `visit` each game for as long as it answers true. Returns what had to be assumed.
    pub fn records(self, visit: impl FnMut(Record) -> bool) -> io::Result<Vec<String>> {
        self.read(true, visit)
    }

    /// The same by moves. Those of a training file are marked as that file marks them.
    pub fn turns(self, mut visit: impl FnMut(Vec<Turn>) -> bool) -> io::Result<Vec<String>> {
        if !TrainingFile::is_at(self.path) {
            return self.read(false, |record| visit(turns_of_record(&record)));
        }
        for game in TrainingFile::open(self.path).map_err(to_io)? {
            if !visit(turns_of_self_play(&game.map_err(to_io)?)) {
                break;
            }
        }
        Ok(Vec::new())
    }

    fn read(
        self,
        keeps_variations: bool,
        mut visit: impl FnMut(Record) -> bool,
    ) -> io::Result<Vec<String>> {
        let dialect = dialect(self.rules, self.notation).map_err(|error| invalid(&*error))?;
        let file = GameFile::of_games(self.path, Dialect { keeps_variations, ..dialect });
        let mut file = file.map_err(to_io)?;
        let mut notes = Vec::new();
        while let Some(record) = file.read(|note| notes.push(note.to_string())) {
            if !visit(record.map_err(to_io)?) {
                break;
            }
        }
        Ok(notes)
    }
}

/// Reads a file that `ninefold train` wrote. A fault in what it holds is `InvalidData`.
pub fn read_network(path: &Path) -> io::Result<Network> {
    whole::read_network(path).map_err(to_io)
}

pub(super) fn invalid(error: &dyn std::error::Error) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error.to_string())
}

pub(super) fn to_io(error: FileError) -> io::Error {
    match error.cause.downcast_ref::<io::Error>() {
        Some(cause) => io::Error::new(cause.kind(), error.to_string()),
        None => invalid(&error),
    }
}
