//! The history tables, in which one thread keeps what its search has shown about moves and evaluations.
//!
//! | Table | It scores | Indexed by |
//! |---|---|---|
//! | Butterfly history | a quiet move | its two squares, and whether each is attacked |
//! | Continuation history | a quiet move | its piece and destination, and those of an earlier move |
//! | Capture history | a capture or a promotion | its piece, its destination and its victim |
//! | Correction history | the evaluation's error | hashes of parts of the position |
//!
//! The tables identify a piece by its *role*, which is the way in which it moves: a promoted pawn has a gold's
//! role, and a king and a prince both have the role *royal*.

use bytemuck::{Zeroable, try_zeroed_box};
use taishi_core::{Bitboard, Color, Move, Position, Role, Square};

use crate::params;
use crate::prefetch::prefetch;

/// Every history score stays between this and its negative.
const MAX_HISTORY: i32 = 16_384;

const SQUARES: usize = 81;

/// The number of pairs of a role and a destination, which is 11 × 81, rounded up so that a row of
/// scores fills whole cache lines.
const PIECE_TOS: usize = 896;
/// The index that stands for no move. It is one of the unused indices that the rounding adds.
const NO_PIECE_TO: usize = PIECE_TOS - 1;
const SCORES_PER_CACHE_LINE: usize = 32;

/// Continuation history has a row for each side to move, each side that made the earlier move, and each
/// piece and destination of that move.
const CONTINUATION_ROWS: usize = 2 * 2 * PIECE_TOS;

/// Butterfly history has a score for each pair of squares, and each of the four ways in which they can be attacked.
const BUTTERFLY_SIZE: usize = 4 * SQUARES * SQUARES;

/// Capture history has a score for each role of victim and one for no victim, rounded up to a power of two.
const VICTIMS: usize = 16;

const CORRECTION_TABLES: usize = 6;
const CORRECTION_BITS: u32 = 13;

/// A move as continuation and capture history see it: which role arrived on which square.
#[derive(Clone, Copy)]
pub(crate) struct PieceTo {
    index: usize,
}

impl PieceTo {
    /// Stands for a null move, or for a move before the root.
    pub(crate) const NONE: Self = Self { index: NO_PIECE_TO };

    #[inline(always)]
    pub(crate) fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.role_at_unchecked(mv.from()), mv.to())
    }

    #[inline(always)]
    const fn new(role: Role, to: Square) -> Self {
        Self { index: SQUARES * role.index() + to.index() }
    }

    pub(crate) const fn is_none(self) -> bool {
        self.index == NO_PIECE_TO
    }
}

/// What the history scores of a node's quiet moves depend on, apart from the moves themselves.
#[derive(Clone, Copy)]
pub(crate) struct HistoryContext {
    side: Color,
    /// The squares that the other side attacks.
    attacked: Bitboard,
    /// The continuation rows of the moves one, two, four and six plies ago.
    rows: [usize; 4],
}

impl HistoryContext {
    pub(crate) const NONE: Self =
        Self { side: Color::Black, attacked: Bitboard::EMPTY, rows: [0; 4] };

    /// The `earlier_moves` are those of one, two, four and six plies ago. Only the first is the opponent's.
    #[inline(always)]
    pub(crate) fn new(
        position: &Position,
        attacked: Bitboard,
        earlier_moves: [PieceTo; 4],
    ) -> Self {
        let side = position.side_to_move();
        let after_their_move = 2 * PIECE_TOS * side.index();
        let after_our_move = after_their_move + PIECE_TOS;
        let [one_ago, two_ago, four_ago, six_ago] = earlier_moves;
        let rows = [
            after_their_move + one_ago.index,
            after_our_move + two_ago.index,
            after_our_move + four_ago.index,
            after_our_move + six_ago.index,
        ];
        Self { side, attacked, rows }
    }
}

/// The indices at which the tables keep a quiet move's scores.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct HistorySlots {
    butterfly: u16,
    /// The index within any row of continuation history.
    piece_to: u16,
}

impl HistorySlots {
    #[inline(always)]
    pub(crate) fn of(context: &HistoryContext, position: &Position, mv: Move) -> Self {
        Self::new(context, position.role_at_unchecked(mv.from()), mv.from(), mv.to())
    }

    #[inline(always)]
    pub(crate) fn new(context: &HistoryContext, role: Role, from: Square, to: Square) -> Self {
        let is_attacked = |square| usize::from(context.attacked.contains(square));
        let threats = 2 * is_attacked(from) + is_attacked(to);
        Self {
            butterfly: ((threats * SQUARES + from.index()) * SQUARES + to.index()) as u16,
            piece_to: PieceTo::new(role, to).index as u16,
        }
    }
}

/// The parts of the tables that score one node's quiet moves.
pub(crate) struct QuietHistory<'a> {
    butterfly: &'a [i16; BUTTERFLY_SIZE],
    /// The continuation rows of the moves one, two, four and six plies ago.
    rows: [&'a [i16; PIECE_TOS]; 4],
}

impl QuietHistory<'_> {
    /// Starts loading the rows of the last two moves. Ancestors have used the other rows, so those are in the cache.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        for row in &self.rows[..2] {
            let (cache_lines, _) = row.as_chunks::<SCORES_PER_CACHE_LINE>();
            cache_lines.iter().for_each(prefetch);
        }
    }

    /// The sum of a move's butterfly and continuation scores. The rows of the moves four and six plies ago have
    /// half weight.
    #[inline(always)]
    pub(crate) fn score(&self, slots: HistorySlots) -> i32 {
        let continuation = |row: usize| i32::from(self.rows[row][usize::from(slots.piece_to)]);
        i32::from(self.butterfly[usize::from(slots.butterfly)])
            + continuation(0)
            + continuation(1)
            + ((continuation(2) + continuation(3)) >> 1)
    }
}

/// The tables that are small enough to clear whole. The first index of each history is the side to move.
#[derive(Zeroable)]
struct SmallTables {
    butterfly: [[i16; BUTTERFLY_SIZE]; 2],
    /// Capture history, which also scores promotions.
    tactical: [[[i16; VICTIMS]; PIECE_TOS]; 2],
    /// Correction history: how far search results have differed from the static evaluation, indexed by each of
    /// the `correction_slots`.
    corrections: [[[i16; 1 << CORRECTION_BITS]; CORRECTION_TABLES]; 2],
    /// Which continuation rows have been written. After a short search, `clear` can skip most of their 6 MB.
    row_is_used: [bool; CONTINUATION_ROWS],
}

/// One thread's history tables. The search updates them from its results, and reads them to order, reduce and
/// prune moves, and to correct the static evaluation.
pub(crate) struct History {
    small: Box<SmallTables>,
    continuations: Box<[[i16; PIECE_TOS]; CONTINUATION_ROWS]>,
}

/// Adds a bonus with history gravity: score += bonus − score × |bonus| / `MAX_HISTORY`. The nearer a score is
/// to the limit, the less it moves that way.
#[inline(always)]
fn apply_bonus(score: &mut i16, bonus: i32) {
    debug_assert!(bonus.abs() <= MAX_HISTORY, "{bonus}");
    *score += (bonus - i32::from(*score) * bonus.abs() / MAX_HISTORY) as i16;
}

impl History {
    /// Returns `None` if there is not enough memory.
    pub(crate) fn new() -> Option<Self> {
        Some(Self { small: try_zeroed_box().ok()?, continuations: try_zeroed_box().ok()? })
    }

    pub(crate) fn clear(&mut self) {
        for (row, &is_used) in self.continuations.iter_mut().zip(&self.small.row_is_used) {
            if is_used {
                row.fill(0);
            }
        }
        bytemuck::write_zeroes(&mut *self.small);
    }

    /// Looks up, once for a node, the parts of the tables that all its quiet moves share.
    #[inline(always)]
    pub(crate) fn quiets(&self, context: &HistoryContext) -> QuietHistory<'_> {
        let [one_ago, two_ago, four_ago, six_ago] = context.rows;
        let rows = &self.continuations;
        QuietHistory {
            butterfly: &self.small.butterfly[context.side.index()],
            rows: [&rows[one_ago], &rows[two_ago], &rows[four_ago], &rows[six_ago]],
        }
    }

    /// Gives a quiet move a bonus, or a penalty if `bonus` is negative.
    #[inline(always)]
    pub(crate) fn update_quiet(
        &mut self,
        context: &HistoryContext,
        slots: HistorySlots,
        bonus: i32,
    ) {
        let butterfly = &mut self.small.butterfly[context.side.index()];
        apply_bonus(&mut butterfly[usize::from(slots.butterfly)], bonus);
        // The moves four and six plies ago predict less about this move, so their rows get half the bonus.
        for (row, bonus) in context.rows.into_iter().zip([bonus, bonus, bonus / 2, bonus / 2]) {
            apply_bonus(&mut self.continuations[row][usize::from(slots.piece_to)], bonus);
            self.small.row_is_used[row] = true;
        }
    }

    /// The capture history of a capture or a promotion.
    #[inline(always)]
    pub(crate) fn tactical(&self, position: &Position, mv: Move) -> i32 {
        let table = &self.small.tactical[position.side_to_move().index()];
        table[PieceTo::of(position, mv).index][victim_index(position, mv)].into()
    }

    /// Gives a capture or a promotion a bonus, or a penalty if `bonus` is negative.
    #[inline(always)]
    pub(crate) fn update_tactical(&mut self, position: &Position, mv: Move, bonus: i32) {
        let table = &mut self.small.tactical[position.side_to_move().index()];
        apply_bonus(&mut table[PieceTo::of(position, mv).index][victim_index(position, mv)], bonus);
    }

    /// What to add to a position's evaluation, judging by earlier searches of similar positions.
    #[inline(always)]
    pub(crate) fn correction(&self, position: &Position, context: &HistoryContext) -> i32 {
        let tables = &self.small.corrections[position.side_to_move().index()];
        let mut sum = 0;
        for (table, slot) in tables.iter().zip(correction_slots(position, context)) {
            sum += i32::from(table[slot]);
        }
        sum / params::correction_grain()
    }

    /// Learns that a search of this depth scored the position `error` points above its static evaluation.
    #[inline(always)]
    pub(crate) fn update_correction(
        &mut self,
        position: &Position,
        context: &HistoryContext,
        error: i32,
        depth: i32,
    ) {
        const MAX_BONUS: i32 = MAX_HISTORY / 3;
        let bonus = (params::correction_rate() * error * depth / 8).clamp(-MAX_BONUS, MAX_BONUS);
        let tables = &mut self.small.corrections[position.side_to_move().index()];
        for (table, slot) in tables.iter_mut().zip(correction_slots(position, context)) {
            apply_bonus(&mut table[slot], bonus);
        }
    }
}

/// The index of the role that a move captures. A promotion that captures nothing has the index after the roles.
#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.kind_at(mv.to()).map_or(Role::ALL.len(), |victim| victim.role().index())
}

/// A position's slot in each correction table. Positions that share a slot are alike in one respect, so the
/// evaluation tends to err the same way in them.
#[inline(always)]
fn correction_slots(position: &Position, context: &HistoryContext) -> [usize; CORRECTION_TABLES] {
    // This is multiplicative hashing: the constants are odd and well mixed, and the top bits are the slot.
    let hash = |low: u64, high: u64| {
        let folded = low ^ high.wrapping_mul(0x2545_f491_4f6c_dd1d);
        (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CORRECTION_BITS)) as usize
    };
    let slot = |squares: Bitboard| hash(squares.bits() as u64, (squares.bits() >> 64) as u64);

    let pawns = position.by_role(Role::Pawn);
    let royals = position.by_role(Role::Royal);
    let generals = position.by_role(Role::Gold)
        | position.by_role(Role::Silver)
        | position.by_role(Role::Elephant);
    let sliders = position.straight_sliders() | position.diagonal_sliders();
    let [last_move, move_before_last, ..] = context.rows;
    [
        slot(pawns),
        slot(position.by_color(Color::Black) - pawns),
        slot(position.by_color(Color::White) - pawns),
        hash(last_move as u64, move_before_last as u64),
        slot(royals | generals),
        slot(royals | sliders),
    ]
}
