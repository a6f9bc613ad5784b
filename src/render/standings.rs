//! The figures of a match, as text and as JSON.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::arena::{
    stats::{Sprt, Verdict, fit_ratings},
    tally::{Results, Tally},
};

/// Results from one player's side, with the match that they come from if there is one.
pub(crate) struct Standings<'a> {
    pub results: Results,
    pub sprt: Option<Sprt>,
    pub tally: Option<&'a Tally>,
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("n/a".into(), |value| format!("{value:.decimals$}"))
}

fn percent(results: &Results) -> Option<f64> {
    let [lost, drawn, won] = results.games.map(|count| count as f64);
    Some(100.0 * (won + drawn / 2.0) / (lost + drawn + won)).filter(|share| share.is_finite())
}

impl<'a> Standings<'a> {
    /// The first player against all the others.
    pub fn of(tally: &'a Tally) -> Self {
        Self { results: tally.total(0), sprt: tally.plan.sprt, tally: Some(tally) }
    }

    fn games(&self) -> u64 {
        let own =
            self.results.games.iter().sum::<u64>().max(2 * self.results.pairs.iter().sum::<u64>());
        self.tally.map_or(own, Tally::games)
    }

    fn llr(&self) -> Option<f64> {
        self.sprt?.llr(self.results.counts())
    }

    fn verdict(&self) -> Option<Verdict> {
        self.sprt?.verdict(self.results.counts())
    }

    /// One line, for a match in progress.
    pub fn brief(&self) -> String {
        let [lost, drawn, won] = self.tally.map_or(self.results.games, |tally| tally.running_score);
        let estimate = self.results.counts().estimate();
        let llr = self.llr().map_or(String::new(), |llr| format!(", LLR {llr:.2}"));
        format!(
            "+{won} -{lost} ={drawn}, Elo {} +/- {}{llr}",
            figure(estimate.elo, 0),
            figure(estimate.elo_error, 0)
        )
    }

    pub fn to_text(&self) -> String {
        let mut text = match self.tally {
            Some(tally) if tally.plan.players.len() > 2 => cross_table(tally),
            Some(tally) => format!(
                "{} against {}\n{}",
                tally.plan.players[0].name,
                tally.plan.players[1].name,
                self.duel()
            ),
            None => self.duel(),
        };
        if let Some(tally) = self.tally {
            let forfeits = tally.forfeits.iter().map(|(&(player, reason), count)| {
                format!("{} {count} ({})", tally.plan.players[player].name, reason.name())
            });
            let forfeits = forfeits.reduce(|all, next| format!("{all}, {next}"));
            let _ = writeln!(text, "Forfeits  {}", forfeits.as_deref().unwrap_or("none"));
        }
        text.trim_end().into()
    }

    fn duel(&self) -> String {
        let (Results { games: [lost, drawn, won], pairs }, estimate) =
            (self.results, self.results.counts().estimate());
        let mut text = format!("Games     {}", self.games());
        if let Some(percent) = percent(&self.results) {
            let _ = write!(text, ": {won} won, {lost} lost, {drawn} drawn ({percent:.1}%)");
        }
        if pairs != [0; 5] {
            let _ = write!(text, "\nPairs     {pairs:?} worth 0, 1/2, 1, 3/2 and 2 points");
        }
        let _ = writeln!(
            text,
            "\nElo       {} +/- {}",
            figure(estimate.elo, 2),
            figure(estimate.elo_error, 2)
        );
        let _ = writeln!(
            text,
            "nElo      {} +/- {}",
            figure(estimate.nelo, 2),
            figure(estimate.nelo_error, 2)
        );
        let _ = writeln!(text, "LOS       {} %", figure(estimate.los, 2));
        if let Some(sprt) = self.sprt {
            let verdict = match self.verdict() {
                Some(Verdict::H0) => {
                    format!("H0 accepted: the gain is nearer {} than {}", sprt.elo0, sprt.elo1)
                }
                Some(Verdict::H1) => {
                    format!("H1 accepted: the gain is nearer {} than {}", sprt.elo1, sprt.elo0)
                }
                None => "no verdict yet".into(),
            };
            let (lower, upper) = sprt.bounds();
            let _ = writeln!(
                text,
                "LLR       {} ({lower:.2}, {upper:.2}); {verdict}",
                figure(self.llr(), 2)
            );
        }
        text
    }

    pub fn to_json(&self) -> Value {
        let estimate = self.results.counts().estimate();
        let of_games = |index: usize| {
            (self.tally.is_some() || self.results.pairs == [0; 5])
                .then_some(self.results.games[index])
        };
        let mut object = json!({
            "games": self.games(),
            "wins": of_games(2),
            "losses": of_games(0),
            "draws": of_games(1),
            "pentanomial": self.results.pairs,
            "elo": estimate.elo,
            "elo_error": estimate.elo_error,
            "nelo": estimate.nelo,
            "nelo_error": estimate.nelo_error,
            "los": estimate.los,
            "llr": self.llr(),
            "verdict": self.verdict().map(|verdict| format!("{verdict:?}")),
        });
        if let Some(tally) = self.tally {
            let player = |(index, (rating, error)): (usize, (f64, Option<f64>))| {
                let ([losses, draws, wins], name) =
                    (tally.total(index).games, &tally.plan.players[index].name);
                let forfeits = tally.forfeits.iter().filter(|((player, _), _)| *player == index);
                let forfeits: Value =
                    forfeits.map(|((_, reason), count)| (reason.name(), *count)).collect();
                json!({"name": name, "rating": rating, "rating_error": error, "wins": wins, "losses": losses, "draws": draws, "forfeits": forfeits})
            };
            object["players"] = ratings(tally).into_iter().enumerate().map(player).collect();
        }
        object
    }
}

fn ratings(tally: &Tally) -> Vec<(f64, Option<f64>)> {
    fit_ratings(tally.plan.players.len(), |player, other| tally.between(player, other).games)
}

/// The players by rating, each with its percentage against each of the others.
fn cross_table(tally: &Tally) -> String {
    let (players, ratings) = (&tally.plan.players, ratings(tally));
    let mut order: Vec<usize> = (0..players.len()).collect();
    order.sort_by(|&a, &b| ratings[b].0.total_cmp(&ratings[a].0));
    let width = players.iter().map(|player| player.name.chars().count()).fold(4, usize::max);

    let ranks: String = (1..=order.len()).map(|rank| format!("{rank:6}")).collect();
    let mut text = format!("  # {:width$}    Elo   +/-  games  score{ranks}\n", "name");
    for (&player, rank) in order.iter().zip(1..) {
        let (total, (elo, error)) = (tally.total(player), ratings[player]);
        let (name, games) = (&players[player].name, total.games.iter().sum::<u64>());
        let _ = write!(
            text,
            "{rank:3} {name:width$} {elo:6.0} {:>5} {games:6} {:>5}%",
            figure(error, 0),
            figure(percent(&total), 1)
        );
        for &other in &order {
            let _ = write!(
                text,
                "{:>6}",
                percent(&tally.between(player, other))
                    .map_or("-".into(), |share| format!("{share:.1}"))
            );
        }
        text.push('\n');
    }
    text
}
