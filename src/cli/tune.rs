//! `ninefold tune`

use std::{collections::HashSet, path::PathBuf};

use anyhow::Result;

use super::{
    advice,
    flags::{self, RunnerFlags},
    plan::{self, OpeningFlags, PlayerFlags},
    signals::Signals,
    terminal::{self, Progress},
    usage,
};
use crate::{
    arena::running::tune::{Parameter, Settings, Tune},
    files::output::{Kind, Output},
    game::Rules,
    render,
};

/// Tune a bot's numbers by games against itself (SPSA)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold tune --engine builtin=alphabeta nodes=100 \
    --param Level=3,1,9 --games 40 --out tuning.jsonl")]
pub(super) struct Args {
    #[command(flatten)]
    player: PlayerFlags,
    /// A UGI option, or {NAME} in args=. With no decimal point it stays a whole number. One of
    /// Ninefold's own constants needs only its NAME
    #[arg(long, value_name = "NAME=START,MIN,MAX[,STEP]", required = true, num_args = 1..)]
    param: Vec<Parameter>,
    /// Games to play in all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    games: u32,
    /// The steps by which a won game moves a value at the end [default: 120 / games, from 0.002 to 0.2]
    #[arg(long, value_parser = flags::fraction)]
    rate: Option<f32>,
    /// Write each game to this JSON Lines file as it ends
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Play only the games that --out does not hold yet
    #[arg(long)]
    resume: bool,
    /// standard, codingame or classic [default: codingame for a CodinGame bot, else standard]
    #[arg(long)]
    rules: Option<Rules>,
    #[command(flatten)]
    openings: OpeningFlags,
    /// Seeds the openings and the nudges
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    runner: RunnerFlags,
    /// Write a report, with a plot of each parameter, as one web page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the values as one JSON object, and nothing else
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, matches: &clap::ArgMatches) -> Result<()> {
        let page = Output::new(self.html.as_deref(), Kind::Html)?;
        let tune = self.tune(matches)?;
        let rules = tune.rules;
        let signals = Signals::catch()?;
        let runner = self.runner.runner(std::slice::from_ref(&tune.settings.engine), &signals);

        let mut bar = None;
        let tuned = tune.run(&runner, &mut |tuned, record| {
            let bar = bar.get_or_insert_with(|| {
                Progress::new(self.games.into(), tuned.games.into(), "games")
            });
            record.and_then(render::standings::forfeit).into_iter().for_each(|why| bar.note(why));
            bar.reach(tuned.games.into(), || render::tuning::brief(tuned));
        });
        drop(bar);
        let tuned = &tuned.map_err(|error| {
            signals
                .check()
                .map_or_else(Into::into, |()| advice::for_games(advice::IN_A_MATCH)(error))
        })?;

        if signals.is_stopped() {
            terminal::note("Interrupted. Add --resume to go on.");
        }
        let page =
            page.write(|| render::page::of_tuning(tuned, rules, self.openings.notation.get()));
        let printed = terminal::print(self.json, tuned, || render::tuning::text(tuned));
        signals.check()?;
        printed.and(Ok(page?))
    }

    fn unknown_placeholder<'a>(&self, args: &'a [String]) -> Option<&'a str> {
        let is_name =
            |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let opened = args.iter().flat_map(|word| word.split('{').skip(1));
        let mut names = opened.filter_map(|rest| Some(rest.split_once('}')?.0)).filter(is_name);
        names.find(|name| self.param.iter().all(|param| param.name != *name))
    }

    fn tune(&self, matches: &clap::ArgMatches) -> Result<Tune> {
        let mut names = HashSet::new();
        if let Some(twice) =
            self.param.iter().find(|param| !names.insert(param.name.to_lowercase()))
        {
            return Err(usage(format!("the parameter {} is given twice", twice.name)));
        }
        let engine = self.player.only(matches)?;
        if let Some(name) = self.unknown_placeholder(&engine.args) {
            return Err(usage(format!("args= has {{{name}}}, but no --param has that name")));
        }
        let rules = plan::rules_for(std::slice::from_ref(&engine), self.rules);
        let openings = self.openings.read(rules, self.games.div_ceil(2), self.seed)?;
        let settings = Settings {
            engine,
            params: self.param.clone(),
            games: self.games,
            rate: self.rate.map_or(Settings::usual_rate(self.games), f64::from),
            seed: self.seed,
            openings: openings.describe(),
        };
        Ok(Tune {
            settings,
            rules,
            openings,
            out: self.out.clone(),
            mode: flags::open_mode(self.resume),
            keeps_games: self.html.is_some(),
        })
    }
}
