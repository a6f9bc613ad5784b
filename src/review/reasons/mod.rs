//! Why one move is better than another, in the game's own terms.
//!
//! A reason is a fact of the rules that holds for one of the two moves and not for the other.
//! `deed.rs` finds the facts, this file picks the weightiest, and `words.rs` tells them.

pub(crate) mod deed;
mod words;

use std::{
    cmp::Reverse,
    mem::discriminant,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use self::{deed::Deed, words::Narrator};
use super::ReviewedMove;
use crate::{
    engine::{Engine, EngineError},
    game::{Board, Mark, Position, Square},
    notation::Notation,
    search::Limits,
};

/// A person can follow a line for this many plies.
const HORIZON: usize = 7;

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

/// How much a fact says, from the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    LaterFreeMove,
    Threat,
    Block,
    LaterGain,
    Squeeze,
    FreeMove,
    Board,
    LastLine,
    Trap,
    Game,
}

impl Weight {
    const fn of(deed: Deed) -> Self {
        match deed {
            Deed::WinsGame => Self::Game,
            Deed::Traps => Self::Trap,
            Deed::SpoilsLastLine => Self::LastLine,
            Deed::WinsBoard(_) => Self::Board,
            Deed::Squeezes => Self::Squeeze,
            Deed::Blocks(_) => Self::Block,
            Deed::Threatens(_) => Self::Threat,
        }
    }
}

/// Two lines from one position, each of which begins with its move.
struct Contrast<'a> {
    narrator: Narrator<'a>,
    worse: &'a [Square],
    better: &'a [Square],
}

impl Contrast<'_> {
    /// The weightiest harm that the worse move does, and the better does not.
    fn harm(&self) -> Option<(Weight, Reason)> {
        let Self { narrator, worse, better } = *self;
        let position = narrator.position;
        let [after, instead] = [worse[0], better[0]].map(|square| position.after(square));
        if let Some(outcome) = after.outcome() {
            let is_apart =
                instead.outcome() != Some(outcome) && !deed::wins_game(position, worse[0]);
            return is_apart.then(|| (Weight::Game, narrator.ends_game(worse[0], outcome)));
        }
        let is_free = |line: &[Square]| deed::gives_free_move(position, line[0]);
        let free = (is_free(worse) && !is_free(better))
            .then(|| (Weight::FreeMove, narrator.gives_free_move(worse[0])));
        let opponent = !position.side_to_move();
        [self.later(worse, better, opponent), free, self.reply()]
            .into_iter()
            .flatten()
            .max_by_key(|own| own.0)
    }

    /// What the expected reply to the worse move achieves, and no reply to the better could.
    fn reply(&self) -> Option<(Weight, Reason)> {
        let Self { narrator, worse, better } = *self;
        let [after, instead] = [worse[0], better[0]].map(|square| narrator.position.after(square));
        let reply = deed::winning_move(&after).or(worse.get(1).copied())?;
        let possible: Vec<Deed> =
            instead.legal_moves().flat_map(|own| Deed::all(&instead, own)).collect();
        let expected = better.get(1).map_or(Vec::new(), |&own| Deed::all(&instead, own));
        // One board may be worth more than another, but a threat here is much like a threat there.
        let is_matched = |deed: &Deed| {
            let is_alike = |own: &Deed| discriminant(own) == discriminant(deed);
            possible.contains(deed)
                || Weight::of(*deed) < Weight::Board && expected.iter().any(is_alike)
        };
        let deed = Deed::all(&after, reply).into_iter().find(|deed| !is_matched(deed))?;
        Some((Weight::of(deed), narrator.allows([worse[0], reply], deed)))
    }

    /// The weightiest thing that the better move achieves, and the worse does not.
    fn merit(&self) -> Option<(Weight, Reason)> {
        let Self { narrator, worse, better } = *self;
        let position = narrator.position;
        let shared = Deed::all(position, worse[0]);
        let deed = Deed::all(position, better[0]).into_iter().find(|deed| !shared.contains(deed));
        let now = deed.map(|deed| (Weight::of(deed), narrator.does(better[0], deed)));
        let later = self.later(better, worse, position.side_to_move());
        let (weight, reason) = [later, now].into_iter().flatten().max_by_key(|own| own.0)?;
        Some((weight, Reason { reveals: true, ..reason }))
    }

    /// What `mark` gains a few moves on in `line`, and not in the `other`.
    fn later(&self, line: &[Square], other: &[Square], mark: Mark) -> Option<(Weight, Reason)> {
        let turns = |line: &[Square], plies: usize| -> Vec<(Position, Square)> {
            let step = |position: &mut Position, &square: &Square| {
                Some((std::mem::replace(position, position.after(square)), square))
            };
            line.iter().take(plies).scan(*self.narrator.position, step).collect()
        };
        let gains = |(position, square): &(Position, Square)| {
            let mut deeds = Deed::all(position, *square);
            deeds.retain(|&deed| {
                position.side_to_move() == mark && Weight::of(deed) >= Weight::Board
            });
            deeds
        };
        let frees = |(position, square): &(Position, Square)| {
            position.side_to_move() != mark && deed::gives_free_move(position, *square)
        };
        // What the other line gains just beyond the horizon is no difference.
        let (own, theirs) = (turns(line, HORIZON), turns(other, HORIZON + 2));
        let anyway: Vec<Deed> = theirs.iter().flat_map(gains).collect();
        let mut later = own.iter().zip(1..).skip(2);
        let gain = later.clone().find_map(|(turn, plies)| {
            let deed = gains(turn).into_iter().find(|deed| !anyway.contains(deed))?;
            Some((Weight::LaterGain, self.narrator.leads_to(&line[..plies], deed)))
        });
        gain.or_else(|| {
            let (_, plies) =
                later.find(|(turn, _)| frees(turn)).filter(|_| !theirs.iter().any(frees))?;
            Some((Weight::LaterFreeMove, self.narrator.leads_to_free_move(&line[..plies])))
        })
    }
}

/// Why the line `played` is worse than the line `better`: one reason or two, the weightier first.
pub(crate) fn against(
    position: &Position,
    played: &[Square],
    better: &[Square],
    notation: Notation,
) -> Vec<Reason> {
    let narrator = Narrator { position, notation };
    let contrast = Contrast { narrator, worse: played, better };
    let merit = contrast.merit().map(|(weight, reason)| {
        let text = match reason.text.strip_prefix("The engine expects") {
            Some(rest) => format!("With the better move, the engine expects{rest}"),
            None => format!("Instead, {}", reason.text),
        };
        (weight, Reason { text, ..reason })
    });
    let mut found: Vec<_> = contrast.harm().into_iter().chain(merit).collect();
    found.sort_by_key(|&(weight, _)| Reverse(weight));
    // Beside a great matter, a small one only distracts.
    let least = match found.first() {
        None => return vec![narrator.no_simple_reason(played)],
        Some(&(weight, _)) if weight >= Weight::Trap => Weight::Trap,
        Some(&(weight, _)) => weight.min(Weight::Block),
    };
    found.into_iter().filter(|(weight, _)| *weight >= least).map(|(_, reason)| reason).collect()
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
            Some((Weight::Trap, narrator.alone(square, &format!("lets {opponent} win the game"))))
        }
        () if is_alone(deed::concedes) => {
            let others_do = format!("gives {opponent} a board to win or a free move");
            Some((Weight::FreeMove, narrator.alone(square, &others_do)))
        }
        () => None,
    };
    let contrast = rival.map(|worse| Contrast { narrator, worse, better: best });
    let harm = contrast.as_ref().and_then(Contrast::harm).filter(|own| own.1.kind != "later");
    let harm = harm.map(|(weight, reason)| {
        let text = format!("The next best move is worse. {}", reason.text);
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
