//! The matches that decide whether a new network replaces the best one.

use std::{
    fs,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::atomic::Ordering::Relaxed,
};

use super::{Event, Files, LearnError, Settings, Stage, Test};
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
    files::{FileName, whole},
    game::Rules,
    search::Limits,
    shard::Shard,
    train::selfplay::SelfPlay,
};

/// The bounds, in normalised Elo, of the test that the candidate is better.
const GAIN: Sprt = Sprt::between(0.0, 10.0);
/// Those of the test that it is no worse under the other rules, whose head shares its rows.
const NO_REGRESSION: Sprt = Sprt::between(-10.0, 0.0);
/// A test has a round for this many games of self-play, within the next two bounds.
const GAMES_PER_ROUND: u64 = 4;
const MIN_ROUNDS: u64 = 8;
const MAX_ROUNDS: u64 = 10_000;
/// Openings are judged by a search of at most this many nodes.
const OPENING_NODES: u64 = 2000;

/// Tests the candidate for a gain and then, if it passes, under the other rules. `None` if stopped.
pub(super) fn test(
    files: &Files,
    settings: Settings,
    runner: &Runner,
    progress: &mut dyn FnMut(Event),
) -> Result<Option<Vec<Test>>, LearnError> {
    // Under standard rules most games are drawn, and a gain needs many more to show.
    let main = settings.rules.unwrap_or(Rules::Codingame);
    let other = if main == Rules::Standard { Rules::Codingame } else { Rules::Standard };
    let trials = [
        Trial { rules: main, sprt: GAIN, records: files.test.clone() },
        Trial { rules: other, sprt: NO_REGRESSION, records: files.regression_test(other) },
    ];
    let mut tests: Vec<Test> = Vec::new();
    for trial in trials {
        if tests.iter().all(Test::is_passed) {
            let Some(test) = play(files, settings, trial, runner, progress)? else {
                return Ok(None);
            };
            tests.push(test);
        }
    }
    Ok(Some(tests))
}

/// A match that is to be played.
struct Trial {
    rules: Rules,
    sprt: Sprt,
    records: PathBuf,
}

/// Plays the candidate against the incumbent, or what is left of that match. `None` if stopped.
fn play(
    files: &Files,
    settings: Settings,
    Trial { rules, sprt, records }: Trial,
    runner: &Runner,
    progress: &mut dyn FnMut(Event),
) -> Result<Option<Test>, LearnError> {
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
        sprt: Some(sprt),
        players,
        ..Plan::default()
    };
    let outputs = Outputs { records: Some(records.clone()), resume: true, ..Outputs::default() };
    let contest = Match { plan, openings, shard: Shard::WHOLE, outputs };
    // The test begins again with another engine, or in a folder that has moved, as its plan has paths.
    if MatchFile::open(&records).is_ok_and(|file| file.header.conflict(&contest.header()).is_some())
    {
        whole::remove(&records)?;
    }

    let played = contest.play(runner, &mut |scoreboard, _| {
        progress(Event {
            stage: Stage::Testing(rules),
            done: scoreboard.games_seen,
            total: 2 * rounds,
        });
        ControlFlow::Continue(())
    })?;
    played.failure.map_or(Ok(()), Err)?;
    let Standings { games, estimate, verdict, .. } = Standings::of_first(&played.scoreboard);
    let test = Test {
        rules,
        games,
        elo: estimate.elo.or(estimate.elo_at_least).or(estimate.elo_at_most).unwrap_or(0.0),
        elo_error: estimate.elo_error,
        passed: verdict.map(|verdict| verdict == Verdict::H1),
    };
    Ok((!runner.interrupts.stop.load(Relaxed)).then_some(test))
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
    engine.use_network(&whole::read_network(&files.incumbent)?)?;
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::{
        arena::running::runner::Interrupts,
        eval::{Network, layout::Layout},
        learn::Generation,
    };

    /// The built-in network, with each of its two heads as it is (1) or upside down (-1).
    fn network(signs: [f32; 2]) -> Vec<u8> {
        let network = Network::embedded();
        let mut floats = network.to_floats();
        for (head, sign) in Layout::new(network.shape).heads.iter().zip(signs) {
            head.layers[2].weights.of_mut(&mut floats).iter_mut().for_each(|value| *value *= sign);
        }
        Network::quantise(network.shape, &floats, network.draws).to_bytes()
    }

    fn judge(incumbent: [f32; 2], candidate: [f32; 2], games: u64) -> Generation {
        judge_in(tempfile::tempdir().unwrap().path(), incumbent, candidate, games)
    }

    fn judge_in(root: &Path, incumbent: [f32; 2], candidate: [f32; 2], games: u64) -> Generation {
        let files = Files::of(root, 1);
        fs::create_dir_all(&files.folder).unwrap();
        fs::write(&files.incumbent, network(incumbent)).unwrap();
        fs::write(&files.candidate, network(candidate)).unwrap();
        let never = &AtomicBool::new(false);
        let interrupts = Interrupts { stop: never, was_paused: never };
        let runner = Runner { concurrency: 1, log: None, interrupts };
        let settings = Settings { games, nodes: 1, ..Settings::default() };
        Generation::new(0, test(&files, settings, &runner, &mut |_| {}).unwrap().unwrap(), settings)
    }

    #[test]
    fn promotion_needs_a_verdict_under_both_rule_sets() {
        let verdicts = |generation: Generation| {
            let passed: Vec<_> = generation.tests.iter().map(|test| test.passed).collect();
            (passed, generation.promoted)
        };
        let better = verdicts(judge([-1.0, -1.0], [1.0, 1.0], 1000));
        assert_eq!(better, (vec![Some(true), Some(true)], true));
        let worse_at_standard = verdicts(judge([1.0, -1.0], [-1.0, 1.0], 1000));
        assert_eq!(worse_at_standard, (vec![Some(true), Some(false)], false));
        let hardly_tested = verdicts(judge([-1.0, -1.0], [1.0, 1.0], 1));
        assert_eq!(hardly_tested, (vec![None], false));
    }

    #[test]
    fn a_test_begins_again_if_its_players_have_changed() {
        let root = tempfile::tempdir().unwrap();
        let elo = |sign: f32| judge_in(root.path(), [-sign; 2], [sign; 2], 1).elo;
        assert!(elo(1.0) > 0.0 && elo(-1.0) < 0.0);
    }
}
