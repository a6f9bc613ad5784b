//! The files and folders that a player's arguments and options name, which it is taken to read.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::config::PlayerConfig;

/// What parts the paths in one word, as in a class path or a line for a shell.
const SEPARATORS: [char; 4] = [if cfg!(windows) { ';' } else { ':' }, ',', '=', ' '];

/// A file or a folder that exists, and where it is named.
pub(crate) struct Mention {
    /// As it is reached from the present folder.
    pub path: PathBuf,
    /// The place of its word among [`PlayerConfig::words`].
    pub word: usize,
    /// The part of that word that is the path. A module or a class is named by no path.
    pub span: Option<Range<usize>>,
}

/// All that `config` names, but for what it writes to.
pub(crate) fn mentions(config: &PlayerConfig) -> Vec<Mention> {
    let home = config.home();
    let mut found = Vec::new();
    for (word, (flag, text)) in flags(config).zip(config.words()).enumerate() {
        let own_flag = text.split_once('=').map(|(flag, _)| flag);
        let is_log = own_flag.or(flag).is_some_and(is_for_a_log) || text.ends_with(".log");
        let is_option = |name: &str| flag.is_some_and(|option| option.eq_ignore_ascii_case(name));
        let is_our_file = is_option("EvalFile") || is_option("BookFile");
        if is_log || config.builtin.is_some() && !is_our_file {
            continue;
        }
        let is_named = |span: &Range<usize>| {
            let name = &text[span.clone()];
            let path = home.join(name);
            // A bare word is more often a command than the folder that happens to share its name.
            let is_path = own_flag.or(flag).is_some() || name.contains(['/', '\\']);
            let is_folder = is_path && is_own_folder(&path, home);
            !name.is_empty() && (path.is_file() || is_folder)
        };
        let spans = readings(text).into_iter().find(|spans| spans.iter().any(is_named));
        let Some(spans) = spans else {
            found.extend(module(home, flag, text).map(|path| Mention { path, word, span: None }));
            continue;
        };
        for span in spans.into_iter().filter(is_named) {
            found.push(Mention { path: home.join(&text[span.clone()]), word, span: Some(span) });
        }
    }
    found.retain(|mention| !config.writes.iter().any(|name| home.join(name) == mention.path));
    found
}

/// For each word, the flag before it or the option that it is the value of.
fn flags(config: &PlayerConfig) -> impl Iterator<Item = Option<&str>> {
    let is_flag = |word: &&str| word.starts_with('-') && !word.contains('=');
    let earlier = config.args.iter().map(move |word| Some(word.as_str()).filter(is_flag));
    let options = config.options.keys().map(|name| Some(name.as_str()));
    [None].into_iter().chain(earlier).take(config.args.len()).chain(options)
}

/// As `--log-file` and UCI's `Debug Log File` are.
fn is_for_a_log(flag: &str) -> bool {
    let flag = flag.to_lowercase();
    let mut words = flag.split(|letter: char| !letter.is_alphanumeric());
    words.any(|word| ["log", "logs", "logfile", "logdir"].contains(&word))
}

/// The ways to read paths in a word, likeliest first: all of it, its value, or a list.
fn readings(word: &str) -> [Vec<Range<usize>>; 3] {
    // `lib/*` is how a class path names the archives in a folder.
    let span = |start: usize, text: &str| start..start + text.trim_end_matches('*').len();
    let start = word.find('=').map_or(0, |sign| sign + 1);
    let mut next = start;
    let list = word[start..].split(SEPARATORS).map(|part| {
        let own = span(next, part);
        next += part.len() + 1;
        own
    });
    [vec![span(0, word)], vec![span(start, &word[start..])], list.collect()]
}

/// Whether `path` is a folder, and neither one that holds the bot's `home` nor one like `/tmp`.
fn is_own_folder(path: &Path, home: &Path) -> bool {
    let (Ok(path), Ok(home)) = (path.canonicalize(), home.canonicalize()) else { return false };
    let is_scratch = std::env::temp_dir().canonicalize().is_ok_and(|scratch| scratch == path);
    path.is_dir() && (path == home || !(home.starts_with(&path) || is_scratch))
}

/// What holds the module of `python -m bot.main`, or the class of `java bot.Main`.
fn module(home: &Path, flag: Option<&str>, name: &str) -> Option<PathBuf> {
    if flag == Some("-m") {
        let package = home.join(name.split('.').next().filter(|first| !first.is_empty())?);
        return [package.with_extension("py"), package].into_iter().find(|path| path.exists());
    }
    let class = home.join(name.replace('.', "/")).with_extension("class");
    class.is_file().then(|| home.into())
}

pub(crate) fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether `folder` is a Python with its packages, which works only where it was made.
pub(crate) fn is_virtual_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file()
}

/// The folders and files in `folder` that are `wanted`, in a fixed order and through links. Those
/// that are hidden and virtual environments never are.
pub(crate) fn contents(
    folder: &Path,
    mut wanted: impl FnMut(&Path) -> bool,
) -> impl Iterator<Item = DirEntry> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(move |entry| {
        let is_plain = entry.file_type().is_file() || entry.file_type().is_dir();
        let is_barred = is_hidden(entry.file_name()) || is_virtual_environment(entry.path());
        is_plain && !is_barred && wanted(entry.path())
    });
    // A link that leads nowhere, or in a circle, is of no use to the bot either.
    entries.flatten()
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own == *extension))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_the_path_that_it_stands_for_in_any_word() {
        let home = Path::new(env!("CARGO_MANIFEST_DIR"));
        let parts = ["Cargo.toml", "src", "tests/*", "=", ":", " ", "--x", "é", "*", "/", ".", ""];
        let mut rng = fastrand::Rng::with_seed(1);
        let mut count = 0;
        for _ in 0..3000 {
            let mut word =
                || (0..rng.usize(..5)).map(|_| parts[rng.usize(..parts.len())]).collect();
            let dir = Some(home.display().to_string());
            let config = PlayerConfig { args: vec![word(), word()], dir, ..Default::default() };
            for Mention { path, word, span } in mentions(&config) {
                assert!(path.exists() && path != Path::new("/"), "{:?}", config.args);
                assert_eq!(home.join(&config.args[word][span.unwrap()]), path);
                count += 1;
            }
        }
        assert!(count > 300, "{count}");
    }
}
