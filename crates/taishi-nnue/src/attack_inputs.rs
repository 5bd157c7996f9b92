//! The network's second kind of input: what the pieces attack. Squares alone would teach mobility,
//! loose pieces and a king's danger only after very many games, so these are counted for it.
//!
//! A group is a few small counts, and each combination of them is one input.

use arrayvec::ArrayVec;
use taishi_core::{
    AttackMap, AttackMaps, Bitboard, Color, Position, RANK_A, Role, Square, attacks,
};

/// The number of inputs that attack inputs and attacked pieces turn on.
pub const ATTACK_INPUTS: usize = FIRST_ATTACKED + 8 * Role::ALL.len();
const FIRST_ATTACKED: usize = 380;
/// The most that are on for one side: one for each group, and one for each piece.
pub(crate) const MAX_READINGS: usize = 11 + 21;

type Readings = ArrayVec<u16, MAX_READINGS>;

/// The squares within two steps of each square.
static SURROUNDINGS: [Bitboard; 81] = {
    let mut table = [Bitboard::EMPTY; 81];
    let mut index: usize = 0;
    while index < 81 * 81 {
        let (centre, square) = (index / 81, index % 81);
        if (centre / 9).abs_diff(square / 9) <= 2 && (centre % 9).abs_diff(square % 9) <= 2 {
            table[centre] = Bitboard::from_bits(table[centre].bits() | 1 << square);
        }
        index += 1;
    }
    table
};

/// The inputs that are on for the side to move, and those for its opponent.
#[inline(always)]
pub fn readings(position: &Position) -> [Readings; 2] {
    let maps = AttackMaps::of(position);
    let mut inputs = [Readings::new(), Readings::new()];
    for (view, inputs) in inputs.iter_mut().enumerate() {
        read(position, &maps, view == 0, |input| inputs.push(input as u16));
    }
    inputs
}

/// Visits the inputs that describe one side.
#[inline(always)]
pub(crate) fn read(
    position: &Position,
    maps: &AttackMaps,
    is_mover: bool,
    visit: impl FnMut(usize),
) {
    let (us, ours, theirs) = if is_mover {
        (position.side_to_move(), &maps.ours, &maps.theirs)
    } else {
        (!position.side_to_move(), &maps.theirs, &maps.ours)
    };
    let safe = !(position.by_color(us) | theirs.once);
    let mut side = Side { position, us, ours, theirs, safe, visit, next_group: 0 };
    side.royal();
    side.slider(ours.by_rook, Role::Rook, Role::Dragon);
    side.slider(ours.by_bishop, Role::Bishop, Role::Horse);
    side.room();
    side.pawns();
    side.attacked_pieces();
}

struct Side<'a, F> {
    position: &'a Position,
    us: Color,
    ours: &'a AttackMap,
    theirs: &'a AttackMap,
    /// Where our pieces can go and not be taken.
    safe: Bitboard,
    visit: F,
    /// The first input of the next group.
    next_group: usize,
}

#[inline(always)]
fn any(squares: Bitboard) -> (u32, u32) {
    (u32::from(!squares.is_empty()), 1)
}

impl<F: FnMut(usize)> Side<'_, F> {
    /// Each count comes with the highest value that is told apart.
    #[inline(always)]
    fn group<const N: usize>(&mut self, counts: [(u32, u32); N]) {
        let (mut reading, mut readings) = (0, 1);
        for (count, highest) in counts {
            reading = reading * (highest + 1) + count.min(highest);
            readings *= highest + 1;
        }
        (self.visit)(self.next_group + reading as usize);
        self.next_group += readings as usize;
    }

    /// A side with two royals cannot be mated, and reads as if its king were left in peace.
    #[inline(always)]
    fn royal(&mut self) {
        let lone_royal = self.position.lone_royal(self.us);
        let royal = lone_royal.unwrap_or(Square::S5e);
        let (ours, occupied) = (self.ours, self.position.occupied());
        let theirs = if lone_royal.is_some() { self.theirs } else { &AttackMap::NONE };
        let ring = attacks::steps(self.us, Role::Royal, royal);
        let flights = if lone_royal.is_some() { (ring & self.safe).len() } else { 8 };
        // Our royal is one of the guards of its ring, but cannot take a guarded piece.
        let weak = ring & (theirs.once - ours.twice);
        let earlier_moves = !(ours.once | self.position.by_color(!self.us));
        let rook_checks = attacks::rook(royal, occupied) & theirs.by_rook & earlier_moves;
        let bishop_checks = attacks::bishop(royal, occupied) & theirs.by_bishop & earlier_moves;

        self.group([(flights, 7), ((ring & theirs.once).len(), 4)]);
        self.group([(weak.len(), 3), ((weak & theirs.twice).len(), 2), (flights, 2)]);
        self.group([any(rook_checks), any(bishop_checks), (flights, 3)]);
        let surroundings = SURROUNDINGS[royal.index()];
        self.group([
            ((surroundings & theirs.once).len().div_ceil(2), 7),
            ((surroundings & theirs.twice).len().div_ceil(2), 3),
        ]);
    }

    #[inline(always)]
    fn slider(&mut self, reach: Bitboard, unpromoted: Role, promoted: Role) {
        let moves = reach & self.safe;
        let has = |role| any(self.position.pieces(self.us, role)).0;
        let can_promote = any(moves & Bitboard::promotion_zone(self.us)).0;
        // It is gone, promoted, far from promoting, or about to.
        let state = has(promoted) + has(unpromoted) * (2 + can_promote);
        self.group([(state, 3), (moves.len(), 13)]);
    }

    #[inline(always)]
    fn room(&mut self) {
        let Self { position, us, ours, theirs, safe, .. } = *self;
        let loose = position.by_color(us) - position.by_role(Role::Royal) - ours.once;
        let pawns = position.by_role(Role::Pawn);
        self.group([((ours.once - theirs.once).len() / 2, 27)]);
        self.group([((ours.by_generals & safe).len(), 23)]);
        self.group([((loose - pawns).len(), 5), ((loose & pawns).len(), 5)]);
    }

    #[inline(always)]
    fn pawns(&mut self) {
        let Self { position, us, ours, safe, .. } = *self;
        // Adding 255 to a file's low eight bits carries into the ninth if any of them is set.
        let (blockers, low) = (position.pieces(!us, Role::Pawn).bits(), RANK_A * 0xff);
        let tops = (((blockers & low) + low) | blockers) & RANK_A << 8;
        let blocked_files = Bitboard::from_bits((tops << 1) - (tops >> 8));
        let pushes = ours.by_pawns & safe;
        self.group([(pushes.len(), 7), ((pushes - blocked_files).len(), 3)]);
        let zone = Bitboard::promotion_zone(us);
        self.group([
            ((ours.by_light & safe & zone).len(), 2),
            ((position.pieces(us, Role::Pawn) - blocked_files).len(), 3),
            any(ours.by_generals & safe & zone),
        ]);
    }

    #[inline(always)]
    fn attacked_pieces(&mut self) {
        debug_assert_eq!(self.next_group, FIRST_ATTACKED);
        let Self { position, us, ours, theirs, .. } = *self;
        for square in position.by_color(us) & theirs.once {
            let mut input = position.role_at_unchecked(square).index();
            for squares in [ours.once, theirs.twice, theirs.by_light] {
                input = 2 * input + usize::from(squares.contains(square));
            }
            (self.visit)(FIRST_ATTACKED + input);
        }
    }
}
