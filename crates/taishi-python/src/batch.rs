//! Analysing many positions at once.

use std::collections::VecDeque;
use std::sync::Mutex;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyIterator;
use taishi_engine::{Analysis, EnginePool, Inquiry, Pending, Tables};
use taishi_pool::POLL_INTERVAL;

use crate::arguments::value_error;
use crate::board::game_of;
use crate::waiting::{Process, warn_of_faulty_tables};
use crate::{answers, waiting};

/// An iterator over analyses, in the order of their positions. Dropping the iterator stops the work.
#[pyclass(module = "taishi")]
pub(crate) struct Analyses {
    positions: Py<PyIterator>,
    pool: EnginePool,
    inquiry: Inquiry,
    tables: Tables,
    process: Process,
    /// The jobs in the order of the input. An invalid position, or an exception from the input iterator, is queued
    /// as an error, so that it is raised in its turn. The mutex is there only to make the queue `Sync`.
    queue: Mutex<VecDeque<PyResult<Pending<Analysis>>>>,
    is_interrupted: bool,
}

impl Analyses {
    pub(crate) fn new(
        positions: Py<PyIterator>,
        pool: EnginePool,
        inquiry: Inquiry,
        tables: Tables,
    ) -> Self {
        let process = Process::this();
        Self {
            positions,
            pool,
            inquiry,
            tables,
            process,
            queue: Mutex::default(),
            is_interrupted: false,
        }
    }

    /// Submits positions to the pool until the queue is as long as the pool's backlog.
    fn fill_queue(&mut self, py: Python<'_>) -> PyResult<()> {
        let queue = self.queue.get_mut().map_err(value_error)?;
        // After an error, no more input is read until that error has been raised. The input might raise errors for
        // ever.
        if self.is_interrupted || queue.back().is_some_and(Result::is_err) {
            return Ok(());
        }
        let room = self.pool.backlog() - queue.len();
        for position in self.positions.bind(py).clone().take(room) {
            let position = match position {
                Ok(position) => position,
                Err(error) if error.is_instance_of::<PyException>(py) => {
                    queue.push_back(Err(error));
                    break;
                }
                // `KeyboardInterrupt` and `SystemExit` are not `Exception`s, and are raised at once.
                Err(interruption) => return Err(interruption),
            };
            let inquiry = self.inquiry.clone();
            queue.push_back(game_of(&position).and_then(|game| {
                inquiry.limits.check_moves(&game).map_err(value_error)?;
                Ok(self.pool.submit(move |engine, watch| engine.analyse(&game, inquiry, watch)))
            }));
        }
        Ok(())
    }
}

#[pymethods]
impl Analyses {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.process.ensure_this()?;
        self.fill_queue(py)?;
        let queue = self.queue.get_mut().map_err(value_error)?;
        let Some(pending) = queue.pop_front().transpose()? else { return Ok(None) };
        let analysis =
            waiting::until(py, move || pending.wait_for(POLL_INTERVAL)).inspect_err(|_| {
                // Ctrl-C cancels all the queued work and ends the iteration. If the iteration went on, the caller
                // could mistake the next position's result for the interrupted position's.
                queue.clear();
                self.is_interrupted = true;
            })?;
        warn_of_faulty_tables(py, &self.tables)?;
        answers::analysis(py, &analysis.map_err(value_error)?).map(Some)
    }
}
