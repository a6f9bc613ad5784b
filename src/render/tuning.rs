//! A tuning run's values, as text.

use super::table::Table;
use crate::arena::tune::Tuned;

/// `a=1 b=2`
pub(crate) fn brief(tuned: &Tuned) -> String {
    let values = tuned.params.iter().map(|(param, value)| format!("{}={value}", param.name));
    values.collect::<Vec<_>>().join(" ")
}

pub(super) fn table(tuned: &Tuned) -> Table {
    let mut table = Table::new(["parameter", "start", "tuned", "min", "max"]);
    for (param, value) in &tuned.params {
        table.add(&param.name, [param.start, *value, param.min, param.max].map(|n| n.to_string()));
    }
    table
}

pub(super) const CAUTION: &str =
    "Test the new values against the old in a match before you keep them.";

pub(crate) fn text(tuned: &Tuned) -> String {
    format!("{}\nAfter {} games. {CAUTION}", table(tuned).text(), tuned.games)
}
