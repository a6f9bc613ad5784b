//! A whole match, from its settings to its scoreboard.

use std::{
    ops::ControlFlow,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use fastrand::Rng;

use super::{
    archive::{Archive, Outputs},
    match_file::Header,
    plan::Plan,
    scoreboard::Scoreboard,
};
use crate::{
    arena::{
        MatchError,
        running::{
            openings::Openings,
            player::{config::PlayerConfig, program},
            runner::{Fixture, Fixtures, Interrupts, Runner},
        },
    },
    game::{ByMark, Game},
    records::Record,
    shard::Shard,
};

/// An SPRT gives up after this many pairs in a row that repeat earlier games.
const MAX_REPEATS_IN_A_ROW: u64 = 200;

pub(crate) struct Match {
    pub plan: Plan,
    pub openings: Openings,
    pub shard: Shard,
    pub outputs: Outputs,
}

/// How far a match got.
pub(crate) struct Played {
    pub scoreboard: Scoreboard,
    /// What ended it early, if something went wrong.
    pub failure: Option<MatchError>,
}

/// Is shown the scoreboard at the start, and then each game with the scoreboard after it. It may end the match.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(&Scoreboard, Option<&Record>) -> ControlFlow<()>;

impl Match {
    pub fn header(&self) -> Header {
        let programs = self.plan.players.iter().map(program::checksum).collect();
        Header::new(self.plan.clone(), self.shard, programs)
    }

    /// Plays the games that its file does not hold yet. An error means that it could not begin.
    pub fn play(self, runner: &Runner, progress: Progress) -> Result<Played, MatchError> {
        let rules = self.plan.rules;
        if !self.openings.are_move_lists()
            && self.plan.players.iter().any(PlayerConfig::is_codingame)
        {
            return Err(MatchError::FenForCodingame);
        }
        runner.check_players(rules, &self.plan.with_distinct_names().players)?;
        let (archive, scoreboard) = Archive::open(self.header(), &self.outputs)?;

        let is_wanted = progress(&scoreboard, None).is_continue() && scoreboard.verdict.is_none();
        let mut schedule = Rounds {
            players: scoreboard.plan.players.iter().cloned().map(Arc::new).collect(),
            openings: self.openings,
            next_round: 0,
            due: Vec::new(),
            archive,
            scoreboard,
            interrupts: runner.interrupts,
            progress,
        };
        let ran = if is_wanted { runner.run(rules, &mut schedule) } else { Ok(()) };

        let Rounds { mut archive, mut scoreboard, .. } = schedule;
        let failure = ran.and_then(|()| Ok(archive.sync()?)).err();
        if failure.is_some() && scoreboard.games_seen == 0 {
            archive.abandon();
        }
        scoreboard.close();
        Ok(Played { scoreboard, failure })
    }
}

/// The games of a plan's shard that have not been played, in order.
struct Rounds<'a> {
    players: Vec<Arc<PlayerConfig>>,
    openings: Openings,
    next_round: u32,
    /// What is left of the round before that one, the next game last.
    due: Vec<Fixture>,
    archive: Archive,
    scoreboard: Scoreboard,
    interrupts: Interrupts<'a>,
    progress: Progress<'a>,
}

impl Rounds<'_> {
    fn unplayed_games(&self, round: u32, opening: &Game) -> Vec<Fixture> {
        let pairings = &self.scoreboard.pairings;
        let match_seed = Rng::with_seed(self.scoreboard.plan.seed).u64(..);
        let mut fixtures = Vec::new();
        for (pairing, pair) in pairings.iter().zip(u64::from(round) * pairings.len() as u64..) {
            for &leg in self.scoreboard.plan.legs(round) {
                if self.scoreboard.lacks(pair, leg) {
                    fixtures.push(Fixture {
                        round,
                        players: ByMark([leg, 1 - leg])
                            .map(|seat| self.players[pairing[seat]].clone()),
                        opening: opening.clone(),
                        seed: Rng::with_seed(match_seed ^ (2 * pair + leg as u64)).u64(..),
                    });
                }
            }
        }
        fixtures
    }
}

impl Fixtures for Rounds<'_> {
    fn next(&mut self) -> Option<Fixture> {
        // Passing over the rounds of other shards can take a while.
        while self.due.is_empty()
            && self.next_round < self.scoreboard.plan.rounds
            && !self.interrupts.stop.load(Relaxed)
        {
            let opening = self.openings.next()?;
            self.due = self.unplayed_games(self.next_round, &opening);
            self.due.reverse();
            self.next_round += 1;
        }
        self.due.pop()
    }

    fn finished(&mut self, record: Record) -> Result<ControlFlow<()>, MatchError> {
        self.archive.write(&record)?;
        self.scoreboard.add(&record).expect("the game came from this schedule");
        let is_stuck = self.scoreboard.is_testing()
            && self.scoreboard.repeats_in_a_row >= MAX_REPEATS_IN_A_ROW;
        if is_stuck {
            log::warn!(
                "the bots only repeat their games, so the test cannot end; give them more openings"
            );
        }
        let wish = (self.progress)(&self.scoreboard, Some(&record));
        Ok(if self.scoreboard.verdict.is_some() || is_stuck {
            ControlFlow::Break(())
        } else {
            wish
        })
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path, sync::atomic::AtomicBool};

    use super::*;
    use crate::{arena::running::matches::merge::merge, game::Rules};

    /// Plays what `folder` lacks of a short match, and returns how many games it held already.
    fn resume(folder: &Path) -> u64 {
        let player = |name: &str| {
            PlayerConfig::read(&[], &["builtin=random".into(), format!("name={name}")])
        };
        let players = ["a-1", "ü \"b\""].map(|name| player(name).unwrap()).into();
        let plan = Plan { rules: Rules::Classic, rounds: 1, players, ..Plan::default() };
        let outputs = Outputs {
            records: Some(folder.join("games")),
            pgn: Some(folder.join("pgn")),
            resume: true,
            ..Outputs::default()
        };
        let openings = Openings::random(plan.rules, 2, 0);
        let never = &AtomicBool::new(false);
        let interrupts = Interrupts { stop: never, was_paused: never };
        let runner = Runner { concurrency: 1, log: None, interrupts };
        let mut held = None;
        let mut progress = |scoreboard: &Scoreboard, _: Option<&Record>| {
            held.get_or_insert(scoreboard.games_seen);
            ControlFlow::Continue(())
        };
        let contest = Match { plan, openings, shard: Shard::WHOLE, outputs };
        assert!(contest.play(&runner, &mut progress).unwrap().failure.is_none());
        held.unwrap()
    }

    #[test]
    fn a_match_cut_at_any_byte_keeps_every_finished_game() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["games", "pgn"].map(|name| folder.path().join(name));
        let read = || paths.each_ref().map(|path| fs::read(path).unwrap());
        resume(folder.path());
        let [games, pgn] = read();
        let mut rng = Rng::with_seed(3);
        for cut in 0..=games.len() {
            let zeroes = vec![0; rng.usize(..2) * rng.usize(..5000)];
            fs::write(&paths[0], [&games[..cut], &zeroes].concat()).unwrap();
            fs::write(&paths[1], &pgn[..rng.usize(..=pgn.len())]).unwrap();
            let lines = games.iter().take(cut + 1).filter(|&&byte| byte == b'\n').count() as u64;
            if lines > 0 {
                assert_eq!(
                    merge(&paths[0], &[], None, false).unwrap().games_seen,
                    lines - 1,
                    "{cut}"
                );
            }
            assert_eq!(resume(folder.path()), lines.saturating_sub(1), "{cut}");
            assert!(read() == [&games[..], &pgn[..]], "{cut}");
        }
    }
}
