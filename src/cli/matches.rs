//! `ninefold match`

use std::{
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
    path::PathBuf,
};

use anyhow::Result;

use super::{
    advice,
    flags::RunnerFlags,
    plan::PlanFlags,
    signals::Signals,
    stats,
    terminal::{self, Progress},
};
use crate::{
    arena::{
        reporting::standings::Standings,
        running::matches::{
            archive::Outputs,
            contest::{Match, Played},
            scoreboard::Scoreboard,
        },
    },
    files::output::{Kind, Output},
    records::Record,
    render,
    shard::Shard,
};

/// Play a match or a tournament between bots (alone: alpha-beta against MCTS)
#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "Flags may have one dash or two, as in fastchess.\n\nExample:\n  \
    ninefold match --engine builtin=mcts --engine builtin=random --each st=0.01 --rounds 5"
)]
pub(super) struct Args {
    #[command(flatten)]
    runner: RunnerFlags,
    /// Write each game to this JSON Lines file as it ends
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each game to this PGN file as well
    #[arg(long, value_name = "FILE")]
    pgnout: Option<PathBuf>,
    /// Write a report, with the games to replay, as one web page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The PGN's Event tag
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
    /// The PGN's Site tag
    #[arg(long, value_name = "NAME")]
    site: Option<String>,
    /// Play only the games that --out does not hold yet
    #[arg(long, requires = "out")]
    resume: bool,
    /// Play only slice K of N of the schedule; `stats` merges the files
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Print the figures so far after every N rounds
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    ratinginterval: u64,
    /// Print the final figures as one JSON object, and nothing else
    #[arg(long)]
    json: bool,
    /// What fastchess must be told, and this runner always does
    #[arg(long, hide = true, action = clap::ArgAction::Count)]
    recover: u8,
    #[command(flatten)]
    plan: PlanFlags,
}

impl Args {
    pub fn run(self, matches: &clap::ArgMatches) -> Result<()> {
        let (plan, openings) = self.plan.read(matches)?;
        if plan.sprt.is_some() && self.shard != Shard::WHOLE {
            log::warn!(
                "a shard plays all its games; `stats` gives the SPRT's verdict over all shards"
            );
        }
        let page = Output::new(self.html.as_deref(), Kind::Html)?;
        let signals = Signals::catch()?;
        let runner = self.runner.runner(&plan.players, &signals);
        let contest = Match { plan, openings, shard: self.shard, outputs: self.outputs() };

        let mut commentary = Commentary { args: &self, bar: None, failure: None };
        let played =
            contest.play(&runner, &mut |scoreboard, record| commentary.follow(scoreboard, record));
        drop(commentary.bar);
        let Played { scoreboard, failure } = match played {
            Err(_) if signals.is_stopped() => return Ok(signals.check()?),
            played => played.map_err(advice::for_games(advice::IN_A_MATCH))?,
        };

        if signals.is_stopped() {
            let advice = if self.out.is_some() { " Add --resume to go on." } else { "" };
            terminal::note(format_args!(
                "Interrupted after {} games.{advice}",
                scoreboard.games_seen
            ));
        }
        let has_figures = scoreboard.table.games() > 0 || failure.is_none();
        let summary =
            if has_figures { stats::print(&Standings::of(&scoreboard), self.json) } else { Ok(()) };
        let page = page.write(|| render::page::of_match(&scoreboard, self.plan.notation()));
        failure.map_or(Ok(()), Err).map_err(advice::for_games(advice::IN_A_MATCH))?;
        page?;
        signals.check()?;
        commentary.failure.map_or(summary, |error| Err(error.into()))
    }

    fn outputs(&self) -> Outputs {
        Outputs {
            records: self.out.clone(),
            pgn: self.pgnout.clone(),
            event: self.event.clone(),
            site: self.site.clone(),
            resume: self.resume,
            keeps_games: self.html.is_some(),
        }
    }
}

/// Reports each game: on a bar in a terminal, or else as a line.
struct Commentary<'a> {
    args: &'a Args,
    bar: Option<Progress>,
    /// Why stdout could not be written, which ends the match.
    failure: Option<io::Error>,
}

impl Commentary<'_> {
    fn follow(&mut self, scoreboard: &Scoreboard, record: Option<&Record>) -> ControlFlow<()> {
        self.failure = self.report(scoreboard, record).err();
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn report(&mut self, scoreboard: &Scoreboard, record: Option<&Record>) -> io::Result<()> {
        let bar = self.bar.get_or_insert_with(|| {
            Progress::new(scoreboard.games_planned(), scoreboard.games_seen, "games")
        });
        let Some(record) = record else { return Ok(()) };
        if let Some(forfeit) = render::standings::forfeit(record) {
            bar.note(forfeit);
        }
        if self.args.json || io::stdout().is_terminal() {
            bar.advance(1, || render::standings::brief(scoreboard));
        } else {
            writeln!(io::stdout(), "{}", render::standings::game_line(scoreboard, record))?;
        }
        let interval =
            self.args.ratinginterval.saturating_mul(scoreboard.plan.legs(0).len() as u64);
        let is_due = scoreboard.games_seen.is_multiple_of(interval)
            && scoreboard.games_seen < scoreboard.games_planned();
        if is_due && !self.args.json {
            bar.suspend(|| {
                writeln!(io::stdout(), "{}\n", render::standings::text(&Standings::of(scoreboard)))
            })?;
        }
        Ok(())
    }
}
