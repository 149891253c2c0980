//! `wilco completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

/// Print a script that completes Wilco's commands and flags in a shell
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  wilco completions bash > ~/.local/share/bash-completion/completions/wilco"
)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // The generator panics when a write fails, so it is given memory rather than a pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "wilco", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
