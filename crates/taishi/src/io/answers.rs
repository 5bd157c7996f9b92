//! Answering each position of the user's files on several threads, in order and in bounded memory.

use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
use taishi_engine::{Crew, Engine, Watch};
use taishi_record::{Format, Reader, Record};

use super::entries::{Entries, Place};
use super::source::Source;
use super::terminal::warn_user;

/// A game, or a line with a position, and the format that it was in.
pub(crate) type Question = (Record, Option<Format>);

/// Visits each entry, until `visit` says to stop.
fn read(source: &Source, mut visit: impl FnMut(Place, Result<Question, String>) -> bool) -> bool {
    let mut entries = Entries::new(source, Reader::of_positions);
    loop {
        let entry = entries.next();
        entries.take_notes().iter().for_each(|note| warn_user!("note: {note}"));
        let Some((place, record)) = entry else { return true };
        if !visit(place, record.map(|record| (record, entries.format()))) {
            return false;
        }
    }
}

/// The number of positions, if the sources can be read ahead.
pub(crate) fn count(sources: &[Source]) -> Option<u64> {
    let in_one = |source| Entries::new(source, Reader::of_positions).count() as u64;
    sources.iter().all(Source::is_regular_file).then(|| sources.iter().map(in_one).sum())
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
            read(source, |place, question| {
                let answer = Arc::clone(&answer);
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
