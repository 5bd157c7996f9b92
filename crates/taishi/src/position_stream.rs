//! Answering a list of positions on several threads, in order and in bounded memory.

use std::io::{BufRead, BufReader};
use std::sync::{Mutex, mpsc};

use anyhow::{Context, Result};
use taishi_core::{Game, Rules, excerpt};
use taishi_record::{positions, text};
use taishi_search::Searcher;

use crate::files::Source;
use crate::lines::Lines;
use crate::output::warn_user;

/// How many finished answers, for each thread, may wait behind a slow one.
const BACKLOG: usize = 256;
/// Lines above the first position are a title, unless there are more than this or no position.
const MAX_TITLE_LINES: usize = 10;

/// Where a line came from. Line 0 is the file as a whole.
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

/// The number and the text of each line, or why it has none.
fn numbered_lines(
    source: &Source,
) -> Result<impl Iterator<Item = (usize, Result<String, String>)>> {
    let mut input = BufReader::new(source.open()?);
    let encoding =
        text::evident_encoding(input.fill_buf().with_context(|| format!("cannot read {source}"))?);
    let wide = encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
    let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(wide)
        .utf8_passthru(true)
        .build(input);
    let lines = Lines::new(BufReader::new(decoder)).flat_map(|line| {
        let line = line.or_else(|bad| {
            let legacy = bad.bytes.as_ref().and_then(|bytes| text::decode(bytes).ok());
            legacy.ok_or_else(|| bad.to_string())
        });
        line.map_or_else(
            |error| vec![Err(error)],
            |line| line.split(['\r', '\n']).map(|part| Ok(part.to_owned())).collect(),
        )
    });
    Ok((1..).zip(lines))
}

/// Visits the lines that are meant as positions, until `visit` says to stop.
fn read(source: &Source, mut visit: impl FnMut(usize, Result<String, String>) -> bool) -> bool {
    let mut lines = match numbered_lines(source) {
        Ok(lines) => {
            lines.filter(|(_, line)| !line.as_deref().is_ok_and(positions::is_comment)).peekable()
        }
        Err(error) => return visit(0, Err(format!("{error:#}"))),
    };
    let is_prose = |line: &Result<String, String>| {
        line.as_deref().is_ok_and(|line| !positions::recognises(line))
    };
    let mut title: Vec<_> = std::iter::from_fn(|| lines.next_if(|(_, line)| is_prose(line)))
        .take(MAX_TITLE_LINES)
        .collect();
    if lines.peek().is_some_and(|(_, line)| !is_prose(line)) {
        for (number, line) in title.drain(..) {
            warn_user!(
                "note: {source}, line {number}: taken for a title: {}",
                excerpt(&line.unwrap_or_default())
            );
        }
    }
    title.into_iter().chain(lines).all(|(number, line)| visit(number, line))
}

/// The number of positions, if the sources can be read ahead.
pub(crate) fn count(sources: &[Source]) -> Option<u64> {
    let in_one = |source: &Source| {
        let lines = numbered_lines(source).ok()?;
        Some(lines.filter(|(_, line)| line.as_deref().is_ok_and(positions::recognises)).count()
            as u64)
    };
    sources.iter().all(Source::is_regular_file).then(|| sources.iter().map(in_one).sum())?
}

/// Gives each position to one of the `workers`, and each answer to `emit` in the order of the input.
pub(crate) fn answer_all<T: Send + 'static>(
    sources: Vec<Source>,
    rules: Rules,
    workers: Vec<impl FnMut(&Game) -> T + Send>,
    mut emit: impl FnMut(&Place, Result<T, String>) -> Result<()>,
) -> Result<()> {
    let (task_sender, tasks) = mpsc::channel();
    let (ticket_sender, tickets) = mpsc::sync_channel(BACKLOG * workers.len());
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(workers.len())
        .stack_size(Searcher::STACK_SIZE)
        .build()?;
    // Not joined: if the output fails, it may be waiting for input that never comes.
    std::thread::Builder::new().spawn(move || {
        sources.iter().all(|source| {
            read(source, |line, text| {
                let (reply, ticket) = mpsc::sync_channel(1);
                let place = Place { source: source.to_string(), line };
                ticket_sender.send((place, ticket)).is_ok()
                    && task_sender.send((text, reply)).is_ok()
            })
        })
    })?;
    let tasks = &Mutex::new(tasks);
    pool.in_place_scope(|scope| {
        for mut worker in workers {
            scope.spawn(move |_| {
                while let Some((text, reply)) =
                    tasks.lock().ok().and_then(|tasks| tasks.recv().ok())
                {
                    let game = text.and_then(|text| {
                        positions::parse_line(&text, rules).map_err(|error| error.to_string())
                    });
                    if reply.send(game.map(|game| worker(&game))).is_err() {
                        break;
                    }
                }
            });
        }
        tickets.into_iter().try_for_each(|(place, ticket)| emit(&place, ticket.recv()?))
    })
}
