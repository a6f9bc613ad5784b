//! What is said of one move.

use crate::{
    eval::expected_points,
    game::{Mark, Position},
    search::Line,
};

/// The percentage points that make an inaccuracy, a mistake and a blunder.
pub(super) const INACCURACY: f64 = 5.0;
const MISTAKE: f64 = 10.0;
const BLUNDER: f64 = 20.0;
/// A move counts towards accuracy if a random one would slip by this many points.
const LEAST_STAKE: f64 = 1.0;

/// The percentage points that a search can find between two moves of equal worth: twice the standard
/// deviation of their gap over a position's mirror images, in self-play.
fn noise(position: &Position) -> f64 {
    let [standard, codingame] = match position.ply() {
        ..14 => [2.0, 7.0],
        14..20 => [3.0, 10.0],
        _ => [5.0, 14.0],
    };
    if position.rules().counts_boards() { codingame } else { standard }
}

/// How bad a move was, by the percentage points of winning chance that it gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Judgement {
    /// The engine's own move, or one that it rates as highly.
    Best,
    /// Under 5 points, or a gap that may be only the search's noise.
    Good,
    /// Under 10 points.
    Inaccuracy,
    /// Under 20 points.
    Mistake,
    /// 20 points or more.
    Blunder,
}

impl Judgement {
    #[cfg(feature = "page")]
    pub(crate) const ERRORS: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    #[cfg(feature = "page")]
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Good => "good",
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }

    /// The mark that follows such a move in a move list.
    #[cfg(feature = "page")]
    pub(crate) const fn symbol(self) -> &'static str {
        match self {
            Self::Best | Self::Good => "",
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }
}

/// One move, beside the best that there was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReviewedMove {
    pub(super) position: Position,
    pub(super) played: Line,
    pub(super) best: Line,
    pub(super) stake: Stake,
}

/// The percentage points that `played` gives up against `best`.
pub(super) fn loss(best: &Line, played: &Line) -> f64 {
    (best.wdl().percent() - played.wdl().percent()).max(0.0)
}

/// The same on the scale of accuracy, which is the score's own. Chances are too near to 0 or 100
/// for most of a lopsided game to tell one move from another.
fn slip(best: &Line, played: &Line) -> f64 {
    let [best, played] = [best, played].map(|line| expected_points(line.score().centipawns()));
    100.0 * f64::from(best - played).max(0.0)
}

/// The mean loss and the mean slip of all the moves of a position, in hundredths of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stake {
    loss: u16,
    slip: u16,
}

impl Stake {
    /// `lines` come best first.
    pub fn of(lines: &[Line]) -> Self {
        let mean = |measure: fn(&Line, &Line) -> f64| {
            let total: f64 = lines.iter().map(|line| measure(&lines[0], line)).sum();
            (100.0 * total / lines.len() as f64).round() as u16
        };
        Self { loss: mean(loss), slip: mean(slip) }
    }
}

impl ReviewedMove {
    /// The move of each of `lines`, which come best first.
    #[cfg(feature = "cli")]
    pub(crate) fn all(position: &Position, lines: &[Line]) -> impl Iterator<Item = Self> + Clone {
        let stake = Stake::of(lines);
        lines.iter().map(move |line| Self {
            position: *position,
            played: line.clone(),
            best: lines[0].clone(),
            stake,
        })
    }

    /// A verdict that was stored, with what [`Self::stake_parts`] gave for it.
    #[cfg(feature = "page")]
    pub(crate) const fn restored(
        position: Position,
        played: Line,
        best: Line,
        [loss, slip]: [u16; 2],
    ) -> Self {
        Self { position, played, best, stake: Stake { loss, slip } }
    }

    #[cfg(feature = "page")]
    pub(crate) const fn stake_parts(&self) -> [u16; 2] {
        [self.stake.loss, self.stake.slip]
    }

    /// The position before the move.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The move that was played, with its value and the best play after it.
    pub const fn played(&self) -> &Line {
        &self.played
    }

    /// The same for the best move.
    pub const fn best(&self) -> &Line {
        &self.best
    }

    pub(crate) const fn mover(&self) -> Mark {
        self.position.side_to_move()
    }

    /// The winning chance that the move gave up, in percentage points, with a draw as half a win.
    pub fn loss(&self) -> f64 {
        (loss(&self.best, &self.played) * 100.0).round() / 100.0
    }

    /// The percentage points that a random move would have given up.
    pub fn stake(&self) -> f64 {
        f64::from(self.stake.loss) / 100.0
    }

    /// The move's slip and that of a random move, if it counts towards accuracy.
    pub(super) fn slips(&self) -> Option<[f64; 2]> {
        let at_random = f64::from(self.stake.slip) / 100.0;
        let counts = at_random >= LEAST_STAKE || self.is_error();
        counts.then(|| [slip(&self.best, &self.played), at_random])
    }

    /// Whether the values of both moves are proven, so that the loss is a fact and no estimate.
    pub fn is_proven(&self) -> bool {
        self.best.score().is_proven() && self.played.score().is_proven()
    }

    /// How bad that was.
    pub fn judgement(&self) -> Judgement {
        match self.loss() {
            _ if self.played.first_move() == self.best.first_move() => Judgement::Best,
            _ if self.is_within_noise() => Judgement::Good,
            ..INACCURACY => Judgement::Good,
            ..MISTAKE => Judgement::Inaccuracy,
            ..BLUNDER => Judgement::Mistake,
            _ => Judgement::Blunder,
        }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.judgement() > Judgement::Good
    }

    /// Whether the search cannot tell the two moves apart.
    pub(crate) fn is_within_noise(&self) -> bool {
        !self.is_proven() && self.loss() <= noise(&self.position)
    }

    /// The chance of `mark` after `line`, which is this move's `best` or `played`.
    pub(crate) fn chance_of(&self, mark: Mark, line: &Line) -> f64 {
        if mark == self.mover() { line.wdl().percent() } else { 100.0 - line.wdl().percent() }
    }
}
