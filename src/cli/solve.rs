//! `ninefold solve`

use std::io::Write;

use anyhow::Result;

use super::{
    flags::{EngineFlags, LimitFlags},
    input::Input,
    terminal::{self, Progress},
};
use crate::{json::SolutionJson, render::text::Printer};

/// Prove the exact value of a position (on all cores, with no time limit)
#[derive(clap::Args)]
#[command(
    mut_arg("depth", |arg| arg.hide(true)),
    mut_arg("search", |arg| arg.hide(true)),
    mut_arg("playouts", |arg| arg.hide(true)),
    after_help = "Example:\n  ninefold solve --all-moves --rules classic b2 a2"
)]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    /// Prove the value of every move as well
    #[arg(long)]
    all_moves: bool,
    /// Print one JSON object for each position, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let limits = self.limits.given();
        if limits.depth.is_some() {
            return Err(super::usage(
                "a proof goes to the end of the game; limit it with --time or --nodes",
            ));
        }
        let mut engine = self.engine.engine(terminal::cores())?;
        let mut out = anstream::stdout();
        self.input.search_each(|record, stop| {
            let position = &record.position();
            let printer = Printer { position, notation: self.input.dialect().notation };
            if !self.json {
                writeln!(out, "{}\n", printer.board_and_fen())?;
            }
            let limits = limits.clone().moves(position.legal_moves().filter(|_| self.all_moves));
            let mut bar = Progress::endless("nodes");
            let solution = engine.solve_with(position, &limits, stop, |so_far| {
                bar.reach(so_far.nodes(), || "Ctrl-C gives up".into());
            })?;
            drop(bar);
            if self.json {
                return terminal::print_json(&SolutionJson::new(position, &solution));
            }
            Ok(writeln!(out, "{}", printer.solution(&solution))?)
        })
    }
}
