//! Answering each position of the user's files on several threads, in order and in bounded memory.

use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
use taishi_engine::{Crew, Engine, Watch};
use taishi_record::{Format, Reader, Record};

use super::source::Source;
use super::terminal::warn_user;

/// Where a position came from. Line 0 is the file as a whole.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) source: String,
    pub(crate) line: usize,
}

impl Place {
    pub(crate) fn describe(&self, error: &str) -> String {
        if self.line == 0 {
            error.to_owned()
        } else {
            format!("{}, line {}: {error}", self.source, self.line)
        }
    }
}

/// A game, or a line with a position, and the format that it was in.
pub(crate) type Question = (Record, Option<Format>);

/// Visits each entry with its line, until `visit` says to stop.
fn read(source: &Source, mut visit: impl FnMut(usize, Result<Question, String>) -> bool) -> bool {
    let mut reader = match source.open() {
        Ok(input) => Reader::of_positions(input),
        Err(error) => return visit(0, Err(format!("{error:#}"))),
    };
    loop {
        let entry = reader.next();
        reader.take_notes().iter().for_each(|note| warn_user!("note: {source}, {note}"));
        let goes_on = match entry.map(|entry| (entry.line, entry.record)) {
            None => return true,
            Some((line, Ok(record))) => visit(line, Ok((record, reader.format()))),
            Some((_, Err(error))) => visit(error.line, Err(error.cause)),
        };
        if !goes_on {
            return false;
        }
    }
}

/// The number of positions, if the sources can be read ahead.
pub(crate) fn count(sources: &[Source]) -> Option<u64> {
    let in_one = |source: &Source| Some(Reader::of_positions(source.open().ok()?).count() as u64);
    sources.iter().all(Source::is_regular_file).then(|| sources.iter().map(in_one).sum())?
}

/// Gives each position to the `crew`, and each answer to `emit` in the order of the input.
pub(crate) fn answer_all<T: Send + 'static>(
    sources: Vec<Source>,
    crew: Crew,
    answer: impl Fn(&mut Engine, Question, Watch<'_>) -> T + Send + Sync + 'static,
    mut emit: impl FnMut(&Place, Result<T, String>) -> Result<()>,
) -> Result<()> {
    let ((sender, tickets), answer) = (mpsc::sync_channel(crew.backlog()), Arc::new(answer));
    // Not joined: if the output fails, it may be waiting for input that never comes.
    let reader = move || {
        sources.iter().all(|source| {
            read(source, |line, question| {
                let (place, answer) =
                    (Place { source: source.to_string(), line }, Arc::clone(&answer));
                let submit =
                    |question| crew.submit(move |engine, watch| answer(engine, question, watch));
                sender.send((place, question.map(submit))).is_ok()
            })
        })
    };
    let thread = std::thread::Builder::new().stack_size(Engine::STACK_SIZE).spawn(reader);
    thread.context("cannot start a thread. Try fewer --jobs")?;
    tickets.into_iter().try_for_each(|(place, ticket)| match ticket {
        Ok(ticket) => emit(&place, Ok(ticket.wait()?)),
        Err(error) => emit(&place, Err(error)),
    })
}
