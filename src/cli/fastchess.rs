//! The spellings that `match` and `stats` share with fastchess: one dash, and `file=` for a path.

use std::{ffi::OsString, iter::Peekable};

/// The flags of adjudication and of affinity. A game here is short, and is always played out.
const IGNORED: [&str; 4] = ["draw", "resign", "maxmoves", "use-affinity"];
/// The flags whose path fastchess takes as `file=PATH`, among words that choose a style.
const WITH_FILE: [&str; 2] = ["pgnout", "log"];

/// The name of a flag that has one dash or two.
fn flag_name(word: &OsString) -> Option<&str> {
    let word = word.to_str()?.strip_prefix('-')?;
    let name = word.strip_prefix('-').unwrap_or(word);
    let is_name = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    let is_long = name.len() > 1 && name.starts_with(|c: char| c.is_ascii_lowercase());
    (is_long && name.bytes().all(is_name)).then_some(name)
}

/// The command line as clap takes it.
pub(super) fn translate(words: Vec<OsString>) -> Vec<OsString> {
    let mut translated = Vec::new();
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next() {
        match flag_name(&word) {
            Some(name) if IGNORED.contains(&name) => {
                values(&mut words);
                super::terminal::note(format_args!(
                    "note: -{name} has no meaning here, and is ignored"
                ));
            }
            Some(name) if WITH_FILE.contains(&name) => {
                let values = values(&mut words);
                let file = values.iter().find_map(|word| word.to_str()?.strip_prefix("file="));
                translated.push(format!("--{name}").into());
                translated.extend(file.map(|file| vec![file.into()]).unwrap_or(values));
            }
            Some(name) => translated.push(format!("--{name}").into()),
            None => translated.push(word),
        }
    }
    translated
}

/// Takes the words up to the next flag.
fn values(words: &mut Peekable<impl Iterator<Item = OsString>>) -> Vec<OsString> {
    std::iter::from_fn(|| words.next_if(|word| !word.as_encoded_bytes().starts_with(b"-")))
        .collect()
}
