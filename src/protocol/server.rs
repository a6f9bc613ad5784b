//! The UGI loop: one channel of events in, one writer out.
//!
//! A reader thread turns lines into events, and an executor thread carries out commands in order. The
//! loop between them deals with what must not wait its turn: `stop`, `quit`, `isready` during a
//! search, and the end of input.

use std::{
    collections::VecDeque,
    io::{self, BufWriter, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Sender, SyncSender},
    },
    thread::{self, Thread},
};

use super::{
    Command, CommandError, Response,
    executor::{Executor, Job},
};
use crate::lines::Line;

/// With this many commands waiting, reading pauses.
const MAX_WAITING: usize = 100_000;

pub(super) enum Event {
    Line(Result<Command, CommandError>),
    EndOfInput,
    Say(Response),
    /// The executor has finished its oldest job, and has these last words.
    Done(Vec<Response>),
}

/// A job that the executor has not finished.
struct Pending {
    /// Each search has a flag of its own, so that no `stop` can reach a later one.
    stop: Option<Arc<AtomicBool>>,
    is_endless: bool,
    owed_readyoks: usize,
}

impl Pending {
    fn is_live_search(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| !stop.load(Relaxed))
    }
}

struct Server {
    jobs: Sender<Job>,
    executor: Thread,
    pending: VecDeque<Pending>,
    is_closing: bool,
}

/// Speaks UGI until `quit` or the end of `lines`.
pub(crate) fn serve(
    lines: impl Iterator<Item = io::Result<Line>> + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let (sender, events) = mpsc::sync_channel(64);
    let (jobs, queue) = mpsc::channel();
    let executor = Executor::new(sender.clone());
    let executor =
        thread::Builder::new().stack_size(8 << 20).spawn(move || executor.run(&queue))?;
    let (ticket_sender, tickets) = mpsc::sync_channel(MAX_WAITING);
    thread::Builder::new().spawn(move || read(lines, &sender, &ticket_sender))?;

    let mut server = Server {
        jobs,
        executor: executor.thread().clone(),
        pending: VecDeque::new(),
        is_closing: false,
    };
    let mut output = BufWriter::new(output);
    for event in events {
        let unfinished = server.pending.len() + usize::from(matches!(event, Event::Line(_)));
        let responses = server.handle(event);
        if server.pending.len() == MAX_WAITING {
            // No `stop` can be read now, so the running search must not wait for one.
            server.stop(1, |job| job.is_endless);
        }
        tickets.try_iter().take(unfinished - server.pending.len()).for_each(drop);
        for response in responses {
            writeln!(output, "{response}")?;
        }
        output.flush()?;
        if server.is_closing && server.pending.is_empty() {
            break;
        }
    }
    Ok(())
}

/// Each line takes a ticket, which the loop gives back once the line has been dealt with.
fn read(
    lines: impl Iterator<Item = io::Result<Line>>,
    events: &SyncSender<Event>,
    tickets: &SyncSender<()>,
) {
    for line in lines.map_while(Result::ok) {
        let command = match line {
            Ok(line) if line.trim().is_empty() => continue,
            Ok(line) => line.parse(),
            Err(error) => Command::overlong(error),
        };
        if tickets.send(()).is_err() || events.send(Event::Line(command)).is_err() {
            return;
        }
    }
    let _ = events.send(Event::EndOfInput);
}

impl Server {
    fn handle(&mut self, event: Event) -> Vec<Response> {
        match event {
            Event::Say(response) => return vec![response],
            Event::Done(mut responses) => {
                let owed = self.pending.pop_front().map_or(0, |job| job.owed_readyoks);
                responses.extend(std::iter::repeat_n(Response::ReadyOk, owed));
                return responses;
            }
            Event::EndOfInput => {
                self.is_closing = true;
                self.stop(MAX_WAITING, |job| job.is_endless);
            }
            Event::Line(_) if self.is_closing => {}
            Event::Line(Ok(Command::Quit)) => {
                self.is_closing = true;
                self.stop(MAX_WAITING, |_| true);
            }
            Event::Line(Ok(Command::Stop)) => self.stop(MAX_WAITING, |_| true),
            Event::Line(Ok(Command::IsReady)) if self.is_searching() => {
                return self.ready_beside_search();
            }

            Event::Line(command) => return self.submit(command),
        }
        Vec::new()
    }

    /// Whether a search that nobody has stopped is running or waiting.
    fn is_searching(&self) -> bool {
        self.pending.iter().any(Pending::is_live_search)
    }

    /// Answers `isready` as soon as the jobs ahead of the first live search are done.
    fn ready_beside_search(&mut self) -> Vec<Response> {
        let ahead = self.pending.iter_mut().take_while(|job| !job.is_live_search());
        let Some(last) = ahead.last() else { return vec![Response::ReadyOk] };
        last.owed_readyoks += 1;
        Vec::new()
    }

    fn submit(&mut self, command: Result<Command, CommandError>) -> Vec<Response> {
        let stop = Arc::new(AtomicBool::new(false));
        self.pending.push_back(Pending {
            stop: matches!(command, Ok(Command::Go(_) | Command::Perft(_))).then(|| stop.clone()),
            is_endless: matches!(&command, Ok(Command::Go(go)) if go.is_endless()),
            owed_readyoks: 0,
        });
        match self.jobs.send(Job { command, stop }) {
            Ok(()) => Vec::new(),
            Err(_) => vec![Response::Error("the engine has stopped working".into())],
        }
    }

    /// Stops those of the `oldest` jobs that `which` picks.
    fn stop(&self, oldest: usize, which: impl Fn(&Pending) -> bool) {
        let jobs = self.pending.iter().take(oldest).filter(|job| which(job));
        for stop in jobs.filter_map(|job| job.stop.as_ref()) {
            stop.store(true, Relaxed);
        }
        self.executor.unpark();
    }
}
