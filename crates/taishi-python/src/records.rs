//! Records to and from `python/taishi/records.py`.

use std::io::Read;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use taishi_core::Position;
use taishi_engine::Engine;
use taishi_record::{Ending, Format, MAX_NESTING, Mark, Ply, ReadError, Reader, Record, Score};

use crate::answers::{self, Made, make};
use crate::arguments::{bad, seconds};
use crate::board::Board;
use crate::moves::{Listed, Move};
use crate::trail::Trail;
use crate::waiting;

/// How many games are read ahead.
const BACKLOG: usize = 16;

fn line_to_python<'py>(py: Python<'py>, plies: &[Ply]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let convert = |ply: &Ply| {
        let variations: Vec<_> =
            ply.variations.iter().map(|line| line_to_python(py, line)).collect::<PyResult<_>>()?;
        let (time, score) = (
            ply.time.map(|time| time.as_secs_f64()),
            ply.score.map(|score| (score.centipawns, score.depth)),
        );
        make(
            py,
            "Ply",
            (Listed(ply.mv), &ply.comment, ply.mark.map(Mark::symbol), time, score, variations),
        )
    };
    plies.iter().map(convert).collect()
}

pub(crate) fn to_python<'py>(py: Python<'py>, record: &Record) -> Made<'py> {
    let ([black, white], tags) = (&record.players, PyDict::new(py));
    for (name, value) in &record.tags {
        // A header that is given twice keeps both values.
        let earlier = tags.get_item(name)?.map(|earlier| format!("{earlier} ")).unwrap_or_default();
        tags.set_item(name, earlier + value)?;
    }
    let outcome = record.ending.as_ref().map(|ending| answers::outcome(py, ending)).transpose()?;
    let plies = line_to_python(py, &record.plies)?;
    make(
        py,
        "Record",
        (record.start.to_string(), plies, black, white, outcome, &record.comment, tags),
    )
}

fn line_from_python(
    line: &Bound<'_, PyAny>,
    mut position: Position,
    nesting: usize,
) -> PyResult<Vec<Ply>> {
    if nesting > MAX_NESTING {
        return Err(bad(format!("variations are nested more than {MAX_NESTING} deep")));
    }
    let convert = |ply: PyResult<Bound<'_, PyAny>>| {
        let ply = ply?;
        let mv = ply.getattr("move")?.cast_into::<Move>()?.get().0;
        position
            .check_move_leniently(mv)
            .map_err(|error| bad(format!("move {}: {error}", position.ply() + 1)))?;
        let variations = ply
            .getattr("variations")?
            .try_iter()?
            .map(|line| line_from_python(&line?, position, nesting + 1));
        let mut variations: Vec<_> = variations.collect::<PyResult<_>>()?;
        variations.retain(|line| !line.is_empty());
        let mark = |symbol: String| {
            Mark::from_symbol(&symbol)
                .ok_or_else(|| bad(format!("'{symbol}' is not a mark such as ! or ??")))
        };
        position.play(mv);
        Ok(Ply {
            mv,
            comment: ply.getattr("comment")?.extract()?,
            time: seconds(ply.getattr("time")?.extract()?)?,
            score: ply
                .getattr("score")?
                .extract::<Option<_>>()?
                .map(|(centipawns, depth)| Score { centipawns, depth }),
            mark: ply.getattr("mark")?.extract::<Option<_>>()?.map(mark).transpose()?,
            variations,
        })
    };
    line.try_iter()?.map(convert).collect()
}

pub(crate) fn from_python(record: &Bound<'_, PyAny>) -> PyResult<Record> {
    let text = |name| record.getattr(name)?.extract::<String>();
    let (start, outcome) = (text("start")?.parse().map_err(bad)?, record.getattr("outcome")?);
    let ending = || -> PyResult<_> {
        let winner =
            outcome.getattr("winner")?.extract::<Option<String>>()?.map(|name| name.parse());
        Ok(Ending {
            winner: winner.transpose().map_err(bad)?,
            reason: outcome.getattr("reason")?.extract()?,
        })
    };
    let tags: Vec<(String, String)> =
        record.getattr("tags")?.cast_into::<PyDict>()?.items().extract()?;
    if let Some((name, _)) =
        tags.iter().find(|(name, _)| name.is_empty() || name.contains(char::is_control))
    {
        return Err(bad(format!("{name:?} cannot be a tag's name")));
    }
    Ok(Record {
        players: [text("black")?, text("white")?],
        tags,
        start,
        comment: text("comment")?,
        plies: line_from_python(&record.getattr("plies")?, start, 0)?,
        ending: (!outcome.is_none()).then(ending).transpose()?,
    })
}

/// The record of a board's moves, with its preset and its result.
#[pyfunction]
pub(crate) fn record_of<'py>(board: &Bound<'py, Board>) -> Made<'py> {
    to_python(board.py(), &of_board(board)?)
}

pub(crate) fn of_board(board: &Bound<'_, Board>) -> PyResult<Record> {
    Ok(Record::from_game(board.try_borrow_mut()?.0.game()))
}

/// The board at the end of a record's main line.
#[pyfunction]
pub(crate) fn board_of(record: &Bound<'_, PyAny>) -> PyResult<Board> {
    Ok(Trail::from(from_python(record)?.settle(None)).into())
}

/// A record as text, in the format with this name or file ending.
#[pyfunction]
pub(crate) fn write_record(record: &Bound<'_, PyAny>, format: &str) -> PyResult<String> {
    let record = from_python(record)?;
    let text = Format::named(format).and_then(|format| format.write(&record));
    text.ok_or_else(|| bad(format!("the format must be kif, pgn, usi or sfen, not '{format}'")))
}

/// A game, or why it is refused, with what was passed over on the way to it.
type Entry = (Vec<ReadError>, Option<Result<Record, ReadError>>);

/// An iterator over records. A bad one raises ``ValueError``, and the next can still be read.
#[pyclass(module = "taishi", frozen)]
pub(crate) struct Games {
    /// What comes before the line in a message.
    source: String,
    entries: Mutex<Receiver<Entry>>,
}

impl Games {
    fn read(source: String, input: impl Read + Send + 'static) -> PyResult<Self> {
        let (sender, entries) = mpsc::sync_channel(BACKLOG);
        let read = move || {
            let mut reader = Reader::new(input);
            loop {
                let mut record = reader.next().map(|entry| entry.record);
                record.iter_mut().flatten().for_each(|record| drop(record.settle(None)));
                let is_last = record.is_none();
                if sender.send((reader.take_notes(), record)).is_err() || is_last {
                    break;
                }
            }
        };
        std::thread::Builder::new().stack_size(Engine::STACK_SIZE).spawn(read)?;
        Ok(Self { source, entries: entries.into() })
    }
}

#[pymethods]
impl Games {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (notes, record) = waiting::until(py, || waiting::receive(&*self.entries.lock().ok()?))?
            .unwrap_or_default();
        notes.iter().try_for_each(|note| waiting::warn(py, format!("{}{note}", self.source)))?;
        record
            .map(|record| {
                to_python(py, &record.map_err(|error| bad(format!("{}{error}", self.source)))?)
            })
            .transpose()
    }
}

/// The games of a file, one at a time, in any format and encoding that ``taishi convert`` reads.
#[pyfunction]
pub(crate) fn read_games(path: PathBuf) -> PyResult<Games> {
    let named = |error: std::io::Error| {
        std::io::Error::new(error.kind(), format!("{}: {error}", path.display()))
    };
    Games::read(format!("{}, ", path.display()), std::fs::File::open(&path).map_err(named)?)
}

#[derive(FromPyObject)]
pub(crate) enum Text {
    Decoded(String),
    Encoded(Vec<u8>),
}

/// The games of a text, or of a file's bytes.
#[pyfunction]
pub(crate) fn parse_games(text: Text) -> PyResult<Games> {
    let bytes = match text {
        Text::Decoded(text) => text.into_bytes(),
        Text::Encoded(bytes) => bytes,
    };
    Games::read(String::new(), std::io::Cursor::new(bytes))
}
