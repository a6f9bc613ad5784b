//! A book on the disk: reading one, and keeping one as it changes.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{FileError, FileName, Journal, Lock, OpenMode, whole};
use crate::{
    book::{Book, Graph},
    game::Rules,
};

/// A kill loses no more finished work than this.
const UNSAVED_WORK: Duration = Duration::from_millis(500);
/// A power cut loses this much more.
const SYNC_INTERVAL: Duration = Duration::from_secs(3);
/// The book is written anew once its changes have this many bytes, and an eighth of the rest's.
const LEAST_CHANGES: u64 = 1 << 20;

pub(crate) fn read(path: &Path) -> Result<Book, FileError> {
    let name = FileName::of(path);
    // Another kind of file is refused by its start, however long it is.
    if !fs::metadata(path).is_ok_and(|file| file.is_file()) {
        whole::read(path, 0)?;
        return Err(name.error("a book must be a plain file"));
    }
    Book::check_start(&whole::read(path, 64)?).map_err(|error| name.error(error))?;
    let bytes = fs::read(path).map_err(|error| name.error(error))?;
    Book::from_bytes(bytes).map_err(|error| name.error(error))
}

/// As [`read`], for a book that must be for `rules`.
pub(crate) fn read_for(path: &Path, rules: Rules) -> Result<Book, FileError> {
    let book = read(path)?;
    book.check_rules(rules).map_err(|error| FileName::of(path).error(error))?;
    Ok(book)
}

/// Whether there is anything at `path` that a new book would take the place of.
pub(crate) fn exists(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file() || file.len() > 0)
}

/// A book that one run is changing. Others can read it meanwhile.
pub(crate) struct BookFile {
    pub name: FileName,
    pub graph: Graph,
    path: PathBuf,
    /// Open while changes are added, but not while the file is replaced.
    journal: Option<Journal>,
    sorted_bytes: u64,
    whole_bytes: u64,
    unsaved: Duration,
    synced: Instant,
    _lock: Lock,
}

impl BookFile {
    /// Goes on with the book at `path`, or with an empty one if there is none yet.
    pub fn open(path: &Path, rules: Rules) -> Result<Self, FileError> {
        let name = FileName::of(path);
        let lock = Lock::file(&fs::canonicalize(path).unwrap_or_else(|_| path.into()))?;
        let book = exists(path).then(|| read_for(path, rules)).transpose()?;
        let graph = book.as_ref().map_or_else(|| Ok(Graph::new(rules)), Graph::of);
        let [sorted_bytes, whole_bytes] = book.as_ref().map_or([0; 2], Book::lengths);
        Ok(Self {
            graph: graph.map_err(|error| name.error(error))?,
            name,
            path: path.into(),
            journal: None,
            sorted_bytes,
            whole_bytes,
            unsaved: Duration::ZERO,
            synced: Instant::now(),
            _lock: lock,
        })
    }

    /// Says that the graph has gained the fruit of this much `work`, and saves it if that is due.
    pub fn keep(&mut self, work: Duration) -> Result<(), FileError> {
        self.unsaved += work;
        if self.sorted_bytes > 0 && self.unsaved < UNSAVED_WORK {
            return Ok(());
        }
        let changes = self.whole_bytes - self.sorted_bytes;
        if self.sorted_bytes == 0 || changes > LEAST_CHANGES.max(self.sorted_bytes / 8) {
            return self.rewrite();
        }
        self.append()
    }

    fn append(&mut self) -> Result<(), FileError> {
        self.unsaved = Duration::ZERO;
        let Some(changes) = self.graph.take_changes() else { return Ok(()) };
        let journal = match &mut self.journal {
            Some(journal) => journal,
            none => none.insert(Journal::open(&self.path, OpenMode::Resume)?),
        };
        journal.keep(self.whole_bytes)?;
        journal.append(&changes)?;
        self.whole_bytes = journal.len();
        if self.synced.elapsed() >= SYNC_INTERVAL {
            self.synced = Instant::now();
            journal.sync()?;
        }
        Ok(())
    }

    /// Writes the whole graph, sorted, in the place of the file.
    pub fn rewrite(&mut self) -> Result<(), FileError> {
        self.journal = None;
        let bytes = self.graph.to_bytes();
        whole::replace(&self.path, &bytes)?;
        self.graph.forget_changes();
        self.unsaved = Duration::ZERO;
        self.sorted_bytes = bytes.len() as u64;
        self.whole_bytes = self.sorted_bytes;
        Ok(())
    }

    /// Saves all, and gives the book as it now is.
    pub fn finish(mut self) -> Result<Book, FileError> {
        // A disk that has no room for a second copy may still have room for the last changes.
        if self.sorted_bytes > 0 {
            self.append()?;
        }
        if self.sorted_bytes == 0 || self.whole_bytes > self.sorted_bytes {
            self.rewrite()?;
        }
        read(&self.path)
    }
}
