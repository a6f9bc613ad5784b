//! Lists of moves, as people type or paste them.

use super::{
    Notation, ParseError, Problem, excerpt, foreign,
    squares::{from_board_cell, from_row_col},
};
use crate::game::{Game, Mark, Position, Rules, Square};

/// Stands among the words for any result.
pub(crate) const RESULT: &str = "*";

/// Plays the moves in the lower-case `words` from `start`. `on_word` is told how many have been
/// played after each word before the result.
pub(crate) fn read(
    start: Position,
    words: &[&str],
    notation: Notation,
    on_word: impl FnMut(usize),
) -> Result<Game, ParseError> {
    let end = words.iter().position(|&word| word == RESULT).unwrap_or(words.len());
    let mut reader = Reader { game: Game::new(start), notation, mark: None, digit: None };
    let read = reader.read_all(&words[..end], end < words.len(), on_word);
    read.map_err(|problem| ParseError::from(problem).after(&reader.game))?;
    if end + 1 < words.len() { Err(Problem::AfterResult.into()) } else { Ok(reader.game) }
}

/// A game so far, and the part of a move in coordinates that earlier words gave.
struct Reader {
    game: Game,
    notation: Notation,
    mark: Option<Mark>,
    digit: Option<char>,
}

impl Reader {
    fn rules(&self) -> Rules {
        self.game.start().rules()
    }

    fn read_all(
        &mut self,
        words: &[&str],
        has_result: bool,
        mut on_word: impl FnMut(usize),
    ) -> Result<(), Problem> {
        for (index, word) in words.iter().enumerate() {
            // PGN lets a move number go without its dots.
            let next = words.get(index + 1);
            let may_be_number = next.map_or(has_result, |next| self.whole_move(next).is_some());
            if !(may_be_number && self.is_move_number(word)) {
                self.word(word)?;
            }
            on_word(self.game.moves().len());
        }
        let half: String = self.mark.map(Mark::letter).into_iter().chain(self.digit).collect();
        if half.is_empty() { Ok(()) } else { Err(self.not_a_pair(&half)) }
    }

    /// Whether `word` is the number of the next move, counted from the empty board or the start.
    fn is_move_number(&self, word: &str) -> bool {
        let first_is_o = self.game.start().side_to_move() == Mark::O;
        let plies = [self.game.position().ply(), self.game.moves().len() + usize::from(first_is_o)];
        self.digit.is_none() && plies.iter().any(|ply| word.parse() == Ok(ply / 2 + 1))
    }

    /// The square, if `word` alone names one.
    fn whole_move(&self, word: &str) -> Option<Square> {
        match (self.notation, word.as_bytes()) {
            (Notation::BoardCell, &[board @ b'1'..=b'9', b'-', cell @ b'1'..=b'9']) => {
                from_board_cell(board - b'0', cell - b'0')
            }
            _ => word.parse().ok(),
        }
    }

    fn word(&mut self, word: &str) -> Result<(), Problem> {
        if let (Some(square), None) = (self.whole_move(word), self.digit) {
            return self.play(square);
        }
        match word.as_bytes() {
            _ if !word.is_ascii() => Err(Problem::not_a_square(word)),
            _ if self.notation == Notation::BoardCell => Err(Problem::NotBoardCell(excerpt(word))),
            _ if self.notation == Notation::Codingame || self.rules() == Rules::Classic => {
                self.coordinates(word)
            }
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
        let mark = word.chars().next().and_then(Mark::from_letter);
        if let (Some(mark), None, None) = (mark, self.mark, self.digit) {
            self.mark = Some(mark);
            rest = &word[1..];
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
            let (row, col) = if self.notation == Notation::Codingame { (a, b) } else { (b, a) };
            let square = from_row_col(row, col, self.rules());
            self.play(square.ok_or_else(|| self.not_a_pair(&format!("{a},{b}")))?)?;
        }
        Ok(())
    }

    fn not_a_pair(&self, text: &str) -> Problem {
        if self.notation == Notation::Codingame {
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
