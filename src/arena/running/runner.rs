//! Dealing games out to threads, and scoring only those that nothing disturbed.
//!
//! A bot that is late or dead may be the victim of a pause or a shutdown of the whole run, whose
//! signal can reach the bots before it reaches the runner. So a forfeit is held back for a moment.
//! After a stop it is dropped, and after a pause it is played again, as is every timed game that
//! was under way.

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    path::PathBuf,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant},
};

pub(crate) use super::referee::Fixture;
use super::{
    player::{self, Context, config::PlayerConfig},
    referee::Referee,
};
use crate::{
    arena::MatchError,
    files::LogFile,
    game::Rules,
    platform::STACK_BYTES,
    records::{Reason, Record},
};

/// How often the runner looks at the [`Interrupts`].
const POLL: Duration = Duration::from_millis(20);
/// How long a forfeit is held back.
const HOLD: Duration = Duration::from_secs(1);

/// A wait that overruns by this much was a pause with no signal, as when a container is frozen.
const FROZEN: Duration = Duration::from_secs(1);

/// What the world outside may do to a run.
#[derive(Clone, Copy)]
pub(crate) struct Interrupts<'a> {
    /// Set when the run is to end.
    pub stop: &'a AtomicBool,
    /// Set when the run wakes from a pause. The runner clears it.
    pub was_paused: &'a AtomicBool,
}

/// The games to play, and what becomes of them.
pub(crate) trait Fixtures {
    /// The next game. After `None` it is asked again whenever another game has finished.
    fn next(&mut self) -> Option<Fixture>;

    fn finished(&mut self, record: Record) -> Result<ControlFlow<()>, MatchError>;
}

/// How games are run, whichever they are.
#[derive(Clone)]
pub(crate) struct Runner<'a> {
    pub concurrency: usize,
    /// Where to copy every line to and from a program.
    pub log: Option<PathBuf>,
    pub interrupts: Interrupts<'a>,
}

/// A game that a thread has played.
struct Played {
    fixture: Fixture,
    record: Record,
    /// The pauses that had been noticed when it began.
    pauses: u64,
}

impl Runner<'_> {
    pub(super) fn context<'a>(
        &self,
        rules: Rules,
        abort: &'a AtomicBool,
    ) -> Result<Context<'a>, MatchError> {
        let log = self.log.as_deref().map(LogFile::open).transpose()?;
        Ok(Context::new(rules, abort, log.map(Arc::new)))
    }

    /// Finds out before any game whether each player can play at all, and warns of its settings.
    pub fn check_players(&self, rules: Rules, players: &[PlayerConfig]) -> Result<(), MatchError> {
        for config in players {
            for (_, why) in self.objections(rules, config)? {
                log::warn!("{}: {why}, so that setting may do nothing", config.name);
            }
        }
        Ok(())
    }

    /// Starts a player and lets it go. Returns each option that it may not obey, and why.
    pub fn objections(
        &self,
        rules: Rules,
        config: &PlayerConfig,
    ) -> Result<Vec<(String, String)>, MatchError> {
        let context = self.context(rules, self.interrupts.stop)?;
        let objections =
            player::check(config, &context).map_err(|fault| fault.into_error(config))?;
        context.check_log().map(|()| objections)
    }

    /// Plays until `schedule` has no more games or breaks, or the run is stopped.
    pub fn run(&self, rules: Rules, schedule: &mut dyn Fixtures) -> Result<(), MatchError> {
        let abort = AtomicBool::new(false);
        let context = &self.context(rules, &abort)?;
        let pauses = &AtomicU64::new(0);
        let (fixtures, queue) = mpsc::channel();
        let queue = &Mutex::new(queue);
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            let spawned = (0..self.concurrency).try_for_each(|_| {
                let sender = sender.clone();
                let thread = thread::Builder::new().stack_size(STACK_BYTES);
                thread.spawn_scoped(scope, move || work(context, queue, pauses, &sender)).map(drop)
            });
            let dealer = Dealer {
                runner: self,
                context,
                pauses,
                fixtures,
                under_way: 0,
                held: VecDeque::new(),
            };
            let result = match spawned {
                Ok(()) => dealer.run(schedule, &results),
                Err(error) => Err(MatchError::Threads(self.concurrency, error)),
            };
            abort.store(true, Relaxed);
            result
        })?;
        context.check_log()
    }
}

/// One thread's share: it plays whatever is next in the `queue`, until that closes.
fn work(
    context: &Context,
    queue: &Mutex<Receiver<Fixture>>,
    pauses: &AtomicU64,
    results: &Sender<Result<Played, MatchError>>,
) {
    let mut referee = Referee::new(context);
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv();
    while let Ok(fixture) = next()
        && !context.is_aborted()
    {
        let pauses = pauses.load(Relaxed);
        let Some(result) = referee.play(&fixture).transpose() else { return };
        let _ = results.send(result.map(|record| Played { fixture, record, pauses }));
    }
}

/// The calling thread's part.
struct Dealer<'a> {
    runner: &'a Runner<'a>,
    context: &'a Context<'a>,
    pauses: &'a AtomicU64,
    fixtures: Sender<Fixture>,
    /// The games that have been dealt and have not come back.
    under_way: usize,
    /// Forfeits, each with the time that it is still to be held.
    held: VecDeque<(Duration, Played)>,
}

impl Dealer<'_> {
    fn run(
        mut self,
        schedule: &mut dyn Fixtures,
        results: &Receiver<Result<Played, MatchError>>,
    ) -> Result<(), MatchError> {
        let interrupts = self.runner.interrupts;
        loop {
            // One more than there are threads, so that none waits for its next game.
            while self.under_way <= self.runner.concurrency
                && let Some(fixture) = schedule.next()
            {
                self.deal(fixture);
            }
            if self.under_way == 0 && self.held.is_empty() {
                return Ok(());
            }

            let began = Instant::now();
            let result = results.recv_timeout(POLL).ok();
            if interrupts.stop.load(Relaxed) {
                return Ok(());
            }
            self.context.check_log()?;
            if interrupts.was_paused.swap(false, Relaxed) || began.elapsed() > FROZEN {
                self.pauses.fetch_add(1, Relaxed);
            }
            // A longer wait than was asked for was a pause, in which no signal could be seen.
            let mut due = self.release(began.elapsed().min(POLL));
            if let Some(played) = result.transpose()? {
                self.under_way -= 1;
                match played.record.reason {
                    Reason::Normal => due.push(played),
                    _ => self.held.push_back((HOLD, played)),
                }
            }

            for played in due {
                if self.was_disturbed(&played) {
                    self.deal(played.fixture);
                } else if schedule.finished(played.record)?.is_break() {
                    return Ok(());
                }
            }
        }
    }

    fn deal(&mut self, fixture: Fixture) {
        self.under_way += usize::from(self.fixtures.send(fixture).is_ok());
    }

    /// The forfeits that have been held long enough, now that `time` more has passed.
    fn release(&mut self, time: Duration) -> Vec<Played> {
        self.held.iter_mut().for_each(|(left, _)| *left = left.saturating_sub(time));
        let count = self.held.iter().take_while(|(left, _)| left.is_zero()).count();
        self.held.drain(..count).map(|(_, played)| played).collect()
    }

    fn was_disturbed(&self, played: &Played) -> bool {
        let is_timed = played.fixture.players.0.iter().any(|config| config.is_timed());
        let time_mattered = is_timed || played.record.reason != Reason::Normal;
        time_mattered && played.pauses != self.pauses.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::ByMark;

    /// Two games of a bot that cannot start. It is asked for a third once the first has come back.
    struct Forfeits<'a> {
        dealt: usize,
        scored: usize,
        /// Set at that moment, as by a signal that reached the bot first.
        signal: &'a AtomicBool,
    }

    impl Fixtures for Forfeits<'_> {
        fn next(&mut self) -> Option<Fixture> {
            self.dealt += 1;
            self.signal.store(self.dealt > 2, Relaxed);
            let bot =
                Arc::new(PlayerConfig { cmd: Some("./missing".into()), ..Default::default() });
            let players = ByMark::from_fn(|_| bot.clone());
            (self.dealt <= 2).then(|| Fixture {
                round: 0,
                players,
                opening: Default::default(),
                seed: 0,
            })
        }

        fn finished(&mut self, _: Record) -> Result<ControlFlow<()>, MatchError> {
            self.scored += 1;
            Ok(ControlFlow::Continue(()))
        }
    }

    #[test]
    fn a_forfeit_is_scored_unless_the_run_is_stopped_just_after_it() {
        let [stop, was_paused, unheard] = &[false; 3].map(AtomicBool::new);
        let runner =
            Runner { concurrency: 1, log: None, interrupts: Interrupts { stop, was_paused } };
        for (signal, scored) in [(unheard, 2), (stop, 0)] {
            let mut schedule = Forfeits { dealt: 0, scored: 0, signal };
            runner.run(Rules::Standard, &mut schedule).unwrap();
            assert_eq!(schedule.scored, scored);
        }
    }
}
