use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;

use crate::arguments::bad;

/// A move, made from its USI name, as in ``Move("8h2b+")``.
#[pyclass(module = "taishi", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Move(pub(crate) taishi_core::Move);

/// There is one object for each move, so that listing moves allocates none.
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
    PyList::new(py, moves.iter().map(|&mv| Listed(mv)))
}

/// A move on its way into Python.
pub(crate) struct Listed(pub(crate) taishi_core::Move);

impl<'py> IntoPyObject<'py> for Listed {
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
        usi.trim().parse().map(Self).map_err(bad)
    }

    /// The move with this USI name, such as ``7g7f``.
    #[staticmethod]
    fn from_usi(usi: &str) -> PyResult<Self> {
        Self::new(usi)
    }

    /// The move with this name in Fairy-Stockfish's UCI, such as ``c3c4``.
    #[staticmethod]
    fn from_uci(uci: &str) -> PyResult<Self> {
        taishi_core::Move::from_uci(uci.trim()).map(Self).map_err(bad)
    }

    /// The square that it leaves, such as ``7g``.
    #[getter]
    fn from_square(&self) -> String {
        self.0.from().to_string()
    }

    /// The square that it lands on.
    #[getter]
    fn to_square(&self) -> String {
        self.0.to().to_string()
    }

    /// Whether it promotes.
    #[getter]
    fn promotion(&self) -> bool {
        self.0.is_promotion()
    }

    /// Its name in USI.
    fn usi(&self) -> String {
        self.0.to_string()
    }

    /// Its name in Fairy-Stockfish's UCI.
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
