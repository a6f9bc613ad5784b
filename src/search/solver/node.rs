//! A position in a proof, and the answers that need no search. Each of those must be certain: the
//! tests hold them to plain minimax.

use crate::game::{Board, ByMark, Mark, Obvious, Position, Square, grid};

/// A position, of which the question is whether `attacker` can force a win.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub position: Position,
    pub attacker: Mark,
    /// The open boards in which each side could still make a line.
    pub winnable: ByMark<u16>,
}

impl Node {
    pub fn new(position: &Position, attacker: Mark) -> Self {
        let winnable = Mark::BOTH.map(|mark| {
            let open = Board::each_of(grid::FULL & !position.closed_boards());
            open.filter(|&board| has_room(position, mark, board)).map(Board::bit).sum()
        });
        Self { position: *position, attacker, winnable: ByMark(winnable) }
    }

    /// Plays the legal move `square`.
    #[inline(always)]
    pub fn make(&mut self, square: Square) {
        let mover = self.position.side_to_move();
        let board = square.board();
        self.position.make(square);
        let closed = self.position.closed_boards();
        let spoiled = u16::from(!has_room(&self.position, !mover, board)) << board.index();
        self.winnable[mover] &= !closed;
        self.winnable[!mover] &= !(closed | spoiled);
    }

    #[inline]
    pub fn key(&self) -> u64 {
        self.position.key() ^ self.attacker as u64
    }

    #[inline]
    pub fn is_attackers_turn(&self) -> bool {
        self.position.side_to_move() == self.attacker
    }

    /// The answer, if it is plain to see.
    #[inline(always)]
    pub fn obvious_answer(&self) -> Option<bool> {
        if let Some(result) = self.position.obvious_result() {
            return Some(match result {
                Obvious::MoverHasWon | Obvious::MoverWinsInOne => self.is_attackers_turn(),
                Obvious::MoverHasLost => !self.is_attackers_turn(),
                Obvious::Draw => false,
            });
        }
        if !self.position.could_win_with(self.attacker, self.winnable[self.attacker]) {
            return Some(false);
        }
        if self.position.loses_in_two() {
            return Some(!self.is_attackers_turn());
        }
        if self.position.wins_in_three() {
            return Some(self.is_attackers_turn());
        }
        self.is_ahead_for_good().then_some(true)
    }

    /// How many lines of boards the attacker could still complete.
    #[inline]
    pub fn live_lines(&self) -> u8 {
        grid::count_lines(self.position.won_boards(self.attacker) | self.winnable[self.attacker])
    }

    /// Whether the attacker wins on the count even if its opponent takes every board that it can.
    #[inline]
    fn is_ahead_for_good(&self) -> bool {
        let own = self.position.won_boards(self.attacker);
        let most = self.position.won_boards(!self.attacker) | self.winnable[!self.attacker];
        self.position.rules().counts_boards()
            && grid::count(own) > grid::count(most)
            && !grid::has_line(most)
    }
}

/// Whether some line of `board` is free of the opponent of `mark`.
#[inline]
fn has_room(position: &Position, mark: Mark, board: Board) -> bool {
    grid::has_line(!position.cells(!mark, board))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Outcome, Rules};

    fn minimax(position: &Position, attacker: Mark) -> bool {
        let mut children =
            position.legal_moves().map(|square| minimax(&position.after(square), attacker));
        match position.outcome() {
            Some(outcome) => outcome == Outcome::Win(attacker),
            None if position.side_to_move() == attacker => children.any(|wins| wins),
            None => children.all(|wins| wins),
        }
    }

    #[test]
    fn every_obvious_answer_agrees_with_plain_minimax() {
        let mut rng = fastrand::Rng::with_seed(11);
        // How often each fired: a win in one, no way to win, and ahead for good.
        let mut fired = [0; 3];
        for rules in Rules::ALL.repeat(3000) {
            let mut node = Node::new(&Position::new(rules), Mark::BOTH[rng.usize(..2)]);
            while let Some(square) = node.position.random_move(&mut rng) {
                let Node { position, attacker, winnable } = node;
                assert_eq!(winnable, Node::new(&position, attacker).winnable);
                if let Some(wins) = node.obvious_answer().filter(|_| position.open_squares() <= 8) {
                    let exact = minimax(&position, attacker);
                    assert_eq!(wins, exact, "{attacker} in {position}, {rules}");
                    fired[position.winning_move().map_or(1 + usize::from(wins), |_| 0)] += 1;
                }
                node.make(square);
            }
        }
        assert!(fired.iter().all(|&count| count > 100), "{fired:?}");
    }
}
