//! `taishi._native`, which translates between Python and `taishi-engine`. The comments on its classes
//! and methods are their docstrings. Answers are the plain classes of `python/taishi/answers.py`.
#![cfg(feature = "module")]
#![allow(
    clippy::needless_pass_by_value,
    clippy::trivially_copy_pass_by_ref,
    clippy::wrong_self_convention,
    reason = "PyO3 decides how arguments are passed"
)]

mod answers;
mod arguments;
mod batch;
mod board;
mod classes;
mod engine;
mod flat;
mod games;
mod guarded;
mod move_stack;
mod moves;
mod records;
mod settings;
mod waiting;

/// The compiled part of taishi.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        answers::totals,
        batch::Analyses,
        board::Board,
        engine::{Engine, engine_of},
        games::{Games, parse_games, read_games, write_games},
        moves::{LegalMoves, Move},
        records::{board_of, check_mark, record_of, write_record},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const STARTING_SFEN: &str = taishi_core::START_SFEN;
}
