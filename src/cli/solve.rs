//! `ninefold solve`

use std::{io::Write, sync::mpsc, thread, time::Duration};

use anyhow::Result;
use serde_json::{Map, json};

use super::{
    flags::{EngineFlags, LimitFlags},
    input::Input,
    terminal::{self, Progress},
};
use crate::{
    Limits, Position, notation,
    render::text::{self, BOLD, DIM, paint},
    search::{
        Budget,
        solver::{Solution, Value},
    },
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
        let limits = self.limits.or(Limits::default());
        if limits.depth.is_some() {
            return Err(super::usage(
                "a proof goes to the end of the game; limit it with --time or --nodes",
            ));
        }
        let mut engine = self.engine.engine(terminal::cores())?;
        let mut out = anstream::stdout();
        self.input.search_each(|entry, stop| {
            let position = entry.game.position();
            if !self.json {
                writeln!(out, "{}\n{}\n", text::board(position), paint(DIM, position))?;
            }
            let budget = Budget::new(&limits, position, Duration::ZERO, stop);
            let solution =
                with_progress(&budget, || engine.solve(position, self.all_moves, &budget))?;
            writeln!(
                out,
                "{}",
                if self.json {
                    to_json(position, &solution, &budget)
                } else {
                    to_text(position, &solution, &budget)
                }
            )?;
            Ok(())
        })
    }
}

/// Runs `work` while another thread shows how many nodes it has taken.
fn with_progress<R>(budget: &Budget, work: impl FnOnce() -> R) -> R {
    thread::scope(|scope| {
        let (_running, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let (mut progress, mut shown) = (Progress::endless("nodes"), 0);
            while done.recv_timeout(Duration::from_millis(200))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                let nodes = budget.nodes();
                progress.advance(nodes - std::mem::replace(&mut shown, nodes), || {
                    "Ctrl-C gives up".into()
                });
            }
        });
        work()
    })
}

fn to_text(position: &Position, solution: &Solution, budget: &Budget) -> String {
    let (side, value) = (position.side_to_move(), paint(BOLD, Value::name(solution.value)));
    let mut lines = vec![format!(
        "Value for {side}: {value} ({} nodes, {:.2} s)",
        budget.nodes(),
        budget.elapsed().as_secs_f64()
    )];
    if !solution.line.is_empty() {
        lines.push(format!("Line: {}", notation::join(&solution.line)));
    }
    for value in [Some(Value::Win), Some(Value::Draw), Some(Value::Loss), None] {
        let squares: Vec<_> = solution
            .moves
            .iter()
            .filter(|(_, own)| *own == value)
            .map(|&(square, _)| square)
            .collect();
        if !squares.is_empty() {
            lines.push(format!("{:>9}: {}", Value::name(value), notation::join(&squares)));
        }
    }
    lines.join("\n")
}

fn to_json(position: &Position, solution: &Solution, budget: &Budget) -> String {
    let line: Vec<String> = solution.line.iter().map(ToString::to_string).collect();
    let moves: Map<_, _> = solution
        .moves
        .iter()
        .map(|&(square, value)| (square.to_string(), Value::name(value).into()))
        .collect();
    json!({
        "fen": position.to_string(),
        "rules": position.rules().name(),
        "value": Value::name(solution.value),
        "bestmove": line.first(),
        "pv": line,
        "moves": moves,
        "nodes": budget.nodes(),
        "time_ms": budget.elapsed().as_millis() as u64,
    })
    .to_string()
}
