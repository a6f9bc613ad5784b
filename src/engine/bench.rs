//! A fixed search, whose node count is the same on every machine.

use std::sync::atomic::AtomicBool;

use super::{Engine, EngineError};
use crate::{
    game::{Game, Position, Rules, Square},
    search::{Limits, Report},
};

/// The positions come from every sixth ply of this game, under each of the two rule sets.
const GAME: &str = "e7 e2 d4 c1 h1 f3 h8 f5 g4 c2 h5 e5 e6 d7 b2 d5 b6 f7 i2 g5 b4 d1 b1 a1";

impl Engine {
    /// Searches each position of `ninefold bench`, to its usual depth unless there are `limits`.
    /// It is public for the sake of this project's own hosts, and no part of the library.
    #[doc(hidden)]
    pub fn bench(&mut self, limits: &Limits) -> Result<Vec<(Position, Report)>, EngineError> {
        let usual = Limits::default().depth(16).nodes(3_000_000);
        let limits = if limits.is_bounded() { limits } else { &usual };
        let stop = AtomicBool::new(false);
        let mut reports = Vec::new();
        for rules in [Rules::Standard, Rules::Codingame] {
            let game = Game::from_moves(Position::new(rules), GAME.split(' '));
            let game = game.expect("the moves are legal");
            let earlier = game.turns().map(|(position, _)| position);
            for position in earlier.chain([*game.position()]).step_by(6) {
                self.new_game();
                // It times the searcher, so that gets every move, mirror images too.
                let moves: Vec<Square> = position.legal_moves().collect();
                let budget = self.budget(&position, limits, &stop)?;
                let report = self.search_moves(&position, &moves, 1, &budget, &mut |_| {})?;
                reports.push((position, report));
            }
        }
        Ok(reports)
    }

    /// The name of the vector code that this machine runs. It is public as [`Self::bench`] is.
    #[doc(hidden)]
    pub fn kernel() -> &'static str {
        crate::eval::kernel_name()
    }
}
