//! A league's own copy of a bot, which later builds cannot change.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::{
    arena::running::player::{config::PlayerConfig, program},
    files::{FileError, FileName},
};

/// The most that a bot's `dir=` may hold.
const MAX_MEGABYTES: u64 = 256;

/// Copies a bot into `folder` of the league at `root`, and returns how the copy is run.
///
/// The copy is the bot's `dir=` if it has one, any file that its arguments or options name, and
/// its program, unless that is an installed interpreter that is given a file.
pub(super) fn keep(
    mut config: PlayerConfig,
    root: &Path,
    folder: &str,
) -> Result<PlayerConfig, FileError> {
    let target = root.join(folder);
    let failed = |error: io::Error| FileName::of(&target).error(error);
    // No entered bot has this folder, so what is there was left by an entry that was cut short.
    let _ = fs::remove_dir_all(&target);
    fs::create_dir_all(&target).map_err(failed)?;

    let home = PathBuf::from(config.dir.as_deref().unwrap_or("."));
    if config.dir.is_some() {
        let league = fs::canonicalize(root).map_err(failed)?;
        copy_folder(&home, &target, &league, &mut (MAX_MEGABYTES << 20))
            .map_err(|error| FileName::of(&home).error(error))?;
    }
    let program =
        config.cmd.as_ref().and_then(|_| program::on_path(&program::locate(&config).ok()?));
    let has_dir = config.dir.is_some();
    let is_copied = |path: &str| has_dir && Path::new(path).is_relative() && !path.contains("..");
    let has_script = config.args.iter().any(|word| home.join(word).is_file());
    for word in config.args.iter_mut().chain(config.options.values_mut()) {
        let source = home.join(&word);
        if source.is_file() && !(is_copied(word) && target.join(&word).is_file()) {
            *word = copy_file(&source, &target)?;
        }
    }
    match program.filter(|program| program.is_file()) {
        Some(program) if has_script && program::is_installed(&program) => {}
        Some(program) if has_script && is_in_virtual_environment(&program) => {
            config.cmd = Some(program.display().to_string());
        }
        Some(_)
            if config
                .cmd
                .as_deref()
                .is_some_and(|cmd| is_copied(cmd) && target.join(cmd).is_file()) => {}
        Some(program) => config.cmd = Some(format!("./{}", copy_file(&program, &target)?)),
        None => {}
    }
    Ok(PlayerConfig { dir: Some(folder.into()), ..config })
}

/// Whether `program` is a Python that finds its packages by where it lies.
fn is_in_virtual_environment(program: &Path) -> bool {
    program.ancestors().nth(2).is_some_and(|folder| folder.join("pyvenv.cfg").is_file())
}

/// The bot that [`keep`] returned, as it is run from the present folder.
pub(super) fn runnable(config: &PlayerConfig, root: &Path) -> PlayerConfig {
    let folder = root.join(config.dir.as_deref().unwrap_or_default());
    let mut config = PlayerConfig { dir: Some(folder.display().to_string()), ..config.clone() };
    // A built-in player has no folder of its own to run in.
    for value in config.options.values_mut().filter(|_| config.builtin.is_some()) {
        if folder.join(&value).is_file() {
            *value = folder.join(&value).display().to_string();
        }
    }
    config
}

/// Returns the copy's name, which is the original's unless another file has that.
fn copy_file(source: &Path, folder: &Path) -> Result<String, FileError> {
    let failed = |error: io::Error| FileName::of(source).error(error);
    let bytes = fs::read(source).map_err(failed)?;
    let mut name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
    while fs::read(folder.join(&name)).is_ok_and(|other| other != bytes) {
        name.insert(0, '_');
    }
    fs::copy(source, folder.join(&name)).map_err(failed)?;
    Ok(name)
}

/// Copies all but hidden folders and the `league` itself, while there is `room` in bytes.
fn copy_folder(source: &Path, target: &Path, league: &Path, room: &mut u64) -> io::Result<()> {
    fs::create_dir_all(target)?;
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        let path = entry.path();
        let copy = target.join(entry.file_name());
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if path.is_file() {
            *room = room.checked_sub(path.metadata()?.len()).ok_or_else(|| {
                io::Error::other(format!("a bot's folder may hold up to {MAX_MEGABYTES} MB"))
            })?;
            fs::copy(path, copy)?;
        } else if entry.file_type()?.is_dir()
            && !is_hidden
            && !fs::canonicalize(&path)?.starts_with(league)
        {
            copy_folder(&path, &copy, league, room)?;
        }
    }
    Ok(())
}
