//! The command line: a file for each command. Only this module prints, or knows of clap.

mod advice;
mod analyse;
mod bench;
mod board;
mod book;
mod completions;
mod fastchess;
mod flags;
mod input;
mod league;
mod learn;
mod matches;
mod openings;
mod paths;
mod perft;
mod plan;
mod play;
mod prompt;
mod puzzles;
mod review;
mod selfplay;
mod serve;
mod show;
mod signals;
mod solve;
mod stats;
mod suite;
mod terminal;
mod train;
mod tune;

use std::{
    ffi::OsString,
    io::{self, Write},
};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// An Ultimate Tic-Tac-Toe engine. With no command, it speaks UGI on stdin and stdout.
#[derive(Parser)]
#[command(name = "ninefold", version, after_help = "Example:\n  ninefold analyse e5 d6")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Board(board::Args),
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Args),
    Solve(solve::Args),
    Review(review::Args),
    Show(show::Args),
    Play(play::Args),
    Book(book::Args),
    Puzzles(puzzles::Args),
    Match(matches::Args),
    Stats(stats::Args),
    League(league::Args),
    Suite(suite::Args),
    Tune(tune::Args),
    Openings(openings::Args),
    /// Speak UGI on stdin and stdout, as with no command
    #[command(after_help = "Example:\n  echo go depth 5 | ninefold ugi")]
    Ugi,
    Codingame(serve::Args),
    Perft(perft::Args),
    Bench(bench::Args),
    Selfplay(selfplay::Args),
    Train(train::Args),
    Learn(learn::Args),
    Completions(completions::Args),
}

/// A failure whose causes have already been printed.
#[derive(Debug, thiserror::Error)]
#[error("some of the input could not be used")]
struct Reported;

/// Runs the command that `words` spell, the program's name first, and gives its exit status.
/// A process can do so only once.
pub fn run_command_line(words: Vec<OsString>) -> u8 {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn"))
        .format(|out, record| match record.level() {
            log::Level::Warn => writeln!(out, "warning: {}", record.args()),
            level => writeln!(out, "{}: {}", level.as_str().to_lowercase(), record.args()),
        })
        .init();
    let Err(error) = run(words) else { return 0 };
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    if let Some(signals::Signalled(number)) = error.downcast_ref() {
        return 128 + number;
    }
    if !error.is::<Reported>() {
        terminal::complain(&error);
    }
    1
}

fn run(mut words: Vec<OsString>) -> anyhow::Result<()> {
    if words.get(1).is_some_and(|command| command == "match" || command == "stats") {
        words = fastchess::translate(words);
    }
    let parsed = Cli::command().try_get_matches_from(words)?;
    let Some((command, (name, own))) =
        Cli::from_arg_matches(&parsed)?.command.zip(parsed.subcommand())
    else {
        return serve::either_protocol();
    };
    paths::check(Cli::command().find_subcommand(name), own)?;
    match command {
        Command::Board(args) => args.run(),
        Command::Analyse(args) => args.run(),
        Command::Solve(args) => args.run(),
        Command::Review(args) => args.run(),
        Command::Show(args) => args.run(),
        Command::Play(args) => args.run(),
        Command::Book(args) => args.run(),
        Command::Puzzles(args) => args.run(),
        Command::Match(args) => args.run(own),
        Command::Stats(args) => args.run(),
        Command::League(args) => args.run(own),
        Command::Suite(args) => args.run(own),
        Command::Tune(args) => args.run(own),
        Command::Openings(args) => args.run(),
        Command::Ugi => serve::either_protocol(),
        Command::Codingame(args) => args.run(),
        Command::Perft(args) => args.run(),
        Command::Bench(args) => args.run(),
        Command::Selfplay(args) => args.run(),
        Command::Train(args) => args.run(),
        Command::Learn(args) => args.run(),
        Command::Completions(args) => args.run(),
    }
}

/// A mistake in the arguments that clap could not see. It ends the program with status 2.
fn usage(message: impl std::fmt::Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n")).into()
}
