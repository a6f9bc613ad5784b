//! Lists of moves, as people type or paste them.

use std::fmt::Write;

use super::{ParseError, Problem, excerpt, foreign, pgn};
use crate::game::{Game, Mark, Position, Rules, Square};

/// A square as CodinGame writes it: the row and the column from the top left.
pub(crate) fn row_col(square: Square, rules: Rules) -> (u8, u8) {
    (rules.width() - 1 - square.rank(), square.file())
}

/// The square at a row and a column from the top left.
pub(crate) fn from_row_col(row: u8, col: u8, rules: Rules) -> Option<Square> {
    Square::at(col, (rules.width() - 1).checked_sub(row)?).filter(|_| col < rules.width())
}

/// `e5 d6 b8`
pub(crate) fn join(moves: &[Square]) -> String {
    let mut text = String::with_capacity(3 * moves.len());
    for square in moves {
        let _ = write!(text, "{square} ");
    }
    text.pop();
    text
}

/// `3. b8` for a move of X in `position`, and `3... b8` for a move of O.
pub(crate) fn numbered(position: &Position, square: Square) -> String {
    let dots = if position.side_to_move() == Mark::X { "." } else { "..." };
    format!("{}{dots} {square}", position.ply() / 2 + 1)
}

/// Plays the moves in the lower-case `words` from `start`.
pub(super) fn read<'a>(
    start: Position,
    words: impl Iterator<Item = &'a str>,
    row_col: bool,
) -> Result<Game, ParseError> {
    let mut reader = Reader { game: Game::new(start), row_col, mark: None, digit: None };
    let mut words = words.filter(|&word| word != "moves");
    let mut read_all = || {
        for word in words.by_ref().take_while(|word| !pgn::is_result(word)) {
            reader.word(strip_decoration(word))?;
        }
        if reader.mark.is_some() || reader.digit.is_some() {
            let half: String =
                reader.mark.map(Mark::letter).into_iter().chain(reader.digit).collect();
            return Err(reader.not_a_pair(&half));
        }
        Ok(())
    };
    if let Err(problem) = read_all() {
        let (number, mover) =
            (reader.game.moves().len() + 1, reader.game.position().side_to_move());
        return Err(ParseError::from(problem).at_move(number, mover));
    }
    words.next().map_or(Ok(reader.game), |_| Err(Problem::AfterResult.into()))
}

/// Drops a move number in front (`12.`, `12...`) and a judgement behind (`?!`, `$2`).
pub(super) fn strip_decoration(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_decimal = matches!(word.as_bytes(), [_, b'.', b'0'..=b'9']);
    let word =
        if rest.starts_with('.') && !is_decimal { rest.trim_start_matches('.') } else { word };
    let glyph = word.split_once('$').filter(|(_, number)| number.parse::<u8>().is_ok());
    glyph.map_or(word, |(word, _)| word).trim_end_matches(['!', '?', '+', '#', '.'])
}

/// A game so far, and the part of a move in coordinates that earlier words gave.
struct Reader {
    game: Game,
    row_col: bool,
    mark: Option<Mark>,
    digit: Option<char>,
}

impl Reader {
    fn rules(&self) -> Rules {
        self.game.start().rules()
    }

    fn word(&mut self, word: &str) -> Result<(), Problem> {
        if let (Ok(square), None) = (word.parse(), self.digit) {
            return self.play(square);
        }
        match word.as_bytes() {
            [] => Ok(()),
            _ if self.row_col || self.rules() == Rules::Classic => self.coordinates(word),
            [b'x' | b'o', b'0'..=b'9', ..] => {
                let actions = foreign::read_actions(word)
                    .ok_or_else(|| Problem::NotActions(excerpt(word)))?;
                actions.into_iter().try_for_each(|(mark, square)| {
                    self.mark = Some(mark);
                    self.play(square)
                })
            }
            [b'0'..=b'9']
            | [b'0'..=b'9', b'0'..=b'9']
            | [b'0'..=b'9', b'-' | b':', b'0'..=b'9'] => {
                Err(Problem::AmbiguousDigits(excerpt(word)))
            }
            _ => Err(Problem::NotASquare(excerpt(word))),
        }
    }

    /// A mark and two digits may each come as a word, or together: `x01`, `x 0,1`, `0 1`.
    fn coordinates(&mut self, word: &str) -> Result<(), Problem> {
        let mut rest = word;
        if let (Some(mark), None, None) =
            (word.chars().next().and_then(Mark::from_letter), self.mark, self.digit)
        {
            (self.mark, rest) = (Some(mark), &word[1..]);
        }
        if let (Ok(square), None) = (rest.parse(), self.digit) {
            return self.play(square);
        }
        if rest.len() > 2 || !rest.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.not_a_pair(word));
        }
        for second in rest.chars() {
            let Some(first) = self.digit.take() else {
                self.digit = Some(second);
                continue;
            };
            let [a, b] = [first, second].map(|digit| digit as u8 - b'0');
            let (row, col) = if self.row_col { (a, b) } else { (b, a) };
            let square = from_row_col(row, col, self.rules());
            self.play(square.ok_or_else(|| self.not_a_pair(&format!("{a},{b}")))?)?;
        }
        Ok(())
    }

    fn not_a_pair(&self, text: &str) -> Problem {
        if self.row_col {
            Problem::NotRowCol(excerpt(text))
        } else {
            Problem::NotAClassicMove(excerpt(text))
        }
    }

    /// Plays `square`. On an empty board, a named mark says who starts.
    fn play(&mut self, square: Square) -> Result<(), Problem> {
        match self.mark.take() {
            Some(mark) if self.game.position().ply() == 0 => {
                self.game = Game::new(Position::started_by(mark, self.rules()));
            }
            Some(mark)
                if mark != self.game.position().side_to_move()
                    && !self.game.position().is_over() =>
            {
                return Err(Problem::WrongMark(mark));
            }
            _ => {}
        }
        Ok(self.game.play(square)?)
    }
}
