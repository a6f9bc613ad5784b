//! Telling apart players that have the same name.

use std::collections::{BTreeMap, HashSet};

use crate::{arena::running::player::config::PlayerConfig, notation::printable};

/// Adds to each shared name the settings in which its players differ, as in `alphabeta-level3`.
pub(crate) fn by_differences(players: &[PlayerConfig]) -> Vec<String> {
    let settings: Vec<_> = players.iter().map(settings).collect();
    let describe = |(player, own): (&PlayerConfig, &BTreeMap<String, String>)| {
        let namesakes =
            || players.iter().zip(&settings).filter(|(other, _)| other.name == player.name);
        let mut name = player.name.clone();
        for (key, label) in own {
            if namesakes().any(|(_, theirs)| theirs.get(key) != Some(label)) && !label.is_empty() {
                name.extend(["-", &printable(label)]);
            }
        }
        name
    };
    by_number(players.iter().zip(&settings).map(describe).collect())
}

/// Adds a number to each name that an earlier one has.
pub(crate) fn by_number(mut names: Vec<String>) -> Vec<String> {
    for index in 1..names.len() {
        names[index] = unused(&names[index], &names[..index]);
    }
    names
}

/// The name that is `wanted`, with a number after it if it is `taken`.
pub(crate) fn unused(wanted: &str, taken: &[String]) -> String {
    let taken: HashSet<&str> = taken.iter().map(String::as_str).collect();
    let mut name = wanted.to_owned();
    let mut number = 1;
    while taken.contains(name.as_str()) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}

/// A short label for each setting that could make a player stronger, by the setting's key.
fn settings(config: &PlayerConfig) -> BTreeMap<String, String> {
    let seconds = |milliseconds: u64| milliseconds as f64 / 1000.0;
    let own = [
        ("builtin", config.builtin.clone()),
        ("cmd", config.cmd.as_deref().map(|cmd| cmd.trim_start_matches("./").into())),
        ("dir", config.dir.clone()),
        ("args", Some(config.args.join("_"))),
        (
            "tc",
            config.clock_ms.map(|(start, more)| format!("tc{}+{}", seconds(start), seconds(more))),
        ),
        ("st", config.move_time_ms.map(|time| format!("st{}", seconds(time)))),
        ("nodes", config.nodes.map(|nodes| format!("nodes{nodes}"))),
        ("depth", config.depth.map(|depth| format!("depth{depth}"))),
    ];
    let own = own.into_iter().filter_map(|(key, label)| Some((key.to_owned(), label?)));
    let options = config.options.iter().map(|(name, value)| {
        let name = name.to_lowercase();
        let gap = if value.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "_" };
        (format!("option.{name}"), format!("{name}{gap}{value}"))
    });
    own.chain(options).collect()
}
