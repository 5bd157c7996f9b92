//! A position with the moves that led to it, and the rules that judge it.
//!
//! The rules are chosen by a *preset*, which is one of the [`Rules`]. A preset settles the points on which the
//! historical sources differ or are silent.

pub(crate) mod ending;
pub(crate) mod history;
pub(crate) mod outcome;
pub(crate) mod rules;

use crate::game::history::History;
use crate::{
    Circumstances, Color, Cycle, IllegalMove, Move, MoveList, Occurrences, Outcome, Position, Rules,
};

/// A position with the moves that led to it and the rules that judge it.
///
/// It displays as the argument of USI's `position` command.
///
/// ```
/// use taishi_core::{Game, Reason, Rules};
///
/// let shuffle = "2h3h 8b7b 3h2h 7b8b ".repeat(3);
/// let mut game = Game::from_usi(&format!("startpos moves {shuffle}"), Rules::Standard)?;
/// assert_eq!(game.outcome().map(|outcome| outcome.reason), Some(Reason::Repetition));
/// game.undo();
/// assert_eq!(game.outcome(), None);
/// # Ok::<(), taishi_core::ParseGameError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    history: History,
    rules: Rules,
    max_plies: u32,
}

impl Game {
    /// A game that starts from a position, with no move limit.
    pub fn new(start: Position, rules: Rules) -> Self {
        let history = History::new(&start);
        Self { start, position: start, moves: Vec::new(), history, rules, max_plies: 0 }
    }

    /// The position that the game started from.
    pub const fn start(&self) -> &Position {
        &self.start
    }

    /// The present position.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Every position of the game, from the first to the present one.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(self.start), move |position| {
            Some(position.after_unchecked(*moves.next()?))
        })
    }

    /// The preset of the rules that the game is played under, such as [`Rules::Standard`].
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// Changes the preset of the rules. The moves already played are kept, and are not checked again.
    pub const fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
    }

    /// The [`ply`](Position::ply) at which the game is drawn, or 0 for no limit.
    pub const fn max_plies(&self) -> u32 {
        self.max_plies
    }

    /// Sets the move limit. It counts the plies before the start position too, as given by its
    /// move number, so that a game and its latest SFEN agree.
    pub const fn set_max_plies(&mut self, max_plies: u32) {
        self.max_plies = max_plies;
    }

    /// The legal moves of the present position.
    pub fn legal_moves(&self) -> MoveList {
        self.position.legal_moves(self.rules)
    }

    /// Plays a legal move. A front-end may play on past a repetition or a limit, so it is for the
    /// caller to stop at an [`outcome`](Self::outcome).
    ///
    /// ```
    /// use taishi_core::Game;
    ///
    /// let mut game = Game::default();
    /// game.play("7g7f".parse()?)?;
    /// game.play("3c3d".parse()?)?;
    /// assert!(game.play("5i5h".parse()?).is_err());
    /// assert_eq!(game.to_string(), "startpos moves 7g7f 3c3d");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.position.check_move(mv, self.rules)?;
        self.play_unchecked(mv);
        Ok(())
    }

    /// Like [`play`](Self::play), but also allows a move that leaves the side's last king or prince attacked.
    pub fn play_leniently(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.position.check_move_leniently(mv)?;
        self.play_unchecked(mv);
        Ok(())
    }

    fn play_unchecked(&mut self, mv: Move) {
        let before = self.position;
        self.position.play_unchecked(mv);
        self.position.debug_assert_invariants();
        self.moves.push(mv);
        self.history.push(&before, mv, &self.position);
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        let victim = self.history.pop();
        self.position.take_back(undone, victim);
        self.position.debug_assert_invariants();
        Some(undone)
    }

    /// The last move, if it took a piece.
    pub fn last_capture(&self) -> Option<Move> {
        let was_capture = self.history.last().victim.is_some();
        if was_capture { self.moves.last().copied() } else { None }
    }

    /// The plies since the last capture, promotion or pawn move, or since the start.
    pub fn idle_plies(&self) -> u32 {
        self.history.last().idle_plies
    }

    /// The number of consecutive turns on which a side has been in check, counting back from its latest turn.
    pub fn checks_suffered(&self, color: Color) -> u32 {
        self.history.last().checks_suffered[color.index()]
    }

    /// How often the position with this [hash](Position::hash) has occurred, if it has.
    pub fn occurrences(&self, hash: u64) -> Option<Occurrences> {
        self.history.occurrences(hash)
    }

    /// Whether some position that could recur is one occurrence from ending the game.
    pub fn is_near_repetition(&self) -> bool {
        !self.history.positions_near_repetition().is_empty()
    }

    /// Each position that could recur, and would end the game if it did.
    pub fn positions_near_repetition(&self) -> impl Iterator<Item = Position> {
        self.history.positions_near_repetition().iter().copied()
    }

    /// A hash of every position of the game, in their order.
    pub fn history_hash(&self) -> u64 {
        self.history.last().history_hash
    }

    /// The present position and those before it, the latest first.
    pub fn positions_backwards(&self) -> impl Iterator<Item = Position> {
        let mut steps = self.moves.iter().rev().zip(self.history.victims().rev());
        std::iter::successors(Some(self.position), move |position| {
            let (&mv, victim) = steps.next()?;
            let mut earlier = *position;
            earlier.take_back(mv, victim);
            Some(earlier)
        })
    }

    /// The result, if the present position ends the game.
    pub fn outcome(&self) -> Option<Outcome> {
        let mover = self.position.side_to_move();
        let checks = [mover, !mover].map(|side| self.checks_suffered(side));
        let occurrences = self.occurrences(self.position.hash());
        let follows_a_move = !self.moves.is_empty();
        self.judge(&self.position, follows_a_move, occurrences, checks)
    }

    /// The result, if this legal move would end the game.
    pub fn outcome_after(&self, mv: Move) -> Option<Outcome> {
        let after = self.position.after_unchecked(mv);
        let opponent = after.side_to_move();
        let checks_on_opponent =
            if after.in_check() { self.checks_suffered(opponent) + 1 } else { 0 };
        let occurrences = self.occurrences(after.hash()).map(|earlier| Occurrences {
            count: earlier.count + 1,
            plies_since_first: earlier.plies_since_first + 1,
        });
        let checks = [checks_on_opponent, self.checks_suffered(!opponent)];
        let follows_a_move = true;
        self.judge(&after, follows_a_move, occurrences, checks)
    }

    /// The result, if a position with this history ends the game. `checks` says for how many turns in
    /// a row its side to move has been in check, and then the same for the other side.
    fn judge(
        &self,
        position: &Position,
        follows_a_move: bool,
        occurrences: Option<Occurrences>,
        checks: [u32; 2],
    ) -> Option<Outcome> {
        let repeated = occurrences.filter(Occurrences::is_final);
        let circumstances = Circumstances {
            follows_a_move,
            cycle: repeated.map(|occurrences| Cycle::new(occurrences.plies_since_first, checks)),
            is_at_move_limit: self.max_plies > 0 && position.ply() >= self.max_plies,
        };
        position.outcome(self.rules, circumstances)
    }
}

/// The start position under the standard rules.
impl Default for Game {
    fn default() -> Self {
        Self::new(Position::start(), Rules::Standard)
    }
}
