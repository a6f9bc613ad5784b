//! The two players.

use std::{fmt, ops::Not};

/// A player, and the mark that it makes. `!mark` is its opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// Crosses, who start unless a position says otherwise.
    X,
    /// Noughts.
    O,
}

impl Mark {
    pub(crate) const BOTH: [Self; 2] = [Self::X, Self::O];

    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    /// The lower-case letter that stands for this mark in FEN and JSON.
    pub(crate) const fn letter(self) -> char {
        match self {
            Self::X => 'x',
            Self::O => 'o',
        }
    }

    /// Reads a mark's letter in either case.
    pub(crate) const fn from_letter(letter: char) -> Option<Self> {
        match letter {
            'x' | 'X' => Some(Self::X),
            'o' | 'O' => Some(Self::O),
            _ => None,
        }
    }
}

impl Not for Mark {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().to_ascii_uppercase().fmt(f)
    }
}
