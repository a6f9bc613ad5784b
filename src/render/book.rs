//! What a book knows of a position, as a table.

use super::text::{self, BOLD, DIM, Printer, paint};
use crate::{
    book::{BookMove, Canonical},
    search::{Score, Value},
};

/// The moves of a line that fit beside the table.
const MOVES_SHOWN: usize = 12;

/// The first `most` of `moves`, which come best first, with one of each set of mirror images.
pub(crate) fn table(printer: Printer, moves: &[BookMove], most: usize) -> String {
    let canonical = Canonical::of(printer.position);
    let mut distinct: Vec<&BookMove> = moves.iter().collect();
    distinct.dedup_by_key(|own| canonical.square(own.square));
    let mut rows = vec![paint(DIM, "book       score  positions  line")];
    rows.extend(distinct.iter().take(most).map(|own| row(printer, own)));
    if distinct.len() < moves.len() {
        rows.push(paint(DIM, "Each move stands for its mirror images too."));
    }
    rows.join("\n")
}

fn row(printer: Printer, own: &BookMove) -> String {
    let score = match own.score {
        Score::Centipawns(_) => text::score(own.score),
        Score::Win(_) => "proven win".into(),
        Score::Draw => "proven draw".into(),
        Score::Loss(_) => "proven loss".into(),
    };
    let square = paint(BOLD, format!("{:3}", printer.moves(&[own.square])));
    let line = printer.moves(&own.pv[..own.pv.len().min(MOVES_SHOWN)]);
    format!("{square} {score:>12} {:10}  {line}", own.positions)
}

/// A sentence on the position's value, and what it rests on.
pub(crate) fn verdict(printer: Printer, moves: &[BookMove], value: Option<Value>) -> String {
    let mover = printer.position.side_to_move();
    match (moves.first(), value) {
        (None, _) => "This position is not in the book.".into(),
        (Some(_), Some(_)) => format!("Value for {mover}: a proven {}.", Value::name(value)),
        (Some(best), None) => {
            format!(
                "Value for {mover}: {}, an estimate.",
                text::score(Score::Centipawns(best.score.centipawns()))
            )
        }
    }
}
