//! Perft: the number of move sequences of a given length.

use crate::attacks;
use crate::attacks::geometry::{Origins, ZONE_ORIGINS};
use crate::movegen::count::count_moves;
use crate::movegen::{Each, Sink, Targets};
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
    count::<false>(position, rules, depth)
}

/// The same count as [`perft`], with every move above the last ply made. It is slower, and is the
/// fair measure of move generation.
pub fn plain_perft(position: &Position, rules: Rules, depth: u32) -> u64 {
    count::<true>(position, rules, depth)
}

fn count<const PLAIN: bool>(position: &Position, rules: Rules, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => MoveGenerator::new(position, rules).count().into(),
        _ => descend::<PLAIN>(position, rules, depth, Cpu::fastest()),
    }
}

fn descend<const PLAIN: bool>(position: &Position, rules: Rules, depth: u32, cpu: Cpu) -> u64 {
    if depth == 2 {
        // Nearly all the time goes to the last two plies.
        return cpu.run(
            #[inline(always)]
            move |_| two_plies::<PLAIN>(position, rules),
        );
    }
    let moves = position.legal_moves(rules);
    moves
        .iter()
        .map(|&mv| descend::<PLAIN>(&position.after_unchecked(mv), rules, depth - 1, cpu))
        .sum()
}

#[inline(always)]
fn two_plies<const PLAIN: bool>(position: &Position, rules: Rules) -> u64 {
    match position.side_to_move() {
        Color::Black => two_plies_for::<PLAIN>(position, Color::Black, rules),
        Color::White => two_plies_for::<PLAIN>(position, Color::White, rules),
    }
}

/// Many moves cannot change the other side's replies. Unless `PLAIN`, those replies are counted
/// once, and only the remaining moves are played.
#[inline(always)]
fn two_plies_for<const PLAIN: bool>(position: &Position, us: Color, rules: Rules) -> u64 {
    let generator = MoveGenerator::for_side(position, us, rules);
    let mut sorter = Sorter::new(&generator);
    if PLAIN {
        generator.all(|mv| sorter.other_moves.push(mv));
    } else {
        generator.generate(&mut sorter);
    }

    let mut total = 0;
    if sorter.idle_moves > 0 {
        total = sorter.idle_moves * count_moves(position, !us, rules);
    }
    // Copying a position for each move would take a fifth of the time.
    let mut board = *position;
    for &mv in &sorter.other_moves {
        let victim = board.kind_at(mv.to());
        board.play_unchecked(mv);
        total += count_moves(&board, !us, rules);
        board.take_back(mv, victim);
    }
    total.into()
}

/// Sorts moves into idle ones, which leave the replies as they are, and the others.
struct Sorter {
    /// A move to or from one of these squares may change the replies, whichever piece makes it.
    sensitive: Bitboard,
    /// From where a slider would bear on the enemy's lone royal or the squares beside it.
    aims: Option<&'static Origins>,
    idle_moves: u32,
    other_moves: MoveList,
}

impl Sorter {
    #[inline(always)]
    fn new(generator: &MoveGenerator<'_>) -> Self {
        let (position, us) = (generator.position, generator.us);
        let (enemy, occupied) = (position.by_color(!us), position.occupied());

        // Captures, and moves that block or open an enemy slide.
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
        // Moves that could check, pin or hem in a lone royal, or stop doing so.
        let mut aims = None;
        if let Some(royal) = position.lone_royal(!us) {
            let origins = &ZONE_ORIGINS[(!us).index()][royal.index()];
            sensitive |= origins.steppers;
            for from in position.sliders_on(origins) & position.by_color(us) {
                let role = position.role_at_unchecked(from);
                sensitive |= attacks::of(us, role, from, occupied ^ Bitboard::of(royal));
                sensitive |= attacks::between(from, royal);
            }
            aims = Some(origins);
        }
        // While we are in check, the replies before our move include taking our royal. If we have
        // none, our elephant may become one for them to take.
        if generator.evasions != Bitboard::FULL || position.pieces(us, Role::Royal).is_empty() {
            sensitive = Bitboard::FULL;
        }
        Self { sensitive, aims, idle_moves: 0, other_moves: MoveList::new() }
    }

    /// Counts the moves that avoid `sensitive`, and returns the rest.
    #[inline(always)]
    fn count_idle(&mut self, targets: Targets, sensitive: Bitboard) -> Targets {
        self.idle_moves += targets.within(!sensitive).count();
        targets.within(sensitive)
    }
}

impl Sink for Sorter {
    #[inline(always)]
    fn pawns(&mut self, us: Color, targets: Targets) {
        let rest = self.count_idle(targets, self.sensitive | self.sensitive.advanced(us, 1));
        Each(|mv| self.other_moves.push(mv)).pawns(us, rest);
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, role: Role, targets: Targets) {
        let aims = match (self.aims, role) {
            (Some(aims), Role::Lance) => aims.lances,
            (Some(aims), Role::Bishop | Role::Horse) => aims.bishops,
            (Some(aims), Role::Rook | Role::Dragon) => aims.rooks,
            _ => Bitboard::EMPTY,
        };
        let sensitive = self.sensitive | aims;
        let rest =
            if sensitive.contains(from) { targets } else { self.count_idle(targets, sensitive) };
        Each(|mv| self.other_moves.push(mv)).piece(from, role, rest);
    }
}
