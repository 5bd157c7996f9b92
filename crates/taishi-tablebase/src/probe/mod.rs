//! Looking positions up.
//!
//! This file probes positions as they stand. `root.rs` adds a game's history and move limit, with
//! `repetition.rs` for the wins that a repetition could spoil, and `draws.rs` chooses among moves that draw.

pub(crate) mod draws;
pub(crate) mod repetition;
pub(crate) mod root;

use std::cmp::Reverse;

use lru::LruCache;
use taishi_core::{Bitboard, Circumstances, Color, Move, Outcome, Position, Role, Rules, Square};

use crate::index::placement::{Placement, Spare, exact_key};
use crate::index::slab::Slab;
use crate::{Tables, Value};

/// A slab holds the values for every placement of the two kings, with the other pieces and the side to move fixed.
/// A block is a slab as the file packs it. Each cache keeps this many slabs, of 13 KB each.
const CACHED_SLABS: usize = 1024;

/// The key is the [`exact_key`] of the side to move and the spares, which are all the pieces but one king of each side. `None` records that no table has the slab.
type SlabCache = LruCache<(u64, Rules), Option<Box<Slab>>>;

/// One thread's access to [`Tables`]. A prober caches the blocks of the tables that it has recently
/// unpacked. It uses up to 14 MB for the tables of three pieces, and another 14 MB for larger
/// tables.
pub struct Prober {
    pub(crate) tables: Tables,
    max_pieces: u32,
    blocks_unpacked: u64,
    /// The slabs of up to three pieces, which are few and always worth unpacking.
    small_slabs: SlabCache,
    /// The slabs of four pieces or more.
    large_slabs: SlabCache,
}

/// Which slabs a probe may unpack if they are not in a cache.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unpack {
    Any,
    OnlySmall,
}

impl Prober {
    /// A prober claims no memory until it is used.
    pub fn new(tables: &Tables) -> Self {
        Self {
            tables: tables.clone(),
            max_pieces: tables.max_pieces() as u32,
            blocks_unpacked: 0,
            // A bounded cache would allocate at once, so `look_up` does the evicting.
            small_slabs: LruCache::unbounded(),
            large_slabs: LruCache::unbounded(),
        }
    }

    /// Whether a position has so few pieces that it may be in a table.
    #[inline]
    pub fn may_know(&self, position: &Position) -> bool {
        position.occupied().len() <= self.max_pieces
    }

    /// Drops the cached slabs of four pieces or more, so that the answers of
    /// [`probe_if_at_hand`](Self::probe_if_at_hand) do not depend on earlier probes.
    pub fn clear_large_slabs(&mut self) {
        self.large_slabs.clear();
    }

    /// How many blocks of four pieces or more this prober has unpacked. Each takes about a tenth of
    /// a millisecond.
    pub const fn blocks_unpacked(&self) -> u64 {
        self.blocks_unpacked
    }

    /// The value of a position, with no history and no move limit, if a table has it. No table has
    /// a position in which a side has no royal.
    pub fn probe(&mut self, position: &Position, rules: Rules) -> Option<Value> {
        self.look_up(position, rules, Unpack::Any)
    }

    /// Probes a position like [`probe`](Self::probe), but only if that is cheap. It is cheap if the
    /// position's block is already unpacked, or belongs to a table of three pieces.
    pub fn probe_if_at_hand(&mut self, position: &Position, rules: Rules) -> Option<Value> {
        self.look_up(position, rules, Unpack::OnlySmall)
    }

    #[inline]
    fn look_up(&mut self, position: &Position, rules: Rules, unpack: Unpack) -> Option<Value> {
        // Under the bare-king rule, the tables let either side win by baring the other's king. But
        // a side that was set up without a royal, as a problem's attacker may be, cannot win in
        // that way. So the tables do not apply to such a position.
        let is_exempt = rules.bare_king_loses() && position.side_set_up_without_royal().is_some();
        if !self.may_know(position) || is_exempt {
            return None;
        }
        let mover = position.side_to_move();
        let black_king = position.pieces(Color::Black, Role::Royal).first()?;
        let white_king = position.pieces(Color::White, Role::Royal).first()?;
        let spare_squares =
            position.occupied() - Bitboard::of(black_king) - Bitboard::of(white_king);
        let spares = spare_squares
            .into_iter()
            .filter_map(|square| Some((square, position.piece_at(square)?)));
        let key = (exact_key(mover, spares.clone()), rules);

        let is_large = spare_squares.has_several();
        let cache = if is_large { &mut self.large_slabs } else { &mut self.small_slabs };
        if let Some(slab) = cache.get(&key) {
            return Some(value_in(slab.as_ref()?, black_king, white_king));
        }
        if is_large && unpack == Unpack::OnlySmall {
            return None;
        }

        let placement: Placement = spares
            .map(|(square, piece)| Spare { color: piece.color, role: piece.kind.role(), square })
            .collect();
        let slab = self.tables.slab(rules, &placement, mover).ok();
        if is_large && slab.is_some() {
            self.blocks_unpacked += 1;
        }
        let value = slab.as_ref().map(|slab| value_in(slab, black_king, white_king));
        if cache.len() == CACHED_SLABS {
            cache.pop_lru();
        }
        cache.put(key, slab);
        value
    }

    /// What a legal move is worth to the side that makes it, with no history and no move limit.
    pub fn probe_move(&mut self, position: &Position, mv: Move, rules: Rules) -> Option<Value> {
        let after = position.after_unchecked(mv);
        let circumstances = Circumstances { follows_a_move: true, ..Circumstances::default() };
        let value_after = match after.outcome_if_it_can_move(rules, circumstances) {
            Some(outcome) => final_value(outcome, after.side_to_move()),
            None => self.probe(&after, rules)?,
        };
        Some(value_after.before())
    }

    /// Every legal move with its [worth](Self::probe_move), best first, if the tables have them all.
    pub(crate) fn moves_by_value(
        &mut self,
        position: &Position,
        rules: Rules,
    ) -> Option<Vec<(Move, Value)>> {
        let mut moves = Vec::new();
        for mv in position.legal_moves(rules) {
            moves.push((mv, self.probe_move(position, mv, rules)?));
        }
        moves.sort_by_key(|&(_, value)| Reverse(value));
        Some(moves)
    }
}

#[inline]
fn value_in(slab: &Slab, black_king: Square, white_king: Square) -> Value {
    match slab[black_king.index()][white_king.index()] {
        // A table leaves out the positions in which the mover can take the last royal.
        Value::NONE => Value::win(1),
        value => value,
    }
}

/// What a game that is over is worth to the side whose turn it would be.
pub(crate) fn final_value(outcome: Outcome, mover: Color) -> Value {
    match outcome.winner {
        None => Value::DRAW,
        Some(winner) if winner == mover => Value::win(0),
        Some(_) => Value::loss(0),
    }
}
