//! Players by rating, in one table for each group.

use super::figure;
use crate::{
    arena::reporting::standings::{Field, Standing},
    notation::printable,
    render::table::TextTable,
};

/// A table of more players than this has no column for each opponent.
const MOST_COLUMNS: usize = 20;
/// A note names at most so many players.
const MOST_NAMES: usize = 6;

/// Each group's table, after its heading if there are several.
pub(crate) fn tables(field: &Field) -> Vec<(Option<String>, TextTable)> {
    let rankings = field.rankings();
    let headed = |ranking: &Vec<usize>| {
        let heading = format!("Group {}", field.players[ranking[0]].group);
        ((rankings.len() > 1).then_some(heading), table(&field.players, ranking))
    };
    rankings.iter().map(headed).collect()
}

pub(super) fn text(field: &Field) -> String {
    let headed = |(heading, table): (Option<String>, TextTable)| match heading {
        Some(heading) => format!("{heading}\n{}\n", table.text()),
        None => table.text(),
    };
    let tables: Vec<String> = tables(field).into_iter().map(headed).collect();
    if tables.is_empty() { "Nobody has a rating yet.".into() } else { tables.join("\n") }
}

/// The players of `ranking`, each with its percentage against each of the others.
fn table(players: &[Standing], ranking: &[usize]) -> TextTable {
    let opponents = if ranking.len() <= MOST_COLUMNS { ranking } else { &[] };
    let head = ["  # name", "Elo", "+/-", "games", "score"].map(String::from);
    let ranks = (1..=opponents.len()).map(|rank| format!("v {rank}"));
    let mut table = TextTable::new(head.into_iter().chain(ranks));
    for (player, rank) in ranking.iter().map(|&place| &players[place]).zip(1..) {
        let own = [
            figure(Some(player.rating.round() + 0.0), 0),
            figure(player.rating_error, 0),
            player.results().game_count().to_string(),
            format!("{}%", figure(player.results().percent(), 1)),
        ];
        let against = |opponent| {
            player.against.get(opponent).map_or("-".into(), |percent| format!("{percent:.1}"))
        };
        let figures = own.into_iter().chain(opponents.iter().map(against));
        table.add(format!("{rank:3} {}", player.name), figures);
    }
    table
}

/// What the ratings are measured from, and why some have no interval, each after its name.
pub(crate) fn notes(field: &Field) -> Vec<(&'static str, String)> {
    let rated = |has: fn(&Standing) -> bool| {
        names(field.players.iter().filter(|own| own.is_rated() && has(own)))
    };
    let groups = field.rankings().len();
    let apart = (groups > 1).then(|| {
        format!("{groups}, which no chain of games joins; ratings compare only within one")
    });
    let within = if groups > 1 { "the group's players among " } else { "" };
    let anchor = rated(|own| own.anchor).map(|names| format!("0 is the mean of {within}{names}"));
    let unbounded = rated(|own| !own.is_bounded).map(|names| {
        format!("{names}: every point across a gap has gone one way, so it may be of any size")
    });
    let unsure = rated(|own| own.is_bounded && own.rating_error.is_none())
        .map(|names| format!("{names}: too few games, or too few that differ, for an interval"));
    let unrated = names(field.players.iter().filter(|own| !own.is_rated()));
    let notes = [
        ("Groups", apart),
        ("Anchor", anchor),
        ("Unbounded", unbounded),
        ("Unsure", unsure),
        ("Unrated", unrated),
    ];
    notes.into_iter().filter_map(|(name, note)| Some((name, note?))).collect()
}

fn names<'a>(players: impl Iterator<Item = &'a Standing>) -> Option<String> {
    let names: Vec<String> = players.map(|player| printable(&player.name)).collect();
    match names.len() {
        0 => None,
        1..=MOST_NAMES => Some(names.join(", ")),
        count => Some(format!("{} and {} more", names[..3].join(", "), count - 3)),
    }
}
