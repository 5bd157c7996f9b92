//! `taishi serve`.

use anyhow::Result;
use taishi_engine::{Disk, Knowledge};

use crate::cli::arguments::KnowledgeArguments;
use crate::io::terminal::{print_to_stderr, say};
use crate::serve;

/// Play and study on a board in the browser
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The port, on this machine only; 0 picks a free port. The browser stores its games separately for each port
    #[arg(long, default_value_t = 8199)]
    port: u16,
    /// Open the page in the browser
    #[arg(long)]
    open: bool,
    /// The opening book that the engine plays from at full strength, and that the Study tab shows
    #[arg(long, value_name = "FILE", default_value = Knowledge::BUILT_IN)]
    book: String,
    #[command(flatten)]
    knowledge: KnowledgeArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let knowledge = arguments.knowledge.load()?.with_book(&arguments.book, &Disk)?;
    knowledge.book_faults().iter().for_each(|fault| print_to_stderr!("warning: {fault}"));
    let listener = serve::bind(arguments.port)?;
    let address = format!("http://{}/", listener.local_addr()?);
    say!("{address}");
    print_to_stderr!("Taishi's board is at that address. Stop it with Ctrl-C.");
    if arguments.open
        && let Err(error) = open::that_detached(&address)
    {
        print_to_stderr!("note: cannot start a browser ({error}). Open the address yourself.");
    }
    serve::run(listener, knowledge)
}
