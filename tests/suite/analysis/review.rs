use ninefold::{
    Engine, Game, Judgement, Limits, Mark, Outcome, Position, Review, ReviewedMove, Rules, Score,
    Symmetry,
};
use serde_json::Value;

use crate::support::{run, table};

fn review(game: &Game, nodes: u64, threads: usize) -> Review {
    let mut engine = Engine::new();
    engine.set_threads(threads).unwrap();
    engine.review(game, &Limits::default().nodes(nodes)).unwrap()
}

/// Up to `plies` of a game in which the engine is X, and O moves at random.
fn against_random(rules: Rules, plies: usize, seed: u64) -> Game {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut engine = Engine::new();
    let mut game = Game::new(Position::new(rules));
    while game.position().outcome().is_none() && game.moves().len() < plies {
        let position = game.position();
        let square = match position.side_to_move() {
            Mark::X => engine.search(position, &Limits::default().nodes(3000)).unwrap().best_move(),
            Mark::O => rng.choice(position.legal_moves().collect::<Vec<_>>()),
        };
        game.play(square.unwrap()).unwrap();
    }
    game
}

fn is_error(reviewed: &ReviewedMove) -> bool {
    reviewed.judgement() > Judgement::Good
}

#[test]
fn review_finds_the_move_that_lost() {
    // After the centre, only a corner holds. X then wins without a slip.
    let review = run("review --rules classic b2 a2 a1 c3 c1 b1 a3 --json --nodes 100000").json();
    let field = |name: &str| {
        review["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry[name].clone())
            .collect::<Vec<Value>>()
    };
    assert_eq!(field("loss"), [0.0, 50.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    assert!(field("judgement")[1] == "blunder" && field("judgement")[0] == "best");
    assert!(["a1", "a3", "c1", "c3"].contains(&field("best")[1].as_str().unwrap()));
    assert!(
        review["deciding_move"] == 1
            && review["accuracy"]["x"] == 100.0
            && review["accuracy"]["o"].as_f64().unwrap() < 70.0
    );
    run("review").fails(1, "no moves to review");
}

#[test]
fn verdicts_depend_on_neither_the_mirror_the_threads_nor_the_later_moves() {
    let verdicts = |review: Review| -> Vec<_> {
        let verdict = |own: &ReviewedMove| (own.judgement(), own.loss(), own.played().score());
        review.moves().iter().map(verdict).collect()
    };
    let game = against_random(Rules::Standard, 14, 1);
    let whole = verdicts(review(&game, 2000, 1));
    assert!(whole.iter().any(|verdict| verdict.0 > Judgement::Good), "{whole:?}");
    for (index, symmetry) in Symmetry::ALL.into_iter().enumerate() {
        let mut image = Game::new(*game.start());
        for &square in &game.moves()[..14 - index] {
            image.play(symmetry.square(square, Rules::Standard)).unwrap();
        }
        let review = review(&image, 2000, 1 + index % 3);
        for reviewed in review.moves() {
            let mut line = reviewed.best().pv().iter();
            line.try_fold(*reviewed.position(), |position, &square| position.play(square)).unwrap();
        }
        assert_eq!(review.game(), &image);
        assert_eq!(verdicts(review), whole[..14 - index]);
    }
}

#[test]
fn late_moves_get_their_true_verdicts_from_a_short_search() {
    let mut engine = Engine::new();
    let mut errors = 0;
    for (rules, column) in [(Rules::Standard, 1), (Rules::Codingame, 2)] {
        for row in table("solved").iter().step_by(7) {
            let worth = |entry: &str| "ldw".find(&entry[3..]).unwrap();
            let best = row[column].split(' ').map(worth).max().unwrap();
            for entry in row[column].split(' ').take(3) {
                let game = Game::parse(&format!("{} {}", row[0], &entry[..2]), rules).unwrap();
                let review = engine.review(&game, &Limits::default().nodes(15_000)).unwrap();
                let reviewed = &review.moves()[0];
                assert!(reviewed.is_proven(), "{reviewed:?}");
                assert_eq!(reviewed.loss(), 50.0 * (best - worth(entry)) as f64, "{reviewed:?}");
                assert_eq!(is_error(reviewed), worth(entry) < best);
                errors += usize::from(is_error(reviewed));
            }
        }
    }
    assert!(errors > 20, "{errors}");
}

#[test]
fn a_random_loser_is_inaccurate_and_a_proof_stays() {
    for rules in [Rules::Standard, Rules::Codingame] {
        let review = review(&against_random(rules, 81, 2), 3000, 2);
        assert_eq!(review.game().position().outcome(), Some(Outcome::Win(Mark::X)));
        let [x, o] = [Mark::X, Mark::O].map(|mark| review.accuracy(mark).unwrap());
        assert!(x > 70.0 && o < 50.0, "{rules}: {x} and {o}");

        let is_estimate =
            |own: &&ReviewedMove| matches!(own.played().score(), Score::Centipawns(_));
        let late: Vec<_> = review.moves().iter().skip_while(is_estimate).collect();
        assert!(late.len() > 3 && !late.iter().any(is_estimate), "{late:#?}");
    }
}

#[test]
fn the_engines_own_opening_has_no_errors() {
    let mut engine = Engine::new();
    let mut game = Game::new(Position::new(Rules::Codingame));
    for _ in 0..14 {
        let report = engine.search(game.position(), &Limits::default().nodes(30_000)).unwrap();
        game.play(report.best_move().unwrap()).unwrap();
    }
    let review = review(&game, 10_000, 2);
    assert!(!review.moves().iter().any(is_error), "{review:#?}");
}

#[test]
fn a_side_with_nothing_at_stake_has_no_accuracy() {
    let game = Game::parse("b2", Rules::Classic).unwrap();
    assert_eq!(review(&game, 100_000, 1).accuracy(Mark::X), None);
}

#[test]
fn a_resignation_blames_only_a_loser_that_stood_worse() {
    let review = review(&Game::parse("b2 a2 a1", Rules::Classic).unwrap(), 100_000, 1);
    let won_by = |mark| review.clone().with_result(Some(Outcome::Win(mark))).deciding_move();
    assert_eq!((won_by(Mark::X), won_by(Mark::O)), (Some(1), None));
}

#[test]
fn an_estimate_reads_as_one() {
    let text = run("review e5 d6 --nodes 1000").ok().stdout;
    assert_eq!(text.matches('~').count(), 2, "{text}");
    let text = run("review --rules classic b2 a2 --nodes 100000").ok().stdout;
    assert!(!text.contains('~') && text.contains("from a proven draw to a proven loss"), "{text}");
}
