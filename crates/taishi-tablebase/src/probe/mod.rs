//! Looking positions up.

pub(crate) mod draws;
pub(crate) mod repetition;
pub(crate) mod root;

use lru::LruCache;
use taishi_core::{Bitboard, Circumstances, Color, Move, Outcome, Position, Role, Rules};

use crate::index::placement::{Placement, Spare};
use crate::index::slab::Slab;
use crate::{Tables, Value};

/// At 13 KB each.
const CACHED_SLABS: usize = 1024;

/// By the side to move and the pieces beside the kings. A slab is none where there is no table.
type Cache = LruCache<(u64, Rules), Option<Box<Slab>>>;

/// One thread's access to [`Tables`]. It keeps the blocks that it has lately unpacked, in 14 MB
/// for three pieces and as much again for more.
pub struct Prober {
    pub(crate) tables: Tables,
    max_pieces: u32,
    blocks_unpacked: u64,
    /// For three pieces, and for more.
    caches: [Cache; 2],
}

impl Prober {
    /// It claims no memory until it is used.
    pub fn new(tables: &Tables) -> Self {
        let max_pieces = tables.max_pieces() as u32;
        Self {
            tables: tables.clone(),
            max_pieces,
            blocks_unpacked: 0,
            caches: [(); 2].map(|()| LruCache::unbounded()),
        }
    }

    /// Whether a position has so few pieces that it may be in a table.
    #[inline]
    pub fn may_know(&self, position: &Position) -> bool {
        position.occupied().len() <= self.max_pieces
    }

    /// Drops the blocks of four pieces or more, so that what is at hand depends on nothing earlier.
    pub fn forget(&mut self) {
        self.caches[1].clear();
    }

    /// How many such blocks it has unpacked. Each takes about a tenth of a millisecond.
    pub const fn blocks_unpacked(&self) -> u64 {
        self.blocks_unpacked
    }

    /// The value of a position that has been set up, with no history and no move limit, if a table
    /// has it. None has a position in which a side has no royal.
    pub fn probe(&mut self, position: &Position, rules: Rules) -> Option<Value> {
        self.look_up(position, rules, true)
    }

    /// The same, if that is cheap: if the position's block is already unpacked, or is one of the few
    /// for three pieces.
    pub fn probe_if_at_hand(&mut self, position: &Position, rules: Rules) -> Option<Value> {
        self.look_up(position, rules, false)
    }

    #[inline]
    fn look_up(&mut self, position: &Position, rules: Rules, may_unpack: bool) -> Option<Value> {
        // The tables let either side win by baring the other, which a problem's attacker cannot.
        let is_exempt = rules.bare_king_loses() && position.side_set_up_without_royal().is_some();
        if !self.may_know(position) || is_exempt {
            return None;
        }
        let (mover, king) =
            (position.side_to_move(), |side| position.pieces(side, Role::Royal).first());
        let (black, white) = (king(Color::Black)?, king(Color::White)?);
        let others = position.occupied() - Bitboard::of(black) - Bitboard::of(white);
        let spares = others.into_iter().filter_map(|square| {
            let piece = position.piece_at(square)?;
            Some(Spare { color: piece.color, role: piece.kind.role(), square })
        });
        let key =
            spares.clone().fold(mover.index() as u64 + 2, |key, Spare { color, role, square }| {
                key << 12 | (color.index() << 11 | role.index() << 7 | square.index()) as u64
            });
        let read = |slab: &Option<Box<Slab>>| match slab.as_ref()?[black.index()][white.index()] {
            // The last royal has been left hanging.
            Value::NONE => Some(Value::win(1)),
            value => Some(value),
        };
        let is_large = others.has_several();
        let slabs = &mut self.caches[usize::from(is_large)];
        match slabs.get(&(key, rules)) {
            Some(slab) => read(slab),
            None if may_unpack || !is_large => {
                let slab = self.tables.slab(rules, &Placement(spares.collect()), mover).ok();
                self.blocks_unpacked += u64::from(is_large && slab.is_some());
                if slabs.len() == CACHED_SLABS {
                    slabs.pop_lru();
                }
                read(slabs.get_or_insert((key, rules), || slab))
            }
            None => None,
        }
    }

    /// What a legal move is worth to the side that makes it, with no history and no move limit.
    pub fn probe_move(&mut self, position: &Position, mv: Move, rules: Rules) -> Option<Value> {
        let circumstances = Circumstances { follows_a_move: true, ..Circumstances::default() };
        let after = position.after_unchecked(mv);
        let ended = after.outcome_if_it_can_move(rules, circumstances);
        let ended = ended.map(|outcome| final_value(outcome, after.side_to_move()));
        ended.or_else(|| self.probe(&after, rules)).map(Value::before)
    }

    /// Every legal move with that worth, best first.
    pub(crate) fn moves_by_value(
        &mut self,
        position: &Position,
        rules: Rules,
    ) -> Option<Vec<(Move, Value)>> {
        let moves = position.legal_moves(rules).into_iter();
        let moves = moves.map(|mv| Some((mv, self.probe_move(position, mv, rules)?)));
        let mut moves: Vec<_> = moves.collect::<Option<_>>()?;
        moves.sort_by_key(|&(_, value)| std::cmp::Reverse(value));
        Some(moves)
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
