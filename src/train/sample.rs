//! One position as the network sees it, with the value that it should give.

use crate::{
    eval::pattern::{self, PATTERNS, Patterns},
    game::{Board, Position, Symmetry},
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// Each board, as the mover sees it.
    pub patterns: [u16; 9],
    /// Where the mover must play: see [`pattern::destination`].
    pub destination: u8,
    points: u16,
}

impl Sample {
    pub fn new(position: &Position, points: f32) -> Self {
        let mut patterns = [0; 9];
        for board in Board::all() {
            patterns[board.index()] =
                Patterns::get().of_board(position, position.side_to_move(), board);
        }
        Self {
            patterns,
            destination: pattern::destination(position) as u8,
            points: (points * 65535.0).round() as u16,
        }
    }

    /// The share of the points that the mover should expect.
    pub fn points(&self) -> f32 {
        f32::from(self.points) / 65535.0
    }

    /// The pattern of the board that must be played in; the empty one for a free move.
    pub fn forced_pattern(&self) -> u16 {
        self.patterns.get(usize::from(self.destination)).copied().unwrap_or(0)
    }
}

/// What each pattern becomes under each symmetry, and from the other side.
pub(super) struct Images {
    transformed: [Vec<u16>; 8],
    flipped: Vec<u16>,
}

impl Images {
    pub fn new() -> Self {
        let patterns = Patterns::get();
        let all = || 0..PATTERNS as u16;
        Self {
            transformed: Symmetry::ALL
                .map(|s| all().map(|pattern| patterns.transformed(pattern, s)).collect()),
            flipped: all().map(|pattern| patterns.flipped(pattern)).collect(),
        }
    }

    pub fn flipped(&self, pattern: u16) -> u16 {
        self.flipped[usize::from(pattern)]
    }

    /// `sample` under symmetry number `which`.
    pub fn transformed(&self, sample: &Sample, which: usize) -> Sample {
        let symmetry = Symmetry::ALL[which];
        let mut image = *sample;
        for (board, &pattern) in (0..).zip(&sample.patterns) {
            image.patterns[usize::from(symmetry.cell(board))] =
                self.transformed[which][usize::from(pattern)];
        }
        if sample.destination < 9 {
            image.destination = symmetry.cell(sample.destination);
        }
        image
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transformed_sample_is_the_sample_of_the_transformed_position() {
        let position: Position = "e7 e3 e8 e6 e9 a2 b4 d1 c3".parse().unwrap();
        let images = Images::new();
        for (which, symmetry) in Symmetry::ALL.into_iter().enumerate() {
            let got = images.transformed(&Sample::new(&position, 0.5), which);
            let want = Sample::new(&position.transformed(symmetry), 0.5);
            assert_eq!((got.patterns, got.destination), (want.patterns, want.destination));
        }
    }
}
