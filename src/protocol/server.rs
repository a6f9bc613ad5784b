//! The UGI loop.
//!
//! One thread carries out commands in order. Another reads them, and itself deals with what must not
//! wait its turn: `stop`, `quit`, `isready` during a search, and the end of input.

use std::{
    collections::VecDeque,
    io::{self, BufWriter, Write},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, SyncSender, TrySendError},
    },
    thread::{self, Thread},
};

use super::{Command, CommandError, Response, executor::Executor};
use crate::{lines::Line, platform::STACK_BYTES};

/// With this many commands waiting, reading pauses.
const MAX_WAITING: usize = 100_000;

struct Job {
    command: Result<Command, CommandError>,
    /// Each job has a flag of its own, so that no `stop` can reach a later one.
    stop: Arc<AtomicBool>,
}

/// A job that has not been finished.
struct Pending {
    /// The flag of a search.
    stop: Option<Arc<AtomicBool>>,
    is_endless: bool,
    owed_readyoks: usize,
}

impl Pending {
    fn is_live_search(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| !stop.load(Relaxed))
    }
}

/// What the two threads share.
struct Conversation {
    output: BufWriter<Box<dyn Write + Send>>,
    pending: VecDeque<Pending>,
}

impl Conversation {
    fn say(&mut self, responses: impl IntoIterator<Item = Response>) -> io::Result<()> {
        responses.into_iter().try_for_each(|response| writeln!(self.output, "{response}"))?;
        self.output.flush()
    }
}

fn lock(conversation: &Mutex<Conversation>) -> MutexGuard<'_, Conversation> {
    conversation.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Speaks UGI until `quit` or the end of `lines`.
pub(crate) fn serve(
    lines: impl Iterator<Item = io::Result<Line>> + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let output = BufWriter::new(Box::new(output) as _);
    let conversation = Arc::new(Mutex::new(Conversation { output, pending: VecDeque::new() }));
    let (jobs, queue) = mpsc::sync_channel(MAX_WAITING);
    let shared = conversation.clone();
    let executor =
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || execute(queue, &shared))?;
    let reader = Reader { jobs, executor: executor.thread().clone(), conversation };
    // Nothing waits for this thread, which may be left waiting for a line.
    thread::Builder::new().spawn(move || reader.run(lines))?;
    executor.join().unwrap_or_else(|_| Err(io::Error::other("the engine has stopped working")))
}

/// Carries out each job, until there are no more or nobody is listening.
fn execute(queue: Receiver<Box<Job>>, conversation: &Mutex<Conversation>) -> io::Result<()> {
    let mut executor = Executor::default();
    for job in queue {
        let Job { command, stop } = *job;
        let say = |response| {
            if lock(conversation).say([response]).is_err() {
                stop.store(true, Relaxed);
            }
        };
        let responses = command.and_then(|command| executor.carry_out(command, &stop, &say));
        let responses = responses.unwrap_or_else(|error| vec![Response::error(error)]);
        let mut conversation = lock(conversation);
        let owed = conversation.pending.pop_front().map_or(0, |job| job.owed_readyoks);
        conversation.say(responses.into_iter().chain(vec![Response::ReadyOk; owed]))?;
    }
    Ok(())
}

struct Reader {
    /// A job is boxed because the channel claims room for all that may wait.
    jobs: SyncSender<Box<Job>>,
    executor: Thread,
    conversation: Arc<Mutex<Conversation>>,
}

impl Reader {
    fn run(self, lines: impl Iterator<Item = io::Result<Line>>) {
        for line in lines.map_while(Result::ok) {
            let command = match line {
                Ok(line) if line.trim().is_empty() => continue,
                Ok(line) => line.parse(),
                Err(error) => Command::overlong(error),
            };
            match command {
                Ok(Command::Quit) => return self.stop(usize::MAX, |_| true),
                Ok(Command::Stop) => self.stop(usize::MAX, |_| true),
                Ok(Command::IsReady) if self.answers_beside_search() => {}
                command => self.submit(command),
            }
        }
        self.stop(usize::MAX, |job| job.is_endless);
    }

    /// If a search that nobody has stopped is running or waiting, sees to it that `isready` is
    /// answered as soon as the jobs ahead of that are done.
    fn answers_beside_search(&self) -> bool {
        let mut conversation = lock(&self.conversation);
        match conversation.pending.iter().position(Pending::is_live_search) {
            // If nobody is listening, the executor finds that out too.
            Some(0) => drop(conversation.say([Response::ReadyOk])),
            Some(place) => conversation.pending[place - 1].owed_readyoks += 1,
            None => return false,
        }
        true
    }

    fn submit(&self, command: Result<Command, CommandError>) {
        let stop = Arc::new(AtomicBool::new(false));
        lock(&self.conversation).pending.push_back(Pending {
            stop: matches!(command, Ok(Command::Go(_) | Command::Perft(_))).then(|| stop.clone()),
            is_endless: matches!(&command, Ok(Command::Go(go)) if go.is_endless()),
            owed_readyoks: 0,
        });
        if let Err(TrySendError::Full(job)) = self.jobs.try_send(Box::new(Job { command, stop })) {
            // No `stop` can be read now, so the running search must not wait for one.
            self.stop(1, |job| job.is_endless);
            let _ = self.jobs.send(job);
        }
    }

    /// Stops those of the `oldest` jobs that `which` picks.
    fn stop(&self, oldest: usize, which: impl Fn(&Pending) -> bool) {
        let conversation = lock(&self.conversation);
        let jobs = conversation.pending.iter().take(oldest).filter(|job| which(job));
        for stop in jobs.filter_map(|job| job.stop.as_ref()) {
            stop.store(true, Relaxed);
        }
        self.executor.unpark();
    }
}
