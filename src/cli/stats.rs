//! `ninefold stats`

use std::path::PathBuf;

use anyhow::Result;

use super::{flags::NotationFlag, plan, terminal, usage};
use crate::{
    arena::{
        rating::Results,
        reporting::{pool::Pool, standings::Standings},
        running::matches::{merge::merge, scoreboard::Scoreboard},
    },
    files::output::{Kind, Output},
    render,
};

/// Merge match files and rate the players, or rate bare counts
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ninefold stats --counts 41,380,910,470,39 --sprt elo0=0 elo1=5"
)]
pub(super) struct Args {
    /// Files that `match --out` wrote, all of one match unless --pool is given
    #[arg(value_name = "FILE", required_unless_present = "counts", conflicts_with = "counts")]
    files: Vec<PathBuf>,
    /// Wins,losses,draws; or the pairs worth 0,1/2,1,3/2,2 points
    #[arg(long, value_name = "A,B,C[,D,E]", value_delimiter = ',', value_parser = clap::value_parser!(u64).range(..=1 << 50))]
    counts: Vec<u64>,
    /// A test to apply: elo0= elo1= [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Rate the players of different matches together; a name with one program and settings is a player
    #[arg(long, conflicts_with_all = ["counts", "sprt"])]
    pool: bool,
    /// Write a report, with the games to replay, as one web page that works offline
    #[arg(long, value_name = "FILE", conflicts_with = "counts")]
    html: Option<PathBuf>,
    #[command(flatten)]
    notation: NotationFlag,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn print(standings: &Standings, json: bool) -> Result<()> {
    terminal::print(json, standings, || render::standings::text(standings))
}

/// Says so if the figures are not those of the whole schedule, as when a shard has been lost.
fn note_what_is_left_out(scoreboard: &Scoreboard) {
    let seen = scoreboard.games_seen;
    let planned = scoreboard.games_planned();
    if scoreboard.table.games() < seen {
        terminal::note(format_args!(
            "{} games after the verdict are not counted.",
            seen - scoreboard.table.games()
        ));
    } else if seen < planned && scoreboard.verdict.is_none() {
        terminal::note(format_args!("These are {seen} of the match's {planned} games."));
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let sprt = plan::sprt(&self.sprt)?;
        let Some((first, others)) = self.files.split_first() else {
            return print(&Standings::of_results(self.results()?, sprt), self.json);
        };
        let page = Output::new(self.html.as_deref(), Kind::Html)?;
        if self.pool {
            return self.rate_pool(page);
        }
        let scoreboard = merge(first, others, sprt, page.is_wanted())?;
        scoreboard.plan.validate().map_err(usage)?;
        note_what_is_left_out(&scoreboard);
        let page = page.write(|| render::page::of_match(&scoreboard, self.notation.get()));
        print(&Standings::of(&scoreboard), self.json)?;
        Ok(page?)
    }

    fn rate_pool(&self, page: Output) -> Result<()> {
        let pool = Pool::of_files(&self.files, page.is_wanted())?;
        let standings = pool.standings();
        if let Some(groups @ 2..) = standings.field.as_ref().map(|field| field.rankings().len()) {
            log::warn!(
                "the players fall into {groups} groups that never met, whose ratings do not compare"
            );
        }
        let page = page.write(|| render::page::of_pool(&pool, &standings, self.notation.get()));
        print(&standings, self.json)?;
        Ok(page?)
    }

    fn results(&self) -> Result<Results> {
        match self.counts[..] {
            [won, lost, drawn] => Ok(Results { games: [lost, drawn, won], pairs: [0; 5] }),
            [a, b, c, d, e] => Ok(Results { games: [0; 3], pairs: [a, b, c, d, e] }),
            _ => Err(usage("--counts takes three numbers or five")),
        }
    }
}
