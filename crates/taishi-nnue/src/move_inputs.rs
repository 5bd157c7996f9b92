//! The policy's inputs. A quiet move is a piece that leaves one square and arrives on another, and both
//! squares are described alike: where they are, who attacks them, and what the piece reaches from them.

use taishi_core::{AttackMaps, Bitboard, Color, Cpu, Position, Role, Square, attacks};

use crate::features::{CELLS, Perspective};

const OFFSETS: usize = CELLS - 81;

/// A role's inputs for one square: the square, its offsets from the two kings, and three sets of eight flags.
const PLACEMENT: usize = CELLS + OFFSETS + 3 * 256;
/// A role's inputs: for leaving, for arriving, and for the step between.
const BY_ROLE: usize = 2 * PLACEMENT + OFFSETS;
const FIRST_OF_POSITION: usize = Role::ALL.len() * BY_ROLE;

/// The number of the policy's inputs.
pub const MOVE_INPUTS: usize = FIRST_OF_POSITION + 11 + 16 + 25;
/// So many are on for each move.
pub const INPUTS_OF_A_MOVE: usize = 3 + 6 + 7;

/// Eight sets of squares, side by side in vector lanes, so that one question is put to them all.
#[repr(align(32))]
struct Sets([[u32; 8]; 3]);

#[inline(always)]
fn words(squares: Bitboard) -> [u32; 3] {
    [squares.bits() as u32, (squares.bits() >> 32) as u32, (squares.bits() >> 64) as u32]
}

impl Sets {
    #[inline(always)]
    fn new(sets: [Bitboard; 8]) -> Self {
        let mut lanes = [[0; 8]; 3];
        for (lane, squares) in sets.into_iter().enumerate() {
            [lanes[0][lane], lanes[1][lane], lanes[2][lane]] = words(squares);
        }
        Self(lanes)
    }

    /// A bit for each set that has the square.
    #[inline(always)]
    fn containing(&self, square: Square, cpu: Cpu) -> usize {
        let mut absent = self.0[square.index() / 32];
        for word in &mut absent {
            *word = !*word & 1 << (square.index() % 32);
        }
        cpu.zeros(absent).into()
    }

    /// A bit for each set that has none of the squares.
    #[inline(always)]
    fn missing(&self, squares: Bitboard, cpu: Cpu) -> usize {
        let mut common = [0; 8];
        for (lanes, word) in self.0.iter().zip(words(squares)) {
            for (common, lane) in common.iter_mut().zip(lanes) {
                *common |= lane & word;
            }
        }
        cpu.zeros(common).into()
    }
}

/// What the quiet moves of one position share.
pub struct MoveInputs {
    cpu: Cpu,
    us: Color,
    occupied: Bitboard,
    /// The squares as we see them from our own king, and from theirs.
    cells: [&'static [[u8; 2]; 81]; 2],
    /// Who attacks or guards a square.
    cover: Sets,
    /// What is worth attacking.
    prey: Sets,
    /// What is worth guarding or controlling.
    wards: Sets,
    of_position: [usize; 3],
}

impl MoveInputs {
    /// For the side to move.
    #[inline(always)]
    pub fn new(position: &Position, AttackMaps { ours, theirs }: &AttackMaps, cpu: Cpu) -> Self {
        let (us, occupied) = (position.side_to_move(), position.occupied());
        let (army, enemy) = (position.by_color(us), position.by_color(!us));
        let role = |role| position.by_role(role);
        let (pawns, royals) = (role(Role::Pawn), role(Role::Royal));
        let generals = role(Role::Silver) | role(Role::Gold) | role(Role::Elephant);
        let sliders = position.straight_sliders() | position.diagonal_sliders();
        let kings =
            [Perspective::new(position, us).anchor(), Perspective::new(position, !us).anchor()];
        let [our_ring, their_ring] = kings.map(|king| attacks::steps(us, Role::Royal, king));

        let outmatched = (theirs.by_pawns - pawns)
            | (theirs.by_light & (generals | sliders))
            | (theirs.by_generals & sliders);
        let outnumbered = (theirs.once - ours.once) | (theirs.twice - ours.twice);
        let endangered = army & (outmatched | outnumbered);
        let (loose, free) = (enemy - theirs.once - royals, !(army | theirs.once));

        let mut dangers = 0;
        for pieces in [sliders, generals, pawns, !(sliders | generals | pawns)] {
            dangers = 2 * dangers + usize::from(endangered.intersects(pieces));
        }
        let siege = |squares: Bitboard| squares.len().min(4) as usize;
        let sieges = 5 * siege(our_ring & theirs.once) + siege(their_ring & ours.once);
        Self {
            cpu,
            us,
            occupied,
            cells: kings.map(|king| Perspective::around(us, king).cells()),
            cover: Sets::new([
                theirs.once,
                theirs.twice,
                theirs.by_pawns,
                theirs.by_light,
                theirs.by_generals,
                theirs.by_sliders(),
                // On an empty square the piece that goes there is itself one of the guards.
                (ours.once & occupied) | ours.twice,
                ours.by_sliders(),
            ]),
            prey: Sets::new([
                enemy & sliders,
                enemy & generals,
                enemy - pawns - generals - sliders - royals,
                enemy & royals,
                loose - pawns,
                loose & pawns,
                (enemy & ours.once) - theirs.twice,
                enemy & pawns,
            ]),
            wards: Sets::new([
                endangered,
                (army & theirs.once) - ours.twice,
                army - ours.once - royals,
                our_ring & theirs.once,
                their_ring,
                their_ring & ours.once,
                free & Bitboard::promotion_zone(us),
                free,
            ]),
            of_position: [occupied.len() as usize / 4, 11 + dangers, 11 + 16 + sieges]
                .map(|input| FIRST_OF_POSITION + input),
        }
    }

    /// All the inputs that are on for a move of this piece, by where it goes.
    #[inline(always)]
    pub fn of_moves(
        &self,
        role: Role,
        from: Square,
    ) -> impl Fn(Square) -> [usize; INPUTS_OF_A_MOVE] {
        let mut shared = [0; INPUTS_OF_A_MOVE];
        shared[..3].copy_from_slice(&self.of_position());
        shared[3..9].copy_from_slice(&self.of_leaving(role, from));
        #[inline(always)]
        move |to| {
            let mut inputs = shared;
            inputs[9..].copy_from_slice(&self.of_arriving(role, from, to));
            inputs
        }
    }

    /// Those that are on for every move: the phase of the game, and the dangers to our pieces and to both kings.
    #[inline(always)]
    pub(crate) const fn of_position(&self) -> [usize; 3] {
        self.of_position
    }

    /// Those that are on for every move of one piece.
    #[inline(always)]
    pub(crate) fn of_leaving(&self, role: Role, from: Square) -> [usize; 6] {
        self.placement(role.index() * BY_ROLE, role, from, from)
    }

    /// Those of the one move.
    #[inline(always)]
    pub(crate) fn of_arriving(&self, role: Role, from: Square, to: Square) -> [usize; 7] {
        let first = role.index() * BY_ROLE + PLACEMENT;
        let [_, step] = Perspective::around(self.us, from).cells()[to.index()];
        let mut inputs = [first + PLACEMENT - 81 + usize::from(step); 7];
        inputs[..6].copy_from_slice(&self.placement(first, role, from, to));
        inputs
    }

    #[inline(always)]
    fn placement(&self, first: usize, role: Role, from: Square, square: Square) -> [usize; 6] {
        let vacated = Bitboard::of(from);
        let reach = attacks::of(self.us, role, square, self.occupied - vacated) - vacated;
        let [on_board, by_our_king] = self.cells[0][square.index()];
        let [_, by_their_king] = self.cells[1][square.index()];
        let flags = first + CELLS + OFFSETS;
        [
            first + usize::from(on_board),
            first + usize::from(by_our_king),
            first + OFFSETS + usize::from(by_their_king),
            flags + self.cover.containing(square, self.cpu),
            flags + 256 + self.prey.missing(reach, self.cpu),
            flags + 2 * 256 + self.wards.missing(reach, self.cpu),
        ]
    }
}
