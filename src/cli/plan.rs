//! The flags that decide which games are played, and by whom.

use std::path::Path;

use anyhow::Result;
use clap::{
    ArgMatches,
    builder::{PossibleValuesParser, TypedValueParser},
};

use super::{
    advice,
    flags::{LimitFlags, NotationFlag},
    usage,
};
use crate::{
    arena::{
        rating::Sprt,
        running::{
            matches::plan::{Plan, Tournament},
            openings::{Choice, Openings, RandomOpenings},
            player::config::{PlayerConfig, key_value},
        },
    },
    game::Rules,
    notation::{Dialect, Notation},
};

/// Up to this many rounds, four random plies give enough distinct openings.
const ROUNDS_OF_FOUR_PLIES: u32 = 5000;

#[derive(clap::Args)]
pub(super) struct PlayerFlags {
    /// A player: cmd=PROGRAM or builtin=alphabeta|mcts|random, then any of name= args= dir=
    /// proto=ugi|uci|codingame option.NAME= tc=SECONDS+INC st=SECONDS nodes= depth= timemargin=MS
    /// timeout=SECONDS restart=on
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    pub engine: Vec<String>,
    /// The same keys, for every player [default: st=0.1]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    pub each: Vec<String>,
}

impl PlayerFlags {
    /// The words of each `--engine`, which clap's derived fields run together.
    pub fn groups(matches: &ArgMatches) -> Vec<Vec<String>> {
        let groups = matches.get_occurrences::<String>("engine").into_iter().flatten();
        groups.map(|words| words.cloned().collect()).collect()
    }

    /// The one player of a command that takes no more.
    pub fn only(&self, matches: &ArgMatches) -> Result<PlayerConfig> {
        match &Self::groups(matches)[..] {
            [own] => PlayerConfig::read(&self.each, own).map_err(usage),
            _ => Err(usage("give one --engine")),
        }
    }
}

#[derive(clap::Args)]
pub(super) struct OpeningFlags {
    /// file=FILE [order=sequential|random] [plies=N] [start=N], or plies=N random ones, or none
    /// [default: plies=4]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    pub openings: Vec<String>,
    #[command(flatten)]
    pub notation: NotationFlag,
}

#[derive(clap::Args)]
pub(super) struct PlanFlags {
    #[command(flatten)]
    players: PlayerFlags,
    /// Openings to play, each with both colours [default: 10, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Games between two players, instead of --rounds; but 1 or 2 is the games in each round
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// standard, codingame or classic [default: codingame for a CodinGame bot, else standard]
    #[arg(long)]
    rules: Option<Rules>,
    #[command(flatten)]
    openings: OpeningFlags,
    /// Seeds the openings and the built-in players
    #[arg(long, alias = "srand", value_name = "N", default_value_t = 0)]
    seed: u64,
    /// In a gauntlet, the first player meets each of the others
    #[arg(long, default_value = "roundrobin", value_parser = tournament())]
    tournament: Tournament,
    /// End at a verdict: elo0= elo1= [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// With penta=false, the figures rest on games and not on pairs
    #[arg(long, value_name = "penta=BOOL", value_parser = ["penta=true", "penta=false"], hide_possible_values = true)]
    report: Option<String>,
    /// Short for --each option.Threads=N
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Short for --each option.Hash=MB
    #[arg(long, value_name = "MB")]
    hash: Option<usize>,
    /// How fastchess asks for two games in a round
    #[arg(long, hide = true, num_args = 0..=1, default_missing_value = "2", value_parser = clap::value_parser!(u32).range(1..=2))]
    repeat: Vec<u32>,
    /// How fastchess asks for a seed that differs each time
    #[arg(long, hide = true)]
    randomseed: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

fn tournament() -> impl TypedValueParser<Value = Tournament> {
    let choose = |name: String| {
        if name == "gauntlet" { Tournament::Gauntlet } else { Tournament::RoundRobin }
    };
    PossibleValuesParser::new(["roundrobin", "gauntlet"]).map(choose)
}

/// The test that the words of `--sprt` describe, if there are any.
pub(super) fn sprt(words: &[String]) -> Result<Option<Sprt>> {
    (!words.is_empty()).then(|| Sprt::read(words).map_err(usage)).transpose()
}

/// The rules that were asked for, or else those that the players were written for.
pub(super) fn rules_for(players: &[PlayerConfig], rules: Option<Rules>) -> Rules {
    let has_codingame_bot = players.iter().any(PlayerConfig::is_codingame);
    rules.unwrap_or(if has_codingame_bot { Rules::Codingame } else { Rules::default() })
}

impl PlanFlags {
    pub const fn notation(&self) -> Notation {
        self.openings.notation.get()
    }

    pub fn read(&self, matches: &ArgMatches) -> Result<(Plan, Openings)> {
        let players = self.players(matches)?;
        let sprt = sprt(&self.sprt)?;
        let (rounds, games) = self.rounds_and_games(sprt.is_some())?;
        let mut plan = Plan {
            rules: rules_for(&players, self.rules),
            tournament: self.tournament,
            rounds,
            single_games: games == 1,
            trinomial: self.report.as_deref() == Some("penta=false"),
            seed: if self.randomseed { fastrand::u32(..).into() } else { self.seed },
            openings: String::new(),
            sprt,
            players,
        };
        plan.validate().map_err(usage)?;
        let openings = self.openings.read(plan.rules, rounds, plan.seed)?;
        plan.openings = openings.describe();
        Ok((plan, openings))
    }

    fn rounds_and_games(&self, is_test: bool) -> Result<(u32, u32)> {
        let repeat = self.repeat.last().copied();
        match (self.rounds, self.games) {
            (None | Some(1), Some(all @ 3..)) => {
                // An odd number cannot be played in pairs.
                let games = if all.is_multiple_of(2) { repeat.unwrap_or(2) } else { 1 };
                Ok((all / games, games))
            }
            (_, Some(3..)) => {
                Err(usage("give the match's length as --games or --rounds, not both"))
            }
            (rounds, games) => {
                let rounds = rounds.unwrap_or(if is_test { 100_000 } else { 10 });
                Ok((rounds, repeat.or(games).unwrap_or(2)))
            }
        }
    }

    fn players(&self, matches: &ArgMatches) -> Result<Vec<PlayerConfig>> {
        let limits = self.limits.given();
        let shorthands = [
            limits.time.map(|time| format!("st={}", time.as_secs_f64())),
            limits.depth.map(|depth| format!("depth={depth}")),
            limits.nodes.map(|nodes| format!("nodes={nodes}")),
            self.threads.map(|threads| format!("option.Threads={threads}")),
            self.hash.map(|hash| format!("option.Hash={hash}")),
        ];
        let mut shared: Vec<String> = shorthands.into_iter().flatten().collect();
        shared.extend_from_slice(&self.players.each);
        let mut groups = PlayerFlags::groups(matches);
        if groups.is_empty() {
            groups = vec![vec!["builtin=alphabeta".into()], vec!["builtin=mcts".into()]];
            if shared.is_empty() {
                shared.push("st=0.01".into());
            }
        }
        groups.iter().map(|own| PlayerConfig::read(&shared, own).map_err(usage)).collect()
    }
}

impl OpeningFlags {
    pub fn read(&self, rules: Rules, rounds: u32, seed: u64) -> Result<Openings> {
        let mut file = None;
        let mut choice = Choice { count: rounds as usize, ..Choice::default() };
        for word in &self.openings {
            let (key, value) =
                if word == "none" { ("plies", "0") } else { key_value(word).map_err(usage)? };
            let number =
                || value.parse::<usize>().map_err(|_| usage(format!("{key} must be a number")));
            match (key, value) {
                ("file", _) => file = Some(Path::new(value)),
                ("order", "sequential") => choice.shuffle = None,
                ("order", "random") => choice.shuffle = Some(seed),
                ("plies", _) => choice.plies = Some(number()?),
                ("start", _) => choice.skip = number()?.saturating_sub(1),
                // The form of each opening is recognised without being named.
                ("format", _) => {}
                _ => {
                    let known = "file=FILE, order=sequential|random, plies=N, start=N or none";
                    return Err(usage(format!("--openings takes {known}")));
                }
            }
        }
        if let Some(path) = file {
            let dialect =
                Dialect { rules: Some(rules), notation: self.notation.get(), ..Dialect::default() };
            return Openings::read(path, dialect, choice).map_err(advice::for_file);
        }
        let longest = RandomOpenings::max_plies(rules);
        let usual = match rules {
            Rules::Classic => 2,
            _ if rounds <= ROUNDS_OF_FOUR_PLIES => 4,
            _ => 6,
        };
        match choice.plies.unwrap_or(usual) {
            plies if plies <= longest => Ok(Openings::random(rules, plies, seed)),
            _ => Err(usage(format!("plies must be from 0 to {longest}"))),
        }
    }
}
