//! Reading and writing files of games, as the commands do.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use taishi_engine::Engine;
use taishi_output::{Inputs, RecordSink, Shortfall};
use taishi_record::{Filter, Format, Found, Source, Unreadable};

use crate::arguments::value_error;
use crate::board::game_of;
use crate::records::{FlatRecord, format_named};
use crate::waiting::{self, Process};

/// How many games are read ahead.
const BACKLOG: usize = 16;

enum Entry {
    Game(Box<FlatRecord>),
    Bad(String),
    Note(String),
}

/// An iterator over game records. An unreadable record raises ``ValueError``, and the iteration can continue after
/// it. A damaged item of the web board's library is skipped with a warning.
#[pyclass(module = "taishi", frozen)]
pub(crate) struct Games {
    entries: Mutex<Receiver<Entry>>,
    reader: Process,
}

impl Games {
    fn read(
        sources: Vec<Source>,
        rules: Option<&str>,
        filters: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let rules = rules.map(str::parse).transpose().map_err(value_error)?;
        let mut admits = filter(filters)?.into_predicate(str::to_owned).map_err(value_error)?;
        let (sender, entries) = mpsc::sync_channel(BACKLOG);
        let entry = move |found| match found {
            Found::Game(_, mut record, _) => {
                match rules {
                    Some(rules) => _ = record.judge_again(rules),
                    None => record.conclude(),
                }
                admits(&record).then(|| Entry::Game(Box::new(FlatRecord::from(*record))))
            }
            // A user cannot mend the board's own file by hand, so one damaged item must not end a loop over the rest.
            Found::Bad(place, cause, Unreadable::LibraryItem) => {
                Some(Entry::Note(place.describe(&cause)))
            }
            Found::Bad(place, cause, _) => Some(Entry::Bad(place.describe(&cause))),
            Found::Note(note) => Some(Entry::Note(note)),
        };
        let read = move || {
            sources
                .into_iter()
                .flat_map(Source::games)
                .filter_map(entry)
                .all(|entry| sender.send(entry).is_ok())
        };
        std::thread::Builder::new().stack_size(Engine::STACK_SIZE).spawn(read)?;
        Ok(Self { entries: entries.into(), reader: Process::this() })
    }
}

#[pymethods]
impl Games {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.reader.ensure_this()?;
        loop {
            match waiting::until(py, || waiting::receive(&*self.entries.lock().ok()?))? {
                Ok(Entry::Game(record)) => return record.to_python(py).map(Some),
                Ok(Entry::Bad(cause)) => return Err(value_error(cause)),
                Ok(Entry::Note(note)) => waiting::warn(py, note)?,
                Err(_) => return Ok(None),
            }
        }
    }
}

/// Reads an argument that is either a single value or an iterable of values. A string counts as a single value.
fn each<T>(
    value: &Bound<'_, PyAny>,
    read: impl Fn(&Bound<'_, PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    match value.try_iter() {
        Ok(values) if !value.is_instance_of::<PyString>() => {
            values.map(|value| read(&value?)).collect()
        }
        _ => Ok(vec![read(value)?]),
    }
}

fn parsed<T: std::str::FromStr<Err: std::fmt::Display>>(
    value: &Bound<'_, PyAny>,
) -> PyResult<Vec<T>> {
    each(value, |text| text.cast::<PyString>()?.to_str()?.parse().map_err(value_error))
}

fn filter(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Filter> {
    let mut filter = Filter::default();
    for (name, value) in keywords.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        match name.to_string().as_str() {
            "player" => filter.player = parsed(&value)?,
            "black" => filter.black = parsed(&value)?,
            "white" => filter.white = parsed(&value)?,
            "result" => filter.result = parsed(&value)?,
            "reason" => filter.reason = parsed(&value)?,
            "material" => filter.material = parsed(&value)?,
            "position" => {
                filter.position = each(&value, |position| Ok(*game_of(position)?.position()))?;
            }
            "min_plies" => filter.min_plies = value.extract()?,
            "max_plies" => filter.max_plies = value.extract()?,
            "distinct" => filter.distinct = value.extract()?,
            name => {
                return Err(PyTypeError::new_err(format!("games cannot be chosen by '{name}'")));
            }
        }
    }
    Ok(filter)
}

/// The games of a file or a folder, one at a time, in any format and encoding that ``taishi convert`` reads.
///
/// ``rules`` replaces each game's own preset, and judges its result again, as ``--rules`` does.
///
/// The other keywords choose games as that command's flags do: ``player``, ``black``, ``white``, ``result``, ``reason``,
/// ``position`` and ``material``, each with one value or a list; ``min_plies``, ``max_plies`` and ``distinct``.
#[pyfunction]
#[pyo3(signature = (path, *, rules = None, **filters))]
pub(crate) fn read_games(
    path: PathBuf,
    rules: Option<&str>,
    filters: Option<&Bound<'_, PyDict>>,
) -> PyResult<Games> {
    let named = |error: std::io::Error| {
        std::io::Error::new(error.kind(), format!("{}: {error}", path.display()))
    };
    // The path is made absolute, because the working folder may change while the games are read.
    let sources = std::path::absolute(&path).and_then(|path| Source::all_at(&path));
    // A regular file is opened once here, so that an unreadable file raises its error at once. A pipe is not tested
    // in this way, because closing the pipe would disconnect its writer.
    if path.metadata().map_err(named)?.is_file() {
        std::fs::File::open(&path).map_err(named)?;
    }
    Games::read(sources.map_err(named)?, rules, filters)
}

#[derive(FromPyObject)]
pub(crate) enum Text {
    Decoded(String),
    Encoded(Vec<u8>),
}

/// Reads the games in a string, or in a file's bytes. The keywords are those of ``read_games``.
#[pyfunction]
#[pyo3(signature = (text, *, rules = None, **filters))]
pub(crate) fn parse_games(
    text: Text,
    rules: Option<&str>,
    filters: Option<&Bound<'_, PyDict>>,
) -> PyResult<Games> {
    let bytes = match text {
        Text::Decoded(text) => text.into_bytes(),
        Text::Encoded(bytes) => bytes,
    };
    Games::read(vec![Source::Bytes(bytes)], rules, filters)
}

/// Writes games as ``taishi convert`` does. The file's extension decides the format, unless ``format`` is given.
///
/// An existing file is replaced completely or not at all, and is never replaced by an empty list of games. A KIF
/// file holds one game, and is in ``Shift_JIS`` if its name ends in ``.kif``.
#[pyfunction]
#[pyo3(signature = (path, games, format = None))]
pub(crate) fn write_games(
    path: PathBuf,
    games: &Bound<'_, PyAny>,
    format: Option<String>,
) -> PyResult<()> {
    let format = format_named(&format.unwrap_or_else(|| taishi_record::extension(&path)))?;
    let records: Vec<_> =
        games.try_iter()?.map(|game| FlatRecord::from_python(&game?)).collect::<PyResult<_>>()?;
    if format == Format::KIF && records.len() > 1 {
        return Err(value_error(format!("a KIF file holds one game, not {}", records.len())));
    }
    let written = waiting::run(games.py(), |_| {
        let inputs = Inputs::default();
        let shortfall = records.is_empty().then_some(Shortfall::Nothing);
        let mut sink = RecordSink::new(Some(&path), format, &inputs, true)?;
        records.into_iter().try_for_each(|record| sink.add(&record.into()))?;
        let notes = sink.take_notes();
        sink.finish(shortfall).map(|()| notes)
    })?;
    let notes = written.map_err(|error| match error.io_kind() {
        Some(kind) => std::io::Error::new(kind, error.to_string()).into(),
        None => value_error(error.to_string()),
    })?;
    notes.iter().try_for_each(|note| waiting::warn(games.py(), note))
}
