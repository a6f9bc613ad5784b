//! A player's worst moves, each checked by a longer search of every move in its position.

use std::collections::HashSet;

use super::{PlayersGames, Reviewers};
use crate::{
    engine::{Engine, EngineError},
    game::Square,
    records::suite::Puzzle,
    review::ReviewedMove,
    search::Limits,
};

/// So many are checked.
const MOST: usize = 100;
/// A move is among them only if it gave up this many percentage points.
const LEAST_LOSS: f64 = 3.0;
/// A move is good if it gives up no more than this share of what the one played did.
const GOOD_SHARE: f64 = 0.25;
/// The check is this many times as long as a search of the review.
const EFFORT: u32 = 20;
/// Under a limit of depth, about the same is this many more plies.
const EFFORT_PLIES: u32 = 6;

pub(crate) struct CostlyPosition {
    /// The game's place among the player's.
    pub game: usize,
    /// The moves before this one.
    pub ply: usize,
    pub reviewed: ReviewedMove,
    good: Vec<Square>,
}

impl CostlyPosition {
    pub fn puzzle(&self, games: &PlayersGames) -> Puzzle {
        let mut game = games.games[self.game].record.game().clone();
        game.truncate(self.ply);
        Puzzle { game, good: self.good.clone() }
    }
}

/// `reviews` has each game's moves after its given opening.
pub(super) fn find(
    reviewers: &Reviewers,
    games: &PlayersGames,
    reviews: &[&[ReviewedMove]],
) -> Result<Vec<CostlyPosition>, EngineError> {
    let mut suspects = Vec::new();
    for (game, (played, moves)) in games.games.iter().zip(reviews).enumerate() {
        let own = moves.iter().zip(played.given..).filter(|(own, _)| own.mover() == played.side);
        suspects.extend(own.map(|(reviewed, ply)| (game, ply, reviewed)));
    }
    let mut seen = HashSet::new();
    suspects.retain(|(.., own)| own.loss() >= LEAST_LOSS && seen.insert(own.position().key()));
    suspects.sort_by(|a, b| b.2.loss().total_cmp(&a.2.loss()));
    suspects.truncate(MOST);

    let limits = longer(&reviewers.limits);
    let checked = reviewers.map(&suspects, |engine: &mut Engine, &(game, ply, suspect)| {
        let position = suspect.position();
        let report =
            engine.find_lines(position, &limits, usize::MAX, reviewers.stop, &mut |_| {})?;
        let all = ReviewedMove::all(position, report.lines());
        let played = suspect.played().first_move();
        let reviewed = all.clone().find(|own| own.played().first_move() == played);
        Ok(reviewed.filter(|own| own.is_error() && own.loss() >= LEAST_LOSS).map(|reviewed| {
            let good = all.filter(|own| own.loss() <= GOOD_SHARE * reviewed.loss());
            let good = good.map(|own| own.played().first_move()).collect();
            CostlyPosition { game, ply, reviewed, good }
        }))
    })?;
    let mut positions: Vec<CostlyPosition> = checked.into_iter().flatten().collect();
    positions.sort_by(|a, b| b.reviewed.loss().total_cmp(&a.reviewed.loss()));
    Ok(positions)
}

fn longer(limits: &Limits) -> Limits {
    Limits {
        time: limits.time.map(|time| time.saturating_mul(EFFORT)),
        nodes: limits.nodes.map(|nodes| nodes.saturating_mul(EFFORT.into())),
        depth: limits.depth.map(|depth| depth.saturating_add(EFFORT_PLIES)),
        ..limits.clone()
    }
}
