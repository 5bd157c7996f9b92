//! The command line. Each command has a module with its arguments and a `run`.

mod analysis;
mod arguments;
mod bench;
mod book;
mod matches;
mod openings;
mod perft;
mod progress;
mod records;
mod serve;
mod tables;
mod training;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::io::terminal::{self, print_to_stderr};

/// Taishi plays shō shōgi.
///
/// With no command it is an engine that speaks USI, UCI or XBoard's protocol on standard input and
/// output: type `help` there to see what it understands.
#[derive(Parser)]
#[command(name = "taishi", version, propagate_version = true, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Arguments),
    #[command(visible_alias = "analyze")]
    Analyse(analysis::analyse::Arguments),
    Review(analysis::review::Arguments),
    Mate(analysis::mate::Arguments),
    Tables(tables::Arguments),
    Stats(records::stats::Arguments),
    Book(book::Arguments),
    Convert(records::convert::Arguments),
    Diagram(records::diagram::Arguments),
    Match(Box<matches::play::Arguments>),
    Report(matches::report::Arguments),
    Openings(openings::Arguments),
    Perft(perft::Arguments),
    Bench(bench::Arguments),
    Selfplay(training::selfplay::Arguments),
    Train(training::train::Arguments),
    Teacher(training::teacher::Arguments),
    XboardTheme(records::xboard_theme::Arguments),
    /// Print a script that completes these commands in a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the program.
pub fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        None => crate::protocol::run(),
        Some(Command::Analyse(arguments)) => analysis::analyse::run(&arguments),
        Some(Command::Review(arguments)) => analysis::review::run(&arguments),
        Some(Command::Mate(arguments)) => analysis::mate::run(&arguments),
        Some(Command::Tables(arguments)) => tables::run(&arguments),
        Some(Command::Stats(arguments)) => records::stats::run(&arguments),
        Some(Command::Book(arguments)) => book::run(&arguments),
        Some(Command::Convert(arguments)) => records::convert::run(&arguments),
        Some(Command::Diagram(arguments)) => records::diagram::run(&arguments),
        Some(Command::Serve(arguments)) => serve::run(&arguments),
        Some(Command::Match(arguments)) => matches::play::run(&arguments),
        Some(Command::Report(arguments)) => matches::report::run(&arguments),
        Some(Command::Openings(arguments)) => openings::run(&arguments),
        Some(Command::Perft(arguments)) => perft::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Selfplay(arguments)) => training::selfplay::run(arguments),
        Some(Command::Train(arguments)) => training::train::run(arguments),
        Some(Command::Teacher(arguments)) => training::teacher::run(&arguments),
        Some(Command::XboardTheme(arguments)) => records::xboard_theme::run(&arguments),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "taishi", &mut script);
            terminal::write(&script);
            Ok(())
        }
    };
    result.map_or_else(
        |error| {
            if is_closed_pipe(&error) {
                return ExitCode::SUCCESS;
            }
            if !error.is::<crate::io::AlreadyReported>() {
                print_to_stderr!("error: {error:#}");
            }
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Whether the output's reader has left, as `head` does. That is not a failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = match error.downcast_ref::<taishi_output::Error>() {
        Some(output) => output.io_kind(),
        None => error.downcast_ref().map(std::io::Error::kind),
    };
    kind == Some(std::io::ErrorKind::BrokenPipe)
}
