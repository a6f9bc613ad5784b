//! The weightiest fact that holds for one of two moves, and not for the other.

use std::{cmp::Reverse, mem::discriminant};

use super::{
    Reason,
    deed::{self, Deed},
    words::Narrator,
};
use crate::game::{Mark, Position, Square};

/// A person can follow a line for this many plies.
const HORIZON: usize = 7;

/// How much a fact says, from the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    Shape,
    LaterFreeMove,
    Threat,
    Block,
    LaterGain,
    Squeeze,
    FreeMove,
    Board,
    LastLine,
    LaterWin,
    Trap,
    Game,
}

impl Weight {
    pub const fn of(deed: Deed) -> Self {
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
pub(super) struct Contrast<'a> {
    pub narrator: Narrator<'a>,
    pub worse: &'a [Square],
    pub better: &'a [Square],
}

impl Contrast<'_> {
    /// The weightiest harm that the worse move does, and the better does not.
    pub fn harm(&self) -> Option<(Weight, Reason)> {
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
        let shape = self.shape(narrator.bad_destination(worse[0], better[0]));
        [shape, self.later(worse, better, opponent), free, self.reply()]
            .into_iter()
            .flatten()
            .max_by_key(|own| own.0)
    }

    fn shape(&self, reason: Option<Reason>) -> Option<(Weight, Reason)> {
        reason.filter(|_| self.narrator.is_opening()).map(|reason| (Weight::Shape, reason))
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
    pub fn merit(&self) -> Option<(Weight, Reason)> {
        let Self { narrator, worse, better } = *self;
        let position = narrator.position;
        let shared = Deed::all(position, worse[0]);
        let deed = Deed::all(position, better[0]).into_iter().find(|deed| !shared.contains(deed));
        let now = deed.map(|deed| (Weight::of(deed), narrator.does(better[0], deed)));
        let later = self.later(better, worse, position.side_to_move());
        let shape = self.shape(narrator.better_place(worse[0], better[0]));
        let (weight, reason) = [shape, later, now].into_iter().flatten().max_by_key(|own| own.0)?;
        Some((weight, Reason { reveals: true, ..reason }))
    }

    /// The most that `mark` gains a few moves on in `line`, and not in the `other`.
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
        let is_decisive = |deed: &Deed| Weight::of(*deed) >= Weight::Trap;
        let is_new = |deed: &Deed| {
            !anyway.iter().any(|own| own == deed || is_decisive(own) && is_decisive(deed))
        };
        let mut later = own.iter().zip(1..).skip(2);
        let gain = later
            .clone()
            .filter_map(|(turn, plies)| Some((gains(turn).into_iter().find(is_new)?, plies)))
            .min_by_key(|&(deed, _)| Reverse(Weight::of(deed)));
        let tell = |(deed, plies): (Deed, usize)| self.narrator.leads_to(&line[..plies], deed);
        if let Some(win) = gain.filter(|(deed, _)| is_decisive(deed)) {
            return Some((Weight::LaterWin, tell(win)));
        }
        // A board that has to be paid for with another is no gain.
        let balance = |turns: &[(Position, Square)]| -> i32 {
            let captures =
                turns.iter().take(HORIZON).filter(|(position, own)| position.is_capture(*own));
            captures.map(|(position, _)| if position.side_to_move() == mark { 1 } else { -1 }).sum()
        };
        if balance(&own) < balance(&theirs) {
            return None;
        }
        gain.map(|gain| (Weight::LaterGain, tell(gain))).or_else(|| {
            let (_, plies) =
                later.find(|(turn, _)| frees(turn)).filter(|_| !theirs.iter().any(frees))?;
            Some((Weight::LaterFreeMove, self.narrator.leads_to_free_move(&line[..plies])))
        })
    }
}
