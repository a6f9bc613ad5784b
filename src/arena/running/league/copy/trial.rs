//! The games in which a copy shows that it plays, before it is entered.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use crate::{
    arena::{
        MatchError,
        running::{
            league::Terms,
            openings::Openings,
            player::{config::PlayerConfig, mentions::mentions},
            referee::{Fixture, Referee},
            runner::Runner,
        },
    },
    game::ByMark,
};

/// How late a move may be, in milliseconds, unless the bot has a `timeout=`. A trial is no race.
const PATIENCE: u64 = 10_000;

/// Has the copy that `kept` describes play a game on each side, and notes the files that it writes.
pub(in super::super) fn try_out(
    kept: &mut PlayerConfig,
    root: &Path,
    terms: &Terms,
    runner: &Runner,
) -> Result<(), MatchError> {
    let config = super::runnable(kept, root);
    let before = times_of_change(&config);
    runner.check_players(terms.rules, std::slice::from_ref(&config))?;
    if config.builtin.is_none() {
        play(&config, terms, runner)?;
        let mut after = times_of_change(&config);
        after.retain(|path, time| before.get(path) != Some(time));
        let name =
            |path: &PathBuf| path.strip_prefix(config.home()).unwrap_or(path).display().to_string();
        kept.writes = after.keys().map(name).collect();
    }
    Ok(())
}

/// For each file that `config` names.
fn times_of_change(config: &PlayerConfig) -> BTreeMap<PathBuf, Option<SystemTime>> {
    let files = mentions(config).into_iter().map(|mention| mention.path);
    let timed = |path: PathBuf| {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        Some((path, file.modified().ok()))
    };
    files.filter_map(timed).collect()
}

fn play(config: &PlayerConfig, terms: &Terms, runner: &Runner) -> Result<(), MatchError> {
    let context = runner.context(terms.rules, runner.interrupts.stop)?;
    let mut referee = Referee::new(&context);
    let mut openings = Openings::random(terms.rules, terms.plies, 0);
    let bot = Arc::new(hurried(config));
    let name = format!("the opponent of {}", config.name);
    let random =
        Arc::new(PlayerConfig { name, builtin: Some("random".into()), ..Default::default() });
    let failed = |why: String| MatchError::CannotStart { player: config.name.clone(), why };
    let opening = openings.next().unwrap_or_default();
    for players in [[bot.clone(), random.clone()], [random, bot]] {
        let fixture =
            Fixture { round: 0, players: ByMark(players), opening: opening.clone(), seed: 0 };
        let record = referee.play(&fixture)?.ok_or_else(|| failed("interrupted".into()))?;
        if let Some(detail) = record.detail {
            return Err(failed(format!("it forfeited a trial game: {detail}")));
        }
    }
    context.check_log()
}

/// The bot with limits of the same kinds, small enough for a quick game, and time to spare.
fn hurried(config: &PlayerConfig) -> PlayerConfig {
    let patience = config.timeout_ms.unwrap_or(PATIENCE);
    let margin = config.margin_ms.unwrap_or(0) + patience;
    let most = |limit: Option<u64>, most: u64| limit.map(|limit| limit.min(most));
    // A CodinGame bot is told no limit, so a smaller one would only make it late.
    if config.is_codingame() {
        return PlayerConfig { margin_ms: Some(margin), ..config.clone() };
    }
    PlayerConfig {
        clock_ms: config.clock_ms.map(|(start, increment)| (start.min(500), increment.min(10))),
        move_time_ms: most(config.move_time_ms, 20),
        nodes: most(config.nodes, 10_000),
        depth: most(config.depth, 4),
        margin_ms: Some(margin),
        ..config.clone()
    }
}
