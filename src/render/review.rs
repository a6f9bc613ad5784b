//! A reviewed game in words.

#[cfg(feature = "cli")]
use anstyle::{AnsiColor, Style};

use super::text::{self, Printer};
#[cfg(feature = "cli")]
use super::text::{DIM, paint};
#[cfg(feature = "cli")]
use crate::notation::{diagram, printable};
use crate::{
    game::Mark,
    notation::{self, Notation},
    records::Record,
    review::{Judgement, Review, ReviewedMove},
    search::{Line, Score},
};

/// A review, with all else that showing it needs.
pub(crate) struct ReviewView<'a> {
    pub review: &'a Review,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub record: &'a Record,
    pub notation: Notation,
}

impl ReviewView<'_> {
    /// `Ada (X)`, or just `X`.
    #[cfg(feature = "cli")]
    pub(super) fn name(&self, mark: Mark) -> String {
        let name = self.record.player(mark);
        name.map_or(mark.to_string(), |name| format!("{} ({mark})", printable(name)))
    }

    pub fn accuracy(&self, mark: Mark) -> String {
        self.review.accuracy(mark).map_or("n/a".into(), |accuracy| format!("{accuracy:.1}%"))
    }

    /// A sentence on the move that decided the game.
    pub fn decision(&self) -> String {
        let Some(index) = self.review.deciding_move() else {
            return "No single move decided the game.".into();
        };
        let reviewed = &self.review.moves()[index];
        format!(
            "The deciding move was {}, which took {} from {} to {}; {}.",
            title(reviewed, self.notation),
            reviewed.mover(),
            standing(reviewed.best()),
            standing(reviewed.played()),
            preference(reviewed, self.notation)
        )
    }

    /// How the game ended, or else whose move it is.
    #[cfg(feature = "cli")]
    pub fn ending(&self) -> String {
        let status = || diagram::status(self.review.game().position(), self.notation);
        self.record.ending().unwrap_or_else(status)
    }

    #[cfg(feature = "cli")]
    pub fn text(&self) -> String {
        let mut rows = vec![paint(DIM, "move             score   for X  lost  judgement   best")];
        rows.extend(self.review.moves().iter().map(|reviewed| self.row(reviewed)));
        let [x, o] = Mark::BOTH.map(|mark| format!("{} {}", self.name(mark), self.accuracy(mark)));
        let status = self.ending();
        format!("{}\n\n{status}\nAccuracy: {x}, {o}.\n{}", rows.join("\n"), self.decision())
    }

    #[cfg(feature = "cli")]
    fn row(&self, reviewed: &ReviewedMove) -> String {
        let style = match reviewed.judgement() {
            Judgement::Best | Judgement::Good => Style::new(),
            Judgement::Inaccuracy => AnsiColor::Yellow.on_default(),
            Judgement::Mistake => AnsiColor::Magenta.on_default(),
            Judgement::Blunder => AnsiColor::Red.on_default().bold(),
        };
        let about = if reviewed.played().score().is_proven() { "" } else { "~" };
        let chance = format!(
            "{about}{:.0}%",
            rounded(reviewed.played(), reviewed.chance_of(Mark::X, reviewed.played()))
        );
        let row = format!(
            "{:11}{:>11} {chance:>7} {:5.1}  {:10}  {}",
            title(reviewed, self.notation),
            text::score(reviewed.played().score()),
            reviewed.loss(),
            reviewed.judgement().name(),
            best_move(reviewed, self.notation)
        );
        let reasons = reviewed
            .explain(self.notation)
            .into_iter()
            .map(|reason| format!("\n    {}", reason.text));
        paint(style, row) + &reasons.collect::<String>()
    }
}

/// `12... e5??`
pub(super) fn title(reviewed: &ReviewedMove, notation: Notation) -> String {
    let position = reviewed.position();
    let played = notation.write(reviewed.played().first_move(), position.rules());
    format!("{} {played}{}", notation::move_number(position), reviewed.judgement().symbol())
}

fn best_move(reviewed: &ReviewedMove, notation: Notation) -> String {
    notation.write(reviewed.best().first_move(), reviewed.position().rules())
}

/// A chance of `line` in whole percent. Certainty is kept for proofs.
fn rounded(line: &Line, percent: f64) -> f64 {
    if line.score().is_proven() { percent } else { percent.round().clamp(1.0, 99.0) }
}

/// `a proven win`, or `about 62%`.
fn standing(line: &Line) -> String {
    match line.score() {
        Score::Centipawns(_) => format!("about {}%", rounded(line, line.wdl().percent())),
        Score::Win(_) => "a proven win".into(),
        Score::Draw => "a proven draw".into(),
        Score::Loss(_) => "a proven loss".into(),
    }
}

/// Names the better move, as surely as it is known.
fn preference(reviewed: &ReviewedMove, notation: Notation) -> String {
    let best = best_move(reviewed, notation);
    match reviewed.best().score() {
        Score::Win(_) => format!("{best} wins"),
        Score::Draw => format!("{best} holds the draw"),
        _ => format!("{best} looks better"),
    }
}

/// `X goes from about 62% to a proven loss`
pub(crate) fn cost(reviewed: &ReviewedMove) -> String {
    let [before, after] = [reviewed.best(), reviewed.played()].map(standing);
    format!("{} goes from {before} to {after}", reviewed.mover())
}

/// What a move did to its player's chance, what was better, and how it is punished.
pub(crate) fn comment(reviewed: &ReviewedMove, notation: Notation) -> String {
    let mover = reviewed.mover();
    let best = best_move(reviewed, notation);
    let after = standing(reviewed.played());
    if reviewed.judgement() == Judgement::Best {
        return format!("{mover} has {after}.");
    }
    if reviewed.is_proven() && !reviewed.is_error() {
        return format!(
            "{mover} keeps {after}; {best} is a {}.",
            text::score(reviewed.best().score())
        );
    }
    if reviewed.is_within_noise() {
        return format!("{mover} has {after}. The search cannot tell this move from {best}.");
    }
    let preference = preference(reviewed, notation);
    let mut comment = format!("{}; {preference}.", cost(reviewed));
    let replies = &reviewed.played().pv()[1..];
    if reviewed.is_error() && !replies.is_empty() {
        let printer = Printer { position: reviewed.position(), notation };
        let replies = printer.moves(&replies[..replies.len().min(5)]);
        comment += &format!(" The refutation: {replies}.");
    }
    comment
}

/// The same, and then why.
#[cfg(feature = "cli")]
pub(crate) fn comment_and_reasons(reviewed: &ReviewedMove, notation: Notation) -> String {
    // The comment has the line already.
    let reasons = reviewed.explain(notation).into_iter().map(|reason| match reason.kind {
        "line" => "There is no simple reason.".into(),
        _ => reason.text,
    });
    [comment(reviewed, notation)].into_iter().chain(reasons).collect::<Vec<_>>().join(" ")
}
