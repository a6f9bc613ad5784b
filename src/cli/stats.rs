//! `ninefold stats`

use std::{
    collections::HashMap,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;

use super::{plan, terminal, usage};
use crate::{
    arena::{
        plan::Plan,
        record::Records,
        stats::Sprt,
        tally::{Results, Tally},
    },
    notation::TextFile,
    render::standings::Standings,
    shard::Shard,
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
    let text = if json { standings.to_json().to_string() } else { standings.to_text() };
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Says so if the figures are not those of the whole schedule, as when a shard has been lost.
fn note_what_is_left_out(tally: &Tally) {
    let (seen, counted, planned) = (tally.games_seen, tally.games(), 2 * tally.plan.pairs());
    if counted < seen {
        terminal::note(format_args!("{} games after the verdict are not counted.", seen - counted));
    } else if seen < planned && tally.verdict.is_none() {
        terminal::note(format_args!("These are {seen} of the match's {planned} games."));
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let sprt = plan::sprt(&self.sprt)?;
        let standings = |results| Standings { results, sprt, tally: None };
        match (self.merge(sprt)?, &self.counts[..]) {
            (Some(tally), _) if sprt.is_some() && tally.plan.players.len() != 2 => {
                Err(usage("an SPRT is between two players"))
            }
            (Some(tally), _) => {
                note_what_is_left_out(&tally);
                print(&Standings::of(&tally), self.json)
            }
            (None, &[won, lost, drawn]) => {
                print(&standings(Results { games: [lost, drawn, won], pairs: [0; 5] }), self.json)
            }
            (None, &[a, b, c, d, e]) => {
                print(&standings(Results { games: [0; 3], pairs: [a, b, c, d, e] }), self.json)
            }
            (None, _) => Err(usage("--counts takes three numbers or five")),
        }
    }

    /// The games of all the files, counted up to the verdict of `sprt` or else of their own test.
    fn merge(&self, sprt: Option<Sprt>) -> Result<Option<Tally>> {
        let mut merged: Option<(Plan, Tally)> = None;
        // A checksum of each game, to tell a file given twice from a match played twice.
        let mut seen = HashMap::new();
        for path in &self.files {
            let records = Records::new(TextFile::open(path)?)?;
            let (name, plan) = (records.name.clone(), &records.header.plan);
            let (expected, tally) = merged.get_or_insert_with(|| {
                let tested = Plan { sprt: sprt.or(plan.sprt), ..plan.clone() };
                (plan.clone(), Tally::new(tested, Shard::WHOLE))
            });
            if expected != plan {
                let (first, differences) = (self.files[0].display(), expected.differences(plan));
                return Err(name
                    .error(format!(
                        "it is not the same match as {first}: they differ in {differences}"
                    ))
                    .into());
            }
            for record in records {
                let (line, record) = record?;
                let checksum =
                    crc32fast::hash(format!("{:?}{:?}", record.moves, record.result).as_bytes());
                if *seen
                    .entry((record.round, record.x.clone(), record.o.clone()))
                    .or_insert(checksum)
                    != checksum
                {
                    return Err(name.error_at(line, "this game went differently in an earlier file, so these are two runs of one match; rate them apart").into());
                }
                tally.add(&record).map_err(|why| name.error_at(line, why))?;
            }
        }
        let mut tally = merged.map(|(_, tally)| tally);
        tally.iter_mut().for_each(Tally::close);
        Ok(tally)
    }
}
