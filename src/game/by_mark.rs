//! One value for each player.

use std::ops::{Index, IndexMut};

use super::Mark;

/// X's value, then O's, indexed by [`Mark`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ByMark<T>(pub [T; 2]);

impl<T> ByMark<T> {
    pub fn from_fn(value_of: impl FnMut(Mark) -> T) -> Self {
        Self(Mark::BOTH.map(value_of))
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> ByMark<U> {
        ByMark(self.0.map(change))
    }

    /// Indexing, for `const` functions.
    #[inline]
    pub const fn get(&self, mark: Mark) -> &T {
        &self.0[mark.index()]
    }
}

impl<T> Index<Mark> for ByMark<T> {
    type Output = T;

    #[inline]
    fn index(&self, mark: Mark) -> &T {
        self.get(mark)
    }
}

impl<T> IndexMut<Mark> for ByMark<T> {
    #[inline]
    fn index_mut(&mut self, mark: Mark) -> &mut T {
        &mut self.0[mark.index()]
    }
}
