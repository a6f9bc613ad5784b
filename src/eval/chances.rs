//! What a score means for the result of the game.

use std::sync::LazyLock;

use super::MAX_EVAL;

/// Centipawns in one unit of log-odds of the share of the points, as the network is trained.
pub(crate) const SCALE: f32 = 200.0;

// `libm` gives the same bits everywhere, which keeps seeded searches the same on every machine.
pub(crate) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-x))
}

/// The share of the points that a score expects, from 0 to 1.
pub(crate) fn expected_points(score: i32) -> f32 {
    sigmoid(score as f32 / SCALE)
}

/// The odds of the points that an evaluation expects. From a table, as MCTS needs it every node.
#[inline]
pub(crate) fn odds(eval: i32) -> f32 {
    static ODDS: LazyLock<Vec<f32>> = LazyLock::new(|| {
        (-MAX_EVAL..=MAX_EVAL).map(|eval| libm::expf(eval as f32 / SCALE)).collect()
    });
    ODDS[(eval + MAX_EVAL) as usize]
}

/// The score that expects this share of the points.
pub(crate) fn centipawns(points: f32) -> i32 {
    ((SCALE * libm::logf(points / (1.0 - points))).round() as i32).clamp(-MAX_EVAL, MAX_EVAL)
}

/// The chances of a win, a draw and a loss for the side to move, in thousandths that sum to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wdl {
    /// The chance of a win.
    pub win: u16,
    /// The chance of a draw.
    pub draw: u16,
    /// The chance of a loss.
    pub loss: u16,
}

impl Wdl {
    pub(crate) const WIN: Self = Self { win: 1000, draw: 0, loss: 0 };
    pub(crate) const DRAW: Self = Self { win: 0, draw: 1000, loss: 0 };
    pub(crate) const LOSS: Self = Self { win: 0, draw: 0, loss: 1000 };

    /// The winning chance with a draw as half a win, in percent.
    pub(crate) fn percent(self) -> f64 {
        f64::from(2 * self.win + self.draw) / 20.0
    }
}

/// An ordered logistic model: a side wins if its noisy advantage clears a margin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Logistic {
    pub margin: f32,
    pub slope: f32,
    /// How far a search overrates the mover's advantage. It picks the best of several noisy values,
    /// and so their luck too.
    pub optimism: f32,
}

impl Logistic {
    pub const fn from_array([margin, slope, optimism]: [f32; 3]) -> Self {
        Self { margin, slope, optimism }
    }

    pub const fn to_array(self) -> [f32; 3] {
        [self.margin, self.slope, self.optimism]
    }

    /// The chances of a win, a draw and a loss, from 0 to 1.
    pub fn chances(self, score: i32) -> [f32; 3] {
        let advantage = self.slope * score as f32 / SCALE - self.optimism;
        let win = sigmoid(advantage - self.margin);
        let loss = sigmoid(-advantage - self.margin);
        [win, (1.0 - win - loss).max(0.0), loss]
    }

    /// The chances in thousandths. Certainty is kept for proofs.
    pub fn wdl(self, score: i32) -> Wdl {
        let [win, _, loss] = self.chances(score).map(|p| ((p * 1000.0).round() as u16).min(999));
        let loss = loss.min(1000 - win);
        Wdl { win, draw: 1000 - win - loss, loss }
    }
}

/// The chances that go with a score, at each stage of the game from its end to its start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WdlModel(pub [Logistic; Self::STAGES]);

impl WdlModel {
    pub const STAGES: usize = 10;
    /// The open squares from one stage to the next.
    pub const SPACING: u8 = 9;
    #[cfg(feature = "cli")]
    pub const UNTRAINED: Self =
        Self([Logistic { margin: 0.5, slope: 1.0, optimism: 0.0 }; Self::STAGES]);

    /// The model for this many open squares, which lies between those of two stages.
    pub fn at(&self, open_squares: u8) -> Logistic {
        let stage = usize::from(open_squares / Self::SPACING);
        let low = self.0[stage];
        let high = self.0.get(stage + 1).unwrap_or(&low);
        let share = f32::from(open_squares % Self::SPACING) / f32::from(Self::SPACING);
        Logistic {
            margin: low.margin + share * (high.margin - low.margin),
            slope: low.slope + share * (high.slope - low.slope),
            optimism: low.optimism + share * (high.optimism - low.optimism),
        }
    }
}
