//! Carrying out UGI commands, one after another.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use super::{
    Command, CommandError, Go, Response,
    options::{self, Settings},
};
use crate::{
    game::Position,
    lines::TooLong,
    notation::{ParseError, Problem, diagram},
    search::Report,
};

const HELP: &str = "\
ugi                        list the options
setoption name N value V   set one
isready                    wait until set-up is done
uginewgame                 forget earlier searches
position startpos|fen FEN [moves e5 d6 ...]
go [movetime MS] [depth N] [nodes N] [infinite] [searchmoves e5 ...]
   [p1time MS p2time MS p1inc MS p2inc MS movestogo N]
go perft N                 count move paths
query p1turn|gameover|result
stop, quit, d (draw the board), help
For analysis, play and matches, leave with quit and run: ninefold --help";

/// Progress in a search's first moments would cost more to print than it took to find.
const QUIET_START: Duration = Duration::from_millis(5);

pub(super) struct Executor {
    settings: Settings,
    /// After a bad `position` there is none, so that no move is given for the one before.
    position: Result<Position, ParseError>,
}

impl Default for Executor {
    fn default() -> Self {
        Self { settings: Settings::default(), position: Ok(Position::default()) }
    }
}

impl Executor {
    fn position(&self) -> Result<Position, CommandError> {
        self.position.clone().map_err(CommandError::NoPosition)
    }

    /// Gives the last words on a command. A search has more to `say` as it goes.
    pub fn carry_out(
        &mut self,
        command: Command,
        stop: &AtomicBool,
        say: &dyn Fn(Response),
    ) -> Result<Vec<Response>, CommandError> {
        let mut responses = Vec::new();
        match command {
            Command::Hello(protocol) => {
                let id = concat!(
                    "id name Ninefold ",
                    env!("CARGO_PKG_VERSION"),
                    "\nid author the Ninefold developers"
                );
                responses.push(Response::Text(id.into()));
                responses.extend(options::offered().chain([Response::HelloOk(protocol)]));
            }
            Command::IsReady => {
                let failure = self.settings.engine.prepare().err();
                responses.extend(failure.map(Response::error));
                responses.push(Response::ReadyOk);
            }
            Command::SetOption { name, value } => {
                self.settings.set(&name, &value)?;
                let rules = self.settings.rules;
                if let Ok(position) = &mut self.position {
                    *position = position.with_rules(rules).unwrap_or_else(|| Position::new(rules));
                }
            }
            Command::NewGame => self.settings.engine.new_game(),
            Command::Position(text) => {
                self.position = Position::parse(&format!("position {text}"), self.settings.rules);
                self.position.clone()?;
            }
            Command::OverlongPosition => {
                self.position = Err(Problem::TooLong.into());
                return Err(TooLong::default().into());
            }
            Command::BadGo(why) => {
                responses.extend([Response::error(why), Response::BestMove("0000".into())])
            }
            Command::Go(go) => responses = self.go(&go, stop, say),
            Command::Perft(depth) => {
                let counts = self.position()?.divide(depth, &self.settings.engine.pool, stop);
                responses.push(Response::Text(counts.ok_or(CommandError::Stopped)?.to_string()));
            }
            Command::Query(query) => responses.push(Response::Answer(query.answer(&self.position))),
            Command::Draw => {
                let position = self.position()?;
                let board = diagram::plain(&position);
                responses.push(Response::Text(format!("{board}\nFEN: {position}")));
            }
            Command::Help => responses.push(Response::Text(HELP.into())),
            Command::Stop | Command::Quit => {}
        }
        Ok(responses)
    }

    fn go(&mut self, go: &Go, stop: &AtomicBool, say: &dyn Fn(Response)) -> Vec<Response> {
        if let Some(word) = &go.ignored {
            say(Response::Error(format!("go: ignored the unknown word {word}")));
        }
        let mut shown = None;
        let report = self.position().and_then(|position| {
            for error in go.moves.iter().filter_map(|&square| position.play(square).err()) {
                say(Response::Error(format!("searchmoves: {error}")));
            }
            let progress = |report: &Report| {
                if report.time() >= QUIET_START || go.is_endless() || go.depth.is_some() {
                    say(Response::Info(shown.insert(report.clone()).clone()));
                }
            };
            let limits = go.limits(position.side_to_move());
            let known = (!go.is_endless()).then(|| self.settings.consult(&position, &limits));
            match known {
                Some(Ok(Some(report))) => return Ok(report),
                Some(Err(error)) => say(Response::error(error)),
                Some(Ok(None)) | None => {}
            }
            Ok(self.settings.engine.search_with(&position, &limits, stop, progress)?)
        });

        let best = report.as_ref().ok().and_then(Report::best_move);
        let is_news = |report: &Report| {
            shown
                .as_ref()
                .is_none_or(|old| (old.nodes(), old.lines()) != (report.nodes(), report.lines()))
        };
        let mut responses = match report {
            Ok(report) if best.is_some() && is_news(&report) => vec![Response::Info(report)],
            Ok(_) => Vec::new(),
            Err(error) => vec![Response::error(error)],
        };
        if go.is_endless() {
            responses.drain(..).for_each(say);
            while !stop.load(Relaxed) {
                thread::park();
            }
        }
        responses.push(Response::BestMove(best.map_or("0000".into(), |square| square.to_string())));
        responses
    }
}
