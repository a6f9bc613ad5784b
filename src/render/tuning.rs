//! A tuning run's values, as text.

use super::table::TextTable;
use crate::arena::running::tune::Tuned;

/// `a=1 b=2`
pub(crate) fn brief(tuned: &Tuned) -> String {
    let values = tuned.params.iter().map(|(param, value)| format!("{}={value}", param.name));
    values.collect::<Vec<_>>().join(" ")
}

pub(super) fn table(tuned: &Tuned) -> TextTable {
    let mut table = TextTable::new(["parameter", "start", "tuned", "min", "max"]);
    for (param, value) in &tuned.params {
        table.add(&param.name, [param.start, *value, param.min, param.max].map(|n| n.to_string()));
    }
    table
}

pub(super) const CAUTION: &str =
    "Test the new values against the old in a match before you keep them.";

pub(crate) fn text(tuned: &Tuned) -> String {
    let Tuned { games, forfeits, .. } = tuned;
    let advice = if 2 * forfeits > *games {
        "These values mean little; mend the bot first."
    } else {
        CAUTION
    };
    format!(
        "{}\nAfter {games} games, of which {forfeits} were forfeited. {advice}",
        table(tuned).text()
    )
}
