//! Rule sets, and how a game can end.

use std::fmt;

use super::Mark;

/// The rule set that a position is played under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// Ultimate; a game without a line of boards is drawn.
    #[default]
    Standard,
    /// Ultimate; a game without a line of boards goes to whoever won more of them.
    Codingame,
    /// Ordinary tic-tac-toe, on the squares `a1` to `c3`.
    Classic,
}

impl Rules {
    pub(crate) const ALL: [Self; 3] = [Self::Standard, Self::Codingame, Self::Classic];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Codingame => "codingame",
            Self::Classic => "classic",
        }
    }

    /// The number of files, and of ranks.
    pub(crate) const fn width(self) -> u8 {
        match self {
            Self::Classic => 3,
            _ => 9,
        }
    }

    /// Whether the most boards win when nobody has a line. Classic is that rule with one board.
    pub(crate) const fn counts_boards(self) -> bool {
        !matches!(self, Self::Standard)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This player won.
    Win(Mark),
    /// Nobody won.
    Draw,
}

impl Outcome {
    /// What the game was worth to `mark`: 1, a half or 0.
    pub(crate) fn points(self, mark: Mark) -> f32 {
        match self {
            Self::Win(winner) => f32::from(winner == mark),
            Self::Draw => 0.5,
        }
    }

    pub(crate) const ALL: [Self; 3] = [Self::Win(Mark::X), Self::Win(Mark::O), Self::Draw];

    /// The word for this outcome in JSON.
    #[cfg(feature = "page")]
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Win(Mark::X) => "x",
            Self::Win(Mark::O) => "o",
            Self::Draw => "draw",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win(mark) => write!(f, "{mark} has won"),
            Self::Draw => f.write_str("the game is drawn"),
        }
    }
}
