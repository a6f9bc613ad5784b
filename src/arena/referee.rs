//! One game: whose turn it is, the clocks, and the result.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use super::{
    player::{self, Fault, Player, Reply, Request, Venue},
    record::{Reason, Record},
    spec::Spec,
};
use crate::{Mark, Outcome, Score, Square, game::Game, protocol::Go};

/// A game to be played.
pub(super) struct Fixture {
    pub round: u32,
    /// Who has X and who has O, by place in the plan.
    pub players: [usize; 2],
    pub opening: Game,
    pub seed: u64,
}

/// Plays games one after another, and keeps its players running between them.
pub(super) struct Referee<'a> {
    specs: &'a [Spec],
    venue: Venue<'a>,
    /// Started when first needed, and again after a forfeit.
    players: Vec<Option<Box<dyn Player + 'a>>>,
}

/// A game in progress.
struct Sheet {
    game: Game,
    clocks: [Option<Duration>; 2],
    times_ms: Vec<u64>,
    scores: Vec<Option<i32>>,
}

impl<'a> Referee<'a> {
    pub fn new(specs: &'a [Spec], venue: Venue<'a>) -> Self {
        Self { specs, venue, players: specs.iter().map(|_| None).collect() }
    }

    /// The game's record, or `None` if the match was aborted first. An error ends the match.
    pub fn play(&mut self, fixture: &Fixture) -> Result<Option<Record>, String> {
        let specs = fixture.players.map(|index| &self.specs[index]);
        let mut sheet = Sheet {
            game: Game::new(*fixture.opening.start()),
            clocks: specs.map(|spec| spec.clock_ms.map(|(start, _)| Duration::from_millis(start))),
            times_ms: Vec::new(),
            scores: Vec::new(),
        };
        let ending = self.play_out(fixture, &mut sheet);
        self.players.iter_mut().flatten().for_each(|player| player.end_game());

        let (outcome, reason, detail) = match ending {
            _ if self.venue.abort.load(Relaxed) => return Ok(None),
            Ok(outcome) => (outcome, Reason::Normal, None),
            Err((_, Fault::Aborted)) => return Ok(None),
            Err((mark, Fault::Fatal(why))) => {
                return Err(format!("{}: {why}", specs[mark.index()].name));
            }
            Err((mark, Fault::Forfeit(reason, detail))) => {
                self.players[fixture.players[mark.index()]] = None;
                (Outcome::Win(!mark), reason, Some(detail))
            }
        };
        Ok(Some(Record {
            round: fixture.round,
            x: specs[0].name.clone(),
            o: specs[1].name.clone(),
            fen: (!sheet.game.is_from_start()).then(|| sheet.game.start().to_string()),
            moves: sheet.game.moves().iter().map(Square::to_string).collect(),
            times_ms: sheet.times_ms,
            scores: sheet.scores,
            result: outcome.into(),
            reason,
            detail,
        }))
    }

    fn player(&mut self, index: usize) -> Result<&mut Box<dyn Player + 'a>, Fault> {
        let running = self.players[index].take();
        Ok(self.players[index]
            .insert(running.map_or_else(|| player::start(&self.specs[index], self.venue), Ok)?))
    }

    fn play_out(&mut self, fixture: &Fixture, sheet: &mut Sheet) -> Result<Outcome, (Mark, Fault)> {
        for mark in Mark::BOTH {
            let player = self.player(fixture.players[mark.index()]);
            player
                .and_then(|player| player.new_game(fixture.seed ^ mark as u64))
                .map_err(|fault| (mark, fault))?;
        }
        loop {
            let position = sheet.game.position();
            if let Some(outcome) = position.outcome() {
                return Ok(outcome);
            }
            let mark = position.side_to_move();
            self.take_turn(fixture, sheet, mark).map_err(|fault| (mark, fault))?;
        }
    }

    fn take_turn(&mut self, fixture: &Fixture, sheet: &mut Sheet, mark: Mark) -> Result<(), Fault> {
        let specs = fixture.players.map(|index| &self.specs[index]);
        let (spec, clock) = (specs[mark.index()], sheet.clocks[mark.index()]);
        let mut go = Go {
            move_time: spec.move_time_ms,
            depth: spec.depth,
            nodes: spec.nodes,
            ..Go::default()
        };
        if clock.is_some() {
            // Engines expect both clocks, so an opponent without one is shown with the mover's.
            go.time = sheet.clocks.map(|own| own.or(clock).map(|time| time.as_millis() as u64));
            go.increment =
                specs.map(|own| own.clock_ms.or(spec.clock_ms).map(|(_, increment)| increment));
        }
        let request = Request { game: &sheet.game, go, allowance: spec.allowance(clock) };
        let player = self.player(fixture.players[mark.index()])?;

        let reply = if let Some(&square) = fixture.opening.moves().get(sheet.game.moves().len()) {
            player.follow(&request, square)?;
            Reply { square, score: None, time: Duration::ZERO }
        } else {
            let reply = player.choose(&request)?;
            // A program is cut off when its time is up, but a built-in player cannot be.
            if spec.builtin.is_some()
                && (clock.is_some() || spec.move_time_ms.is_some())
                && reply.time > request.allowance
            {
                return Err(Fault::Forfeit(
                    Reason::Time,
                    format!("no move within {} ms", request.allowance.as_millis()),
                ));
            }
            let increment =
                Duration::from_millis(spec.clock_ms.map_or(0, |(_, increment)| increment));
            sheet.clocks[mark.index()] =
                clock.map(|clock| clock.saturating_sub(reply.time) + increment);
            reply
        };
        sheet
            .game
            .play(reply.square)
            .map_err(|why| Fault::Forfeit(Reason::Illegal, why.to_string()))?;
        sheet.times_ms.push(reply.time.as_millis() as u64);
        sheet.scores.push(reply.score.map(Score::centipawns));
        Ok(())
    }
}
