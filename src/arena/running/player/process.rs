//! A child process that is spoken to in lines, and trusted with nothing.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{ChildStdin, Command, ExitStatus, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::{Context, Fault, config::PlayerConfig, program};
use crate::{files::LogFile, lines::LineReader, notation::printable, records::Reason};

/// The likeliest reason for a bot's first silence.
pub(super) const FLUSH_ADVICE: &str = " (if it printed one, it must flush stdout after each line)";

/// Lines that may wait to be read. Beyond that the bot's writes block.
const WAITING_LINES: usize = 256;
/// The letters of a line that are kept.
const LINE_KEPT: usize = 4096;
/// The bytes at the end of stderr that are kept.
const STDERR_KEPT: usize = 1500;
/// How often a wait looks at the abort flag.
const POLL: Duration = Duration::from_millis(50);
/// How long a bot gets to end by itself.
const GRACE: Duration = Duration::from_millis(250);

/// Dropping it ends the child and everything that the child started.
pub(super) struct Process<'a> {
    context: &'a Context<'a>,
    log: Transcript,
    child: Box<dyn ChildWrapper>,
    stdin: Option<ChildStdin>,
    /// Each line of stdout, with the time at which it was read.
    lines: Receiver<(Instant, String)>,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
}

/// One process's share of the log, if there is one.
#[derive(Clone)]
struct Transcript {
    file: Option<Arc<LogFile>>,
    label: String,
}

impl Transcript {
    /// The `arrow` is `<` for stdin, `>` for stdout and `!` for stderr.
    fn write(&self, arrow: char, text: &str) {
        if let Some(file) = &self.file {
            file.write(&format!("{} {arrow}", self.label), text);
        }
    }
}

impl<'a> Process<'a> {
    /// Starts the bot, with `variables` added to its environment.
    pub fn spawn(
        config: &PlayerConfig,
        context: &'a Context,
        variables: &[(&str, String)],
    ) -> Result<Self, Fault> {
        if let Some(dir) = config.dir.as_deref().filter(|dir| !Path::new(dir).is_dir()) {
            return Err(Fault::Unfit(format!("its dir={dir} is not a folder")));
        }
        start_child(config, variables)
            .and_then(|child| Self::attach(child, config, context))
            .map_err(|error| {
                let program = config.cmd.as_deref().unwrap_or_default();
                let has_words = error.kind() == io::ErrorKind::NotFound && program.contains(' ');
                let advice =
                    if has_words { "; cmd= is one path, and arguments go in args=" } else { "" };
                Fault::Forfeit(Reason::Crash, format!("cannot run {program}: {error}{advice}"))
            })
    }

    /// Starts the threads that read the child's output.
    fn attach(
        mut child: Box<dyn ChildWrapper>,
        config: &PlayerConfig,
        context: &'a Context,
    ) -> io::Result<Self> {
        let log = Transcript {
            file: context.log.clone(),
            label: format!("{}[{}]", config.name, child.id()),
        };
        let stdout = child.stdout().take().ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, lines) = mpsc::sync_channel(WAITING_LINES);
        thread::Builder::new().spawn(move || read_lines(stdout, &sender))?;

        let source = child.stderr().take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stderr = Arc::default();
        let tail = Arc::clone(&stderr);
        let own_log = log.clone();
        let stderr_reader =
            thread::Builder::new().spawn(move || keep_tail(source, &tail, &own_log))?;
        Ok(Self { context, log, stdin: child.stdin().take(), child, lines, stderr, stderr_reader })
    }

    /// Sends `text` and a line end, and returns the time just before. If the bot has gone, the
    /// next [`Self::receive`] says so.
    pub fn send(&mut self, text: &str) -> Instant {
        self.log.write('<', text);
        let line = format!("{text}\n");
        let now = Instant::now();
        if self.stdin.as_mut().is_some_and(|stdin| stdin.write_all(line.as_bytes()).is_err()) {
            self.stdin = None;
        }
        now
    }

    /// The next line and the time at which it came, or `None` if none came by `deadline`.
    pub fn receive(&mut self, deadline: Instant) -> Result<Option<(Instant, String)>, Fault> {
        loop {
            if self.context.is_aborted() {
                return Err(Fault::Aborted);
            }
            let left = deadline.saturating_duration_since(Instant::now());
            match self.lines.recv_timeout(left.min(POLL)) {
                Ok((time, line)) => {
                    self.log.write('>', &line);
                    return Ok((time <= deadline).then_some((time, line)));
                }
                Err(RecvTimeoutError::Timeout) if left.is_zero() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    self.wait_for_exit();
                    return Err(self.forfeit(Reason::Crash, "its output ended"));
                }
            }
        }
    }

    /// Passes over what the bot has said unasked.
    pub fn skip_waiting(&mut self) {
        self.lines.try_iter().take(WAITING_LINES).for_each(|(_, line)| self.log.write('>', &line));
    }

    /// A forfeit that gives `cause`, the exit status if there is one, and the end of stderr.
    pub fn forfeit(&mut self, reason: Reason, cause: &str) -> Fault {
        let status = self.exit_status();
        // A bot that has ended can look merely silent, while a helper holds its output open.
        let has_crashed = status.is_some() && matches!(reason, Reason::Time | Reason::Hang);
        let reason = if has_crashed { Reason::Crash } else { reason };
        let _ = self.child.start_kill();
        wait_until(|| self.stderr_reader.is_finished().then_some(()));
        let mut detail = cause.to_owned();
        detail.extend(status.map(|status| format!("; {status}")));
        let stderr = self.stderr.lock().unwrap_or_else(PoisonError::into_inner);
        let lines: Vec<String> =
            String::from_utf8_lossy(&stderr).trim().lines().map(printable).collect();
        match &lines[..] {
            [] => {}
            [line] => detail.extend(["; stderr: ", line]),
            _ => detail.extend(["; stderr:\n    ", &lines.join("\n    ")]),
        }
        Fault::Forfeit(reason, detail)
    }

    /// Closes the bot's input, and gives it a moment to end.
    pub fn wait_for_exit(&mut self) {
        self.stdin = None;
        wait_until(|| self.exit_status());
    }

    /// Asks about the child alone. Asking a Windows job object uses up the news of its end, after
    /// which a wait for it would last for ever.
    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.inner_mut().try_wait().ok().flatten()
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        let _ = self.child.start_kill();
        let _ = self.child.inner_mut().wait();
    }
}

/// Runs the program in a process group, or a job object, of its own.
fn start_child(
    config: &PlayerConfig,
    variables: &[(&str, String)],
) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = Command::new(program::locate(config)?);
    command.args(&config.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.envs(variables.iter().cloned());
    if let Some(dir) = &config.dir {
        command.current_dir(dir);
    }
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn()
}

fn wait_until<T>(mut done: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + GRACE;
    loop {
        match done() {
            None if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
            result => return result,
        }
    }
}

fn read_lines(stdout: impl Read, lines: &SyncSender<(Instant, String)>) {
    for line in LineReader::new(BufReader::new(stdout)).map_while(Result::ok).flatten() {
        let line =
            if line.len() > LINE_KEPT { line.chars().take(LINE_KEPT).collect() } else { line };
        if lines.send((Instant::now(), line)).is_err() {
            return;
        }
    }
}

fn keep_tail(stderr: impl Read, tail: &Mutex<Vec<u8>>, log: &Transcript) {
    let mut stderr = BufReader::new(stderr);
    let mut line = Vec::new();
    while let Ok(1..) = stderr.by_ref().take(LINE_KEPT as u64).read_until(b'\n', &mut line) {
        log.write('!', &String::from_utf8_lossy(&line));
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.append(&mut line);
        let excess = tail.len().saturating_sub(STDERR_KEPT);
        tail.drain(..excess);
    }
}
