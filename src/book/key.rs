//! One key for a position and all its mirror images, whoever began the game.
//!
//! It holds the whole position, so no two collide and it is the same in every release.

use crate::game::{Board, Position, Rules, Square, Symmetry, grid};

/// For each small board, a base-3 code of the mover's marks and the opponent's, and [`PLAYABLE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key([u16; 9]);

const PLAYABLE: u16 = 1 << 15;

/// Where each symmetry takes each 9-bit mask.
static IMAGES: [[u16; 512]; 8] = {
    let mut images = [[0; 512]; 8];
    let mut index = 0;
    while index < 8 * 512 * 9 {
        let (symmetry, mask, cell) = (index / (512 * 9), index / 9 % 512, index % 9);
        images[symmetry][mask] |=
            (mask as u16 >> cell & 1) << Symmetry::ALL[symmetry].cell(cell as u8);
        index += 1;
    }
    images
};

impl Key {
    pub const BYTES: usize = 18;

    pub fn from_bytes(bytes: [u8; Self::BYTES]) -> Self {
        Self(std::array::from_fn(|board| u16::from_le_bytes(bytes.as_chunks().0[board])))
    }

    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        std::array::from_fn(|index| self.0[index / 2].to_le_bytes()[index % 2])
    }

    /// A number that is the same on every machine.
    pub fn digest(self) -> u32 {
        crc32fast::hash(&self.to_bytes())
    }

    /// The legal moves of the canonical image, board by board, with one of each set of equals.
    pub fn moves(self, rules: Rules) -> impl Iterator<Item = Square> {
        let marks = Marks::of_key(self, rules);
        let canonical = marks.canonical();
        let empty = move |board: Board| {
            grid::cells(marks.empty_cells(board)).map(move |cell| board.square(cell))
        };
        let legal = Board::each_of(marks.playable).flat_map(empty);
        legal.filter(move |&square| canonical.square(square) == square)
    }

    /// The number of marks.
    #[cfg(feature = "cli")]
    pub fn ply(self) -> usize {
        let marks = Marks::of_key(self, Rules::Standard);
        marks.mover.iter().chain(&marks.waiter).map(|&cells| usize::from(grid::count(cells))).sum()
    }

    /// Every position that one move may have turned into this one, with that move.
    #[cfg(feature = "cli")]
    pub fn parents(self, rules: Rules) -> Vec<(Self, Square)> {
        let marks = Marks::of_key(self, rules);
        let open = marks.open_boards();
        let reaches = |square: &Square| match open & square.cell_bit() {
            0 => marks.playable == open,
            forced => marks.playable == forced,
        };
        let made = |board: Board| {
            grid::cells(marks.waiter[board.index()]).map(move |cell| board.square(cell))
        };
        let mut parents = Vec::new();
        for square in Board::all().flat_map(made).filter(reaches) {
            let mut before = Marks { mover: marks.waiter, waiter: marks.mover, ..marks };
            before.mover[square.board().index()] ^= square.cell_bit();
            for playable in [square.board().bit(), before.open_boards()] {
                let canonical = Marks { playable, ..before }.canonical();
                parents.push((canonical.key, canonical.square(square)));
            }
        }
        parents
    }
}

/// A position's key, and the way between its squares and those of the canonical image.
#[derive(Clone, Copy)]
pub(crate) struct Canonical {
    pub key: Key,
    /// A bit for each symmetry that gives the key. A symmetric position has several.
    symmetries: u16,
    rules: Rules,
}

impl Canonical {
    pub fn of(position: &Position) -> Self {
        let cells = |mark| Marks::by_board(|board| position.cells(mark, board));
        let side = position.side_to_move();
        let playable = position.playable_boards();
        Marks { mover: cells(side), waiter: cells(!side), playable, rules: position.rules() }
            .canonical()
    }

    fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        grid::cells(self.symmetries).map(|index| Symmetry::ALL[usize::from(index)])
    }

    /// One that takes the position to its canonical image.
    pub fn symmetry(self) -> Symmetry {
        Symmetry::ALL[self.symmetries.trailing_zeros() as usize]
    }

    /// The move of the canonical image that stands for `square` and its equals.
    pub fn square(self, square: Square) -> Square {
        let images = self.symmetries().map(|symmetry| symmetry.square(square, self.rules));
        images.min().unwrap_or(square)
    }

    /// One of the moves that `square` of the canonical image stands for.
    pub fn original(self, square: Square) -> Square {
        self.symmetry().inverse().square(square, self.rules)
    }
}

/// What a key holds, in any image.
#[derive(Clone, Copy)]
struct Marks {
    mover: [u16; 9],
    waiter: [u16; 9],
    playable: u16,
    rules: Rules,
}

impl Marks {
    fn by_board(mut cells: impl FnMut(Board) -> u16) -> [u16; 9] {
        let mut all = [0; 9];
        Board::all().for_each(|board| all[board.index()] = cells(board));
        all
    }

    fn of_key(Key(codes): Key, rules: Rules) -> Self {
        let mut marks = Self { mover: [0; 9], waiter: [0; 9], playable: 0, rules };
        for (board, code) in codes.into_iter().enumerate() {
            marks.playable |= u16::from(code & PLAYABLE != 0) << board;
            let mut digits = code & !PLAYABLE;
            for cell in 0..9 {
                marks.mover[board] |= u16::from(digits % 3 == 1) << cell;
                marks.waiter[board] |= u16::from(digits % 3 == 2) << cell;
                digits /= 3;
            }
        }
        marks
    }

    const fn empty_cells(&self, board: Board) -> u16 {
        grid::FULL & !(self.mover[board.index()] | self.waiter[board.index()])
    }

    #[cfg(feature = "cli")]
    fn open_boards(&self) -> u16 {
        let is_open = |board: &Board| {
            let is_used = self.rules != Rules::Classic || board.index() == 0;
            let is_won =
                [self.mover, self.waiter].iter().any(|own| grid::has_line(own[board.index()]));
            is_used && !is_won && self.empty_cells(*board) != 0
        };
        Board::all().filter(is_open).map(Board::bit).sum()
    }

    /// The key of one image. Classic's one board stays where it is.
    fn key(&self, symmetry: usize) -> Key {
        let image = |cells: u16| IMAGES[symmetry][usize::from(cells)];
        let mut codes = [0; 9];
        for board in 0..9 {
            let moved = usize::from(Symmetry::ALL[symmetry].cell(board as u8));
            let place = if self.rules == Rules::Classic { board } else { moved };
            let code = grid::ternary(image(self.mover[board]), image(self.waiter[board]));
            codes[place] = code | ((self.playable >> board & 1) * PLAYABLE);
        }
        Key(codes)
    }

    fn canonical(&self) -> Canonical {
        let keys: [Key; 8] = std::array::from_fn(|symmetry| self.key(symmetry));
        let key = keys.into_iter().fold(keys[0], Key::min);
        let symmetries = (0..8).filter(|&index| keys[index] == key).map(|index| 1 << index).sum();
        Canonical { key, symmetries, rules: self.rules }
    }
}
