//! `ninefold review`

use std::{io::Write, path::PathBuf, sync::atomic::AtomicBool, time::Duration};

use anyhow::{Result, ensure};

use super::{
    flags::{EngineFlags, LimitFlags},
    input::{GameChoice, Input, Unsuitable},
    signals::Signals,
    terminal::{self, Progress},
};
use crate::{
    engine::Engine, json::ReviewJson, notation::NamedGame, render::review::ReviewView,
    search::Limits,
};

/// Judge each move of a game (200 ms a search, on all cores)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold review e5 d6 b8 e4 e2 --html game.html")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    choice: GameChoice,
    /// Also write the review as one web page that works offline
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    html: Option<PathBuf>,
    /// Print one JSON object for each game, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut engine = self.engine.engine(terminal::cores())?;
        match self.choice.read(self.input.dialect())? {
            Some(named) => self.review_game(&mut engine, &named, Signals::catch_once()?.stop()),
            None => {
                self.input.search_each(|named, stop| self.review_game(&mut engine, named, stop))
            }
        }
    }

    fn review_game(&self, engine: &mut Engine, named: &NamedGame, stop: &AtomicBool) -> Result<()> {
        let plies = named.game.moves().len();
        ensure!(
            plies > 0,
            Unsuitable("there are no moves to review; give a game, not only a position".into())
        );
        let limits = self.limits.or(Limits::default().time(Duration::from_millis(200)));
        let mut bar = Progress::new(plies as u64, 0, "moves");
        let review =
            &engine.review_with(&named.game, &limits, stop, |_| bar.advance(1, String::new))?;
        drop(bar);
        ensure!(review.moves().len() == plies, "interrupted");

        let view =
            ReviewView { review, players: &named.players, notation: self.input.dialect().notation };
        // A page that cannot be written is no reason to lose the text.
        let page =
            self.html.as_ref().map_or(Ok(()), |path| terminal::write_markup(path, &view.page()));
        if self.json {
            terminal::print_json(&ReviewJson::new(review))?;
        } else {
            writeln!(anstream::stdout(), "{}", view.text())?;
        }
        page
    }
}
