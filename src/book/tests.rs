use fastrand::Rng;
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use super::{Book, Bounds, Canonical, Edge, Entry, GRAIN, Graph, MAX_POLLS, outlook::points};
use crate::{
    game::{Mark, Position, Rules, Square, Symmetry},
    search::{Score, Value},
};

/// It has frames of changes after its sorted one.
const SAMPLE: &[u8] = include_bytes!("../../tests/data/v1.book");

fn random_entry(position: &Position, rng: &mut Rng) -> Entry {
    entry_of(position, |_| GRAIN * rng.i16(-200..200))
}

fn entry_of(position: &Position, mut searched: impl FnMut(Square) -> i16) -> Entry {
    let canonical = Canonical::of(position);
    let edge = |square| Edge::new(square, searched(canonical.original(square)), Bounds::UNKNOWN);
    Entry {
        network: 1,
        effort: 80,
        edges: canonical.key.moves(position.rules()).map(edge).collect(),
    }
}

/// A graph of positions, each given by its moves after `e5 d6 a8`, with the scores of its moves that
/// do not lose.
fn graph_of(positions: &[(&str, &[(&str, i16)])]) -> Graph {
    let mut graph = Graph::new(Rules::Standard);
    for (moves, scores) in positions {
        let searched = |square: Square| {
            scores.iter().find(|own| own.0 == square.to_string()).map_or(-1000, |own| own.1)
        };
        graph.insert(&after(moves), entry_of(&after(moves), searched)).unwrap();
    }
    graph
}

fn after(moves: &str) -> Position {
    format!("e5 d6 a8 {moves}").parse().unwrap()
}

/// O stands badly after a4. After b4, X's search goes wrong, but it could have had `refutation`.
fn trap(refutation: i16) -> Graph {
    graph_of(&[
        ("", &[("a4", -200), ("b4", -200)]),
        ("a4", &[("a1", 200)]),
        ("a4 a1", &[("a2", -200)]),
        ("b4", &[("d1", 200), ("e1", 160)]),
        ("b4 d1", &[("a1", -100)]),
        ("b4 e1", &[("d1", -refutation)]),
    ])
}

#[test]
fn a_key_is_the_same_in_every_image_and_for_either_starter_and_knows_its_parent() {
    let mut rng = Rng::with_seed(27);
    for rules in Rules::ALL.into_iter().cycle().take(60) {
        let [mut position, mut swapped] =
            Mark::BOTH.map(|first| Position::started_by(first, rules));
        while let Some(square) = position.random_move(&mut rng) {
            let parent = Canonical::of(&position);
            assert_eq!(Canonical::of(&swapped).key, parent.key);
            let symmetry = Symmetry::ALL[rng.usize(..8)];
            let image = Canonical::of(&position.transformed(symmetry));
            let stored = parent.square(square);
            assert_eq!(
                (image.key, image.square(symmetry.square(square, rules))),
                (parent.key, stored)
            );
            assert!(parent.key.moves(rules).any(|own| own == stored));

            let child = Canonical::of(&position.after(parent.original(stored))).key;
            position.make(square);
            swapped.make(square);
            assert_eq!(Canonical::of(&position).key, child);
            assert!(position.is_over() || child.parents(rules).contains(&(parent.key, stored)));
        }
    }
}

/// Classic is small, and full of transpositions.
#[test]
fn values_are_those_of_minimax_in_whatever_order_positions_come_and_books_are_merged() {
    let mut rng = Rng::with_seed(27);
    let mut halves = [Graph::new(Rules::Classic), Graph::new(Rules::Classic)];
    let mut positions = Vec::new();
    for _ in 0..400 {
        let mut position = Position::new(Rules::Classic);
        for _ in 0..rng.usize(..5) {
            position.make(position.random_move(&mut rng).unwrap());
        }
        let entry = random_entry(&position, &mut rng);
        halves[rng.usize(..2)].insert(&position, entry).unwrap();
        positions.push(position);
    }
    let check = |graph: &Graph| {
        let book = Book::from_bytes(graph.to_bytes()).unwrap();
        let mut links = 0;
        for position in &positions {
            for own in book.moves(position) {
                let replies = book.moves(&position.after(own.square));
                assert_eq!(own.positions > 0, !replies.is_empty());
                if let Some(best) = replies.iter().map(|reply| reply.score.centipawns()).max() {
                    assert_eq!(own.score, Score::Centipawns(-best));
                    links += 1;
                }
            }
        }
        assert!(links > 100, "{links}");
    };
    halves.iter().for_each(check);
    let [mut merged, other] = halves;
    merged.merge(other, 1).unwrap();
    check(&merged);
    assert!(positions.iter().all(|own| merged.get(Canonical::of(own).key).is_some()));
}

#[test]
fn the_book_sets_a_trap_unless_that_risks_too_much() {
    for (refutation, played) in [(240, "b4"), (400, "a4")] {
        let book = Book::from_bytes(trap(refutation).to_bytes()).unwrap();
        assert_eq!(book.moves(&after(""))[0].square.to_string(), "a4");
        let choice = book.choose(&after(""), &mut Rng::with_seed(27)).unwrap();
        assert_eq!(choice.square.to_string(), played);
    }
}

#[test]
fn a_trap_is_given_up_once_polls_show_that_nobody_falls_for_it() {
    let mut polled = trap(240);
    for _ in 0..MAX_POLLS {
        polled.vote(&after("b4"), "e1".parse().unwrap()).unwrap();
    }
    let mut merged = trap(240);
    merged.merge(Graph::of(&Book::from_bytes(polled.to_bytes()).unwrap()).unwrap(), 1).unwrap();
    for graph in [polled, merged] {
        let book = Book::from_bytes(graph.to_bytes()).unwrap();
        let choice = book.choose(&after(""), &mut Rng::with_seed(27)).unwrap();
        assert_eq!(choice.square.to_string(), "a4");
    }
}

#[test]
fn no_trap_is_worth_a_proven_draw_unless_it_stands_better() {
    for (refutation, played) in [(4, "a4"), (-4, "b4")] {
        let mut graph = graph_of(&[
            ("", &[("a4", 0), ("b4", 0)]),
            ("b4", &[("d1", 40), ("e1", 0)]),
            ("b4 d1", &[("a1", 300)]),
            ("b4 e1", &[("d1", -refutation)]),
        ]);
        graph.prove(&after(""), "a4".parse().unwrap(), Bounds::exact(Value::Draw)).unwrap();
        let book = Book::from_bytes(graph.to_bytes()).unwrap();
        let choice = book.choose(&after(""), &mut Rng::with_seed(27)).unwrap();
        assert_eq!(choice.square.to_string(), played);
    }
}

#[test]
fn a_cut_book_keeps_the_lines_that_it_plays() {
    let mut graph = trap(240);
    let longer = after("a4 a1 a2");
    graph.insert(&longer, entry_of(&longer, |_| 200)).unwrap();
    while graph.len() > 3 {
        graph.trim(graph.to_bytes().len() - 1);
    }
    for moves in ["", "b4", "b4 d1"] {
        assert!(graph.get(Canonical::of(&after(moves)).key).is_some(), "{moves}");
    }
}

#[test]
fn what_a_cut_book_kept_outlasts_a_new_search_that_rests_on_less() {
    let mut graph = trap(240);
    while graph.len() > 1 {
        graph.trim(graph.to_bytes().len() - 1);
    }
    let root = |graph: &Graph| graph.get(Canonical::of(&after("")).key).unwrap().clone();
    let kept = root(&graph);
    graph.insert(&after("a4"), entry_of(&after("a4"), |_| 0)).unwrap();
    assert_eq!(root(&graph), kept);
    graph.insert(&after("a4 a1"), entry_of(&after("a4 a1"), |_| 0)).unwrap();
    assert_eq!(root(&graph).best().estimate(), 0);
}

#[test]
fn an_outlook_is_what_the_book_gets_against_a_noisy_search() {
    let mut rng = Rng::with_seed(27);
    let root = after("");
    let mut graph = Graph::new(Rules::Standard);
    for _ in 0..600 {
        let mut position = root;
        while graph.get(Canonical::of(&position).key).is_some() {
            position.make(position.random_move(&mut rng).unwrap());
        }
        let level = GRAIN * rng.i16(-30..30);
        graph.insert(&position, entry_of(&position, |_| level + GRAIN * rng.i16(-4..4))).unwrap();
    }
    let entry = |position: &Position| graph.get(Canonical::of(position).key);
    // Its points for the side that has just moved at the root. These plies have a temperature of 8.
    let mut play = |owner: Mark| {
        let (mut position, mut result) = (root, 0.0);
        while let Some(entry) = entry(&position) {
            let mut noisy = |edge: &Edge| f32::from(edge.searched) - 8.0 * (-rng.f32().ln()).ln();
            let seen = entry.edges.iter().map(|edge| (noisy(edge), edge));
            let natural = seen.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
            let prepared = entry.sound().max_by_key(|edge| edge.hope()).unwrap();
            let edge = if position.side_to_move() == owner { prepared } else { natural };
            let sign = if position.side_to_move() == root.side_to_move() { -1 } else { 1 };
            result = points(sign * i32::from(edge.searched));
            position.make(Canonical::of(&position).original(edge.square));
        }
        result
    };
    let outlook = entry(&root).unwrap().outlook(root.ply());
    assert!(outlook.with_book > outlook.without + 20, "{outlook:?}");
    for (owner, score) in [(Mark::X, outlook.with_book), (Mark::O, outlook.without)] {
        let mean = (0..4000).map(|_| play(owner)).sum::<f32>() / 4000.0;
        assert!((mean - points(score.into())).abs() < 0.015, "{owner}: {mean} against {score}");
    }
}

#[test]
fn a_proof_outlasts_its_network_an_estimate_does_not_and_proofs_that_disagree_are_refused() {
    let mut rng = Rng::with_seed(27);
    let [root, child]: [Position; 2] = ["e5 d6", "e5 d6 a9"].map(|moves| moves.parse().unwrap());
    let mut graph = Graph::new(Rules::Standard);
    for position in [root, child] {
        graph.insert(&position, random_entry(&position, &mut rng)).unwrap();
    }
    let (proven, known) = ("b8".parse().unwrap(), "a9".parse().unwrap());
    graph.prove(&root, proven, Bounds::exact(Value::Draw)).unwrap();
    let fresh = Entry { network: 2, ..random_entry(&root, &mut rng) };
    graph.insert(&root, fresh.clone()).unwrap();

    let canonical = Canonical::of(&root);
    let edge = |entry: &Entry, square| *entry.edge(canonical.square(square)).unwrap();
    let entry = graph.get(canonical.key).unwrap();
    assert_eq!(edge(entry, proven).bounds.value(), Some(Value::Draw));
    assert_eq!(edge(entry, known), edge(&fresh, known));
    assert!(graph.prove(&root, proven, Bounds::exact(Value::Win)).is_err());
}

#[test]
fn the_builtin_books_are_small_and_whole_and_vary_their_play() {
    let books = [Rules::Standard, Rules::Codingame].map(Book::builtin);
    assert!(books.iter().map(|book| book.bytes().len()).sum::<usize>() <= 1_000_000);
    for book in books {
        assert_eq!(Graph::of(&book).unwrap().to_bytes(), book.bytes());
        let position = Position::parse("e5", book.rules()).unwrap();
        let mut rng = Rng::with_seed(27);
        let mut choose = || book.choose(&position, &mut rng).unwrap().square;
        let first = choose();
        assert!((0..30).any(|_| choose() != first));
    }
}

/// Makes every checksum of a book with one frame right again.
fn forge(bytes: &mut [u8]) {
    for (of, at) in [(0..17, 17), (45..bytes.len(), 37), (21..41, 41)] {
        let checksum = crc32fast::hash(&bytes[of]);
        bytes[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(27), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_changed_byte_is_refused(place: Index, change in 1..=u8::MAX) {
        let mut bytes = SAMPLE.to_vec();
        *place.get_mut(&mut bytes) ^= change;
        prop_assert!(Book::from_bytes(bytes).is_err());
    }

    #[test]
    fn a_torn_change_is_passed_over_and_a_cut_before_the_changes_is_refused(place: Index) {
        let [sorted, _] = Book::from_bytes(SAMPLE).unwrap().lengths();
        let length = place.index(SAMPLE.len());
        let book = Book::from_bytes(&SAMPLE[..length]);
        prop_assert_eq!(book.is_ok(), length as u64 >= sorted);
        prop_assert!(book.iter().all(|book| Graph::of(book).is_ok()));
    }

    #[test]
    fn a_forged_book_gives_only_legal_lines(changes: [(Index, u8); 3]) {
        let mut bytes = Graph::of(&Book::from_bytes(SAMPLE).unwrap()).unwrap().to_bytes();
        changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        forge(&mut bytes);
        let Ok(book) = Book::from_bytes(bytes) else { return Ok(()) };
        let start = Position::new(book.rules());
        for own in book.moves(&start) {
            prop_assert!(own.pv.iter().try_fold(start, |position, &square| position.play(square)).is_ok());
        }
        if let Ok(graph) = Graph::of(&book) {
            let mut merged = Graph::new(book.rules());
            prop_assert!(merged.merge(graph, 0).is_err() || Book::from_bytes(merged.to_bytes()).is_ok());
        }
    }
}
