//! Analysing many positions at once.

use std::collections::VecDeque;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyIterator;
use taishi_engine::{Analysis, Crew, Limits, Skill, Tables, Ticket};

use crate::arguments::bad;
use crate::engine::{game_of, name_faulty};
use crate::{answers, waiting};

/// An iterator over analyses, in the order of their positions. Dropping it stops the work.
#[pyclass(module = "taishi")]
pub(crate) struct Analyses {
    pub(crate) positions: Py<PyIterator>,
    pub(crate) crew: Crew,
    pub(crate) limits: Limits,
    pub(crate) level: Skill,
    pub(crate) tables: Tables,
    pub(crate) backlog: usize,
    /// A bad position raises its error only when its turn comes. The lock is only to make it `Sync`.
    pub(crate) tickets: Mutex<VecDeque<PyResult<Ticket<Analysis>>>>,
}

#[pymethods]
impl Analyses {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let tickets = self.tickets.get_mut().map_err(bad)?;
        for position in self.positions.bind(py).clone().take(self.backlog - tickets.len()) {
            let (game, limits) = (game_of(&position?), self.limits.clone());
            tickets.push_back(game.map(|game| {
                self.crew.submit(move |engine, watch| engine.analyse(&game, &limits, watch))
            }));
        }
        let Some(ticket) = tickets.pop_front().transpose()? else { return Ok(None) };
        let analysis =
            waiting::until(py, move || ticket.wait_for(waiting::PULSE)).inspect_err(|_| {
                // After Ctrl-C no work goes on, and no later answer can be taken for this one.
                (*tickets, self.backlog) = (VecDeque::new(), 0);
            })?;
        name_faulty(py, &self.tables)?;
        answers::analysis(py, &analysis.map_err(bad)?, self.level).map(Some)
    }
}
