//! Why one move is better than another, in the game's own terms.
//!
//! A reason is a fact of the rules that holds for one of the two moves and not for the other.
//! `deed.rs` and `shape.rs` find the facts, `contrast.rs` weighs them, and `words.rs` tells them.

mod contrast;
pub(crate) mod deed;
mod shape;
#[cfg(test)]
mod tests;
mod words;

use std::{
    cmp::Reverse,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use self::{
    contrast::{Contrast, Weight},
    deed::Deed,
    words::Narrator,
};
use super::ReviewedMove;
use crate::{
    engine::{Engine, EngineError},
    game::{Board, Position, Square},
    notation::Notation,
    search::Limits,
};

/// A sentence, and what shows it on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reason {
    /// `line` is for the admission that there is no simple reason.
    pub kind: &'static str,
    pub text: String,
    /// Whether it gives the better move away.
    pub reveals: bool,
    pub squares: Vec<Square>,
    pub boards: Vec<Board>,
    /// Threes in a row, by their ends. One of boards runs through their middle squares.
    pub lines: Vec<[Square; 2]>,
    /// The play that it speaks of, from the position before the move.
    pub moves: Vec<Square>,
}

/// A move to try, and why.
pub(crate) struct Hint {
    pub square: Square,
    pub reasons: Vec<Reason>,
}

/// Why the line `played` is worse than the line `better`: one reason or two, its own harm first.
pub(crate) fn against(
    position: &Position,
    played: &[Square],
    better: &[Square],
    notation: Notation,
) -> Vec<Reason> {
    let narrator = Narrator { position, notation };
    let contrast = Contrast { narrator, worse: played, better };
    let merit = contrast.merit().map(|(weight, reason)| {
        let text = format!("Instead, {}", reason.text.replacen("After", "after", 1));
        (weight, Reason { text, ..reason })
    });
    let mut found: Vec<_> = contrast.harm().into_iter().chain(merit).collect();
    found.sort_by_key(|&(weight, _)| Reverse(weight));
    // Beside a great matter, a small one only distracts.
    let least = match found.first() {
        None => return vec![narrator.no_simple_reason(played)],
        Some(&(weight, _)) if weight >= Weight::Trap => Weight::Trap,
        Some(&(Weight::LaterWin, _)) => Weight::LaterWin,
        Some(&(weight, _)) => weight.min(Weight::Block),
    };
    // So does a second line to follow.
    let adds = |(weight, reason): &(Weight, Reason)| *weight >= least && reason.moves.len() <= 2;
    found.truncate(if found.last().is_some_and(adds) { 2 } else { 1 });
    found.sort_by_key(|(_, reason)| reason.reveals);
    found.into_iter().map(|(_, reason)| reason).collect()
}

/// Why the line `played` fails, without a word on what was `better`.
pub(crate) fn refutation(
    position: &Position,
    played: &[Square],
    better: &[Square],
    notation: Notation,
) -> Reason {
    let narrator = Narrator { position, notation };
    let harm = Contrast { narrator, worse: played, better }.harm();
    harm.map_or_else(|| narrator.no_simple_reason(played), |(_, reason)| reason)
}

/// Why the line `best` is to be played, and not the `rival` that comes next.
pub(crate) fn in_favour(
    position: &Position,
    best: &[Square],
    rival: Option<&[Square]>,
    notation: Notation,
) -> Reason {
    let narrator = Narrator { position, notation };
    let square = best[0];
    let opponent = !position.side_to_move();
    let is_alone = |fails: fn(&Position, Square) -> bool| {
        position.legal_moves().all(|own| fails(position, own) == (own != square))
    };
    let deed = Deed::all(position, square).first().copied();
    let own = deed.map(|deed| (Weight::of(deed), narrator.does(square, deed)));
    let alone = match () {
        () if position.move_count() == 1 => Some((Weight::Trap, narrator.forced(square))),
        () if is_alone(deed::loses_game) => {
            Some((Weight::Trap, narrator.alone(square, &format!("lets {opponent} win at once"))))
        }
        () if is_alone(deed::concedes) => {
            let others_do = format!("gives {opponent} a free move or lets {opponent} win a board");
            Some((Weight::FreeMove, narrator.alone(square, &others_do)))
        }
        () => None,
    };
    let contrast = rival.map(|worse| Contrast { narrator, worse, better: best });
    let harm = contrast.as_ref().and_then(Contrast::harm).filter(|own| own.1.moves.len() <= 2);
    let harm = harm.map(|(weight, reason)| {
        let text =
            format!("The second choice is worse: {}", reason.text.replacen("After", "after", 1));
        (weight.min(Weight::Squeeze), Reason { text, ..reason })
    });
    let found = [harm, contrast.as_ref().and_then(Contrast::merit), alone, own];
    let weightiest = found.into_iter().flatten().max_by_key(|own| own.0);
    let reason = weightiest.map_or_else(|| narrator.no_simple_reason(best), |(_, reason)| reason);
    Reason { reveals: true, ..reason }
}

impl ReviewedMove {
    /// Why the move is an error, in a sentence or two. There are none for any other move.
    ///
    /// ```
    /// use ninefold::{Engine, Game, Limits, Rules};
    ///
    /// let game = Game::parse("b2 a1 c2 a3", Rules::Classic)?;
    /// let review = Engine::new().review(&game, &Limits::default().nodes(10_000))?;
    /// assert_eq!(review.moves()[3].reasons(), ["After a3, X's a2 wins the game."]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reasons(&self) -> Vec<String> {
        self.explain(Notation::Names).into_iter().map(|reason| reason.text).collect()
    }

    pub(crate) fn explain(&self, notation: Notation) -> Vec<Reason> {
        if !self.is_error() {
            return Vec::new();
        }
        against(self.position(), self.played().pv(), self.best().pv(), notation)
    }
}

impl Engine {
    /// The best move at full strength, and why. `None` if it was stopped, or the game is over.
    pub(crate) fn hint(
        &mut self,
        position: &Position,
        limits: &Limits,
        notation: Notation,
        stop: &AtomicBool,
    ) -> Result<Option<Hint>, EngineError> {
        // The best move's mirror images come first, and are no rivals to it.
        let lines = position.own_symmetries().count() + 1;
        let report = self.find_lines(position, limits, lines, stop, &mut |_| {})?;
        let Some(best) = report.lines().first().filter(|_| !stop.load(Relaxed)) else {
            return Ok(None);
        };
        let rival = report.lines().iter().find(|line| line.score() != best.score());
        let reason = in_favour(position, best.pv(), rival.map(|line| line.pv()), notation);
        Ok(Some(Hint { square: best.first_move(), reasons: vec![reason] }))
    }
}
