//! A game with fast `push` and `pop`, for walking a game tree from Python.
//!
//! In such a walk, most moves are taken back before anything is asked about the new position. So a position is
//! computed, and the `Game` with its history is updated, only when it is needed.

use taishi_core::{Game, IllegalMove, Move, MoveGenerator, MoveList, Position, Rules};

#[derive(Clone)]
struct Frame {
    position: Position,
    /// The position's legal moves. The list is empty until they are asked for.
    legal: MoveList,
    /// The index in `legal` of the move that is likely to be pushed next.
    next: usize,
}

#[derive(Clone)]
pub(crate) struct MoveStack {
    moves: Vec<Move>,
    /// A frame for each ply. The frames after index `made` are stale, and are kept only to reuse their memory.
    frames: Vec<Frame>,
    /// The last ply whose position has been computed. This is the current ply, or the ply before it.
    made: usize,
    game: Game,
    /// How many of the first moves of `game` are known to match `moves`. The rest of `game` is out of date.
    agreed: usize,
}

impl From<Game> for MoveStack {
    fn from(game: Game) -> Self {
        let frames =
            game.positions().map(|position| Frame { position, legal: MoveList::new(), next: 0 });
        let plies = game.moves().len();
        Self {
            moves: game.moves().to_vec(),
            frames: frames.collect(),
            made: plies,
            agreed: plies,
            game,
        }
    }
}

impl MoveStack {
    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) const fn rules(&self) -> Rules {
        self.game.rules()
    }

    pub(crate) fn position(&self) -> Position {
        let last = self.frames[self.made].position;
        self.moves.get(self.made).map_or(last, |&mv| last.after_unchecked(mv))
    }

    pub(crate) fn game(&mut self) -> &Game {
        while self.game.moves().len() > self.agreed {
            self.game.undo();
        }
        for &mv in &self.moves[self.agreed..] {
            self.game.play_leniently(mv).expect("each move was checked when it was pushed");
        }
        self.agreed = self.moves.len();
        &self.game
    }

    #[inline(always)]
    fn present(&mut self) -> &mut Frame {
        if self.made < self.moves.len() {
            self.catch_up();
        }
        &mut self.frames[self.made]
    }

    fn catch_up(&mut self) {
        if self.frames.len() == self.made + 1 {
            self.frames.extend_from_within(self.made..);
        }
        let [before, frame, ..] = &mut self.frames[self.made..] else { return };
        frame.position = before.position;
        frame.position.play_unchecked(self.moves[self.made]);
        frame.legal.clear();
        self.made += 1;
    }

    pub(crate) fn legal_moves(&mut self) -> &[Move] {
        let rules = self.rules();
        let Frame { position, legal, next } = self.present();
        if legal.is_empty() {
            MoveGenerator::new(position, rules).all(|mv| legal.push(mv));
        }
        *next = 0;
        legal
    }

    #[inline]
    pub(crate) fn push(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let rules = self.rules();
        let frame = self.present();
        // A walk usually pushes the legal moves in the order of their list. The expected move needs no test of
        // legality.
        if frame.legal.get(frame.next) == Some(&mv) {
            frame.next += 1;
        } else {
            frame.position.check_move(mv, rules)?;
        }
        self.moves.push(mv);
        Ok(())
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.made = self.made.min(self.moves.len());
        self.agreed = self.agreed.min(self.moves.len());
        Some(mv)
    }
}
