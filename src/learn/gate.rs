//! The match that decides whether a new network replaces the best one.

use std::{fs, ops::ControlFlow, path::Path, sync::atomic::Ordering::Relaxed};

use super::{Event, Files, LearnError, Settings, Stage};
use crate::{
    arena::{
        rating::{Sprt, Verdict},
        reporting::standings::Standings,
        running::{
            matches::{archive::Outputs, contest::Match, match_file::MatchFile, plan::Plan},
            openings::{Openings, RandomOpenings, Selection},
            player::config::PlayerConfig,
            runner::Runner,
        },
    },
    engine::Engine,
    files::FileName,
    game::Rules,
    search::Limits,
    shard::Shard,
    train::selfplay::SelfPlay,
};

/// The test's bounds, in normalised Elo.
const SPRT: Sprt = Sprt::between(0.0, 10.0);
/// The test has a round for this many games of self-play, within the next two bounds.
const GAMES_PER_ROUND: u64 = 5;
const MIN_ROUNDS: u64 = 8;
const MAX_ROUNDS: u64 = 5000;
/// A test that runs out of games is passed with this likelihood of superiority, in percent.
const CONVINCING: f64 = 95.0;
/// Openings are judged by a search of at most this many nodes.
const OPENING_NODES: u64 = 2000;

/// Whether the candidate has done well enough.
pub(super) fn is_passed(standings: &Standings) -> bool {
    let estimate = standings.estimate;
    let is_convincing = estimate.los.is_some_and(|los| los >= CONVINCING)
        || estimate.elo_at_least.is_some_and(|elo| elo > 0.0);
    standings.verdict.map_or(is_convincing, |verdict| verdict == Verdict::H1)
}

/// Plays the candidate against the incumbent, or what is left of that match. `None` if stopped.
pub(super) fn play(
    files: &Files,
    settings: Settings,
    runner: &Runner,
    progress: &mut dyn FnMut(Event),
) -> Result<Option<Standings>, LearnError> {
    // Under standard rules most games are drawn, and a test needs many more.
    let rules = settings.rules.unwrap_or(Rules::Codingame);
    let rounds = (settings.games / GAMES_PER_ROUND).clamp(MIN_ROUNDS, MAX_ROUNDS);
    let Some(openings) = openings(files, settings, rules, rounds, runner)? else { return Ok(None) };
    let players = vec![
        player("candidate", &files.candidate, settings)?,
        player("incumbent", &files.incumbent, settings)?,
    ];
    let plan = Plan {
        rules,
        rounds: rounds as u32,
        openings: openings.describe(),
        sprt: Some(SPRT),
        players,
        ..Plan::default()
    };
    // The plan names the networks by their paths, so a folder that has moved begins its test again.
    if MatchFile::open(&files.test).is_ok_and(|file| file.header.plan != plan) {
        fs::remove_file(&files.test).map_err(|error| FileName::of(&files.test).error(error))?;
    }

    let outputs = Outputs { records: Some(files.test.clone()), resume: true, ..Outputs::default() };
    let played = Match { plan, openings, shard: Shard::WHOLE, outputs }.play(
        runner,
        &mut |scoreboard, _| {
            progress(Event {
                stage: Stage::Testing,
                done: scoreboard.games_seen,
                total: 2 * rounds,
            });
            ControlFlow::Continue(())
        },
    )?;
    played.failure.map_or(Ok(()), Err)?;
    Ok((!runner.interrupts.stop.load(Relaxed)).then(|| Standings::of_first(&played.scoreboard)))
}

fn player(name: &str, network: &Path, settings: Settings) -> Result<PlayerConfig, LearnError> {
    let path = fs::canonicalize(network).map_err(|error| FileName::of(network).error(error))?;
    let options = [("EvalFile", path.display().to_string()), ("Hash", SelfPlay::HASH.to_string())];
    Ok(PlayerConfig {
        name: name.into(),
        builtin: Some("alphabeta".into()),
        nodes: Some(settings.nodes),
        options: options.map(|(name, value)| (name.into(), value)).into(),
        ..PlayerConfig::default()
    })
}

/// Openings that tell players apart under `rules`. `None` if stopped.
fn openings(
    files: &Files,
    settings: Settings,
    rules: Rules,
    rounds: u64,
    runner: &Runner,
) -> Result<Option<Openings>, LearnError> {
    /// After this many misses an opening is taken as it comes, as a poor network may like none.
    const PATIENCE: usize = 50;
    let (plies, score) = if rules == Rules::Standard { (12, 185) } else { (6, 0) };
    let mut engine = Engine::new();
    engine.set_hash(SelfPlay::HASH)?;
    engine.use_network(&crate::files::whole::read_network(&files.incumbent)?)?;
    let mut candidates = RandomOpenings::new(rules, plies, settings.seed);
    let selection = Selection {
        score,
        margin: 55,
        limits: Limits::default().nodes(settings.nodes.min(OPENING_NODES)),
    };

    let stop = runner.interrupts.stop;
    let mut games = Vec::new();
    for _ in 0..rounds {
        let found = selection.find(candidates.by_ref().take(PATIENCE), &mut engine, stop)?;
        games.extend(found.or_else(|| candidates.next()));
    }
    Ok((!stop.load(Relaxed)).then(|| Openings::listed(games)))
}
