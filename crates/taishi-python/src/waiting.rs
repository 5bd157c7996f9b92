//! Lets other Python threads run, and lets Python handle Ctrl-C, while Rust code works.

use std::ffi::CString;
use std::fmt::Display;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use pyo3::exceptions::{PyRuntimeError, PyUserWarning};
use pyo3::prelude::*;
use taishi_engine::{Engine, Stop};
use taishi_pool::POLL_INTERVAL;

/// Calls `poll` without the GIL, until it returns a value or a signal handler raises an exception.
pub(crate) fn until<T: Send>(
    py: Python<'_>,
    mut poll: impl FnMut() -> Option<T> + Send,
) -> PyResult<T> {
    loop {
        match py.detach(&mut poll) {
            Some(done) => return Ok(done),
            None => py.check_signals()?,
        }
    }
}

/// Polls a channel once, for [`until`]. Returns `None` on a timeout, and an error once the sender has been dropped.
pub(crate) fn receive<T>(receiver: &Receiver<T>) -> Option<Result<T, RecvTimeoutError>> {
    match receiver.recv_timeout(POLL_INTERVAL) {
        Err(RecvTimeoutError::Timeout) => None,
        other => Some(other),
    }
}

/// Runs the `work` on a new thread with a stack large enough for a search. Ctrl-C stops the work.
pub(crate) fn run<T: Send>(py: Python<'_>, work: impl FnOnce(&Stop) -> T + Send) -> PyResult<T> {
    let stop = &Stop::default();
    let (reply, answer) = mpsc::sync_channel(1);
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(Engine::STACK_SIZE);
        let thread = thread.spawn_scoped(scope, move || drop(reply.send(work(stop))))?;
        let answer = until(py, move || receive(&answer));
        stop.set();
        let _ = py.detach(|| thread.join());
        answer?.map_err(|_| PyRuntimeError::new_err("the engine has failed"))
    })
}

/// Issues a Python `UserWarning`, as for input that was skipped.
pub(crate) fn warn(py: Python<'_>, note: impl Display) -> PyResult<()> {
    PyErr::warn(
        py,
        &py.get_type::<PyUserWarning>(),
        &CString::new(note.to_string().replace('\0', " "))?,
        1,
    )
}

/// Identifies the process that started an object's threads. A forked child inherits the object, but not its threads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Process(u32);

impl Process {
    pub(crate) fn this() -> Self {
        Self(std::process::id())
    }

    pub(crate) fn ensure_this(self) -> PyResult<()> {
        if self != Self::this() {
            let cause = "this iterator was made before the fork. Make one in each process";
            return Err(PyRuntimeError::new_err(cause));
        }
        Ok(())
    }
}

pub(crate) fn warn_of_faulty_tables(
    py: Python<'_>,
    tables: &taishi_engine::Tables,
) -> PyResult<()> {
    tables.take_faults().iter().try_for_each(|fault| warn(py, fault))
}
