//! The transposition table, which all threads share with no lock.
//!
//! A slot is two atomics: a packed entry, and a short key that identifies the entry's position. Two threads that
//! write one slot at once may leave one thread's entry with the other thread's key. The key is mixed with the
//! entry, so such a torn pair is no likelier to match a position than any other entry is.
//!
//! Short searches use only the start of the table. Their few entries then stay in the processor's cache, where
//! scattered over the whole table each would cost a trip to main memory.

mod entry;
mod pages;

use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed};

use crate::Bound;
use crate::prefetch::prefetch;
use crate::value::is_decisive;
pub(crate) use entry::Entry;
use entry::{GENERATIONS, PackedEntry};
use pages::Pages;

const SLOTS_PER_BUCKET: usize = 3;
const MIN_BYTES: usize = 1 << 15;
/// No system's pages are smaller than this.
const PAGE_BYTES: usize = 4096;

/// A search uses this much of the table for each node that it expects to visit. That is room for its own entries
/// and those of a few searches before it.
const BYTES_PER_NODE: u64 = 32;
/// Using less of the table than this gains no more speed.
const MIN_BYTES_IN_USE: usize = 1 << 20;

/// A new bound replaces the same position's entry from this search, unless the old entry is deeper by more than
/// this many plies. For a position that has been a PV node, `EXTRA_SLACK_FOR_PV` is added.
const REPLACEMENT_SLACK: i32 = 3;
const EXTRA_SLACK_FOR_PV: i32 = 2;
/// In choosing which other position to evict, an entry's depth is lowered by this many plies for each search
/// since the entry was written.
const DEPTH_PER_AGE: i32 = 4;

/// The slots that one position may use. A bucket fills half a cache line.
#[repr(C, align(32))]
struct Bucket {
    entries: [AtomicU64; SLOTS_PER_BUCKET],
    keys: [AtomicU16; SLOTS_PER_BUCKET],
}

/// Owns the table's memory, and clears and ages the table between searches. A search reads and writes the
/// entries through [`SharedTranspositions`].
pub(crate) struct TranspositionTable {
    memory: Pages,
    /// The searches since the last clearing have used so many bytes at the start of the memory.
    bytes_in_use: usize,
    /// The number of the latest search, modulo `GENERATIONS`.
    generation: u64,
    /// A mate score is used only if its entry's age is less than this.
    mate_age_limit: u64,
    /// Whether the system has allocated all the pages. Until then, those not in use are only reserved.
    is_claimed: bool,
}

impl TranspositionTable {
    pub(crate) fn new(bytes: usize) -> std::io::Result<Self> {
        Ok(Self {
            memory: pages::zeroed(bytes.max(MIN_BYTES))?,
            bytes_in_use: 0,
            generation: 0,
            mate_age_limit: GENERATIONS,
            is_claimed: false,
        })
    }

    pub(crate) fn megabytes(&self) -> usize {
        self.memory.len() >> 20
    }

    /// Makes later probes ignore the mate scores that have been stored so far. Unlike clearing the table, this
    /// takes no time.
    pub(crate) const fn distrust_old_mates(&mut self) {
        self.mate_age_limit = 0;
    }

    /// Writes to every page of a new table, so that the system allocates the pages now and not during a search.
    pub(crate) fn claim_memory(&mut self) {
        if !self.is_claimed {
            for byte in self.memory[self.bytes_in_use..].iter_mut().step_by(PAGE_BYTES) {
                *byte = 0;
            }
            self.is_claimed = true;
        }
    }

    pub(crate) fn clear(&mut self) {
        self.memory[..self.bytes_in_use].fill(0);
        self.bytes_in_use = 0;
        self.generation = 0;
    }

    /// Takes enough of the table into use for a search of about this many nodes, or all of it for `None`.
    ///
    /// Growing moves every position's bucket, and so loses the entries. To make that rare, the part in use
    /// grows in powers of two, and shrinks only when the table is cleared.
    pub(crate) fn make_room_for(&mut self, nodes: Option<u64>) {
        let needed = nodes
            .and_then(|nodes| nodes.checked_mul(BYTES_PER_NODE)?.checked_next_power_of_two())
            .and_then(|bytes| usize::try_from(bytes).ok())
            .map_or(usize::MAX, |bytes| bytes.max(MIN_BYTES_IN_USE).saturating_add(pages::SLACK));
        self.bytes_in_use = self.bytes_in_use.max(needed.min(self.memory.len()));
    }

    /// Makes all entries one search older, and returns the handle that the new search's threads share.
    pub(crate) fn new_search(&mut self, expected_nodes: Option<u64>) -> SharedTranspositions<'_> {
        self.generation = (self.generation + 1) % GENERATIONS;
        self.mate_age_limit += 1;
        self.share(expected_nodes)
    }

    /// A handle to the table, with room for a search of about this many nodes.
    pub(crate) fn share(&mut self, expected_nodes: Option<u64>) -> SharedTranspositions<'_> {
        self.make_room_for(expected_nodes);
        let share_in_use = self.bytes_in_use as f32 / self.memory.len() as f32;
        // SAFETY: any bits are a valid bucket, and the memory stays exclusively borrowed. No safe
        // cast to atomics is stable.
        let (_, buckets, _) = unsafe { self.memory[..self.bytes_in_use].align_to_mut() };
        SharedTranspositions {
            buckets,
            share_in_use,
            generation: self.generation,
            mate_age_limit: self.mate_age_limit,
        }
    }
}

/// A handle through which a search probes and stores entries. Each thread of the search has a copy.
#[derive(Clone, Copy)]
pub(crate) struct SharedTranspositions<'a> {
    buckets: &'a [Bucket],
    /// The fraction of the whole table that these buckets are.
    share_in_use: f32,
    mate_age_limit: u64,
    generation: u64,
}

impl SharedTranspositions<'_> {
    /// The bucket at hash × buckets / 2^64. So the hash's high bits choose the bucket, and leave the low bits
    /// for the key.
    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket {
        &self.buckets[((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize]
    }

    /// Starts loading a position's bucket into the cache. The load takes as long as the rest of a node.
    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    /// The entry of a position that is `ply` plies from the root.
    #[inline(always)]
    pub(crate) fn probe(&self, hash: u64, ply: usize) -> Option<Entry> {
        let bucket = self.bucket(hash);
        for slot in 0..SLOTS_PER_BUCKET {
            let packed = PackedEntry { bits: bucket.entries[slot].load(Relaxed) };
            if packed.matches(bucket.keys[slot].load(Relaxed), hash) {
                let entry = packed.unpack();
                if is_decisive(entry.value)
                    && packed.age(self.generation) as u64 >= self.mate_age_limit
                {
                    return None;
                }
                return Some(Entry { value: value_from_tt(entry.value, ply), ..entry });
            }
        }
        None
    }

    /// Stores an entry in the position's own slot, or else in the least useful slot of its bucket.
    #[inline(always)]
    pub(crate) fn store(&self, hash: u64, ply: usize, mut entry: Entry) {
        let bucket = self.bucket(hash);
        let mut target_slot = 0;
        let mut lowest_worth = i32::MAX;
        for slot in 0..SLOTS_PER_BUCKET {
            let old = PackedEntry { bits: bucket.entries[slot].load(Relaxed) };
            if old.matches(bucket.keys[slot].load(Relaxed), hash) {
                let slack = REPLACEMENT_SLACK + EXTRA_SLACK_FOR_PV * i32::from(entry.tt_pv);
                let is_much_deeper = old.depth() > entry.depth + slack;
                if is_much_deeper && entry.bound != Bound::Exact && old.age(self.generation) == 0 {
                    return;
                }
                // A node that fails low has no best move, so the old entry's move is kept.
                entry.best_move = entry.best_move.or(old.best_move());
                target_slot = slot;
                break;
            }
            let worth = if old.is_empty() {
                i32::MIN
            } else {
                old.depth() - DEPTH_PER_AGE * old.age(self.generation)
            };
            if worth < lowest_worth {
                target_slot = slot;
                lowest_worth = worth;
            }
        }
        entry.value = value_to_tt(entry.value, ply);
        let packed = PackedEntry::new(hash, entry, self.generation);
        bucket.entries[target_slot].store(packed.bits, Relaxed);
        bucket.keys[target_slot].store(packed.key(hash), Relaxed);
    }

    /// How many thousandths of the whole table hold an entry from this search, judging by the first thousand slots.
    pub(crate) fn permille_full(&self) -> u32 {
        let slots = self.buckets.iter().flat_map(|bucket| &bucket.entries).take(1000);
        let entries = slots.map(|slot| PackedEntry { bits: slot.load(Relaxed) });
        let fresh = entries.filter(|entry| !entry.is_empty() && entry.age(self.generation) == 0);
        (fresh.count() as f32 * self.share_in_use).round() as u32
    }
}

/// The search counts a mate's distance from the root. The table counts it from the entry's own position, since
/// that position may be reached at any ply.
#[inline(always)]
fn value_to_tt(value: i32, ply: usize) -> i32 {
    if is_decisive(value) { value + ply as i32 * value.signum() } else { value }
}

/// The inverse of `value_to_tt`.
#[inline(always)]
fn value_from_tt(value: i32, ply: usize) -> i32 {
    if is_decisive(value) { value - ply as i32 * value.signum() } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::MATE;

    const ENTRY: Entry = Entry {
        best_move: None,
        value: 1,
        raw_eval: 0,
        depth: 5,
        bound: Bound::Exact,
        tt_pv: false,
    };

    #[test]
    fn an_entry_comes_back_with_its_mate_distance_from_the_new_root() {
        let mut table = TranspositionTable::new(1 << 16).unwrap();
        let shared = table.new_search(None);
        let best_move = "8h2b+".parse().ok();
        let entry = Entry {
            best_move,
            value: 9 - MATE,
            raw_eval: -300,
            depth: 77,
            bound: Bound::Upper,
            tt_pv: true,
        };
        shared.store(0x1234_5678_9abc_def0, 6, entry);
        assert_eq!(
            shared.probe(0x1234_5678_9abc_def0, 2),
            Some(Entry { value: 5 - MATE, ..entry })
        );
        assert_eq!(shared.probe(0x1234_5678_9abc_def1, 2), None);
        table.clear();
        assert_eq!(table.new_search(None).probe(0x1234_5678_9abc_def0, 2), None);
    }

    #[test]
    fn only_the_mates_from_before_the_distrust_are_ignored() {
        let entry = |value| Entry { value, ..ENTRY };
        let mut table = TranspositionTable::new(0).unwrap();
        let mate = MATE - 9;
        let before = table.new_search(None);
        before.store(1, 0, entry(mate));
        before.store(2, 0, entry(50));
        table.distrust_old_mates();
        table.new_search(None).store(3, 0, entry(mate));
        let later = table.new_search(None);
        assert_eq!([1, 2, 3].map(|hash| later.probe(hash, 0).is_some()), [false, true, true]);
    }

    #[test]
    fn a_table_that_has_grown_in_any_steps_is_cleared_whole() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut table = TranspositionTable::new(5 << 20).unwrap();
        for _ in 0..10 {
            for _ in 0..3 {
                let nodes =
                    rng.choice([Some(0), Some(50_000), Some(100_000), Some(u64::MAX), None]);
                let shared = table.new_search(nodes.unwrap());
                (0..100).for_each(|_| shared.store(rng.u64(..), 0, ENTRY));
            }
            table.clear();
            assert!(table.memory.iter().all(|&byte| byte == 0));
        }
    }

    #[test]
    fn a_short_search_finds_the_entries_of_a_longer_one_and_fills_only_its_part() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut table = TranspositionTable::new(8 << 20).unwrap();
        let longer = table.new_search(Some(60_000));
        (0..2_000_000).for_each(|_| longer.store(rng.u64(..), 0, ENTRY));
        assert_eq!(longer.permille_full(), 250);
        let hash = rng.u64(..);
        longer.store(hash, 0, ENTRY);
        assert_eq!(table.new_search(Some(1)).probe(hash, 0), Some(ENTRY));
    }
}
