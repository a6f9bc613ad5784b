//! A child process that is spoken to in lines, and trusted with nothing.

use std::{
    io::{self, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{ChildStdin, Command, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::Ordering::Relaxed,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant, SystemTime},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::{Fault, Venue};
use crate::{
    arena::{record::Reason, spec::Spec},
    notation::LineReader,
};

/// Lines that may wait to be read. Beyond that the bot's writes block.
const WAITING_LINES: usize = 256;
/// The letters of a line that are kept.
const LINE_KEPT: usize = 4096;
/// The bytes at the end of stderr that are kept.
const STDERR_KEPT: usize = 600;
/// How often a wait looks at the abort flag.
const POLL: Duration = Duration::from_millis(50);
/// How long a bot gets to end by itself.
const GRACE: Duration = Duration::from_millis(250);

/// Dropping it ends the child and everything that the child started.
pub(super) struct Process<'a> {
    name: &'a str,
    venue: Venue<'a>,
    child: Box<dyn ChildWrapper>,
    stdin: Option<ChildStdin>,
    /// Each line of stdout, with the time at which it was read.
    lines: Receiver<(Instant, String)>,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
}

impl<'a> Process<'a> {
    pub fn spawn(spec: &'a Spec, venue: Venue<'a>) -> Result<Self, Fault> {
        let program = spec.cmd.as_deref().unwrap_or_default();
        let spawn = || {
            let mut command = Command::new(locate(program, spec.dir.as_deref())?);
            command
                .args(&spec.args)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            if let Some(dir) = &spec.dir {
                command.current_dir(dir);
            }
            let mut command = CommandWrap::from(command);
            #[cfg(unix)]
            command.wrap(process_wrap::std::ProcessGroup::leader());
            #[cfg(windows)]
            command.wrap(process_wrap::std::JobObject);
            let mut child = command.spawn()?;

            let (stdout, stderr) = child
                .stdout()
                .take()
                .zip(child.stderr().take())
                .ok_or(io::ErrorKind::BrokenPipe)?;
            let ((sender, lines), tail) = (mpsc::sync_channel(WAITING_LINES), Arc::default());
            let own_tail = Arc::clone(&tail);
            thread::Builder::new().spawn(move || read_lines(stdout, &sender))?;
            let stderr_reader =
                thread::Builder::new().spawn(move || keep_tail(stderr, &own_tail))?;
            Ok(Self {
                name: &spec.name,
                venue,
                stdin: child.stdin().take(),
                child,
                lines,
                stderr: tail,
                stderr_reader,
            })
        };
        spawn().map_err(|error: io::Error| {
            let has_words = error.kind() == io::ErrorKind::NotFound && program.contains(' ');
            let advice =
                if has_words { "; cmd= is one path, and arguments go in args=" } else { "" };
            Fault::Forfeit(Reason::Crash, format!("cannot run {program}: {error}{advice}"))
        })
    }

    /// Sends `text` and a line end, and returns the time just before. If the bot has gone, the
    /// next [`Self::receive`] says so.
    pub fn send(&mut self, text: &str) -> Instant {
        self.log('<', text);
        let (line, now) = (format!("{text}\n"), Instant::now());
        if self.stdin.as_mut().is_some_and(|stdin| stdin.write_all(line.as_bytes()).is_err()) {
            self.stdin = None;
        }
        now
    }

    /// The next line and the time at which it came, or `None` if none came by `deadline`.
    pub fn receive(&mut self, deadline: Instant) -> Result<Option<(Instant, String)>, Fault> {
        loop {
            if self.venue.abort.load(Relaxed) {
                return Err(Fault::Aborted);
            }
            let left = deadline.saturating_duration_since(Instant::now());
            match self.lines.recv_timeout(left.min(POLL)) {
                Ok((time, line)) => {
                    self.log('>', &line);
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
        self.lines.try_iter().take(WAITING_LINES).for_each(|(_, line)| self.log('>', &line));
    }

    /// A forfeit that gives `cause`, the exit status if there is one, and the end of stderr.
    pub fn forfeit(&mut self, reason: Reason, cause: &str) -> Fault {
        let status = self.child.try_wait().ok().flatten();
        // A bot that has ended can look merely silent, while a helper holds its output open.
        let has_crashed = status.is_some() && matches!(reason, Reason::Time | Reason::Hang);
        let reason = if has_crashed { Reason::Crash } else { reason };
        let _ = self.child.start_kill();
        wait_until(|| self.stderr_reader.is_finished().then_some(()));
        let stderr = self.stderr.lock().unwrap_or_else(PoisonError::into_inner);
        let stderr = String::from_utf8_lossy(&stderr)
            .trim()
            .replace('\n', " | ")
            .replace(char::is_control, " ");
        let parts = [
            Some(cause.into()),
            status.map(|status| status.to_string()),
            (!stderr.is_empty()).then(|| format!("stderr: {stderr}")),
        ];
        Fault::Forfeit(reason, parts.into_iter().flatten().collect::<Vec<String>>().join("; "))
    }

    /// Closes the bot's input, and gives it a moment to end.
    pub fn wait_for_exit(&mut self) {
        self.stdin = None;
        wait_until(|| self.child.try_wait().ok().flatten());
    }

    fn log(&self, arrow: char, text: &str) {
        let Some(log) = self.venue.log else { return };
        let (time, name, id) =
            (humantime::format_rfc3339_micros(SystemTime::now()), self.name, self.child.id());
        let lines: String =
            text.lines().map(|line| format!("{time} {name}[{id}] {arrow} {line}\n")).collect();
        // A log that cannot be written is no reason to spoil a game.
        let _ = log.lock().unwrap_or_else(PoisonError::into_inner).write_all(lines.as_bytes());
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        let _ = self.child.start_kill();
        let _ = self.child.wait();
    }
}

/// A program given by a path is looked for in the bot's folder, and then in the runner's.
fn locate(program: &str, dir: Option<&str>) -> io::Result<PathBuf> {
    let is_path = program.contains(std::path::is_separator);
    match dir.map(|dir| Path::new(dir).join(program)) {
        Some(inside) if is_path && inside.exists() => std::path::absolute(inside),
        Some(_) if is_path => std::path::absolute(program),
        _ => Ok(program.into()),
    }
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

fn keep_tail(mut stderr: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut buffer = [0; 1 << 14];
    while let Ok(count @ 1..) = stderr.read(&mut buffer) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend_from_slice(&buffer[count.saturating_sub(STDERR_KEPT)..count]);
        let excess = tail.len().saturating_sub(STDERR_KEPT);
        tail.drain(..excess);
    }
}
