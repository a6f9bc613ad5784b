//! The options that a bot declares in its handshake, and whether a setting fits them.

/// Each option's name, and the words after `type`.
#[derive(Default)]
pub(super) struct Declared(pub Vec<(String, String)>);

impl Declared {
    fn find(&self, name: &str) -> Option<&(String, String)> {
        let plain = |name: &str| name.replace(' ', "").to_lowercase();
        self.0.iter().find(|(own, _)| plain(own) == plain(name))
    }

    /// The bot's own spelling of an option, and the choices if it lists any.
    pub fn choices(&self, name: &str) -> Option<(&str, Vec<&str>)> {
        let (name, kind) = self.find(name)?;
        Some((name, kind.split(" var ").skip(1).map(str::trim).collect()))
    }

    /// Why the bot is unlikely to obey this setting, if it is.
    pub fn objection(&self, name: &str, value: &str) -> Option<String> {
        let Some((_, kind)) = self.find(name) else {
            return Some(format!("it declares no option {name}"));
        };
        let words: Vec<&str> = kind.split_whitespace().collect();
        let bound =
            |key: &str| words.windows(2).find(|pair| pair[0] == key)?[1].parse::<f64>().ok();
        let is_among = |choices: &[&str]| choices.iter().any(|own| own.eq_ignore_ascii_case(value));
        let (_, choices) = self.choices(name)?;
        let wanted = match *words.first()? {
            "spin" => {
                let range = bound("min").unwrap_or(f64::MIN)..=bound("max").unwrap_or(f64::MAX);
                let fits = value.parse().is_ok_and(|number: f64| range.contains(&number));
                let ends = bound("min").zip(bound("max"));
                (!fits).then(|| {
                    ends.map_or("a number".into(), |(min, max)| format!("from {min} to {max}"))
                })
            }
            "check" => (!is_among(&["true", "false"])).then(|| "true or false".into()),
            "combo" => (!choices.is_empty() && !is_among(&choices)).then(|| choices.join(" or ")),
            _ => None,
        };
        wanted.map(|wanted| format!("its option {name} must be {wanted}, not {value}"))
    }
}
