//! Records to and from `python/taishi/records.py`.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use taishi_core::{Position, Score};
use taishi_engine::review::Lapse;
use taishi_record::{Ending, Evaluation, Format, MAX_NESTING, Mark, Ply, Record};

use crate::arguments::{seconds, value_error, within};
use crate::board::Board;
use crate::classes::{self, PyObjectResult, class, make};
use crate::flat::{self, Line};
use crate::move_stack::MoveStack;
use crate::moves::{Move, SharedMove};
use crate::waiting;

/// A record with its variations flattened, which is safe to hold on a Python thread's small stack.
pub(crate) struct FlatRecord {
    /// The record without its moves.
    header: Record,
    lines: Vec<Line>,
}

impl From<Record> for FlatRecord {
    fn from(mut header: Record) -> Self {
        Self { lines: flat::flatten(std::mem::take(&mut header.plies)), header }
    }
}

impl From<FlatRecord> for Record {
    fn from(FlatRecord { header, lines }: FlatRecord) -> Self {
        Self { plies: flat::nest(lines), ..header }
    }
}

impl FlatRecord {
    pub(crate) fn to_python<'py>(&self, py: Python<'py>) -> PyObjectResult<'py> {
        let record = &self.header;
        let [black, white] = &record.players;
        let tags = PyDict::new(py);
        for (name, value) in &record.tags {
            // If a header appears twice, its values are joined with a space.
            let earlier =
                tags.get_item(name)?.map(|earlier| format!("{earlier} ")).unwrap_or_default();
            tags.set_item(name, earlier + value)?;
        }
        let outcome =
            record.ending.as_ref().map(|ending| classes::outcome(py, ending)).transpose()?;
        let mut lists: Vec<Bound<'py, PyList>> = Vec::new();
        for Line { parent, plies } in &self.lines {
            let plies: Vec<_> =
                plies.iter().map(|ply| ply_to_python(py, ply)).collect::<PyResult<_>>()?;
            let list = PyList::new(py, plies)?;
            if let Some((number, place)) = *parent {
                lists[number]
                    .get_item(place)?
                    .getattr("variations")?
                    .call_method1("append", (&list,))?;
            }
            lists.push(list);
        }
        make(
            py,
            "Record",
            (record.start.to_string(), &lists[0], black, white, outcome, &record.comment, tags),
        )
    }

    pub(crate) fn from_python(record: &Bound<'_, PyAny>) -> PyResult<Self> {
        let header = header_from_python(record)?;
        let lines = lines_from_python(record.getattr("plies")?, header.start)?;
        Ok(Self { header, lines })
    }
}

/// A Python `Record` without its moves.
fn header_from_python(record: &Bound<'_, PyAny>) -> PyResult<Record> {
    let text = |name| record.getattr(name)?.extract::<String>();
    let start = text("start")?.parse().map_err(value_error)?;
    let tags: Vec<(String, String)> =
        record.getattr("tags")?.cast_into::<PyDict>()?.items().extract()?;
    if let Some((name, _)) =
        tags.iter().find(|(name, _)| name.is_empty() || name.contains(char::is_control))
    {
        return Err(value_error(format!("{name:?} cannot be a tag's name")));
    }
    Ok(Record {
        players: [text("black")?, text("white")?],
        tags,
        comment: text("comment")?,
        ending: ending_of(record)?,
        ..Record::new(start)
    })
}

/// The `outcome` of a record or of a move.
fn ending_of(owner: &Bound<'_, PyAny>) -> PyResult<Option<Ending>> {
    let outcome = owner.getattr(intern!(owner.py(), "outcome"))?;
    if outcome.is_none() {
        return Ok(None);
    }
    let winner = outcome.getattr("winner")?.extract::<Option<String>>()?;
    Ok(Some(Ending {
        winner: winner.map(|name| name.parse()).transpose().map_err(value_error)?,
        reason: outcome.getattr("reason")?.extract()?,
    }))
}

fn ply_to_python<'py>(py: Python<'py>, ply: &Ply) -> PyObjectResult<'py> {
    let time = ply.time.map(|time| time.as_secs_f64());
    let score = ply.score.map(|score| Score::from_xboard(score.centipawns));
    let score = score.map(|score| classes::score(py, score)).transpose()?;
    let depth = ply.score.map_or(0, |score| score.depth);
    let mark = ply.mark.map(Mark::symbol);
    let fields = (SharedMove(ply.mv), &ply.comment, mark, time, score, depth);
    let made = make(py, "Ply", fields)?;
    if let Some(ending) = &ply.ending {
        made.setattr("outcome", classes::outcome(py, ending)?)?;
    }
    Ok(made)
}

/// Reads a mark's symbol, or the name that a judgement gives the mark.
fn mark_named(name: &str) -> PyResult<Mark> {
    let lapse = Lapse::WORST_FIRST.into_iter().find(|lapse| lapse.name() == name);
    let mark = Mark::from_symbol(name).or(lapse.map(Lapse::mark));
    mark.ok_or_else(|| value_error(format!("'{name}' is not a mark such as !, ?? or blunder")))
}

/// Raises ``ValueError`` unless a move can have this mark.
#[pyfunction]
pub(crate) fn check_mark(mark: &str) -> PyResult<()> {
    mark_named(mark).map(drop)
}

/// The `score` of a move, with its `depth`.
fn evaluation_of(ply: &Bound<'_, PyAny>) -> PyResult<Option<Evaluation>> {
    let py = ply.py();
    let given = ply.getattr(intern!(ply.py(), "score"))?;
    if given.is_none() {
        return Ok(None);
    }
    let too_large = || value_error(format!("{given:?} is too large for a record"));
    let score = match given.getattr(intern!(given.py(), "mate"))?.extract::<Option<i32>>()? {
        None => Score::Cp(given.getattr(intern!(given.py(), "cp"))?.extract()?),
        Some(_) if given.eq(class(py, "MATE_GIVEN")?)? => Score::Won,
        // No mate is nearly this long, and the arithmetic below could overflow.
        Some(plies) if plies.unsigned_abs() > 1 << 30 => return Err(too_large()),
        Some(plies) => Score::mate(plies > 0, plies.unsigned_abs()),
    };
    // A record has one number for both kinds of score, so a huge value of one kind would be read as the other kind.
    let centipawns = score.to_xboard();
    let is_estimate = |score| matches!(score, Score::Cp(_));
    if is_estimate(Score::from_xboard(centipawns)) != is_estimate(score) {
        return Err(too_large());
    }
    let depth =
        within("depth", ply.getattr(intern!(ply.py(), "depth"))?.extract()?, 0..=u32::MAX.into())?
            as u32;
    Ok(Some(Evaluation { centipawns, depth }))
}

/// The move of a Python `Ply`.
fn move_of(ply: &Bound<'_, PyAny>) -> PyResult<taishi_core::Move> {
    Ok(ply.getattr(intern!(ply.py(), "move"))?.cast_into::<Move>()?.get().0)
}

/// The error for a record whose move is illegal in this position.
fn illegal_move(position: &Position, error: &taishi_core::IllegalMove) -> PyErr {
    value_error(format!("move {}: {error}", position.ply() + 1))
}

/// Converts one Python `Ply`, without its variations.
fn ply_from_python(ply: &Bound<'_, PyAny>, position: &Position) -> PyResult<Ply> {
    let mv = move_of(ply)?;
    position.check_move_leniently(mv).map_err(|error| illegal_move(position, &error))?;
    let mark = ply.getattr(intern!(ply.py(), "mark"))?.extract::<Option<String>>()?;
    Ok(Ply {
        comment: ply.getattr(intern!(ply.py(), "comment"))?.extract()?,
        time: seconds(ply.getattr(intern!(ply.py(), "time"))?.extract()?)?,
        score: evaluation_of(ply)?,
        mark: mark.as_deref().map(mark_named).transpose()?,
        ending: ending_of(ply)?,
        ..Ply::new(mv)
    })
}

/// Flattens a Python main line and its variations. The walk is depth first, so that a line which contains itself
/// soon reaches the nesting limit.
fn lines_from_python(main: Bound<'_, PyAny>, start: Position) -> PyResult<Vec<Line>> {
    let mut lines = Vec::new();
    let mut unread = vec![(main, None, start, 0)];
    while let Some((line, parent, mut position, nesting)) = unread.pop() {
        if nesting > MAX_NESTING {
            return Err(value_error(format!("variations are nested more than {MAX_NESTING} deep")));
        }
        let mut plies = Vec::new();
        let waiting = unread.len();
        for ply in line.try_iter()? {
            let ply = ply?;
            for variation in ply.getattr(intern!(ply.py(), "variations"))?.try_iter()? {
                unread.push((variation?, Some((lines.len(), plies.len())), position, nesting + 1));
            }
            let read = ply_from_python(&ply, &position)?;
            position.play_unchecked(read.mv);
            plies.push(read);
        }
        // `unread` is a stack, so the new variations are reversed in order to be read in their own order.
        unread[waiting..].reverse();
        let inner_plies = &plies[..plies.len().saturating_sub(usize::from(parent.is_some()))];
        if let Some(ply) = inner_plies.iter().find(|ply| ply.ending.is_some()) {
            let mv = ply.mv;
            return Err(value_error(format!(
                "{mv} has an outcome, but is not the last move of a variation"
            )));
        }
        if parent.is_none() || !plies.is_empty() {
            lines.push(Line { parent, plies });
        }
    }
    Ok(lines)
}

pub(crate) fn of_board(board: &Board) -> FlatRecord {
    Record::from_game(&board.game()).into()
}

/// The record of a board's moves, with its preset and its result.
#[pyfunction]
pub(crate) fn record_of<'py>(board: &Bound<'py, Board>) -> PyObjectResult<'py> {
    of_board(board.get()).to_python(board.py())
}

/// The board at the end of a record's main line.
#[pyfunction]
pub(crate) fn board_of(record: &Bound<'_, PyAny>) -> PyResult<Board> {
    let header = header_from_python(record)?;
    let mut game = header.game(header.rules().unwrap_or_default());
    for ply in record.getattr("plies")?.try_iter()? {
        game.play_leniently(move_of(&ply?)?)
            .map_err(|error| illegal_move(game.position(), &error))?;
    }
    Ok(MoveStack::from(game).into())
}

/// Returns the format with this name or file extension, if that format can be written.
pub(crate) fn format_named(name: &str) -> PyResult<Format> {
    let format = Format::named(name).filter(|&named| Format::writable().any(|it| it == named));
    format.ok_or_else(|| {
        value_error(format!("the format must be {}; not '{name}'", Format::writable_names()))
    })
}

/// A record as text.
#[pyfunction]
pub(crate) fn write_record(record: &Bound<'_, PyAny>, format: &str) -> PyResult<String> {
    let flat = FlatRecord::from_python(record)?;
    let format = format_named(format)?;
    waiting::run(record.py(), |_| format.write(&flat.into()))?.map_err(value_error)
}
