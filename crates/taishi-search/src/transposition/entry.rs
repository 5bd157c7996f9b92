//! An entry of the transposition table, and its packed form.

use taishi_core::Move;

use crate::Bound;
use crate::value::is_decisive;

/// What an earlier search learned about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) best_move: Option<Move>,
    pub(crate) value: i32,
    /// The evaluator's own score. It means nothing if the side to move is in check.
    pub(crate) raw_eval: i32,
    pub(crate) depth: i32,
    pub(crate) bound: Bound,
    /// Whether the position has been a PV node.
    pub(crate) tt_pv: bool,
}

impl Entry {
    /// Whether the entry shows a forced win for one side or the other, which holds at any depth.
    #[inline(always)]
    pub(crate) const fn is_a_mate(&self) -> bool {
        is_decisive(self.value) && self.bound.settles(self.value, 0)
    }
}

/// Searches are numbered modulo this constant. An entry's *generation* is the number of the search that wrote
/// it.
pub(super) const GENERATIONS: u64 = 16;

// These are the places of the fields in a `PackedEntry`. The value has the lowest 16 bits.
const MOVE_SHIFT: u32 = 16;
const PV_SHIFT: u32 = 31;
const EVAL_SHIFT: u32 = 32;
const DEPTH_SHIFT: u32 = 48;
const BOUND_SHIFT: u32 = 55;
const GENERATION_SHIFT: u32 = 57;
/// The top three bits would be unused, so they hold bits 16 to 18 of the hash. Those bits extend the 16-bit key.
const HASH_BITS_SHIFT: u32 = 61;

const MOVE_MASK: u16 = 0x7fff;
const DEPTH_MASK: i32 = 0x7f;
const BOUND_MASK: u64 = 0b11;

/// An entry in one word, which a thread can load or store atomically. Every `Bound` is encoded as a non-zero
/// value, so only an empty slot has all its bits zero.
#[derive(Clone, Copy)]
pub(super) struct PackedEntry {
    pub(super) bits: u64,
}

/// The three bits of a hash that a packed entry holds, shifted to their place in the entry.
#[inline(always)]
fn spare_hash_bits(hash: u64) -> u64 {
    (hash >> u16::BITS) << HASH_BITS_SHIFT
}

impl PackedEntry {
    #[inline(always)]
    pub(super) fn new(hash: u64, entry: Entry, generation: u64) -> Self {
        debug_assert!(i16::try_from(entry.value).is_ok(), "{entry:?}");
        debug_assert!(generation < GENERATIONS);
        let bits = u64::from(entry.value as u16)
            | u64::from(entry.best_move.map_or(0, Move::to_bits)) << MOVE_SHIFT
            | u64::from(entry.tt_pv) << PV_SHIFT
            | u64::from(entry.raw_eval as u16) << EVAL_SHIFT
            | (entry.depth.clamp(0, DEPTH_MASK) as u64) << DEPTH_SHIFT
            | (entry.bound as u64) << BOUND_SHIFT
            | generation << GENERATION_SHIFT
            | spare_hash_bits(hash);
        Self { bits }
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.bits == 0
    }

    /// The key to store beside this entry: the hash's low 16 bits, mixed by XOR with the value and the evaluation.
    #[inline(always)]
    pub(super) fn key(self, hash: u64) -> u16 {
        (hash ^ self.bits ^ (self.bits >> EVAL_SHIFT)) as u16
    }

    /// Whether this entry, with the key that is stored beside it, belongs to the position with this hash.
    #[inline(always)]
    pub(super) fn matches(self, stored_key: u16, hash: u64) -> bool {
        stored_key == self.key(hash)
            && (self.bits ^ spare_hash_bits(hash)) >> HASH_BITS_SHIFT == 0
            && !self.is_empty()
    }

    #[inline(always)]
    pub(super) fn best_move(self) -> Option<Move> {
        Move::from_bits((self.bits >> MOVE_SHIFT) as u16 & MOVE_MASK)
    }

    #[inline(always)]
    pub(super) fn depth(self) -> i32 {
        (self.bits >> DEPTH_SHIFT) as i32 & DEPTH_MASK
    }

    /// How many searches have begun since the entry was written, modulo `GENERATIONS`.
    #[inline(always)]
    pub(super) fn age(self, present_generation: u64) -> i32 {
        (present_generation.wrapping_sub(self.bits >> GENERATION_SHIFT) % GENERATIONS) as i32
    }

    #[inline(always)]
    pub(super) fn unpack(self) -> Entry {
        Entry {
            best_move: self.best_move(),
            value: (self.bits as i16).into(),
            raw_eval: ((self.bits >> EVAL_SHIFT) as i16).into(),
            depth: self.depth(),
            bound: match (self.bits >> BOUND_SHIFT) & BOUND_MASK {
                1 => Bound::Upper,
                2 => Bound::Lower,
                _ => Bound::Exact,
            },
            tt_pv: (self.bits >> PV_SHIFT) & 1 != 0,
        }
    }
}
