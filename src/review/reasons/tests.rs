//! Every kind of reason, checked against rules that share nothing with the library.

#[allow(dead_code)]
#[path = "../../../tests/suite/plain_rules.rs"]
mod plain_rules;

use std::collections::BTreeMap;

use fastrand::Rng;

use self::plain_rules::{Plain, board_of, sends_to};
use super::{Reason, against, in_favour};
use crate::{
    game::{Board, Position, Rules, Square},
    notation::Notation,
};

const ROWS: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

#[derive(Clone)]
struct Judge {
    plain: Plain,
    counts_boards: bool,
}

impl Judge {
    fn after(&self, square: usize) -> Self {
        assert!(self.plain.squares[square] == '.');
        let mut next = self.clone();
        next.plain.play(square);
        next
    }

    fn next(&self) -> impl Iterator<Item = Self> {
        self.plain.moves().into_iter().map(|square| self.after(square))
    }

    fn sides(&self) -> [char; 2] {
        if self.plain.side == 'x' { ['x', 'o'] } else { ['o', 'x'] }
    }

    fn result(&self) -> char {
        self.plain.result(self.counts_boards)
    }

    /// Whether the side to move has won, or can at once.
    fn can_win(&self) -> bool {
        self.result() == self.plain.side || self.next().any(|next| next.result() == self.plain.side)
    }

    fn boards_of(&self, mark: char) -> usize {
        self.plain.boards().into_iter().filter(|&own| own == mark).count()
    }

    fn can_take_a_board(&self) -> bool {
        self.next().any(|next| next.boards_of(self.plain.side) > self.boards_of(self.plain.side))
    }

    fn is_free(&self) -> bool {
        let moves = self.plain.moves();
        moves.iter().any(|&square| board_of(square) != board_of(moves[0]))
    }

    /// The three marks of each row of a small board that has `cell`, or of all.
    fn rows(&self, board: usize, cell: Option<usize>) -> impl Iterator<Item = [char; 3]> {
        let cells: Vec<char> = (0..81)
            .filter(|&own| board_of(own) == board)
            .map(|own| self.plain.squares[own])
            .collect();
        let rows = ROWS.into_iter().filter(move |row| cell.is_none_or(|cell| row.contains(&cell)));
        rows.map(move |row| row.map(|index| cells[index]))
    }

    fn threatens(&self, mark: char, board: usize) -> bool {
        let count = |row: &[char; 3], wanted| row.iter().filter(|&&own| own == wanted).count();
        self.rows(board, None).any(|row| count(&row, mark) == 2 && count(&row, '.') == 1)
    }

    fn has_a_line_left(&self, mark: char, other: char) -> bool {
        let boards = self.plain.boards();
        let may_have = |&board: &usize| {
            boards[board] == mark
                || boards[board] == '.' && self.rows(board, None).any(|row| !row.contains(&other))
        };
        ROWS.iter().any(|row| row.iter().all(may_have))
    }

    /// Whether the move `square` does what a reason of this `kind` says in `text`.
    fn does(&self, kind: &str, text: &str, square: usize) -> bool {
        let after = self.after(square);
        let ([mover, other], board) = (self.sides(), board_of(square));
        let goes_on = after.result() == '.';
        let is_named = |board: usize| {
            text.contains(&format!("the {} board", Board::new(board as u8).unwrap()))
        };
        let stays_open = goes_on && after.plain.boards()[board] != mover;
        let count = |mark| after.boards_of(mark);
        match kind {
            "wins-game" if text.contains("count") => {
                after.result() == mover
                    && text.contains(&format!("{} to {}", count(mover), count(other)))
            }
            "wins-game" => after.plain.result(false) == mover,
            "ends-game" => after.result() == if text.contains("draw") { '#' } else { other },
            "traps" => goes_on && after.next().all(|next| next.can_win()),
            "last-line" => {
                self.has_a_line_left(other, mover) && !after.has_a_line_left(other, mover)
            }
            "wins-board" => {
                let boards = after.plain.boards();
                let completes = |third: usize, owner: char| {
                    let is_theirs = |row: &[usize; 3]| {
                        row.iter().all(|&own| own == third || boards[own] == owner)
                    };
                    ROWS.iter().any(|row| row.contains(&third) && is_theirs(row))
                };
                let needs = |third| {
                    text.contains(&format!("only the {} board", Board::new(third as u8).unwrap()))
                };
                boards[board] == mover
                    && is_named(board)
                    && (0..9)
                        .filter(|&third| needs(third))
                        .all(|third| boards[third] == '.' && completes(third, mover))
                    && (!text.contains("needed") || completes(board, other))
            }
            "squeezes" => {
                let ending = text.split("only moves").nth(1).unwrap();
                let [board, free] =
                    ["win a board", "free move"].map(|words| ending.contains(words));
                goes_on
                    && after
                        .next()
                        .all(|next| board && next.can_take_a_board() || free && next.is_free())
            }
            "blocks" => {
                stays_open
                    && is_named(board)
                    && self.threatens(other, board)
                    && !after.threatens(other, board)
            }
            "threatens" => {
                stays_open
                    && is_named(board)
                    && !self.threatens(mover, board)
                    && after.threatens(mover, board)
            }
            "free-move" => {
                let is_won = ['x', 'o'].contains(&after.plain.boards()[sends_to(square)]);
                after.is_free() && !text.contains(if is_won { "is full" } else { "is won" })
            }
            "foothold" => {
                let theirs = |&own: &usize| {
                    board_of(own) == sends_to(square) && after.plain.squares[own] == other
                };
                let marks = (0..81).filter(theirs).count();
                let said =
                    if marks == 1 { "has a mark".into() } else { format!("has {marks} marks") };
                !after.is_free() && is_named(sends_to(square)) && text.contains(&said)
            }
            "centre" if text.contains("sends") => {
                after.plain.moves().into_iter().all(|own| board_of(own) == 4)
            }
            "centre" => board == 4,
            "open-rows" => {
                let ways =
                    self.rows(board, Some(sends_to(square))).filter(|row| !row.contains(&other));
                text.contains(&format!(" {} way", ways.count()))
            }
            "only-move" if text.contains("legal") => self.plain.moves() == [square],
            "only-move" => self.plain.moves().into_iter().all(|own| {
                let next = self.after(own);
                let fails = if text.contains("at once") {
                    next.can_win()
                } else {
                    next.is_free() || next.can_take_a_board()
                };
                fails == (own != square)
            }),
            _ => panic!("{kind} is not checked"),
        }
    }

    /// Checks that `reason` is true, and that it is not as true of the other of the `two` moves.
    fn check(&self, reason: &Reason, two: Option<[Square; 2]>) {
        let Reason { kind, text, moves, .. } = reason;
        let (last, earlier) = moves.split_last().unwrap();
        let before = earlier.iter().fold(self.clone(), |judge, square| judge.after(square.index()));
        assert!(
            before.plain.moves().contains(&last.index()) && text.contains(&last.to_string()),
            "{text}"
        );
        assert!(*kind == "line" || before.does(kind, text, last.index()), "{text}");
        if let [_, _] = moves[..]
            && *kind != "line"
        {
            assert_eq!(text.contains("a free move, and"), before.is_free(), "{text}");
        }
        let Some([played, better]) = two.filter(|_| *kind != "line") else { return };
        assert_eq!(moves[0], if reason.reveals { better } else { played }, "{text}");
        let other = if reason.reveals { played } else { better }.index();
        let is_as_true = |judge: &Self, square: usize| {
            let is_local = ["wins-board", "blocks", "threatens"].contains(kind);
            (!is_local || board_of(square) == last.board().index())
                && judge.does(kind, text, square)
        };
        let instead = self.after(other);
        // These two are weighed only where the game goes on, and a squeeze only where nothing is trapped.
        let has_rival = ["squeezes", "last-line", "wins-board"].contains(kind);
        let is_outdone = |judge: &Self, square| {
            has_rival
                && (judge.after(square).result() != '.'
                    || *kind == "squeezes" && judge.does("traps", "", square))
        };
        let is_shared =
            |judge: &Self, square| is_as_true(judge, square) && !is_outdone(judge, square);
        match moves.len() {
            1 => assert!(!is_shared(self, other), "{text}"),
            2 => assert!(
                !instead.plain.moves().into_iter().any(|own| is_shared(&instead, own)),
                "{text}"
            ),
            _ => {}
        }
    }
}

/// Random play that begins with `first`, and takes a board more often than not.
fn line(position: &Position, first: Square, rng: &mut Rng) -> Vec<Square> {
    let mut line = vec![first];
    let mut end = position.after(first);
    while let Some(any) = end.random_move(rng).filter(|_| line.len() < 9) {
        let square =
            end.legal_moves().find(|&own| end.is_capture(own) && rng.u8(..3) > 0).unwrap_or(any);
        line.push(square);
        end.make(square);
    }
    line
}

#[test]
fn every_kind_of_reason_is_true_and_sets_its_move_apart() {
    let mut rng = Rng::with_seed(29);
    let mut seen: BTreeMap<&str, usize> = BTreeMap::new();
    let mut positions = 0;
    for rules in [Rules::Standard, Rules::Codingame].into_iter().cycle() {
        let mut position = Position::new(rules);
        let mut judge = Judge { plain: Plain::new(), counts_boards: rules == Rules::Codingame };
        while let (Some(played), Some(better)) =
            (position.random_move(&mut rng), position.random_move(&mut rng))
        {
            let [worse, best] = [played, better].map(|first| line(&position, first, &mut rng));
            let mut reasons = Vec::new();
            if played != better {
                reasons = against(&position, &worse, &best, Notation::Names);
                reasons.iter().for_each(|reason| judge.check(reason, Some([played, better])));
                positions += 1;
            }
            let hint = in_favour(&position, &best, Some(&worse), Notation::Names);
            judge.check(&hint, None);
            reasons
                .iter()
                .chain([&hint])
                .for_each(|reason| *seen.entry(reason.kind).or_default() += 1);
            position.make(played);
            judge = judge.after(played.index());
        }
        if positions >= 10_000 {
            break;
        }
    }
    assert!(seen.len() == 14 && seen.values().all(|&count| count >= 3), "{seen:?}");
}
