//! Converts Python's arguments into the engine's types. A value that is out of range raises `ValueError`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use taishi_engine::{Limits, Skill};
use taishi_search::MAX_DEPTH;

pub(crate) fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub(crate) fn within(name: &str, number: i128, range: RangeInclusive<u64>) -> PyResult<u64> {
    let fitting = u64::try_from(number).ok().filter(|number| range.contains(number));
    fitting.ok_or_else(|| {
        value_error(format!(
            "{name} must be from {} to {}, not {number}",
            range.start(),
            range.end()
        ))
    })
}

pub(crate) fn level(name: &str, level: i128) -> PyResult<Skill> {
    Ok(Skill::new(within(name, level, 1..=Skill::MAX.level().into())? as i64))
}

pub(crate) fn nodes(nodes: Option<i128>) -> PyResult<Option<u64>> {
    nodes.map(|nodes| within("nodes", nodes, 1..=u64::MAX)).transpose()
}

pub(crate) fn seconds(time: Option<f64>) -> PyResult<Option<Duration>> {
    let read = |time| {
        Duration::try_from_secs_f64(time)
            .map_err(|_| value_error(format!("time must be a number of seconds, not {time}")))
    };
    time.map(read).transpose()
}

/// Returns the limits that were given, or the `usual` limits if no limit was given.
pub(crate) fn limits(
    depth: Option<i128>,
    nodes: Option<i128>,
    time: Option<f64>,
    usual: Limits,
) -> PyResult<Limits> {
    let depth = depth.map(|depth| within("depth", depth, 1..=MAX_DEPTH.into())).transpose()?;
    let limits = Limits {
        depth: depth.map(|depth| depth as u32),
        nodes: self::nodes(nodes)?,
        movetime: seconds(time)?,
        ..Limits::default()
    };
    Ok(if limits.is_bounded() { limits } else { usual })
}
