//! A tuning run's values, as text.

use super::table::TextTable;
use crate::arena::running::tune::{Tuned, TunedValue};

/// `a=1 b=2`
pub(crate) fn brief(tuned: &Tuned) -> String {
    let values = tuned.params.iter().map(|own| format!("{}={}", own.param.name, own.value));
    values.collect::<Vec<_>>().join(" ")
}

pub(super) fn table(tuned: &Tuned) -> TextTable {
    let mut table = TextTable::new(["parameter", "start", "end", "min", "max", "change"]);
    for &TunedValue { ref param, value, is_beyond_chance } in &tuned.params {
        let change = match is_beyond_chance {
            true => "beyond chance",
            false if value == param.start => "none",
            false => "within chance",
        };
        let numbers = [param.start, value, param.min, param.max].map(|number| number.to_string());
        table.add(&param.name, numbers.into_iter().chain([change.into()]));
    }
    table
}

/// What the values rest on, and what to do with them.
pub(super) fn summary(Tuned { games, forfeits, repeats, params, .. }: &Tuned) -> String {
    let advice = if 2 * forfeits > *games {
        "These values mean little; mend the bot first."
    } else if params.iter().any(|own| own.is_beyond_chance) {
        "Test the new values against the old in a match before you keep them."
    } else {
        "Luck alone could explain every change. Keep none unless it wins a match against the old."
    };
    let repeats = match repeats {
        0 => String::new(),
        _ => format!(" and {repeats} went as an earlier one did"),
    };
    format!("After {games} games, of which {forfeits} were forfeited{repeats}. {advice}")
}

pub(crate) fn text(tuned: &Tuned) -> String {
    format!("{}\n{}", table(tuned).text(), summary(tuned))
}
