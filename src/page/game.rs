//! A [`Record`] as the page holds and stores it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{BoardError, line, square};
use crate::{
    game::{ByMark, Mark, Outcome, Position, Rules},
    notation::Problem,
    records::{GameTree, Reason, Record},
};

const OUTCOMES: [Outcome; 3] = [Outcome::Win(Mark::X), Outcome::Win(Mark::O), Outcome::Draw];

/// Node 0 is the start, and node *n* follows the *n*th of `moves`. Browsers have stored these, so a
/// field can be added, but none changed.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub(super) struct GameData {
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
    #[cfg_attr(test, ts(type = "string"))]
    pub rules: Rules,
    /// Where it begins, unless that is the empty board.
    #[cfg_attr(test, ts(optional = false))]
    fen: Option<String>,
    /// Each as the node that it is played at, and its square.
    moves: Vec<(usize, u8)>,
    /// The first so many are the main line. Any that go on from its end are a variation.
    plies: usize,
    annotations: BTreeMap<String, Annotation>,
    players: [Option<String>; 2],
    /// `x`, `o` or `draw`.
    #[cfg_attr(test, ts(optional = false))]
    result: Option<String>,
    #[cfg_attr(test, ts(type = "string"))]
    reason: Reason,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening_plies: Option<usize>,
    /// Those that no other field stands for.
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    tags: BTreeMap<String, String>,
}

/// All that is known of one node beyond its move.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub(super) struct Annotation {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    starting_comments: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    glyphs: Vec<u16>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    comments: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    time_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    score: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    message: Option<String>,
}

impl Annotation {
    fn of(record: &Record, node: usize) -> Self {
        let said = record.tree.annotation(node).cloned().unwrap_or_default();
        let ply = node.checked_sub(1).filter(|&ply| ply < record.tree.end());
        Self {
            starting_comments: said.starting_comments,
            glyphs: said.glyphs,
            comments: said.comments,
            time_ms: ply.and_then(|ply| record.times_ms.get(ply).copied()),
            score: ply.and_then(|ply| *record.scores.get(ply)?),
            message: ply.and_then(|ply| record.messages.get(ply)?.clone()),
        }
    }
}

pub(super) fn outcome(name: Option<&str>) -> Option<Outcome> {
    OUTCOMES.into_iter().find(|outcome| Some(outcome.name()) == name)
}

fn disorder() -> Problem {
    Problem::Malformed("game", "its moves are out of order".into())
}

impl From<Record> for GameData {
    fn from(record: Record) -> Self {
        let (tree, end) = (&record.tree, record.tree.end());
        let mut moves: Vec<(usize, u8)> = Vec::new();
        let mut annotations = BTreeMap::new();
        // The number here of each node of the tree.
        let mut places = Vec::new();
        for node in 0..tree.len() {
            let annotation = Annotation::of(&record, node);
            let is_bare = annotation == Annotation::default();
            if node > 0 {
                let square = tree.main_line().moves().get(node - 1).copied();
                let square = square.or_else(|| tree.position(node).last_move());
                let step = (places[tree.parent(node)], square.map_or(0, |own| own.index() as u8));
                let has_sequel = node > end && tree.children(node).next().is_some();
                if has_sequel && is_bare && step == moves[end - 1] {
                    places.push(end);
                    continue;
                }
                moves.push(step);
            }
            places.push(moves.len());
            annotations.extend((!is_bare).then(|| (moves.len().to_string(), annotation)));
        }
        let game = record.game();
        Self {
            rules: game.start().rules(),
            fen: (!game.is_from_start()).then(|| game.start().to_string()),
            moves,
            plies: end,
            annotations,
            players: record.players.0,
            result: record.result.map(|outcome| outcome.name().into()),
            reason: record.reason,
            detail: record.detail,
            round: record.round,
            opening_plies: record.opening_plies,
            tags: record.other_tags,
        }
    }
}

impl GameData {
    /// The record, and its node for each node here.
    pub fn record(&self) -> Result<(Record, Vec<usize>), BoardError> {
        let (mut tree, nodes) = self.tree()?;
        let end = tree.end();
        let mut main = vec![None; end];
        for (place, own) in &self.annotations {
            let node = place.parse().ok().and_then(|place: usize| nodes.get(place));
            let node = *node.ok_or_else(disorder)?;
            let annotation = tree.annotate(node);
            annotation.starting_comments.clone_from(&own.starting_comments);
            annotation.glyphs.clone_from(&own.glyphs);
            annotation.comments.clone_from(&own.comments);
            if (1..=end).contains(&node) {
                main[node - 1] = Some(own);
            }
        }
        let has_times = main.iter().flatten().any(|own| own.time_ms.is_some());
        let times = main.iter().map(|&own| own.and_then(|own| own.time_ms).unwrap_or(0));
        let on_the_board = tree.main_line().position().outcome();
        let result = on_the_board.or(outcome(self.result.as_deref()));
        let record = Record {
            players: ByMark(self.players.clone()),
            result,
            reason: if result == on_the_board { Reason::Normal } else { self.reason },
            detail: self.detail.clone(),
            round: self.round,
            opening_plies: self.opening_plies.map(|plies| plies.min(end)),
            times_ms: times.filter(|_| has_times).collect(),
            scores: main.iter().map(|&own| own?.score).collect(),
            messages: main.iter().map(|&own| own?.message.clone()).collect(),
            other_tags: self.tags.clone(),
            focus: None,
            tree,
        };
        Ok((record, nodes))
    }

    /// PGN can go on from the end of the main line only in a variation that repeats its last move,
    /// and not at all where there is none. There, the first line becomes the main one.
    fn tree(&self) -> Result<(GameTree, Vec<usize>), BoardError> {
        let start = match &self.fen {
            Some(fen) => Position::from_fen(fen, self.rules)?,
            None => Position::new(self.rules),
        };
        let chain = self.moves.iter().enumerate().take_while(|(place, step)| step.0 == *place);
        let chain: Vec<u8> = chain.map(|(_, step)| step.1).collect();
        let end = if self.plies == 0 { chain.len() } else { self.plies };
        let mut tree = GameTree::new(line(start, chain.get(..end).ok_or_else(disorder)?)?);

        let mut nodes: Vec<usize> = (0..=end).collect();
        let mut repeat = None;
        for &(parent, index) in &self.moves[end..] {
            let mut parent = *nodes.get(parent).ok_or_else(disorder)?;
            if parent == end {
                parent = match repeat {
                    Some(node) => node,
                    None => *repeat.insert(tree.add(end - 1, square(chain[end - 1])?)?),
                };
            }
            nodes.push(tree.add(parent, square(index)?)?);
        }
        Ok((tree, nodes))
    }
}
