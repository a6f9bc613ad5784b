//! Games from different matches, rated together.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use super::standings::{Field, Standings};
use crate::{
    arena::{
        rating::{Crosstable, GameResult},
        running::{
            league::League,
            matches::{
                kept_games::KeptGames,
                match_file::MatchFile,
                names,
                scoreboard::{Forfeits, NotScheduled, game_result},
            },
            player::{
                config::PlayerConfig,
                program::{self, Likeness},
            },
        },
    },
    files::FileError,
    game::{ByMark, Rules},
    json,
    records::{Reason, Record},
};

pub(crate) struct Pool {
    pub rules: Rules,
    names: Vec<String>,
    pub table: Crosstable,
    forfeits: Forfeits,
    pub kept: Option<KeptGames>,
}

impl Pool {
    fn new(rules: Rules, names: Vec<String>, keeps_games: bool) -> Self {
        Self {
            rules,
            names,
            table: Crosstable::default(),
            forfeits: Forfeits::new(),
            kept: keeps_games.then(KeptGames::default),
        }
    }

    pub fn of_league(league: &League, keeps_games: bool) -> Result<Self, FileError> {
        let mut pool = Self::new(league.terms().rules, league.names(), keeps_games);
        league.read_games(|result, record| pool.add(result, record))?;
        Ok(pool)
    }

    /// The games of match files. One that is in two files of the same match counts once.
    pub fn of_files(paths: &[PathBuf], keeps_games: bool) -> Result<Self, FileError> {
        let mut pool = Self::new(Rules::default(), Vec::new(), keeps_games);
        let mut entrants = Vec::new();
        let mut seen = HashSet::new();
        for (index, path) in paths.iter().enumerate() {
            let mut file = MatchFile::open(path)?;
            let plan = &file.header.plan;
            if index > 0 && plan.rules != pool.rules {
                let why = format!("its rules are {}, and not {} as before", plan.rules, pool.rules);
                return Err(file.name.error(why));
            }
            pool.rules = plan.rules;
            let places = pool.enter_players(&file, &mut entrants)?;
            let match_number = u64::from(crc32fast::hash(json::line(plan).as_bytes()));
            let is_paired = plan.is_paired();
            while let Some(record) = file.next().transpose()? {
                let result = game_result(&record, |name| places.get(name).copied());
                let result = result.ok_or_else(|| file.blame(NotScheduled))?;
                let round = result.round.map(|round| match_number << 32 | round);
                if seen.insert((round, result.players, result.digest)) {
                    let players = ByMark(result.players).map(|own| Some(pool.names[own].clone()));
                    let result = GameResult { round: round.filter(|_| is_paired), ..result };
                    pool.add(result, &Record { players, ..record });
                }
            }
        }
        Ok(pool)
    }

    /// The place in the pool of each name in `file`. A name that meant another bot in an earlier
    /// file is another player here, and gets a number.
    fn enter_players(
        &mut self,
        file: &MatchFile,
        entrants: &mut Vec<Entrant>,
    ) -> Result<HashMap<String, usize>, FileError> {
        let mut places = HashMap::new();
        for (index, config) in file.header.plan.players.iter().enumerate() {
            let checksum = file.header.programs.get(index).cloned().unwrap_or_default();
            let entrant = Entrant::new(config, checksum);
            let place = entrants.iter().position(|known| known.is_same_as(&entrant));
            places.insert(config.name.clone(), place.unwrap_or(entrants.len()));
            if place.is_none() {
                let name = names::unused(&config.name, &self.names);
                if entrants.iter().any(|known| known.config.name == config.name) {
                    let why = format!("has another program or other settings here, and is {name}");
                    log::warn!("{}", file.name.error(format!("{} {why}", config.name)));
                }
                entrants.push(entrant);
                self.names.push(name);
            }
        }
        if self.names.len() > League::MAX_PLAYERS {
            let why = format!("it takes the pool past {} players", League::MAX_PLAYERS);
            return Err(file.name.error(why));
        }
        Ok(places)
    }

    fn add(&mut self, result: GameResult, record: &Record) {
        self.table.add(result);
        if record.reason != Reason::Normal {
            *self.forfeits.entry((result.loser(), record.reason)).or_default() += 1;
        }
        if let Some(kept) = &mut self.kept {
            kept.add(record);
        }
    }

    pub(super) fn field(&self, anchor: &[usize]) -> Field {
        let field = Field::new(self.rules, &self.names, &self.table, &self.forfeits, anchor);
        Field { is_pool: true, ..field }
    }

    pub fn standings(&self) -> Standings {
        Standings { field: Some(self.field(&[])), ..Standings::of_table(&self.table, None) }
    }
}

/// What makes a player the one that it is.
struct Entrant {
    /// Without the settings that cannot change its moves.
    config: PlayerConfig,
    checksum: String,
}

impl Entrant {
    fn new(config: &PlayerConfig, checksum: String) -> Self {
        let PlayerConfig { name, cmd, args, proto, builtin, .. } = config.clone();
        let is_deaf = config.is_codingame() || builtin.as_deref() == Some("random");
        let config = if is_deaf {
            PlayerConfig { name, cmd, args, proto, builtin, ..PlayerConfig::default() }
        } else {
            let all = config.clone();
            PlayerConfig { dir: None, margin_ms: None, timeout_ms: None, restart: false, ..all }
        };
        Self { config, checksum }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        match program::compare(&self.checksum, &other.checksum) {
            Likeness::Changed => false,
            Likeness::Unknown => self.config == other.config,
            // One program may have been run from two paths.
            Likeness::Same => {
                PlayerConfig { cmd: other.config.cmd.clone(), ..self.config.clone() }
                    == other.config
            }
        }
    }
}
