//! The states of one small board, as one player sees it: the network's inputs.

use std::sync::LazyLock;

use super::features::Features;
#[cfg(feature = "cli")]
use crate::game::Symmetry;
use crate::game::{Board, Mark, Position, grid};

/// The ways to fill a board so that it is still open, with the empty board twice: as 0 and 1.
const OPEN: usize = 11_094;
const WON: u16 = OPEN as u16;
const LOST: u16 = WON + 1;
const DRAWN: u16 = WON + 2;
/// The open patterns, and then won, lost, and drawn twice.
pub(crate) const PATTERNS: usize = OPEN + 4;

/// The numbering of the patterns. It keeps together in memory what a search needs together: the two
/// views of a board are neighbours, and patterns go by their number of marks.
pub(crate) struct Patterns {
    by_ternary: Box<[u16; grid::TERNARY_CODES]>,
    /// The viewer's cells and the opponent's, for each open pattern.
    cells: Vec<(u16, u16)>,
}

impl Patterns {
    pub fn get() -> &'static Self {
        static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);
        &PATTERNS
    }

    fn new() -> Self {
        let mut by_ternary: Box<[u16; grid::TERNARY_CODES]> = bytemuck::zeroed_box();
        let mut open = Vec::new();
        for own in 0..=grid::FULL {
            for other in (0..=grid::FULL).filter(|other| own & other == 0) {
                let pattern = &mut by_ternary[usize::from(grid::ternary(own, other))];
                match () {
                    () if grid::has_line(own) => *pattern = WON,
                    () if grid::has_line(other) => *pattern = LOST,
                    () if own | other == grid::FULL => *pattern = DRAWN,
                    () if own <= other => open.push([(own, other), (other, own)]),
                    () => {}
                }
            }
        }
        open.sort_by_key(|&[(own, other), _]| (grid::count(own | other), own | other));
        let cells = open.into_flattened();
        assert_eq!(cells.len(), OPEN);
        for (pattern, &(own, other)) in cells.iter().enumerate().skip(2) {
            by_ternary[usize::from(grid::ternary(own, other))] = pattern as u16;
        }
        Self { by_ternary, cells }
    }

    /// The pattern in which the viewer has the cells `own` and the opponent has `other`.
    #[inline]
    pub fn of_cells(&self, own: u16, other: u16) -> u16 {
        self.by_ternary[usize::from(grid::ternary(own, other))]
    }

    #[inline]
    pub fn of_board(&self, position: &Position, viewer: Mark, board: Board) -> u16 {
        self.of_cells(position.cells(viewer, board), position.cells(!viewer, board))
    }

    #[cfg(feature = "cli")]
    pub fn transformed(&self, pattern: u16, symmetry: Symmetry) -> u16 {
        let image =
            |&(own, other): &(u16, u16)| self.of_cells(symmetry.mask(own), symmetry.mask(other));
        self.cells.get(usize::from(pattern)).map_or(pattern, image)
    }

    /// The encoder's inputs for each `chunk` of patterns in turn: the first `width` features of
    /// each, as zeroes and ones.
    pub fn features(&self, width: usize, chunk: usize) -> impl Iterator<Item = Vec<f32>> {
        let open = self.cells.iter().map(|&(own, other)| Features::open(own, other));
        let [won, lost, drawn] = Features::CLOSED;
        let mut all = open.chain([won, lost, drawn, drawn]);
        (0..PATTERNS).step_by(chunk).map(move |first| {
            let mut inputs = vec![0.0; chunk.min(PATTERNS - first) * width];
            inputs.chunks_mut(width).zip(&mut all).for_each(|(row, features)| features.write(row));
            inputs
        })
    }
}

/// The same board as the opponent sees it.
#[inline]
pub(crate) const fn flipped(pattern: u16) -> u16 {
    pattern ^ 1
}

#[inline]
pub(super) const fn is_closed(pattern: u16) -> bool {
    pattern >= WON
}

/// The number of places that a move can be owed: nine boards, and anywhere.
pub(crate) const DESTINATIONS: usize = 10;

/// Where the mover must play: the index of a board, or 9 for anywhere.
#[inline]
pub(crate) fn destination(position: &Position) -> usize {
    position.forced_board().map_or(DESTINATIONS - 1, Board::index)
}
