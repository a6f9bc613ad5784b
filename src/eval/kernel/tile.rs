//! The first layer's weights for four inputs and eight outputs, in the form that is quickest to use.

#[cfg(not(target_family = "wasm"))]
pub(in crate::eval) use bytes::Tile;
#[cfg(target_family = "wasm")]
pub(in crate::eval) use words::Tile;

#[cfg(not(target_family = "wasm"))]
mod bytes {
    use std::array::from_fn;

    /// For each output, its four weights.
    #[derive(Clone, Copy, bytemuck::Zeroable)]
    pub struct Tile(pub [i8; 32]);

    impl Tile {
        pub fn new(weight: impl Fn(usize, usize) -> i16) -> Self {
            Self(from_fn(|index| weight(index % 4, index / 4) as i8))
        }

        #[inline(always)]
        pub fn weight(&self, input: usize, output: usize) -> i16 {
            self.0[4 * output + input].into()
        }
    }
}

/// WebAssembly has no quick product of bytes, so its weights are widened in advance.
#[cfg(target_family = "wasm")]
mod words {
    use std::array::from_fn;

    /// For the even inputs and then for the odd ones, each output's two weights.
    #[derive(Clone, Copy, bytemuck::Zeroable)]
    pub struct Tile(pub [[i16; 16]; 2]);

    impl Tile {
        pub fn new(weight: impl Fn(usize, usize) -> i16) -> Self {
            Self(from_fn(|parity| from_fn(|index| weight(index % 2 * 2 + parity, index / 2))))
        }

        #[inline(always)]
        pub fn weight(&self, input: usize, output: usize) -> i16 {
            self.0[input % 2][2 * output + input / 2]
        }
    }
}
