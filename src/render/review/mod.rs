//! A reviewed game as text, as JSON and as a web page.

mod html;

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
pub(crate) use html::page;
use serde_json::{Value, json};

use super::text::{self, DIM, paint};
use crate::{
    Mark, Outcome, notation,
    review::{Judgement, Review, ReviewedMove},
};

/// `12... e5??`
fn title(reviewed: &ReviewedMove) -> String {
    notation::numbered(&reviewed.position, reviewed.played.first_move())
        + reviewed.judgement().symbol()
}

fn accuracy(review: &Review, mark: Mark) -> String {
    review.accuracy(mark).map_or("n/a".into(), |accuracy| format!("{accuracy:.1}%"))
}

/// A sentence on the move that decided the game.
fn decision(review: &Review) -> String {
    review.deciding_move().map_or("No single move decided the game.".into(), |index| {
        let reviewed = &review.moves[index];
        let [before, after] = [&reviewed.best, &reviewed.played].map(|line| line.wdl().percent());
        let (title, mover, best) = (title(reviewed), reviewed.mover(), reviewed.best.first_move());
        format!("The deciding move was {title}, which took {mover} from {before:.0}% to {after:.0}%; {best} was best.")
    })
}

pub(crate) fn to_text(review: &Review) -> String {
    let mut out = paint(DIM, "move             score   for X  lost  judgement   best");
    for reviewed in &review.moves {
        let style = match reviewed.judgement() {
            Judgement::Best | Judgement::Good => Style::new(),
            Judgement::Inaccuracy => AnsiColor::Yellow.on_default(),
            Judgement::Mistake => AnsiColor::Magenta.on_default(),
            Judgement::Blunder => AnsiColor::Red.on_default().bold(),
        };
        let (score, chance) =
            (text::score(reviewed.played.score()), reviewed.chance_of(Mark::X, &reviewed.played));
        let (loss, judgement, best) =
            (reviewed.loss(), reviewed.judgement().name(), reviewed.best.first_move());
        let row = format!(
            "{:11}{score:>11} {chance:6.0}% {loss:5.1}  {judgement:10}  {best}",
            title(reviewed)
        );
        let _ = write!(out, "\n{}", paint(style, row));
    }
    let [x, o] = Mark::BOTH.map(|mark| {
        format!("{} {}", review.name(mark).replace(char::is_control, " "), accuracy(review, mark))
    });
    format!(
        "{out}\n\n{}\nAccuracy: {x}, {o}.\n{}",
        text::status(review.game.position()),
        decision(review)
    )
}

pub(crate) fn to_json(review: &Review) -> Value {
    let entry = |reviewed: &ReviewedMove| {
        json!({
            "move": reviewed.played.first_move().to_string(),
            "side": reviewed.mover().letter(),
            "best": reviewed.best.first_move().to_string(),
            "chance": reviewed.played.wdl().percent(),
            "loss": reviewed.loss(),
            "judgement": reviewed.judgement().name(),
        })
    };
    json!({
        "fen": review.game.start().to_string(),
        "rules": review.game.start().rules().name(),
        "result": review.game.position().outcome().map_or("none", Outcome::name),
        "moves": review.moves.iter().map(entry).collect::<Value>(),
        "accuracy": {"x": review.accuracy(Mark::X), "o": review.accuracy(Mark::O)},
        "deciding_move": review.deciding_move(),
    })
}
