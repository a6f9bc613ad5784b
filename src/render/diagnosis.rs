//! Why a player loses, in sentences and tables.

use super::{review, standings::figure, table::TextTable, text::fen_with_rules};
use crate::{
    arena::{
        reporting::diagnosis::{CostlyPosition, Diagnosis, Figures, Topic},
        running::matches::kept_games::TimeUse,
    },
    game::Phase,
    notation::{Notation, printable},
};

/// The costliest positions that the text lists.
const POSITIONS_SHOWN: usize = 5;

pub(super) fn summary(diagnosis: &Diagnosis) -> String {
    let Diagnosis { games, distinct_games, own, opponents, .. } = diagnosis;
    let [lost, drawn, won] = own.results;
    let count = match games.games.len() {
        1 => "1 game".into(),
        all if all == *distinct_games => format!("{all} games"),
        all => format!("{all} games ({distinct_games} distinct)"),
    };
    let [own, theirs] =
        [own, opponents].map(|own| own.losses.total.points / *distinct_games as f64);
    format!(
        "In {count}, {} won {won}, lost {lost} and drew {drawn}. Its moves gave up {own:.2} \
         points a game, and its opponents' {theirs:.2}; a win is one point.",
        printable(&games.player)
    )
}

pub(super) fn findings(diagnosis: &Diagnosis) -> Vec<String> {
    diagnosis.findings.iter().map(|finding| finding.text.clone()).collect()
}

/// What it means that there are no more findings.
pub(super) fn caveat(diagnosis: &Diagnosis) -> Option<&'static str> {
    match (diagnosis.has_too_few_games, diagnosis.findings.is_empty()) {
        (true, true) => Some("There are too few games to tell a weakness from luck."),
        (true, false) => Some("There are too few games to tell any other weakness from luck."),
        (false, true) => Some("No phase, side or kind of move stands out beyond chance."),
        (false, false) => None,
    }
}

pub(super) fn losses(Diagnosis { own, opponents, .. }: &Diagnosis) -> TextTable {
    let mut table =
        TextTable::new(["lost, as % of a random mover", "player", "opponents", "points"]);
    let [own, opponents] = [own.losses, opponents.losses];
    let topics =
        Topic::ALL.map(Topic::words).into_iter().zip(own.topics.into_iter().zip(opponents.topics));
    for (name, (own, theirs)) in
        [("in all".into(), (own.total, opponents.total))].into_iter().chain(topics)
    {
        let [rate, their_rate] = [own, theirs].map(|loss| figure(loss.percent_of_stake(), 0));
        table.add(name, [rate, their_rate, format!("{:.1}", own.points)]);
    }
    table
}

/// The mean time of a move in each phase, and the longest.
pub(super) fn times<'a>(players: impl IntoIterator<Item = (&'a str, &'a TimeUse)>) -> TextTable {
    let mut table = TextTable::new(
        ["ms a move"].into_iter().chain(Phase::ALL.map(Phase::name)).chain(["longest"]),
    );
    for (name, time) in players {
        let means = Phase::ALL.map(|phase| figure(time.mean(phase), 1));
        table.add(name, means.into_iter().chain([time.longest.to_string()]));
    }
    table
}

pub(super) fn own_times(Diagnosis { own, opponents, .. }: &Diagnosis) -> Option<TextTable> {
    let players = [("player", &own.time), ("opponents", &opponents.time)];
    players.iter().any(|(_, time)| time.longest > 0).then(|| times(players))
}

pub(super) fn scores(own: &Figures) -> String {
    let Some([distance, excess]) = own.scores.errors() else {
        return "It reported no scores of its own.".into();
    };
    let direction = if excess > 0.0 { "too high" } else { "too low" };
    let wrong_way = own.scores.wrong_way().map_or(String::new(), |percent| {
        format!(" Where one side plainly led, it favoured the other {percent:.0}% of the time.")
    });
    format!(
        "Its own scores were {distance:.0} centipawns from the review's on average, and {:.0} \
         {direction} on balance.{wrong_way}",
        excess.abs()
    )
}

/// `Game 17, 12... e5??`
pub(super) fn title(diagnosis: &Diagnosis, costly: &CostlyPosition, notation: Notation) -> String {
    let number = diagnosis.games.games[costly.game].number;
    format!("Game {number}, {}", review::title(&costly.reviewed, notation))
}

pub(crate) fn text(diagnosis: &Diagnosis, notation: Notation) -> String {
    let numbered = findings(diagnosis).into_iter().zip(1..).map(|(text, n)| format!("{n}. {text}"));
    let lines: Vec<String> = numbered.chain(caveat(diagnosis).map(String::from)).collect();
    let mut parts = vec![summary(diagnosis), lines.join("\n"), losses(diagnosis).text()];
    let mut costliest = String::from("The costliest positions:");
    for costly in diagnosis.positions.iter().take(POSITIONS_SHOWN) {
        let comment = review::comment_and_reasons(&costly.reviewed, notation);
        let fen = fen_with_rules(costly.reviewed.position());
        costliest += &format!("\n{}  {comment}\n    {fen}", title(diagnosis, costly, notation));
    }
    parts.extend((!diagnosis.positions.is_empty()).then_some(costliest));
    parts.extend(own_times(diagnosis).map(|table| table.text()));
    parts.push(scores(&diagnosis.own));
    parts.join("\n\n")
}
