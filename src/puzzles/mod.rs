//! Positions in which one move wins, or one saves the draw, and the solver has proven every move.
//!
//! `find.rs` makes them from a game, and `attempt.rs` answers a player who tries one.
//! `mistakes.rs` finds what a player should try again.

mod attempt;
#[cfg(feature = "cli")]
mod find;
mod mistakes;
mod oracle;
mod packed;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod theme;

#[cfg(feature = "cli")]
pub(crate) use self::packed::pack;
pub(crate) use self::{attempt::Attempt, mistakes::Mistake, packed::unpack, theme::Theme};
use crate::{
    book::Canonical,
    game::{Game, Position, Square},
    search::Value,
};

/// The puzzles that are built into the program, packed.
#[cfg(feature = "cli")]
pub(crate) static BUILTIN: &[u8] = include_bytes!("builtin.puzzles");

/// The position at the end of `game`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Puzzle {
    pub game: Game,
    /// The one move that keeps `value`.
    pub answer: Square,
    /// A win or a draw.
    pub value: Value,
    /// From `EASIEST` to `HARDEST`, by how often the engine's levels miss the answer.
    pub rating: u16,
    pub themes: Vec<Theme>,
}

#[cfg(feature = "cli")]
impl Puzzle {
    pub const EASIEST: u16 = 600;
    pub const HARDEST: u16 = 2600;

    pub fn id(&self) -> String {
        id_of(self.game.position())
    }
}

/// A name that is the same in every release and mirror image.
pub(crate) fn id_of(position: &Position) -> String {
    format!("{:08x}", Canonical::of(position).key.digest() ^ position.rules() as u32)
}
