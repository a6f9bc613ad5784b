//! What the encoder is told about a small board.

use crate::game::grid::{self, completing, count, has_several};

/// The number of features that describe a pattern. A network may read only the first ones.
pub(crate) const FEATURES: usize = 128;

/// A pattern's features, from the lowest bit up. Stored networks depend on their order.
#[derive(Clone, Copy, Default)]
pub(super) struct Features {
    bits: u128,
    len: usize,
}

impl Features {
    /// The features of a board that is won, lost and drawn. They follow five sets of nine cells.
    pub const CLOSED: [Self; 3] = [Self::only(45), Self::only(46), Self::only(47)];

    const fn only(feature: usize) -> Self {
        Self { bits: 1 << feature, len: FEATURES }
    }

    /// The features of an open board, in which the viewer has the cells `own`.
    pub fn open(own: u16, other: u16) -> Self {
        let empty = grid::FULL & !(own | other);
        let prospects @ [ours, theirs] = [own, other].map(|marks| Prospects::new(marks, empty));
        let mut features = Self::default();
        features.add_cells([own, other, empty, ours.wins, theirs.wins]);
        features.add_flags(Self::CLOSED.map(|_| false));
        for Prospects { wins, threats, forks, live } in prospects {
            features.add_cells([threats, forks, live]);
            features.add_flags([wins, threats, forks, live].map(|cells| cells != 0));
            features.add_flags([wins, forks].map(has_several));
            features.add_flags([live != empty]);
        }
        features.add_flags([1, 2, 3, 4, 5, 6, 7, 8].map(|cells| count(empty) == cells));
        features.add_flags([
            count(empty) % 2 == 1,
            ours.wins != 0 && theirs.wins != 0,
            ours.wins & theirs.wins != 0,
            ours.live | theirs.live == 0,
        ]);
        debug_assert_eq!(features.len, FEATURES);
        features
    }

    fn add_cells<const N: usize>(&mut self, masks: [u16; N]) {
        for mask in masks {
            self.bits |= u128::from(mask) << self.len;
            self.len += 9;
        }
    }

    fn add_flags<const N: usize>(&mut self, flags: [bool; N]) {
        for flag in flags {
            self.bits |= u128::from(flag) << self.len;
            self.len += 1;
        }
    }

    /// Fills `inputs`, a multiple of 8 long, with the first features, as zeroes and ones.
    pub fn write(self, inputs: &mut [f32]) {
        for (inputs, byte) in inputs.as_chunks_mut::<8>().0.iter_mut().zip(self.bits.to_le_bytes())
        {
            *inputs = std::array::from_fn(|bit| f32::from(byte >> bit & 1));
        }
    }
}

/// What one player can do with the empty cells of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Prospects {
    /// The cells that win it.
    wins: u16,
    /// Of the others, those that make a new threat to win it,
    threats: u16,
    /// and those that make two.
    forks: u16,
    /// The cells on a line that the player can still complete.
    live: u16,
}

impl Prospects {
    fn new(marks: u16, empty: u16) -> Self {
        let wins = completing(marks) & empty;
        let new_threats = |cell: u16| completing(marks | cell) & empty & !wins & !cell;
        let cells_where = |holds: &dyn Fn(u16) -> bool| {
            grid::cells(empty).map(|cell| 1 << cell).filter(|&cell| holds(cell)).sum()
        };
        Self {
            wins,
            threats: cells_where(&|cell| cell & wins == 0 && new_threats(cell) != 0),
            forks: cells_where(&|cell| cell & wins == 0 && has_several(new_threats(cell))),
            live: cells_where(&|cell| completing((marks | empty) & !cell) & cell != 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The prospects as they are read off the eight lines, by counting the marks on each.
    fn by_lines(marks: u16, empty: u16) -> Prospects {
        let lines = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
        let open_with = |own: &[u32]| -> Vec<u16> {
            let is_open = |line: &u16| line & !(marks | empty) == 0;
            let has_marks = |line: &u16| own.contains(&(line & marks).count_ones());
            lines.into_iter().filter(is_open).filter(has_marks).map(|line| line & empty).collect()
        };
        let union = |lines: Vec<u16>| lines.into_iter().fold(0, |all, line| all | line);
        let wins = union(open_with(&[2]));
        let mut pairs = open_with(&[1]);
        pairs.retain(|pair| pair & wins == 0);
        let is_shared = |cell: &u16| pairs.iter().filter(|&pair| pair & cell != 0).count() > 1;
        let forks = (0..9).map(|cell| 1 << cell).filter(is_shared).sum();
        Prospects { wins, threats: union(pairs), forks, live: union(open_with(&[0, 1, 2])) }
    }

    #[test]
    fn prospects_match_a_count_of_each_line() {
        for marks in (0..=grid::FULL).filter(|&marks| !grid::has_line(marks)) {
            for empty in (0..=grid::FULL).filter(|empty| empty & marks == 0) {
                assert_eq!(Prospects::new(marks, empty), by_lines(marks, empty), "{marks} {empty}");
            }
        }
    }
}
