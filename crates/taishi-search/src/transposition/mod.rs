//! The transposition table that all threads share, with no lock. An entry is one atomic word and a short
//! key. The key is mixed with the word, so a pair that two threads have torn matches no position.

pub(crate) mod pages;

use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed};

use taishi_core::Move;

use crate::Bound;
use crate::prefetch::prefetch;
use crate::value::is_decisive;
use pages::Pages;

/// What an earlier search learned about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) best_move: Option<Move>,
    pub(crate) value: i32,
    /// The evaluator's own score, unless the side to move is in check.
    pub(crate) raw_eval: i32,
    pub(crate) depth: i32,
    pub(crate) bound: Bound,
    /// Whether the position has been on a principal variation.
    pub(crate) was_pv: bool,
}

impl Entry {
    /// Whether it has a forced win for either side, which holds at any depth.
    #[inline(always)]
    pub(crate) const fn is_a_mate(&self) -> bool {
        is_decisive(self.value) && self.bound.settles(self.value, 0)
    }
}

/// From the low bits: value 16, move 15, PV flag 1, evaluation 16, depth 7, bound 2, age 4, and 3
/// more bits of the key. An empty word has no bound.
#[derive(Clone, Copy)]
struct Word(u64);

const KEY_SHIFT: u32 = 61;
const AGES: u64 = 16;

impl Word {
    #[inline(always)]
    fn new(hash: u64, entry: Entry, age: u64) -> Self {
        Self(
            u64::from(entry.value as u16)
                | u64::from(entry.best_move.map_or(0, Move::to_bits)) << 16
                | u64::from(entry.was_pv) << 31
                | u64::from(entry.raw_eval as u16) << 32
                | (entry.depth.clamp(0, 127) as u64) << 48
                | (entry.bound as u64) << 55
                | age << 57
                | hash >> 16 << KEY_SHIFT,
        )
    }

    #[inline(always)]
    fn key(self, hash: u64) -> u16 {
        (hash ^ self.0 ^ self.0 >> 32) as u16
    }

    #[inline(always)]
    fn matches(self, key: u16, hash: u64) -> bool {
        key == self.key(hash) && (self.0 ^ hash >> 16 << KEY_SHIFT) >> KEY_SHIFT == 0 && self.0 != 0
    }

    #[inline(always)]
    fn best_move(self) -> Option<Move> {
        Move::from_bits((self.0 >> 16) as u16 & 0x7fff)
    }

    #[inline(always)]
    fn depth(self) -> i32 {
        (self.0 >> 48) as i32 & 127
    }

    /// The number of searches since it was written.
    #[inline(always)]
    fn staleness(self, age: u64) -> i32 {
        (age.wrapping_sub(self.0 >> 57) % AGES) as i32
    }

    #[inline(always)]
    fn entry(self) -> Entry {
        Entry {
            best_move: self.best_move(),
            value: (self.0 as i16).into(),
            raw_eval: ((self.0 >> 32) as i16).into(),
            depth: self.depth(),
            bound: match self.0 >> 55 & 3 {
                1 => Bound::Upper,
                2 => Bound::Lower,
                _ => Bound::Exact,
            },
            was_pv: self.0 >> 31 & 1 != 0,
        }
    }
}

const SLOTS: usize = 3;

/// Half a cache line.
#[repr(C, align(32))]
struct Bucket {
    words: [AtomicU64; SLOTS],
    keys: [AtomicU16; SLOTS],
}

#[derive(PartialEq)]
enum State {
    /// The system has yet to hand over the pages.
    Untouched,
    Empty,
    Used,
}

pub(crate) struct TranspositionTable {
    memory: Pages,
    age: u64,
    /// How many of the latest searches have mates that still hold.
    sound_searches: u64,
    state: State,
}

impl TranspositionTable {
    pub(crate) fn new(bytes: usize) -> std::io::Result<Self> {
        Ok(Self {
            memory: pages::zeroed(bytes.max(1 << 15))?,
            age: 0,
            sound_searches: AGES,
            state: State::Untouched,
        })
    }

    pub(crate) fn megabytes(&self) -> usize {
        self.memory.len() >> 20
    }

    /// Stops trusting the mates that have been found so far. It takes no time, as clearing would.
    pub(crate) const fn doubt_mates(&mut self) {
        self.sound_searches = 0;
    }

    /// Touches every page of a new table.
    pub(crate) fn claim_memory(&mut self) {
        if self.state == State::Untouched {
            self.memory.iter_mut().step_by(4096).for_each(|byte| *byte = 0);
            self.state = State::Empty;
        }
    }

    pub(crate) fn clear(&mut self) {
        if self.state == State::Used {
            self.memory.fill(0);
            self.state = State::Empty;
        }
        self.age = 0;
    }

    /// Starts a search, and gives the view that its threads share.
    pub(crate) fn share(&mut self) -> SharedTranspositions<'_> {
        self.age = (self.age + 1) % AGES;
        self.sound_searches += 1;
        self.resume()
    }

    /// The same view, as the last search left it.
    pub(crate) fn resume(&mut self) -> SharedTranspositions<'_> {
        self.state = State::Used;
        // SAFETY: any bits are a valid bucket, and the memory stays exclusively borrowed. No safe
        // cast to atomics is stable.
        let (_, buckets, _) = unsafe { self.memory.align_to_mut() };
        SharedTranspositions { buckets, age: self.age, sound_searches: self.sound_searches }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SharedTranspositions<'a> {
    buckets: &'a [Bucket],
    sound_searches: u64,
    age: u64,
}

impl SharedTranspositions<'_> {
    /// The hash's high bits choose the bucket, and its low bits are the key.
    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket {
        &self.buckets[((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize]
    }

    /// Starts loading a bucket, which takes as long as the rest of a node.
    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    #[inline(always)]
    pub(crate) fn probe(&self, hash: u64, ply: usize) -> Option<Entry> {
        let bucket = self.bucket(hash);
        for slot in 0..SLOTS {
            let word = Word(bucket.words[slot].load(Relaxed));
            if word.matches(bucket.keys[slot].load(Relaxed), hash) {
                let entry = word.entry();
                if is_decisive(entry.value)
                    && word.staleness(self.age) as u64 >= self.sound_searches
                {
                    return None;
                }
                return Some(Entry { value: shift_mate(entry.value, -(ply as i32)), ..entry });
            }
        }
        None
    }

    #[inline(always)]
    pub(crate) fn store(&self, hash: u64, ply: usize, mut entry: Entry) {
        let bucket = self.bucket(hash);
        let (mut target, mut lowest_worth) = (0, i32::MAX);
        for slot in 0..SLOTS {
            let old = Word(bucket.words[slot].load(Relaxed));
            if old.matches(bucket.keys[slot].load(Relaxed), hash) {
                let is_deeper = old.depth() > entry.depth + 3 + 2 * i32::from(entry.was_pv);
                if is_deeper && entry.bound != Bound::Exact && old.staleness(self.age) == 0 {
                    return;
                }
                entry.best_move = entry.best_move.or(old.best_move());
                target = slot;
                break;
            }
            let worth =
                if old.0 == 0 { i32::MIN } else { old.depth() - 4 * old.staleness(self.age) };
            if worth < lowest_worth {
                (target, lowest_worth) = (slot, worth);
            }
        }
        entry.value = shift_mate(entry.value, ply as i32);
        let word = Word::new(hash, entry, self.age);
        bucket.words[target].store(word.0, Relaxed);
        bucket.keys[target].store(word.key(hash), Relaxed);
    }

    /// How many of the first thousand entries this search wrote.
    pub(crate) fn permille_full(&self) -> u32 {
        let words = self
            .buckets
            .iter()
            .flat_map(|bucket| &bucket.words)
            .take(1000)
            .map(|slot| Word(slot.load(Relaxed)));
        words.filter(|word| word.0 != 0 && word.staleness(self.age) == 0).count() as u32
    }
}

/// The search counts a mate's distance from the root, and the table from the entry's position.
#[inline(always)]
fn shift_mate(value: i32, plies: i32) -> i32 {
    if is_decisive(value) { value + plies * value.signum() } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::MATE;

    #[test]
    fn an_entry_comes_back_with_its_mate_distance_from_the_new_root() {
        let mut table = TranspositionTable::new(1 << 16).unwrap();
        let shared = table.share();
        let best_move = "8h2b+".parse().ok();
        let entry = Entry {
            best_move,
            value: 9 - MATE,
            raw_eval: -300,
            depth: 77,
            bound: Bound::Upper,
            was_pv: true,
        };
        shared.store(0x1234_5678_9abc_def0, 6, entry);
        assert_eq!(
            shared.probe(0x1234_5678_9abc_def0, 2),
            Some(Entry { value: 5 - MATE, ..entry })
        );
        assert_eq!(shared.probe(0x1234_5678_9abc_def1, 2), None);
        table.clear();
        assert_eq!(table.share().probe(0x1234_5678_9abc_def0, 2), None);
    }

    #[test]
    fn only_the_mates_from_before_a_doubt_are_ignored() {
        let entry = |value| Entry {
            best_move: None,
            value,
            raw_eval: 0,
            depth: 5,
            bound: Bound::Exact,
            was_pv: false,
        };
        let (mut table, mate) = (TranspositionTable::new(0).unwrap(), MATE - 9);
        let before = table.share();
        before.store(1, 0, entry(mate));
        before.store(2, 0, entry(50));
        table.doubt_mates();
        table.share().store(3, 0, entry(mate));
        let later = table.share();
        assert_eq!([1, 2, 3].map(|hash| later.probe(hash, 0).is_some()), [false, true, true]);
    }
}
