//! The three stages by which people speak of a game.

use super::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Middlegame => "middlegame",
            Self::Endgame => "endgame",
        }
    }

    pub const fn moves(self) -> &'static str {
        match self {
            Self::Opening => "moves 1 to 10",
            Self::Middlegame => "moves 11 to 18",
            Self::Endgame => "move 19 on",
        }
    }
}

impl Position {
    pub(crate) fn phase(&self) -> Phase {
        match self.ply() {
            ..20 => Phase::Opening,
            20..36 => Phase::Middlegame,
            _ => Phase::Endgame,
        }
    }
}
