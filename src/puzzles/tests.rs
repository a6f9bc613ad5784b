use std::{collections::HashMap, sync::atomic::AtomicBool};

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use super::{BUILTIN, Puzzle, Theme, pack, unpack};
use crate::{
    engine::Engine,
    game::{Game, Outcome, Position, Rules},
    notation::Notation,
    search::Value,
};

const SAMPLE: &[u8] = include_bytes!("../../tests/data/v1.puzzles");

/// Plain minimax, which stops only at a winning move.
fn minimax(position: &Position, known: &mut HashMap<Position, Value>) -> Value {
    match (position.outcome(), known.get(position)) {
        (Some(Outcome::Draw), _) => Value::Draw,
        (Some(Outcome::Win(mark)), _) if mark == position.side_to_move() => Value::Win,
        (Some(_), _) => Value::Loss,
        (None, Some(&value)) => value,
        (None, None) => {
            let mut best = Value::Loss;
            for square in position.legal_moves() {
                best = best.max(minimax(&position.after(square), known).for_opponent());
                if best == Value::Win {
                    break;
                }
            }
            *known.entry(*position).or_insert(best)
        }
    }
}

#[test]
fn the_builtin_puzzles_are_many_small_distinct_and_of_every_kind() {
    let puzzles = unpack(BUILTIN).unwrap();
    assert!(puzzles.len() >= 2000 && BUILTIN.len() <= 200_000);
    let ids: std::collections::HashSet<String> = puzzles.iter().map(Puzzle::id).collect();
    assert_eq!(ids.len(), puzzles.len());
    let count = |is_one: &dyn Fn(&Puzzle) -> bool| puzzles.iter().filter(|own| is_one(own)).count();
    for theme in Theme::ALL {
        assert!(count(&|own| own.themes.contains(&theme)) >= 20, "{}", theme.name());
    }
    for rules in [Rules::Standard, Rules::Codingame] {
        for least in (Puzzle::EASIEST..Puzzle::HARDEST).step_by(400) {
            let is_in_band = |own: &Puzzle| (least..least + 400).contains(&own.rating);
            assert!(
                count(&|own| own.game.start().rules() == rules && is_in_band(own)) >= 20,
                "{least}"
            );
        }
    }
}

#[test]
fn minimax_agrees_with_each_verdict_and_each_defence_to_the_end_of_a_puzzle() {
    let (mut engine, stop) = (Engine::new(), &AtomicBool::new(false));
    let small =
        unpack(BUILTIN).unwrap().into_iter().filter(|own| own.game.position().open_squares() <= 17);
    let mut moves_made = 0;
    for Puzzle { game, answer, value, .. } in small.take(25) {
        let known = &mut HashMap::new();
        let mut position = *game.position();
        loop {
            let mut next = None;
            for square in position.legal_moves() {
                let attempt = engine
                    .attempt(&position, square, value, Notation::Names, stop)
                    .unwrap()
                    .unwrap();
                let after = position.after(square);
                assert_eq!(attempt.value, minimax(&after, known).for_opponent());
                assert_eq!(attempt.is_right, attempt.value == value);
                assert!(position != *game.position() || attempt.is_right == (square == answer));
                assert_eq!(attempt.reply.is_none(), after.is_over());
                let end = attempt.reply.map(|reply| after.after(reply));
                assert!(end.is_none_or(|end| minimax(&end, known) == attempt.value));
                assert!(
                    attempt.is_right || attempt.reasons.len() == 1 && !attempt.reasons[0].reveals
                );
                next = next.or(attempt.is_right.then_some(end.filter(|_| !attempt.is_done)));
            }
            moves_made += 1;
            let Some(further) = next.unwrap() else { break };
            position = further;
        }
    }
    assert!(moves_made > 35, "{moves_made}");
}

#[test]
fn the_late_mistakes_of_a_game_are_those_that_minimax_finds() {
    let (mut engine, stop) = (Engine::new(), &AtomicBool::new(false));
    let rng = &mut fastrand::Rng::with_seed(1);
    let is_late = |position: &Position| position.open_squares() <= 14;
    let mut count = 0;
    for _ in 0..10 {
        let mut game = Game::new(Position::new(Rules::Codingame));
        while let Some(square) = rng.choice(game.position().sorted_moves()) {
            game.play(square).unwrap();
        }
        let known = &mut HashMap::new();
        let mut value = |position: Position| minimax(&position, known);
        let expected: Vec<Position> = game
            .turns()
            .filter(|&(own, played)| {
                is_late(&own) && value(own.after(played)).for_opponent() < value(own)
            })
            .map(|(position, _)| position)
            .collect();
        let mut found = engine.mistakes_of(&game, None, stop).unwrap();
        found.retain(|own| is_late(&own.position));
        assert!(found.iter().rev().map(|own| own.position).eq(expected));
        for own in &found {
            assert_eq!(value(own.position), own.value);
            assert_eq!(value(own.position.after(own.answer)).for_opponent(), own.value);
        }
        count += found.len();
    }
    assert!(count >= 5, "{count}");
}

#[test]
fn a_pack_of_version_1_opens() {
    let puzzles = unpack(SAMPLE).unwrap();
    let Puzzle { answer, value, rating, themes, .. } = &puzzles[0];
    assert_eq!(
        format!("{} {answer} {value:?} {rating} {themes:?}", puzzles[0].id()),
        "8e105365 c6 Draw 1030 [SaveTheDraw]"
    );
    assert_eq!(unpack(&pack(&puzzles)).unwrap(), puzzles);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(29), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_changed_pack_is_refused_and_a_forged_one_has_legal_answers(place: Index, change in 1..=u8::MAX) {
        let mut bytes = SAMPLE.to_vec();
        *place.get_mut(&mut bytes) ^= change;
        prop_assert!(unpack(&bytes).is_err() && unpack(&SAMPLE[..place.index(SAMPLE.len())]).is_err());

        bytes.truncate(bytes.len() - 4);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        for puzzle in unpack(&bytes).unwrap_or_default() {
            prop_assert!(puzzle.game.position().is_legal(puzzle.answer));
        }
    }
}
