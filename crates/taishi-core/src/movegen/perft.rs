//! Perft: the number of move sequences of a given length.
//!
//! The last ply is counted in bulk, without making its moves. [`perft`] takes a shortcut at the ply before too.
//! Many moves there are *neutral*: they cannot change the number of the opponent's replies. So the replies are
//! counted once for all the neutral moves, and only the other moves are made.
//!
//! A *royal* is a king or a prince. Only a side's *lone* royal can be in check.

use crate::attacks;
use crate::attacks::geometry::{KING_RING_ORIGINS, Origins};
use crate::movegen::count::count_moves;
use crate::movegen::targets::{EachMove, Sink, Targets};
use crate::{Bitboard, Color, Cpu, MoveGenerator, MoveList, Position, Role, Rules, Square};

/// Counts the sequences of `depth` legal moves, on one thread and with no hash table.
/// Repetition, the bare-king rule and the move limit do not cut a sequence short.
///
/// ```
/// use taishi_core::{Position, Rules, perft};
///
/// assert_eq!(perft(&Position::start(), Rules::Standard, 2), 26 * 26);
/// ```
pub fn perft(position: &Position, rules: Rules, depth: u32) -> u64 {
    count_leaves::<true>(position, rules, depth)
}

/// The same count as [`perft`], with every move above the last ply made. It is slower, and is the
/// fair measure of move generation.
pub fn plain_perft(position: &Position, rules: Rules, depth: u32) -> u64 {
    count_leaves::<false>(position, rules, depth)
}

/// `SHORTCUT` says whether neutral moves are counted without being made.
fn count_leaves<const SHORTCUT: bool>(position: &Position, rules: Rules, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => MoveGenerator::new(position, rules).count().into(),
        _ => count_subtree::<SHORTCUT>(position, rules, depth, Cpu::fastest()),
    }
}

/// The recursion, for a depth of two or more.
fn count_subtree<const SHORTCUT: bool>(
    position: &Position,
    rules: Rules,
    depth: u32,
    cpu: Cpu,
) -> u64 {
    if depth == 2 {
        // Nearly all the time goes to the last two plies, so they are compiled for this CPU, and once
        // for each colour.
        return cpu.run(
            #[inline(always)]
            move |_| match position.side_to_move() {
                Color::Black => count_two_plies::<SHORTCUT>(position, Color::Black, rules),
                Color::White => count_two_plies::<SHORTCUT>(position, Color::White, rules),
            },
        );
    }
    let mut leaves = 0;
    for &mv in &position.legal_moves(rules) {
        leaves += count_subtree::<SHORTCUT>(&position.after_unchecked(mv), rules, depth - 1, cpu);
    }
    leaves
}

/// The number of replies, summed over the moves of `us`, which is the side to move.
#[inline(always)]
fn count_two_plies<const SHORTCUT: bool>(position: &Position, us: Color, rules: Rules) -> u64 {
    let generator = MoveGenerator::for_side(position, us, rules);
    let mut sorter = MoveSorter::new(&generator);
    if SHORTCUT {
        generator.generate(&mut sorter);
    } else {
        generator.all(|mv| sorter.moves_to_make.push(mv));
    }

    let mut leaves = 0;
    if sorter.neutral_moves > 0 {
        leaves = sorter.neutral_moves * count_moves(position, !us, rules);
    }
    // The moves are made and unmade here, since a copy for each would take a fifth of the time.
    let mut board = *position;
    for &mv in &sorter.moves_to_make {
        let victim = board.kind_at(mv.to());
        board.play_unchecked(mv);
        leaves += count_moves(&board, !us, rules);
        board.take_back(mv, victim);
    }
    leaves.into()
}

/// The sink that counts the neutral moves, and lists the others.
struct MoveSorter {
    /// A move to or from one of these squares may change the replies, whichever piece makes it.
    sensitive: Bitboard,
    /// The squares from which a slider would be aimed at the enemy's lone royal or a square beside it.
    /// They are sensitive only for a slider of that kind.
    royal_origins: Option<&'static Origins>,
    neutral_moves: u32,
    moves_to_make: MoveList,
}

impl MoveSorter {
    #[inline(always)]
    fn new(generator: &MoveGenerator<'_>) -> Self {
        let MoveGenerator { position, us, .. } = *generator;
        let enemy = position.by_color(!us);
        let occupied = position.occupied();

        // A move changes the replies if it captures, or if it blocks or opens an enemy slide.
        let mut sensitive = enemy;
        for from in enemy & position.by_role(Role::Lance) {
            sensitive |= attacks::lance(!us, from, occupied);
        }
        if let Some(from) = (enemy & position.diagonal_sliders()).first() {
            sensitive |= attacks::bishop(from, occupied);
        }
        if let Some(from) = (enemy & position.straight_sliders()).first() {
            sensitive |= attacks::rook(from, occupied);
        }

        // It may also change them if it makes or ends a check, a pin, or an attack beside a lone royal.
        let mut royal_origins = None;
        if let Some(royal) = position.lone_royal(!us) {
            let origins = &KING_RING_ORIGINS[(!us).index()][royal.index()];
            sensitive |= origins.steppers;
            for from in position.sliders_on(origins) & position.by_color(us) {
                let role = position.role_at_unchecked(from);
                sensitive |= attacks::of(us, role, from, occupied ^ Bitboard::of(royal));
                sensitive |= attacks::between(from, royal);
            }
            royal_origins = Some(origins);
        }

        // Taking our last royal is legal even for a pinned piece, so no move is neutral if it can change whether
        // that capture exists. A move can change that if we are in check, or have yet to promote to a first
        // royal.
        if generator.in_check() || position.pieces(us, Role::Royal).is_empty() {
            sensitive = Bitboard::FULL;
        }
        Self { sensitive, royal_origins, neutral_moves: 0, moves_to_make: MoveList::new() }
    }

    /// Counts the moves that land outside `sensitive` as neutral, and returns the rest.
    #[inline(always)]
    fn take_neutral(&mut self, targets: Targets, sensitive: Bitboard) -> Targets {
        self.neutral_moves += targets.within(!sensitive).count();
        targets.within(sensitive)
    }
}

impl Sink for MoveSorter {
    #[inline(always)]
    fn pawns(&mut self, us: Color, targets: Targets) {
        // A pawn that leaves a sensitive square lands one step ahead of it.
        let rest = self.take_neutral(targets, self.sensitive | self.sensitive.advanced(us, 1));
        EachMove { visit: |mv| self.moves_to_make.push(mv) }.pawns(us, rest);
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, role: Role, targets: Targets) {
        let aimed_at_royal = match (self.royal_origins, role) {
            (Some(origins), Role::Lance) => origins.lances,
            (Some(origins), Role::Bishop | Role::Horse) => origins.bishops,
            (Some(origins), Role::Rook | Role::Dragon) => origins.rooks,
            _ => Bitboard::EMPTY,
        };
        let sensitive = self.sensitive | aimed_at_royal;
        let rest =
            if sensitive.contains(from) { targets } else { self.take_neutral(targets, sensitive) };
        EachMove { visit: |mv| self.moves_to_make.push(mv) }.piece(from, role, rest);
    }
}
