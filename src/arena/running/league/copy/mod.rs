//! A league's own copy of a bot, which later builds cannot change.
//!
//! What cannot be copied is used where it lies, and the bot's checksum covers it: an interpreter, a
//! hidden file, and a file that is too large.

mod manifest;
mod trial;

use std::{
    env,
    path::{self, Path},
};

use self::manifest::Manifest;
pub(super) use self::trial::try_out;
use crate::{
    arena::running::player::{config::PlayerConfig, mentions, program},
    files::{FileError, FileName},
};

/// Programs that run other programs, and that need the rest of their own installation.
const INTERPRETERS: &str = "bash bun cargo dart dash deno docker dotnet elixir env go groovy java \
    julia kotlin lua luajit mono nice node nodejs npm npx ocaml perl php podman poetry pwsh py pypy \
    python racket Rscript ruby scala sh ssh swift taskset timeout uv wasmtime wine zsh";

/// Copies a bot into `folder` of the league at `root`, and returns how the copy is run.
///
/// The copy is the bot's `dir=` if it has one, its program, and what its words name.
pub(super) fn keep(
    mut config: PlayerConfig,
    root: &Path,
    folder: &str,
) -> Result<PlayerConfig, FileError> {
    let mut manifest = Manifest::new(config.home(), root)?;
    if config.dir.is_some() {
        manifest.add_home()?;
    }
    let mentions = mentions::mentions(&config);
    let program = program::locate(&config).ok();
    if let Some(program) = &program {
        let command = keep_program(&config, program, !mentions.is_empty(), &mut manifest)?;
        config.cmd = Some(command);
    }

    let mut words: Vec<&mut String> = config.words_mut().collect();
    // From the right, so that a new path moves none that is still to come.
    for mention in mentions.into_iter().rev() {
        let may_go = !is_interpreter(&mention.path) && !manifest.is_hidden(&mention.path);
        let copy = if may_go { manifest.add(&mention.path)? } else { None };
        let Some(span) = mention.span else { continue };
        let word = &mut words[mention.word];
        let old = &word[span.clone()];
        let new = match copy {
            Some(copy) if manifest::is_spelled(&copy, old) => continue,
            // A bot may add a file's name to a folder's that ends in a slash.
            Some(copy) if old.ends_with(path::is_separator) => copy.join(""),
            Some(copy) => copy,
            None => absolute(&mention.path)?,
        };
        word.replace_range(span, &new.to_string_lossy());
    }

    if program.is_some() && manifest.is_empty() {
        let name = &config.name;
        log::warn!("{name} names no file that can be copied, so a change to it may go unnoticed");
    }
    manifest.copy_to(&root.join(folder))?;
    Ok(PlayerConfig { dir: Some(folder.into()), ..config })
}

/// The `cmd=` of the copy. A program on the PATH that `is_given_files` is taken to interpret them.
fn keep_program(
    config: &PlayerConfig,
    program: &Path,
    is_given_files: bool,
    manifest: &mut Manifest,
) -> Result<String, FileError> {
    let command = config.cmd.clone().unwrap_or_default();
    let is_on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| program.parent() == Some(&folder));
    let is_in_environment =
        program.ancestors().nth(2).is_some_and(mentions::is_virtual_environment);
    let is_installed = is_on_path || is_in_environment;
    let stays = is_installed && is_given_files
        || is_interpreter(program) && !manifest.has(program)
        || program.file_name().is_some_and(mentions::is_hidden);
    Ok(match if stays { None } else { manifest.add(program)? } {
        Some(copy) => Path::new(".").join(copy).display().to_string(),
        // Looked for on the PATH again, it is also found on another machine.
        None if is_on_path && !is_in_environment && !command.contains(path::is_separator) => {
            command
        }
        None => program.display().to_string(),
    })
}

/// Goes by the name, without a version as in `python3.12`.
fn is_interpreter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".exe");
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    INTERPRETERS.split(' ').any(|known| known == name) && path.is_file()
}

fn absolute(path: &Path) -> Result<path::PathBuf, FileError> {
    path::absolute(path).map_err(|error| FileName::of(path).error(error))
}

/// The bot that [`keep`] returned, as it is run from the present folder.
pub(super) fn runnable(config: &PlayerConfig, root: &Path) -> PlayerConfig {
    let folder = root.join(config.dir.as_deref().unwrap_or_default());
    let mut config = PlayerConfig { dir: Some(folder.display().to_string()), ..config.clone() };
    // A built-in player has no folder of its own to run in.
    if config.builtin.is_some() {
        for value in config.options.values_mut().filter(|value| folder.join(value).is_file()) {
            *value = folder.join(&value).display().to_string();
        }
        config.dir = None;
    }
    config
}
