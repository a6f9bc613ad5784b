//! `ninefold bench`

use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use super::flags::{EngineFlags, LimitFlags};
use crate::{Limits, Position, Report, Rules};

/// The positions come from every sixth ply of this game, under each of the two rule sets.
const GAME: &str = "e7 e2 d4 c1 h1 f3 h8 f5 g4 c2 h5 e5 e6 d7 b2 d5 b6 f7 i2 g5 b4 d1 b1 a1";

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
        let mut engine = self.engine.engine(1)?;
        let limits = self.limits.or(Limits::default().depth(16).nodes(3_000_000));
        let moves: Vec<&str> = GAME.split(' ').collect();
        let (mut total, mut out) = (Report::default(), io::stdout());
        for rules in [Rules::Standard, Rules::Codingame] {
            for ply in (0..=moves.len()).step_by(6) {
                let position = Position::parse(&moves[..ply].join(" "), rules)?;
                engine.new_game();
                let report = engine.search(&position, &limits)?;
                if !self.json {
                    writeln!(out, "{:9} {rules:9} {position}", report.nodes())?;
                }
                total.nodes += report.nodes();
                total.time += report.time();
            }
        }
        let (nodes, nps) = (total.nodes(), total.nodes_per_second());
        let text = match self.json {
            true => {
                json!({"nodes": nodes, "nps": nps, "time_ms": total.time().as_millis()}).to_string()
            }
            false => format!("{nodes} nodes {nps} nps"),
        };
        Ok(writeln!(out, "{text}")?)
    }
}
