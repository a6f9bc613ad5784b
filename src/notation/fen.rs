//! FEN: the rows from the top, the side to move, the move number and the last move.

use std::fmt::{self, Write};

use super::{Problem, excerpt};
use crate::game::{Bitboard, ByMark, Mark, Position, Rules, Setup, Square};

fn malformed(why: String) -> Problem {
    Problem::Malformed("FEN", why)
}

/// Reads a FEN, whose first field is `rows` and whose other three come from `fields`.
pub(super) fn read<'a>(
    rows: &str,
    fields: &mut impl Iterator<Item = &'a str>,
    rules: Option<Rules>,
) -> Result<Position, Problem> {
    let mut field = || fields.next().filter(|&word| word != "moves");
    let (Some(side), Some(number), Some(last)) = (field(), field(), field()) else {
        let why = "it needs four fields: the rows, the side to move, the move number and the last \
                   move (the three-field form of some sites lists small boards, not rows)";
        return Err(malformed(why.into()));
    };
    let rules = match (rows.split('/').count(), rules) {
        (3, None) => Rules::Classic,
        (9, None) => Rules::Standard,
        (count, Some(rules)) if count == usize::from(rules.width()) => rules,
        (count @ (3 | 9), Some(rules)) => return Err(Problem::WrongSize(count as u8, rules)),
        (count, _) => {
            return Err(malformed(format!("it has {count} rows, not 9 (or 3 for classic)")));
        }
    };
    let marks = read_rows(rows, rules.width())?;
    let Some(side) = side.parse().ok().and_then(Mark::from_letter) else {
        return Err(malformed(format!("the side to move is {}, not x or o", excerpt(side))));
    };
    if number.parse::<u32>().is_err() {
        return Err(malformed(format!("the move number {} is not a number", excerpt(number))));
    }
    let last_move = match last {
        "0000" | "-" => None,
        _ => Some(last.parse().map_err(|_| {
            malformed(format!("the last move {} is not a square or 0000", excerpt(last)))
        })?),
    };
    Ok(Setup { marks, side, last_move, rules }.validate()?)
}

fn read_rows(rows: &str, width: u8) -> Result<ByMark<Bitboard>, Problem> {
    let mut marks = ByMark::<Bitboard>::default();
    for (row, rank) in rows.split('/').zip((0..width).rev()) {
        let mut file: u8 = 0;
        for letter in row.chars() {
            let squares = match (Mark::from_letter(letter), letter) {
                (Some(mark), _) => {
                    let bit = Square::at(file, rank).map(Square::bit).unwrap_or_default();
                    marks[mark] = marks[mark] | bit;
                    1
                }
                (None, '1'..='9') => letter as u8 - b'0',
                _ => {
                    return Err(malformed(format!(
                        "{letter:?} in rank {} is not x, o or 1 to 9",
                        rank + 1
                    )));
                }
            };
            file = file.saturating_add(squares);
        }
        if file != width {
            return Err(malformed(format!("rank {} has {file} squares, not {width}", rank + 1)));
        }
    }
    Ok(marks)
}

impl fmt::Display for Position {
    /// Writes the FEN.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.rules().width();
        for rank in (0..width).rev() {
            let mut gap = 0;
            for file in 0..width {
                let mark = Square::at(file, rank).and_then(|square| self.mark_at(square));
                gap += u8::from(mark.is_none());
                if gap > 0 && (mark.is_some() || file + 1 == width) {
                    f.write_char(char::from(b'0' + std::mem::take(&mut gap)))?;
                }
                mark.map_or(Ok(()), |mark| f.write_char(mark.letter()))?;
            }
            f.write_char(if rank > 0 { '/' } else { ' ' })?;
        }
        write!(f, "{} {} ", self.side_to_move().letter(), self.ply() / 2 + 1)?;
        match self.last_move() {
            Some(square) => square.fmt(f),
            None => f.write_str("0000"),
        }
    }
}
