//! `ninefold book grow`

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde::Serialize;

use super::{describe, open};
use crate::{
    book::{Canonical, Graph},
    cli::{
        flags::{self, EngineFlags},
        input::Single,
        signals::Signals,
        terminal::{self, Progress},
    },
    engine::{Engine, Search},
    files::{self, book::BookFile},
    game::Square,
    grow::{Grown, Growth},
    json::BookJson,
    platform,
    shard::Shard,
};

/// Search more positions where play is likely to go, on all cores; run again, it goes on
#[derive(clap::Args)]
#[command(
    mut_arg("search", |arg| arg.hide(true)),
    mut_arg("playouts", |arg| arg.hide(true)),
    after_help = "Example:\n  ninefold book grow my.book e5 --rules codingame --positions 100"
)]
pub(super) struct Grow {
    /// The book, which is started if it is missing
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    start: Single,
    /// Search this many positions [default: until Ctrl-C]
    #[arg(long, value_name = "N")]
    positions: Option<u64>,
    /// Work for this long, such as 10m or 8h
    #[arg(long, value_parser = flags::duration)]
    time: Option<Duration>,
    /// Nodes for each position
    #[arg(long, value_name = "N", default_value_t = Growth::NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Keep to slice K of N of the new positions, in a copy of the book for `book merge`
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Print one JSON object, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Serialize)]
struct GrownJson {
    #[serde(flatten)]
    book: BookJson,
    searched: u64,
    refreshed: u64,
    time_ms: u64,
    search_ms: u64,
}

impl Grow {
    pub fn run(mut self) -> Result<()> {
        let began = Instant::now();
        let is_move = self.file.to_str().is_some_and(|name| name.parse::<Square>().is_ok());
        anyhow::ensure!(
            !is_move || files::book::exists(&self.file),
            "{} is a move; name the book's file first, as in `book grow my.book {0}`",
            self.file.display()
        );
        open(Some(self.file.as_path()).filter(|path| files::book::exists(path)), &mut self.start)?;
        let root = self.start.read()?.position();
        if let Some(outcome) = root.outcome() {
            anyhow::bail!("there is nothing left to search: {outcome}");
        }
        let mut engine = self.engine.unprepared(terminal::cores())?;
        engine.set_search(Search::AlphaBeta);
        let signals = Signals::catch()?;
        let mut file = BookFile::open(&self.file, root.rules())?;
        let Self { positions, time, nodes, shard, .. } = self;
        let seed = self.engine.seed.unwrap_or_else(platform::fresh_seed);
        let growth = Growth { root, positions, time, nodes, shard, seed };
        let grown = self.grow(&growth, &mut engine, &mut file, &signals)?;
        let book = file.finish()?;

        let Grown { searched, refreshed, search_time } = grown;
        let [time_ms, search_ms] =
            [began.elapsed(), search_time].map(|time| time.as_millis() as u64);
        let json = GrownJson {
            book: BookJson::new(&book, &root),
            searched,
            refreshed,
            time_ms,
            search_ms,
        };
        let printed = terminal::print(self.json, &json, || {
            let text = describe(&book, &root, self.start.dialect().notation);
            let again = match refreshed {
                0 => String::new(),
                _ => format!(", of which it had {refreshed} from another network"),
            };
            format!("{text} This run searched {searched}{again}.")
        });
        signals.check()?;
        printed
    }

    fn grow(
        &self,
        growth: &Growth,
        engine: &mut Engine,
        file: &mut BookFile,
        signals: &Signals,
    ) -> Result<Grown> {
        let mut bar = match (self.positions, self.time) {
            (Some(positions), _) => Progress::new(positions, 0, "positions"),
            (None, Some(time)) => Progress::new(time.as_secs().max(1), 0, "s"),
            (None, None) => Progress::endless("positions"),
        };
        let began = Instant::now();
        let root = Canonical::of(&growth.root);
        let notation = self.start.dialect().notation;
        let mut follow = |grown: Grown, graph: &Graph| {
            let is_timed = self.positions.is_none() && self.time.is_some();
            bar.reach(if is_timed { began.elapsed().as_secs() } else { grown.searched }, || {
                let best = graph.get(root.key).map(|entry| root.original(entry.best().square));
                let best = notation.join(best.as_slice(), graph.rules());
                format!("{} in the book; best is {best}", graph.len())
            });
        };
        Ok(growth.run(engine, file, signals.stop(), &mut follow)?)
    }
}
