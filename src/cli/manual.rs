//! `wilco manual`.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

/// Print the man page, which covers every command
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  wilco manual | man -l -")]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    let mut command = super::Cli::command().disable_help_subcommand(true);
    command.build();
    let man = Man::new(command.clone());
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    command.get_subcommands().try_for_each(|command| section(command, &mut page))?;
    let status = "0 when done, 1 on failure, 2 for bad usage.";
    Roff::new().control("SH", ["EXIT STATUS"]).text([roman(status)]).to_writer(&mut page)?;
    Ok(io::stdout().write_all(&page)?)
}

/// One command, and those under it, as sections of the one page.
fn section(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let title = command.get_bin_name().unwrap_or_default().to_uppercase();
    Roff::new().control("SH", [title.as_str()]).to_writer(page)?;
    let man = Man::new(command.clone());
    let mut body = Vec::new();
    man.render_synopsis_section(&mut body)?;
    man.render_description_section(&mut body)?;
    man.render_options_section(&mut body)?;
    // What would be headings on a page of its own are paragraphs here.
    for line in String::from_utf8_lossy(&body).lines() {
        writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    if let Some(examples) = command.get_after_help() {
        let mut roff = Roff::new();
        roff.control("PP", []).control("nf", []).text([roman(examples.to_string())]);
        roff.control("fi", []).to_writer(page)?;
    }
    command.get_subcommands().try_for_each(|command| section(command, page))
}
