//! What the network should learn from each position of a game.

use crate::{
    eval::expected_points, game::Position, records::training::LabelledGame, search::Score,
};

/// One position of a game, for its mover.
pub(super) struct Target {
    pub position: Position,
    pub score: Score,
    /// The share of the points that the network should give it.
    pub points: f32,
    /// The share that it got in the end, unless a random move came between.
    pub result: Option<f32>,
}

/// The positions of a game, the last first. Their `points` are TD(λ) over the search's scores: with
/// a `lambda` of 0 each position's own score, and with 1 the game's result.
pub(super) fn of_game(LabelledGame { game, labels }: &LabelledGame, lambda: f32) -> Vec<Target> {
    let end = game.position();
    // Both are for the player who moves in the position after the one at hand.
    let mut result = end.outcome().map(|outcome| outcome.points(end.side_to_move()));
    let mut points = result.unwrap_or(0.5);

    let turns: Vec<_> = game.turns().zip(labels).collect();
    let mut targets = Vec::new();
    for ((position, _), label) in turns.into_iter().rev() {
        let own = expected_points(label.score.centipawns());
        let trust_in_sequel = if label.is_random || label.score.is_proven() { 0.0 } else { lambda };
        points = own + trust_in_sequel * (1.0 - points - own);
        result = result.filter(|_| !label.is_random).map(|result| 1.0 - result);
        targets.push(Target { position, score: label.score, points, result });
    }
    targets
}
