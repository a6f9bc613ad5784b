//! `ninefold book`

mod grow;

use std::{
    io::{self, BufWriter, Write},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, ensure};

use super::{
    advice, flags,
    input::{Input, Single, Unsuitable},
    terminal,
};
use crate::{
    book::{Book, Graph, repertoire::Repertoire},
    engine::Engine,
    files::{self, FileName, book::BookFile},
    game::{Mark, Position, Rules},
    json::{self, AnswerJson, BookJson},
    notation::Notation,
    render::{self, text::Printer},
};

/// Keep what the engine works out: grow a book of positions, look into it, export a repertoire
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold book show --rules codingame e5")]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Grow(grow::Grow),
    Show(Show),
    Merge(Merge),
    Export(Export),
}

impl Args {
    pub fn run(self) -> Result<()> {
        match self.action {
            Action::Grow(grow) => grow.run(),
            Action::Show(show) => show.run(),
            Action::Merge(merge) => merge.run(),
            Action::Export(export) => export.run(),
        }
    }
}

fn describe(book: &Book, position: &Position, notation: Notation) -> String {
    let printer = Printer { position, notation };
    let moves = book.moves(position);
    let table = render::book::table(printer, &moves, usize::MAX) + "\n\n";
    format!(
        "{}\n\n{}{}\nThe book has {} positions, under {} rules.",
        printer.board_and_fen(),
        if moves.is_empty() { "" } else { &table },
        render::book::verdict(printer, &moves, book.value(position)),
        book.len(),
        book.rules()
    )
}

/// The book at `path`, if there is one. Its rules are then those of a position that names none.
fn open(path: Option<&Path>, start: &mut Single) -> Result<Option<Book>> {
    let book = path.map(files::book::read).transpose()?;
    start.usual_rules = book.as_ref().map(Book::rules);
    Ok(book)
}

/// Print what a book knows of a position
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold book show --rules codingame e5")]
struct Show {
    /// The book [default: the built-in one for the rules]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    /// Print one JSON object for each position, and nothing else
    #[arg(long)]
    json: bool,
}

impl Show {
    fn run(mut self) -> Result<()> {
        let own = open(self.book.as_deref(), &mut self.input.single)?;
        self.input.for_each(|record| {
            let position = &record.position();
            let book = own.clone().unwrap_or_else(|| Book::builtin(position.rules()));
            book.check_rules(position.rules())
                .map_err(|error| Unsuitable(advice::for_book(&error)))?;
            let text = || describe(&book, position, self.input.dialect().notation);
            terminal::print(self.json, &BookJson::new(&book, position), text)?;
            Ok(ControlFlow::Continue(()))
        })
    }
}

/// Join books. Where several know a position, the deeper search counts, and every proof
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold book merge my.book --builtin codingame")]
struct Merge {
    /// The book to write. What it holds already is joined too
    #[arg(value_name = "OUT")]
    out: PathBuf,
    /// The books to add
    #[arg(value_name = "FILE", required_unless_present = "builtin")]
    files: Vec<PathBuf>,
    /// Add the built-in book for these rules
    #[arg(long, value_name = "RULES")]
    builtin: Option<Rules>,
    /// Leave out the positions that matter least, until it is this small. OUT must be new
    #[arg(long, value_name = "N", value_parser = flags::count(usize::MAX))]
    max_bytes: Option<usize>,
    /// Print one JSON object, and nothing else
    #[arg(long)]
    json: bool,
}

impl Merge {
    fn run(self) -> Result<()> {
        ensure!(
            self.max_bytes.is_none() || !files::book::exists(&self.out),
            "{}: it already exists, and --max-bytes would cut it; name another file",
            self.out.display()
        );
        let rules = match self.builtin {
            Some(rules) => rules,
            None => files::book::read(&self.files[0])?.rules(),
        };
        let mut out = BookFile::open(&self.out, rules)?;
        let network = Engine::new().network_digest();
        if self.builtin.is_some() {
            out.graph.merge(Graph::of(&Book::builtin(rules))?, network)?;
        }
        for path in &self.files {
            let name = FileName::of(path);
            let graph = Graph::of(&files::book::read_for(path, rules)?);
            let graph = graph.map_err(|error| name.error(error))?;
            out.graph.merge(graph, network).map_err(|error| name.error(error))?;
        }
        let joined = out.graph.len();
        self.max_bytes.into_iter().for_each(|bytes| out.graph.trim(bytes));
        out.rewrite()?;
        let positions = out.graph.len();
        let json = serde_json::json!({ "positions": positions, "rules": rules.name() });
        terminal::print(self.json, &json, || {
            let cut = if joined > positions { format!(" of the {joined}") } else { String::new() };
            format!("{} has {positions}{cut} positions, under {rules} rules.", self.out.display())
        })
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum As {
    /// One game with variations, and one of each set of mirror images
    Pgn,
    /// A position and its move on each line, in every mirror image that play can reach
    Jsonl,
}

/// Print a repertoire: one move for a side, after each reply that the book has an answer to
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ninefold book export --rules codingame --side x --plies 6 --as pgn"
)]
struct Export {
    /// The book [default: the built-in one for the rules]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    #[command(flatten)]
    start: Single,
    /// Whose repertoire: x or o
    #[arg(long, value_name = "MARK", value_parser = flags::mark)]
    side: Mark,
    /// The longest line
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = flags::count(1000))]
    plies: usize,
    /// Only the likeliest N positions [default: all; in PGN, at most 2,499]
    #[arg(long, value_name = "N", value_parser = flags::count(usize::MAX))]
    positions: Option<usize>,
    /// The form to write
    #[arg(long = "as", value_name = "FORM", default_value = "pgn")]
    form: As,
    /// The same as `--as jsonl`
    #[arg(long, conflicts_with = "form")]
    json: bool,
}

impl Export {
    fn run(mut self) -> Result<()> {
        let own = open(self.book.as_deref(), &mut self.start)?;
        let start = &self.start.read()?.position();
        let book = &own.unwrap_or_else(|| Book::builtin(start.rules()));
        book.check_rules(start.rules()).map_err(|error| anyhow!(advice::for_book(&error)))?;
        ensure!(!book.moves(start).is_empty(), "this position is not in the book");
        let positions = self.positions.unwrap_or(usize::MAX);
        let repertoire = Repertoire { book, side: self.side, plies: self.plies, positions };
        ensure!(
            !Repertoire { positions: 1, ..repertoire }.answers(start).is_empty(),
            "the book has no move for {} within {} plies; it gives none in a lost position",
            self.side,
            self.plies
        );
        let mut out = BufWriter::new(io::stdout());
        if self.form == As::Pgn && !self.json {
            let (record, is_cut) = repertoire.record(start);
            if is_cut {
                log::warn!("one game has room for only the likeliest lines; --as jsonl has all");
            }
            write!(out, "{record}")?;
        } else {
            for answer in repertoire.answers(start) {
                let answer = AnswerJson::new(&answer, self.start.dialect().notation);
                out.write_all(json::line(&answer).as_bytes())?;
            }
        }
        Ok(out.flush()?)
    }
}
