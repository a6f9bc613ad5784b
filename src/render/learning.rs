//! The generations of a learning folder, as text.

use super::standings::figure;
use crate::learn::{Generation, History};

fn gain(generation: &Generation) -> String {
    format!("{:+.0} +/- {}", generation.elo, figure(generation.elo_error, 0))
}

const fn fate(generation: &Generation) -> &'static str {
    if generation.promoted { "promoted" } else { "dropped" }
}

/// A line on the generation that has just ended.
pub(crate) fn latest(history: &History) -> String {
    history.generations.last().map_or(String::new(), |last| {
        let number = history.generations.len();
        format!(
            "Generation {number}: {} Elo, {}; {:+.0} in all.",
            gain(last),
            fate(last),
            history.gain()
        )
    })
}

pub(crate) fn table(history: &History) -> String {
    let mut lines = vec!["generation   positions  test games           Elo".to_owned()];
    for (generation, number) in history.generations.iter().zip(1..) {
        let Generation { positions, test_games, .. } = generation;
        lines.push(format!(
            "{number:10} {positions:11} {test_games:11} {:>13}  {}",
            gain(generation),
            fate(generation)
        ));
    }
    lines
        .push(format!("Gain so far: {:+.0} Elo, by the tests that promoted them.", history.gain()));
    lines.join("\n")
}
