//! The Python class `Board`.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyDict, PyList};
use taishi_core::{Game, Kind, Outcome, Position, Rules, Square};
use taishi_engine::Engine;
use taishi_record::{kif, pgn, positions};
use taishi_report::diagram::{Caption, Diagram, Style};

use crate::arguments::{value_error, within};
use crate::guarded::Guarded;
use crate::move_stack::MoveStack;
use crate::moves::{self, LastListed, LegalMoves, Move, SharedMove};
use crate::{classes, waiting};

/// A position with the moves that led to it.
///
/// ``sfen`` is an SFEN, a Fairy-Stockfish FEN, or a command such as ``startpos moves 7g7f``. ``rules`` is
/// ``standard``, ``bare-king`` or ``fairy-stockfish``. By default the rules are those that ``sfen`` names, or else
/// ``standard``. The game is drawn at ply ``max_plies``, unless that is 0. Two boards are equal if their positions
/// and their rules are equal.
#[pyclass(module = "taishi", frozen)]
pub(crate) struct Board(Guarded<State>);

struct State {
    move_stack: MoveStack,
    last_listed: LastListed,
}

impl From<MoveStack> for Board {
    fn from(move_stack: MoveStack) -> Self {
        Self(Guarded::new(State { move_stack, last_listed: LastListed::default() }))
    }
}

impl Board {
    /// Does something with the board's moves. Fetching Python's token takes a few nanoseconds, so `push`, `pop` and
    /// `legal_moves` use the token that they are given, and not this function.
    fn with_stack<R>(&self, work: impl FnOnce(&mut MoveStack) -> R) -> R {
        Python::attach(|py| self.0.with(py, |state| work(&mut state.move_stack)))
    }

    fn position(&self) -> Position {
        self.with_stack(|stack| stack.position())
    }

    fn preset(&self) -> Rules {
        self.with_stack(|stack| stack.rules())
    }

    pub(crate) fn game(&self) -> Game {
        self.with_stack(|stack| stack.game().clone())
    }

    fn result(&self) -> Option<Outcome> {
        self.with_stack(|stack| stack.game().outcome())
    }

    fn checked(&self, mv: taishi_core::Move) -> PyResult<SharedMove> {
        self.position().check_move(mv, self.preset()).map(|()| SharedMove(mv)).map_err(value_error)
    }

    #[inline(always)]
    fn play(&self, py: Python<'_>, mv: taishi_core::Move) -> PyResult<SharedMove> {
        self.0
            .with(py, |state| state.move_stack.push(mv))
            .map(|()| SharedMove(mv))
            .map_err(value_error)
    }

    fn last_move(&self) -> Option<taishi_core::Move> {
        self.with_stack(|stack| stack.moves().last().copied())
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (sfen = None, rules = None, max_plies = 0))]
    fn new(sfen: Option<&str>, rules: Option<&str>, max_plies: i128) -> PyResult<Self> {
        let rules = rules.map(str::parse).transpose().map_err(value_error)?;
        let mut game =
            positions::parse_line(sfen.unwrap_or("startpos"), rules).map_err(value_error)?;
        game.set_max_plies(within("max_plies", max_plies, 0..=1_000_000)? as u32);
        Ok(MoveStack::from(game).into())
    }

    /// The side to move: ``black``, who moves first, or ``white``.
    #[getter]
    fn turn(&self) -> &'static str {
        self.position().side_to_move().name()
    }

    /// The name of the set of rules: ``standard``, ``bare-king`` or ``fairy-stockfish``.
    #[getter]
    fn rules(&self) -> &'static str {
        self.preset().name()
    }

    /// The number of plies played before this position, including those before the board's starting SFEN.
    #[getter]
    fn ply(&self) -> u32 {
        self.position().ply()
    }

    /// The legal moves. They are listed even if a repetition or the move limit has ended the game.
    #[getter]
    fn legal_moves(&self, py: Python<'_>) -> PyResult<Py<LegalMoves>> {
        // Allocating a `LegalMoves` never triggers garbage collection, and so runs no Python code.
        self.0.with(py, |state| state.last_listed.share(py, state.move_stack.legal_moves()))
    }

    /// A list of the moves played.
    #[getter]
    fn move_stack<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let played = self.with_stack(|stack| stack.moves().to_vec());
        moves::list(py, &played)
    }

    /// Whether a move is legal.
    #[pyo3(signature = (r#move, /))]
    fn is_legal(&self, r#move: &Move) -> bool {
        self.position().is_legal(r#move.0, self.preset())
    }

    /// Plays a move. An illegal move raises ``ValueError``.
    #[pyo3(signature = (r#move, /))]
    fn push(&self, py: Python<'_>, r#move: &Move) -> PyResult<()> {
        self.play(py, r#move.0).map(drop)
    }

    /// Takes back the last move, and returns it. Raises ``IndexError`` if no move has been played.
    fn pop(&self, py: Python<'_>) -> PyResult<SharedMove> {
        self.0
            .with(py, |state| state.move_stack.pop())
            .map(SharedMove)
            .ok_or_else(|| PyIndexError::new_err("no move has been played"))
    }

    /// Plays a move such as ``7g7f``, and returns it.
    fn push_usi(&self, py: Python<'_>, usi: &str) -> PyResult<SharedMove> {
        self.play(py, usi.trim().parse().map_err(value_error)?)
    }

    /// Plays a move such as ``c4`` or ``Bxh8+``, and returns it.
    fn push_san(&self, py: Python<'_>, san: &str) -> PyResult<SharedMove> {
        self.play(py, self.parse_san(san)?.0)
    }

    /// Plays a move such as ``７六歩`` or ``同　銀(31)``, and returns it.
    fn push_kif(&self, py: Python<'_>, kif: &str) -> PyResult<SharedMove> {
        self.play(py, self.parse_kif(kif)?.0)
    }

    /// The legal move with this name in XBoard's algebraic notation.
    fn parse_san(&self, san: &str) -> PyResult<SharedMove> {
        self.checked(pgn::from_san(&self.position(), san.trim()).map_err(value_error)?)
    }

    /// The legal move with this name in KIF or KI2.
    fn parse_kif(&self, kif: &str) -> PyResult<SharedMove> {
        self.checked(
            kif::from_japanese(kif, &self.position(), self.last_move()).map_err(value_error)?,
        )
    }

    /// A legal move's name in XBoard's algebraic notation.
    #[pyo3(signature = (r#move, /))]
    fn san(&self, r#move: &Move) -> PyResult<String> {
        Ok(pgn::to_san(&self.position(), self.checked(r#move.0)?.0))
    }

    /// A legal move's name in KIF.
    #[pyo3(signature = (r#move, /))]
    fn kif(&self, r#move: &Move) -> PyResult<String> {
        let SharedMove(mv) = self.checked(r#move.0)?;
        let name = kif::to_japanese(&self.position(), mv, self.last_move());
        Ok(format!("{name}({}{})", mv.from().file(), mv.from().rank().index() + 1))
    }

    /// The position as an SFEN.
    fn sfen(&self) -> String {
        self.position().to_string()
    }

    /// The position as Fairy-Stockfish's FEN.
    fn fen(&self) -> String {
        self.position().to_fen()
    }

    /// A hash of the pieces' placement and the side to move.
    fn zobrist_hash(&self) -> u64 {
        self.position().hash()
    }

    /// The piece on a square such as ``5h``, as in an SFEN: ``E`` is Black's elephant, ``+e`` White's prince.
    fn piece_at(&self, square: &str) -> PyResult<Option<String>> {
        Ok(self
            .position()
            .piece_at(square.parse().map_err(value_error)?)
            .map(|piece| piece.to_string()))
    }

    /// Every piece, by its square.
    fn piece_map<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let position = self.position();
        let pieces =
            position.placement().map(|(square, piece)| (square.to_string(), piece.to_string()));
        pyo3::types::IntoPyDict::into_py_dict(pieces, py)
    }

    /// A ``numpy`` array of ``uint8`` with shape (32, 9, 9): a plane for each of ``PIECES``, with
    /// rank a as row 0 and file 9 as column 0.
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        // Importing these at each call would take many times as long as all the rest.
        static NDARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        static UINT8: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

        let mut planes = [[[0; 9]; 9]; 2 * Kind::ALL.len()];
        for (square, piece) in self.position().placement() {
            planes[Kind::ALL.len() * piece.color.index() + piece.kind.index()]
                [square.rank().index()][square.file().opposite().index()] = 1;
        }
        let bytes = PyByteArray::new(py, planes.as_flattened().as_flattened());
        let uint8 = UINT8.import(py, "numpy", "uint8")?;
        NDARRAY.import(py, "numpy", "ndarray")?.call1(((planes.len(), 9, 9), uint8, bytes))
    }

    /// Whether the side to move is in check. A side with two royals (kings or crown princes) is never in check.
    fn is_check(&self) -> bool {
        self.position().in_check()
    }

    /// Whether the rules have ended the game.
    fn is_game_over(&self) -> bool {
        self.result().is_some()
    }

    /// The winner and the reason, or ``None`` while the game goes on.
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.result().map(|outcome| classes::outcome(py, &outcome.into())).transpose()
    }

    /// The number of sequences of ``depth`` moves.
    fn perft(&self, py: Python<'_>, depth: i128) -> PyResult<u64> {
        let depth = within("depth", depth, 0..=Engine::MAX_PERFT_DEPTH.into())? as u32;
        let position = self.position();
        let rules = self.preset();
        let counts =
            waiting::run(py, |stop| taishi_search::divide(&position, rules, depth, 1, stop))?;
        let total: u64 =
            counts.map_err(value_error)?.into_iter().flatten().map(|(_, count)| count).sum();
        Ok(if depth == 0 { 1 } else { total })
    }

    /// A diagram, with the last move shaded and any ``arrows``.
    #[pyo3(signature = (*, arrows = None, flipped = false, letters = false, caption = None))]
    fn svg(
        &self,
        arrows: Option<Vec<PyRef<'_, Move>>>,
        flipped: bool,
        letters: bool,
        caption: Option<&str>,
    ) -> PyResult<String> {
        let caption: Option<Caption> = caption.map(str::parse).transpose().map_err(value_error)?;
        let diagram = Diagram {
            style: if letters { Style::Letters } else { Style::Kanji },
            last_move: self.last_move(),
            arrows: arrows.into_iter().flatten().map(|arrow| arrow.0).collect(),
            is_flipped: flipped,
            caption: caption.or(self.result().map(Caption::from)),
        };
        Ok(diagram.to_svg(&self.position()))
    }

    /// Returns an independent copy of the board, with the same moves.
    fn copy(&self) -> Self {
        self.with_stack(|stack| stack.clone()).into()
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(None, false, false, None)
    }

    fn __getnewargs__(&self) -> (String, &'static str, u32) {
        let game = self.game();
        (game.to_string(), game.rules().name(), game.max_plies())
    }

    fn __eq__(&self, other: &Self) -> bool {
        (self.position(), self.rules()) == (other.position(), other.rules())
    }

    fn __repr__(&self) -> String {
        let rules =
            (self.preset() != Rules::Standard).then(|| format!(", rules='{}'", self.rules()));
        format!("Board('{}'{})", self.sfen(), rules.unwrap_or_default())
    }

    fn __str__(&self) -> String {
        let cell = |file, rank| {
            let piece = Square::new(file, rank).and_then(|square| self.position().piece_at(square));
            format!("{:>2}", piece.map_or(".".into(), |piece| piece.to_string()))
        };
        let row = |rank| (0..9).rev().map(|file| cell(file, rank)).collect::<Vec<_>>().join(" ");
        (0..9).map(row).collect::<Vec<_>>().join("\n")
    }
}

/// Returns the game of a `Board`, or parses a string of SFEN or USI into a game.
pub(crate) fn game_of(position: &Bound<'_, PyAny>) -> PyResult<Game> {
    match position.cast::<pyo3::types::PyString>() {
        Ok(text) => taishi_record::positions::parse_line(text.to_str()?, None).map_err(value_error),
        Err(_) => Ok(position.cast::<Board>()?.get().game()),
    }
}
