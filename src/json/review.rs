//! The JSON of a reviewed game.

use serde::Serialize;

use super::{Subject, proof_name};
use crate::{
    game::{Mark, Outcome},
    review::{Review, ReviewedMove},
};

#[derive(Serialize)]
pub(crate) struct ReviewJson {
    #[serde(flatten)]
    subject: Subject,
    /// Why it has that result.
    reason: &'static str,
    moves: Vec<ReviewedMoveJson>,
    accuracy: Accuracy,
    deciding_move: Option<usize>,
}

#[derive(Serialize)]
struct Accuracy {
    x: Option<f64>,
    o: Option<f64>,
}

impl ReviewJson {
    pub fn new(review: &Review, reason: &'static str) -> Self {
        Self {
            reason,
            subject: Subject {
                result: review.result().map_or("none", Outcome::name),
                ..Subject::new(review.game().start(), review.game().position())
            },
            moves: review.moves().iter().map(ReviewedMoveJson::new).collect(),
            accuracy: Accuracy { x: review.accuracy(Mark::X), o: review.accuracy(Mark::O) },
            deciding_move: review.deciding_move(),
        }
    }
}

#[derive(Serialize)]
struct ReviewedMoveJson {
    r#move: String,
    side: char,
    best: String,
    chance: f64,
    loss: f64,
    judgement: &'static str,
    stake: f64,
    proven: Option<&'static str>,
    best_proven: Option<&'static str>,
    reasons: Vec<String>,
}

impl ReviewedMoveJson {
    fn new(reviewed: &ReviewedMove) -> Self {
        Self {
            r#move: reviewed.played().first_move().to_string(),
            side: reviewed.mover().letter(),
            best: reviewed.best().first_move().to_string(),
            chance: reviewed.played().wdl().percent(),
            loss: reviewed.loss(),
            judgement: reviewed.judgement().name(),
            stake: reviewed.stake(),
            proven: proof_name(reviewed.played().score()),
            best_proven: proof_name(reviewed.best().score()),
            reasons: reviewed.reasons(),
        }
    }
}
