//! `ninefold match`

use std::{
    ffi::OsString,
    fs::OpenOptions,
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
    path::PathBuf,
    sync::Mutex,
};

use anyhow::{Context, Result, anyhow};

use super::{
    flags,
    plan::PlanFlags,
    stats,
    terminal::{self, Progress},
};
use crate::{
    arena::{
        archive::Archive,
        plan::Plan,
        player::{self, Venue},
        record::{Header, Record, Winner},
        runner,
        tally::Tally,
    },
    render::standings::Standings,
    shard::Shard,
};

/// Play a match or a tournament between bots (alone: alpha-beta against MCTS)
#[derive(clap::Args)]
#[command(after_help = "Flags may have one dash or two, as in fastchess.\n\nExample:\n  \
    ninefold match --engine builtin=mcts --engine builtin=random --each st=0.01 --rounds 5")]
pub(super) struct Args {
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = flags::count(1024))]
    concurrency: usize,
    /// Write each game to this JSON Lines file as it ends
    #[arg(long, value_name = "FILE", value_parser = file)]
    out: Option<PathBuf>,
    /// Write each game to this PGN file as well
    #[arg(long, value_name = "FILE", value_parser = file)]
    pgnout: Option<PathBuf>,
    /// Append every line to and from the bots to this file
    #[arg(long, value_name = "FILE", value_parser = file)]
    log: Option<PathBuf>,
    /// Play only the games that --out does not hold yet
    #[arg(long, requires = "out")]
    resume: bool,
    /// Play only slice K of N of the schedule; `stats` merges the files
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Print the final figures as one JSON object, and nothing else
    #[arg(long)]
    json: bool,
    /// What fastchess must be told, and this runner always does
    #[arg(long, alias = "recover", hide = true, action = clap::ArgAction::Count)]
    repeat: u8,
    #[command(flatten)]
    plan: PlanFlags,
}

/// A path, which fastchess would write as `file=PATH`.
fn file(text: &str) -> Result<PathBuf, std::convert::Infallible> {
    Ok(text.strip_prefix("file=").unwrap_or(text).into())
}

/// Gives `-engine` and its like the second dash that clap needs.
pub(super) fn with_two_dashes(word: OsString) -> OsString {
    match word.to_str().and_then(|word| word.strip_prefix('-')) {
        Some(name) if name.len() > 2 && name.bytes().all(|byte| byte.is_ascii_lowercase()) => {
            format!("--{name}").into()
        }
        _ => word,
    }
}

impl Args {
    pub fn run(self, matches: &clap::ArgMatches) -> Result<()> {
        let (plan, openings) = self.plan.read(matches)?;
        self.warn_about(&plan);
        let open_log = |path: &PathBuf| {
            OpenOptions::new()
                .append(true)
                .create(true)
                .open(path)
                .with_context(|| path.display().to_string())
        };
        let log = self.log.as_ref().map(open_log).transpose()?.map(Mutex::new);
        // Even a second Ctrl-C must not skip the ending of the bots.
        let abort = &*terminal::patient_interrupt_flag()?;
        let venue = Venue { rules: plan.rules, abort, log: log.as_ref() };
        plan.players
            .iter()
            .try_for_each(|spec| player::audition(spec, venue))
            .map_err(|why| anyhow!(why))?;

        let header = Header::new(plan.clone(), self.shard);
        let total = 2 * self.shard.len(plan.pairs());
        let mut tally = Tally::new(plan, self.shard);
        let mut archive = Archive::open(
            &header,
            self.out.as_deref(),
            self.pgnout.as_deref(),
            self.resume,
            &mut tally,
        )?;
        let mut progress = Progress::new(total, tally.games_seen, "games");
        let (mut written, mut played) = (Ok(()), Ok(()));
        if tally.verdict.is_none() {
            played =
                runner::run(&header, openings, tally.played(), self.concurrency, venue, |record| {
                    written = archive
                        .write(&record)
                        .map_err(Into::into)
                        .and_then(|()| self.show(&record, &mut tally, &mut progress));
                    if written.is_err() || tally.verdict.is_some() {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                });
        }
        drop(progress);

        tally.close();
        if played.is_err() && tally.games_seen == 0 {
            archive.abandon();
        }
        if played.is_ok() && written.is_ok() && tally.verdict.is_none() && tally.games_seen < total
        {
            let advice = self.out.as_ref().map_or("", |_| " Add --resume to go on.");
            terminal::note(format_args!("Interrupted after {} games.{advice}", tally.games_seen));
        }
        let summary = if tally.games() > 0 || played.is_ok() {
            stats::print(&Standings::of(&tally), self.json)
        } else {
            Ok(())
        };
        played.map_err(|why| anyhow!(why)).and(written).and(summary)
    }

    fn warn_about(&self, plan: &Plan) {
        let threads = plan
            .players
            .iter()
            .filter_map(|spec| spec.option("Threads")?.parse().ok())
            .fold(1, usize::max);
        let (busy, cores) = (self.concurrency.saturating_mul(threads), terminal::cores());
        if busy > cores {
            log::warn!("{busy} threads will share {cores} cores, so timed games may be unfair");
        }
        if plan.sprt.is_some() && self.shard != Shard::WHOLE {
            log::warn!(
                "a shard plays all its games; `stats` gives the SPRT's verdict over all shards"
            );
        }
    }

    /// Counts a game and reports it: on the bar in a terminal, or else as a line.
    fn show(&self, record: &Record, tally: &mut Tally, progress: &mut Progress) -> Result<()> {
        tally.add(record).map_err(|why| anyhow!(why))?;
        if let (Some(name), Some(detail)) = (record.forfeiter(), &record.detail) {
            progress.note(format_args!(
                "Round {}: {name} forfeits ({}): {detail}",
                record.round,
                record.reason.name()
            ));
        }
        if self.json || io::stdout().is_terminal() {
            progress.advance(1, || Standings::of(tally).brief());
            return Ok(());
        }
        let result = match record.result {
            Winner::X => "1-0",
            Winner::O => "0-1",
            Winner::Draw => "draw",
        };
        let (number, brief) = (tally.games_seen, Standings::of(tally).brief());
        Ok(writeln!(
            io::stdout(),
            "Game {number}: {} - {} {result}; {} {brief}",
            record.x,
            record.o,
            tally.plan.players[0].name
        )?)
    }
}
