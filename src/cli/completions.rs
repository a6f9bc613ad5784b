//! `ninefold completions`

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold completions bash > ninefold.bash")]
pub(super) struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "ninefold", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
