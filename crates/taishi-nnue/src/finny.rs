//! The Finny table: a cache that makes the refresh of an accumulator cheap.
//!
//! When a king moves, every feature of its side's perspective changes, and the parent's accumulator is of no
//! use. But the search has usually had the king on that square before, with most other pieces where they are
//! now. So each king bucket, which is one square of one side's king, keeps its last position and accumulator,
//! and a refresh applies only the differences from that position.

use taishi_core::{Bitboard, Color, Position, Role, Square};

use crate::block::{Accumulator, Block, first_blocks};
use crate::features::{KING_BUCKETS, Perspective};
use crate::network::Network;

/// The last position that was refreshed in one king bucket, and its accumulator.
#[derive(Clone)]
struct Entry {
    position: Position,
    accumulator: Accumulator,
}

impl Entry {
    #[cold]
    fn from_scratch(network: &Network, perspective: Perspective, position: &Position) -> Box<Self> {
        let accumulator = network.accumulate(perspective, position);
        Box::new(Self { position: *position, accumulator })
    }
}

pub(crate) struct FinnyTable {
    /// One entry for each king bucket. Most are never used, so each is made when first needed.
    entries: Vec<Option<Box<Entry>>>,
}

impl FinnyTable {
    pub(crate) fn new() -> Self {
        Self { entries: vec![None; KING_BUCKETS] }
    }

    pub(crate) fn clear(&mut self) {
        self.entries.fill(None);
    }

    /// The accumulator of `position`, which then becomes the entry of its king bucket.
    #[inline(always)]
    pub(crate) fn refresh<const BLOCKS: usize>(
        &mut self,
        network: &Network,
        perspective: Perspective,
        position: &Position,
    ) -> [Block; BLOCKS] {
        let entry: &mut Entry = self.entries[perspective.king_bucket()]
            .get_or_insert_with(|| Entry::from_scratch(network, perspective, position));
        let cached = &entry.position;
        let changed = differing_squares(cached, position);

        let mut accumulator = first_blocks::<BLOCKS>(&entry.accumulator);
        for square in changed & cached.occupied() {
            network.remove_features(features_at(perspective, cached, square), &mut accumulator);
        }
        for square in changed & position.occupied() {
            network.add_features(features_at(perspective, position, square), &mut accumulator);
        }

        entry.accumulator[..BLOCKS].copy_from_slice(&accumulator);
        entry.position = *position;
        accumulator
    }
}

/// The two features of the piece on an occupied square.
#[inline(always)]
fn features_at(perspective: Perspective, position: &Position, square: Square) -> [usize; 2] {
    let is_white = position.by_color(Color::White).contains(square);
    let owner = Color::ALL[usize::from(is_white)];
    perspective.features(owner, position.role_at_unchecked(square), square)
}

/// The squares on which two positions differ in the owner or the role of the piece.
#[inline(always)]
fn differing_squares(one: &Position, other: &Position) -> Bitboard {
    // White's pieces need no comparison: where the bitboards of Black and of every role agree, White's bitboards
    // agree too.
    let mut squares = one.by_color(Color::Black) ^ other.by_color(Color::Black);
    for role in Role::ALL {
        squares |= one.by_role(role) ^ other.by_role(role);
    }
    squares
}
