//! `ninefold solve`

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

use anyhow::Result;

use super::{
    flags::{EngineFlags, LimitFlags},
    input::Input,
    terminal::{self, Progress},
};
use crate::{
    engine::{Engine, Search},
    files::book::BookFile,
    grow::proof::{Proof, ProofProgress},
    json::SolutionJson,
    render::text::Printer,
    search::{Limits, Solution},
    shard::Shard,
};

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
    /// Prove it in parts, and keep each in this book; run again, it goes on
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Prove only slice K of N of the parts, for `book merge` to join
    #[arg(long, value_name = "K/N", requires = "book")]
    shard: Option<Shard>,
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
            let solution = match &self.book {
                Some(path) => self.solve_in_parts(&mut engine, path, printer, &limits, stop)?,
                None => {
                    let mut bar = Progress::endless("nodes");
                    engine.solve_with(position, &limits, stop, |so_far| {
                        bar.reach(so_far.nodes(), || "Ctrl-C gives up".into());
                    })?
                }
            };
            if self.json {
                return terminal::print_json(&SolutionJson::new(position, &solution));
            }
            Ok(writeln!(out, "{}", printer.solution(&solution))?)
        })
    }

    fn solve_in_parts(
        &self,
        engine: &mut Engine,
        path: &Path,
        printer: Printer,
        limits: &Limits,
        stop: &AtomicBool,
    ) -> Result<Solution> {
        let root = *printer.position;
        let mut file = BookFile::open(path, root.rules())?;
        let mut bar = Progress::share("proven");
        let mut follow = |ProofProgress { attacker, after, share, parts, nodes }| {
            bar.show_share(share, || {
                let after = after.map(|square| format!(" after {}", printer.moves(&[square])));
                let after = after.unwrap_or_default();
                format!(
                    "Can {attacker} win{after}? {parts} parts settled, {}M nodes",
                    nodes / 1_000_000
                )
            });
        };
        engine.set_search(Search::AlphaBeta);
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let solution = Proof::new(root, limits, shard, engine, &mut file, stop).run(&mut follow)?;
        drop(bar);
        file.finish()?;
        if solution.value().is_none() {
            terminal::note(match self.shard {
                Some(_) => {
                    "The work is kept. Join the shards with `book merge`, and solve with that book."
                }
                None => "The work is kept. Run it again to go on.",
            });
        }
        Ok(solution)
    }
}
