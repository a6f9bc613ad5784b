//! Text for a terminal. Colour only repeats what the letters say, so it can be stripped.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::{Board, Line, Mark, Position, Rules, Score, Square, notation};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
const PLAYABLE: Style = AnsiColor::Green.on_default().bold();

fn colour(mark: Mark) -> Style {
    match mark {
        Mark::X => AnsiColor::BrightRed.on_default().bold(),
        Mark::O => AnsiColor::BrightCyan.on_default().bold(),
    }
}

pub(crate) fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// The board and a line about it. The last move is in brackets and legal moves are `+`.
pub(crate) fn board(position: &Position) -> String {
    let is_classic = position.rules() == Rules::Classic;
    let width = position.rules().width();
    let boards_of = |rank: u8| {
        (0..width).step_by(3).filter_map(move |file| Square::at(file, rank)).map(Square::board)
    };
    let frame = |parts: Vec<String>, [left, middle, right]: [&str; 3]| {
        format!("  {}{}{}", paint(DIM, left), parts.join(&paint(DIM, middle)), paint(DIM, right))
    };
    let files = ["a  b  c", "d  e  f", "g  h  i"][..usize::from(width / 3)].join("   ");

    let mut text = format!("    {}\n", if is_classic { "0  1  2  x" } else { &files });
    for rank in (0..width).rev() {
        if rank % 3 == 2 {
            let corners =
                if rank == width - 1 { ["┌", "┬", "┐"] } else { ["├", "┼", "┤"] };
            let _ = writeln!(
                text,
                "{}",
                frame(boards_of(rank).map(|b| heading(position, b)).collect(), corners)
            );
        }
        let cells =
            |board: Board| (0..3).map(|i| cell(position, board.square(rank % 3 * 3 + i))).collect();
        let row = frame(boards_of(rank).map(cells).collect(), ["│"; 3]);
        let left = if is_classic { 2 - rank } else { rank + 1 };
        let _ = writeln!(text, "{left} {} {}", &row[2..], rank + 1);
    }
    let bottom = frame(boards_of(0).map(|_| paint(DIM, "─".repeat(9))).collect(), ["└", "┴", "┘"]);
    let corner = if is_classic { "y" } else { " " };
    text + &format!("{corner}{}\n    {files}\n{}", &bottom[1..], status(position))
}

/// The top edge of a small board, which says whether it is won, drawn or to be played in.
fn heading(position: &Position, board: Board) -> String {
    let (style, label) = match position.winner_of(board) {
        _ if position.rules() == Rules::Classic => (DIM, String::new()),
        Some(mark) => (colour(mark).invert(), format!(" {mark} won ")),
        None if position.is_closed(board) => (DIM.invert(), " drawn ".into()),
        None if position.playable_boards() & board.bit() != 0 => (PLAYABLE, " play ".into()),
        None => (DIM, String::new()),
    };
    paint(DIM, "─") + &paint(style, &label) + &paint(DIM, "─".repeat(8 - label.len()))
}

fn cell(position: &Position, square: Square) -> String {
    let is_closed = position.is_closed(square.board());
    match position.mark_at(square) {
        Some(mark) if position.last_move() == Some(square) => {
            paint(colour(mark).invert(), format!("[{mark}]"))
        }
        Some(mark) if is_closed && position.winner_of(square.board()) != Some(mark) => {
            paint(DIM, format!(" {mark} "))
        }
        Some(mark) => paint(colour(mark), format!(" {mark} ")),
        None if position.is_legal(square) => paint(PLAYABLE, " + "),
        None if is_closed => "   ".into(),
        None => paint(DIM, " · "),
    }
}

/// A square's name; in classic, after its `x,y`.
pub(crate) fn square(square: Square, rules: Rules) -> String {
    let (y, x) = notation::row_col(square, rules);
    if rules == Rules::Classic { format!("{x},{y} ({square})") } else { square.to_string() }
}

/// Whose move it is and where, or how the game ended.
pub(crate) fn status(position: &Position) -> String {
    let side = position.side_to_move();
    let last = position.last_move().map_or(String::new(), |last| {
        format!("{} played {}. ", !side, square(last, position.rules()))
    });
    last + &match (position.outcome(), position.forced_board()) {
        (Some(crate::Outcome::Draw), _) => "The game is drawn.".into(),
        (Some(outcome), _) => format!("{outcome}."),
        _ if position.rules() == Rules::Classic => format!("{side} to move."),
        (None, Some(board)) => format!("{side} to move in the {board} board."),
        (None, None) => format!("{side} to move in any open board."),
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

/// The first moves of a line, as many as fit beside a table.
pub(crate) fn variation(moves: &[Square]) -> String {
    notation::join(&moves[..moves.len().min(12)])
}

/// A table of candidate moves.
pub(crate) fn lines(lines: &[Line]) -> String {
    let mut text = paint(DIM, "move       score    win  draw  loss  line");
    for line in lines {
        let chances = match line.wdl() {
            _ if line.score().is_proven() => format!("{:^17}", "proven"),
            wdl => [wdl.win, wdl.draw, wdl.loss]
                .map(|share| format!("{:4.0}%", f64::from(share) / 10.0))
                .join(" "),
        };
        let (square, score) = (paint(BOLD, line.first_move()), score(line.score()));
        let _ = write!(text, "\n{square}  {score:>12}  {chances}  {}", variation(line.pv()));
    }
    text
}

/// The count for each move, and their sum.
pub(crate) fn perft(counts: &[(Square, u64)], depth: u32) -> String {
    let total = counts.iter().map(|(_, paths)| paths).sum::<u64>() + u64::from(depth == 0);
    let rows: String =
        counts.iter().map(|(square, paths)| format!("{square}: {paths}\n")).collect();
    format!("{rows}Nodes searched: {total}")
}
