//! Hands out moves from most to least promising, generating each stage only when it is reached.

use taishi_core::{
    AttackMaps, Bitboard, Cpu, Kind, Move, MoveGenerator, MoveList, Position, Rules,
};
use taishi_nnue::Policy;

use crate::alphabeta::params;
use crate::ordering::history::{Context, History};
use crate::ordering::keys::{Keys, Tag};
use crate::ordering::priors::Priors;
use crate::ordering::quiets::QuietMoves;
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

/// What moves are ordered by. The search changes it between moves, and so lends it for each one.
pub(crate) struct Advice<'a> {
    pub(crate) history: &'a History,
    pub(crate) policy: &'a Policy,
    pub(crate) priors: &'a mut Priors,
    pub(crate) context: &'a Context,
    pub(crate) maps: &'a AttackMaps,
    pub(crate) cpu: Cpu,
}

pub(crate) struct Picker<'a> {
    position: &'a Position,
    generator: MoveGenerator<'a>,
    /// Whether some position of the game is one occurrence from ending it.
    is_near_repetition: bool,
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    /// The moves of this stage that are not yet picked.
    keys: Keys,
    losing: MoveList,
    quiets: Quiets,
    /// The score of a quiet move that is as promising as usual.
    par: i32,
}

#[inline(always)]
pub(crate) fn is_tactical(position: &Position, mv: Move) -> bool {
    mv.is_promotion() || position.kind_at(mv.to()).is_some()
}

/// These pieces keep all their moves when they promote, so declining gains no move.
#[inline(always)]
fn declines_free_promotion(position: &Position, mv: Move) -> bool {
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
        is_near_repetition: bool,
        tt_move: Option<Move>,
        killer: Option<Move>,
    ) -> Self {
        Self {
            position,
            generator: MoveGenerator::new(position, rules),
            is_near_repetition,
            stage: Stage::TableMove,
            tt_move,
            killer: killer.filter(|&mv| Some(mv) != tt_move && !is_tactical(position, mv)),
            keys: Keys::new(),
            losing: MoveList::new(),
            quiets: Quiets::All,
            par: 0,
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
            _ => self.keys.last_is_a_check(),
        }
    }

    /// What the last move was ordered by, if it is one of the generated quiet moves.
    #[inline(always)]
    pub(crate) fn promise(&self) -> Option<i32> {
        (self.stage == Stage::Quiet).then(|| self.keys.last_score() - self.par)
    }

    #[inline(always)]
    pub(crate) fn next(&mut self, advice: Advice<'_>) -> Option<Move> {
        let Advice { history, maps, cpu, .. } = advice;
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
            while let Some(mv) = self.take_best(cpu) {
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
                && !self.is_pointless(mv)
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::Quiet;
            self.keys.clear();
            if self.quiets != Quiets::None {
                self.add_quiets(advice);
            }
        }
        if self.stage == Stage::Quiet {
            if let Some(mv) = self.take_best(cpu) {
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
            self.keys.push(Tag::new(mv, false).key(score));
        }
        self.keys.pad();
    }

    #[inline(always)]
    fn add_quiets(&mut self, advice: Advice<'_>) {
        let Advice { history, policy, priors, context, maps, cpu } = advice;
        let moves = QuietMoves::new(self.position, &self.generator, maps, *context, history);
        // The policy knows nothing of escapes from check, and is too slow for a few checks.
        if self.quiets == Quiets::All && !maps.in_check(self.position) {
            self.par = moves.list_by_policy(policy, priors, &mut self.keys, cpu);
        } else {
            moves.list_by_history(self.quiets == Quiets::Checks, &mut self.keys);
        }
        self.keys.pad();
    }

    #[inline(always)]
    fn take_best(&mut self, cpu: Cpu) -> Option<Move> {
        loop {
            let mv = self.keys.take_best(cpu)?;
            if ![self.tt_move, self.killer].contains(&Some(mv)) && !self.is_pointless(mv) {
                return Some(mv);
            }
        }
    }

    /// Declining a free promotion helps only to repeat a position, or to keep an elephant from becoming a
    /// first royal, which could be lost.
    #[inline(always)]
    fn is_pointless(&self, mv: Move) -> bool {
        declines_free_promotion(self.position, mv)
            && !self.is_near_repetition
            && self.position.side_set_up_without_royal().is_none()
    }
}
