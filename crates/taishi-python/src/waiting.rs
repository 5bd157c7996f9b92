//! Letting Python run, and hear Ctrl-C, while Rust works.

use std::ffi::CString;
use std::fmt::Display;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyUserWarning};
use pyo3::prelude::*;
use taishi_engine::{Control, Engine};

pub(crate) const PULSE: Duration = Duration::from_millis(20);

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
    Some(receiver.recv_timeout(PULSE))
        .filter(|news| !matches!(news, Err(RecvTimeoutError::Timeout)))
}

/// Does work on a thread that has the stack for it, and stops it at Ctrl-C.
pub(crate) fn run<T: Send>(py: Python<'_>, work: impl FnOnce(&Control) -> T + Send) -> PyResult<T> {
    let (control, (reply, answer)) = (&Control::new(), mpsc::sync_channel(1));
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(Engine::STACK_SIZE);
        let thread = thread.spawn_scoped(scope, move || drop(reply.send(work(control))))?;
        let answer = until(py, move || receive(&answer));
        control.stop();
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
        let cause = "this iterator was made before the fork. Make one in each process";
        (self == Self::this()).then_some(()).ok_or_else(|| PyRuntimeError::new_err(cause))
    }
}

pub(crate) fn name_faulty(py: Python<'_>, tables: &taishi_engine::Tables) -> PyResult<()> {
    tables.take_faults().iter().try_for_each(|fault| warn(py, fault))
}
