//! The rules on a plain array, sharing nothing with the library.

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// Marks are `x` and `o`; `.` is empty or open, and `#` is full without a line.
#[derive(Clone)]
pub struct Plain {
    pub squares: [char; 81],
    pub side: char,
    last: Option<usize>,
}

pub fn board_of(square: usize) -> usize {
    square / 27 * 3 + square % 9 / 3
}

pub fn sends_to(square: usize) -> usize {
    square % 3 + 3 * (square / 9 % 3)
}

fn state(nine: &[char]) -> char {
    let won = ['x', 'o']
        .into_iter()
        .find(|&mark| LINES.iter().any(|line| line.iter().all(|&i| nine[i] == mark)));
    won.unwrap_or(if nine.contains(&'.') { '.' } else { '#' })
}

impl Plain {
    pub fn new() -> Self {
        Self { squares: ['.'; 81], side: 'x', last: None }
    }

    pub fn boards(&self) -> Vec<char> {
        let marks = |board| {
            (0..81).filter(|&s| board_of(s) == board).map(|s| self.squares[s]).collect::<Vec<_>>()
        };
        (0..9).map(|board| state(&marks(board))).collect()
    }

    /// `x`, `o`, `#` for a draw, or `.` while the game goes on.
    pub fn result(&self, count_boards: bool) -> char {
        let boards = self.boards();
        let [x, o] = ['x', 'o'].map(|mark| boards.iter().filter(|&&board| board == mark).count());
        match state(&boards) {
            '#' if count_boards && x > o => 'x',
            '#' if count_boards && o > x => 'o',
            other => other,
        }
    }

    pub fn moves(&self) -> Vec<usize> {
        let boards = self.boards();
        let forced = self.last.map(sends_to).filter(|&board| boards[board] == '.');
        let is_playable = |board: usize| {
            state(&boards) == '.' && boards[board] == '.' && forced.is_none_or(|f| f == board)
        };
        (0..81)
            .filter(|&square| self.squares[square] == '.' && is_playable(board_of(square)))
            .collect()
    }

    pub fn play(&mut self, square: usize) {
        self.squares[square] = self.side;
        self.side = if self.side == 'x' { 'o' } else { 'x' };
        self.last = Some(square);
    }
}
