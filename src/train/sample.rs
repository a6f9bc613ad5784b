//! One position as the network sees it, with the value that it should give.

use fastrand::Rng;

use super::loss::{self, Loss};
use crate::{
    eval::pattern::{self, PATTERNS, Patterns},
    game::{Board, Position, Symmetry},
};

/// No sample is drawn less often than one time in this many.
const MAX_RARITY: f32 = 50.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// Each board, as the mover sees it.
    pub patterns: [u16; 9],
    /// Where the mover must play: see [`pattern::destination`].
    pub destination: u8,
    /// It is accepted one time in this many, and then stands for this many samples.
    pub rarity: u8,
    open_squares: u8,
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
            rarity: 1,
            open_squares: position.open_squares(),
            points: (points * 65535.0).round() as u16,
        }
    }

    /// The boards as the mover sees them, and as its opponent does.
    pub fn views(&self) -> [[u16; 9]; 2] {
        [self.patterns, self.patterns.map(pattern::flipped)]
    }

    /// The share of the points that the mover should expect.
    pub fn points(&self) -> f32 {
        f32::from(self.points) / 65535.0
    }

    /// What it costs to expect `points` here.
    pub fn loss(&self, points: f32) -> Loss {
        let weight = f32::from(self.rarity) * loss::weight(self.open_squares);
        Loss::new(points - self.points(), weight)
    }

    /// Makes it rarer the less it has to teach a network that expects `points` here. It counts
    /// for as much more, so the mean gradient stays the same and takes fewer steps to learn.
    pub fn thinned(self, points: f32) -> Self {
        let rarity = 1.0 / self.loss(points).priority(points);
        Self { rarity: rarity.round().clamp(1.0, MAX_RARITY) as u8, ..self }
    }

    /// Whether it joins a batch, once it has been picked for one.
    pub fn is_accepted(&self, rng: &mut Rng) -> bool {
        rng.u8(..self.rarity) == 0
    }

    /// The run and the pattern of its forced row. A free move has the empty pattern.
    pub fn forced_row(&self) -> (usize, u16) {
        let destination = usize::from(self.destination);
        (9 + destination, self.patterns.get(destination).copied().unwrap_or(0))
    }
}

/// Up to [`Self::SIZE`] samples that belong to one head.
pub(super) struct Chunk {
    pub head: usize,
    pub samples: Vec<Sample>,
}

impl Chunk {
    pub const SIZE: usize = 48;
}

/// The samples of one step.
pub(super) struct Batch(pub Vec<Chunk>);

impl Batch {
    /// Each sample with its place, counted as if every chunk were full.
    pub fn samples(&self) -> impl Iterator<Item = (usize, &Sample)> {
        let starts = (0..).step_by(Chunk::SIZE);
        starts.zip(&self.0).flat_map(|(start, chunk)| (start..).zip(&chunk.samples))
    }

    /// The number of samples that these stand for.
    pub fn stands_for(&self) -> f64 {
        self.samples().map(|(_, sample)| f64::from(sample.rarity)).sum()
    }
}

/// What each pattern becomes under each symmetry.
pub(super) struct Images {
    transformed: [Vec<u16>; 8],
}

impl Images {
    pub fn new() -> Self {
        let patterns = Patterns::get();
        let all = || 0..PATTERNS as u16;
        Self {
            transformed: Symmetry::ALL
                .map(|s| all().map(|pattern| patterns.transformed(pattern, s)).collect()),
        }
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
