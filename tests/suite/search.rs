use std::{collections::HashMap, sync::atomic::AtomicBool, time::Duration};

use ninefold::{Clock, Engine, Limits, Mark, Outcome, Position, Report, Rules, Score, Search};

use crate::support::table;

const SEARCHES: [Search; 2] = [Search::AlphaBeta, Search::Mcts];

fn engine(search: Search, threads: usize) -> Engine {
    let mut engine = Engine::new();
    engine.set_search(search);
    engine.set_threads(threads).unwrap();
    engine.set_hash(4).unwrap();
    engine.set_seed(Some(1));
    engine
}

fn nodes(count: u64) -> Limits {
    Limits::default().nodes(count)
}

/// Holds each proof in `solved.tsv` to its value. Returns the share of lines that were proven.
fn check_proofs(engine: &mut Engine, limit: impl Fn(usize) -> u64) -> f64 {
    let mut proven = 0;
    let mut lines = 0;
    for (rules, column) in [(Rules::Standard, 1), (Rules::Codingame, 2)] {
        for (index, row) in table("solved").iter().enumerate() {
            let position = Position::parse(&row[0], rules).unwrap();
            let best = ['w', 'd', 'l']
                .into_iter()
                .find(|letter| row[column].contains(&format!(":{letter}")));
            for (rank, line) in
                engine.search(&position, &nodes(limit(index))).unwrap().lines().iter().enumerate()
            {
                line.pv()
                    .iter()
                    .try_fold(position, |position, &square| position.play(square))
                    .unwrap();
                lines += 1;
                let letter = match line.score() {
                    Score::Win(_) => 'w',
                    Score::Draw => 'd',
                    Score::Loss(_) => 'l',
                    _ => continue,
                };
                assert!(
                    row[column].contains(&format!("{}:{letter}", line.first_move())),
                    "{position}, {rules}: {line:?}"
                );
                assert!(rank > 0 || Some(letter) == best, "{position}, {rules}: {line:?}");
                proven += 1;
            }
        }
    }
    f64::from(proven) / f64::from(lines)
}

#[test]
fn proofs_agree_with_exhaustive_search() {
    for search in SEARCHES {
        let mut engine = engine(search, 1);
        engine.set_lines(81).unwrap();
        let share = check_proofs(&mut engine, |_| 50_000);
        assert!(share > 0.6, "{search:?} proved {share}");
    }
}

#[test]
fn a_search_cut_short_claims_nothing_false() {
    for (search, threads) in SEARCHES.into_iter().flat_map(|search| [(search, 1), (search, 3)]) {
        assert!(check_proofs(&mut engine(search, threads), |index| 1 + 37 * index as u64) > 0.1);
    }
    let mut playouts = engine(Search::Mcts, 1);
    playouts.set_playouts(true);
    assert!(check_proofs(&mut playouts, |_| 3000) > 0.1);
}

#[test]
fn a_search_cut_short_does_not_hope_for_a_move_that_it_has_refuted() {
    let mut engine = engine(Search::AlphaBeta, 1);
    let mut estimates = 0;
    for row in table("solved") {
        let position: Position = row[0].parse().unwrap();
        for count in (0..7).map(|doublings| 100 << doublings) {
            engine.new_game();
            let report = engine.search(&position, &nodes(count)).unwrap();
            if !matches!(report.lines()[0].score(), Score::Centipawns(_)) {
                continue;
            }
            // The opponent may not think, so a win can only be one that the first search proved.
            let after = position.play(report.best_move().unwrap()).unwrap();
            let reply = engine.search(&after, &nodes(1)).unwrap().lines()[0].score();
            assert!(!matches!(reply, Score::Win(_)), "{position} at {count} nodes");
            estimates += 1;
        }
    }
    assert!(estimates > 500);
}

#[test]
fn the_smallest_limit_takes_a_win_in_one() {
    let position: Position =
        "2x3o2/1oo3o1o/o8/2xx1x3/o1xx3o1/2xx2x1x/x5x2/oo5o1/8o x 13 c8".parse().unwrap();
    let empty_clock =
        Limits::default().clock(Clock::new(Duration::ZERO, Duration::from_secs(3600)));
    for (search, level) in SEARCHES.into_iter().flat_map(|search| [(search, 1), (search, 10)]) {
        let mut engine = engine(search, 2);
        engine.set_level(level).unwrap();
        for limits in [
            nodes(0),
            nodes(1),
            Limits::default().time(Duration::ZERO),
            Limits::default().depth(0),
            empty_clock.clone(),
        ] {
            engine.new_game();
            let square = engine.search(&position, &limits).unwrap().best_move().unwrap();
            assert_eq!(position.play(square).unwrap().outcome(), Some(Outcome::Win(Mark::X)));
        }
    }
}

#[test]
fn a_proven_win_is_never_let_go() {
    for search in SEARCHES {
        let mut engine = engine(search, 1);
        let mut rng = fastrand::Rng::with_seed(3);
        let mut wins = 0;
        for row in &table("solved")[..80] {
            let mut position: Position = row[0].parse().unwrap();
            let winner = position.side_to_move();
            engine.new_game();
            if !matches!(
                engine.search(&position, &nodes(30_000)).unwrap().lines()[0].score(),
                Score::Win(_)
            ) {
                continue;
            }
            // From here the winner may not think at all.
            while let Some(best) = engine.search(&position, &nodes(1)).unwrap().best_move() {
                position = position.play(best).unwrap();
                let reply = rng.choice(position.legal_moves().collect::<Vec<_>>());
                position = reply.map_or(position, |square| position.play(square).unwrap());
            }
            assert_eq!(position.outcome(), Some(Outcome::Win(winner)), "{}", row[0]);
            wins += 1;
        }
        assert!(wins > 10);
    }
}

#[test]
fn a_proof_stays_all_through_an_analysis_of_several_lines() {
    // Some of their moves are proven long before the others are.
    let games = [
        "c8 h5 e5 f5 g4 b2 e6 d9 c9 i9 h9 d7 b3 d8 c6 i8 h4 e1 d2 c5 i4 g3 c7 i1 g1 c1 h2 e4 d1 a2",
        "d6 b9 f8 h5 d4 a3 c8 h6 d8 b6 e9 f7 g2 a5 c5 h4 d1 c3 i9 i7 i3 h7 d3 a9 c9 g7 b3 d9 a8 a6 \
         a7 a1 a2 b4 e2 d5 a4 c1 g1 b2",
    ];
    for search in SEARCHES {
        let mut engine = engine(search, 1);
        engine.set_hash(1).unwrap();
        engine.set_lines(9).unwrap();
        let mut proofs = 0;
        for position in games.map(|moves| moves.parse::<Position>().unwrap()) {
            engine.new_game();
            let mut wins = HashMap::new();
            let mut follow = |report: &Report| {
                for line in report.lines() {
                    let is_win = match line.score() {
                        Score::Win(_) => Some(true),
                        Score::Loss(_) => Some(false),
                        _ => None,
                    };
                    let before = wins.insert(line.first_move(), is_win).flatten();
                    assert!(before.is_none() || before == is_win, "{position}: {line:?}");
                }
            };
            let stop = AtomicBool::new(false);
            let last = engine.search_with(&position, &nodes(1_000_000), &stop, &mut follow);
            follow(&last.unwrap());
            proofs += wins.values().flatten().count();
        }
        assert!(proofs > 2, "{search:?} proved {proofs}");
    }
}

#[test]
fn one_thread_repeats_itself_and_forgets_other_rules() {
    let position: Position = "e5 d6".parse().unwrap();
    for (search, playouts) in
        [(Search::AlphaBeta, false), (Search::Mcts, false), (Search::Mcts, true)]
    {
        let mut engine = engine(search, 1);
        engine.set_playouts(playouts);
        for limits in [nodes(20_000), Limits::default().depth(4)] {
            engine.new_game();
            let first = engine.search(&position, &limits).unwrap();
            engine.search(&Position::parse("e5 d6", Rules::Codingame).unwrap(), &limits).unwrap();
            let again = engine.search(&position, &limits).unwrap();
            assert_eq!((first.lines(), first.nodes()), (again.lines(), again.nodes()));
            assert!(first.nodes() < 20_100 && first.depth() >= 3);
        }
    }
}

#[test]
fn a_new_game_searches_as_a_new_engine_does() {
    let positions = ["e5 d6", "e7 e2 d4 c1 h1 f3 h8 f5 g4 c2 h5 e5", &table("solved")[0][0]]
        .map(|text| text.parse::<Position>().unwrap());
    for search in SEARCHES {
        let small_engine = || {
            let mut engine = engine(search, 1);
            engine.set_hash(1).unwrap();
            engine
        };
        let mut used = small_engine();
        for position in positions.iter().chain(&positions) {
            used.new_game();
            let [old, new] = [&mut used, &mut small_engine()]
                .map(|engine| engine.search(position, &nodes(100_000)).unwrap());
            assert_eq!((old.lines(), old.nodes()), (new.lines(), new.nodes()));
        }
    }
}

#[test]
fn lines_cover_every_allowed_move_once_and_in_order() {
    let position: Position = "e5".parse().unwrap();
    for search in SEARCHES {
        let mut engine = engine(search, 1);
        engine.set_lines(500).unwrap();
        let report = engine.search(&position, &Limits::default().depth(5)).unwrap();
        let scores = report.lines().iter().map(|line| match line.score() {
            Score::Centipawns(score) => score,
            proof => panic!("{proof:?} so early"),
        });
        assert!(scores.rev().is_sorted(), "{search:?}");
        let mut moves: Vec<_> = report.lines().iter().map(|line| line.first_move()).collect();
        moves.sort();
        assert_eq!(moves, position.legal_moves().collect::<Vec<_>>());
        assert!(report.lines().iter().all(|line| line.pv().len() >= 3
            && line.wdl().win + line.wdl().draw + line.wdl().loss == 1000));

        let report = engine.search(&position, &nodes(2000).moves([moves[3]])).unwrap();
        assert_eq!((report.best_move(), report.lines().len()), (Some(moves[3]), 1));
    }
}

#[test]
fn lines_cut_short_are_those_of_the_last_whole_depth() {
    let position: Position = "e5 d6".parse().unwrap();
    let mut engine = engine(Search::AlphaBeta, 1);
    engine.set_lines(3).unwrap();
    let mut search = |limits: Limits| {
        engine.new_game();
        engine.search(&position, &limits).unwrap()
    };
    for count in (500..20_000).step_by(700) {
        let cut = search(nodes(count));
        assert_eq!(cut.lines(), search(Limits::default().depth(cut.depth())).lines());
    }
}

#[test]
fn mcts_goes_on_in_a_full_arena_and_keeps_its_tree() {
    let mut engine = engine(Search::Mcts, 2);
    engine.set_hash(1).unwrap();
    // One megabyte holds 65,536 nodes.
    let report = engine.search(&Position::default(), &nodes(1_000_000)).unwrap();
    assert!(report.nodes() >= 1_000_000);

    engine.set_hash(16).unwrap();
    let report = engine.search(&Position::default(), &nodes(200_000)).unwrap();
    let later = report.lines()[0].pv()[..2]
        .iter()
        .fold(Position::default(), |p, &square| p.play(square).unwrap());
    let kept = engine.search(&later, &nodes(1)).unwrap();
    assert!(kept.lines()[0].pv().len() > 1);
    engine.new_game();
    assert_eq!(engine.search(&later, &nodes(1)).unwrap().lines()[0].pv().len(), 1);
}

#[test]
fn neither_search_loses_at_classic() {
    fn explore(engine: &mut Engine, position: Position, own: Mark) {
        assert_ne!(position.outcome(), Some(Outcome::Win(!own)), "{position}");
        let mut moves: Vec<_> = position.legal_moves().collect();
        if position.side_to_move() == own {
            moves = engine
                .search(&position, &Limits::default())
                .unwrap()
                .best_move()
                .into_iter()
                .collect();
        }
        moves.into_iter().for_each(|square| explore(engine, position.play(square).unwrap(), own));
    }
    for (search, own) in
        SEARCHES.into_iter().flat_map(|search| [(search, Mark::X), (search, Mark::O)])
    {
        explore(&mut engine(search, 1), Position::new(Rules::Classic), own);
    }
}

#[test]
fn weak_levels_vary_unless_they_are_seeded() {
    let mut engine = engine(Search::AlphaBeta, 1);
    engine.set_level(2).unwrap();
    let mut first_moves = |seeds: [u64; 8]| {
        seeds.map(|seed| {
            engine.set_seed(Some(seed));
            engine.search(&Position::default(), &Limits::default()).unwrap().best_move()
        })
    };
    let (same, different) = (first_moves([3; 8]), first_moves([1, 2, 3, 4, 5, 6, 7, 8]));
    assert_eq!(same, [different[2]; 8]);
    assert!(different.iter().filter(|&&square| square != different[0]).count() > 3);
}

#[test]
fn each_level_beats_the_one_two_below_it() {
    for level in 3..=10 {
        let [high, low] = [level, level - 2]
            .map(|level| format!("--engine builtin=alphabeta option.Level={level}"));
        let command = format!("match {high} {low} --nodes 8000 --hash 1 --rounds 10 --json");
        let stats = crate::support::run(&command).json();
        assert!(stats["wins"].as_u64() > stats["losses"].as_u64(), "level {level}: {stats}");
    }
}
