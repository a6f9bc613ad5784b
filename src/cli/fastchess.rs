//! Turning a command line that was written for fastchess into one of ours.

use std::ffi::OsString;

/// Flags for what this game or this runner does not have, such as adjudication.
const IGNORED: [&str; 24] = [
    "autosaveinterval",
    "check-mate-pvs",
    "config",
    "crc32",
    "debug",
    "draw",
    "epdout",
    "force-concurrency",
    "maxmoves",
    "output",
    "ping-ms",
    "resign",
    "scoreinterval",
    "show-latency",
    "startup-ms",
    "strict",
    "tb",
    "tbadjudicate",
    "tbignore50",
    "tbpieces",
    "ucinewgame-ms",
    "use-affinity",
    "variant",
    "wait",
];

/// The name of a flag that has one dash or two.
fn flag_name(word: &OsString) -> Option<&str> {
    let word = word.to_str()?.strip_prefix('-')?;
    let name = word.strip_prefix('-').unwrap_or(word);
    let is_name = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    let is_long = name.len() > 1 && name.starts_with(|c: char| c.is_ascii_lowercase());
    (is_long && name.bytes().all(is_name)).then_some(name)
}

/// Gives each flag the two dashes that clap needs, and drops the ignored ones with their values.
pub(super) fn translate(words: Vec<OsString>) -> Vec<OsString> {
    let mut translated = Vec::new();
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next() {
        match flag_name(&word) {
            Some(name) if IGNORED.contains(&name) => {
                super::terminal::note(format_args!(
                    "note: -{name} has no meaning here, and is ignored"
                ));
                while words.next_if(|word| !word.as_encoded_bytes().starts_with(b"-")).is_some() {}
            }
            Some(name) => translated.push(format!("--{name}").into()),
            None => translated.push(word),
        }
    }
    translated
}

/// The path among the words of `-pgnout` or `-log`. The others choose what only chess has.
pub(super) fn path(words: &[String]) -> Option<&str> {
    let named = words.iter().find_map(|word| word.strip_prefix("file="));
    let is_setting = |word: &&String| {
        words.len() > 1 && word.contains('=')
            || word.starts_with("notation=")
            || word.starts_with("level=")
    };
    named.or_else(|| words.iter().find(|word| !is_setting(word)).map(String::as_str))
}
