//! One position as the network sees it, with the value that it should give.

use std::sync::LazyLock;

use fastrand::Rng;

use crate::{
    eval::pattern::{self, PATTERNS, Patterns},
    game::{Board, MAX_MOVES, Position, Symmetry},
};

/// The weight of a sample is 1 with this many squares open,
const NOMINAL_SQUARES: f32 = 40.0;
/// and doubles with each span of this many more,
const DOUBLING_SQUARES: f32 = 8.0;
/// between these two counts.
const WEIGHTED_SQUARES: (f32, f32) = (28.0, 62.0);
/// Until this many squares have closed, positions are much alike, and so drawn less often.
const OPENING_SQUARES: u32 = 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// Each board, as the mover sees it.
    pub patterns: [u16; 9],
    /// Where the mover must play: see [`pattern::destination`].
    pub destination: u8,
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
            open_squares: position.open_squares(),
            points: (points * 65535.0).round() as u16,
        }
    }

    /// The share of the points that the mover should expect.
    pub fn points(&self) -> f32 {
        f32::from(self.points) / 65535.0
    }

    /// How much its squared error counts. Late positions hang on tactics that no small network
    /// sees, and their large errors would drown the small ones that decide the middlegame.
    pub fn weight(&self) -> f32 {
        static WEIGHTS: LazyLock<[f32; MAX_MOVES + 1]> = LazyLock::new(|| {
            std::array::from_fn(|open| {
                let open = (open as f32).clamp(WEIGHTED_SQUARES.0, WEIGHTED_SQUARES.1);
                libm::exp2f((open - NOMINAL_SQUARES) / DOUBLING_SQUARES)
            })
        });
        WEIGHTS[usize::from(self.open_squares)]
    }

    /// Whether it joins a batch, once it has been picked for one.
    pub fn is_accepted(&self, rng: &mut Rng) -> bool {
        let closed = MAX_MOVES as u32 - u32::from(self.open_squares);
        rng.u32(..OPENING_SQUARES.pow(2)) < closed.pow(2) + OPENING_SQUARES / 2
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

    /// The boards of `sample` as its mover sees them, and as its opponent does.
    pub fn views(&self, sample: &Sample) -> [[u16; 9]; 2] {
        [sample.patterns, sample.patterns.map(|pattern| self.flipped[usize::from(pattern)])]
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
