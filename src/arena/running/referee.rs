//! One game: whose turn it is, the clocks, and the result.

use std::{sync::Arc, time::Duration};

use super::player::{self, Context, Fault, Player, Reply, Request, config::PlayerConfig};
use crate::{
    arena::MatchError,
    game::{ByMark, Game, Mark, Outcome, Square},
    protocol::Go,
    records::{Reason, Record},
    search::Score,
};

/// The most players that one referee keeps running between games.
const MAX_IDLE: usize = 16;

/// A game to be played.
#[derive(Clone)]
pub(crate) struct Fixture {
    pub round: u32,
    pub players: ByMark<Arc<PlayerConfig>>,
    pub opening: Game,
    pub seed: u64,
}

/// Plays games one after another, and keeps its players running between them.
pub(super) struct Referee<'a> {
    context: &'a Context<'a>,
    /// The one that played longest ago first.
    idle: Vec<(Arc<PlayerConfig>, Box<dyn Player + 'a>)>,
}

/// A game in progress.
struct Scoresheet<'a> {
    fixture: &'a Fixture,
    game: Game,
    clocks: ByMark<Option<Clock>>,
    replies: Vec<Reply>,
}

/// One player's clock.
#[derive(Clone, Copy)]
struct Clock {
    left: Duration,
    start: Duration,
    increment: Duration,
    /// The moves after which it gains its starting time again.
    period: Option<u64>,
    moves: u64,
}

impl Clock {
    fn of(config: &PlayerConfig) -> Option<Self> {
        let (start, increment) = config.clock_ms?;
        let start = Duration::from_millis(start);
        let increment = Duration::from_millis(increment);
        Some(Self { left: start, start, increment, period: config.clock_moves, moves: 0 })
    }

    fn moves_to_go(&self) -> Option<u64> {
        self.period.map(|period| period - self.moves % period)
    }

    fn spend(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time) + self.increment;
        if self.moves_to_go() == Some(1) {
            self.left += self.start;
        }
        self.moves += 1;
    }
}

impl<'a> Referee<'a> {
    pub const fn new(context: &'a Context<'a>) -> Self {
        Self { context, idle: Vec::new() }
    }

    /// The record of the game, or `None` if the match was aborted first. An error ends the match.
    pub fn play(&mut self, fixture: &Fixture) -> Result<Option<Record>, MatchError> {
        let mut sheet = Scoresheet::new(fixture);
        let mut seated = Vec::new();
        let ending =
            self.seat_players(fixture, &mut seated).and_then(|()| sheet.play_out(&mut seated));

        let at_fault = ending.as_ref().err().map(|&(mark, _)| mark);
        for (mark, player) in Mark::BOTH.into_iter().zip(seated) {
            if at_fault != Some(mark) {
                self.rest(&fixture.players[mark], player);
            }
        }

        match ending {
            _ if self.context.is_aborted() => Ok(None),
            Ok(outcome) => Ok(Some(sheet.finish(outcome, Reason::Normal, None))),
            Err((mark, Fault::Forfeit(reason, detail))) => {
                Ok(Some(sheet.finish(Outcome::Win(!mark), reason, Some(detail))))
            }
            Err((_, Fault::Aborted)) => Ok(None),
            Err((mark, fault)) => Err(fault.into_error(&fixture.players[mark])),
        }
    }

    /// The move that `config` chooses at the end of `game`, or why it gave none.
    pub fn ask(
        &mut self,
        config: &Arc<PlayerConfig>,
        game: &Game,
    ) -> Result<Result<Square, String>, MatchError> {
        let players = ByMark::from_fn(|_| config.clone());
        let fixture = &Fixture { round: 0, players, opening: game.clone(), seed: 0 };
        let answer = self.ready_player(config, 0).and_then(|mut player| {
            let square = Scoresheet::new(fixture).play_one_move(&mut *player)?;
            self.rest(config, player);
            Ok(square)
        });
        match answer {
            Ok(square) => Ok(Ok(square)),
            Err(Fault::Forfeit(_, why)) => Ok(Err(why)),
            Err(fault) => Err(fault.into_error(config)),
        }
    }

    /// Gets X and then O ready for a game.
    fn seat_players(
        &mut self,
        fixture: &Fixture,
        seated: &mut Vec<Box<dyn Player + 'a>>,
    ) -> Result<(), (Mark, Fault)> {
        for mark in Mark::BOTH {
            let player = self.ready_player(&fixture.players[mark], fixture.seed ^ mark as u64);
            seated.push(player.map_err(|fault| (mark, fault))?);
        }
        Ok(())
    }

    /// A player that is ready for a new game. An idle one serves if only its options' values differ.
    fn ready_player(
        &mut self,
        config: &PlayerConfig,
        seed: u64,
    ) -> Result<Box<dyn Player + 'a>, Fault> {
        let idle = self.idle.iter().position(|(own, _)| own.name == config.name);
        let idle = idle.map(|index| self.idle.remove(index));
        let mut player = match idle.filter(|(own, _)| own.args == config.args) {
            Some((own, mut player)) => {
                for (name, value) in &config.options {
                    if own.options.get(name) != Some(value) {
                        player.set_option(name, value)?;
                    }
                }
                player
            }
            None => player::start(config, self.context)?,
        };
        player.new_game(seed)?;
        Ok(player)
    }

    /// Keeps a player for a later game, unless it has a process for each.
    fn rest(&mut self, config: &Arc<PlayerConfig>, player: Box<dyn Player + 'a>) {
        if !config.restart && !config.is_codingame() {
            self.idle.push((config.clone(), player));
            self.idle.drain(..self.idle.len().saturating_sub(MAX_IDLE));
        }
    }
}

impl<'a> Scoresheet<'a> {
    fn new(fixture: &'a Fixture) -> Self {
        Self {
            fixture,
            game: Game::new(*fixture.opening.start()),
            clocks: ByMark::from_fn(|mark| Clock::of(&fixture.players[mark])),
            replies: Vec::new(),
        }
    }

    /// Leads `player` through its side of the opening, and returns the move that it then makes.
    fn play_one_move(mut self, player: &mut dyn Player) -> Result<Square, Fault> {
        let own = self.fixture.opening.position().side_to_move();
        for (position, square) in self.fixture.opening.turns() {
            if position.side_to_move() == own {
                self.take_turn(own, player)?;
            } else {
                self.game.play(square).expect("an opening's moves are legal");
            }
        }
        self.take_turn(own, player)?;
        self.game.undo().ok_or(Fault::Aborted)
    }

    fn play_out(&mut self, players: &mut [Box<dyn Player + '_>]) -> Result<Outcome, (Mark, Fault)> {
        loop {
            let position = self.game.position();
            if let Some(outcome) = position.outcome() {
                return Ok(outcome);
            }
            let mark = position.side_to_move();
            self.take_turn(mark, &mut *players[mark.index()]).map_err(|fault| (mark, fault))?;
        }
    }

    fn take_turn(&mut self, mark: Mark, player: &mut dyn Player) -> Result<(), Fault> {
        let config = &self.fixture.players[mark];
        let allowance = config.allowance(self.clocks[mark].map(|clock| clock.left));
        let request = Request { game: &self.game, go: self.go(mark), allowance };
        let reply = match self.fixture.opening.moves().get(self.game.moves().len()) {
            Some(&square) => {
                player.follow(&request, square)?;
                Reply::instant(square)
            }
            None => {
                let reply = player.choose(&request)?;
                self.clocks[mark].iter_mut().for_each(|clock| clock.spend(reply.time));
                reply
            }
        };
        let played = self.game.play(reply.square);
        played.map_err(|why| Fault::Forfeit(Reason::Illegal, why.to_string()))?;
        self.replies.push(reply);
        Ok(())
    }

    /// The limits for the move of `mover`.
    fn go(&self, mover: Mark) -> Go {
        let config = &self.fixture.players[mover];
        let mut go = Go {
            move_time: config.move_time_ms,
            depth: config.depth,
            nodes: config.nodes,
            ..Go::default()
        };
        if let Some(own) = self.clocks[mover] {
            // Engines expect both clocks, so an opponent without one is shown with the mover's.
            let clocks = self.clocks.map(|clock| clock.unwrap_or(own));
            go.time = clocks.map(|clock| Some(clock.left.as_millis() as u64));
            go.increment = clocks.map(|clock| Some(clock.increment.as_millis() as u64));
            go.moves_to_go = own.moves_to_go();
        }
        go
    }

    fn finish(self, result: Outcome, reason: Reason, detail: Option<String>) -> Record {
        let replies = || self.replies.iter();
        Record {
            players: ByMark::from_fn(|mark| Some(self.fixture.players[mark].name.clone())),
            result: Some(result),
            reason,
            detail,
            round: Some(self.fixture.round),
            opening_plies: Some(self.fixture.opening.moves().len().min(self.replies.len())),
            times_ms: replies().map(|reply| reply.time.as_millis() as u64).collect(),
            scores: replies().map(|reply| reply.score.map(Score::centipawns)).collect(),
            messages: replies().map(|reply| reply.message.clone()).collect(),
            ..self.game.into()
        }
    }
}
