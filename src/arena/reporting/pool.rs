//! Games from different matches, rated together. A name is a player.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::PathBuf,
};

use super::{
    details::ReportDetails,
    standings::{Field, Standing, Standings},
};
use crate::{
    arena::{
        rating::Results,
        running::{
            matches::{match_file::MatchFile, plan::Plan},
            player::config::PlayerConfig,
        },
    },
    files::FileError,
    game::{Mark, Rules},
    json,
    records::{Reason, Record},
};

pub(crate) struct Pool {
    pub rules: Rules,
    pub names: Vec<String>,
    /// By player and opponent.
    results: HashMap<[usize; 2], Results>,
    forfeits: BTreeMap<(usize, Reason), u64>,
    digests: HashSet<u64>,
    pub games: u64,
    pub details: Option<ReportDetails>,
}

impl Pool {
    pub fn new(rules: Rules, names: Vec<String>, keeps_details: bool) -> Self {
        Self {
            rules,
            names,
            results: HashMap::new(),
            forfeits: BTreeMap::new(),
            digests: HashSet::new(),
            games: 0,
            details: keeps_details.then(ReportDetails::default),
        }
    }

    /// The games of match files. One that is in two files of the same match counts once.
    pub fn of_files(paths: &[PathBuf], keeps_details: bool) -> Result<Self, FileError> {
        let mut pool = Self::new(Rules::default(), Vec::new(), keeps_details);
        let mut identities = HashMap::new();
        let mut seen = HashSet::new();
        for (index, path) in paths.iter().enumerate() {
            let mut file = MatchFile::open(path)?;
            let rules = file.header.plan.rules;
            if index > 0 && rules != pool.rules {
                let why = format!("its rules are {rules}, and not {} as before", pool.rules);
                return Err(file.name.error(why));
            }
            pool.rules = rules;
            pool.enter_players(&file, &mut identities)?;
            let plan = crc32fast::hash(json::line(&file.header.plan).as_bytes());
            while let Some(record) = file.next().transpose()? {
                if seen.insert((plan, record.round, record.digest())) {
                    pool.add(&record);
                }
            }
        }
        Ok(pool)
    }

    /// Notes who plays in `file`, with a warning for a name that has meant another bot.
    fn enter_players(
        &mut self,
        file: &MatchFile,
        identities: &mut HashMap<String, (PlayerConfig, Option<String>)>,
    ) -> Result<(), FileError> {
        for (index, config) in file.header.plan.players.iter().enumerate() {
            let identity = (config.clone(), file.header.programs.get(index).cloned());
            if *identities.entry(config.name.clone()).or_insert(identity.clone()) != identity {
                let why = "has another program or other settings here, and is rated as one player";
                log::warn!("{}", file.name.error(format!("{} {why}", config.name)));
            }
            if !self.names.contains(&config.name) {
                self.names.push(config.name.clone());
            }
        }
        if self.names.len() > Plan::MAX_PLAYERS {
            return Err(file
                .name
                .error(format!("it takes the pool past {} players", Plan::MAX_PLAYERS)));
        }
        Ok(())
    }

    /// The places of X and O, if both are in the pool.
    pub fn players_of(&self, record: &Record) -> Option<[usize; 2]> {
        let place = |name: &str| self.names.iter().position(|own| own == name);
        Some([place(record.player(Mark::X)?)?, place(record.player(Mark::O)?)?])
            .filter(|[x, o]| x != o)
    }

    /// Counts a game, unless one of its players is a stranger.
    pub fn add(&mut self, record: &Record) {
        let Some([x, o]) = self.players_of(record) else { return };
        for (mark, pairing) in [(Mark::X, [x, o]), (Mark::O, [o, x])] {
            let Some(half_points) = record.half_points(mark) else { return };
            self.results.entry(pairing).or_default().games[half_points] += 1;
            if half_points == 0 && record.reason != Reason::Normal {
                *self.forfeits.entry((pairing[0], record.reason)).or_default() += 1;
            }
        }
        self.games += 1;
        self.digests.insert(record.digest());
        if let Some(details) = &mut self.details {
            details.add(record);
        }
    }

    pub fn between(&self, player: usize, opponent: usize) -> Results {
        self.results.get(&[player, opponent]).copied().unwrap_or_default()
    }

    /// How many groups the players fall into, such that no game joins two of them.
    pub fn groups(&self) -> usize {
        let mut group: Vec<usize> = (0..self.names.len()).collect();
        for &[player, opponent] in self.results.keys() {
            let [from, to] = [group[player], group[opponent]];
            group.iter_mut().filter(|own| **own == from).for_each(|own| *own = to);
        }
        group.into_iter().collect::<HashSet<_>>().len()
    }

    pub fn field(&self) -> Field {
        Field {
            players: Standing::all(&self.names, |a, b| self.between(a, b), &self.forfeits),
            rules: self.rules.name(),
            repeats: self.games - self.digests.len() as u64,
            has_gaps: false,
            is_pool: true,
        }
    }

    pub fn standings(&self) -> Standings {
        let first = (0..self.names.len()).map(|other| self.between(0, other)).sum();
        Standings {
            games: self.games,
            field: Some(self.field()),
            ..Standings::of_results(first, None)
        }
    }
}
