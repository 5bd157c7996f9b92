//! `taishi teacher`: the two pipes through which `scripts/teacher.py` reads games and scores them anew.

use std::io::{IsTerminal, stdin, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use taishi_engine::{Disk, Knowledge};
use taishi_output::{Inputs, Sink};
use taishi_train::{write_rescored, write_samples};

/// Pass self-play games to a teacher network, and store its scores. scripts/teacher.py calls this
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write the positions that training learns from to standard output, as a line of JSON and then binary rows
    Samples {
        /// A file written by `taishi selfplay`
        file: PathBuf,
        /// The network whose scores the teacher improves on, or `handwritten`
        #[arg(long, value_name = "FILE", default_value = Knowledge::BUILT_IN)]
        network: String,
    },
    /// Copy the games with a new score for each of those positions, read from standard input as a 32-bit float
    Rescore {
        /// A file written by `taishi selfplay`
        file: PathBuf,
        /// Where to write the copy
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    match &arguments.command {
        Command::Samples { file, network } => {
            ensure!(!stdout().is_terminal(), "the samples are binary, so send them into a pipe");
            let knowledge = Knowledge::default().with_network(network, &Disk)?;
            let mut sink = Sink::new(None, &Inputs::default().with(file).with(network))?;
            write_samples(file, knowledge.evaluator(), &mut sink)?;
            Ok(sink.finish(None)?)
        }
        Command::Rescore { file, out } => {
            let mut sink = Sink::new(Some(out), &Inputs::default().with(file))?;
            write_rescored(file, stdin().lock(), &mut sink)?;
            Ok(sink.finish(None)?)
        }
    }
}
