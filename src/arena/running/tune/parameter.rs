//! One number that is being tuned.

use std::str::FromStr;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::{
    arena::{SettingError, running::player::config::PlayerConfig},
    notation::excerpt,
    search::Tuning,
};

/// The two bots of a round are two steps apart, which for a whole number must be at least 1.
const LEAST_WHOLE_STEP: f64 = 0.5;
/// The step, unless one is given, is the range divided by this.
const STEPS_IN_A_RANGE: f64 = 12.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parameter {
    pub name: String,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// How far to each side the last games try it.
    pub step: f64,
    pub is_whole: bool,
}

impl Parameter {
    /// A value as it is reported: a whole number, or one with no more digits than mean anything.
    pub fn rounded(&self, value: f64) -> f64 {
        let digits = if self.is_whole { 0.0 } else { (2.0 - self.step.log10().floor()).max(0.0) };
        let scale = 10_f64.powf(digits);
        ((value * scale).round() / scale).clamp(self.min, self.max) + 0.0
    }

    /// Gives the bot this value. Between two whole numbers, the nearer is the likelier.
    pub(super) fn apply(&self, value: f64, config: &mut PlayerConfig, rng: &mut Rng) {
        let dither = if self.is_whole { rng.f64() - 0.5 } else { 0.0 };
        let text = self.rounded(value + dither).to_string();
        let placeholder = format!("{{{}}}", self.name);
        if config.args.iter().any(|word| word.contains(&placeholder)) {
            config.args.iter_mut().for_each(|word| *word = word.replace(&placeholder, &text));
        } else {
            config.options.retain(|name, _| !name.eq_ignore_ascii_case(&self.name));
            config.options.insert(self.name.clone(), text);
        }
    }

    /// One of Ninefold's own constants, with the range and the step of its table.
    fn of_ninefold(name: &str) -> Option<Self> {
        let tunable = Tuning::find(name)?;
        Some(Self {
            name: tunable.name.into(),
            start: tunable.default.into(),
            min: tunable.min.into(),
            max: tunable.max.into(),
            step: tunable.step.into(),
            is_whole: true,
        })
    }

    fn from_numbers(name: &str, numbers: &str) -> Result<Self, &'static str> {
        const FORM: &str = "the form is NAME=START,MIN,MAX or NAME=START,MIN,MAX,STEP";
        let number = |word: &str| word.trim().parse().ok().filter(|n: &f64| n.abs() < 1e15);
        let all: Vec<f64> = numbers.split(',').map(number).collect::<Option<_>>().ok_or(FORM)?;
        let (&[start, min, max], rest @ ([] | [_])) = all.split_first_chunk().ok_or(FORM)? else {
            return Err(FORM);
        };
        let is_whole = numbers.split(',').take(3).all(|word| word.trim().parse::<i64>().is_ok());
        let usual =
            ((max - min) / STEPS_IN_A_RANGE).max(if is_whole { LEAST_WHOLE_STEP } else { 0.0 });
        match rest.first().copied().unwrap_or(usual) {
            _ if name.is_empty() || name.contains(char::is_control) => Err(FORM),
            _ if min >= max => Err("MIN must be less than MAX"),
            _ if !(min..=max).contains(&start) => Err("START must be from MIN to MAX"),
            ..1e-12 => Err("STEP must be above 0"),
            ..LEAST_WHOLE_STEP if is_whole => Err(
                "STEP must be at least 0.5 for a whole number; for a fraction, write START with a decimal point",
            ),
            step => Ok(Self { name: name.into(), start, min, max, step, is_whole }),
        }
    }
}

impl FromStr for Parameter {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let (name, numbers) = text.split_once('=').unwrap_or((text, ""));
        let own = Self::of_ninefold(name).filter(|_| numbers.is_empty());
        own.map_or_else(|| Self::from_numbers(name, numbers), Ok)
            .map_err(|why| SettingError::new(format!("{}: {why}", excerpt(text))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_is_accepted_gives_values_within_its_range() {
        let mut rng = Rng::with_seed(2);
        let mut accepted = 0;
        for _ in 0..20_000 {
            let words = ["0", "7", "-3", "0.25", "1e3", "nan", "inf", "", "x", "1e-300"];
            let numbers: Vec<_> = (0..rng.usize(2..6)).map(|_| words[rng.usize(..10)]).collect();
            let Ok(parameter) = format!("a={}", numbers.join(",")).parse::<Parameter>() else {
                continue;
            };
            let mut config = PlayerConfig::default();
            parameter.apply(parameter.start + parameter.step, &mut config, &mut rng);
            let value: f64 = config.options["a"].parse().unwrap();
            assert!((parameter.min..=parameter.max).contains(&value), "{parameter:?}");
            assert!(!parameter.is_whole || value.fract() == 0.0);
            accepted += 1;
        }
        assert!(accepted > 50);
    }
}
