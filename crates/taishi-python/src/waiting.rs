//! Letting Python run, and hear Ctrl-C, while Rust works.

use std::ffi::CString;
use std::fmt::Display;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use pyo3::exceptions::{PyRuntimeError, PyUserWarning};
use pyo3::prelude::*;
use taishi_engine::{Engine, Stop};
use taishi_pool::POLL_INTERVAL;

/// Calls `poll`, without the GIL, until it gives something or a signal's handler raises.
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

/// One look at a channel, for [`until`]. It gives an error once the sender has gone.
pub(crate) fn receive<T>(receiver: &Receiver<T>) -> Option<Result<T, RecvTimeoutError>> {
    match receiver.recv_timeout(POLL_INTERVAL) {
        Err(RecvTimeoutError::Timeout) => None,
        other => Some(other),
    }
}

/// Does work on a thread that has the stack for it, and stops it at Ctrl-C.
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

/// Tells of something that was passed over.
pub(crate) fn warn(py: Python<'_>, note: impl Display) -> PyResult<()> {
    PyErr::warn(
        py,
        &py.get_type::<PyUserWarning>(),
        &CString::new(note.to_string().replace('\0', " "))?,
        1,
    )
}

/// The process that something's threads are in. A fork copies everything but threads.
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
