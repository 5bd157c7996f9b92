//! Analysing many positions at once.

use std::collections::VecDeque;
use std::sync::Mutex;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyIterator;
use taishi_engine::{Analysis, EnginePool, Error, Limits, Skill, Tables, Ticket};

use crate::arguments::bad;
use crate::board::game_of;
use crate::waiting::{Process, name_faulty};
use crate::{answers, waiting};

type Pending = Ticket<Result<Analysis, Error>>;

/// An iterator over analyses, in the order of their positions. Dropping it stops the work.
#[pyclass(module = "taishi")]
pub(crate) struct Analyses {
    pub(crate) positions: Py<PyIterator>,
    pub(crate) pool: EnginePool,
    pub(crate) limits: Limits,
    pub(crate) level: Skill,
    pub(crate) threat: bool,
    pub(crate) tables: Tables,
    pub(crate) backlog: usize,
    pub(crate) process: Process,
    /// A bad position, or a failure to give one, raises its error only when its turn comes. The lock is only to make it `Sync`.
    pub(crate) tickets: Mutex<VecDeque<PyResult<Pending>>>,
}

#[pymethods]
impl Analyses {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.process.ensure_this()?;
        let tickets = self.tickets.get_mut().map_err(bad)?;
        // Nothing is read past an error until it has been raised, as the input may fail for ever.
        let room = if tickets.back().is_some_and(Result::is_err) {
            0
        } else {
            self.backlog - tickets.len()
        };
        for position in self.positions.bind(py).clone().take(room) {
            let position = match position {
                Ok(position) => position,
                Err(error) if error.is_instance_of::<PyException>(py) => {
                    tickets.push_back(Err(error));
                    break;
                }
                Err(interruption) => return Err(interruption),
            };
            let (game, limits, threat) = (game_of(&position), self.limits.clone(), self.threat);
            tickets.push_back(game.map(|game| {
                self.pool.submit(move |engine, watch| engine.examine(&game, &limits, threat, watch))
            }));
        }
        let Some(ticket) = tickets.pop_front().transpose()? else { return Ok(None) };
        let analysis =
            waiting::until(py, move || ticket.wait_for(waiting::PULSE)).inspect_err(|_| {
                // After Ctrl-C no work goes on, and no later answer can be taken for this one.
                (*tickets, self.backlog) = (VecDeque::new(), 0);
            })?;
        name_faulty(py, &self.tables)?;
        answers::analysis(py, &analysis.flatten().map_err(bad)?, self.level).map(Some)
    }
}
