//! The figures of a match, all worked out. They are also its JSON.
//!
//! Counts of games are of all that were played. Every other figure rests on the *rated* games,
//! which are those that are neither a repeat nor paired with one.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    arena::{
        rating::{Crosstable, Estimate, Rating, Ratings, Results, Sprt, Verdict},
        running::matches::scoreboard::{Forfeits, Scoreboard},
    },
    game::Rules,
    records::Reason,
};

/// The first player's figures against all the others, and then each player's.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Standings {
    pub games: u64,
    /// These three are unknown where only pairs were given.
    pub wins: Option<u64>,
    pub losses: Option<u64>,
    pub draws: Option<u64>,
    pub pentanomial: [u64; 5],
    #[serde(flatten)]
    pub estimate: Estimate,
    pub llr: Option<f64>,
    pub verdict: Option<Verdict>,
    #[serde(skip)]
    pub sprt: Option<Sprt>,
    /// Missing for bare counts.
    #[serde(flatten)]
    pub field: Option<Field>,
}

/// What is known where the games themselves are.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Field {
    pub players: Vec<Standing>,
    pub rules: &'static str,
    /// The games that went exactly as an earlier one did.
    pub repeats: u64,
    pub rated_games: u64,
    /// Whether there can be no verdict, as earlier games are missing.
    #[serde(skip)]
    pub has_gaps: bool,
    /// Whether the games come from several matches, so that no two players are the subject.
    #[serde(skip)]
    pub is_pool: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Standing {
    pub name: String,
    pub rating: f64,
    pub rating_error: Option<f64>,
    /// From 1. Ratings compare only within a group.
    pub group: usize,
    /// Whether it is one of those whose mean is 0.
    pub anchor: bool,
    #[serde(skip)]
    pub is_bounded: bool,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub rated_games: u64,
    pub forfeits: BTreeMap<Reason, u64>,
    /// Its share of the points against each player that it met, in percent.
    #[serde(skip)]
    pub against: BTreeMap<usize, f64>,
}

impl Standings {
    /// The figures of bare counts.
    pub fn of_results(results: Results, sprt: Option<Sprt>) -> Self {
        let has_games = results.games != [0; 3] || results.pairs == [0; 5];
        let [losses, draws, wins] = results.games.map(|count| has_games.then_some(count));
        Self {
            games: results.game_count().max(2 * results.pairs.iter().sum::<u64>()),
            wins,
            losses,
            draws,
            pentanomial: results.pairs,
            estimate: results.counts().estimate(),
            llr: sprt.and_then(|sprt| sprt.llr(results.counts())),
            verdict: sprt.and_then(|sprt| sprt.verdict(results.counts())),
            sprt,
            field: None,
        }
    }

    /// The first player's figures in `table`, with no verdict.
    pub(super) fn of_table(table: &Crosstable, sprt: Option<Sprt>) -> Self {
        let [played, rated] = table.totals_of_first();
        Self {
            games: table.games(),
            estimate: rated.counts().estimate(),
            llr: sprt.and_then(|sprt| sprt.llr(rated.counts())),
            sprt,
            ..Self::of_results(played, None)
        }
    }

    /// The first player's figures alone, which are quick to work out.
    pub fn of_first(scoreboard: &Scoreboard) -> Self {
        let figures = Self::of_table(&scoreboard.table, scoreboard.plan.sprt);
        Self { verdict: scoreboard.verdict, ..figures }
    }

    pub fn of(scoreboard: &Scoreboard) -> Self {
        let Scoreboard { plan, table, forfeits, .. } = scoreboard;
        let field = Field {
            has_gaps: scoreboard.has_gaps,
            ..Field::new(plan.rules, &plan.names(), table, forfeits, &[])
        };
        Self { field: Some(field), ..Self::of_first(scoreboard) }
    }
}

impl Field {
    pub(super) fn new(
        rules: Rules,
        names: &[String],
        table: &Crosstable,
        forfeits: &Forfeits,
        anchor: &[usize],
    ) -> Self {
        let Ratings(ratings) = Ratings::fit(names.len(), table, anchor);
        let mut players: Vec<_> = names.iter().zip(ratings).map(Standing::new).collect();
        for ([player, opponent], results) in table.played() {
            let [lost, drawn, won] = results.games;
            let own = &mut players[player];
            own.losses += lost;
            own.draws += drawn;
            own.wins += won;
            own.against.extend(results.percent().map(|percent| (opponent, percent)));
        }
        for ([player, _], results) in table.rated() {
            players[player].rated_games += results.game_count();
        }
        for (&(player, reason), &count) in forfeits {
            players[player].forfeits.insert(reason, count);
        }
        Self {
            players,
            rules: rules.name(),
            repeats: table.repeats(),
            rated_games: table.rated_games(),
            has_gaps: false,
            is_pool: false,
        }
    }

    /// The places of the players that have rated games: group by group, and in each the best first.
    pub fn rankings(&self) -> Vec<Vec<usize>> {
        let players = &self.players;
        let mut order: Vec<_> = (0..players.len()).filter(|&at| players[at].is_rated()).collect();
        order.sort_by(|&a, &b| players[b].rating.total_cmp(&players[a].rating));
        order.sort_by_key(|&at| players[at].group);
        let groups = order.chunk_by(|&a, &b| players[a].group == players[b].group);
        groups.map(<[usize]>::to_vec).collect()
    }
}

impl Standing {
    fn new((name, rating): (&String, Rating)) -> Self {
        Self {
            name: name.clone(),
            rating: rating.elo,
            rating_error: rating.error,
            group: rating.group + 1,
            anchor: rating.is_anchor,
            is_bounded: rating.is_bounded,
            ..Self::default()
        }
    }

    pub const fn is_rated(&self) -> bool {
        self.rated_games > 0
    }

    /// Against everyone.
    pub fn results(&self) -> Results {
        Results { games: [self.losses, self.draws, self.wins], ..Results::default() }
    }
}
