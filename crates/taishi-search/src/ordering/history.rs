//! What one thread has learned about moves and about its own evaluation, while searching.

use bytemuck::{Zeroable, try_zeroed_box};
use taishi_core::{Bitboard, Color, Move, Position, Role, Square};

use crate::alphabeta::params;
use crate::prefetch::prefetch;

/// Every history score stays within this, either way.
const LIMIT: i32 = 16_384;

/// A role and a destination. The few spare values round the tables' rows to whole cache lines.
const PIECE_TOS: usize = 896;
const NO_PIECE_TO: usize = PIECE_TOS - 1;
/// A continuation row for each side, each side's earlier moves and each piece and destination of those.
const ROWS: usize = 2 * 2 * PIECE_TOS;

const BY_SQUARES: usize = 4 * 81 * 81;

const CORRECTION_BITS: u32 = 13;

/// A move as the piece-to histories see it: what arrived where.
#[derive(Clone, Copy)]
pub(crate) struct PieceTo(usize);

impl PieceTo {
    /// Stands for a null move, or for a move before the root.
    pub(crate) const NONE: Self = Self(NO_PIECE_TO);

    #[inline(always)]
    pub(crate) fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.role_at_unchecked(mv.from()), mv.to())
    }

    #[inline(always)]
    const fn new(role: Role, square: Square) -> Self {
        Self(81 * role.index() + square.index())
    }

    pub(crate) const fn is_none(self) -> bool {
        self.0 == NO_PIECE_TO
    }
}

/// What the histories of a node's quiet moves depend on.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    side: Color,
    /// The squares that the other side attacks.
    attacked: Bitboard,
    /// The continuation rows of the moves one, two, four and six plies ago.
    rows: [usize; 4],
}

impl Context {
    pub(crate) const NONE: Self =
        Self { side: Color::Black, attacked: Bitboard::EMPTY, rows: [0; 4] };

    #[inline(always)]
    pub(crate) fn new(
        position: &Position,
        attacked: Bitboard,
        earlier_moves: [PieceTo; 4],
    ) -> Self {
        let side = position.side_to_move();
        let (theirs, ours) =
            (2 * PIECE_TOS * side.index(), 2 * PIECE_TOS * side.index() + PIECE_TOS);
        let [last, second, fourth, sixth] = earlier_moves;
        Self {
            side,
            attacked,
            rows: [theirs + last.0, ours + second.0, ours + fourth.0, ours + sixth.0],
        }
    }
}

/// Where the histories keep a quiet move's scores.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Slots {
    /// Its two squares, and whether each is attacked.
    by_squares: u16,
    piece_to: u16,
}

impl Slots {
    #[inline(always)]
    pub(crate) fn of(context: &Context, position: &Position, mv: Move) -> Self {
        Self::new(context, position.role_at_unchecked(mv.from()), mv.from(), mv.to())
    }

    #[inline(always)]
    pub(crate) fn new(context: &Context, role: Role, from: Square, to: Square) -> Self {
        let is_attacked = |square| usize::from(context.attacked.contains(square));
        let threats = 2 * is_attacked(from) + is_attacked(to);
        Self {
            by_squares: ((threats * 81 + from.index()) * 81 + to.index()) as u16,
            piece_to: PieceTo::new(role, to).0 as u16,
        }
    }
}

/// The parts of the histories that judge one node's quiet moves.
pub(crate) struct QuietHistory<'a> {
    by_squares: &'a [i16; BY_SQUARES],
    rows: [&'a [i16; PIECE_TOS]; 4],
}

impl QuietHistory<'_> {
    /// Starts loading the rows of the last two moves. Those of earlier ones have been used of late.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        for row in &self.rows[..2] {
            row.as_chunks::<32>().0.iter().for_each(prefetch);
        }
    }

    #[inline(always)]
    pub(crate) fn score(&self, slots: Slots) -> i32 {
        let after = |row: usize| i32::from(self.rows[row][usize::from(slots.piece_to)]);
        i32::from(self.by_squares[usize::from(slots.by_squares)])
            + after(0)
            + after(1)
            + ((after(2) + after(3)) >> 1)
    }
}

#[derive(Zeroable)]
struct SmallTables {
    by_squares: [[i16; BY_SQUARES]; 2],
    tactical: [[[i16; 16]; PIECE_TOS]; 2],
    /// How far searches have differed from the evaluation, by each of `correction_slots`.
    corrections: [[[i16; 1 << CORRECTION_BITS]; 6]; 2],
    /// Lets `clear` skip most of the 6 MB of continuations after a short search.
    row_is_used: [bool; ROWS],
}

pub(crate) struct History {
    small: Box<SmallTables>,
    continuations: Box<[[i16; PIECE_TOS]; ROWS]>,
}

/// Gravity: the nearer a score is to the limit, the less it moves that way.
#[inline(always)]
fn nudge(score: &mut i16, bonus: i32) {
    *score += (bonus - i32::from(*score) * bonus.abs() / LIMIT) as i16;
}

impl History {
    /// None if there is no memory for it.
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

    #[inline(always)]
    pub(crate) fn quiets(&self, context: &Context) -> QuietHistory<'_> {
        let [last, second, fourth, sixth] = context.rows;
        let rows = &self.continuations;
        QuietHistory {
            by_squares: &self.small.by_squares[context.side.index()],
            rows: [&rows[last], &rows[second], &rows[fourth], &rows[sixth]],
        }
    }

    #[inline(always)]
    pub(crate) fn reward_quiet(&mut self, context: &Context, slots: Slots, bonus: i32) {
        let table = &mut self.small.by_squares[context.side.index()];
        nudge(&mut table[usize::from(slots.by_squares)], bonus);
        for (row, bonus) in context.rows.into_iter().zip([bonus, bonus, bonus / 2, bonus / 2]) {
            nudge(&mut self.continuations[row][usize::from(slots.piece_to)], bonus);
            self.small.row_is_used[row] = true;
        }
    }

    #[inline(always)]
    pub(crate) fn tactical(&self, position: &Position, mv: Move) -> i32 {
        let table = &self.small.tactical[position.side_to_move().index()];
        table[PieceTo::of(position, mv).0][victim_index(position, mv)].into()
    }

    #[inline(always)]
    pub(crate) fn reward_tactical(&mut self, position: &Position, mv: Move, bonus: i32) {
        let table = &mut self.small.tactical[position.side_to_move().index()];
        nudge(&mut table[PieceTo::of(position, mv).0][victim_index(position, mv)], bonus);
    }

    /// What to add to the evaluation, judging by earlier searches of similar positions. Its parts
    /// start on their way from memory now, and are read when it is called.
    #[inline(always)]
    pub(crate) fn correction(&self, position: &Position, context: &Context) -> impl Fn() -> i32 {
        let tables = &self.small.corrections[position.side_to_move().index()];
        let slots = correction_slots(position, context);
        let scores: [_; 6] = std::array::from_fn(|table| &tables[table][slots[table]]);
        scores.into_iter().for_each(prefetch);
        #[inline(always)]
        move || {
            scores.iter().map(|&&score| i32::from(score)).sum::<i32>() / params::correction_grain()
        }
    }

    #[inline(always)]
    pub(crate) fn learn_correction(
        &mut self,
        position: &Position,
        context: &Context,
        error: i32,
        depth: i32,
    ) {
        let bonus = (params::correction_rate() * error * depth / 8).clamp(-LIMIT / 3, LIMIT / 3);
        let tables = &mut self.small.corrections[position.side_to_move().index()];
        for (table, slot) in tables.iter_mut().zip(correction_slots(position, context)) {
            nudge(&mut table[slot], bonus);
        }
    }
}

#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.kind_at(mv.to()).map_or(Role::ALL.len(), |victim| victim.role().index())
}

/// Hashes of the pawns, of Black's other pieces, of White's, of the last two moves, and of the
/// royals with the generals and with the long-range pieces.
#[inline(always)]
fn correction_slots(position: &Position, context: &Context) -> [usize; 6] {
    let hash = |low: u64, high: u64| {
        let folded = low ^ high.wrapping_mul(0x2545_f491_4f6c_dd1d);
        (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CORRECTION_BITS)) as usize
    };
    let slot = |squares: Bitboard| hash(squares.bits() as u64, (squares.bits() >> 64) as u64);
    let role = |role| position.by_role(role);
    let (pawns, royals) = (role(Role::Pawn), role(Role::Royal));
    [
        slot(pawns),
        slot(position.by_color(Color::Black) - pawns),
        slot(position.by_color(Color::White) - pawns),
        hash(context.rows[0] as u64, context.rows[1] as u64),
        slot(royals | role(Role::Gold) | role(Role::Silver) | role(Role::Elephant)),
        slot(royals | position.straight_sliders() | position.diagonal_sliders()),
    ]
}
