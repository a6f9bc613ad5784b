//! What each kind of report holds.

use std::cmp::Ordering;

use super::{
    Chart, Page,
    replay::{Replay, Replays},
};
use crate::{
    arena::{
        rating::Estimate,
        reporting::{
            diagnosis::{CostlyPosition, Diagnosis},
            league::LeagueTable,
            pool::Pool,
            standings::{Field, Standings},
        },
        running::{
            matches::{kept_games::KeptGames, scoreboard::Scoreboard},
            tune::{Tuned, TunedValue},
        },
    },
    game::{Mark, Rules},
    notation::{Notation, printable},
    render::{
        diagnosis,
        review::ReviewView,
        standings::{self, ranking},
        table::TextTable,
        tuning,
    },
    review::Judgement,
};

/// The most points of a curve.
const CURVE_POINTS: usize = 300;

pub(crate) fn of_match(scoreboard: &Scoreboard, notation: Notation) -> String {
    let all = Standings::of(scoreboard);
    let names: Vec<String> = scoreboard.plan.names().iter().map(|name| printable(name)).collect();
    let summary = extent(all.games, scoreboard.plan.rules);
    let mut page = match &names[..] {
        [first, second] => {
            let summary = format!("{summary} {}", leader(&all, [first, second]));
            Page::new(format!("{first} against {second}"), &summary)
        }
        _ => Page::new("Tournament".into(), &summary),
    };
    let circumstances = all.field.iter().flat_map(standings::circumstances);
    if let [first, _] = &names[..] {
        let figures: Vec<_> = standings::duel(&all).into_iter().chain(circumstances).collect();
        page.figures(&format!("The figures for {first}"), &figures);
    } else if let Some(field) = &all.field {
        add_standings(&mut page, field);
    }
    add_curves(&mut page, scoreboard, &names[0]);
    add_games(&mut page, scoreboard.kept.as_ref(), scoreboard.plan.rules, notation);
    page.finish()
}

pub(crate) fn of_pool(pool: &Pool, all: &Standings, notation: Notation) -> String {
    let mut page = Page::new("Pooled matches".into(), &extent(pool.table.games(), pool.rules));
    all.field.iter().for_each(|field| add_standings(&mut page, field));
    add_games(&mut page, pool.kept.as_ref(), pool.rules, notation);
    page.finish()
}

pub(crate) fn of_league(table: &LeagueTable, pool: &Pool, notation: Notation) -> String {
    let mut page = Page::new("League".into(), &extent(pool.table.games(), pool.rules));
    add_standings(&mut page, &table.field);
    page.sentences("Against Ninefold's levels", &standings::placings(table));
    add_games(&mut page, pool.kept.as_ref(), pool.rules, notation);
    page.finish()
}

pub(crate) fn of_tuning(tuned: &Tuned, rules: Rules, notation: Notation) -> String {
    let summary = format!("Under {rules} rules. {}", tuning::summary(tuned));
    let mut page = Page::new("Tuning".into(), &summary);
    page.table("Values", &tuning::table(tuned));
    for (index, TunedValue { param, value, .. }) in tuned.params.iter().enumerate() {
        page.chart(Chart {
            title: format!("{} = {value}", param.name),
            unit: "games",
            points: tuned
                .course
                .iter()
                .map(|(games, values)| [f64::from(*games), values[index]])
                .collect(),
            levels: vec![(param.start, "start")],
            ..Chart::default()
        });
    }
    add_games(&mut page, tuned.kept.as_ref(), rules, notation);
    page.finish()
}

pub(crate) fn of_review(view: &ReviewView) -> String {
    let review = view.review;
    let rules = review.game().start().rules();
    let ending = match (view.record.ending(), view.record.result) {
        (Some(ending), _) => format!("Played under {rules} rules. {ending}"),
        (None, Some(outcome)) => format!("Under {rules} rules, {outcome}."),
        (None, None) => format!("Under {rules} rules, the game is not over."),
    };
    let title = format!("{} against {}", view.name(Mark::X), view.name(Mark::O));
    let mut page = Page::new(title, &format!("{ending} {}", view.decision()));

    let mut replay = Replay::new(review.game()).with_remarks(view.record);
    replay.open = review.deciding_move().map_or(0, |index| index + 1);
    for (ply, reviewed) in review.moves().iter().enumerate() {
        replay.note(ply, reviewed, view.notation);
    }
    page.replays("The game", Replays::new(rules, view.notation, [replay]));

    let mut table = TextTable::new(["player", "accuracy", "inaccuracies", "mistakes", "blunders"]);
    for mark in Mark::BOTH {
        let counts = Judgement::ERRORS.map(|judgement| review.count(mark, judgement).to_string());
        table.add(view.name(mark), [view.accuracy(mark)].into_iter().chain(counts));
    }
    page.table("Accuracy", &table);
    page.finish()
}

pub(crate) fn of_diagnosis(found: &Diagnosis, notation: Notation) -> String {
    let title = format!("Where {} loses its points", printable(&found.games.player));
    let mut page = Page::new(title, &diagnosis::summary(found));
    let mut findings = diagnosis::findings(found);
    findings.extend(diagnosis::caveat(found).map(String::from));
    page.sentences("Findings, the worst first", &findings);
    page.table("Losses", &diagnosis::losses(found));

    let replay = |costly: &CostlyPosition| {
        let played = &found.games.games[costly.game];
        let mut replay = Replay::new(played.record.game()).with_remarks(&played.record);
        replay.title = format!(
            "{}  −{:.0}%",
            diagnosis::title(found, costly, notation),
            costly.reviewed.loss()
        );
        replay.detail = format!("As {} against {}", played.side, printable(played.opponent()));
        replay.open = costly.ply + 1;
        replay.note(costly.ply, &costly.reviewed, notation);
        replay
    };
    let rules = found.games.games[0].record.game().start().rules();
    page.replays(
        "The costliest positions",
        Replays::new(rules, notation, found.positions.iter().map(replay)),
    );
    if let Some(times) = diagnosis::own_times(found) {
        page.table("Use of time", &times);
    }
    page.sentences("Its own scores", &[diagnosis::scores(&found.own)]);
    page.finish()
}

fn extent(games: u64, rules: Rules) -> String {
    format!("{games} game{} under {rules} rules.", if games == 1 { "" } else { "s" })
}

/// Who won a match of two, and whether that shows who is stronger.
fn leader(all: &Standings, [first, second]: [&String; 2]) -> String {
    let [wins, losses, draws] = [all.wins, all.losses, all.draws].map(Option::unwrap_or_default);
    let (winner, won, lost) = match wins.cmp(&losses) {
        Ordering::Equal => return format!("They are level: each won {wins}, with {draws} drawn."),
        Ordering::Greater => (first, wins, losses),
        Ordering::Less => (second, losses, wins),
    };
    let Estimate { elo, elo_error, elo_at_least, elo_at_most, .. } = all.estimate;
    let is_clear = elo.zip(elo_error).is_some_and(|(elo, error)| elo.abs() > error)
        || elo_at_least.is_some_and(|least| least > 0.0)
        || elo_at_most.is_some_and(|most| most < 0.0);
    let weight =
        if is_clear { "is the stronger, with 95% confidence" } else { "may only have been lucky" };
    format!("{winner} won by {won} to {lost}, with {draws} drawn, and {weight}.")
}

fn add_standings(page: &mut Page, field: &Field) {
    for (group, table) in ranking::tables(field) {
        page.table(group.as_deref().unwrap_or("Standings"), &table);
    }
    page.figures("Conditions", &[ranking::notes(field), standings::circumstances(field)].concat());
}

/// How the first player's Elo and the evidence grew.
fn add_curves(page: &mut Page, scoreboard: &Scoreboard, first: &str) {
    let stride = scoreboard.course.len().div_ceil(CURVE_POINTS).max(1);
    let mut elo = Chart {
        title: format!("Elo of {first}, with its 95% interval"),
        unit: "games",
        ..Chart::default()
    };
    let mut llr = Chart { title: "Evidence (LLR)".into(), unit: "games", ..Chart::default() };
    let all_games = scoreboard.course.last().map_or(0, |&(games, _)| games);
    for &(games, rated) in scoreboard.course.iter().rev().step_by(stride).rev() {
        // The first few games would stretch the scale until nothing else could be read.
        let is_settled = 20 * games >= all_games;
        let games = games as f64;
        let estimate = rated.counts().estimate();
        if let (Some(value), Some(error), true) = (estimate.elo, estimate.elo_error, is_settled) {
            elo.points.push([games, value]);
            elo.band.push([games, value - error, value + error]);
        }
        llr.points
            .extend(scoreboard.plan.sprt.and_then(|sprt| Some([games, sprt.llr(rated.counts())?])));
    }
    elo.levels = vec![(0.0, "level")];
    page.chart(elo);
    if let Some((lower, upper)) = scoreboard.plan.sprt.map(|sprt| sprt.bounds()) {
        page.chart(Chart { levels: vec![(lower, "H0"), (upper, "H1")], ..llr });
    }
}

fn add_games(page: &mut Page, kept: Option<&KeptGames>, rules: Rules, notation: Notation) {
    let Some(KeptGames { games, total, times }) = kept else { return };
    if times.values().any(|time| time.longest > 0) {
        page.table(
            "Use of time",
            &diagnosis::times(times.iter().map(|(name, time)| (name.as_str(), time))),
        );
    }
    let replays = games.iter().map(|(number, record)| Replay::recorded(record, *number));
    let heading = if games.len() < *total {
        format!("{} of the games", games.len())
    } else {
        "The games".into()
    };
    page.replays(&heading, Replays::new(rules, notation, replays));
}
