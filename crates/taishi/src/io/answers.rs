//! Answering each position of the user's files on several threads, in order and in bounded memory.

use std::sync::{Arc, mpsc};

use taishi_engine::{Engine, EnginePool, Watch};
use taishi_record::{Format, Found, Place, Record, Source};

use super::terminal::warn_user;
use anyhow::{Context, Result};

/// A game, or a line with a position, and the format that it was in.
pub(crate) type Question = (Record, Option<Format>);

/// The number of positions, if the sources can be read ahead.
pub(crate) fn count(sources: &[Source]) -> Option<u64> {
    let is_regular = |source: &Source| matches!(source, Source::File(path) if path.is_file());
    let entries = sources.iter().cloned().flat_map(Source::positions);
    let entries = entries.filter(|found| !matches!(found, Found::Note(_)));
    sources.iter().all(is_regular).then(|| entries.count() as u64)
}

/// Gives each position to the `pool`, and each answer to `emit` in the order of the input.
pub(crate) fn answer_all<T: Send + 'static>(
    sources: Vec<Source>,
    pool: EnginePool,
    answer: impl Fn(&mut Engine, Question, Watch<'_>) -> T + Send + Sync + 'static,
    mut emit: impl FnMut(&Place, Result<T, String>) -> Result<()>,
) -> Result<()> {
    let ((sender, tickets), answer) = (mpsc::sync_channel(pool.backlog()), Arc::new(answer));
    // Not joined: if the output fails, it may be waiting for input that never comes.
    let reader = move || {
        sources.into_iter().flat_map(Source::positions).all(|found| match found {
            Found::Note(note) => {
                warn_user!("note: {note}");
                true
            }
            Found::Bad(place, cause) => sender.send((place, Err(cause))).is_ok(),
            Found::Game(place, record, format) => {
                let answer = Arc::clone(&answer);
                let ticket =
                    pool.submit(move |engine, watch| answer(engine, (*record, format), watch));
                sender.send((place, Ok(ticket))).is_ok()
            }
        })
    };
    let thread = std::thread::Builder::new().stack_size(Engine::STACK_SIZE).spawn(reader);
    thread.context("cannot start a thread. Try fewer --jobs")?;
    tickets.into_iter().try_for_each(|(place, ticket)| match ticket {
        Ok(ticket) => emit(&place, Ok(ticket.wait()?)),
        Err(error) => emit(&place, Err(error)),
    })
}
