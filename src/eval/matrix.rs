//! Products of small `f32` matrices, with vector code chosen at run time.
//!
//! A library would do for training, but the rows of a network must come out the same to the bit on
//! every machine, and no library promises the order of its sums.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};

use super::layout::Layer;

/// Whether a multiplication and an addition may round once, where the CPU can do that.
#[cfg(feature = "cli")]
pub(crate) const FUSED: bool = true;
/// Every machine gives the same bits.
pub(crate) const EXACT: bool = false;
/// The rows of 16 sums that the vector registers hold at once.
const TILE_ROWS: usize = if cfg!(target_family = "wasm") { 2 } else { 6 };
/// The same for [`EXACT`] sums, whose products need registers too.
const EXACT_TILE_ROWS: usize = if cfg!(target_family = "wasm") { 2 } else { 4 };

/// `out += a * b`. All are row-major, and `cols`, the width of `b`, is a multiple of 16.
pub(crate) fn add_product<const FUSE: bool>(a: &[f32], b: &[f32], cols: usize, out: &mut [f32]) {
    dispatch!(Level::new(), simd => product::<_, FUSE, false>(simd, a, b, cols, out));
}

/// `out += transpose(a) * b`, as in the gradient of a layer's weights.
#[cfg(feature = "cli")]
pub(crate) fn add_transposed_product(a: &[f32], b: &[f32], cols: usize, out: &mut [f32]) {
    dispatch!(Level::new(), simd => product::<_, FUSED, true>(simd, a, b, cols, out));
}

/// Writes the transpose of `matrix`, which is `cols` wide, to `out`.
#[cfg(feature = "cli")]
pub(crate) fn transpose(matrix: &[f32], cols: usize, out: &mut [f32]) {
    for (col, column) in out.chunks_exact_mut(matrix.len() / cols).enumerate() {
        column
            .iter_mut()
            .zip(matrix[col..].iter().step_by(cols))
            .for_each(|(to, &from)| *to = from);
    }
}

impl Layer {
    /// Puts each row of `input` through the layer, and clamps the result to `range`.
    pub(crate) fn apply<const FUSE: bool>(
        self,
        parameters: &[f32],
        input: &[f32],
        range: (f32, f32),
        out: &mut [f32],
    ) {
        let cols = self.weights.cols;
        out.chunks_exact_mut(cols).for_each(|row| row.copy_from_slice(self.bias.of(parameters)));
        add_product::<FUSE>(input, self.weights.of(parameters), cols, out);
        out.iter_mut().for_each(|value| *value = value.clamp(range.0, range.1));
    }
}

pub(crate) const LINEAR: (f32, f32) = (f32::NEG_INFINITY, f32::INFINITY);
pub(crate) const RELU: (f32, f32) = (0.0, f32::INFINITY);

#[inline(always)]
fn product<S: Simd, const FUSE: bool, const TURN: bool>(
    simd: S,
    a: &[f32],
    b: &[f32],
    cols: usize,
    out: &mut [f32],
) {
    let rows = out.len() / cols;
    assert!(cols.is_multiple_of(16) && a.len() == rows * (b.len() / cols));
    let mut row = 0;
    while FUSE && row + TILE_ROWS <= rows {
        strip::<S, FUSE, TURN, TILE_ROWS>(simd, a, b, cols, row, out);
        row += TILE_ROWS;
    }
    while !FUSE && row + EXACT_TILE_ROWS <= rows {
        strip::<S, FUSE, TURN, EXACT_TILE_ROWS>(simd, a, b, cols, row, out);
        row += EXACT_TILE_ROWS;
    }
    while row + 2 <= rows {
        strip::<S, FUSE, TURN, 2>(simd, a, b, cols, row, out);
        row += 2;
    }
    if row < rows {
        strip::<S, FUSE, TURN, 1>(simd, a, b, cols, row, out);
    }
}

/// `R` rows of the product from `first` on, in tiles that stay in registers.
#[inline(always)]
fn strip<S: Simd, const FUSE: bool, const TURN: bool, const R: usize>(
    simd: S,
    a: &[f32],
    b: &[f32],
    cols: usize,
    first: usize,
    out: &mut [f32],
) {
    let rows = out.len() / cols;
    let depth = b.len() / cols;
    let mut a_rows: [&[f32]; R] = [&a[..depth]; R];
    for (r, a_row) in a_rows.iter_mut().enumerate() {
        *a_row = &a[(first + r) * depth..][..depth];
    }
    for col in (0..cols).step_by(16) {
        let mut tile = [f32x16::splat(simd, 0.0); R];
        for k in 0..depth {
            let b_row = f32x16::from_slice(simd, &b[k * cols + col..][..16]);
            let a_column = if TURN { &a[k * rows + first..][..R] } else { &[] };
            for r in 0..R {
                let factor = f32x16::splat(simd, if TURN { a_column[r] } else { a_rows[r][k] });
                tile[r] =
                    if FUSE { factor.mul_add(b_row, tile[r]) } else { factor * b_row + tile[r] };
            }
        }
        for (r, sums) in tile.into_iter().enumerate() {
            let target = &mut out[(first + r) * cols + col..][..16];
            (sums + f32x16::from_slice(simd, target)).store_slice(target);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_match_plain_loops() {
        let mut rng = fastrand::Rng::with_seed(1);
        let rows = 15;
        let depth = 7;
        let cols = 32;
        let mut random = |len| (0..len).map(|_| rng.f32() - 0.5).collect::<Vec<_>>();
        let a = random(rows * depth);
        let b = random(depth * cols);
        let plain = |i: usize| {
            (0..depth).fold(0.0, |sum, k| a[i / cols * depth + k] * b[k * cols + i % cols] + sum)
        };
        let expected: Vec<f32> = (0..rows * cols).map(plain).collect();

        let mut exact = vec![0.0; rows * cols];
        add_product::<EXACT>(&a, &b, cols, &mut exact);
        assert_eq!(exact, expected);

        let (mut turned, mut fused) = (a.clone(), vec![0.0; rows * cols]);
        transpose(&a, depth, &mut turned);
        add_transposed_product(&turned, &b, cols, &mut fused);
        assert!(fused.iter().zip(&expected).all(|(got, want)| (got - want).abs() < 1e-5));
    }
}
