//! A player as the command line describes it: `cmd=./bot name=new tc=10+0.1 option.Hash=16`.

use std::{collections::BTreeMap, path::Path, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{Search, notation::excerpt};

/// The time for a move when no limit is given, which is also CodinGame's.
const DEFAULT_MOVE_TIME: u64 = 100;
/// A player that is asked to think for a fixed time needs a little more to answer in.
const MOVE_TIME_MARGIN: u64 = 50;
/// How long a move may take under a limit that is not a time.
const DEFAULT_TIMEOUT: u64 = 30_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    #[default]
    Ugi,
    Codingame,
}

/// Times are in milliseconds. Exactly one of `cmd` and `builtin` is set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Spec {
    pub name: String,
    pub cmd: Option<String>,
    pub args: Vec<String>,
    pub dir: Option<String>,
    pub proto: Protocol,
    pub builtin: Option<String>,
    pub options: BTreeMap<String, String>,
    /// The time at the start, and the increment.
    pub clock_ms: Option<(u64, u64)>,
    pub move_time_ms: Option<u64>,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    pub margin_ms: Option<u64>,
    pub timeout_ms: Option<u64>,
}

/// Splits `key=value`.
pub(crate) fn key_value(word: &str) -> Result<(&str, &str), String> {
    word.split_once('=').ok_or_else(|| {
        format!("{} is not of the form key=value, as in cmd=./bot or file=book.txt", excerpt(word))
    })
}

impl Spec {
    /// Reads the words of `--each`, and then a player's own, whose limits replace the shared ones.
    pub fn read(shared: &[String], own: &[String]) -> Result<Self, String> {
        let is_limit = |word: &&String| {
            ["tc=", "st=", "nodes=", "depth="].iter().any(|key| word.starts_with(key))
        };
        let has_limit = own.iter().any(|word| is_limit(&word));
        let mut spec = Self::default();
        for word in shared.iter().filter(|word| !(has_limit && is_limit(word))).chain(own) {
            let (key, value) = key_value(word)?;
            spec.set(key, value).map_err(|why| format!("{}: {why}", excerpt(word)))?;
        }

        let default_name = match (&spec.cmd, &spec.builtin) {
            (Some(cmd), None) => Path::new(cmd)
                .file_stem()
                .map_or(cmd.into(), |stem| stem.to_string_lossy())
                .into_owned(),
            (None, Some(builtin)) => builtin.clone(),
            _ => return Err("each --engine needs either cmd= or builtin=".into()),
        };
        if spec.name.is_empty() {
            spec.name = default_name;
        }
        // CodinGame's protocol has no way to pass on a limit, so only time can be enforced.
        if spec.is_codingame() {
            (spec.nodes, spec.depth) = (None, None);
        }
        if (spec.clock_ms, spec.move_time_ms, spec.nodes, spec.depth) == (None, None, None, None) {
            spec.move_time_ms = Some(DEFAULT_MOVE_TIME);
        }
        Ok(spec)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), &'static str> {
        let whole = || value.parse::<u64>().map_err(|_| "give a whole number");
        match key {
            "name" if value.contains(char::is_control) => {
                return Err("a name cannot hold control characters");
            }
            "name" => self.name = value.into(),
            "cmd" => self.cmd = Some(value.into()),
            "args" => self.args = shlex::split(value).ok_or("a quote is not closed")?,
            "dir" => self.dir = Some(value.into()),
            "proto" if value == "ugi" => self.proto = Protocol::Ugi,
            "proto" if value == "codingame" => self.proto = Protocol::Codingame,
            "proto" => return Err("the protocols are ugi and codingame"),
            "builtin" if value == "random" || Search::named(value).is_some() => {
                self.builtin = Some(value.into())
            }
            "builtin" => return Err("the built-in players are alphabeta, mcts and random"),
            "tc" => {
                let (base, increment) = value.split_once('+').unwrap_or((value, "0"));
                self.clock_ms = Some((milliseconds(base, 1)?, milliseconds(increment, 0)?));
            }
            "st" => self.move_time_ms = Some(milliseconds(value, 1)?),
            "nodes" => self.nodes = Some(whole()?),
            "depth" => self.depth = Some(whole()?),
            "timemargin" => self.margin_ms = Some(whole()?.min(1 << 32)),
            "timeout" => self.timeout_ms = Some(milliseconds(value, 1)?),
            _ => {
                let known = "the keys are cmd, builtin, name, args, dir, proto, tc, st, nodes, depth, timemargin, timeout and option.NAME";
                self.options.insert(key.strip_prefix("option.").ok_or(known)?.into(), value.into());
            }
        }
        Ok(())
    }

    pub fn is_codingame(&self) -> bool {
        self.cmd.is_some() && self.proto == Protocol::Codingame
    }

    /// The value given for an option, whatever the case of its name.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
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

fn milliseconds(seconds: &str, least: u64) -> Result<u64, &'static str> {
    let milliseconds = seconds.parse().map_or(f64::NAN, |seconds: f64| (seconds * 1000.0).round());
    let is_sound = (least as f64..=1e9).contains(&milliseconds);
    is_sound
        .then_some(milliseconds as u64)
        .ok_or("give seconds from 0.001 to 1000000, as in st=0.1 or tc=10+0.1")
}
