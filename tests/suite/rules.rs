use ninefold::{Bitboard, Board, Mark, Outcome, Position, Rules, Square, Symmetry};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{
    plain_rules::{self, Plain},
    support::table,
};

fn result(position: &Position) -> char {
    match position.outcome() {
        None => '.',
        Some(Outcome::Draw) => '#',
        Some(Outcome::Win(Mark::X)) => 'x',
        Some(Outcome::Win(Mark::O)) => 'o',
    }
}

fn bits(states: &[char], wanted: &str) -> u128 {
    states
        .iter()
        .zip(0..)
        .filter(|(state, _)| wanted.contains(**state))
        .map(|(_, index)| 1 << index)
        .sum()
}

#[test]
fn conversions_hold_on_every_square_and_board() {
    const CENTRE: Board = Square::new(40).unwrap().board();
    assert_eq!(CENTRE.index(), 4);
    for index in 0..81 {
        let square = Square::new(index as u8).unwrap();
        assert_eq!((square.index(), square.bit().bits()), (index, 1 << index));
        assert_eq!(Square::from_bit(square.bit()), Some(square));
        assert_eq!(square.board().index(), plain_rules::board_of(index));
        assert_eq!(square.sends_to().index(), plain_rules::sends_to(index));
        assert_eq!(
            square.to_string(),
            format!("{}{}", char::from(b'a' + index as u8 % 9), index / 9 + 1)
        );
        assert_eq!(square.to_string().to_uppercase().parse(), Ok(square));
    }
    for index in 0..9 {
        let lowest = (0..81).find(|&square| plain_rules::board_of(square) == index).unwrap();
        assert_eq!(Board::new(index as u8).unwrap().shift() as usize, lowest);
    }
    assert_eq!(
        (Square::new(81), Board::new(9), Square::from_bit(Bitboard::new(3))),
        (None, None, None)
    );
}

#[test]
fn corners_of_the_rules() {
    for row in table("rules") {
        for (rules, expected) in [(Rules::Standard, &row[3]), (Rules::Codingame, &row[4])] {
            let position = Position::parse(&row[1], rules).unwrap();
            assert_eq!(position.to_string(), row[2], "{}", row[0]);
            assert_eq!(
                result(&position).to_string(),
                expected.replace("none", ".").replace("draw", "#"),
                "{}",
                row[0]
            );
            assert_eq!(position.legal_moves().count().to_string(), row[5], "{}", row[0]);
        }
    }
}

#[test]
fn perft_counts() {
    for row in table("perft") {
        let position: Position = row[0].parse().unwrap();
        for (count, depth) in row[1].split(' ').zip(1..) {
            assert_eq!(position.perft(depth).to_string(), count, "{position} at depth {depth}");
        }
    }
}

#[test]
fn classic_has_255168_games() {
    fn count(position: Position, results: &mut [u32; 3]) {
        match "xo#".find(result(&position)) {
            Some(index) => results[index] += 1,
            None => position
                .legal_moves()
                .for_each(|square| count(position.play(square).unwrap(), results)),
        }
    }
    let mut results = [0; 3];
    count(Position::new(Rules::Classic), &mut results);
    assert_eq!(results, [131_184, 77_904, 46_080]);
}

#[test]
fn the_key_leaves_out_only_what_cannot_matter() {
    let key = |text: &str| text.parse::<Position>().unwrap().key();
    // The last move, and the marks inside a closed board, make no difference.
    assert_eq!(key("9/9/9/9/4o4/9/9/1x2x4/9 o 2 b2"), key("9/9/9/9/4o4/9/9/1x2x4/9 o 2 e2"));
    assert_eq!(key("9/9/9/9/9/9/9/oo7/xxx6 o 3 0000"), key("9/9/9/9/9/9/xxx6/9/o1o6 o 3 0000"));
    assert_ne!(key("9/9/9/9/4x4/9/9/9/9 o 1 e5"), key("9/9/9/9/4x4/9/9/9/9 o 1 0000"));
    assert_ne!(key("9/9/9/9/9/9/9/9/9 o 1 0000"), key(""));
    assert_ne!(Position::new(Rules::Codingame).key(), key(""));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn games_follow_the_plain_rules(choices in prop::collection::vec(any::<usize>(), 82), codingame: bool, turn in 0..8_usize) {
        let rules = if codingame { Rules::Codingame } else { Rules::Standard };
        let mut position = Position::new(rules);
        let mut plain = Plain::new();
        let mut image = Position::new(rules);
        for choice in choices {
            let moves = plain.moves();
            let boards = plain.boards();
            let legal: Bitboard = position.legal_moves().collect();
            prop_assert_eq!(legal.squares().map(Square::index).collect::<Vec<_>>(), moves.clone());
            prop_assert_eq!(position.perft(1), moves.len() as u64);
            prop_assert_eq!(result(&position), plain.result(codingame));
            let bitboards = [position.marks(Mark::X), position.marks(Mark::O), position.occupied()];
            prop_assert_eq!(bitboards.map(Bitboard::bits), ["x", "o", "xo"].map(|marks| bits(&plain.squares, marks)));
            let masks = [position.won_boards(Mark::X), position.won_boards(Mark::O), position.closed_boards()];
            prop_assert_eq!(masks.map(u128::from), ["x", "o", "xo#"].map(|states| bits(&boards, states)));
            // Reading the FEN works out afresh all that moves keep up to date, the key included.
            prop_assert_eq!(Position::parse(&position.to_string(), rules), Ok(position));
            prop_assert_eq!(position.transformed(Symmetry::ALL[turn]), image);
            for square in (0..81).filter_map(Square::new) {
                prop_assert_eq!(position.play(square).is_ok(), moves.contains(&square.index()));
            }

            let Some(&index) = moves.get(choice % moves.len().max(1)) else { break };
            let square = Square::new(index as u8).unwrap();
            plain.play(index);
            position = position.play(square).unwrap();
            image = image.play(Symmetry::ALL[turn].square(square, rules)).unwrap();
        }
        prop_assert!(position.outcome().is_some());
    }
}
