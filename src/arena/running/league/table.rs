//! A league's standings. They are also its JSON.

use serde::Serialize;

use super::League;
use crate::arena::{
    rating::{Uncertainty, fit_ratings},
    reporting::{pool::Pool, standings::Field},
};

/// What a game weighs against the draw that the fit adds between each two who met. Distant bots
/// meet seldom in a league, and a whole draw each would pull all the ratings together.
const GAME_WEIGHT: u64 = 4;

#[derive(Serialize)]
pub(crate) struct LeagueTable {
    pub games: u64,
    /// The best first.
    pub players: Vec<Row>,
    /// The same players in the order of their entry, with their results against each other.
    #[serde(skip)]
    pub field: Field,
}

#[derive(Serialize)]
pub(crate) struct Row {
    pub name: String,
    pub rating: f64,
    /// Half the 95% interval of the rating, about the league's mean.
    pub error: Option<f64>,
    pub games: u64,
    /// Ninefold's level, if this player is one.
    pub level: Option<usize>,
    #[serde(skip)]
    pub games_against_levels: u64,
}

impl LeagueTable {
    pub fn new(league: &League, pool: &Pool) -> Self {
        let mut field = pool.field();
        let weighted = |a, b| pool.between(a, b).games.map(|games| GAME_WEIGHT * games);
        let fitted = fit_ratings(field.players.len(), weighted);
        let ratings: Vec<f64> = fitted.into_iter().map(|(rating, _)| rating).collect();
        let uncertainty = Uncertainty::new(&ratings, |a, b| pool.between(a, b).games.iter().sum());
        let configs = league.players();
        let levels: Vec<usize> =
            (0..configs.len()).filter(|&index| configs[index].level().is_some()).collect();
        let mut players = Vec::new();
        for (index, (player, config)) in field.players.iter_mut().zip(&configs).enumerate() {
            player.rating = ratings[index];
            player.rating_error = uncertainty.error(index, |a, b| pool.between(a, b).games);
            players.push(Row {
                name: player.name.clone(),
                rating: player.rating,
                error: player.rating_error,
                games: player.wins + player.losses + player.draws,
                level: config.level(),
                games_against_levels: levels
                    .iter()
                    .flat_map(|&level| pool.between(index, level).games)
                    .sum(),
            });
        }
        players.sort_by(|a, b| b.rating.total_cmp(&a.rating));
        Self { games: pool.games, players, field }
    }

    /// The levels just below and just above the player at `place`, of those that have played.
    pub fn levels_around(&self, place: usize) -> [Option<usize>; 2] {
        let level = |row: &Row| row.level.filter(|_| row.games > 0);
        let (above, below) = self.players.split_at(place);
        [below.iter().find_map(level), above.iter().rev().find_map(level)]
    }
}
