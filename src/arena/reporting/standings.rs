//! The figures of a match, all worked out. They are also its JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    arena::{
        rating::{Estimate, Results, Sprt, Verdict, fit_ratings},
        running::matches::scoreboard::Scoreboard,
    },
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
    /// Whether there can be no verdict, as earlier games are missing.
    #[serde(skip)]
    pub has_gaps: bool,
    /// Whether the games come from several matches, so that no two players are the subject.
    #[serde(skip)]
    pub is_pool: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Standing {
    pub name: String,
    pub rating: f64,
    pub rating_error: Option<f64>,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub forfeits: BTreeMap<Reason, u64>,
    /// Its results against each player.
    #[serde(skip)]
    pub against: Vec<Results>,
}

impl Standings {
    /// The figures of bare counts.
    pub fn of_results(results: Results, sprt: Option<Sprt>) -> Self {
        let has_games = results.games != [0; 3] || results.pairs == [0; 5];
        let [losses, draws, wins] = results.games.map(|count| has_games.then_some(count));
        Self {
            games: results.games.iter().sum::<u64>().max(2 * results.pairs.iter().sum::<u64>()),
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

    /// The first player's figures alone, which are quick to work out.
    pub fn of_first(scoreboard: &Scoreboard) -> Self {
        Self {
            games: scoreboard.games(),
            llr: scoreboard.plan.sprt.and_then(|sprt| sprt.llr(scoreboard.evidence.counts())),
            verdict: scoreboard.verdict,
            sprt: scoreboard.plan.sprt,
            ..Self::of_results(scoreboard.total(0), None)
        }
    }

    pub fn of(scoreboard: &Scoreboard) -> Self {
        let players = Standing::all(
            &scoreboard.plan.names(),
            |a, b| scoreboard.between(a, b),
            &scoreboard.forfeits,
        );
        let rules = scoreboard.plan.rules.name();
        let field = Field {
            players,
            rules,
            repeats: scoreboard.repeats,
            has_gaps: scoreboard.has_gaps,
            is_pool: false,
        };
        Self { field: Some(field), ..Self::of_first(scoreboard) }
    }
}

impl Standing {
    /// Rates players by the results `between` each two of them.
    pub fn all(
        names: &[String],
        between: impl Fn(usize, usize) -> Results,
        forfeits: &BTreeMap<(usize, Reason), u64>,
    ) -> Vec<Self> {
        let ratings = fit_ratings(names.len(), |a, b| between(a, b).games);
        let standing = |(player, (rating, rating_error))| {
            let against: Vec<Results> =
                (0..names.len()).map(|other| between(player, other)).collect();
            let [losses, draws, wins] = against.iter().copied().sum::<Results>().games;
            let name = names[player].clone();
            let own = forfeits.iter().filter(|((loser, _), _)| *loser == player);
            Self {
                name,
                rating,
                rating_error,
                wins,
                losses,
                draws,
                forfeits: own.map(|(&(_, reason), &count)| (reason, count)).collect(),
                against,
            }
        };
        ratings.into_iter().enumerate().map(standing).collect()
    }
}
