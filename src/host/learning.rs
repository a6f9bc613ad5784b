//! Positions as the numbers that a learning program takes.

use std::sync::{LazyLock, atomic::AtomicBool};

use crate::{
    engine::{Engine, EngineError},
    game::{Bitboard, Outcome, Position, Square, grid},
    platform,
    search::{Limits, Score},
};

/// What level 10 searches, as in the manual's table of levels.
const REPLY_NODES: u64 = 60_000;

/// The number of sets of squares that describe a position.
pub const PLANES: usize = 5;

/// The mover's marks, its opponent's, the legal moves, and the boards that each of the two has won.
#[inline]
pub fn planes(position: &Position) -> [Bitboard; PLANES] {
    let side = position.side_to_move();
    let own = position.marks(side);
    let other = position.marks(!side);
    let legal = squares_of(position.playable_boards()) & !(own | other);
    let [won, lost] = [side, !side].map(|mark| squares_of(position.won_boards(mark)));
    [own, other, legal, won, lost]
}

/// Every square of some `boards`.
#[inline]
fn squares_of(boards: u16) -> Bitboard {
    static SQUARES: LazyLock<Vec<Bitboard>> = LazyLock::new(|| {
        let within =
            |boards: u16| Square::all().filter(move |square| square.board().bit() & boards != 0);
        (0..=grid::FULL).map(|boards| within(boards).collect()).collect()
    });
    SQUARES[usize::from(boards)]
}

/// A legal move, each as likely as the next.
pub fn random_move(position: &Position, rng: &mut fastrand::Rng) -> Option<Square> {
    position.random_move(rng)
}

/// A seed that differs from call to call, and between a process and its forks.
pub fn fresh_seed() -> u64 {
    platform::fresh_seed()
}

/// Makes a move at `level` in each of `positions` that is not over. Level 0 moves at random.
pub fn reply(
    engine: &mut Engine,
    positions: &mut [Position],
    level: usize,
    rng: &mut fastrand::Rng,
    stop: &AtomicBool,
) -> Result<(), EngineError> {
    let limits = Limits::default().nodes(REPLY_NODES);
    for position in positions.iter_mut().filter(|position| !position.is_over()) {
        engine.new_game();
        let square = match level {
            0 => position.random_move(rng),
            _ => engine.varied_move(position, level, &limits, rng, stop)?,
        };
        let Some(square) = square else { break };
        position.make(square);
    }
    Ok(())
}

/// The network's score of each position for its mover, with no search.
pub fn evaluate(engine: &mut Engine, positions: &[Position]) -> Result<Vec<i32>, EngineError> {
    let evaluator = engine.evaluator()?;
    let score = |position: &Position| match position.outcome() {
        None => evaluator.evaluate_afresh(position),
        Some(Outcome::Draw) => 0,
        Some(Outcome::Win(mark)) if mark == position.side_to_move() => Score::Win(0).centipawns(),
        Some(Outcome::Win(_)) => Score::Loss(0).centipawns(),
    };
    Ok(positions.iter().map(score).collect())
}
