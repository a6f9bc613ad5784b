//! Keeping two runs from writing to one place. A lock ends with its process, however that ends.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io,
    path::{Path, PathBuf},
};

use super::{FileError, FileName, Refusal};

/// Locks `file`. Some network file systems have no locks, which is no reason to refuse to run.
pub(super) fn claim(file: &File, name: &FileName) -> Result<(), FileError> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(name.error(Refusal::InUse)),
        Err(TryLockError::Error(_)) | Ok(()) => Ok(()),
    }
}

/// On Windows a lock would keep readers out too, so there a file is opened for one writer instead.
pub(super) fn deny_other_writers(options: &mut OpenOptions) -> &mut OpenOptions {
    #[cfg(windows)]
    {
        const FILE_SHARE_READ: u32 = 1;
        std::os::windows::fs::OpenOptionsExt::share_mode(options, FILE_SHARE_READ);
    }
    options
}

/// Whether opening a file failed for that reason.
pub(super) fn is_denied(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// A claim on a folder, or on a file that is replaced whole. It is a file of its own while it lasts.
pub(crate) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// Claims the file `path`, which need not exist yet.
    pub fn file(path: &Path) -> Result<Self, FileError> {
        Self::new(super::whole::with_suffix(path, ".lock"), &FileName::of(path))
    }

    /// Claims the folder `path`, and makes it if it is missing.
    pub fn folder(path: &Path) -> Result<Self, FileError> {
        let name = FileName::of(path);
        fs::create_dir_all(path).map_err(|error| name.error(error))?;
        Self::new(path.join(".lock"), &name)
    }

    fn new(path: PathBuf, name: &FileName) -> Result<Self, FileError> {
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(|error| name.error(Refusal::Write(error)))?;
        // Ours are empty, and one that is not must not be removed.
        if file.metadata().is_ok_and(|file| file.len() > 0) {
            return Err(FileName::of(&path).error(Refusal::Foreign));
        }
        claim(&file, name)?;
        // Its last holder may have removed it between the opening and the claim.
        if !path.exists() {
            return Err(name.error(Refusal::InUse));
        }
        Ok(Self { path, _file: file })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
