//! `ninefold review`

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use anyhow::{Result, anyhow, ensure};

use super::{
    flags::{self, EngineFlags, LimitFlags},
    input::{Input, Unsuitable},
    terminal::{self, Progress},
};
use crate::{
    Engine, Limits,
    arena::record::Records,
    game::Game,
    notation::{Entry, GameReader, TextFile},
    render,
    review::{Review, ReviewedMove},
};

/// Judge each move of a game (200 ms a search, on all cores)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold review e5 d6 b8 e4 e2 --html game.html")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    /// Take the game from this file: a match file, PGN, or a game on each line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "file"])]
    games: Option<PathBuf>,
    /// Which game of --games, counting from 1
    #[arg(long, value_name = "N", default_value_t = 1, requires = "games", value_parser = flags::count(1_000_000_000))]
    game: usize,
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
        let mut review = |entry: &Entry, stop: &AtomicBool| {
            let review = Review {
                game: entry.game.clone(),
                players: entry.players.clone(),
                moves: self.judge(&mut engine, &entry.game, stop)?,
            };
            // A page that cannot be written is no reason to lose the text.
            let page = self.html.as_ref().map_or(Ok(()), |path| {
                terminal::write_markup(path, &render::review::page(&review))
            });
            let text = if self.json {
                render::review::to_json(&review).to_string()
            } else {
                render::review::to_text(&review)
            };
            writeln!(anstream::stdout(), "{text}")?;
            page
        };
        match &self.games {
            Some(path) => review(&self.pick(path)?, &*terminal::interrupt_flag()?),
            None => self.input.search_each(review),
        }
    }

    fn pick(&self, path: &Path) -> Result<Entry> {
        let mut file = TextFile::open(path)?;
        let missing = || anyhow!("{} has no game {}", path.display(), self.game);
        if !file.is_json() {
            return Ok(GameReader::new(file, self.input.dialect())
                .nth(self.game - 1)
                .ok_or_else(missing)??);
        }
        let mut records = Records::new(file)?;
        let (line, record) = records.nth(self.game - 1).ok_or_else(missing)??;
        let game = record
            .game(records.header.plan.rules)
            .map_err(|error| records.name.error_at(line, error))?;
        Ok(Entry { game, players: [Some(record.x), Some(record.o)] })
    }

    fn judge(
        &self,
        engine: &mut Engine,
        game: &Game,
        stop: &AtomicBool,
    ) -> Result<Vec<ReviewedMove>> {
        let limits = self.limits.or(Limits::default().time(Duration::from_millis(200)));

        let mut progress = Progress::new(game.moves().len() as u64, 0, "moves");
        let mut moves = Vec::new();
        engine.new_game();
        // Going backwards would let the table judge the played move more deeply than its rivals.
        for (position, square) in game.turns() {
            moves.push(ReviewedMove::new(engine, position, square, &limits, stop)?);
            ensure!(!stop.load(Relaxed), "interrupted");
            progress.advance(1, String::new);
        }
        ensure!(
            !moves.is_empty(),
            Unsuitable("there are no moves to review; give a game, not only a position")
        );
        Ok(moves)
    }
}
