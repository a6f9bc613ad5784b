//! Dealing a match's games out to threads.

use std::{
    ops::ControlFlow,
    sync::{Mutex, PoisonError, atomic::Ordering::Relaxed, mpsc},
    thread,
};

use fastrand::Rng;

use super::{
    openings::Openings,
    player::Venue,
    record::{Header, Record},
    referee::{Fixture, Referee},
};

/// The games of a shard that have not been `played`, in order.
fn fixtures(
    header: &Header,
    openings: Openings,
    played: impl Fn(u64, usize) -> bool,
) -> impl Iterator<Item = Fixture> {
    let pairings = header.plan.pairings();
    let match_seed = Rng::with_seed(header.plan.seed).u64(..);
    (0..header.plan.rounds).zip(openings).flat_map(move |(round, opening)| {
        let pairs = pairings.iter().zip(u64::from(round) * pairings.len() as u64..);
        let games = pairs.flat_map(|(&[a, b], pair)| [(pair, 0, [a, b]), (pair, 1, [b, a])]);
        let due = games.filter(|&(pair, leg, _)| {
            header.shard.place_of(pair).is_some_and(|place| !played(place, leg))
        });
        let fixture = |(pair, leg, players): (u64, usize, [usize; 2])| {
            let seed = Rng::with_seed(match_seed ^ (2 * pair + leg as u64)).u64(..);
            Fixture { round, players, opening: opening.clone(), seed }
        };
        due.map(fixture).collect::<Vec<_>>()
    })
}

/// Plays the games that are left, `concurrency` at a time, and hands each to `finished` on this
/// thread, until that breaks or the venue's abort flag is set. An error says why a player made the
/// match impossible.
pub(crate) fn run(
    header: &Header,
    openings: Openings,
    played: impl Fn(u64, usize) -> bool + Send,
    concurrency: usize,
    venue: Venue,
    mut finished: impl FnMut(Record) -> ControlFlow<()>,
) -> Result<(), String> {
    let fixtures = Mutex::new(fixtures(header, openings, played));
    let next = || fixtures.lock().unwrap_or_else(PoisonError::into_inner).next();
    thread::scope(|scope| {
        let (sender, records) = mpsc::sync_channel(concurrency);
        let work = move || {
            let mut referee = Referee::new(&header.plan.players, venue);
            while let Some(fixture) = next() {
                let Some(record) = referee.play(&fixture).transpose() else { break };
                if sender.send(record).is_err() {
                    break;
                }
            }
        };
        let spawned = (0..concurrency).try_for_each(|_| {
            thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work.clone()).map(drop)
        });
        drop(work);

        let result = spawned
            .map_err(|error| format!("cannot start {concurrency} games at once: {error}"))
            .and_then(|()| {
                for record in records {
                    if finished(record?).is_break() {
                        break;
                    }
                }
                Ok(())
            });
        venue.abort.store(true, Relaxed);
        result
    })
}
