//! Copies of other people's files, which nobody can read who could not read the original.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use tempfile::TempPath;

use super::{FileError, FileName, Refusal};

/// Copies a file to `target`, which must be new. Of a folder it makes an empty one.
pub(crate) fn copy(source: &Path, target: &Path) -> Result<(), FileError> {
    let failed = |error| FileName::of(target).error(Refusal::Write(error));
    if let Some(parent) = target.parent() {
        fs::create_dir_all(parent).map_err(failed)?;
    }
    if source.is_dir() {
        fs::create_dir(target).map_err(failed)?;
    } else {
        let mut original = File::open(source).map_err(|error| FileName::of(source).error(error))?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut copy = options.write(true).create_new(true).open(target).map_err(failed)?;
        io::copy(&mut original, &mut copy).map_err(failed)?;
    }
    #[cfg(unix)]
    restrict(source, target).map_err(failed)?;
    Ok(())
}

/// Gives `target` the permissions that `source` has in effect, where it lies.
#[cfg(unix)]
fn restrict(source: &Path, target: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let group = target.metadata()?.gid();
    // Whether the copy's group, and all others, have this right to a file or a folder.
    let audience = |file: &fs::Metadata, right: u32| {
        let others = file.mode() & right;
        let members = if file.gid() == group { file.mode() & right << 3 } else { others << 3 };
        members | others
    };
    let original = source.metadata()?;
    let mut shared = audience(&original, 0o7);
    for folder in source.canonicalize()?.ancestors().skip(1) {
        shared &= audience(&folder.metadata()?, 0o1) * 0o7;
    }
    let own = if original.is_dir() { 0o700 } else { original.mode() & 0o700 };
    fs::set_permissions(target, fs::Permissions::from_mode(own | shared))
}

/// Leaves `folder`, which holds only our own copies, missing.
pub(crate) fn discard(folder: &Path) {
    let _ = fs::remove_dir_all(folder);
}

/// Makes a folder for copies, unless it is there.
pub(crate) fn make_folder(folder: &Path) -> Result<(), FileError> {
    fs::create_dir_all(folder).map_err(|error| FileName::of(folder).error(Refusal::Write(error)))
}

/// A file that holds `text` for another program to read, until it is dropped.
pub(crate) fn temporary(text: &str, suffix: &str) -> io::Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix("ninefold-").suffix(suffix).tempfile()?;
    file.write_all(text.as_bytes())?;
    Ok(file.into_temp_path())
}
