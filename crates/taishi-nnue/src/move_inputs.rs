//! The inputs of the policy, which is the small network that scores quiet moves for move ordering.
//!
//! A quiet move is a piece that leaves one square and arrives on another. Both *placements* of the
//! piece are described alike: where the square is, who attacks it, and what the piece attacks and
//! guards from it. The inputs are numbered in this order:
//!
//! ```text
//! for each role:  the placement that it leaves, the placement that it reaches, the step between
//! the position:   its phase, our endangered pieces, the pressure on the two kings
//! ```

use taishi_core::{AttackMaps, Bitboard, Color, Cpu, Position, Role, Square, attacks};

use crate::features::{BOARD_CELLS, CELLS, Cells, OFFSET_CELLS, Perspective};
use crate::sets::Sets;

/// A placement has inputs for its square, for its offset from each king, and for the results of three `Sets`
/// tests, each of which is a byte.
const PLACEMENT_INPUTS: usize = BOARD_CELLS + 2 * OFFSET_CELLS + 3 * Sets::ANSWERS;
/// A role has inputs for two placements, and for the offset of the second from the first.
const ROLE_INPUTS: usize = 2 * PLACEMENT_INPUTS + OFFSET_CELLS;

/// The phase is a quarter of the number of pieces, of which there are at most 42.
const PHASES: usize = 42 / 4 + 1;
/// Each of four classes of our pieces has a member in danger, or has none.
const DANGERS: usize = 1 << 4;
/// The pressure on a king is the number of attacked squares beside it, from 0 to 4 or more.
const PRESSURES: usize = 5;

const FIRST_PHASE_INPUT: usize = Role::ALL.len() * ROLE_INPUTS;
const FIRST_DANGER_INPUT: usize = FIRST_PHASE_INPUT + PHASES;
const FIRST_PRESSURE_INPUT: usize = FIRST_DANGER_INPUT + DANGERS;

/// The number of the policy's inputs.
pub const MOVE_INPUTS: usize = FIRST_PRESSURE_INPUT + PRESSURES * PRESSURES;

// How many inputs are on for each part of a move. Arriving is a placement and the step.
const ACTIVE_FOR_POSITION: usize = 3;
const ACTIVE_FOR_PLACEMENT: usize = 6;
const ACTIVE_FOR_ARRIVING: usize = ACTIVE_FOR_PLACEMENT + 1;

/// The number of inputs that are on for each move.
pub const INPUTS_OF_A_MOVE: usize =
    ACTIVE_FOR_POSITION + ACTIVE_FOR_PLACEMENT + ACTIVE_FOR_ARRIVING;

/// Finds the inputs of a position's quiet moves. It holds the work that those moves share.
pub struct MoveInputs {
    cpu: Cpu,
    us: Color,
    occupied: Bitboard,
    /// The cells of each square, with offsets from our king.
    cells_from_our_king: &'static [Cells; 81],
    /// The cells of each square, with offsets from their king, but still from our side of the board.
    cells_from_their_king: &'static [Cells; 81],
    /// The squares that are attacked or guarded, by kind of attacker.
    attacked_squares: Sets,
    /// The enemy's pieces that a move might attack, by kind of target.
    attack_targets: Sets,
    /// Our pieces that a move might guard, and the squares that it might control.
    guard_targets: Sets,
    position_inputs: [usize; ACTIVE_FOR_POSITION],
}

/// The sets of squares in which the inputs are defined. The set for a class of pieces holds both sides' pieces.
struct Survey<'a> {
    position: &'a Position,
    maps: &'a AttackMaps,
    our_pieces: Bitboard,
    their_pieces: Bitboard,
    pawns: Bitboard,
    /// Silvers, golds and elephants.
    generals: Bitboard,
    /// Bishops and rooks, promoted or not.
    majors: Bitboard,
    royals: Bitboard,
    /// The squares beside our king.
    our_ring: Bitboard,
    /// The squares beside their king.
    their_ring: Bitboard,
    /// Our pieces that are attacked by a cheaper piece, or by more pieces than guard them.
    endangered: Bitboard,
}

impl<'a> Survey<'a> {
    #[inline(always)]
    fn new(
        position: &'a Position,
        maps: &'a AttackMaps,
        our_king: Square,
        their_king: Square,
    ) -> Self {
        let AttackMaps { ours, theirs } = maps;
        let us = position.side_to_move();
        let pawns = position.by_role(Role::Pawn);
        let generals = position.by_role(Role::Silver)
            | position.by_role(Role::Gold)
            | position.by_role(Role::Elephant);
        let majors = position.straight_sliders() | position.diagonal_sliders();
        let attacked_by_cheaper = (theirs.by_pawns - pawns)
            | (theirs.by_light & (generals | majors))
            | (theirs.by_generals & majors);
        let outnumbered = (theirs.once - ours.once) | (theirs.twice - ours.twice);
        Self {
            position,
            maps,
            our_pieces: position.by_color(us),
            their_pieces: position.by_color(!us),
            pawns,
            generals,
            majors,
            royals: position.by_role(Role::Royal),
            our_ring: attacks::steps(us, Role::Royal, our_king),
            their_ring: attacks::steps(us, Role::Royal, their_king),
            endangered: position.by_color(us) & (attacked_by_cheaper | outnumbered),
        }
    }

    #[inline(always)]
    fn attacked_squares(&self) -> Sets {
        let AttackMaps { ours, theirs } = self.maps;
        // The moving piece itself attacks the empty square that it goes to, so that square is guarded
        // only if we attack it twice.
        let guarded = (ours.once & self.position.occupied()) | ours.twice;
        Sets::new([
            theirs.once,
            theirs.twice,
            theirs.by_pawns,
            theirs.by_light,
            theirs.by_generals,
            theirs.by_sliders(),
            guarded,
            ours.by_sliders(),
        ])
    }

    #[inline(always)]
    fn attack_targets(&self) -> Sets {
        let AttackMaps { ours, theirs } = self.maps;
        let Self { their_pieces, pawns, generals, majors, royals, .. } = *self;
        let lances_and_knights = their_pieces - pawns - generals - majors - royals;
        let unguarded = their_pieces - theirs.once - royals;
        let attacked_and_barely_guarded = (their_pieces & ours.once) - theirs.twice;
        Sets::new([
            their_pieces & majors,
            their_pieces & generals,
            lances_and_knights,
            their_pieces & royals,
            unguarded - pawns,
            unguarded & pawns,
            attacked_and_barely_guarded,
            their_pieces & pawns,
        ])
    }

    #[inline(always)]
    fn guard_targets(&self) -> Sets {
        let AttackMaps { ours, theirs } = self.maps;
        let attacked_and_barely_guarded = (self.our_pieces & theirs.once) - ours.twice;
        let unguarded = self.our_pieces - ours.once - self.royals;
        let safe = !(self.our_pieces | theirs.once);
        Sets::new([
            self.endangered,
            attacked_and_barely_guarded,
            unguarded,
            self.our_ring & theirs.once,
            self.their_ring,
            self.their_ring & ours.once,
            safe & Bitboard::promotion_zone(self.position.side_to_move()),
            safe,
        ])
    }

    #[inline(always)]
    fn position_inputs(&self) -> [usize; ACTIVE_FOR_POSITION] {
        let Self { pawns, generals, majors, .. } = *self;
        let phase = self.position.occupied().len() as usize / 4;

        let mut danger_bits = 0;
        for class in [majors, generals, pawns, !(majors | generals | pawns)] {
            danger_bits = 2 * danger_bits + usize::from(self.endangered.intersects(class));
        }

        let pressure = |attacked: Bitboard| (attacked.len() as usize).min(PRESSURES - 1);
        let on_our_king = pressure(self.our_ring & self.maps.theirs.once);
        let on_their_king = pressure(self.their_ring & self.maps.ours.once);
        [
            FIRST_PHASE_INPUT + phase,
            FIRST_DANGER_INPUT + danger_bits,
            FIRST_PRESSURE_INPUT + PRESSURES * on_our_king + on_their_king,
        ]
    }
}

impl MoveInputs {
    /// Prepares to describe the quiet moves of the side to move.
    #[inline(always)]
    pub fn new(position: &Position, maps: &AttackMaps, cpu: Cpu) -> Self {
        let us = position.side_to_move();
        let our_king = Perspective::new(position, us).king();
        let their_king = Perspective::new(position, !us).king();
        let survey = Survey::new(position, maps, our_king, their_king);
        Self {
            cpu,
            us,
            occupied: position.occupied(),
            cells_from_our_king: Perspective::around(us, our_king).cells(),
            cells_from_their_king: Perspective::around(us, their_king).cells(),
            attacked_squares: survey.attacked_squares(),
            attack_targets: survey.attack_targets(),
            guard_targets: survey.guard_targets(),
            position_inputs: survey.position_inputs(),
        }
    }

    /// Returns a function from a destination of the piece on `from` to all the inputs of that move.
    /// This is for the trainer. The search sums the three parts apart, to share them between moves.
    #[inline(always)]
    pub fn of_moves(
        &self,
        role: Role,
        from: Square,
    ) -> impl Fn(Square) -> [usize; INPUTS_OF_A_MOVE] {
        const SHARED: usize = ACTIVE_FOR_POSITION + ACTIVE_FOR_PLACEMENT;
        let mut shared = [0; INPUTS_OF_A_MOVE];
        shared[..ACTIVE_FOR_POSITION].copy_from_slice(&self.of_position());
        shared[ACTIVE_FOR_POSITION..SHARED].copy_from_slice(&self.of_leaving(role, from));
        #[inline(always)]
        move |to| {
            let mut inputs = shared;
            inputs[SHARED..].copy_from_slice(&self.of_arriving(role, from, to));
            inputs
        }
    }

    /// The inputs that are on for every move of the position.
    #[inline(always)]
    pub(crate) const fn of_position(&self) -> [usize; ACTIVE_FOR_POSITION] {
        self.position_inputs
    }

    /// The inputs that are on for every move of the piece on `from`.
    #[inline(always)]
    pub(crate) fn of_leaving(&self, role: Role, from: Square) -> [usize; ACTIVE_FOR_PLACEMENT] {
        self.of_placement(role.index() * ROLE_INPUTS, role, from, from)
    }

    /// The inputs that depend on where the piece goes.
    #[inline(always)]
    pub(crate) fn of_arriving(
        &self,
        role: Role,
        from: Square,
        to: Square,
    ) -> [usize; ACTIVE_FOR_ARRIVING] {
        let first_input = role.index() * ROLE_INPUTS + PLACEMENT_INPUTS;
        // The step is the offset that `to` would have from a king on `from`. Such a cell is numbered
        // from `BOARD_CELLS`, and not from 0.
        let step_cell = Perspective::around(self.us, from).cells()[to.index()].from_king;
        let step = first_input + PLACEMENT_INPUTS - BOARD_CELLS + usize::from(step_cell);
        let [on_board, from_our_king, from_their_king, attackers, attacked, guarded] =
            self.of_placement(first_input, role, from, to);
        [on_board, from_our_king, from_their_king, attackers, attacked, guarded, step]
    }

    /// The inputs for the piece that is now on `from`, were it on `square`. They are numbered from `first_input`.
    #[inline(always)]
    fn of_placement(
        &self,
        first_input: usize,
        role: Role,
        from: Square,
        square: Square,
    ) -> [usize; ACTIVE_FOR_PLACEMENT] {
        // The piece neither blocks nor guards itself on the square that it has left.
        let vacated = Bitboard::of(from);
        let reach = attacks::of(self.us, role, square, self.occupied - vacated) - vacated;
        let ours = self.cells_from_our_king[square.index()];
        let theirs = self.cells_from_their_king[square.index()];
        let first_answer = first_input + CELLS + OFFSET_CELLS;
        [
            first_input + usize::from(ours.on_board),
            first_input + usize::from(ours.from_king),
            first_input + OFFSET_CELLS + usize::from(theirs.from_king),
            first_answer + self.attacked_squares.containing(square, self.cpu),
            first_answer + Sets::ANSWERS + self.attack_targets.disjoint_from(reach, self.cpu),
            first_answer + 2 * Sets::ANSWERS + self.guard_targets.disjoint_from(reach, self.cpu),
        ]
    }
}
