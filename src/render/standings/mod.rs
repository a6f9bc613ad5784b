//! The figures of a match, as text.

pub(super) mod ranking;

use crate::{
    arena::{
        rating::{EloScale, Estimate, Results, Sprt, Verdict},
        reporting::{
            league::{LeagueTable, Placing},
            standings::{Field, Standings},
        },
        running::matches::scoreboard::Scoreboard,
    },
    game::Outcome,
    notation::{self, printable},
    records::Record,
};

pub(super) fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("n/a".into(), |value| format!("{value:.decimals$}"))
}

/// The Elo with its interval, or the bound that a clean sweep gives.
pub(super) fn elo(estimate: &Estimate, decimals: usize) -> String {
    match (estimate.elo_at_least, estimate.elo_at_most) {
        (Some(least), _) => format!("at least {least:.decimals$}"),
        (_, Some(most)) => format!("at most {most:.decimals$}"),
        _ => format!(
            "{} +/- {}",
            figure(estimate.elo, decimals),
            figure(estimate.elo_error, decimals)
        ),
    }
}

/// One line, for a match in progress.
pub(crate) fn brief(scoreboard: &Scoreboard) -> String {
    let [lost, drawn, won] = scoreboard.running_score;
    let standings = Standings::of_first(scoreboard);
    let llr = standings.llr.map_or(String::new(), |llr| format!(", LLR {llr:.2}"));
    format!("+{won} -{lost} ={drawn}, Elo {}{llr}", elo(&standings.estimate, 0))
}

/// A game that has just ended, and the match so far.
pub(crate) fn game_line(scoreboard: &Scoreboard, record: &Record) -> String {
    let result =
        if record.result == Some(Outcome::Draw) { "draw" } else { notation::result(record.result) };
    let [x, o] = record.names().0;
    let first = &scoreboard.plan.players[0].name;
    format!("Game {}: {x} - {o} {result}; {first} {}", scoreboard.games_seen, brief(scoreboard))
}

/// Who forfeited a game and why, if anyone did.
pub(crate) fn forfeit(record: &Record) -> Option<String> {
    let name = record.forfeiter()?;
    let detail = record.detail.as_ref()?;
    Some(format!("Round {}: {name} forfeits ({}): {detail}", record.round?, record.reason.name()))
}

pub(crate) fn text(standings: &Standings) -> String {
    let Some(field) = &standings.field else { return rows(&duel(standings)) };
    let (heading, mut figures) = match &field.players[..] {
        [first, second] if !field.is_pool => (
            format!("{} against {}", printable(&first.name), printable(&second.name)),
            duel(standings),
        ),
        _ => (ranking::text(field), ranking::notes(field)),
    };
    figures.extend(circumstances(field));
    format!("{heading}\n{}", rows(&figures))
}

/// A league's standings, and the levels that its bots play at.
pub(crate) fn league(table: &LeagueTable) -> String {
    let mut figures = vec![("Games", table.games.to_string())];
    figures.extend(ranking::notes(&table.field));
    figures.extend(circumstances(&table.field));
    let parts = [ranking::text(&table.field), rows(&figures)];
    parts.into_iter().chain(placings(table)).collect::<Vec<_>>().join("\n")
}

/// A sentence for each bot, if some of Ninefold's levels stand in the league.
pub(super) fn placings(table: &LeagueTable) -> Vec<String> {
    let sentences = table.players.iter().enumerate().filter_map(|(place, row)| {
        let words = match table.placing(place)? {
            Placing::TooFewGames => "at a level that more games will tell".into(),
            Placing::Between(low, high) => format!("between level {low} and level {high}"),
            Placing::Above(low) => format!("above level {low}"),
            Placing::Below(high) => format!("below level {high}"),
        };
        Some(format!("{} plays {words}.", printable(&row.name)))
    });
    sentences.collect()
}

fn rows(figures: &[(&str, String)]) -> String {
    let rows: Vec<String> =
        figures.iter().map(|(name, value)| format!("{name:9} {value}")).collect();
    rows.join("\n")
}

/// The first player's figures, each after its name.
pub(super) fn duel(standings: &Standings) -> Vec<(&'static str, String)> {
    let estimate = &standings.estimate;
    let mut games = standings.games.to_string();
    if let (Some(won), Some(lost), Some(drawn)) =
        (standings.wins, standings.losses, standings.draws)
        && let Some(percent) = (Results { games: [lost, drawn, won], pairs: [0; 5] }).percent()
    {
        games += &format!(": {won} won, {lost} lost, {drawn} drawn, a score of {percent:.1}%");
    }
    let mut figures = vec![("Games", games)];
    if standings.pentanomial != [0; 5] {
        figures.push((
            "Pairs",
            format!("{:?} worth 0, 1/2, 1, 3/2 and 2 points", standings.pentanomial),
        ));
    }
    figures.push(("Elo", elo(estimate, 2)));
    figures.push((
        "nElo",
        format!("{} +/- {}", figure(estimate.nelo, 2), figure(estimate.nelo_error, 2)),
    ));
    figures.push(("LOS", format!("{} %", figure(estimate.los, 2))));
    if let Some(sprt) = standings.sprt {
        let (lower, upper) = sprt.bounds();
        let llr = figure(standings.llr, 2);
        figures
            .push(("LLR", format!("{llr} ({lower:.2}, {upper:.2}); {}", verdict(standings, sprt))));
    }
    figures
}

fn verdict(standings: &Standings, Sprt { elo0, elo1, model, .. }: Sprt) -> String {
    let unit = if model == EloScale::Normalized { "nElo" } else { "Elo" };
    match standings.verdict {
        Some(Verdict::H0) => format!("H0 accepted: the gain is nearer {elo0} than {elo1} {unit}"),
        Some(Verdict::H1) => format!("H1 accepted: the gain is nearer {elo1} than {elo0} {unit}"),
        None if standings.field.as_ref().is_some_and(|field| field.has_gaps) => {
            "no verdict while earlier pairs are missing".into()
        }
        None => "no verdict yet".into(),
    }
}

/// The rules, and whatever makes the figures less than they seem.
pub(super) fn circumstances(field: &Field) -> Vec<(&'static str, String)> {
    let mut figures = vec![("Rules", field.rules.to_owned())];
    if field.repeats > 0 {
        let Field { repeats, rated_games, .. } = field;
        let repeats = format!("{repeats} of the games went as an earlier one did");
        figures.push(("Repeats", format!("{repeats}, so the figures rest on {rated_games}")));
    }
    let mut forfeits = Vec::new();
    for player in &field.players {
        for (reason, count) in &player.forfeits {
            forfeits.push(format!("{} {count} ({})", printable(&player.name), reason.name()));
        }
    }
    figures
        .push(("Forfeits", if forfeits.is_empty() { "none".into() } else { forfeits.join(", ") }));
    figures
}
