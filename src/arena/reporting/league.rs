//! A league's standings. They are also its JSON.

use serde::Serialize;

use super::{pool::Pool, standings::Field};
use crate::arena::running::league::League;

/// A bot is placed among the levels once it has so many rated games against them.
const PLACING_GAMES: u64 = 20;

#[derive(Serialize)]
pub(crate) struct LeagueTable {
    pub games: u64,
    /// Group by group, and in each the best first. Those with no rated game come last.
    pub players: Vec<Row>,
    rules: &'static str,
    repeats: u64,
    rated_games: u64,
    /// The same players in the order of their entry, with their results against each other.
    #[serde(skip)]
    pub field: Field,
}

#[derive(Serialize)]
pub(crate) struct Row {
    pub name: String,
    rating: f64,
    /// Half the 95% interval of the rating.
    error: Option<f64>,
    games: u64,
    /// Ninefold's level, if this player is the mark of one.
    level: Option<usize>,
    group: usize,
    anchor: bool,
    rated_games: u64,
    #[serde(skip)]
    games_against_levels: u64,
}

/// Where a bot stands among the marks of its group.
pub(crate) enum Placing {
    TooFewGames,
    Between(usize, usize),
    Above(usize),
    Below(usize),
}

impl LeagueTable {
    pub fn new(league: &League, pool: &Pool) -> Self {
        let field = pool.field(league.anchor());
        let levels = league.levels();
        let mut games_against_levels = vec![0; levels.len()];
        for ([player, opponent], results) in pool.table.rated() {
            if levels[opponent].is_some() {
                games_against_levels[player] += results.game_count();
            }
        }
        let row = |place: usize| {
            let player = &field.players[place];
            Row {
                name: player.name.clone(),
                rating: player.rating,
                error: player.rating_error,
                games: player.results().game_count(),
                level: levels[place],
                group: player.group,
                anchor: player.anchor,
                rated_games: player.rated_games,
                games_against_levels: games_against_levels[place],
            }
        };
        let unrated = (0..levels.len()).filter(|&place| !field.players[place].is_rated());
        Self {
            games: pool.table.games(),
            players: field.rankings().into_iter().flatten().chain(unrated).map(row).collect(),
            rules: field.rules,
            repeats: field.repeats,
            rated_games: field.rated_games,
            field,
        }
    }

    /// For the player at `place`, unless it is a mark itself or its group has none.
    pub fn placing(&self, place: usize) -> Option<Placing> {
        let own = Some(&self.players[place]).filter(|own| own.level.is_none())?;
        let level = |row: &Row| row.level.filter(|_| row.group == own.group);
        let (above, below) = self.players.split_at(place);
        Some(match (below.iter().find_map(level), above.iter().rev().find_map(level)) {
            (None, None) => return None,
            _ if own.games_against_levels < PLACING_GAMES => Placing::TooFewGames,
            (Some(low), Some(high)) if low < high => Placing::Between(low, high),
            (Some(_), Some(_)) => Placing::TooFewGames,
            (Some(low), None) => Placing::Above(low),
            (None, Some(high)) => Placing::Below(high),
        })
    }
}
