//! `wilco run`.

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`wilco run` is not built yet")
}

/// `wilco` with no command: choose a built-in mission and fly it.
pub fn pick() -> anyhow::Result<()> {
    anyhow::bail!("the console is not built yet")
}
