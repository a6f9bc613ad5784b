//! `ninefold bench`

use std::io::{self, Write};

use anyhow::Result;

use super::{
    flags::{EngineFlags, LimitFlags},
    terminal,
};
use crate::{engine::Engine, json::BenchJson, search::Report};

/// Time a fixed one-thread search, whose node count is the same on every machine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold bench")]
pub(super) struct Args {
    /// Print the totals as one JSON object, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(mut self) -> Result<()> {
        self.engine.seed.get_or_insert(0);
        let mut total = Report::default();
        let mut out = io::stdout();
        for (position, report) in self.engine.engine(1)?.bench(&self.limits.given())? {
            if !self.json {
                writeln!(out, "{:9} {:9} {position}", report.nodes(), position.rules())?;
            }
            total.nodes += report.nodes();
            total.time += report.time();
        }
        let nodes = total.nodes();
        let nps = total.nodes_per_second();
        if self.json {
            let time_ms = total.time().as_millis() as u64;
            return terminal::print_json(&BenchJson {
                nodes,
                nps,
                time_ms,
                kernel: Engine::kernel(),
            });
        }
        Ok(writeln!(out, "{nodes} nodes {nps} nps")?)
    }
}
