//! `ninefold analyse`

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use anyhow::Result;

use super::{
    advice,
    flags::{self, BookFlags, EngineFlags, LimitFlags},
    input::{Input, Unsuitable},
    terminal,
};
use crate::{
    book::{Book, BookMove},
    engine::Engine,
    files::output::{Kind, Output},
    game::{Position, Square},
    json::ReportJson,
    render::{self, svg, text::Printer},
    search::{Limits, Report},
};

/// Find the best moves in a position (2 s on all cores; Ctrl-C gives the best so far)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold analyse e5 d6 --lines 3 --time 500ms")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    /// Consider only these moves
    #[arg(long, value_name = "MOVE,...", value_delimiter = ',')]
    moves: Vec<String>,
    /// How many of the best moves to show [default: 3; 1 with --json; 9 with --svg; all of --moves]
    #[arg(long, value_name = "N", value_parser = flags::count(Engine::MAX_LINES))]
    lines: Option<usize>,
    /// Also draw the position in this SVG file, with each move's winning chance
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    svg: Option<PathBuf>,
    /// Print one JSON object for each position, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    book: BookFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let picture = Output::new(self.svg.as_deref(), Kind::Svg)?;
        let own_book = self.book.own()?;
        let mut engine = self.engine.engine(terminal::cores())?;
        engine.set_lines(self.lines.unwrap_or(match (&self.svg, self.json) {
            _ if !self.moves.is_empty() => Engine::MAX_LINES,
            (Some(_), _) => 9,
            (None, false) => 3,
            (None, true) => 1,
        }))?;
        let notation = self.input.dialect().notation;
        self.input.search_each(|record, stop| {
            let position = &record.position();
            let book = own_book.clone().or_else(|| self.book.builtin(position.rules()));
            let report = self.analyse(&mut engine, book.as_ref(), position, stop)?;
            Ok(picture.write(|| svg::board(position, notation, &svg::chances(report.lines())))?)
        })
    }

    fn analyse(
        &self,
        engine: &mut Engine,
        book: Option<&Book>,
        position: &Position,
        stop: &AtomicBool,
    ) -> Result<Report> {
        let limits = self.limits.or(Limits::default().time(Duration::from_secs(2)));
        let limits = limits.moves(self.allowed_moves(position)?);
        let notation = self.input.dialect().notation;
        let known = book.map(|book| book_moves(book, position, &limits.moves)).transpose()?;
        let known = &known.unwrap_or_default();
        engine.new_game();
        Ok(if self.json {
            let report = engine.search_with(position, &limits, stop, |_| {})?;
            terminal::print_json(&ReportJson::new(position, &report, known))?;
            report
        } else {
            narrate(engine, Printer { position, notation }, known, &limits, stop)?
        })
    }

    fn allowed_moves(&self, position: &Position) -> Result<Vec<Square>, Unsuitable> {
        let notation = self.input.dialect().notation;
        let moves = self.moves.iter().map(|text| notation.read_move(text, position));
        moves
            .collect::<Result<_, _>>()
            .map_err(|error| Unsuitable(format!("--moves: {}", error.problem())))
    }
}

/// What `book` says of the `allowed` moves, or of all if none is named.
fn book_moves(
    book: &Book,
    position: &Position,
    allowed: &[Square],
) -> Result<Vec<BookMove>, Unsuitable> {
    book.check_rules(position.rules()).map_err(|error| Unsuitable(advice::for_book(&error)))?;
    let mut moves = book.moves(position);
    moves.retain(|own| allowed.is_empty() || allowed.contains(&own.square));
    Ok(moves)
}

/// Searches, showing the board, each depth as it ends, and then the book's best lines and its own.
fn narrate(
    engine: &mut Engine,
    printer: Printer,
    known: &[BookMove],
    limits: &Limits,
    stop: &AtomicBool,
) -> Result<Report> {
    let mut out = anstream::stdout();
    writeln!(out, "{}\n", printer.board_and_fen())?;
    if printer.position.outcome().is_some() {
        return Ok(Report::default());
    }
    writeln!(out, "{}", Printer::depth_heading())?;
    let mut written: io::Result<()> = Ok(());
    let report = engine.search_with(printer.position, limits, stop, |report| {
        written = writeln!(out, "{}", printer.depth_row(report));
        stop.fetch_or(written.is_err(), Relaxed);
    })?;
    written?;
    if !known.is_empty() {
        writeln!(out, "\n{}", render::book::table(printer, known, report.lines().len()))?;
    }
    writeln!(out, "\n{}", printer.report(&report))?;
    Ok(report)
}
