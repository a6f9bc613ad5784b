//! What each thread has found by the end of a search, and whose move is played.

use super::{root::RootMove, value::PROVEN};
use crate::search::Report;

pub(super) struct Finding {
    pub report: Report,
    /// Best first.
    pub root_moves: Vec<RootMove>,
}

impl Finding {
    /// The main thread's report, with the line of whichever thread has got furthest.
    pub fn merge(self, helpers: &[Self]) -> Report {
        let all: Vec<&[RootMove]> =
            std::iter::once(&self).chain(helpers).map(|one| &one.root_moves[..]).collect();
        match furthest(&all).checked_sub(1) {
            Some(helper) => Report { lines: helpers[helper].report.lines.clone(), ..self.report },
            None => self.report,
        }
    }
}

/// Which of the `threads` has the best move that is proven, or else the deepest, or else of the
/// highest value. A move that any has refuted is passed over, and a proof of the first one stands.
fn furthest(threads: &[&[RootMove]]) -> usize {
    let is_refuted = |best: &RootMove| {
        let mut all = threads.iter().copied().flatten();
        all.any(|other| other.square == best.square && other.value <= -PROVEN)
    };
    if threads[0][0].score().is_proven() {
        return 0;
    }
    let bests = threads.iter().map(|root_moves| &root_moves[0]).enumerate().rev();
    bests
        .filter(|(_, best)| !is_refuted(best))
        .max_by_key(|(_, best)| (best.score().is_proven(), best.depth, best.value))
        .map_or(0, |(thread, _)| thread)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deeper_thread_is_followed_unless_a_proof_says_otherwise() {
        let (win, loss) = (PROVEN + 9, -PROVEN - 9);
        let cases = [
            ([("a1", 30, 10), ("b1", 0, 1)], [("b1", 10, 11), ("a1", 30, 9)], 1),
            ([("a1", 30, 11), ("b1", 0, 1)], [("b1", 30, 11), ("a1", 30, 9)], 0),
            ([("a1", 30, 12), ("b1", 0, 1)], [("b1", win, 11), ("a1", 30, 9)], 1),
            ([("a1", win, 10), ("b1", 0, 1)], [("b1", win - 4, 11), ("a1", 30, 9)], 0),
            ([("b1", 0, 1), ("a1", loss, 20)], [("a1", 30, 19), ("b1", 0, 1)], 0),
            ([("a1", 30, 19), ("b1", 0, 1)], [("b1", 0, 1), ("a1", loss, 21)], 1),
        ];
        for (main, helper, expected) in cases {
            let [first, second] = [main, helper].map(|moves| {
                moves.map(|(square, value, depth)| RootMove::new(square, value, depth))
            });
            assert_eq!(furthest(&[&first, &second]), expected, "{main:?} and {helper:?}");
        }
    }
}
