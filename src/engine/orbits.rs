//! Moves that are equal by symmetry. One of each set is searched, and its line serves for all.
//!
//! Searched apart they would get different values, since the network is only nearly symmetric,
//! and the luckiest of them would come first.

use crate::{
    eval::Evaluator,
    game::{Position, Square, Symmetry},
    search::{Line, Report},
};

/// The moves of a symmetric position, in sets of equals.
pub(super) struct Orbits {
    position: Position,
    orbits: Vec<Orbit>,
}

struct Orbit {
    /// The least move of the set, even if it is not allowed, so that its value is the same.
    representative: Square,
    /// What takes it to each of the allowed moves.
    symmetries: Vec<Symmetry>,
}

impl Orbits {
    /// Groups the allowed `moves`, unless the position has no symmetry.
    pub fn of(position: &Position, moves: &[Square]) -> Option<Self> {
        position.own_symmetries().nth(1)?;
        let own: Vec<Symmetry> = position.own_symmetries().collect();
        let mut orbits: Vec<Orbit> = Vec::new();
        for &square in moves {
            let images =
                own.iter().map(|own| (own.square(square, position.rules()), own.inverse()));
            let (representative, back) = images.min_by_key(|&(image, _)| image)?;
            match orbits.iter_mut().find(|orbit| orbit.representative == representative) {
                Some(orbit) => orbit.symmetries.push(back),
                None => orbits.push(Orbit { representative, symmetries: vec![back] }),
            }
        }
        Some(Self { position: *position, orbits })
    }

    pub fn representatives(&self) -> Vec<Square> {
        self.orbits.iter().map(|orbit| orbit.representative).collect()
    }

    /// How many of the best representatives are sure to stand for `lines` moves.
    pub fn needed_for(&self, lines: usize) -> usize {
        let mut sizes: Vec<usize> = self.orbits.iter().map(|own| own.symmetries.len()).collect();
        sizes.sort_unstable();
        let is_enough = |&count: &usize| sizes[..count].iter().sum::<usize>() >= lines;
        (1..sizes.len()).find(is_enough).unwrap_or(sizes.len())
    }

    /// Turns a report on the representatives into one on the best `lines` moves.
    pub fn expand(&self, report: &Report, lines: usize, evaluator: &Evaluator) -> Report {
        let images = report.lines.iter().flat_map(|line| {
            let orbits = self.orbits.iter().filter(|own| own.representative == line.first_move());
            let symmetries = orbits.flat_map(|orbit| &orbit.symmetries);
            symmetries.map(|&symmetry| line.transformed(symmetry, evaluator, &self.position))
        });
        Report { lines: images.take(lines).collect(), ..*report }
    }
}

impl Line {
    /// This line turned or mirrored, as a line from `root`.
    pub(crate) fn transformed(
        &self,
        symmetry: Symmetry,
        evaluator: &Evaluator,
        root: &Position,
    ) -> Self {
        let pv = self.pv().iter().map(|&square| symmetry.square(square, root.rules()));
        Self::new(self.score(), pv.collect(), evaluator, root)
    }
}
