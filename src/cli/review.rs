//! `ninefold review`

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError, atomic::AtomicBool},
};

use anyhow::{Context, Result, ensure};

use super::{
    flags::{EngineFlags, LimitFlags},
    input::{Input, Unsuitable},
    signals::Signals,
    terminal::{self, Progress},
};
use crate::{
    arena::reporting::diagnosis::{DiagnosisJson, PlayersGames, Reviewers},
    engine::Engine,
    files::output::{Kind, Output},
    json::ReviewJson,
    records::{Record, suite},
    render::{self, review::ReviewView},
    review::Review,
    search::Limits,
};

/// Judge each move of a game (200,000 nodes a search, on all cores), or say why a player loses
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold review e5 d6 b8 e4 e2 --html game.html")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    /// Review all of this player's games in --games, at 30,000 nodes a search
    #[arg(long, value_name = "NAME", requires = "games", conflicts_with_all = ["game", "ply", "pgnout"])]
    player: Option<String>,
    /// Also write that player's costliest positions to this file, for `ninefold suite`
    #[arg(long, value_name = "FILE", requires = "player")]
    suite: Option<PathBuf>,
    /// Also write the review as one web page that works offline
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    html: Option<PathBuf>,
    /// Also write the game as PGN, with the judgements beside its own comments and variations
    #[arg(long, value_name = "FILE")]
    pgnout: Option<PathBuf>,
    /// Print one JSON object for each game, or for the player, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(mut self) -> Result<()> {
        if let (Some(path), Some(player)) = (&self.input.single.games, &self.player) {
            return self.review_player(path, player);
        }
        let page = Output::new(self.html.as_deref(), Kind::Html)?;
        let pgn_file = Output::new(self.pgnout.as_deref(), Kind::Pgn)?;
        self.input.single.keeps_variations = pgn_file.is_wanted();
        let mut engine = self.engine.unprepared(terminal::cores())?;
        let mut pgn = String::new();
        let reviewed = self.input.search_each(|record, stop| {
            let review = &self.review_game(&mut engine, record, stop)?;
            if pgn_file.is_wanted() {
                pgn += &format!("{}\n", render::annotation::annotated(record, review));
            }
            let view = ReviewView { review, record, notation: self.input.dialect().notation };
            // A page that cannot be written is no reason to lose the text.
            let written = page.write(|| render::page::of_review(&view));
            terminal::print(self.json, &ReviewJson::new(review, record.reason.name()), || {
                view.text()
            })?;
            Ok(written?)
        });
        let written = if pgn.is_empty() { Ok(()) } else { pgn_file.write(|| pgn) };
        written.map_err(Into::into).and(reviewed)
    }

    fn review_game(
        &self,
        engine: &mut Engine,
        record: &Record,
        stop: &AtomicBool,
    ) -> Result<Review> {
        let plies = record.game().moves().len();
        ensure!(
            plies > 0,
            Unsuitable("there are no moves to review; give a game, not only a position".into())
        );
        let limits = self.limits.or(Limits::default().nodes(200_000));
        let mut bar = Progress::new(plies as u64, 0, "moves");
        let review =
            engine.review_with(record.game(), &limits, stop, |_| bar.advance(1, String::new))?;
        drop(bar);
        ensure!(review.moves().len() == plies, "interrupted");
        Ok(review.with_result(record.result))
    }

    fn review_player(&self, path: &Path, player: &str) -> Result<()> {
        let page = Output::new(self.html.as_deref(), Kind::Html)?;
        let suite_file = Output::new(self.suite.as_deref(), Kind::Suite)?;
        let games = PlayersGames::read(path, self.input.dialect(), player)?;
        let signals = Signals::catch_once()?;
        let limits = self.limits.or(Limits::default().nodes(30_000));
        let reviewers = Reviewers::new(self.engine.one_for_each_thread()?, limits, signals.stop())?;

        let bar = Mutex::new(Progress::new(games.games.len() as u64, 0, "games"));
        let advance = || bar.lock().unwrap_or_else(PoisonError::into_inner).advance(1, String::new);
        let diagnosis = reviewers.diagnose(games, &advance)?;
        drop(bar);
        signals.check()?;
        let diagnosis = &diagnosis.context("interrupted")?;

        let notation = self.input.dialect().notation;
        let page = page.write(|| render::page::of_diagnosis(diagnosis, notation));
        let suite = suite_file.write(|| suite::write(&diagnosis.suite().0));
        let text = || render::diagnosis::text(diagnosis, notation);
        terminal::print(self.json, &DiagnosisJson::new(diagnosis), text)?;
        Ok(page.and(suite)?)
    }
}
