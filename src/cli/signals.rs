//! The one way in which commands are stopped: Ctrl-C, SIGTERM and SIGHUP all set one flag.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use signal_hook::{consts::signal, flag};

use crate::arena::running::runner::Interrupts;

/// The command was cut short by this signal, and exits with 128 more than its number.
#[derive(Debug, thiserror::Error)]
#[error("ended by signal {0}")]
pub(super) struct Signalled(pub u8);

#[derive(Default)]
pub(super) struct Signals {
    stop: Arc<AtomicBool>,
    was_paused: Arc<AtomicBool>,
    /// The latest signal.
    number: Arc<AtomicUsize>,
    /// While this is set there is nothing to tidy up, and a signal ends the program on the spot.
    is_idle: Arc<AtomicBool>,
}

impl Signals {
    /// For a run that must save its work and end its bots, however many signals come.
    pub fn catch() -> io::Result<Self> {
        let signals = Self::default();
        for number in stopping_signals() {
            flag::register_conditional_default(number, signals.is_idle.clone())?;
            flag::register_usize(number, signals.number.clone(), number as usize)?;
            flag::register(number, signals.stop.clone())?;
        }
        #[cfg(unix)]
        flag::register(signal::SIGCONT, signals.was_paused.clone())?;
        Ok(signals)
    }

    /// For a command that has nothing to lose, which a second signal ends on the spot.
    pub fn catch_once() -> io::Result<Self> {
        let signals = Self::catch()?;
        for number in stopping_signals() {
            flag::register(number, signals.is_idle.clone())?;
        }
        Ok(signals)
    }

    pub fn set_idle(&self, is_idle: bool) {
        self.is_idle.store(is_idle, Relaxed);
    }

    pub fn stop(&self) -> &AtomicBool {
        &self.stop
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    pub fn interrupts(&self) -> Interrupts<'_> {
        Interrupts { stop: &self.stop, was_paused: &self.was_paused }
    }

    /// Fails if a signal has come.
    pub fn check(&self) -> Result<(), Signalled> {
        match self.number.load(Relaxed) {
            0 => Ok(()),
            number => Err(Signalled(number as u8)),
        }
    }
}

fn stopping_signals() -> impl Iterator<Item = i32> {
    #[cfg(unix)]
    let hangup = (!is_ignored(signal::SIGHUP)).then_some(signal::SIGHUP);
    #[cfg(not(unix))]
    let hangup = None;
    [signal::SIGINT, signal::SIGTERM].into_iter().chain(hangup)
}

/// Whether the program was started with `signal` ignored, as `nohup` does. It must then stay so.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
