//! Making instances of the classes that the package defines in Python.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use taishi_core::{Color, Score};
use taishi_record::Ending;

/// A new Python object, or the exception that making it raised.
pub(crate) type PyObjectResult<'py> = PyResult<Bound<'py, PyAny>>;

/// Looks up one of the package's classes or constants by its name.
pub(crate) fn class<'py>(py: Python<'py>, name: &str) -> PyObjectResult<'py> {
    static PACKAGE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let package = PACKAGE.get_or_try_init(py, || py.import("taishi").map(Bound::unbind))?;
    package.bind(py).getattr(name)
}

/// Creates an instance of the package's class with this name.
pub(crate) fn make<'py>(
    py: Python<'py>,
    name: &str,
    fields: impl PyCallArgs<'py>,
) -> PyObjectResult<'py> {
    class(py, name)?.call1(fields)
}

pub(crate) fn score(py: Python<'_>, score: Score) -> PyObjectResult<'_> {
    match score {
        Score::Cp(points) => make(py, "Score", (points,)),
        Score::Mate(plies) => make(py, "Score", (py.None(), plies)),
        Score::Lost => make(py, "Score", (py.None(), 0)),
        Score::Won => class(py, "MATE_GIVEN"),
    }
}

pub(crate) fn outcome<'py>(py: Python<'py>, ending: &Ending) -> PyObjectResult<'py> {
    make(py, "Outcome", (ending.winner.map(Color::name), &ending.reason))
}
