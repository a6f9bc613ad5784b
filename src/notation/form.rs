//! The ways to write a whole position.

use super::foreign;
use crate::game::{Mark, Position, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "page", derive(serde::Deserialize), serde(rename_all = "lowercase"))]
pub(crate) enum Form {
    Fen,
    Utttai,
    Ultimattt,
    Bitboards,
}

#[derive(Debug, thiserror::Error)]
#[error("that notation has no classic positions")]
pub(crate) struct NoClassic;

impl Form {
    pub fn write(self, position: &Position) -> Result<String, NoClassic> {
        match self {
            Self::Fen => Ok(position.to_string()),
            Self::Bitboards => Ok(bitboards(position)),
            _ if position.rules() == Rules::Classic => Err(NoClassic),
            Self::Utttai => Ok(foreign::utttai(position)),
            Self::Ultimattt => Ok(foreign::ultimattt(position)),
        }
    }
}

fn bitboards(position: &Position) -> String {
    let [x, o] = Mark::BOTH.map(|mark| position.marks(mark).bits());
    let [won_x, won_o] = Mark::BOTH.map(|mark| position.won_boards(mark));
    let boards = [("x", x), ("o", o), ("occupied", x | o)]
        .map(|(name, bits)| format!("{name:9}{bits:#023x}"));
    let masks = [("won_x", won_x), ("won_o", won_o), ("closed", position.closed_boards())];
    [boards, masks.map(|(name, mask)| format!("{name:9}{mask:#011b}"))].concat().join("\n")
}
