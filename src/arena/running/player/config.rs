//! A player as its words describe it: `cmd=./bot name=new tc=10+0.1 option.Hash=16`.

use std::{collections::BTreeMap, ops::Not, path::Path, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{
    arena::SettingError,
    engine::Search,
    notation::{excerpt, printable},
};

/// The time for a move when no limit is given, which is also CodinGame's.
const DEFAULT_MOVE_TIME: u64 = 100;
/// A player that is asked to think for a fixed time needs a little more to answer in.
const MOVE_TIME_MARGIN: u64 = 50;
/// How long a move may take under a limit that is not a time.
const DEFAULT_TIMEOUT: u64 = 30_000;
const KEYS: &str = "the keys are cmd, builtin, name, args, dir, proto, tc, st, nodes, depth, \
                    timemargin, timeout, restart and option.NAME";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    #[default]
    Ugi,
    Uci,
    Codingame,
}

/// Times are in milliseconds. Exactly one of `cmd` and `builtin` is set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PlayerConfig {
    pub name: String,
    pub cmd: Option<String>,
    pub args: Vec<String>,
    pub dir: Option<String>,
    pub proto: Protocol,
    pub builtin: Option<String>,
    pub options: BTreeMap<String, String>,
    /// The time at the start, and the increment.
    pub clock_ms: Option<(u64, u64)>,
    /// After this many moves, the clock gains its starting time again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_moves: Option<u64>,
    pub move_time_ms: Option<u64>,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    pub margin_ms: Option<u64>,
    pub timeout_ms: Option<u64>,
    /// Each game gets a new process.
    #[serde(skip_serializing_if = "Not::not")]
    pub restart: bool,
    /// Files that its words name and that it was seen to write, which are no part of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<String>,
}

/// Splits `key=value`.
pub(crate) fn key_value(word: &str) -> Result<(&str, &str), SettingError> {
    word.split_once('=').ok_or_else(|| {
        let form = "is not of the form key=value, as in cmd=./bot or file=book.txt";
        SettingError::new(format!("{} {form}", excerpt(word)))
    })
}

fn is_limit(word: &str) -> bool {
    let keys = ["tc=", "st=", "nodes=", "depth=", "plies="];
    keys.iter().any(|key| word.starts_with(key)) && !word.starts_with("tc=inf")
}

impl PlayerConfig {
    /// Reads the words that all players share, and then a player's own, whose limits replace the
    /// shared ones.
    pub fn read(shared: &[String], own: &[String]) -> Result<Self, SettingError> {
        let has_limit = own.iter().any(|word| is_limit(word));
        let shared = shared.iter().filter(|word| !(has_limit && is_limit(word)));
        let mut config = Self::default();
        for word in shared.chain(own) {
            let (key, value) = key_value(word)?;
            let set = config.set(key, value);
            set.map_err(|why| SettingError::new(format!("{}: {why}", excerpt(word))))?;
        }

        let default_name = match (&config.cmd, &config.builtin) {
            (Some(cmd), None) => {
                Path::new(cmd).file_stem().map_or(cmd.into(), |s| s.to_string_lossy())
            }
            (None, Some(builtin)) => builtin.into(),
            _ => return Err(SettingError::new("each player needs either cmd= or builtin=")),
        };
        if config.name.is_empty() {
            config.name = printable(&default_name);
        }
        // CodinGame's protocol has no way to pass on a limit, so only time can be enforced.
        if config.is_codingame() {
            config.nodes = None;
            config.depth = None;
        }
        if !config.is_timed() && config.nodes.is_none() && config.depth.is_none() {
            config.move_time_ms = Some(DEFAULT_MOVE_TIME);
        }
        Ok(config)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), &'static str> {
        let whole = || value.parse::<u64>().map_err(|_| "give a whole number");
        match (key, value) {
            ("name", _) => self.name = printable(value),
            ("cmd", _) => self.cmd = Some(value.into()),
            ("args", _) => self.args = split_arguments(value).ok_or("a quote is not closed")?,
            ("dir", _) => self.dir = Some(value.into()),
            ("proto", "ugi") => self.proto = Protocol::Ugi,
            ("proto", "uci") => self.proto = Protocol::Uci,
            ("proto", "codingame") => self.proto = Protocol::Codingame,
            ("proto", _) => return Err("the protocols are ugi, uci and codingame"),
            ("builtin", _) if value == "random" || Search::named(value).is_some() => {
                self.builtin = Some(value.into());
            }
            ("builtin", _) => return Err("the built-in players are alphabeta, mcts and random"),
            ("tc", _) => self.set_clock(value)?,
            ("st", _) => self.move_time_ms = Some(milliseconds(value, 1)?),
            ("nodes", _) => self.nodes = Some(whole()?),
            ("depth" | "plies", _) => self.depth = Some(whole()?),
            ("timemargin", _) => self.margin_ms = Some(whole()?.min(1 << 32)),
            ("timeout", _) => self.timeout_ms = Some(milliseconds(value, 1)?),
            ("restart", "on" | "off" | "auto") => self.restart = value == "on",
            ("restart", _) => return Err("give on or off"),
            _ => drop(
                self.options.insert(key.strip_prefix("option.").ok_or(KEYS)?.into(), value.into()),
            ),
        }
        Ok(())
    }

    /// Reads `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, or `inf` for no clock.
    fn set_clock(&mut self, text: &str) -> Result<(), &'static str> {
        self.clock_ms = None;
        self.clock_moves = None;
        if matches!(text, "inf" | "infinite") {
            return Ok(());
        }
        let (moves, time) = text.split_once('/').unwrap_or(("0", text));
        let (base, increment) = time.split_once('+').unwrap_or((time, "0"));
        let (minutes, seconds) = base.split_once(':').unwrap_or(("0", base));
        let base = 60 * milliseconds(minutes, 0)? + milliseconds(seconds, 0)?;
        let increment = milliseconds(increment, 0)?;
        // A clock that is nothing but increments starts with one.
        let start = if base == 0 { increment } else { base };
        let moves = moves.parse().map_err(|_| "give a whole number of moves, as in tc=40/60")?;
        self.clock_ms = Some((start, increment));
        self.clock_moves = Some(moves).filter(|&moves| moves > 0);
        if start == 0 { Err(SECONDS) } else { Ok(()) }
    }

    /// The folder that it runs in.
    pub fn home(&self) -> &Path {
        Path::new(self.dir.as_deref().unwrap_or("."))
    }

    /// Its arguments, and then its options' values.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.args.iter().chain(self.options.values())
    }

    pub fn words_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.args.iter_mut().chain(self.options.values_mut())
    }

    pub fn is_codingame(&self) -> bool {
        self.cmd.is_some() && self.proto == Protocol::Codingame
    }

    pub const fn is_timed(&self) -> bool {
        self.clock_ms.is_some() || self.move_time_ms.is_some()
    }

    /// The value given for an option, whatever the case of its name.
    pub fn option(&self, name: &str) -> Option<&str> {
        let found = self.options.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Ninefold's level, if this is a built-in player that was given one.
    pub fn level(&self) -> Option<usize> {
        self.builtin.as_ref().and(self.option("Level"))?.parse().ok()
    }

    /// How long a move may take before it is late, given what is left on the clock.
    pub fn allowance(&self, clock: Option<Duration>) -> Duration {
        let is_asked_to_wait = self.move_time_ms.is_some() && !self.is_codingame();
        let margin = self.margin_ms.unwrap_or(if is_asked_to_wait { MOVE_TIME_MARGIN } else { 0 });
        match clock.into_iter().chain(self.move_time_ms.map(Duration::from_millis)).min() {
            Some(time) => time + Duration::from_millis(margin),
            None => Duration::from_millis(self.timeout_ms.unwrap_or(DEFAULT_TIMEOUT)),
        }
    }
}

/// Splits as a shell would. On Windows a backslash belongs to a path, and escapes nothing.
fn split_arguments(text: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_keeping_backslashes(text) } else { shlex::split(text) }
}

fn split_keeping_backslashes(text: &str) -> Option<Vec<String>> {
    let words = shlex::split(&text.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

const SECONDS: &str = "give seconds from 0.001 to 1000000, as in st=0.1 or tc=10+0.1";

fn milliseconds(seconds: &str, least: u64) -> Result<u64, &'static str> {
    let seconds: f64 = seconds.trim_end_matches('s').parse().map_err(|_| SECONDS)?;
    let milliseconds = (seconds * 1000.0).round();
    if (least as f64..=1e9).contains(&milliseconds) {
        Ok(milliseconds as u64)
    } else {
        Err(SECONDS)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let words = super::split_keeping_backslashes(r#"C:\bots\bot.py "D:\my nets\" -v"#);
        assert_eq!(words.unwrap(), [r"C:\bots\bot.py", r"D:\my nets\", "-v"]);
    }
}
