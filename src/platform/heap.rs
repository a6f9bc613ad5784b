//! Large arrays from the ordinary allocator, for builds without the `hugepages` feature.

use std::{
    io,
    ops::{Deref, DerefMut},
};

use bytemuck::Zeroable;

/// A fixed-length array that starts as zeroes.
pub(crate) struct Block<T>(Box<[T]>);

impl<T: Zeroable> Block<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let items = bytemuck::try_zeroed_slice_box(len);
        items.map(Self).map_err(|()| io::ErrorKind::OutOfMemory.into())
    }
}

impl<T> Deref for Block<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Block<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// The allocator alone says how much is too much.
pub(crate) const fn installed_megabytes() -> Option<u64> {
    None
}
