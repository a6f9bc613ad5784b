use fastrand::Rng;
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use super::{Book, Bounds, Canonical, Edge, Entry, GRAIN, Graph};
use crate::{
    game::{Mark, Position, Rules, Symmetry},
    search::{Score, Value},
};

/// It has frames of changes after its sorted one.
const SAMPLE: &[u8] = include_bytes!("../../tests/data/v1.book");

fn random_entry(position: &Position, rng: &mut Rng) -> Entry {
    let edge = |square| {
        let searched = GRAIN * rng.i16(-200..200);
        Edge { square, searched, score: searched, bounds: Bounds::UNKNOWN, positions: 0 }
    };
    let edges = Canonical::of(position).key.moves(position.rules()).map(edge).collect();
    Entry { network: 1, effort: 80, edges }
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
