//! Judged moves and their reasons, as the page shows and stores them.

use serde::{Deserialize, Serialize};

use super::{BoardError, line};
use crate::{
    eval::Evaluator,
    game::{Mark, Position},
    notation::{Notation, Problem},
    records::Record,
    render::{
        reason::{ReasonView, indices},
        review::{self, ReviewView},
        view::MoveNote,
    },
    review::{Judgement, Review, ReviewedMove},
    search::{Line, Score},
};

/// The most moves of a line that are shown or stored.
const LINE_PLIES: usize = 12;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Hint {
    pub square: usize,
    pub reasons: Vec<ReasonView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Note {
    #[serde(flatten)]
    summary: MoveNote,
    /// What the move did to its player's chance, with no word of what was better.
    cost: String,
    reasons: Vec<ReasonView>,
    /// The best play after the move,
    refutation: Vec<usize>,
    /// and that in its place.
    line: Vec<usize>,
    /// Missing only in the reviews of the first version of the page's saves.
    verdict: Option<Verdict>,
}

fn shown(line: &Line) -> Vec<usize> {
    indices(&line.pv()[..line.pv().len().min(LINE_PLIES)])
}

impl Note {
    pub fn new(reviewed: &ReviewedMove, notation: Notation) -> Self {
        let [played, best] = [reviewed.played(), reviewed.best()].map(StoredLine::new);
        Self {
            summary: MoveNote::new(reviewed, notation),
            cost: format!("{}.", review::cost(reviewed)),
            reasons: ReasonView::all(reviewed.explain(notation)),
            refutation: shown(reviewed.played()).split_off(1),
            line: shown(reviewed.best()),
            verdict: Some(Verdict { played, best, stake: reviewed.stake_parts() }),
        }
    }
}

/// All that the engine found of one move, so that it need never be judged again. Browsers have
/// stored these, so a field can be added, but none changed.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Verdict {
    #[cfg_attr(test, ts(type = "unknown"))]
    played: StoredLine,
    #[cfg_attr(test, ts(type = "unknown"))]
    best: StoredLine,
    stake: [u16; 2],
}

impl Verdict {
    pub fn restore(
        &self,
        position: Position,
        evaluator: &Evaluator,
    ) -> Result<ReviewedMove, BoardError> {
        let played = self.played.restore(position, evaluator)?;
        let best = self.best.restore(position, evaluator)?;
        Ok(ReviewedMove::restored(position, played, best, self.stake))
    }
}

#[derive(Serialize, Deserialize)]
struct StoredLine {
    score: StoredScore,
    pv: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredScore {
    Cp(i16),
    Win(u8),
    Loss(u8),
    Draw,
}

impl StoredLine {
    fn new(line: &Line) -> Self {
        let score = match line.score() {
            Score::Centipawns(score) => StoredScore::Cp(score as i16),
            Score::Win(moves) => StoredScore::Win(moves as u8),
            Score::Loss(moves) => StoredScore::Loss(moves as u8),
            Score::Draw => StoredScore::Draw,
        };
        Self { score, pv: line.pv().iter().map(|square| square.index() as u8).collect() }
    }

    fn restore(&self, position: Position, evaluator: &Evaluator) -> Result<Line, Problem> {
        let score = match self.score {
            StoredScore::Cp(score) => Score::Centipawns(score.into()),
            StoredScore::Win(moves) => Score::Win(moves.into()),
            StoredScore::Loss(moves) => Score::Loss(moves.into()),
            StoredScore::Draw => Score::Draw,
        };
        match line(position, &self.pv)?.moves() {
            [] => Err(Problem::Malformed("review", "a verdict has no move".into())),
            pv => Ok(Line::new(score, pv.to_vec(), evaluator, &position)),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct ReviewReply {
    moves: Vec<Note>,
    decision: String,
    /// For X and for O.
    accuracy: [String; 2],
    /// The inaccuracies, mistakes and blunders of each.
    errors: [[usize; 3]; 2],
}

impl ReviewReply {
    pub fn new(review: &Review, notation: Notation) -> Self {
        let view = ReviewView { review, record: &Record::default(), notation };
        Self {
            moves: review.moves().iter().map(|reviewed| Note::new(reviewed, notation)).collect(),
            decision: view.decision(),
            accuracy: Mark::BOTH.map(|mark| view.accuracy(mark)),
            errors: Mark::BOTH.map(|mark| Judgement::ERRORS.map(|kind| review.count(mark, kind))),
        }
    }
}
