//! `ninefold puzzles`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{
    advice,
    flags::{self, EngineFlags, NotationFlag},
    signals::Signals,
    terminal::{self, Progress},
};
use crate::{
    engine::Search,
    files::{FileName, GameFile, Refusal, puzzles::PuzzleFile, whole},
    game::{Mark, Rules},
    mining::Miner,
    notation::{Dialect, printable},
    platform, puzzles,
};

/// The puzzles that self-play makes unless it is told a number.
const USUAL_COUNT: usize = 100;

/// Find positions in which only one move wins or saves the draw, and prove every move there
#[derive(clap::Args)]
#[command(
    mut_arg("search", |arg| arg.hide(true)),
    mut_arg("playouts", |arg| arg.hide(true)),
    mut_arg("hash", |arg| arg.hide(true)),
    after_help = "Example:\n  ninefold puzzles --count 20 --out twenty.suite"
)]
pub(super) struct Args {
    /// The file to make, which is also a suite; it must not exist
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Go on with the puzzles that --out holds
    #[arg(long)]
    resume: bool,
    /// How many it is to hold [default: 100 from self-play, or else all]
    #[arg(long, value_name = "N", value_parser = flags::count(1_000_000))]
    count: Option<usize>,
    /// Take them from the games in this file [default: from self-play]
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,
    /// Only where this player of --games is to move
    #[arg(long, value_name = "NAME", requires = "games")]
    player: Option<String>,
    /// Write the built-in puzzles
    #[arg(long, conflicts_with_all = ["games", "player"])]
    builtin: bool,
    /// standard or codingame [default: both, or those of each game]
    #[arg(long)]
    rules: Option<Rules>,
    #[command(flatten)]
    notation: NotationFlag,
    /// Also write them to this new file in the compact form that the browser's board loads
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
    /// Print one JSON object, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if self.rules == Some(Rules::Classic) && self.games.is_none() {
            return Err(super::usage("classic has too few puzzles to play for; give --games"));
        }
        if let Some(path) = self.pack.as_deref().filter(|path| path.exists()) {
            bail!(FileName::of(path).error(Refusal::Exists));
        }
        let signals = Signals::catch()?;
        let is_new = !self.out.exists();
        let mut file =
            PuzzleFile::open(&self.out, flags::open_mode(self.resume)).map_err(advice::for_file)?;
        let mut all_good = true;
        let games = self.fill(&mut file, &signals, &mut all_good);
        let puzzles = if is_new && file.puzzles().is_empty() {
            file.discard();
            Vec::new()
        } else {
            file.finish()?
        };
        let games = games?;
        if signals.is_stopped() {
            terminal::note("Interrupted. Add --resume to go on.");
        } else if let Some(path) = self.pack.as_deref().filter(|_| !puzzles.is_empty()) {
            whole::create(path, &puzzles::pack(&puzzles))?;
        }
        let printed = self.report(puzzles.len(), games, signals.is_stopped());
        signals.check()?;
        ensure!(all_good, super::Reported);
        printed
    }

    fn report(&self, puzzles: usize, games: usize, is_stopped: bool) -> Result<()> {
        let counted = |count: usize, what: &str| {
            format!("{count} {what}{}", if count == 1 { "" } else { "s" })
        };
        let (name, searched) = (self.out.display(), counted(games, "game"));
        let is_short = !is_stopped && self.count.is_some_and(|count| puzzles < count);
        let text = match puzzles {
            0 => format!("There is no puzzle in {searched}, so nothing was written."),
            _ if self.builtin => format!("{name} has {}.", counted(puzzles, "puzzle")),
            _ if is_short => format!(
                "{name} has {}; there are no more in {searched}.",
                counted(puzzles, "puzzle")
            ),
            _ => format!(
                "{name} has {}, after going through {searched}.",
                counted(puzzles, "puzzle")
            ),
        };
        if self.json && puzzles == 0 {
            terminal::note(&text);
        }
        terminal::print(
            self.json,
            &serde_json::json!({ "puzzles": puzzles, "games": games }),
            || text,
        )
    }

    /// Adds the puzzles, and gives the number of games that it went through.
    fn fill(&self, file: &mut PuzzleFile, signals: &Signals, all_good: &mut bool) -> Result<usize> {
        let is_self_play = self.games.is_none() && !self.builtin;
        let count = self.count.or(is_self_play.then_some(USUAL_COUNT));
        let most = count.unwrap_or(usize::MAX);
        if self.builtin {
            for puzzle in puzzles::unpack(puzzles::BUILTIN)? {
                let is_wanted = self.rules.is_none_or(|rules| rules == puzzle.game.start().rules());
                if is_wanted && file.puzzles().len() < most {
                    file.add(puzzle)?;
                }
            }
            return Ok(0);
        }
        let mut engine = self.engine.unprepared(terminal::cores())?;
        engine.set_search(Search::AlphaBeta);
        let mut bar = match count {
            Some(count) => Progress::new(count as u64, file.puzzles().len() as u64, "puzzles"),
            None => Progress::endless("puzzles"),
        };
        let progress =
            &mut |games, puzzles| bar.reach(puzzles as u64, || format!("from {games} games"));
        let stop = signals.stop();
        let mut miner = Miner { engine: &mut engine, file, count: most, stop, progress, games: 0 };
        match &self.games {
            Some(path) => *all_good = self.search_games(path, &mut miner)?,
            None => {
                miner.play(self.rules, self.engine.seed.unwrap_or_else(platform::fresh_seed))?
            }
        }
        Ok(miner.games)
    }

    /// Goes on after a game that cannot be read, and says whether all could be.
    fn search_games(&self, path: &Path, miner: &mut Miner) -> Result<bool> {
        let dialect = Dialect::new(self.rules, self.notation.get());
        let mut batch = Vec::new();
        let mut has_games = miner.is_over();
        let mut all_good = true;
        for record in GameFile::of_games(path, dialect).map_err(advice::for_file)? {
            if miner.is_over() {
                break;
            }
            let record = match record {
                Ok(record) => record,
                Err(error) => {
                    terminal::complain(&advice::for_file(error));
                    all_good = false;
                    continue;
                }
            };
            let is_theirs =
                |mark| self.player.as_deref().is_none_or(|name| record.player(mark) == Some(name));
            let side = match Mark::BOTH.map(is_theirs) {
                [true, true] => None,
                [true, false] => Some(Mark::X),
                [false, true] => Some(Mark::O),
                [false, false] => continue,
            };
            has_games = true;
            batch.push((record.game().clone(), side));
            if batch.len() >= miner.batch() {
                miner.search(&std::mem::take(&mut batch))?;
            }
        }
        miner.search(&batch)?;
        if !all_good && !has_games {
            bail!(super::Reported);
        }
        let player = printable(self.player.as_deref().unwrap_or_default());
        ensure!(
            has_games || miner.is_over(),
            "{}: {player} played none of its games",
            path.display()
        );
        Ok(all_good)
    }
}
