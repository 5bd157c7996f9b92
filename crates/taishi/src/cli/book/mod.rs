//! `taishi book`: making, growing and reading opening books.

mod build;
mod deepen;
mod show;

use anyhow::Result;

/// Make, deepen and show opening books, in YaneuraOu's text format
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Arguments),
    Deepen(deepen::Arguments),
    Show(show::Arguments),
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    match &arguments.command {
        Command::Build(arguments) => build::run(arguments),
        Command::Deepen(arguments) => deepen::run(arguments),
        Command::Show(arguments) => show::run(arguments),
    }
}
