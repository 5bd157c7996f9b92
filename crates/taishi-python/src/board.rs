use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyList};
use taishi_core::{Game, Kind, Position, Rules, Square};
use taishi_engine::Engine;
use taishi_record::diagram::{Diagram, Style};
use taishi_record::{kif, pgn, positions};

use crate::arguments::{bad, within};
use crate::moves::{self, Listed, Move};
use crate::{answers, waiting};

/// A position with the moves that led to it.
///
/// ``sfen`` is an SFEN, a Fairy-Stockfish FEN, or a line such as ``startpos moves 7g7f``. ``rules`` is
/// ``standard``, ``bare-king`` or ``fairy-stockfish``. The game is drawn at ply ``max_plies``, unless
/// that is 0. Boards are equal if their positions and rules are.
#[pyclass(module = "taishi")]
#[derive(Clone)]
pub(crate) struct Board {
    /// The position before each move, and then the present one.
    positions: Vec<Position>,
    moves: Vec<taishi_core::Move>,
    /// Most walks over a tree never ask for a result, so this catches up only when one does.
    game: Game,
    /// How many of its moves are still the board's.
    agreed: usize,
}

impl From<Game> for Board {
    fn from(game: Game) -> Self {
        Self {
            positions: game.positions().collect(),
            moves: game.moves().to_vec(),
            agreed: game.moves().len(),
            game,
        }
    }
}

impl Board {
    #[inline]
    pub(crate) fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    pub(crate) fn game(&mut self) -> &Game {
        while self.game.moves().len() > self.agreed {
            self.game.undo();
        }
        let played =
            self.moves[self.agreed..].iter().try_for_each(|&mv| self.game.play_leniently(mv));
        debug_assert_eq!(played, Ok(()));
        self.agreed = self.moves.len();
        &self.game
    }

    #[inline]
    fn checked(&self, mv: taishi_core::Move) -> PyResult<Listed> {
        self.position().check_move(mv, self.game.rules()).map(|()| Listed(mv)).map_err(bad)
    }

    #[inline]
    fn play(&mut self, Listed(mv): Listed) -> Listed {
        let last = self.moves.len();
        self.positions.extend_from_within(last..);
        self.positions[last + 1].play(mv);
        self.moves.push(mv);
        Listed(mv)
    }

    /// The board as its constructor takes it.
    fn text(&self) -> String {
        let moves = self.moves.iter().map(ToString::to_string);
        let keyword = (!self.moves.is_empty()).then(|| "moves".to_owned());
        [self.positions[0].to_string()]
            .into_iter()
            .chain(keyword)
            .chain(moves)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (sfen = None, rules = "standard", max_plies = 0))]
    fn new(sfen: Option<&str>, rules: &str, max_plies: i128) -> PyResult<Self> {
        let rules: Rules = rules.parse().map_err(bad)?;
        let mut game = positions::parse_line(sfen.unwrap_or("startpos"), rules).map_err(bad)?;
        game.set_max_plies(within("max_plies", max_plies, 0..=1_000_000)? as u32);
        Ok(game.into())
    }

    /// The side to move: ``black``, who moves first, or ``white``.
    #[getter]
    fn turn(&self) -> &'static str {
        self.position().side_to_move().name()
    }

    /// The name of the rule preset.
    #[getter]
    fn rules(&self) -> &'static str {
        self.game.rules().name()
    }

    /// The plies played before this position, those before the first SFEN included.
    #[getter]
    fn ply(&self) -> u32 {
        self.position().ply()
    }

    /// A list of the legal moves. A repetition or the move limit does not empty it.
    #[getter]
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        moves::list(py, &self.position().legal_moves(self.game.rules()))
    }

    /// A list of the moves played.
    #[getter]
    fn move_stack<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        moves::list(py, &self.moves)
    }

    /// Whether a move is legal.
    #[pyo3(signature = (r#move, /))]
    fn is_legal(&self, r#move: &Move) -> bool {
        self.position().is_legal(r#move.0, self.game.rules())
    }

    /// Plays a move. An illegal one raises ``ValueError``.
    #[pyo3(signature = (r#move, /))]
    fn push(&mut self, r#move: &Move) -> PyResult<()> {
        self.checked(r#move.0).map(|mv| _ = self.play(mv))
    }

    /// Takes back the last move, and returns it. With none it raises ``IndexError``.
    fn pop(&mut self) -> PyResult<Listed> {
        let mv =
            self.moves.pop().ok_or_else(|| PyIndexError::new_err("no move has been played"))?;
        self.positions.truncate(self.moves.len() + 1);
        self.agreed = self.agreed.min(self.moves.len());
        Ok(Listed(mv))
    }

    /// Plays a move such as ``7g7f``, and returns it.
    fn push_usi(&mut self, usi: &str) -> PyResult<Listed> {
        Ok(self.play(self.checked(usi.trim().parse().map_err(bad)?)?))
    }

    /// Plays a move such as ``c4`` or ``Bxh8+``, and returns it.
    fn push_san(&mut self, san: &str) -> PyResult<Listed> {
        Ok(self.play(self.parse_san(san)?))
    }

    /// Plays a move such as ``７六歩`` or ``同　銀(31)``, and returns it.
    fn push_kif(&mut self, kif: &str) -> PyResult<Listed> {
        Ok(self.play(self.parse_kif(kif)?))
    }

    /// The legal move with this name in XBoard's algebraic notation.
    fn parse_san(&self, san: &str) -> PyResult<Listed> {
        self.checked(pgn::from_san(self.position(), san.trim()).map_err(bad)?)
    }

    /// The legal move with this name in KIF or KI2.
    fn parse_kif(&self, kif: &str) -> PyResult<Listed> {
        self.checked(
            kif::from_japanese(kif, self.position(), self.moves.last().copied()).map_err(bad)?,
        )
    }

    /// A legal move's name in XBoard's algebraic notation.
    #[pyo3(signature = (r#move, /))]
    fn san(&self, r#move: &Move) -> PyResult<String> {
        Ok(pgn::to_san(self.position(), self.checked(r#move.0)?.0))
    }

    /// A legal move's name in KIF.
    #[pyo3(signature = (r#move, /))]
    fn kif(&self, r#move: &Move) -> PyResult<String> {
        let Listed(mv) = self.checked(r#move.0)?;
        let name = kif::to_japanese(self.position(), mv, self.moves.last().copied());
        Ok(format!("{name}({}{})", mv.from().file() + 1, mv.from().rank() + 1))
    }

    /// The position as an SFEN.
    fn sfen(&self) -> String {
        self.position().to_string()
    }

    /// The position as Fairy-Stockfish's FEN.
    fn fen(&self) -> String {
        self.position().to_fen()
    }

    /// A number that is the same for the same pieces and side to move.
    fn zobrist_hash(&self) -> u64 {
        self.position().hash()
    }

    /// The piece on a square such as ``5h``, as in an SFEN: ``E`` is Black's elephant, ``+e`` White's prince.
    fn piece_at(&self, square: &str) -> PyResult<Option<String>> {
        Ok(self.position().piece_at(square.parse().map_err(bad)?).map(|piece| piece.to_string()))
    }

    /// Every piece, by its square.
    fn piece_map<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let pieces = self
            .position()
            .placement()
            .map(|(square, piece)| (square.to_string(), piece.to_string()));
        pyo3::types::IntoPyDict::into_py_dict(pieces, py)
    }

    /// A ``numpy`` array of ``uint8`` with shape (32, 9, 9): a plane for each of ``PIECES``, with
    /// rank a as row 0 and file 9 as column 0.
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut planes = [[[0; 9]; 9]; 2 * Kind::ALL.len()];
        for (square, piece) in self.position().placement() {
            planes[Kind::ALL.len() * piece.color.index() + piece.kind.index()][square.rank()]
                [8 - square.file()] = 1;
        }
        let bytes = PyByteArray::new(py, planes.as_flattened().as_flattened());
        py.import("numpy")?.call_method1("ndarray", ((planes.len(), 9, 9), "uint8", bytes))
    }

    /// Whether the side to move is in check. A side with two royals never is.
    fn is_check(&self) -> bool {
        self.position().in_check()
    }

    /// Whether the rules have ended the game.
    fn is_game_over(&mut self) -> bool {
        self.game().outcome().is_some()
    }

    /// The winner and the reason, or ``None`` while the game goes on.
    fn outcome<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.game().outcome().map(|outcome| answers::outcome(py, &outcome.into())).transpose()
    }

    /// The number of sequences of ``depth`` moves.
    fn perft(slf: &Bound<'_, Self>, depth: i128) -> PyResult<u64> {
        let depth = within("depth", depth, 0..=Engine::MAX_PERFT_DEPTH.into())? as u32;
        let (position, rules) =
            slf.try_borrow().map(|board| (*board.position(), board.game.rules()))?;
        let counts = waiting::run(slf.py(), |control| {
            taishi_search::divide(&position, rules, depth, 1, control)
        })?;
        let total: u64 = counts.map_err(bad)?.into_iter().flatten().map(|(_, count)| count).sum();
        Ok(if depth == 0 { 1 } else { total })
    }

    /// A diagram, with the last move shaded and any ``arrows``.
    #[pyo3(signature = (*, arrows = None, flipped = false, letters = false, caption = None))]
    fn svg(
        &mut self,
        arrows: Option<Vec<PyRef<'_, Move>>>,
        flipped: bool,
        letters: bool,
        caption: Option<String>,
    ) -> String {
        let diagram = Diagram {
            style: if letters { Style::Letters } else { Style::Kanji },
            last_move: self.moves.last().copied(),
            arrows: arrows.into_iter().flatten().map(|arrow| arrow.0).collect(),
            is_flipped: flipped,
            caption: caption
                .or(self.game().outcome().map(|outcome| outcome.to_string()))
                .unwrap_or_default(),
        };
        diagram.to_svg(self.position())
    }

    /// A board of its own, with the same moves.
    fn copy(&self) -> Self {
        self.clone()
    }

    fn _repr_svg_(&mut self) -> String {
        self.svg(None, false, false, None)
    }

    fn __getnewargs__(&self) -> (String, &'static str, u32) {
        (self.text(), self.rules(), self.game.max_plies())
    }

    fn __eq__(&self, other: &Self) -> bool {
        (self.position(), self.rules()) == (other.position(), other.rules())
    }

    fn __repr__(&self) -> String {
        let rules =
            (self.game.rules() != Rules::Standard).then(|| format!(", rules='{}'", self.rules()));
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
