//! What the page is told.

use serde::Serialize;

use super::{request::Moves, tree};
use crate::{
    game::{Mark, Outcome, Position, Square},
    notation::{self, Notation, Problem, diagram},
    records::{GameTree, Reading, Record},
    render::{
        review::ReviewView,
        text,
        view::{BoardView, Labels, MoveNote},
    },
    review::{Judgement, Review},
    search::{Line, Report},
};

/// What is sent about a request, beside its `id`: any progress, and then a reply or an error.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(super) enum Answer {
    Progress { progress: Reply },
    Reply { reply: Reply },
    Error { error: String, kind: ErrorKind },
}

/// Whose fault an error is, so that the page need not read its words.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum ErrorKind {
    /// The page's own.
    Request,
    /// That of pairs of digits, which another notation would read.
    Ambiguous,
    /// That of any other text, move or position.
    Input,
    Engine,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(super) enum Reply {
    Nothing,
    Position(PositionReply),
    Tree(TreeReply),
    Games { titles: Vec<String> },
    Written { pgn: String, link: String, fen: String, picture: String },
    Analysis(Analysis),
    Move { square: Option<usize> },
    Note(MoveNote),
    Review(ReviewReply),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct TreeReply {
    rules: &'static str,
    labels: Labels,
    players: [Option<String>; 2],
    /// Each node's parent and position.
    nodes: Vec<(usize, PositionReply)>,
    /// The rest is for a game that was read. This is the node that its link points at,
    current: Option<usize>,
    /// how it ended, if its moves do not show that,
    ending: Option<String>,
    /// what its reader had to assume,
    note: Option<String>,
    /// and the whole of it as PGN, to be sent back when it is written.
    origin: Option<String>,
}

impl TreeReply {
    /// `nodes` has the parent to report for each, and its node in `tree`.
    fn new(
        tree: &GameTree,
        nodes: impl Iterator<Item = (usize, usize)>,
        notation: Notation,
    ) -> Self {
        let rules = tree.main_line().start().rules();
        let describe =
            |(parent, node)| (parent, PositionReply::new(&tree.position(node), notation));
        Self {
            rules: rules.name(),
            labels: Labels::new(rules, notation),
            players: [None, None],
            nodes: nodes.map(describe).collect(),
            current: None,
            ending: None,
            note: None,
            origin: None,
        }
    }

    /// The nodes of the page's own `moves`, in their order.
    pub fn of_moves(start: Position, moves: &Moves, notation: Notation) -> Result<Self, Problem> {
        let (tree, nodes) = tree::build(start, moves)?;
        let parents = [0].into_iter().chain(moves.iter().map(|&(parent, _)| parent));
        Ok(Self::new(&tree, parents.zip(nodes), notation))
    }

    pub fn of_reading(Reading { record, note }: Reading, notation: Notation) -> Self {
        let nodes = (0..record.tree.len()).map(|node| (record.tree.parent(node), node));
        Self {
            players: record.players.0.clone(),
            current: record.focus,
            ending: record.ending(),
            note,
            origin: Some(record.to_string()),
            ..Self::new(&record.tree, nodes, notation)
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Analysis {
    depth: u32,
    nodes: u64,
    time_ms: u64,
    lines: Vec<LineReply>,
}

/// All for the side to move.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct LineReply {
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
#[cfg_attr(test, derive(ts_rs::TS))]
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
        let view = ReviewView { review, record: &Record::default(), notation };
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
