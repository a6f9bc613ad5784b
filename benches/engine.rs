//! `cargo bench`: move generation, playouts, evaluation and both searches.

use divan::{Bencher, black_box, counter::ItemsCount};
use ninefold::{Engine, Limits, Position, Search};

const MIDDLEGAME: &str = "e7 e2 d4 c1 h1 f3 h8 f5 g4 c2 h5 e5 e6 d7 b2 d5 b6 f7";

fn main() {
    divan::main();
}

fn middlegame() -> Position {
    MIDDLEGAME.parse().expect("the moves are legal")
}

/// An item is a move made: the last ply is only counted.
#[divan::bench]
fn move_generation(bencher: Bencher) {
    let position = middlegame();
    let made: u64 = (1..5).map(|depth| position.perft(depth)).sum();
    bencher.counter(ItemsCount::new(made)).bench(|| black_box(&position).perft(5));
}

/// An item is one move, one update and one evaluation: the floor for the cost of a node. If this
/// slows down severalfold, some part of the kernel is no longer inlined into its vector code.
#[divan::bench]
fn evaluation(bencher: Bencher) {
    let (evaluations, walk) =
        ninefold::evaluation_benchmark(middlegame(), 5).expect("there is memory");
    bencher.counter(ItemsCount::new(evaluations)).bench_local(walk);
}

/// An item is a node.
fn search(bencher: Bencher, search: Search, playouts: bool, nodes: u64) {
    let mut engine = Engine::new();
    let position = middlegame();
    let limits = Limits::default().nodes(nodes);
    engine.set_search(search);
    engine.set_playouts(playouts);
    engine.set_hash(8).expect("there is memory");
    engine.prepare().expect("there is memory");
    bencher.counter(ItemsCount::new(nodes)).bench_local(|| {
        engine.new_game();
        engine.search(&position, &limits)
    });
}

/// Each node is scored by one random game.
#[divan::bench(sample_count = 20)]
fn playouts(bencher: Bencher) {
    search(bencher, Search::Mcts, true, 50_000);
}

#[divan::bench(sample_count = 20)]
fn alphabeta(bencher: Bencher) {
    search(bencher, Search::AlphaBeta, false, 300_000);
}

#[divan::bench(sample_count = 20)]
fn mcts(bencher: Bencher) {
    search(bencher, Search::Mcts, false, 300_000);
}
