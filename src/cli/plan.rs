//! The flags of `ninefold match` that decide its games.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::{
    ArgMatches,
    builder::{PossibleValuesParser, TypedValueParser},
};

use super::{flags::LimitFlags, input::Notation, usage};
use crate::{
    Limits, Rules,
    arena::{
        openings::{Openings, RandomOpenings},
        plan::{self, Plan, Tournament},
        spec::{Spec, key_value},
        stats::Sprt,
    },
    notation::Dialect,
};

/// Up to this many rounds, four random plies give enough distinct openings.
const ROUNDS_OF_FOUR_PLIES: u32 = 5000;

#[derive(clap::Args)]
pub(super) struct PlanFlags {
    /// A player: cmd=PROGRAM or builtin=alphabeta|mcts|random, then any of name= args= dir=
    /// proto=ugi|codingame option.NAME= tc=SECONDS+INC st=SECONDS nodes= depth= timemargin=MS
    /// timeout=SECONDS
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    engine: Vec<String>,
    /// The same keys, for every player [default: st=0.1]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// Openings to play, each with both colours [default: 10, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// standard, codingame or classic
    #[arg(long, default_value_t = Rules::Standard)]
    rules: Rules,
    /// file=FILE [order=sequential|random] [plies=N], or plies=N random ones, or none
    /// [default: plies=4]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    openings: Vec<String>,
    /// How to read pairs of digits, which are never guessed
    #[arg(long)]
    notation: Option<Notation>,
    /// Seeds the openings and the built-in players
    #[arg(long, alias = "srand", value_name = "N", default_value_t = 0)]
    seed: u64,
    /// In a gauntlet, the first player meets each of the others
    #[arg(long, default_value = "roundrobin", value_parser = tournament())]
    tournament: Tournament,
    /// End at a verdict: elo0= elo1= [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Short for --each option.Threads=N
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Short for --each option.Hash=MB
    #[arg(long, value_name = "MB")]
    hash: Option<usize>,
    /// Games in a round, which fastchess must be told
    #[arg(long, hide = true, value_parser = games)]
    games: Option<()>,
    #[command(flatten)]
    limits: LimitFlags,
}

fn games(text: &str) -> Result<(), &'static str> {
    (text == "2").then_some(()).ok_or("a round is always 2 games; give the length with --rounds")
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

impl PlanFlags {
    pub fn read(&self, matches: &ArgMatches) -> Result<(Plan, Openings)> {
        let (players, sprt) = (self.players(matches).map_err(usage)?, sprt(&self.sprt)?);
        if sprt.is_some() && players.len() != 2 {
            return Err(usage("an SPRT is between two players"));
        }
        let rounds = self.rounds.unwrap_or(if sprt.is_some() { 100_000 } else { 10 });
        let openings = self.openings(rounds)?;
        ensure!(
            openings.are_move_lists() || !players.iter().any(Spec::is_codingame),
            "a CodinGame bot cannot be given a FEN; the openings must be lists of moves"
        );
        let plan = Plan {
            rules: self.rules,
            tournament: self.tournament,
            rounds,
            seed: self.seed,
            openings: openings.describe(),
            sprt,
            players,
        };
        Ok((plan, openings))
    }

    fn players(&self, matches: &ArgMatches) -> Result<Vec<Spec>, String> {
        let Limits { time, depth, nodes, .. } = self.limits.or(Limits::default());
        let shorthands = [
            time.map(|time| format!("st={}", time.as_secs_f64())),
            depth.map(|depth| format!("depth={depth}")),
            nodes.map(|nodes| format!("nodes={nodes}")),
            self.threads.map(|threads| format!("option.Threads={threads}")),
            self.hash.map(|hash| format!("option.Hash={hash}")),
        ];
        let mut shared: Vec<String> =
            shorthands.into_iter().flatten().chain(self.each.iter().cloned()).collect();
        let groups: Vec<Vec<String>> = match matches.get_occurrences::<String>("engine") {
            Some(groups) => groups.map(|words| words.cloned().collect()).collect(),
            None => vec![vec!["builtin=alphabeta".into()], vec!["builtin=mcts".into()]],
        };
        if self.engine.is_empty() && shared.is_empty() {
            shared.push("st=0.01".into());
        }
        if !(2..=Plan::MAX_PLAYERS).contains(&groups.len()) {
            return Err(format!(
                "a match has from 2 to {} players, each given by --engine",
                Plan::MAX_PLAYERS
            ));
        }
        let mut players =
            groups.iter().map(|own| Spec::read(&shared, own)).collect::<Result<Vec<_>, _>>()?;
        let differs = |spec: &&Spec| {
            spec.option("Rules")
                .is_some_and(|own| own.parse().is_ok_and(|own: Rules| own != self.rules))
        };
        if let Some(spec) = players.iter().find(differs) {
            return Err(format!(
                "the Rules option of {} is not the match's; choose them with --rules",
                spec.name
            ));
        }
        plan::make_names_unique(&mut players);
        Ok(players)
    }

    fn openings(&self, rounds: u32) -> Result<Openings> {
        let (mut file, mut shuffle, mut plies) = (None, None, None);
        for word in &self.openings {
            match if word == "none" { ("plies", "0") } else { key_value(word).map_err(usage)? } {
                ("file", path) => file = Some(Path::new(path)),
                ("order", order @ ("sequential" | "random")) => {
                    shuffle = (order == "random").then_some(self.seed)
                }
                ("plies", number) => {
                    plies = Some(number.parse().map_err(|_| usage("plies must be a number"))?);
                }
                // The form of each opening is recognised without being named.
                ("format", _) => {}
                _ => {
                    return Err(usage(
                        "--openings takes file=FILE, order=sequential|random, plies=N or none",
                    ));
                }
            }
        }
        if let Some(path) = file {
            let dialect = Dialect { rules: Some(self.rules), row_col: self.notation.is_some() };
            return Ok(Openings::read(path, dialect, rounds as usize, plies, shuffle)?);
        }
        let longest = RandomOpenings::max_plies(self.rules);
        let usual = match self.rules {
            Rules::Classic => 2,
            _ if rounds <= ROUNDS_OF_FOUR_PLIES => 4,
            _ => 6,
        };
        match plies.unwrap_or(usual) {
            0 => Ok(Openings::none(self.rules)),
            plies if plies <= longest => Ok(Openings::random(self.rules, plies, self.seed)),
            _ => Err(usage(format!("plies must be from 0 to {longest}"))),
        }
    }
}
