//! `ninefold league`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, ensure};

use super::{
    advice,
    flags::{self, NotationFlag, RunnerFlags},
    plan::{self, PlayerFlags},
    signals::Signals,
    terminal::{self, Progress},
    usage,
};
use crate::{
    arena::{
        reporting::{league::LeagueTable, pool::Pool},
        running::{
            league::{EntryError, League, Terms},
            openings::RandomOpenings,
            player::config::PlayerConfig,
        },
    },
    files::output::{Kind, Output},
    game::Rules,
    render,
    search::level,
};

/// Keep a folder of bots and their ratings: add a version, play for a while, see the table
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ninefold league add ladder --engine builtin=random --levels 1,3"
)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Enter a copy of a bot, and start the league if it is new
    Add(Add),
    /// Play more games, between the bots whose results tell most
    Run {
        #[command(flatten)]
        show: Show,
        /// How many more
        #[arg(long, value_name = "N", default_value_t = 100)]
        games: u64,
        #[command(flatten)]
        runner: RunnerFlags,
    },
    /// Give a bot no more games, unless only they can link it to the rest; its old ones still count
    Retire {
        /// The league's folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The bot's name
        name: String,
    },
    /// Print the standings
    Show(Show),
}

#[derive(clap::Args)]
#[command(mut_arg("concurrency", |arg| arg.hide(true)))]
struct Add {
    /// The league's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    players: PlayerFlags,
    /// Enter these of Ninefold's levels, as fixed marks
    #[arg(long, value_name = "1-10,...", value_delimiter = ',', value_parser = flags::count(level::FULL), required_unless_present = "engine")]
    levels: Vec<usize>,
    /// For a new league: standard, codingame or classic [default: codingame for a CodinGame bot,
    /// else standard]
    #[arg(long)]
    rules: Option<Rules>,
    /// For a new league: the length of its random openings, which may be 0 [default: 6; 2 in classic]
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    #[command(flatten)]
    runner: RunnerFlags,
    /// Print the standings as one JSON object, and nothing else
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Show {
    /// The league's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write a report, with the games to replay, as one web page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    notation: NotationFlag,
    /// Print the standings as one JSON object, and nothing else
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, matches: &clap::ArgMatches) -> Result<()> {
        match self.action {
            Action::Add(add) => add.run(matches.subcommand().map_or(matches, |(_, own)| own)),
            Action::Run { show, games, runner } => play(&show, games, &runner),
            Action::Retire { folder, name } => Ok(League::claim(&folder, None)?.retire(&name)?),
            Action::Show(show) => show.print(&League::read(&show.folder)?),
        }
    }
}

impl Add {
    fn run(self, matches: &clap::ArgMatches) -> Result<()> {
        let entries = PlayerFlags::groups(matches);
        let read =
            |words: &Vec<String>| PlayerConfig::read(&self.players.each, words).map_err(usage);
        let configs: Vec<PlayerConfig> = entries.iter().map(read).collect::<Result<_>>()?;

        let known = League::read(&self.folder).ok().map(|league| league.terms().clone());
        let mut league = League::claim(&self.folder, Some(self.terms(known, &configs)?))?;
        league.fix_anchor()?;
        let signals = Signals::catch()?;
        let runner = self.runner.runner(&[], &signals);
        let announce = |added: Result<String, EntryError>| {
            signals.check()?;
            match added {
                Ok(_) if self.json => {}
                Ok(name) => writeln!(io::stdout(), "Entered {name}.")?,
                // By itself, it gets the advice that it would in a match.
                Err(EntryError::Start(error)) => return Err(error.into()),
                Err(error) => return Err(error.into()),
            }
            anyhow::Ok(())
        };
        for words in entries {
            announce(league.add(&words, &runner))?;
        }
        for &level in &self.levels {
            announce(league.add_level(level, &runner))?;
        }
        if self.json {
            terminal::print_json(&LeagueTable::new(&league, &Pool::of_league(&league, false)?))?;
        }
        Ok(())
    }

    /// The terms of a new league, or else the `known` ones if the flags agree with them.
    fn terms(&self, known: Option<Terms>, configs: &[PlayerConfig]) -> Result<Terms> {
        let each = &self.players.each;
        if let Some(terms) = known {
            let agrees = self.rules.is_none_or(|rules| rules == terms.rules)
                && self.plies.is_none_or(|plies| plies == terms.plies)
                && (each.is_empty() || *each == terms.each);
            let Terms { rules, plies, each } = &terms;
            let each = each.join(" ");
            ensure!(
                agrees,
                "this league keeps its --rules {rules}, --plies {plies} and --each '{each}'; give a bot's own limits with its --engine"
            );
            ensure!(
                plan::rules_for(configs, self.rules) != Rules::Codingame
                    || *rules == Rules::Codingame,
                "this league plays under {rules} rules, and a CodinGame bot under codingame rules; pass --rules {rules} to enter it anyway"
            );
            return Ok(terms);
        }
        let rules = plan::rules_for(configs, self.rules);
        let plies = self.plies.unwrap_or(if rules == Rules::Classic { 2 } else { 6 });
        let longest = RandomOpenings::max_plies(rules);
        if plies > longest {
            return Err(usage(format!("--plies must be from 0 to {longest}")));
        }
        Ok(Terms { rules, each: each.clone(), plies })
    }
}

fn play(show: &Show, games: u64, runner: &RunnerFlags) -> Result<()> {
    Output::new(show.html.as_deref(), Kind::Html)?;
    let mut league = League::claim(&show.folder, None)?;
    ensure!(
        league.names().len() > 1 && !league.active_players().is_empty(),
        "a league needs two bots; enter more with `league add`"
    );
    let signals = Signals::catch()?;
    let mut bar = Progress::new(games, 0, "games");
    let runner = runner.runner(&league.active_players(), &signals);
    let played = league.play(games, &runner, &mut |record| {
        render::standings::forfeit(record).into_iter().for_each(|why| bar.note(why));
        bar.advance(1, || record.names().0.join(" - "));
    });
    drop(bar);
    if !signals.is_stopped() {
        played.map_err(advice::for_games(advice::IN_A_LEAGUE))?;
    }
    let printed = show.print(&league);
    signals.check()?;
    printed
}

impl Show {
    fn print(&self, league: &League) -> Result<()> {
        let page = Output::new(self.html.as_deref(), Kind::Html)?;
        let pool = Pool::of_league(league, page.is_wanted())?;
        let table = LeagueTable::new(league, &pool);
        let page = page.write(|| render::page::of_league(&table, &pool, self.notation.get()));
        terminal::print(self.json, &table, || render::standings::league(&table))?;
        Ok(page?)
    }
}
