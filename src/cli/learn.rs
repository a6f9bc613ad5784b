//! `ninefold learn`

use std::path::PathBuf;

use anyhow::Result;

use super::{
    flags,
    signals::Signals,
    terminal::{self, Progress},
};
use crate::{
    engine::Engine,
    game::Rules,
    learn::{Event, Learning, Settings, Stage},
    render,
};

/// Improve a network in a folder: play, train, test and promote, again and again
#[derive(clap::Args)]
#[command(after_help = "Run it again to go on. DIR/best.nnue is always the best so far, and any \
    training files that you put in DIR are learned from too.\n\nExample:\n  \
    ninefold learn study --generations 1 --games 20 --nodes 100 --steps 5")]
pub(super) struct Args {
    /// The folder that holds the work
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Go on until the folder has this many generations [default: until stopped]
    #[arg(long, value_name = "N")]
    generations: Option<usize>,
    /// Games to play in each generation [default: as before, or 20000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Nodes for each move of those games [default: as before, or 8000]
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Training steps in each generation [default: as before, or 5000]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// standard or codingame [default: as before, or half of each]
    #[arg(long, value_parser = flags::trained_rules)]
    rules: Option<Rules>,
    /// The same seed gives the same networks, on one thread [default: as before, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Threads to work on [default: all cores]
    #[arg(long, value_name = "N", value_parser = flags::count(Engine::MAX_THREADS))]
    threads: Option<usize>,
    /// Print the generations as one JSON object at the end, and nothing else
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let signals = Signals::catch()?;
        let threads = self.threads.unwrap_or_else(terminal::cores);
        let mut learning = Learning::open(&self.folder, threads, signals.interrupts())?;
        let settings = self.settings(learning.settings());
        while self.generations.is_none_or(|wanted| learning.history().generations.len() < wanted) {
            let number = learning.history().generations.len() + 1;
            let mut bar = None;
            let generation =
                learning.advance(settings, &mut |event| follow(&mut bar, number, event));
            drop(bar);
            if signals.is_stopped() {
                terminal::note("Interrupted. Run it again to go on.");
                break;
            }
            generation?;
            terminal::note(render::learning::latest(learning.history()));
        }

        let history = learning.history();
        let printed = terminal::print(self.json, history, || render::learning::table(history));
        signals.check()?;
        printed
    }

    fn settings(&self, before: Settings) -> Settings {
        Settings {
            games: self.games.unwrap_or(before.games),
            nodes: self.nodes.unwrap_or(before.nodes),
            steps: self.steps.unwrap_or(before.steps),
            rules: self.rules.or(before.rules),
            seed: self.seed.unwrap_or(before.seed),
        }
    }
}

/// Keeps one bar for the stage that is under way.
fn follow(bar: &mut Option<(Stage, Progress)>, generation: usize, event: Event) {
    let unit = match event.stage {
        Stage::Playing => "games",
        Stage::Training => "steps",
        Stage::Testing(_) => "test games",
    };
    bar.take_if(|(stage, _)| *stage != event.stage);
    let (_, bar) =
        bar.get_or_insert_with(|| (event.stage, Progress::new(event.total, event.done, unit)));
    bar.reach(event.done, || format!("generation {generation}"));
}
