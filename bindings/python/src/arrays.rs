//! Positions as NumPy arrays.

use ninefold::{Bitboard, Position, host};
use numpy::{Element, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

const SQUARES: usize = 81;
/// The place of the legal moves among the planes.
const LEGAL: usize = 2;

/// A new array. NumPy makes it, so that too large a one is a `MemoryError`.
fn zeros<'py, T: Element>(py: Python<'py>, shape: &[usize]) -> PyResult<Array<'py, T>> {
    let array = py.import("numpy")?.call_method1("zeros", (shape, numpy::dtype::<T>(py)))?;
    Ok(array.cast_into()?)
}

/// Each byte's bits, one to a byte.
static SPREAD: [[i8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut place = 0;
    while place < 256 * 8 {
        table[place / 8][place % 8] = ((place / 8) >> (place % 8) & 1) as i8;
        place += 1;
    }
    table
};

fn write(set: Bitboard, squares: &mut [i8; SQUARES]) {
    let bytes = set.bits().to_le_bytes();
    for (eight, byte) in squares.as_chunks_mut().0.iter_mut().zip(bytes) {
        *eight = SPREAD[usize::from(byte)];
    }
    squares[SQUARES - 1] = bytes[SQUARES / 8] as i8;
}

pub fn observations<'py>(py: Python<'py>, positions: &[Position]) -> PyResult<Array<'py, i8>> {
    let array = zeros(py, &[positions.len(), host::PLANES, 9, 9])?;
    let mut view = array.readwrite();
    let planes = view.as_slice_mut()?.as_chunks_mut::<SQUARES>().0;
    for (planes, position) in planes.chunks_exact_mut(host::PLANES).zip(positions) {
        for (plane, set) in planes.iter_mut().zip(host::planes(position)) {
            write(set, plane);
        }
    }
    Ok(array)
}

pub fn masks<'py>(py: Python<'py>, positions: &[Position]) -> PyResult<Bound<'py, PyAny>> {
    let array = zeros(py, &[positions.len(), SQUARES])?;
    let mut view = array.readwrite();
    for (mask, position) in view.as_slice_mut()?.as_chunks_mut().0.iter_mut().zip(positions) {
        write(host::planes(position)[LEGAL], mask);
    }
    array.call_method1("view", ("bool",))
}
