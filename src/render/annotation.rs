//! A review written into the record of its game, beside whatever that says already.

use super::review::{self, ReviewView};
use crate::{
    game::Mark,
    notation::{Notation, token},
    records::{GameTree, Record},
    review::{Review, ReviewedMove},
};

/// The most moves of a better line that are given.
const LINE_PLIES: usize = 8;

/// `record` with a glyph, a comment and the better line for each error, and a verdict at the end.
pub(crate) fn annotated(record: &Record, review: &Review) -> Record {
    let mut record = record.clone();
    for (ply, reviewed) in review.moves().iter().enumerate() {
        if let Some((glyph, _)) = token::strip_judgement(reviewed.judgement().symbol()) {
            add_error(&mut record.tree, ply, reviewed, glyph);
        }
    }
    let view = ReviewView { review, record: &record, notation: Notation::Names };
    let [x, o] = Mark::BOTH.map(|mark| view.accuracy(mark));
    let verdict = format!("Accuracy: X {x}, O {o}. {}", view.decision());
    let end = record.tree.end();
    add_once(&mut record.tree.annotate(end).comments, verdict);
    record.other_tags.entry("Annotator".into()).or_insert_with(|| "Ninefold".into());
    record
}

fn add_error(tree: &mut GameTree, ply: usize, reviewed: &ReviewedMove, glyph: u16) {
    let annotation = tree.annotate(ply + 1);
    add_once(&mut annotation.glyphs, glyph);
    add_once(&mut annotation.comments, review::comment_and_reasons(reviewed, Notation::Names));
    // A tree that is full goes without the rest of the line.
    let mut line = reviewed.best().pv().iter().take(LINE_PLIES);
    line.try_fold(ply, |node, &square| {
        tree.child(node, square).or_else(|| tree.add(node, square).ok())
    });
}

/// A game that is reviewed again does not get the same remarks twice.
fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
