//! The puzzles of one game. It is gone through from its end, so that each proof helps the next.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{
    Puzzle, Theme,
    oracle::{MOST_SQUARES, Oracle, PROOF_NODES},
};
use crate::{
    engine::{Engine, EngineError},
    game::{Game, Mark, Position, Rules, Square},
    review::reasons::deed,
    search::{Limits, Value, level::Handicap},
};

/// With fewer moves to choose from, a guess does too well.
const LEAST_MOVES: usize = 3;
/// The levels that rate a puzzle. The others are left to test the ratings with.
const RATING_LEVELS: [usize; 6] = [1, 2, 4, 6, 8, 9];
/// How often each of them chooses, from one search.
const CHOICES: u32 = 32;
/// The percentage of wrong choices that gets the top rating. The weak levels guess some right.
const HARDEST_MISSES: u32 = 80;

impl Oracle<'_> {
    /// Whether every move but `answer` is proven to be worth less than `value`.
    fn is_only(
        &mut self,
        position: &Position,
        answer: Square,
        value: Value,
    ) -> Result<bool, EngineError> {
        for square in position.legal_moves().filter(|&square| square != answer) {
            let own = self.solve(&position.after(square), [])?.value().map(Value::for_opponent);
            if own.is_none_or(|own| own >= value) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a won position would not be won without the count of boards.
    fn needs_count(&mut self, position: &Position) -> Result<bool, EngineError> {
        let standard = position.with_rules(Rules::Standard).filter(|own| own != position);
        let Some(standard) = standard else { return Ok(false) };
        self.nodes = PROOF_NODES;
        Ok(self.solve(&standard, [])?.value().is_some_and(|value| value != Value::Win))
    }
}

/// Whether looking one move ahead leaves a real choice.
fn has_choice(position: &Position) -> bool {
    let safe = position.legal_moves().filter(|&square| !deed::loses_game(position, square));
    position.move_count() >= LEAST_MOVES
        && deed::winning_move(position).is_none()
        && safe.count() > 1
}

impl Engine {
    /// The puzzles of `game` in which `side` is to move, or either side, in the order of play. One
    /// that only goes on from the answer to an earlier one is left out.
    pub(crate) fn puzzles_of(
        &mut self,
        game: &Game,
        side: Option<Mark>,
        stop: &AtomicBool,
    ) -> Result<Vec<Puzzle>, EngineError> {
        let mut oracle = Oracle::new(self, PROOF_NODES, stop)?;
        let mut positions: Vec<Position> = game.turns().map(|(position, _)| position).collect();
        positions.push(*game.position());
        let mut found: Vec<(usize, Square, Value)> = Vec::new();
        let late = positions.iter().enumerate().rev();
        for (ply, position) in late.take_while(|(_, own)| own.open_squares() <= MOST_SQUARES) {
            if side.is_some_and(|side| side != position.side_to_move()) || !has_choice(position) {
                continue;
            }
            oracle.nodes = PROOF_NODES;
            let solution = oracle.solve(position, [])?;
            let (Some(value), Some(&answer)) = (solution.value(), solution.line().first()) else {
                break;
            };
            if value != Value::Loss && oracle.is_only(position, answer, value)? {
                let is_sequel = |&(later, own, _): &(usize, Square, Value)| {
                    let was_found = |ply: usize, answer| game.moves().get(ply) == Some(&answer);
                    later == ply + 2 && was_found(ply, answer) && was_found(later, own)
                };
                found.retain(|own| !is_sequel(own));
                found.push((ply, answer, value));
            }
        }

        let mut rater = self.worker(Oracle::MEGABYTES);
        let mut puzzles = Vec::new();
        for (ply, answer, value) in found.into_iter().rev() {
            let position = &positions[ply];
            let needs_count = value == Value::Win && oracle.needs_count(position)?;
            let mut game = game.clone();
            game.truncate(ply);
            let themes = Theme::of(position, answer, value, needs_count);
            let rating = rater.rate(position, answer, stop)?;
            puzzles.push(Puzzle { game, answer, value, rating, themes });
        }
        Ok(if stop.load(Relaxed) { Vec::new() } else { puzzles })
    }

    fn rate(
        &mut self,
        position: &Position,
        answer: Square,
        stop: &AtomicBool,
    ) -> Result<u16, EngineError> {
        let mut misses = 0;
        for handicap in RATING_LEVELS.into_iter().filter_map(Handicap::of) {
            self.new_game();
            let limits = handicap.restrict(&Limits::default());
            let report = self.find_lines(position, &limits, usize::MAX, stop, &mut |_| {})?;
            for seed in 0..CHOICES {
                let mut lines = report.lines.clone();
                handicap.choose(&mut lines, position.key() ^ u64::from(seed));
                misses += u32::from(lines[0].first_move() != answer);
            }
        }
        let hardest = CHOICES * RATING_LEVELS.len() as u32 * HARDEST_MISSES / 100;
        let steps = u32::from(Puzzle::HARDEST - Puzzle::EASIEST) / 10;
        Ok(Puzzle::EASIEST + 10 * (steps * misses.min(hardest) / hardest) as u16)
    }
}
