//! What the page is told. `web/app/library.js` has the same types.

use serde::Serialize;

use crate::{
    game::{ByMark, Mark, Outcome, Position, Square},
    notation::{self, MoveTree, Notation, diagram},
    render::{
        review::ReviewView,
        text,
        view::{BoardView, Labels, MoveNote},
    },
    review::{Judgement, Review},
    search::{Line, Report},
};

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Reply {
    Nothing,
    Position(PositionReply),
    Tree(TreeReply),
    Games { titles: Vec<String> },
    Written { pgn: String, link: String, picture: String },
    Analysis(Analysis),
    Move { square: Option<usize> },
    Note(MoveNote),
    Review(ReviewReply),
}

#[derive(Serialize)]
pub(super) struct PositionReply {
    fen: String,
    board: BoardView,
    status: String,
    /// `12.` or `12...`, for the next move.
    number: String,
    result: Option<&'static str>,
    /// Each legal move, and the boards in which the opponent could answer it.
    moves: Vec<(usize, u16)>,
}

impl PositionReply {
    pub fn new(position: &Position, notation: Notation) -> Self {
        let with_target =
            |square: Square| (square.index(), position.after(square).playable_boards());
        Self {
            fen: position.to_string(),
            board: BoardView::new(position),
            status: diagram::status(position, notation),
            number: notation::move_number(position),
            result: position.outcome().map(Outcome::name),
            moves: position.legal_moves().map(with_target).collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct TreeReply {
    rules: &'static str,
    labels: Labels,
    players: [Option<String>; 2],
    /// Each node's parent and position.
    nodes: Vec<(usize, PositionReply)>,
}

impl TreeReply {
    pub fn new(tree: &MoveTree, players: ByMark<Option<String>>, notation: Notation) -> Self {
        let rules = tree.nodes[0].position.rules();
        let nodes = tree
            .nodes
            .iter()
            .map(|node| (node.parent, PositionReply::new(&node.position, notation)));
        Self {
            rules: rules.name(),
            labels: Labels::new(rules, notation),
            players: players.0,
            nodes: nodes.collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Analysis {
    depth: u32,
    nodes: u64,
    time_ms: u64,
    lines: Vec<LineReply>,
}

/// All for the side to move.
#[derive(Serialize)]
struct LineReply {
    pv: Vec<usize>,
    wdl: [u16; 3],
    /// The winning chance in percent, with a draw as half a win.
    chance: f64,
    score: String,
    is_proven: bool,
}

impl Analysis {
    pub fn new(report: &Report) -> Self {
        let line = |line: &Line| LineReply {
            pv: line.pv().iter().map(|square| square.index()).collect(),
            wdl: [line.wdl().win, line.wdl().draw, line.wdl().loss],
            chance: line.wdl().percent(),
            score: text::score(line.score()),
            is_proven: line.score().is_proven(),
        };
        Self {
            depth: report.depth(),
            nodes: report.nodes(),
            time_ms: report.time().as_millis() as u64,
            lines: report.lines().iter().map(line).collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct ReviewReply {
    moves: Vec<MoveNote>,
    decision: String,
    /// For X and for O.
    accuracy: [String; 2],
    /// The inaccuracies, mistakes and blunders of each.
    errors: [[usize; 3]; 2],
}

impl ReviewReply {
    pub fn new(review: &Review, notation: Notation) -> Self {
        let view = ReviewView { review, players: &ByMark::default(), notation };
        Self {
            moves: review
                .moves()
                .iter()
                .map(|reviewed| MoveNote::new(reviewed, notation))
                .collect(),
            decision: view.decision(),
            accuracy: Mark::BOTH.map(|mark| view.accuracy(mark)),
            errors: Mark::BOTH.map(|mark| Judgement::ERRORS.map(|kind| review.count(mark, kind))),
        }
    }
}
