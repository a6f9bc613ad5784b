//! `ninefold stats`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;

use super::{plan, terminal, usage};
use crate::{
    arena::{merge::merge, standings::Standings, stats::Results, tally::Tally},
    render,
};

/// Merge match files and rate the players, or rate bare counts
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ninefold stats --counts 41,380,910,470,39 --sprt elo0=0 elo1=5"
)]
pub(super) struct Args {
    /// Files that `match --out` wrote, all of one match
    #[arg(value_name = "FILE", required_unless_present = "counts", conflicts_with = "counts")]
    files: Vec<PathBuf>,
    /// Wins,losses,draws; or the pairs worth 0,1/2,1,3/2,2 points
    #[arg(long, value_name = "A,B,C[,D,E]", value_delimiter = ',', value_parser = clap::value_parser!(u64).range(..=1 << 50))]
    counts: Vec<u64>,
    /// A test to apply: elo0= elo1= [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn print(standings: &Standings, json: bool) -> Result<()> {
    if json {
        return terminal::print_json(standings);
    }
    Ok(writeln!(io::stdout(), "{}", render::standings::text(standings))?)
}

/// Says so if the figures are not those of the whole schedule, as when a shard has been lost.
fn note_what_is_left_out(tally: &Tally) {
    let seen = tally.games_seen;
    let planned = tally.games_planned();
    if tally.games() < seen {
        terminal::note(format_args!(
            "{} games after the verdict are not counted.",
            seen - tally.games()
        ));
    } else if seen < planned && tally.verdict.is_none() {
        terminal::note(format_args!("These are {seen} of the match's {planned} games."));
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let sprt = plan::sprt(&self.sprt)?;
        let Some((first, others)) = self.files.split_first() else {
            return print(&Standings::of_results(self.results()?, sprt), self.json);
        };
        let tally = merge(first, others, sprt)?;
        tally.plan.validate().map_err(usage)?;
        note_what_is_left_out(&tally);
        print(&Standings::of(&tally), self.json)
    }

    fn results(&self) -> Result<Results> {
        match self.counts[..] {
            [won, lost, drawn] => Ok(Results { games: [lost, drawn, won], pairs: [0; 5] }),
            [a, b, c, d, e] => Ok(Results { games: [0; 3], pairs: [a, b, c, d, e] }),
            _ => Err(usage("--counts takes three numbers or five")),
        }
    }
}
