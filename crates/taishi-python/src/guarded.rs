//! A value that Python's threads may share, guarded by Python's own locks.
//!
//! A lock of Rust's would need an atomic exchange at each use, which is the dearest part of a board's `push` and
//! `pop`. Python's critical section costs nothing where there is a GIL, and is a real lock only in a free-threaded Python.

use std::cell::RefCell;

use pyo3::prelude::*;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::PyList;

pub(crate) struct Guarded<T> {
    /// The object that the critical section is taken on. It holds nothing.
    lock: Py<PyList>,
    value: RefCell<T>,
}

// SAFETY: only `with` touches the `RefCell`, inside the critical section, so no two threads touch it at once. If
// Python suspends that section and lets another thread in, that thread finds the cell borrowed, and panics.
unsafe impl<T: Send> Sync for Guarded<T> {}

impl<T> Guarded<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { lock: Python::attach(|py| PyList::empty(py).unbind()), value: RefCell::new(value) }
    }

    /// Lends the value to `work`. It must run no Python code, during which Python could switch to another thread.
    #[inline]
    pub(crate) fn with<R>(&self, py: Python<'_>, work: impl FnOnce(&mut T) -> R) -> R {
        with_critical_section(self.lock.bind(py), || work(&mut self.value.borrow_mut()))
    }
}
