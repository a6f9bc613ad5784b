//! The notations of uttt.ai, of uttt.org and of nelhage/ultimattt.
//!
//! All list the boards, and the cells within each, in reading order from the top left. All give
//! the forced board instead of the last move.

use super::{ParseError, Problem};
use crate::game::{Bitboard, Board, ByMark, Mark, Position, Rules, Setup, Square};
#[cfg(feature = "page")]
use crate::game::{Outcome, grid};

/// The letters for empty or open, X, O, and drawn.
type Alphabet = [u8; 4];
const UTTTAI: Alphabet = *b"0123";
const ULTIMATTT: Alphabet = *b".xo#";

/// Our number for each board or cell in reading order, and, as it happens, the reverse.
pub(super) const READING_ORDER: [u8; 9] = [6, 7, 8, 3, 4, 5, 0, 1, 2];

fn boards() -> impl Iterator<Item = Board> {
    READING_ORDER.into_iter().filter_map(Board::new)
}

fn squares() -> impl Iterator<Item = Square> {
    boards().flat_map(|board| READING_ORDER.map(|cell| board.square(cell)))
}

fn code(mark: Option<Mark>) -> usize {
    mark.map_or(0, |mark| mark.index() + 1)
}

#[cfg(feature = "page")]
fn cell_letters(position: &Position, alphabet: Alphabet) -> Vec<u8> {
    squares().map(|square| alphabet[code(position.mark_at(square))]).collect()
}

fn board_letters(position: &Position, alphabet: Alphabet) -> Vec<u8> {
    let state = |board| match position.winner_of(board) {
        None if position.is_closed(board) => 3,
        winner => code(winner),
    };
    boards().map(|board| alphabet[state(board)]).collect()
}

/// The place in reading order of the open board that the last move named, even in a finished game.
fn named_board(position: &Position) -> Option<usize> {
    let board = position.last_move()?.sends_to();
    (!position.is_closed(board)).then_some(READING_ORDER[board.index()].into())
}

/// The fields that the notations share, cut out but not yet read.
struct Fields<'a> {
    notation: &'static str,
    alphabet: Alphabet,
    cells: &'a [u8],
    /// The state of each board, if the notation repeats that.
    boards: Option<&'a [u8]>,
    side: u8,
    forced: Option<usize>,
}

impl Fields<'_> {
    fn read(&self, rules: Option<Rules>) -> Result<Position, Problem> {
        let malformed = |why: &str| Problem::Malformed(self.notation, why.into());
        let rules = rules.unwrap_or_default();
        if rules == Rules::Classic {
            return Err(Problem::WrongSize(9, rules));
        }
        if let Some(&letter) = self.cells.iter().find(|letter| !self.alphabet[..3].contains(letter))
        {
            return Err(malformed(&format!("a cell cannot be '{}'", letter.escape_ascii())));
        }
        let letter = |mark| self.alphabet[code(Some(mark))];
        let marks: ByMark<Bitboard> = ByMark::from_fn(|mark| {
            let own = squares().zip(self.cells).filter(|&(_, &cell)| cell == letter(mark));
            own.map(|(square, _)| square).collect()
        });
        let side = Mark::BOTH.into_iter().find(|&mark| letter(mark) == self.side);
        let side = side.ok_or_else(|| malformed("the side to move is neither X nor O"))?;

        let forced = self.forced.and_then(|place| boards().nth(place));
        let last_move = marks[!side].squares().find(|square| Some(square.sends_to()) == forced);
        let position = Setup { marks, side, last_move, rules }.validate()?;
        if named_board(&position) != self.forced {
            return Err(malformed(
                "the forced board is closed, or no mark of the opponent sends there",
            ));
        }
        if self.boards.is_some_and(|boards| boards != board_letters(&position, self.alphabet)) {
            return Err(malformed("the states of the boards do not match their cells"));
        }
        Ok(position)
    }
}

pub(super) fn is_utttai_state(word: &str) -> bool {
    word.len() > 20 && word.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn read_utttai(state: &str, rules: Option<Rules>) -> Result<Position, ParseError> {
    let notation = "uttt.ai state";
    let [grids @ .., side, forced, _result] =
        &<[u8; 93]>::try_from(state.as_bytes()).map_err(|_| {
            Problem::Malformed(notation, format!("it has {} digits, not 93", state.len()))
        })?;
    let (cells, boards) = grids.split_at(81);
    let boards = Some(boards);
    let forced = Some(usize::from(forced - b'0')).filter(|&place| place < 9);
    Ok(Fields { notation, alphabet: UTTTAI, cells, boards, side: *side, forced }.read(rules)?)
}

/// Reads actions such as `x38o22`: each a mark and a square's place in reading order.
pub(super) fn read_actions(word: &str) -> Option<Vec<(Mark, Square)>> {
    let marks = word.chars().filter_map(Mark::from_letter);
    let action = |(mark, number): (Mark, &str)| {
        let place = number.parse::<usize>().ok().filter(|place| place.to_string() == number)?;
        Some((mark, squares().nth(place)?))
    };
    marks.zip(word.split(['x', 'o']).skip(1)).map(action).collect()
}

/// The 93 digits of an Ultimate position. The last is the result under standard rules.
#[cfg(feature = "page")]
pub(crate) fn utttai(position: &Position) -> String {
    let result = match position.outcome() {
        None => 0,
        Some(Outcome::Win(mark)) if grid::has_line(position.won_boards(mark)) => code(Some(mark)),
        Some(_) => 3,
    };
    let grids = [cell_letters(position, UTTTAI), board_letters(position, UTTTAI)].concat();
    let side = code(Some(position.side_to_move()));
    let forced = named_board(position).unwrap_or(9);
    format!("{}{side}{forced}{result}", grids.escape_ascii())
}

/// Reads uttt.org's three fields: the small boards, the mover, and the forced board or `-`.
pub(crate) fn read_uttt_org(fields: &[&str], rules: Option<Rules>) -> Result<Position, ParseError> {
    let notation = "uttt.org position";
    let malformed = || {
        let why = "it needs nine small boards of nine letters each, the side to move, and the \
                   forced board from 1 to 9 or -";
        Problem::Malformed(notation, why.into()).into()
    };
    let &[boards, side, forced] = fields else { return Err(malformed()) };
    let boards: Vec<&[u8]> = boards.split('/').map(str::as_bytes).collect();
    let forced = match forced.as_bytes() {
        b"-" => None,
        [digit @ b'1'..=b'9'] => Some(usize::from(digit - b'1')),
        _ => return Err(malformed()),
    };
    let (9, &[side]) = (boards.len(), side.as_bytes()) else { return Err(malformed()) };
    if boards.iter().any(|board| board.len() != 9) {
        return Err(malformed());
    }
    let cells = &boards.concat();
    Ok(Fields { notation, alphabet: ULTIMATTT, cells, boards: None, side, forced }.read(rules)?)
}

/// Whether `text` begins with a side to move, a semicolon and then boards.
pub(super) fn begins_ultimattt(text: &str) -> bool {
    let mut start = text.bytes().take(40).take_while(|byte| !byte.is_ascii_whitespace());
    matches!(text.as_bytes(), [b'x' | b'o' | b'X' | b'O', b';', ..])
        && start.any(|byte| byte == b'/')
}

pub(super) fn read_ultimattt(text: &str, rules: Option<Rules>) -> Result<Position, ParseError> {
    let notation = "ultimattt position";
    let groups: Vec<&[u8]> = text[2..].split([';', '/']).map(str::as_bytes).collect();
    if groups.len() != 10 || groups.iter().any(|group| group.len() != 9) {
        let why = "it needs the big board and nine small ones, of nine letters each";
        return Err(Problem::Malformed(notation, why.into()).into());
    }
    let mut boards = groups[0].to_vec();
    let forced =
        boards.iter().position(|&letter| letter == b'@').inspect(|&place| boards[place] = b'.');
    let cells = &groups[1..].concat();
    let side = text.as_bytes()[0];
    Ok(Fields { notation, alphabet: ULTIMATTT, cells, boards: Some(&boards), side, forced }
        .read(rules)?)
}

/// An Ultimate position as ultimattt writes it.
#[cfg(feature = "page")]
pub(crate) fn ultimattt(position: &Position) -> String {
    let mut boards = board_letters(position, ULTIMATTT);
    if let Some(place) = named_board(position) {
        boards[place] = b'@';
    }
    let cells = cell_letters(position, ULTIMATTT).chunks(9).collect::<Vec<_>>().join(&b'/');
    format!("{};{};{}", position.side_to_move(), boards.escape_ascii(), cells.escape_ascii())
        .to_uppercase()
}
