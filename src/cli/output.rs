//! The pictures, pages and suites that commands write beside their text.

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::files::whole;

/// How a picture, a page and a suite begin.
pub(super) const SVG: &str = "<svg";
pub(super) const HTML: &str = "<!do";
pub(super) const SUITE: &str = r#"{"format":"ninefold-suite""#;

/// A file to be written whole. It may replace one of its own kind, but no other.
pub(super) struct Output<'a> {
    path: Option<&'a Path>,
    /// How files of that kind begin.
    start: &'static str,
}

impl<'a> Output<'a> {
    /// A file that may not be wanted.
    pub fn new(path: &'a Option<PathBuf>, start: &'static str) -> Self {
        Self { path: path.as_deref(), start }
    }

    /// Fails now, before a long run, if it is plain that the file could not be written after it.
    pub fn checked(self) -> anyhow::Result<Self> {
        let Some(path) = self.path else { return Ok(self) };
        let found =
            if path.is_file() { whole::read(path, self.start.len() as u64)? } else { Vec::new() };
        let name = path.display();
        anyhow::ensure!(
            !path.is_dir() && (found.is_empty() || found == self.start.as_bytes()),
            "{name} exists and is another kind of file, so it was left alone"
        );
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        anyhow::ensure!(
            folder.is_none_or(Path::is_dir),
            "cannot write {name}: there is no such folder"
        );
        Ok(self)
    }

    pub const fn is_wanted(&self) -> bool {
        self.path.is_some()
    }

    pub fn write(self, contents: impl FnOnce() -> String) -> anyhow::Result<()> {
        let Some(path) = self.checked()?.path else { return Ok(()) };
        std::fs::write(path, contents()).with_context(|| format!("cannot write {}", path.display()))
    }
}
