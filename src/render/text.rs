//! Positions, searches and proofs, as coloured text for a terminal.

#[cfg(feature = "cli")]
use std::fmt::Display;

#[cfg(feature = "cli")]
use anstyle::{AnsiColor, Style};

#[cfg(feature = "cli")]
use crate::{
    game::Mark,
    notation::diagram::{Diagram, Ink},
    search::{Line, Report, Solution, Value},
};
use crate::{
    game::{Position, Rules, Square},
    notation::Notation,
    search::Score,
};

#[cfg(feature = "cli")]
pub(crate) const BOLD: Style = Style::new().bold();
#[cfg(feature = "cli")]
pub(crate) const DIM: Style = Style::new().dimmed();
/// The moves of a line that fit beside a table.
#[cfg(feature = "cli")]
const MOVES_SHOWN: usize = 12;

#[cfg(feature = "cli")]
pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

#[cfg(feature = "cli")]
fn style_of(ink: Ink) -> Style {
    match ink {
        Ink::Faint => DIM,
        Ink::Playable => AnsiColor::Green.on_default().bold(),
        Ink::Mark(Mark::X) => AnsiColor::BrightRed.on_default().bold(),
        Ink::Mark(Mark::O) => AnsiColor::BrightCyan.on_default().bold(),
        Ink::Highlight(mark) => style_of(Ink::Mark(mark)).invert(),
        Ink::DrawnBoard => DIM.invert(),
    }
}

/// `+0.35`, `win in 4`, `loss in 2` or `draw`.
pub(crate) fn score(score: Score) -> String {
    match score {
        Score::Centipawns(score) => format!("{:+.2}", f64::from(score) / 100.0),
        Score::Win(moves) => format!("win in {moves}"),
        Score::Loss(moves) => format!("loss in {moves}"),
        Score::Draw => "draw".into(),
    }
}

/// A FEN for people to copy. It tells the standard and the classic rules apart by itself.
pub(crate) fn fen_with_rules(position: &Position) -> String {
    match position.rules() {
        Rules::Codingame => format!("{position} {}", position.rules()),
        _ => position.to_string(),
    }
}

/// Writes about one position, in the notation that the user reads.
#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub position: &'a Position,
    pub notation: Notation,
}

impl Printer<'_> {
    #[cfg(feature = "cli")]
    pub fn board(self) -> String {
        let Self { position, notation } = self;
        Diagram { position, notation, paint: |ink, text| paint(style_of(ink), text) }.draw()
    }

    #[cfg(feature = "cli")]
    pub fn board_and_fen(self) -> String {
        format!("{}\n{}", self.board(), paint(DIM, fen_with_rules(self.position)))
    }

    pub fn moves(self, moves: &[Square]) -> String {
        self.notation.join(moves, self.position.rules())
    }

    /// The first moves of a line.
    #[cfg(feature = "cli")]
    pub fn variation(self, line: &Line) -> String {
        self.moves(&line.pv()[..line.pv().len().min(MOVES_SHOWN)])
    }

    #[cfg(feature = "cli")]
    pub fn depth_heading() -> String {
        paint(DIM, "depth      score       nodes     time  line")
    }

    /// The best line of a search that is under way.
    #[cfg(feature = "cli")]
    pub fn depth_row(self, report: &Report) -> String {
        let best = &report.lines()[0];
        format!(
            "{:5} {:>10} {:11} {:7.2}s  {}",
            report.depth(),
            score(best.score()),
            report.nodes(),
            report.time().as_secs_f64(),
            self.variation(best)
        )
    }

    /// A table of the candidate moves, and a sentence on the best.
    #[cfg(feature = "cli")]
    pub fn report(self, report: &Report) -> String {
        let mut rows = vec![paint(DIM, "move       score    win  draw  loss  line")];
        rows.extend(report.lines().iter().map(|line| self.line_row(line)));
        format!(
            "{}\n\nBest move for {}: {} (depth {}, {} nodes, {:.2} s)",
            rows.join("\n"),
            self.position.side_to_move(),
            paint(BOLD, self.moves(report.best_move().as_slice())),
            report.depth(),
            report.nodes(),
            report.time().as_secs_f64()
        )
    }

    #[cfg(feature = "cli")]
    fn line_row(self, line: &Line) -> String {
        let wdl = line.wdl();
        // Certainty is kept for proofs.
        let percents = [wdl.win, wdl.draw, wdl.loss]
            .map(|share| format!("{:4.0}%", f64::from(share.min(990)) / 10.0));
        let chances =
            if line.score().is_proven() { format!("{:^17}", "proven") } else { percents.join(" ") };
        let square = paint(BOLD, format!("{:3}", self.moves(&[line.first_move()])));
        format!("{square} {:>12}  {chances}  {}", score(line.score()), self.variation(line))
    }

    #[cfg(feature = "cli")]
    pub fn solution(self, solution: &Solution) -> String {
        let mut lines = vec![format!(
            "Value for {}: {} ({} nodes, {:.2} s)",
            self.position.side_to_move(),
            paint(BOLD, Value::name(solution.value())),
            solution.nodes(),
            solution.time().as_secs_f64()
        )];
        if !solution.line().is_empty() {
            lines.push(format!("Line: {}", self.moves(solution.line())));
        }
        for value in [Some(Value::Win), Some(Value::Draw), Some(Value::Loss), None] {
            let moves = solution.moves().iter().filter(|(_, own)| *own == value);
            let squares: Vec<Square> = moves.map(|&(square, _)| square).collect();
            if !squares.is_empty() {
                lines.push(format!("{:>9}: {}", Value::name(value), self.moves(&squares)));
            }
        }
        lines.join("\n")
    }
}
