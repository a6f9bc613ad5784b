//! A position as an SVG picture.

use std::fmt::Write;

#[cfg(feature = "cli")]
use crate::search::Line;
use crate::{
    game::{Board, Mark, Position, Rules, Square},
    notation::Notation,
};

const CELL: u32 = 48;
/// Between two small boards.
const GAP: u32 = 10;
/// Round the grid, for the coordinates.
const MARGIN: u32 = 26;
const INK: &str = "#5b6472";
const GREEN: &str = "#188a4a";

const fn colour(mark: Mark) -> &'static str {
    match mark {
        Mark::X => "#d1453b",
        Mark::O => "#2470c8",
    }
}

/// A few letters of our own on a square, such as a winning chance. The best stands out.
#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub text: String,
    pub is_best: bool,
}

/// Each candidate's winning chance, for its square.
#[cfg(feature = "cli")]
pub(crate) fn chances(lines: &[Line]) -> Vec<(Square, Note)> {
    let note = |(line, rank): (&Line, usize)| {
        let text = match (line.score().is_proven(), line.wdl()) {
            (false, wdl) => format!("{:.0}%", wdl.percent().clamp(1.0, 99.0)),
            (true, wdl) if wdl.win > 0 => "win".into(),
            (true, wdl) if wdl.draw > 0 => "draw".into(),
            (true, _) => "loss".into(),
        };
        (line.first_move(), Note { text, is_best: rank == 0 })
    };
    lines.iter().zip(0..).map(note).collect()
}

/// Where the file or row with this number, from the left or the top, begins.
fn offset(number: u8) -> u32 {
    MARGIN + u32::from(number) * CELL + u32::from(number / 3) * GAP
}

struct Canvas {
    text: String,
    width: u8,
}

impl Canvas {
    /// The top left corner of a square.
    fn corner(&self, square: Square) -> (u32, u32) {
        (offset(square.file()), offset(self.width - 1 - square.rank()))
    }

    fn rect(&mut self, (x, y): (u32, u32), size: u32, inset: u32, paint: &str) {
        let (x, y, size) = (x + inset, y + inset, size - 2 * inset);
        let _ = write!(
            self.text,
            r#"<rect x="{x}" y="{y}" width="{size}" height="{size}" rx="6" {paint}/>"#
        );
    }

    fn label(&mut self, (x, y): (u32, u32), fill: &str, text: &str) {
        let _ = write!(self.text, r#"<text x="{x}" y="{}" fill="{fill}">{text}</text>"#, y + 5);
    }

    /// A cross or a nought that fills a box of this size.
    fn mark(&mut self, (x, y): (u32, u32), size: u32, mark: Mark, opacity: f32) {
        let x = x + size / 2;
        let y = y + size / 2;
        let arm = size * 9 / 40;
        let shape = match mark {
            Mark::X => {
                format!(r#"path d="M{} {}l{2} {2}m0 -{2}l-{2} {2}""#, x - arm, y - arm, 2 * arm)
            }
            Mark::O => format!(r#"circle cx="{x}" cy="{y}" r="{}""#, size / 4),
        };
        let stroke = colour(mark);
        let width = size / 10 + 1;
        let _ = write!(
            self.text,
            r#"<{shape} stroke="{stroke}" stroke-width="{width}" opacity="{opacity}"/>"#
        );
    }

    fn board(&mut self, position: &Position, board: Board) {
        let corner = self.corner(board.square(6));
        let is_classic = position.rules() == Rules::Classic;
        let is_playable = position.playable_boards() & board.bit() != 0;
        let fill = match position.winner_of(board) {
            Some(Mark::X) => "#fbe3e0",
            Some(Mark::O) => "#deebfa",
            None if position.is_closed(board) => "#dfe2e6",
            None if is_playable => "#e6f6ea",
            None => "#ffffff",
        };
        let (stroke, width) = if is_playable { (GREEN, 2.5) } else { ("#b9bfc8", 1.5) };
        self.rect(
            corner,
            3 * CELL,
            0,
            &format!(r#"fill="{fill}" stroke="{stroke}" stroke-width="{width}""#),
        );
        for step in [CELL, 2 * CELL] {
            let (x, y) = corner;
            let length = 3 * CELL - 12;
            let _ = write!(
                self.text,
                r##"<path d="M{} {}v{length}M{} {}h{length}" stroke="#ccd1d8"/>"##,
                x + step,
                y + 6,
                x + 6,
                y + step
            );
        }
        for square in (0..9).map(|cell| board.square(cell)) {
            let is_last = position.last_move() == Some(square);
            if is_last {
                self.rect(self.corner(square), CELL, 3, r##"fill="#ffdf7e""##);
            }
            if let Some(mark) = position.mark_at(square) {
                let is_faded = position.is_closed(board) && !is_last && !is_classic;
                self.mark(self.corner(square), CELL, mark, if is_faded { 0.25 } else { 1.0 });
            }
        }
        if let Some(mark) = position.winner_of(board).filter(|_| !is_classic) {
            self.mark(corner, 3 * CELL, mark, 0.7);
        }
    }

    fn note(&mut self, square: Square, note: &Note) {
        let (x, y) = self.corner(square);
        if note.is_best {
            self.rect((x, y), CELL, 3, &format!(r#"fill="{GREEN}""#));
        }
        let fill = if note.is_best { "#ffffff" } else { "#222933" };
        self.label((x + CELL / 2, y + CELL / 2), fill, &note.text);
    }
}

/// The board with its coordinates. Playable boards are green and the last move is yellow.
pub(crate) fn board(position: &Position, notation: Notation, notes: &[(Square, Note)]) -> String {
    let width = position.rules().width();
    let size = offset(width - 1) + CELL + MARGIN;
    let text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}" width="{size}" height="{size}" role="img" fill="none" stroke-linecap="round" font-family="sans-serif" font-size="15" text-anchor="middle"><title>{position}</title>"#
    );
    let mut canvas = Canvas { text, width };
    canvas.rect((0, 0), size, 0, r##"fill="#f5f6f8""##);
    for number in 0..width {
        let (file, rank) = notation.axes(number, position.rules());
        canvas.label((offset(number) + CELL / 2, size - MARGIN / 2), INK, &file);
        canvas.label((MARGIN / 2, offset(width - 1 - number) + CELL / 2), INK, &rank);
    }
    for board in Board::all().take(usize::from(width / 3).pow(2)) {
        canvas.board(position, board);
    }
    for (square, note) in notes {
        canvas.note(*square, note);
    }
    canvas.text + "</svg>\n"
}
