//! Which file a bot's command means, and whether a player has changed.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use crc32fast::Hasher;

use super::{
    builtin,
    config::PlayerConfig,
    mentions::{self, Mention},
};

/// The files of a named folder that are a part of the program. The others may be its output.
const CODE: [&str; 4] = ["class", "jar", "js", "py"];
/// The most files and folders that are looked at within one that is named.
const MAX_ENTRIES: usize = 100_000;

/// The program that `cmd=` names. It is looked for in the bot's folder first; then a path is taken
/// from the runner's folder, and a bare name from the PATH.
pub(crate) fn locate(config: &PlayerConfig) -> io::Result<PathBuf> {
    let command = Path::new(config.cmd.as_deref().unwrap_or_default());
    let within = config.dir.as_deref().map(|dir| Path::new(dir).join(command));
    let mut places = within.into_iter().chain([command.into()]);
    // For what cannot be run, the system's own attempt gives the best reason.
    let found = places.find_map(|path| which::which(&path).ok().or(as_file(path)));
    std::path::absolute(found.ok_or(io::Error::new(io::ErrorKind::NotFound, "no such program"))?)
}

fn as_file(path: PathBuf) -> Option<PathBuf> {
    (path.components().count() > 1 && path.is_file()).then_some(path)
}

/// What tells a player from one that plays otherwise. Two are held together by [`compare`].
///
/// It has two parts, with `+` between. The first, which is all that older files have, is a CRC of the
/// program and of each file that a whole word names. The second is a hash of those and of whatever
/// else the words name. A built-in player has only the second, which is of its play too: its program
/// may be Python, or another build that plays alike.
pub(crate) fn checksum(config: &PlayerConfig) -> String {
    let words: Vec<&String> = config.words().collect();
    let is_whole = |mention: &Mention| {
        mention.span == Some(0..words[mention.word].len()) && mention.path.is_file()
    };
    let (whole, others): (Vec<_>, Vec<_>) =
        mentions::mentions(config).into_iter().partition(is_whole);
    let whole = whole.into_iter().map(|mention| mention.path);
    let others = others.into_iter().flat_map(|own| code(own.path));

    if let Some(signature) = builtin::signature(config) {
        return format!("+{:016x}", fnv(signature, whole.chain(others)));
    }
    let main: Vec<PathBuf> = locate(config).into_iter().chain(whole).collect();
    let mut crc = Hasher::new();
    read_all(main.clone(), |bytes| crc.update(bytes));
    format!("{:08x}+{:016x}", crc.finalize(), fnv(0, main.into_iter().chain(others)))
}

/// A file itself, or the code in a folder.
fn code(path: PathBuf) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path];
    }
    let all = mentions::contents(&path, |_| true).take(MAX_ENTRIES).map(|entry| entry.into_path());
    all.filter(|path| mentions::has_extension(path, &CODE)).collect()
}

/// FNV-1a. A CRC would not do: files that end in their own, as networks do, all have the same.
fn fnv(seed: u32, files: impl IntoIterator<Item = PathBuf>) -> u64 {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let mut hash = 0xcbf2_9ce4_8422_2325 ^ u64::from(seed);
    read_all(files, |bytes| hash = bytes.iter().fold(hash, mix));
    hash
}

fn read_all(files: impl IntoIterator<Item = PathBuf>, mut take: impl FnMut(&[u8])) {
    let mut buffer = vec![0; 1 << 16];
    for mut file in files.into_iter().flat_map(File::open) {
        while let Ok(count @ 1..) = file.read(&mut buffer) {
            take(&buffer[..count]);
        }
    }
}

/// What two checksums say of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    Same,
    Changed,
    /// They have no part in common, as when one was stored without the second.
    Unknown,
}

/// Compares the parts that both checksums have.
pub(crate) fn compare(a: &str, b: &str) -> Likeness {
    let pairs = a.split('+').zip(b.split('+')).filter(|(a, b)| !a.is_empty() && !b.is_empty());
    match pairs.map(|(a, b)| a == b).min() {
        Some(true) => Likeness::Same,
        Some(false) => Likeness::Changed,
        None => Likeness::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::{Likeness::*, *};
    use crate::eval::Network;

    #[test]
    fn two_networks_of_one_size_are_two_programs() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("net");
        let mut other = Network::embedded();
        other.draws.reverse();
        for words in [["builtin=alphabeta"], ["cmd=./missing"]] {
            let option = format!("option.EvalFile={}", path.display());
            let config = PlayerConfig::read(&[option], &words.map(String::from)).unwrap();
            let [a, b] = [Network::embedded(), other.clone()].map(|network| {
                std::fs::write(&path, network.to_bytes()).unwrap();
                checksum(&config)
            });
            assert_eq!(compare(&a, &b), Changed, "{words:?}");
        }
    }

    #[test]
    fn only_the_parts_that_both_checksums_have_are_compared() {
        for (a, b, likeness) in [
            ("1", "1+2", Same),
            ("1", "3+2", Changed),
            ("1+2", "1+3", Changed),
            ("+2", "+2", Same),
            ("+2", "+3", Changed),
            ("1", "+2", Unknown),
            ("", "1", Unknown),
        ] {
            assert_eq!([compare(a, b), compare(b, a)], [likeness; 2], "{a} {b}");
        }
    }
}
