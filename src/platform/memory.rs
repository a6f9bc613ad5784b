//! Large zeroed arrays on huge pages, and prefetching from them.
//!
//! This is the engine's only `unsafe` code. The table, the tree and the network's rows are read at
//! random, so on 4 KB pages most reads also miss the TLB; `Vec` cannot ask for larger ones.
#![allow(unsafe_code)]

/// Where this is false, [`prefetch`] does nothing, and no address is worth working out for it.
pub(crate) const CAN_PREFETCH: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// Starts to bring the first 64 bytes of `item` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    let _address = std::ptr::from_ref(item).cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every AArch64 CPU has this instruction, and a prefetch cannot fault.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly));
    }
}

#[cfg(feature = "hugepages")]
pub(super) mod mapped {
    use std::{
        io,
        marker::PhantomData,
        ops::{Deref, DerefMut},
        ptr::NonNull,
    };

    use bytemuck::Zeroable;
    use memmap2::MmapMut;

    const HUGE_PAGE: usize = 2 << 20;

    /// A fixed-length array that starts as zeroes. Its items are never dropped.
    pub(crate) struct Block<T> {
        items: NonNull<[T]>,
        _mapping: MmapMut,
        _owns: PhantomData<T>,
    }

    // SAFETY: a block owns its items exactly as a `Box<[T]>` does.
    unsafe impl<T: Send> Send for Block<T> {}
    // SAFETY: as above.
    unsafe impl<T: Sync> Sync for Block<T> {}

    impl<T: Zeroable> Block<T> {
        /// Maps `len` items and touches every page, so that no search waits for a page fault.
        pub fn zeroed(len: usize) -> io::Result<Self> {
            const { assert!(align_of::<T>() <= HUGE_PAGE) };
            let size = len.checked_mul(size_of::<T>()).ok_or(io::ErrorKind::OutOfMemory)?;
            let mut mapping = MmapMut::map_anon(size.saturating_add(HUGE_PAGE))?;
            let start = mapping.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            #[cfg(target_os = "linux")]
            if let Err(error) = mapping.advise_range(memmap2::Advice::HugePage, start, size) {
                log::debug!("no huge pages: {error}");
            }
            let bytes = &mut mapping[start..start + size];
            for page in bytes.chunks_mut(4096) {
                page[0] = std::hint::black_box(0);
            }
            let items = NonNull::slice_from_raw_parts(NonNull::from(bytes).cast(), len);
            Ok(Self { items, _mapping: mapping, _owns: PhantomData })
        }
    }

    impl<T> Deref for Block<T> {
        type Target = [T];

        #[inline]
        fn deref(&self) -> &[T] {
            // SAFETY: `items` is aligned, lies in a mapping that lives as long as `self` and is
            // reached in no other way, and began as zeroes, which are a valid `T: Zeroable`.
            unsafe { self.items.as_ref() }
        }
    }

    impl<T> DerefMut for Block<T> {
        #[inline]
        fn deref_mut(&mut self) -> &mut [T] {
            // SAFETY: as in `deref`, and `self` is borrowed exclusively.
            unsafe { self.items.as_mut() }
        }
    }
}
