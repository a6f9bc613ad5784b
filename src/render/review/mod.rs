//! A reviewed game as text, and as a web page.

mod html;

use anstyle::{AnsiColor, Style};

use super::text::{self, DIM, Printer, paint};
use crate::{
    game::{ByMark, Mark},
    notation::{self, Notation, diagram, printable},
    review::{Judgement, Review, ReviewedMove},
    search::Line,
};

/// A review, with all else that showing it needs.
pub(crate) struct ReviewView<'a> {
    pub review: &'a Review,
    pub players: &'a ByMark<Option<String>>,
    pub notation: Notation,
}

impl ReviewView<'_> {
    /// `Ada (X)`, or just `X`.
    fn name(&self, mark: Mark) -> String {
        let name = self.players[mark].as_deref();
        name.map_or(mark.to_string(), |name| format!("{} ({mark})", printable(name)))
    }

    fn printer(&self) -> Printer<'_> {
        Printer { position: self.review.game().start(), notation: self.notation }
    }

    fn first_move(&self, line: &Line) -> String {
        self.printer().moves(&[line.first_move()])
    }

    /// `12... e5??`
    fn title(&self, reviewed: &ReviewedMove) -> String {
        let number = notation::move_number(reviewed.position());
        format!("{number} {}{}", self.first_move(reviewed.played()), reviewed.judgement().symbol())
    }

    fn accuracy(&self, mark: Mark) -> String {
        self.review.accuracy(mark).map_or("n/a".into(), |accuracy| format!("{accuracy:.1}%"))
    }

    /// A sentence on the move that decided the game.
    fn decision(&self) -> String {
        let Some(index) = self.review.deciding_move() else {
            return "No single move decided the game.".into();
        };
        let reviewed = &self.review.moves()[index];
        format!(
            "The deciding move was {}, which took {} from {:.0}% to {:.0}%; {} was best.",
            self.title(reviewed),
            reviewed.mover(),
            reviewed.best().wdl().percent(),
            reviewed.played().wdl().percent(),
            self.first_move(reviewed.best())
        )
    }

    pub fn text(&self) -> String {
        let mut rows = vec![paint(DIM, "move             score   for X  lost  judgement   best")];
        rows.extend(self.review.moves().iter().map(|reviewed| self.row(reviewed)));
        let [x, o] = Mark::BOTH.map(|mark| format!("{} {}", self.name(mark), self.accuracy(mark)));
        let status = diagram::status(self.review.game().position(), self.notation);
        format!("{}\n\n{status}\nAccuracy: {x}, {o}.\n{}", rows.join("\n"), self.decision())
    }

    fn row(&self, reviewed: &ReviewedMove) -> String {
        let style = match reviewed.judgement() {
            Judgement::Best | Judgement::Good => Style::new(),
            Judgement::Inaccuracy => AnsiColor::Yellow.on_default(),
            Judgement::Mistake => AnsiColor::Magenta.on_default(),
            Judgement::Blunder => AnsiColor::Red.on_default().bold(),
        };
        let row = format!(
            "{:11}{:>11} {:6.0}% {:5.1}  {:10}  {}",
            self.title(reviewed),
            text::score(reviewed.played().score()),
            reviewed.chance_of(Mark::X, reviewed.played()),
            reviewed.loss(),
            reviewed.judgement().name(),
            self.first_move(reviewed.best())
        );
        paint(style, row)
    }
}
