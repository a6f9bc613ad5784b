//! The list of what is to be copied, which is whole and within its limits before anything is.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
};

use crate::{
    arena::running::player::mentions,
    files::{FileError, FileName, copy},
};

/// The most that one bot's copy may hold.
const MAX_MEGABYTES: u64 = 256;
const MAX_FILES: usize = 100_000;
/// The folder of a copy for what came from outside the bot's own.
const OUTSIDE: &str = "_outside";

pub(super) struct Manifest {
    /// The folder that the bot runs in, as it was given.
    home: PathBuf,
    real_home: PathBuf,
    real_league: PathBuf,
    /// The original of each path in the copy. A folder sorts before what it holds.
    originals: BTreeMap<PathBuf, PathBuf>,
    /// Files that were neighbours outside the bot's folder stay so, in a numbered folder for each.
    outside: Vec<PathBuf>,
    bytes: u64,
}

fn real(path: &Path) -> Result<PathBuf, FileError> {
    path.canonicalize().map_err(|error| FileName::of(path).error(error))
}

/// Whether `text` already is the relative path `place`.
pub(super) fn is_spelled(place: &Path, text: &str) -> bool {
    steps(place).eq(steps(Path::new(text)))
}

fn steps(path: &Path) -> impl Iterator<Item = Component<'_>> {
    path.components().filter(|step| *step != Component::CurDir)
}

impl Manifest {
    pub fn new(home: &Path, league: &Path) -> Result<Self, FileError> {
        Ok(Self {
            home: home.into(),
            real_home: real(home)?,
            real_league: real(league)?,
            originals: BTreeMap::new(),
            outside: Vec::new(),
            bytes: 0,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.originals.is_empty()
    }

    pub fn has(&self, path: &Path) -> bool {
        self.place_at_home(path).is_some_and(|place| self.originals.contains_key(&place))
    }

    /// Whether `path` is hidden or leads to what is, or into it, on the way from the bot's folder.
    pub fn is_hidden(&self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_default();
        let shared = real.iter().zip(&self.real_home).take_while(|(own, homes)| own == homes);
        let way_down = real.iter().skip(shared.count());
        real != self.real_home && way_down.chain(path.file_name()).any(mentions::is_hidden)
    }

    /// Lists all of the bot's folder.
    pub fn add_home(&mut self) -> Result<(), FileError> {
        let home = self.home.clone();
        self.add_folder(&home, Path::new(""), |_| true)
    }

    /// Lists a file or a folder, and gives its path in the copy. A file that is too large has none.
    pub fn add(&mut self, path: &Path) -> Result<Option<PathBuf>, FileError> {
        if real(path)? == self.real_home {
            // That is a class path, and no leave to copy all that the user keeps here.
            let is_java = |path: &Path| mentions::has_extension(path, &["class", "jar"]);
            self.add_folder(path, Path::new(""), is_java)?;
            return Ok(Some(".".into()));
        }
        let place = self.place_at_home(path).unwrap_or_else(|| self.place_outside(path));
        if path.is_dir() {
            self.add_folder(path, &place, |_| true)?;
        } else if !self.list(path, &place) {
            let name = path.display();
            log::warn!("{name} does not fit in {MAX_MEGABYTES} MB, so it is used where it lies");
            return Ok(None);
        }
        Ok(Some(place))
    }

    /// The way from the bot's folder to `path`, if there is one that only leads down, in plain sight.
    fn place_at_home(&self, path: &Path) -> Option<PathBuf> {
        let below = |path: &Path, home: &Path| {
            let place: PathBuf = steps(path.strip_prefix(home).ok()?).collect();
            // `..` begins with a dot too.
            (!place.iter().any(mentions::is_hidden)).then_some(place)
        };
        let settled = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        below(path, &self.home)
            .or_else(|| below(path, &self.real_home))
            .or_else(|| below(&settled()?, &self.real_home))
    }

    fn place_outside(&mut self, path: &Path) -> PathBuf {
        let parent = path.parent().unwrap_or(path);
        let index = self.outside.iter().position(|known| known == parent).unwrap_or_else(|| {
            self.outside.push(parent.into());
            self.outside.len() - 1
        });
        let name = path.file_name().unwrap_or("folder".as_ref());
        Path::new(OUTSIDE).join((index + 1).to_string()).join(name)
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        place: &Path,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<(), FileError> {
        let real_folder = real(folder)?;
        let contents = mentions::contents(folder, |path| self.belongs(path, &real_folder));
        let paths = contents.map(|entry| entry.into_path()).take(MAX_FILES + 1);
        let paths: Vec<PathBuf> = paths.collect();
        let fits = paths.len() <= MAX_FILES
            && self.list(folder, place)
            && paths.iter().filter(|path| wanted(path)).all(|path| {
                self.list(path, &place.join(path.strip_prefix(folder).unwrap_or(path)))
            });
        let limit = format!("a bot may have up to {MAX_MEGABYTES} MB, in {MAX_FILES} files");
        if fits { Ok(()) } else { Err(FileName::of(folder).error(limit)) }
    }

    /// Whether `path`, found in `real_folder`, is no secret, no link upwards and not the league's.
    fn belongs(&self, path: &Path, real_folder: &Path) -> bool {
        let Ok(real) = path.canonicalize() else { return false };
        let is_leagues = ["", "bots", "games.jsonl", "league.json"]
            .iter()
            .any(|name| real == self.real_league.join(name));
        !is_leagues && !real_folder.starts_with(&real) && !self.is_hidden(path)
    }

    /// False if there is no room for it.
    fn list(&mut self, original: &Path, place: &Path) -> bool {
        if self.originals.contains_key(place) {
            return true;
        }
        let file = original.metadata().ok().filter(|file| file.is_file());
        let bytes = self.bytes + file.map_or(0, |file| file.len());
        let fits = bytes <= MAX_MEGABYTES << 20;
        if fits {
            self.bytes = bytes;
            self.originals.insert(place.into(), original.into());
        }
        fits
    }

    pub fn copy_to(&self, folder: &Path) -> Result<(), FileError> {
        // No entered bot has this folder, so what is there was left by an entry that was cut short.
        copy::discard(folder);
        for (place, original) in &self.originals {
            copy::copy(original, &folder.join(place))?;
        }
        copy::make_folder(folder)
    }
}
