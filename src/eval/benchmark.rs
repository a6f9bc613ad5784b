//! The evaluation alone, for `benches/`, which cannot see the crate's private parts.

use super::{Accumulator, Evaluator, Network};
use crate::game::Position;

/// A function that evaluates every position up to `depth` plies from `root`, and their number.
/// It is public for the benchmark's sake, and no part of the library.
pub fn evaluation_benchmark(
    root: Position,
    depth: u32,
) -> std::io::Result<(u64, impl Fn() -> i32)> {
    let evaluator = Evaluator::shared(&Network::embedded()).map_err(std::io::Error::other)?;
    let count = (1..=depth).map(|depth| root.perft(depth)).sum();
    Ok((count, move || walk(&evaluator, &root, &evaluator.accumulate(&root), depth)))
}

fn walk(evaluator: &Evaluator, position: &Position, accumulator: &Accumulator, depth: u32) -> i32 {
    position.legal_moves().fold(0, |checksum, square| {
        let mut child = *position;
        child.make(square);
        let below = if depth > 1 {
            walk(evaluator, &child, &evaluator.advance(accumulator, &child), depth - 1)
        } else {
            0
        };
        checksum ^ below ^ evaluator.evaluate_child(accumulator, &child)
    })
}
