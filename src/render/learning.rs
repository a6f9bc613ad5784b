//! The generations of a learning folder, as text.

use super::standings::figure;
use crate::learn::{Generation, History, Test};

fn gain(generation: &Generation) -> String {
    format!("{:+.0} +/- {}", generation.elo, figure(generation.elo_error, 0))
}

/// What became of it, and what its tests found.
fn fate(generation: &Generation) -> String {
    let fate = if generation.promoted { "promoted" } else { "dropped" };
    let mut findings = Vec::new();
    if let Some(Test { rules, passed, .. }) = generation.tests.first() {
        let verdict = verdict(*passed, "better", "no better");
        findings.push(format!("{verdict} under {rules} rules"));
    }
    if let Some(Test { rules, passed, elo, elo_error, .. }) = generation.tests.get(1) {
        let verdict = verdict(*passed, "no worse", "worse");
        let error = figure(*elo_error, 0);
        findings.push(format!("{verdict} under {rules} rules, at {elo:+.0} +/- {error}"));
    }
    if findings.is_empty() { fate.into() } else { format!("{fate} ({})", findings.join("; ")) }
}

fn verdict(passed: Option<bool>, yes: &'static str, no: &'static str) -> &'static str {
    passed.map_or("too few games for a verdict", |passed| if passed { yes } else { no })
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
    if history.superseded > 0 {
        let number = history.superseded;
        lines.push(format!(
            "best.nnue was replaced after generation {number}, and counts from there."
        ));
    }
    lines
        .push(format!("Gain so far: {:+.0} Elo, by the tests that promoted them.", history.gain()));
    lines.join("\n")
}
