//! Files that are read and written in one piece. A crash leaves the old one or the new, never a mix.

use std::{
    fs::{self, File, Permissions},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::{FileError, FileName, Refusal, durable};
use crate::{engine::Engine, eval::Network};

/// `a.nnue` and `.lock` make `a.nnue.lock`.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.to_owned();
    path.as_mut_os_string().push(suffix);
    path
}

/// At most the first `limit` bytes of a file.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map_err(|error| FileName::of(path).error(error))?;
    Ok(bytes)
}

pub(crate) fn read_network(path: &Path) -> Result<Network, FileError> {
    let bytes = read(path, Network::MAX_BYTES)?;
    Network::from_bytes(&bytes).map_err(|error| FileName::of(path).error(error))
}

/// Makes `engine` evaluate with the network in a file.
pub(crate) fn load_network(engine: &mut Engine, path: &Path) -> Result<(), FileError> {
    engine.use_network(&read_network(path)?).map_err(|error| FileName::of(path).error(error))
}

/// Writes a file, in place of any that is there, which the caller knows to be ours. A link to the
/// old one, and its permissions, stay as they were.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let target = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let write = || {
        let permissions = fs::metadata(target).map(|old| old.permissions()).ok();
        if permissions.as_ref().is_some_and(Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        draft(target, bytes, permissions)?.persist(target)?;
        durable::sync_name(target)
    };
    write().map_err(|error| FileName::of(path).error(Refusal::Write(error)))
}

/// Writes a file, unless one is there.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let write = || {
        draft(path, bytes, None)?.persist_noclobber(path)?;
        durable::sync_name(path)
    };
    write().map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => FileName::of(path).error(Refusal::Exists),
        _ => FileName::of(path).error(Refusal::Write(error)),
    })
}

/// Removes a file that the caller knows to be ours, and of no more use.
pub(crate) fn remove(path: &Path) -> Result<(), FileError> {
    fs::remove_file(path).map_err(|error| FileName::of(path).error(error))
}

/// Makes a folder, and any that it lies in.
pub(crate) fn create_folder(path: &Path) -> Result<(), FileError> {
    fs::create_dir_all(path).map_err(|error| FileName::of(path).error(error))
}

/// A file beside `path` that holds `bytes`, safely on the disk.
fn draft(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<NamedTempFile> {
    let folder = durable::folder_of(path);
    // Made as any file is, so that it has the usual permissions and not a temporary file's.
    let mut draft =
        tempfile::Builder::new().suffix(".part").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file_mut().write_all(bytes)?;
    durable::sync(draft.as_file())?;
    Ok(draft)
}
