//! Playing below full strength.
//!
//! A weak level looks a short way ahead at every move, and then picks one at random, favouring the
//! better ones. So its mistakes are the near misses and the short sight of a person, not noise.

use fastrand::Rng;

use super::{Limits, Line, Score};

/// The level that has no handicap.
pub(crate) const FULL: usize = 10;

#[derive(Clone, Copy)]
pub(crate) struct Handicap {
    depth: u32,
    /// The fall in score that makes a move *e* times less likely to be chosen.
    temperature: f32,
}

impl Handicap {
    /// The handicap of a level from 1 up, if it has one.
    pub fn of(level: usize) -> Option<Self> {
        const LEVELS: [(u32, f32); FULL - 1] = [
            (1, 600.0),
            (1, 220.0),
            (1, 120.0),
            (2, 80.0),
            (2, 50.0),
            (3, 35.0),
            (4, 19.0),
            (6, 12.0),
            (9, 6.0),
        ];
        LEVELS.get(level - 1).map(|&(depth, temperature)| Self { depth, temperature })
    }

    pub fn restrict(self, limits: &Limits) -> Limits {
        // MCTS may never reach a mean depth, so the nodes are bounded as well.
        let nodes = 200 << self.depth;
        let limits =
            limits.clone().depth(limits.depth.map_or(self.depth, |depth| depth.min(self.depth)));
        Limits { nodes: Some(limits.nodes.map_or(nodes, |most| most.min(nodes))), ..limits }
    }

    /// Brings the line to play to the front of `lines`, which come best first.
    pub fn choose(self, lines: &mut [Line], seed: u64) {
        /// What a proof counts for, so that the weakest levels sometimes overlook one.
        const PROOF: i32 = 900;
        if lines.first().is_none_or(|best| best.score() == Score::Win(1)) {
            return;
        }
        // The largest of the scores plus Gumbel noise is a sample from their softmax.
        let mut rng = Rng::with_seed(seed);
        let appeal = lines.iter().map(|line| {
            let score = match line.score() {
                Score::Centipawns(score) => score.clamp(100 - PROOF, PROOF - 100),
                proof => proof.centipawns().clamp(-PROOF, PROOF),
            };
            score as f32 - self.temperature * libm::logf(-libm::logf(rng.f32()))
        });
        let chosen =
            appeal.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        lines[..=chosen].rotate_right(1);
    }
}
