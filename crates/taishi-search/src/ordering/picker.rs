//! Staged move generation: the picker hands out a node's legal moves, the likeliest to be best first. It
//! generates each stage only on reaching it, since most cutoffs come from the first move or two.
//!
//! Quiet moves are ordered by the history tables and by the *policy*, a small network that scores moves. A quiet
//! move's *stat score* is its ordering score relative to an ordinary move's, and the search uses it to reduce
//! and prune. A *royal* is a king or a prince, which is a promoted elephant.

use taishi_core::{
    AttackMaps, Bitboard, Cpu, Kind, Move, MoveGenerator, MoveList, Position, Rules,
};
use taishi_nnue::Policy;

use crate::ordering::history::{History, HistoryContext};
use crate::ordering::keys::{ScoredMoves, TaggedMove};
use crate::ordering::priors::PriorCache;
use crate::ordering::quiets::QuietScorer;
use crate::ordering::static_exchange;
use crate::params;

/// In ordering captures, a point of material counts as this many points of score.
const MATERIAL_WEIGHT: i32 = 16;

/// The stages, in their order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The transposition table's move, which needs no generation.
    TtMove,
    GenerateTactical,
    /// The captures and promotions that do not lose material, the most valuable victim first.
    GoodTactical,
    /// The killer has just been handed out, if there is one.
    Killer,
    /// The quiet moves, by the policy and by history.
    Quiet,
    /// The captures and promotions that lose material.
    BadTactical,
}

/// Which of the quiet moves the search still needs, from the fewest to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Quiets {
    None,
    Checks,
    All,
}

/// The tables and other inputs by which moves are ordered. The search changes them between moves, so the picker
/// cannot keep them, and borrows them for each move.
pub(crate) struct OrderingSources<'a> {
    pub(crate) history: &'a History,
    pub(crate) policy: &'a Policy,
    pub(crate) priors: &'a mut PriorCache,
    pub(crate) context: &'a HistoryContext,
    pub(crate) maps: &'a AttackMaps,
    pub(crate) cpu: Cpu,
}

/// Yields one node's legal moves one at a time, in the order of the stages in [`Stage`].
pub(crate) struct MovePicker<'a> {
    position: &'a Position,
    generator: MoveGenerator<'a>,
    /// Whether some position of the game is one occurrence away from ending the game by repetition.
    is_near_repetition: bool,
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    /// The generated moves of the present stage.
    moves: ScoredMoves,
    /// The captures and promotions that have been put off to the last stage.
    bad_tactical: MoveList,
    wanted_quiets: Quiets,
    /// The score of an ordinary quiet move here. A move's stat score is its own score minus this baseline.
    baseline: i32,
}

/// Whether a move is a capture or a promotion. Any other move is called quiet, even if it gives check.
#[inline(always)]
pub(crate) fn is_tactical(position: &Position, mv: Move) -> bool {
    mv.is_promotion() || position.kind_at(mv.to()).is_some()
}

/// Whether a move declines to promote a piece that would keep all its moves by promoting.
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

impl<'a> MovePicker<'a> {
    /// `tt_move` and `killer` need not be legal. The picker checks each before handing it out.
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
            stage: Stage::TtMove,
            tt_move,
            // The killer was quiet in a sibling. If it captures here, it comes with the other captures.
            killer: killer.filter(|&mv| Some(mv) != tt_move && !is_tactical(position, mv)),
            moves: ScoredMoves::new(),
            bad_tactical: MoveList::new(),
            wanted_quiets: Quiets::All,
            baseline: 0,
        }
    }

    /// From now on, hands out only the `wanted` kind of generated quiet moves. A limit is never widened again.
    #[inline(always)]
    pub(crate) fn limit_quiets(&mut self, wanted: Quiets) {
        if wanted >= self.wanted_quiets {
            return;
        }
        self.wanted_quiets = wanted;
        if self.stage == Stage::Quiet {
            match wanted {
                Quiets::All => {}
                Quiets::Checks => self.moves.keep_only_checks(),
                Quiets::None => self.moves.clear(),
            }
        }
    }

    /// Whether the last move, and so every move that is left, is a capture or a promotion that loses material.
    #[inline(always)]
    pub(crate) fn is_at_bad_tactical_moves(&self) -> bool {
        self.stage == Stage::BadTactical
    }

    /// Whether the last move gives check. It must be the killer or a generated quiet move.
    #[inline(always)]
    pub(crate) fn last_quiet_gives_check(&self) -> bool {
        match self.killer {
            Some(killer) if self.stage == Stage::Killer => {
                static_exchange::gives_direct_check(self.position, killer)
            }
            _ => self.moves.last_is_a_check(),
        }
    }

    /// The last move's stat score, if it is one of the generated quiet moves.
    #[inline(always)]
    pub(crate) fn stat_score(&self) -> Option<i32> {
        (self.stage == Stage::Quiet).then(|| self.moves.last_score() - self.baseline)
    }

    /// The next move. A stage that has no moves left falls through to the one after it.
    #[inline(always)]
    pub(crate) fn next(&mut self, sources: OrderingSources<'_>) -> Option<Move> {
        let OrderingSources { history, maps, .. } = sources;
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateTactical;
            // Two positions can share an entry, so its move may be illegal here.
            if self.tt_move.is_some_and(|mv| self.generator.allows(mv)) {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateTactical {
            self.stage = Stage::GoodTactical;
            self.generate_tactical(history, maps);
        }
        if self.stage == Stage::GoodTactical {
            while let Some(mv) = self.take_best() {
                let threshold = -self.tolerated_loss(history, mv);
                if static_exchange::wins_at_least(self.position, maps, mv, threshold) {
                    return Some(mv);
                }
                self.bad_tactical.push(mv);
            }
            // The last stage pops these from the end, and should get the best first.
            self.bad_tactical.reverse();

            self.stage = Stage::Killer;
            if let Some(killer) = self.killer
                && self.generator.allows(killer)
                && !self.is_pointless(killer)
            {
                return Some(killer);
            }
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::Quiet;
            self.moves.clear();
            if self.wanted_quiets != Quiets::None {
                self.generate_quiets(sources);
            }
        }
        if self.stage == Stage::Quiet {
            if let Some(mv) = self.take_best() {
                return Some(mv);
            }
            self.stage = Stage::BadTactical;
        }
        self.bad_tactical.pop()
    }

    /// How much material a capture may seem to lose and still count as good. It grows with the capture's history.
    #[inline(always)]
    fn tolerated_loss(&self, history: &History, mv: Move) -> i32 {
        // Only quiescence asks for no quiet moves at all, and there a capture may not lose any material.
        if self.wanted_quiets == Quiets::None {
            return 0;
        }
        history.tactical(self.position, mv) / params::good_capture_grain()
    }

    #[inline(always)]
    fn generate_tactical(&mut self, history: &History, maps: &AttackMaps) {
        let position = self.position;
        let mut generated = MoveList::new();
        self.generator.tactical(
            maps,
            #[inline(always)]
            |mv| generated.push(mv),
        );
        for &mv in &generated {
            let score = MATERIAL_WEIGHT * static_exchange::material_gain(position, mv)
                + history.tactical(position, mv) / 2;
            // Only quiet moves are ever tagged as checks.
            self.moves.push(TaggedMove::new(mv, false), score);
        }
        self.moves.pad();
    }

    #[inline(always)]
    fn generate_quiets(&mut self, sources: OrderingSources<'_>) {
        let OrderingSources { history, policy, priors, context, maps, cpu } = sources;
        let scorer = QuietScorer::new(self.position, &self.generator, maps, *context, history);
        // The policy is not trained on check evasions, and is too slow to run for a few checks.
        if self.wanted_quiets == Quiets::All && !maps.in_check(self.position) {
            self.baseline = scorer.list_with_policy(policy, priors, &mut self.moves, cpu);
        } else {
            scorer.list_without_policy(self.wanted_quiets == Quiets::Checks, &mut self.moves);
        }
        self.moves.pad();
    }

    /// The best of the generated moves that are left, skipping those that have a stage of their own.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        loop {
            let mv = self.moves.take_best()?;
            let has_own_stage = [self.tt_move, self.killer].contains(&Some(mv));
            if !has_own_stage && !self.is_pointless(mv) {
                return Some(mv);
            }
        }
    }

    /// Whether a move can be left out because the same move with promotion is at least as good. Declining a free
    /// promotion can help in only two cases. It may repeat a position. Or a side that was set up with no royal,
    /// as in a mating problem, may keep its elephant from becoming a royal that could be checked or captured.
    #[inline(always)]
    fn is_pointless(&self, mv: Move) -> bool {
        declines_free_promotion(self.position, mv)
            && !self.is_near_repetition
            && self.position.side_set_up_without_royal().is_none()
    }
}
