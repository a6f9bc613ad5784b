//! Keeping a command from writing to a file that another of its arguments names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Arg, ArgMatches, Command};

/// The flags that write a file.
const OUTPUTS: [&str; 7] = ["out", "pack", "pgnout", "html", "svg", "suite", "log"];

/// Refuses the arguments of `command` if one of its outputs is also an input, or another output.
pub(super) fn check(command: Option<&Command>, matches: &ArgMatches) -> Result<()> {
    let Some(command) = command else { return Ok(()) };
    if let Some((name, inner)) = matches.subcommand() {
        return check(command.find_subcommand(name), inner);
    }
    let is_file = |arg: &&Arg| arg.get_value_names().is_some_and(|names| names[0] == "FILE");
    let mut files = Vec::new();
    for arg in command.get_arguments().filter(is_file) {
        let values = matches.get_raw(arg.get_id().as_str()).into_iter().flatten();
        files.extend(values.map(Path::new).filter_map(|path| Some((arg, path, identity(path)?))));
    }
    for (output, path, own) in &files {
        let Some(flag) = output.get_long().filter(|flag| OUTPUTS.contains(flag)) else { continue };
        if let Some((other, ..)) =
            files.iter().find(|(arg, _, theirs)| arg != output && theirs == own)
        {
            let other = other.get_long().map_or("the input".into(), |flag| format!("--{flag}"));
            bail!(
                "{} is both --{flag} and {other}, so it was left alone; name another file",
                path.display()
            );
        }
    }
    Ok(())
}

/// One path for all the ways to name a file, which need not exist yet. `None` for a device.
fn identity(path: &Path) -> Option<PathBuf> {
    let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
    if path.exists() {
        return path.canonicalize().ok().filter(|path| path.is_file());
    }
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
