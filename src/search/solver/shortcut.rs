//! Answers that need no search. Each must be certain: the tests hold them to plain minimax.

use crate::game::{Board, Mark, Obvious, Position, grid};

/// Whether `attacker` can force a win, if that is plain to see.
#[inline]
pub(super) fn attacker_wins(position: &Position, attacker: Mark) -> Option<bool> {
    if let Some(result) = position.obvious_result() {
        let attacker_moves = position.side_to_move() == attacker;
        return Some(match result {
            Obvious::MoverHasWon | Obvious::MoverWinsInOne => attacker_moves,
            Obvious::MoverHasLost => !attacker_moves,
            Obvious::Draw => false,
        });
    }
    if !position.could_win_with(attacker, winnable_boards(position, attacker)) {
        return Some(false);
    }
    is_ahead_for_good(position, attacker).then_some(true)
}

/// How many lines of boards `mark` could still complete.
pub(super) fn live_lines(position: &Position, mark: Mark) -> i32 {
    let most = position.won_boards(mark) | winnable_boards(position, mark);
    grid::LINES.into_iter().map(|line| i32::from(most & line == line)).sum()
}

/// The open boards in which `mark` could still make a line.
#[inline]
fn winnable_boards(position: &Position, mark: Mark) -> u16 {
    let has_room =
        |board| u16::from(grid::has_line(!position.cells(!mark, board))) << Board::index(board);
    Board::all().map(has_room).sum::<u16>() & !position.closed_boards()
}

/// Whether `mark` wins on the count even if its opponent takes every board that it still can.
#[inline]
fn is_ahead_for_good(position: &Position, mark: Mark) -> bool {
    let own = position.won_boards(mark);
    let other = position.won_boards(!mark);
    position.rules().counts_boards() && grid::count(own) > grid::count(other) && {
        let most = other | winnable_boards(position, !mark);
        grid::count(own) > grid::count(most) && !grid::has_line(most)
    }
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
    fn every_shortcut_agrees_with_plain_minimax() {
        let mut rng = fastrand::Rng::with_seed(11);
        // How often each fired: a win in one, no way to win, and ahead for good.
        let mut fired = [0; 3];
        for rules in Rules::ALL.repeat(1500) {
            let game = std::iter::successors(Some(Position::new(rules)), |p| {
                Some(p.after(p.random_move(&mut rng)?))
            });
            for position in
                game.filter(|position| !position.is_over() && position.open_squares() <= 8)
            {
                for attacker in Mark::BOTH {
                    let Some(wins) = attacker_wins(&position, attacker) else { continue };
                    assert_eq!(
                        wins,
                        minimax(&position, attacker),
                        "{attacker} in {position}, {rules}"
                    );
                    fired[if position.winning_move().is_some() {
                        0
                    } else {
                        1 + usize::from(wins)
                    }] += 1;
                }
            }
        }
        assert!(fired.iter().all(|&count| count > 100), "{fired:?}");
    }
}
