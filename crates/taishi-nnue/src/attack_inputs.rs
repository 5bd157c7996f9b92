//! The network's second kind of input: what the pieces attack.
//!
//! From the piece features alone, the network would learn mobility, undefended pieces and king safety only after
//! very many games. So these things are counted, and given to the network as inputs. A few related counts form a
//! *group*. Each combination of a group's counts has an input of its own, so exactly one input of each group is
//! on. After the groups come the inputs of the attacked pieces, one for each such piece.
//!
//! Almost any move changes some of these inputs, so they are not kept in the accumulator, but found
//! afresh for each position that is evaluated.
//!
//! A *perspective* is the board as one side sees it. A *royal* is a king or a prince.

use arrayvec::ArrayVec;
use taishi_core::{
    AttackMap, AttackMaps, Bitboard, Color, Position, RANK_A, Role, Square, attacks,
};

const GROUPS: usize = 11;
/// The inputs of all the groups together. An assertion checks this against the groups themselves.
const GROUP_INPUTS: usize = 380;
/// An attacked piece is described by its role and by three flags.
const ATTACKED_PIECE_INPUTS: usize = Role::ALL.len() << 3;
const MAX_PIECES_OF_A_SIDE: usize = 21;

/// The number of attack inputs in one perspective.
pub const ATTACK_INPUTS: usize = GROUP_INPUTS + ATTACKED_PIECE_INPUTS;
/// The most attack inputs that can be on at once in one perspective.
pub(crate) const MAX_ACTIVE_ATTACK_INPUTS: usize = GROUPS + MAX_PIECES_OF_A_SIDE;

type ActiveInputs = ArrayVec<u16, MAX_ACTIVE_ATTACK_INPUTS>;

/// The king zone of each square: the squares within two steps of it.
static KING_ZONES: [Bitboard; 81] = {
    let mut table = [Bitboard::EMPTY; 81];
    let mut index: usize = 0;
    while index < 81 * 81 {
        let king = index / 81;
        let square = index % 81;
        let files_apart = (king / 9).abs_diff(square / 9);
        let ranks_apart = (king % 9).abs_diff(square % 9);
        if files_apart <= 2 && ranks_apart <= 2 {
            table[king] = Bitboard::from_bits(table[king].bits() | 1 << square);
        }
        index += 1;
    }
    table
};

/// The attack inputs that are on for the side to move, and those that are on for its opponent.
#[inline(always)]
pub fn active_attack_inputs(position: &Position) -> [ActiveInputs; 2] {
    let maps = AttackMaps::of(position);
    let mut active = [ActiveInputs::new(), ActiveInputs::new()];
    for (index, inputs) in active.iter_mut().enumerate() {
        let is_side_to_move = index == 0;
        for_each_active(position, &maps, is_side_to_move, |input| inputs.push(input as u16));
    }
    active
}

/// Visits the attack inputs that are on in the perspective of the side to move, or else in its opponent's. The
/// order of the groups decides the inputs' indices, so stored networks depend on that order.
#[inline(always)]
pub(crate) fn for_each_active(
    position: &Position,
    maps: &AttackMaps,
    is_side_to_move: bool,
    visit: impl FnMut(usize),
) {
    let mover = position.side_to_move();
    let us = if is_side_to_move { mover } else { !mover };
    let (ours, theirs) =
        if is_side_to_move { (&maps.ours, &maps.theirs) } else { (&maps.theirs, &maps.ours) };
    let safe = !(position.by_color(us) | theirs.once);

    let mut encoder = Encoder { position, us, ours, theirs, safe, visit, next_group: 0 };
    encoder.king_safety();
    encoder.slider_mobility(ours.by_rook, Role::Rook, Role::Dragon);
    encoder.slider_mobility(ours.by_bishop, Role::Bishop, Role::Horse);
    encoder.space_and_loose_pieces();
    encoder.pawns_and_promotions();
    encoder.attacked_pieces();
}

/// One count of a group. A value above `max` is treated as `max`.
#[derive(Clone, Copy)]
struct Count {
    value: u32,
    max: u32,
}

/// A count from 0 to `max`.
#[inline(always)]
const fn capped(value: u32, max: u32) -> Count {
    Count { value, max }
}

/// A count that is 1 if the set has any square, and 0 if not.
#[inline(always)]
fn any(squares: Bitboard) -> Count {
    Count { value: u32::from(!squares.is_empty()), max: 1 }
}

/// Turns one side's situation into inputs, a group at a time.
struct Encoder<'a, F> {
    position: &'a Position,
    /// The side that is described, whether or not it is to move.
    us: Color,
    ours: &'a AttackMap,
    theirs: &'a AttackMap,
    /// The squares that hold no piece of ours, and that the enemy does not attack.
    safe: Bitboard,
    visit: F,
    /// The first input of the next group.
    next_group: usize,
}

impl<F: FnMut(usize)> Encoder<'_, F> {
    /// Turns on one input of the next group. The counts are the digits of the input's index within the group,
    /// and each digit has the base `max + 1`.
    #[inline(always)]
    fn group<const N: usize>(&mut self, counts: [Count; N]) {
        let mut combination = 0;
        let mut group_size = 1;
        for Count { value, max } in counts {
            combination = combination * (max + 1) + value.min(max);
            group_size *= max + 1;
        }
        (self.visit)(self.next_group + combination as usize);
        self.next_group += group_size as usize;
    }

    /// Four groups on the danger to our king. A side with two royals, or with none, cannot be mated. Such a side
    /// is described as having a king in the centre that nothing attacks.
    #[inline(always)]
    fn king_safety(&mut self) {
        let Self { position, us, ours, safe, .. } = *self;
        let lone_royal = position.lone_royal(us);
        let king = lone_royal.unwrap_or(Square::S5e);
        let theirs = if lone_royal.is_some() { self.theirs } else { &AttackMap::NONE };

        let ring = attacks::steps(us, Role::Royal, king);
        let flights = if lone_royal.is_some() { (ring & safe).len() } else { 8 };
        // The king guards its whole ring (the adjacent squares), but cannot take a guarded piece. So an attacked
        // square of the ring is weak unless it has a second guard.
        let weak = ring & (theirs.once - ours.twice);

        // The enemy can check safely from a square that we do not guard, and that it does not occupy.
        let safe_for_them = !(ours.once | position.by_color(!us));
        let occupied = position.occupied();
        let safe_rook_checks = attacks::rook(king, occupied) & theirs.by_rook & safe_for_them;
        let safe_bishop_checks = attacks::bishop(king, occupied) & theirs.by_bishop & safe_for_them;

        self.group([capped(flights, 7), capped((ring & theirs.once).len(), 4)]);
        self.group([
            capped(weak.len(), 3),
            capped((weak & theirs.twice).len(), 2),
            capped(flights, 2),
        ]);
        self.group([any(safe_rook_checks), any(safe_bishop_checks), capped(flights, 3)]);
        let zone = KING_ZONES[king.index()];
        self.group([
            capped((zone & theirs.once).len().div_ceil(2), 7),
            capped((zone & theirs.twice).len().div_ceil(2), 3),
        ]);
    }

    /// One group on our rook or our bishop, which attacks `reach`: its state, and its safe moves.
    #[inline(always)]
    fn slider_mobility(&mut self, reach: Bitboard, unpromoted: Role, promoted: Role) {
        let safe_moves = reach & self.safe;
        let is_promoted = !self.position.pieces(self.us, promoted).is_empty();
        let is_unpromoted = !self.position.pieces(self.us, unpromoted).is_empty();
        let can_enter_zone = safe_moves.intersects(Bitboard::promotion_zone(self.us));
        // The state is 0 if the piece has been taken, 1 if it has promoted, 2 if it has not, and 3 if
        // it can promote by a safe move into the zone. Arithmetic finds this without a branch.
        let state =
            u32::from(is_promoted) + u32::from(is_unpromoted) * (2 + u32::from(can_enter_zone));
        self.group([capped(state, 3), capped(safe_moves.len(), 13)]);
    }

    /// Three groups: the squares that only we attack, our generals' mobility, and what we leave unguarded.
    #[inline(always)]
    fn space_and_loose_pieces(&mut self) {
        let Self { position, us, ours, theirs, safe, .. } = *self;
        let loose = position.by_color(us) - position.by_role(Role::Royal) - ours.once;
        let pawns = position.by_role(Role::Pawn);
        self.group([capped((ours.once - theirs.once).len() / 2, 27)]);
        self.group([capped((ours.by_generals & safe).len(), 23)]);
        self.group([capped((loose - pawns).len(), 5), capped((loose & pawns).len(), 5)]);
    }

    /// Two groups: our pawns' safe pushes, and how near our slow pieces are to promoting.
    #[inline(always)]
    fn pawns_and_promotions(&mut self) {
        let Self { position, us, ours, safe, .. } = *self;
        let opposed_files = fill_files(position.pieces(!us, Role::Pawn));
        let safe_pushes = ours.by_pawns & safe;
        self.group([capped(safe_pushes.len(), 7), capped((safe_pushes - opposed_files).len(), 3)]);

        let zone = Bitboard::promotion_zone(us);
        let unopposed_pawns = position.pieces(us, Role::Pawn) - opposed_files;
        self.group([
            capped((ours.by_light & safe & zone).len(), 2),
            capped(unopposed_pawns.len(), 3),
            any(ours.by_generals & safe & zone),
        ]);
    }

    /// One input for each of our pieces that is attacked. It says the piece's role, and whether it is
    /// guarded, attacked twice, and attacked by a pawn, lance or knight.
    #[inline(always)]
    fn attacked_pieces(&mut self) {
        debug_assert_eq!(self.next_group, GROUP_INPUTS);
        let Self { position, us, ours, theirs, .. } = *self;
        for square in position.by_color(us) & theirs.once {
            let mut input = position.role_at_unchecked(square).index();
            for squares in [ours.once, theirs.twice, theirs.by_light] {
                input = 2 * input + usize::from(squares.contains(square));
            }
            (self.visit)(GROUP_INPUTS + input);
        }
    }
}

/// Every square of each file that holds one of `squares`. A file is nine bits in a row, and the
/// arithmetic treats all nine files at once.
#[inline(always)]
fn fill_files(squares: Bitboard) -> Bitboard {
    const LOW_EIGHT_BITS: u128 = RANK_A * 0xff;
    const NINTH_BITS: u128 = RANK_A << 8;
    let bits = squares.bits();
    // Adding 255 to a file's low eight bits carries into its ninth bit if any of them is set.
    let carries = (bits & LOW_EIGHT_BITS) + LOW_EIGHT_BITS;
    let marks = (carries | bits) & NINTH_BITS;
    // A marked file has the bit 256, and 512 - 1 sets all nine of its bits.
    Bitboard::from_bits((marks << 1) - (marks >> 8))
}
