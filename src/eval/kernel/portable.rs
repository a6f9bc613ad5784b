//! The kernels as plain loops. They define the numbers, and the compiler vectorises what it can.

use std::array::from_fn;

use super::{Accumulator, Change, Lanes, Outputs};
use crate::eval::{
    head::Head,
    layout::{HIDDEN, LANE_ONE, LANES, LATER_SHIFT},
};

#[inline(never)]
pub(super) fn advance(parent: &Accumulator, change: &Change) -> Accumulator {
    Accumulator(from_fn(|view| {
        let old = &parent.0[1 - view].0;
        let removed = &change.removed[view].0;
        let added = &change.added[view].0;
        Lanes(from_fn(|lane| old[lane].wrapping_sub(removed[lane]).wrapping_add(added[lane])))
    }))
}

pub(super) fn evaluate_child(
    parent: &Accumulator,
    change: &Change,
    forced: &Lanes,
    head: &Head,
) -> Outputs {
    evaluate(&advance(parent, change), forced, head)
}

#[inline(never)]
pub(super) fn evaluate(accumulator: &Accumulator, forced: &Lanes, head: &Head) -> Outputs {
    let hidden = hidden(accumulator, forced, head);
    head.outputs.map(|weights| hidden.iter().zip(weights).map(|(x, w)| x * i32::from(w)).sum())
}

/// The last hidden layer.
#[inline(always)]
pub(in crate::eval) fn hidden(
    accumulator: &Accumulator,
    forced: &Lanes,
    head: &Head,
) -> [i32; HIDDEN[1]] {
    const HALF: usize = LANES / 2;
    let products: [[i16; HALF]; 2] = from_fn(|view| {
        let lanes = &accumulator.0[view].0;
        from_fn(|lane| {
            let first = lanes[lane].wrapping_add(forced.0[view * HALF + lane]).clamp(0, LANE_ONE);
            let second = lanes[HALF + lane].clamp(0, LANE_ONE);
            ((i32::from(first) * i32::from(second) + 1024) >> 11) as i16
        })
    });
    let activate = |sum: i32| sum.clamp(0, i16::MAX.into());

    let mut first = head.first_bias;
    for (inputs, tiles) in products.as_flattened().as_chunks::<4>().0.iter().zip(&head.first) {
        for (output, sum) in first.iter_mut().enumerate() {
            let terms = (0..4).map(|i| inputs[i] * tiles[output / 8].weight(i, output % 8));
            *sum += i32::from(terms.sum::<i16>());
        }
    }
    let mut second = head.second_bias;
    for (inputs, weights) in first.map(activate).as_chunks::<2>().0.iter().zip(&head.second) {
        for (sum, weights) in second.iter_mut().zip(weights) {
            *sum += inputs[0] * i32::from(weights[0]) + inputs[1] * i32::from(weights[1]);
        }
    }
    second.map(|sum| activate(sum >> LATER_SHIFT))
}
