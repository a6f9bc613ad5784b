//! Waiting until what was written would outlast a power cut.

use std::{fs::File, io, path::Path};

/// Some network shares refuse to be asked, which is no reason to refuse to run.
pub(super) fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if is_refusal(&error) { Ok(()) } else { Err(error) })
}

fn is_refusal(error: &io::Error) -> bool {
    let refusals = [libc::EINVAL, libc::ENOSYS, libc::ENOTSUP, libc::ENOTTY, libc::EOPNOTSUPP];
    cfg!(unix) && error.raw_os_error().is_some_and(|code| refusals.contains(&code))
}

/// The same for the name `path`, which is a part of its folder. Windows opens no folder, and
/// elsewhere one may be closed to reading.
pub(super) fn sync_name(path: &Path) -> io::Result<()> {
    File::open(folder_of(path)).map_or(Ok(()), |folder| sync(&folder))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_refuses_to_sync_is_no_fault() {
        let device = File::open("/dev/null").unwrap();
        assert!(device.sync_all().is_err() && sync(&device).is_ok());
        assert!(!is_refusal(&io::Error::from_raw_os_error(libc::ENOSPC)));
    }
}
