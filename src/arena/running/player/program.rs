//! Which file a bot's command means, and whether that file has changed.

use std::{
    env,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::config::PlayerConfig;

/// The program that `cmd=` names. It is looked for in the bot's folder first; then a path is taken
/// from the runner's folder, and a bare name from the PATH.
pub(crate) fn locate(config: &PlayerConfig) -> io::Result<PathBuf> {
    let command = Path::new(config.cmd.as_deref().unwrap_or_default());
    let within = |folder: &Path| {
        let path = folder.join(command);
        let mut spellings = [path.clone(), path.with_extension(env::consts::EXE_EXTENSION)];
        if path.extension().is_some() {
            spellings[1] = path;
        }
        spellings.into_iter().find(|path| path.is_file())
    };
    match config.dir.as_deref().and_then(|dir| within(Path::new(dir))) {
        Some(inside) => std::path::absolute(inside),
        None if command.components().count() > 1 => std::path::absolute(command),
        None => Ok(command.into()),
    }
}

/// A checksum of a player's program, and of any file that its arguments or options name.
pub(crate) fn checksum(config: &PlayerConfig) -> String {
    let program = match config.builtin.as_deref() {
        Some("random") => None,
        Some(_) => env::current_exe().ok(),
        None => locate(config).ok().and_then(|program| on_path(&program)),
    };
    let folder = Path::new(config.dir.as_deref().unwrap_or(""));
    let named = config.args.iter().chain(config.options.values()).map(|word| folder.join(word));

    let mut hasher = crc32fast::Hasher::new();
    let files = program.into_iter().chain(named).filter(|path| path.is_file());
    for mut file in files.flat_map(File::open) {
        let mut buffer = [0; 1 << 16];
        while let Ok(count @ 1..) = file.read(&mut buffer) {
            hasher.update(&buffer[..count]);
        }
    }
    format!("{:08x}", hasher.finalize())
}

/// The file that the system would run for what [`locate`] gave.
pub(crate) fn on_path(program: &Path) -> Option<PathBuf> {
    if program.is_absolute() {
        return Some(program.into());
    }
    let mut folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).collect();
    folders.retain(|folder| folder.join(program).is_file());
    folders.first().map(|folder| folder.join(program))
}

/// Whether `program` lies in a folder of the PATH.
pub(crate) fn is_installed(program: &Path) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| program.parent() == Some(&folder))
}
