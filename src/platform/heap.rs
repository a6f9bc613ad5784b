//! Large arrays from the ordinary allocator, for builds without the `hugepages` feature.

use std::{
    io,
    ops::{Deref, DerefMut},
};

use bytemuck::Zeroable;

/// A fixed-length array that starts as zeroes.
pub(crate) struct Block<T>(Box<[T]>);

impl<T: Zeroable> Block<T> {
    /// Allocates `len` items and touches every page, so that no search waits for a page fault.
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let mut items: Box<[T]> =
            bytemuck::try_zeroed_slice_box(len).map_err(|()| io::ErrorKind::OutOfMemory)?;
        for item in items.iter_mut().step_by((4096 / size_of::<T>()).max(1)) {
            bytemuck::write_zeroes(std::hint::black_box(item));
        }
        Ok(Self(items))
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
