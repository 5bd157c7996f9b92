//! The Python classes `Move` and `LegalMoves`.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyIterator, PyList, PyString, PyTuple};

use crate::arguments::value_error;

/// A move, made from its USI name, as in ``Move("8h2b+")``.
#[pyclass(module = "taishi", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Move(pub(crate) taishi_core::Move);

/// One cached Python object for each possible move, so that listing moves allocates no `Move` objects.
static OBJECTS: [PyOnceLock<Py<Move>>; 1 << 15] = [const { PyOnceLock::new() }; _];

#[inline]
pub(crate) fn object(py: Python<'_>, mv: taishi_core::Move) -> PyResult<Bound<'_, Move>> {
    let kept = OBJECTS[usize::from(mv.to_bits())].get_or_try_init(py, || Py::new(py, Move(mv)))?;
    Ok(kept.bind(py).clone())
}

pub(crate) fn list<'py>(
    py: Python<'py>,
    moves: &[taishi_core::Move],
) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, moves.iter().map(|&mv| SharedMove(mv)))
}

/// A move that is being returned to Python. It converts into the cached object for that move.
pub(crate) struct SharedMove(pub(crate) taishi_core::Move);

impl<'py> IntoPyObject<'py> for SharedMove {
    type Target = Move;
    type Output = Bound<'py, Move>;
    type Error = PyErr;

    #[inline]
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        object(py, self.0)
    }
}

#[pymethods]
impl Move {
    #[new]
    fn new(usi: &str) -> PyResult<Self> {
        usi.trim().parse().map(Self).map_err(value_error)
    }

    /// The move with this USI name, such as ``7g7f``.
    #[staticmethod]
    fn from_usi(usi: &str) -> PyResult<Self> {
        Self::new(usi)
    }

    /// The move with this name in Fairy-Stockfish's UCI, such as ``c3c4``.
    #[staticmethod]
    fn from_uci(uci: &str) -> PyResult<Self> {
        taishi_core::Move::from_uci(uci.trim()).map(Self).map_err(value_error)
    }

    /// The square that the piece leaves, such as ``7g``.
    #[getter]
    fn from_square(&self) -> String {
        self.0.from().to_string()
    }

    /// The square that the piece lands on.
    #[getter]
    fn to_square(&self) -> String {
        self.0.to().to_string()
    }

    /// Whether the piece promotes.
    #[getter]
    fn promotion(&self) -> bool {
        self.0.is_promotion()
    }

    /// The move in USI notation.
    fn usi(&self) -> String {
        self.0.to_string()
    }

    /// The move in Fairy-Stockfish's UCI notation.
    fn uci(&self) -> String {
        self.0.to_uci()
    }

    fn __str__(&self) -> String {
        self.usi()
    }

    fn __repr__(&self) -> String {
        format!("Move('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.usi(),)
    }
}

/// The legal moves that a board had when it was asked, as a sequence.
#[pyclass(module = "taishi", frozen, sequence)]
pub(crate) struct LegalMoves {
    moves: Box<[taishi_core::Move]>,
    objects: PyOnceLock<Py<PyTuple>>,
}

/// The list of legal moves that was returned last. Most moves do not change the opponent's replies. So in a walk
/// over a game tree, the next position often has the same legal moves, and the same Python object can be returned.
#[derive(Default)]
pub(crate) struct LastListed(Option<Py<LegalMoves>>);

impl LastListed {
    pub(crate) fn share(
        &mut self,
        py: Python<'_>,
        moves: &[taishi_core::Move],
    ) -> PyResult<Py<LegalMoves>> {
        if let Some(last) = self.0.as_ref().filter(|last| *last.get().moves == *moves) {
            return Ok(last.clone_ref(py));
        }
        let listed = Py::new(py, LegalMoves { moves: moves.into(), objects: PyOnceLock::new() })?;
        Ok(self.0.insert(listed).clone_ref(py))
    }
}

#[pymethods]
impl LegalMoves {
    /// The number of legal moves.
    fn count(&self) -> usize {
        self.moves.len()
    }

    fn __len__(&self) -> usize {
        self.moves.len()
    }

    fn __getitem__(&self, index: isize) -> PyResult<SharedMove> {
        let place = usize::try_from(index).ok().or(self.moves.len().checked_add_signed(index));
        let found = place.and_then(|place| self.moves.get(place));
        found
            .map(|&mv| SharedMove(mv))
            .ok_or_else(|| PyIndexError::new_err("there is no such move"))
    }

    /// Whether a move is in the list. The move is a ``Move``, or a string in USI notation.
    fn __contains__(&self, item: &Bound<'_, PyAny>) -> bool {
        let named = || item.cast::<PyString>().ok()?.to_str().ok()?.trim().parse().ok();
        let mv = item.cast::<Move>().map_or_else(|_| named(), |mv| Some(mv.get().0));
        mv.is_some_and(|mv| self.moves.contains(&mv))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let make =
            || PyTuple::new(py, self.moves.iter().map(|&mv| SharedMove(mv))).map(Bound::unbind);
        self.objects.get_or_try_init(py, make)?.bind(py).try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<LegalMoves {}>", taishi_engine::notation::usi_line(&self.moves))
    }
}
