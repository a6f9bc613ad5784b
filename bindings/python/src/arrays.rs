//! To and from NumPy arrays. Whatever grows with its input is a `MemoryError` if it does not fit.

use ninefold::{Bitboard, Position, host};
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::{
    exceptions::{PyMemoryError, PyTypeError},
    prelude::*,
    types::{PyBool, PyList, PyTuple},
};

use crate::value_error;

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

const SQUARES: usize = 81;
/// The place of the legal moves among the planes.
const LEGAL: usize = 2;

/// A new array. NumPy makes it, so that too large a one is a `MemoryError`.
pub fn zeros<'py, T: Element>(py: Python<'py>, shape: &[usize]) -> PyResult<Array<'py, T>> {
    let array = py.import("numpy")?.call_method1("zeros", (shape, numpy::dtype::<T>(py)))?;
    Ok(array.cast_into()?)
}

/// An array of one dimension.
pub fn row<'py, T: Element>(
    py: Python<'py>,
    items: impl ExactSizeIterator<Item = T>,
) -> PyResult<Array<'py, T>> {
    let array = zeros(py, &[items.len()])?;
    array.readwrite().as_slice_mut()?.iter_mut().zip(items).for_each(|(slot, item)| *slot = item);
    Ok(array)
}

pub fn out_of_memory(_: impl std::error::Error) -> PyErr {
    PyMemoryError::new_err("there is not enough memory for so many positions")
}

/// An empty vector with room for `count` items.
pub fn room_for<T>(count: usize) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(out_of_memory)?;
    Ok(items)
}

/// A square's index for each of `size` games.
pub fn read_actions<'py>(given: &Bound<'py, PyAny>, size: usize) -> PyResult<Array<'py, i64>> {
    const MEANING: &str = "actions are squares' indices";
    // NumPy would make a number of a bool among numbers.
    if given.is_instance_of::<PyList>() || given.is_instance_of::<PyTuple>() {
        let numpy_bool = given.py().import("numpy")?.getattr("bool_")?;
        for item in given.try_iter()? {
            let item = item?;
            if item.is_instance_of::<PyBool>() || item.get_type().is(&numpy_bool) {
                return Err(PyTypeError::new_err(format!("{MEANING}, not bool")));
            }
        }
    }
    read_row(given, size, "iu", MEANING, "actions")
}

/// A bool, as 0 or 1, for each of `size` games.
pub fn read_mask<'py>(given: &Bound<'py, PyAny>, size: usize) -> PyResult<Array<'py, u8>> {
    read_row(given, size, "b", "a mask has a bool for each game", "mask")
}

/// A copy of `given`, whose elements must be of one of NumPy's `kinds`.
fn read_row<'py, T: Element>(
    given: &Bound<'py, PyAny>,
    size: usize,
    kinds: &str,
    meaning: &str,
    name: &str,
) -> PyResult<Array<'py, T>> {
    let py = given.py();
    let array = py.import("numpy")?.call_method1("asarray", (given,))?;
    let dtype = array.getattr("dtype")?;
    if !kinds.contains(dtype.getattr("kind")?.extract::<char>()?) {
        return Err(PyTypeError::new_err(format!("{meaning}, not {dtype}")));
    }
    let array: Array<T> = array.call_method1("astype", (numpy::dtype::<T>(py),))?.cast_into()?;
    if array.shape() != [size] {
        let shape = array.getattr("shape")?;
        return Err(value_error(format!("the {name} must have the shape ({size},), not {shape}")));
    }
    Ok(array)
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
