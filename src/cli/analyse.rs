//! `ninefold analyse`

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    flags::{self, EngineFlags, LimitFlags},
    input::Input,
    terminal,
};
use crate::{
    Engine, Limits, Line, Outcome, Position, Report, Score, Square,
    render::{
        svg,
        text::{self, BOLD, DIM, paint},
    },
};

/// Find the best moves in a position (2 s on all cores; Ctrl-C gives the best so far)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold analyse e5 d6 --lines 3 --time 500ms")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    /// How many of the best moves to show [default: 3; 1 with --json; 9 with --svg]
    #[arg(long, value_name = "N", value_parser = flags::count(Engine::MAX_LINES))]
    lines: Option<usize>,
    /// Also draw the position in this SVG file, with each move's winning chance
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    svg: Option<PathBuf>,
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
        let limits = self.limits.or(Limits::default().time(Duration::from_secs(2)));
        let mut engine = self.engine.engine(terminal::cores())?;
        engine.set_lines(self.lines.unwrap_or(match (&self.svg, self.json) {
            (Some(_), _) => 9,
            (None, false) => 3,
            (None, true) => 1,
        }))?;
        let mut out = anstream::stdout();
        self.input.search_each(|entry, stop| {
            let position = entry.game.position();
            engine.new_game();
            let report = if self.json {
                let report = engine.search_with(position, &limits, stop, |_| {})?;
                writeln!(out, "{}", to_json(position, &report))?;
                report
            } else {
                narrate(&mut engine, position, &limits, stop, &mut out)?
            };
            if let Some(path) = &self.svg {
                terminal::write_markup(path, &svg::board(position, &svg::chances(report.lines())))?;
            }
            Ok(())
        })
    }
}

/// Searches, showing the board, each depth as it ends, and then the best lines.
fn narrate(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    stop: &AtomicBool,
    out: &mut impl Write,
) -> Result<Report> {
    writeln!(out, "{}\n{}\n", text::board(position), paint(DIM, position))?;
    if position.outcome().is_some() {
        return Ok(Report::default());
    }
    writeln!(out, "{}", paint(DIM, "depth      score       nodes     time  line"))?;
    let mut written: io::Result<()> = Ok(());
    let report = engine.search_with(position, limits, stop, |report| {
        let (best, seconds) = (&report.lines()[0], report.time().as_secs_f64());
        let (score, line) = (text::score(best.score()), text::variation(best.pv()));
        written = writeln!(
            out,
            "{:5} {score:>10} {:11} {seconds:7.2}s  {line}",
            report.depth(),
            report.nodes()
        );
        stop.fetch_or(written.is_err(), Relaxed);
    })?;
    written?;

    let best = paint(BOLD, report.lines()[0].first_move());
    let (depth, nodes, seconds) = (report.depth(), report.nodes(), report.time().as_secs_f64());
    writeln!(out, "\n{}\n", text::lines(report.lines()))?;
    writeln!(
        out,
        "Best move for {}: {best} (depth {depth}, {nodes} nodes, {seconds:.2} s)",
        position.side_to_move()
    )?;
    Ok(report)
}

fn to_json(position: &Position, report: &Report) -> Value {
    let line = |line: &Line| {
        json!({
            "move": line.first_move().to_string(),
            "score_cp": line.score().centipawns(),
            "wdl": [line.wdl().win, line.wdl().draw, line.wdl().loss],
            "proven": match line.score() {
                Score::Centipawns(_) => None,
                Score::Win(_) => Some("win"),
                Score::Draw => Some("draw"),
                Score::Loss(_) => Some("loss"),
            },
            "pv": line.pv().iter().map(Square::to_string).collect::<Value>(),
        })
    };
    json!({
        "fen": position.to_string(),
        "rules": position.rules().name(),
        "result": position.outcome().map_or("none", Outcome::name),
        "bestmove": report.best_move().map(|square| square.to_string()),
        "depth": report.depth(),
        "nodes": report.nodes(),
        "time_ms": report.time().as_millis() as u64,
        "lines": report.lines().iter().map(line).collect::<Value>(),
    })
}
