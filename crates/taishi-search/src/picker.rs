//! Hands out moves from most to least promising, generating each stage only when it is reached.

use arrayvec::ArrayVec;
use taishi_core::{Bitboard, Kind, MAX_MOVES, Move, MoveGenerator, MoveList, Position, Rules};

use crate::exchange;
use crate::history::{Context, History};

const KILLER_BONUS: i32 = 22_619; // ± 14_000

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateTactical,
    GoodTactical,
    Quiet,
    BadTactical,
}

pub(crate) struct Picker<'a> {
    position: &'a Position,
    generator: MoveGenerator<'a>,
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    moves: MoveList,
    /// For each move not yet picked: 256 × its score + its place in `moves`. Finding the best is
    /// then a plain maximum, with no branch to mispredict.
    keys: ArrayVec<i32, MAX_MOVES>,
    losing: MoveList,
    skip_quiets: bool,
}

#[inline(always)]
pub(crate) fn is_tactical(position: &Position, mv: Move) -> bool {
    mv.is_promotion() || position.kind_at(mv.to()).is_some()
}

/// These pieces keep all their moves when they promote, so declining never helps.
#[inline(always)]
pub(crate) fn declines_free_promotion(position: &Position, mv: Move) -> bool {
    let zone = Bitboard::promotion_zone(position.side_to_move());
    zone.intersects(Bitboard::of(mv.from()) | Bitboard::of(mv.to()))
        && !mv.is_promotion()
        && matches!(
            position.kind_at(mv.from()),
            Some(Kind::Pawn | Kind::Bishop | Kind::Rook | Kind::Elephant)
        )
}

impl<'a> Picker<'a> {
    #[inline(always)]
    pub(crate) fn new(
        position: &'a Position,
        rules: Rules,
        table_move: Option<Move>,
        killer: Option<Move>,
        context: Context,
    ) -> Self {
        Self {
            position,
            generator: MoveGenerator::new(position, rules),
            stage: Stage::TableMove,
            table_move,
            killer,
            context,
            moves: MoveList::new(),
            keys: ArrayVec::new(),
            losing: MoveList::new(),
            skip_quiets: false,
        }
    }

    /// Hands out no more quiet moves.
    #[inline(always)]
    pub(crate) fn skip_quiets(&mut self) {
        self.skip_quiets = true;
    }

    /// Whether only the captures and promotions that lose material are left.
    #[inline(always)]
    pub(crate) fn is_at_losing_moves(&self) -> bool {
        self.stage == Stage::BadTactical
    }

    #[inline(always)]
    pub(crate) fn next(&mut self, history: &History) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateTactical;
            // Two positions can share an entry, so its move may be nonsense here.
            if self.table_move.is_some_and(|mv| self.generator.allows(mv)) {
                return self.table_move;
            }
        }
        if self.stage == Stage::GenerateTactical {
            self.stage = Stage::GoodTactical;
            self.add_tactical(history);
        }
        if self.stage == Stage::GoodTactical {
            while let Some(mv) = self.take_best() {
                if exchange::wins_at_least(self.position, mv, 0) {
                    return Some(mv);
                }
                self.losing.push(mv);
            }
            self.losing.reverse();
            self.stage = Stage::Quiet;
            if !self.skip_quiets {
                self.add_quiets(history);
            }
        }
        if self.stage == Stage::Quiet {
            if !self.skip_quiets
                && let Some(mv) = self.take_best()
            {
                return Some(mv);
            }
            self.stage = Stage::BadTactical;
        }
        self.losing.pop()
    }

    #[inline(always)]
    fn add_tactical(&mut self, history: &History) {
        self.generator.tactical(|mv| self.moves.push(mv));
        let position = self.position;
        self.score_moves(|mv| {
            16 * exchange::gain_and_stake(position, mv).0 + history.tactical(position, mv) / 2
        });
    }

    #[inline(always)]
    fn add_quiets(&mut self, history: &History) {
        self.moves.clear();
        self.generator.quiet(|mv| self.moves.push(mv));
        let (position, context, killer) = (self.position, self.context, self.killer);
        self.score_moves(|mv| {
            history.quiet(position, context, mv) + KILLER_BONUS * i32::from(Some(mv) == killer)
        });
    }

    #[inline(always)]
    fn score_moves(&mut self, score: impl Fn(Move) -> i32) {
        for (place, &mv) in self.moves.iter().enumerate() {
            self.keys.push(score(mv) << 8 | place as i32);
        }
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        loop {
            let last = self.keys.pop()?;
            let best = self.keys.iter().fold(last, |best, &key| best.max(key));
            for key in &mut self.keys {
                *key = if *key == best { last } else { *key };
            }
            let mv = self.moves[usize::from(best as u8)];
            if Some(mv) != self.table_move && !declines_free_promotion(self.position, mv) {
                return Some(mv);
            }
        }
    }
}
