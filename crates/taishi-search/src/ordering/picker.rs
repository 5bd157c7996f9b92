//! Hands out moves from most to least promising, generating each stage only when it is reached.

use arrayvec::ArrayVec;
use taishi_core::{
    AttackMaps, Bitboard, Cpu, Kind, MAX_MOVES, Move, MoveGenerator, MoveList, Position, Role,
    Rules, attacks,
};

use crate::alphabeta::params;
use crate::ordering::history::{Context, History};
use crate::ordering::static_exchange;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateTactical,
    GoodTactical,
    Killer,
    Quiet,
    BadTactical,
}

/// Which of the quiet moves are still wanted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Quiets {
    None,
    Checks,
    All,
}

pub(crate) struct Picker<'a> {
    position: &'a Position,
    generator: MoveGenerator<'a>,
    cpu: Cpu,
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    /// The moves of this stage that are not yet picked.
    keys: Keys,
    losing: MoveList,
    quiets: Quiets,
}

#[inline(always)]
pub(crate) fn is_tactical(position: &Position, mv: Move) -> bool {
    mv.is_promotion() || position.kind_at(mv.to()).is_some()
}

/// These pieces keep all their moves when they promote, so declining never helps.
#[inline(always)]
pub(crate) fn declines_free_promotion(position: &Position, mv: Move) -> bool {
    let zone = Bitboard::promotion_zone(position.side_to_move());
    zone.intersects(Bitboard::of(mv.from()) | Bitboard::of(mv.to()))
        && !mv.is_promotion()
        && matches!(
            position.kind_at(mv.from()),
            Some(Kind::Pawn | Kind::Bishop | Kind::Rook | Kind::Elephant)
        )
}

impl<'a> Picker<'a> {
    #[inline(always)]
    pub(crate) fn new(
        position: &'a Position,
        rules: Rules,
        cpu: Cpu,
        tt_move: Option<Move>,
        killer: Option<Move>,
    ) -> Self {
        Self {
            position,
            generator: MoveGenerator::new(position, rules),
            cpu,
            stage: Stage::TableMove,
            tt_move,
            killer: killer.filter(|&mv| Some(mv) != tt_move && !is_tactical(position, mv)),
            keys: Keys { keys: ArrayVec::new(), last_taken: i32::MAX },
            losing: MoveList::new(),
            quiets: Quiets::All,
        }
    }

    /// From now on, hands out no more of the quiet moves than these.
    #[inline(always)]
    pub(crate) fn limit_quiets(&mut self, quiets: Quiets) {
        if quiets < self.quiets {
            self.quiets = quiets;
            self.drop_unwanted_quiets();
        }
    }

    #[inline(always)]
    fn drop_unwanted_quiets(&mut self) {
        match self.quiets {
            _ if self.stage != Stage::Quiet => {}
            Quiets::All => {}
            Quiets::Checks => self.keys.keep_only_checks(),
            Quiets::None => self.keys.clear(),
        }
    }

    /// Whether only the captures and promotions that lose material are left.
    #[inline(always)]
    pub(crate) fn is_at_losing_moves(&self) -> bool {
        self.stage == Stage::BadTactical
    }

    /// Whether the last move, if it is quiet and not the table's, gives check.
    #[inline(always)]
    pub(crate) fn is_at_a_check(&self) -> bool {
        match self.killer {
            Some(mv) if self.stage == Stage::Killer => {
                static_exchange::gives_direct_check(self.position, mv)
            }
            _ => self.keys.last_taken & Keys::CHECK != 0,
        }
    }

    #[inline(always)]
    pub(crate) fn next(
        &mut self,
        history: &History,
        context: &Context,
        maps: &AttackMaps,
    ) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateTactical;
            // Two positions can share an entry, so its move may be nonsense here.
            if self.tt_move.is_some_and(|mv| self.generator.allows(mv)) {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateTactical {
            self.stage = Stage::GoodTactical;
            self.add_tactical(history, maps);
        }
        if self.stage == Stage::GoodTactical {
            while let Some(mv) = self.take_best() {
                if static_exchange::wins_at_least(
                    self.position,
                    maps,
                    mv,
                    -self.tolerated_loss(history, mv),
                ) {
                    return Some(mv);
                }
                self.losing.push(mv);
            }
            self.losing.reverse();
            self.stage = Stage::Killer;
            if let Some(mv) = self.killer
                && self.generator.allows(mv)
                && !declines_free_promotion(self.position, mv)
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::Quiet;
            self.keys.clear();
            if self.quiets != Quiets::None {
                self.add_quiets(history, context, maps);
                self.drop_unwanted_quiets();
            }
        }
        if self.stage == Stage::Quiet {
            if let Some(mv) = self.take_best() {
                return Some(mv);
            }
            self.stage = Stage::BadTactical;
        }
        self.losing.pop()
    }

    /// A capture that has done well may seem to lose a little. Quiescence takes no such chance.
    #[inline(always)]
    fn tolerated_loss(&self, history: &History, mv: Move) -> i32 {
        if self.quiets == Quiets::None {
            return 0;
        }
        params::good_capture_loss()
            + history.tactical(self.position, mv) / params::good_capture_grain()
    }

    #[inline(always)]
    fn add_tactical(&mut self, history: &History, maps: &AttackMaps) {
        let (position, mut moves) = (self.position, MoveList::new());
        self.generator.tactical(
            maps,
            #[inline(always)]
            |mv| moves.push(mv),
        );
        for &mv in &moves {
            let score = 16 * static_exchange::gain_and_stake(position, mv).0
                + history.tactical(position, mv) / 2;
            self.keys.push(mv, score, false);
        }
        self.keys.pad();
    }

    #[inline(always)]
    fn add_quiets(&mut self, history: &History, context: &Context, maps: &AttackMaps) {
        let (checks, history) = (checking_squares(self.position), history.quiets(context));
        let keys = &mut self.keys;
        self.generator.quiet(
            maps,
            #[inline(always)]
            |role, from, to| {
                let (mv, is_check) =
                    (Move::new(from, to, false), checks[role.index()].contains(to));
                let score =
                    history.score(role, from, to) + params::check_bonus() * i32::from(is_check);
                keys.push(mv, score, is_check);
            },
        );
        self.keys.pad();
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        loop {
            let mv = self.keys.take_best(self.cpu)?;
            if ![self.tt_move, self.killer].contains(&Some(mv))
                && !declines_free_promotion(self.position, mv)
            {
                return Some(mv);
            }
        }
    }
}

/// For each role, where a piece of the side to move would attack a lone royal.
#[inline(always)]
fn checking_squares(position: &Position) -> [Bitboard; 11] {
    let (mut squares, them) = ([Bitboard::EMPTY; 11], !position.side_to_move());
    if let Some(royal) = position.lone_royal(them) {
        // A piece checks from where the other side's piece of its role would attack it back.
        for role in Role::ALL {
            squares[role.index()] = attacks::steps(them, role, royal);
        }
        let occupied = position.occupied();
        let (diagonal, straight) =
            (attacks::bishop(royal, occupied), attacks::rook(royal, occupied));
        squares[Role::Lance.index()] = attacks::lance(them, royal, occupied);
        squares[Role::Bishop.index()] = diagonal;
        squares[Role::Horse.index()] |= diagonal;
        squares[Role::Rook.index()] = straight;
        squares[Role::Dragon.index()] |= straight;
    }
    squares
}

/// Moves with their scores, each as one number. From the high bits: an eighth of the score,
/// whether the move is a check, and the move. The next best is then the largest number below the
/// last, which vector instructions find with no branch to mispredict.
struct Keys {
    keys: ArrayVec<i32, { MAX_MOVES + Self::LANES }>,
    last_taken: i32,
}

impl Keys {
    const CHECK: i32 = 1 << 15;
    const LANES: usize = 8;
    /// It sorts last, and holds no move.
    const PADDING: i32 = i32::MIN;

    #[inline(always)]
    fn clear(&mut self) {
        self.keys.clear();
        self.last_taken = i32::MAX;
    }

    #[inline(always)]
    fn push(&mut self, mv: Move, score: i32, is_check: bool) {
        self.keys.push(
            (score >> 3) << 16 | (Self::CHECK * i32::from(is_check)) | i32::from(mv.to_bits()),
        );
    }

    /// Makes sure that every key is in a whole group of lanes.
    #[inline(always)]
    fn pad(&mut self) {
        let _ = self.keys.try_extend_from_slice(&[Self::PADDING; Self::LANES - 1]);
    }

    #[inline(always)]
    fn keep_only_checks(&mut self) {
        let mut any = 0;
        for group in self.keys.as_chunks_mut::<{ Self::LANES }>().0 {
            for key in group {
                any |= *key;
                *key = if *key & Self::CHECK == 0 { Self::PADDING } else { *key };
            }
        }
        if any & Self::CHECK == 0 {
            self.clear();
        }
    }

    #[inline(always)]
    fn take_best(&mut self, cpu: Cpu) -> Option<Move> {
        // Shifted so that the last one taken and all above it wrap around to the bottom.
        let shift = Self::PADDING.wrapping_sub(self.last_taken);
        let groups = Some(self.keys.as_chunks().0).filter(|groups| !groups.is_empty())?;
        let best = cpu.largest_shifted(groups, shift).wrapping_sub(shift);
        if best >= self.last_taken {
            return None;
        }
        let mv = Move::from_bits(best as u16 & 0x7fff)?;
        self.last_taken = best;
        Some(mv)
    }
}
