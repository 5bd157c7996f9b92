//! Generating and scoring quiet moves. The policy network gives a move a score in this very position, which is
//! called the move's *prior*. The history tables record how well the move has done elsewhere in this search. The
//! two are combined:
//!
//! score = history + `policy_weight` × prior, plus `check_bonus` if the move gives check.

use taishi_core::{
    AttackMaps, Bitboard, Cpu, Move, MoveGenerator, Position, Role, Square, attacks,
};
use taishi_nnue::{POLICY_SCALE, Policy};

use crate::ordering::history::{History, HistoryContext, HistorySlots, QuietHistory};
use crate::ordering::keys::{ScoredMoves, TaggedMove};
use crate::ordering::priors::{PriorCache, QuietMove};
use crate::params;

/// Lists one node's quiet moves with their scores.
pub(super) struct QuietScorer<'a> {
    position: &'a Position,
    generator: &'a MoveGenerator<'a>,
    maps: &'a AttackMaps,
    context: HistoryContext,
    history: QuietHistory<'a>,
}

impl<'a> QuietScorer<'a> {
    #[inline(always)]
    pub(super) fn new(
        position: &'a Position,
        generator: &'a MoveGenerator<'a>,
        maps: &'a AttackMaps,
        context: HistoryContext,
        history: &'a History,
    ) -> Self {
        Self { position, generator, maps, context, history: history.quiets(&context) }
    }

    /// Adds all the quiet moves to `list`, scored by the policy and by history.
    ///
    /// Priors can only be compared within one position. So this returns a baseline, the score of a move that has
    /// the usual probability and no history. A move's stat score, by which the search reduces and prunes it, is
    /// its score minus the baseline.
    #[inline(always)]
    pub(super) fn list_with_policy(
        &self,
        policy: &Policy,
        priors: &mut PriorCache,
        list: &mut ScoredMoves,
        cpu: Cpu,
    ) -> i32 {
        self.history.prefetch();
        let (moves, normaliser) = priors.get_or_compute(
            self.position,
            #[inline(always)]
            |room| self.run_policy(policy, room, cpu),
        );
        for &mv in moves {
            list.push(mv.tagged, self.score(mv));
        }
        let usual_prior = normaliser - params::policy_usual() * POLICY_SCALE / 100;
        params::policy_weight() * usual_prior
    }

    /// Writes each quiet move and its prior to `moves`. Returns their number, and the softmax's normaliser.
    #[inline(always)]
    fn run_policy(&self, policy: &Policy, moves: &mut [QuietMove], cpu: Cpu) -> (u8, i32) {
        let mut softmax = policy.softmax(self.position, self.maps, cpu);
        let mut len = 0_u8;
        let checks_by_role = checking_squares(self.position);
        self.generator.quiet(
            self.maps,
            #[inline(always)]
            |role, from, targets| {
                softmax.score_moves(
                    role,
                    from,
                    targets,
                    #[inline(always)]
                    |to, prior| {
                        let mv = self.quiet_move(role, from, to, checks_by_role[role.index()]);
                        moves[usize::from(len)] = QuietMove { prior: prior as i16, ..mv };
                        len += 1;
                    },
                );
            },
        );
        (len, softmax.normaliser())
    }

    /// Adds all the quiet moves to `list`, or only the checks, scored without the policy.
    #[inline(always)]
    pub(super) fn list_without_policy(&self, only_checks: bool, list: &mut ScoredMoves) {
        let other_squares = if only_checks { Bitboard::EMPTY } else { Bitboard::FULL };
        let checks_by_role = checking_squares(self.position);
        self.generator.quiet(
            self.maps,
            #[inline(always)]
            |role, from, targets| {
                let checks = checks_by_role[role.index()];
                for to in targets & (checks | other_squares) {
                    let mv = self.quiet_move(role, from, to, checks);
                    list.push(mv.tagged, self.score(mv));
                }
            },
        );
    }

    /// Describes a move, with a prior of zero. `checks` are the squares from which its piece would give check.
    #[inline(always)]
    fn quiet_move(&self, role: Role, from: Square, to: Square, checks: Bitboard) -> QuietMove {
        QuietMove {
            tagged: TaggedMove::new(Move::new(from, to, false), checks.contains(to)),
            slots: HistorySlots::new(&self.context, role, from, to),
            prior: 0,
        }
    }

    #[inline(always)]
    fn score(&self, mv: QuietMove) -> i32 {
        self.history.score(mv.slots)
            + params::policy_weight() * i32::from(mv.prior)
            + params::check_bonus() * i32::from(mv.tagged.is_check())
    }
}

/// For each role, the squares from which a piece of the side to move would attack the opponent's lone royal. A
/// royal is a king or a prince. The sets are empty if the opponent has two royals, since it cannot then be in
/// check.
#[inline(always)]
fn checking_squares(position: &Position) -> [Bitboard; Role::ALL.len()] {
    let mut squares = [Bitboard::EMPTY; Role::ALL.len()];
    let them = !position.side_to_move();
    if let Some(royal) = position.lone_royal(them) {
        // Our piece checks from the squares that their piece of the same role would attack from the royal's square.
        for role in Role::ALL {
            squares[role.index()] = attacks::steps(them, role, royal);
        }
        let occupied = position.occupied();
        let diagonal = attacks::bishop(royal, occupied);
        let straight = attacks::rook(royal, occupied);
        squares[Role::Lance.index()] = attacks::lance(them, royal, occupied);
        squares[Role::Bishop.index()] = diagonal;
        squares[Role::Horse.index()] |= diagonal;
        squares[Role::Rook.index()] = straight;
        squares[Role::Dragon.index()] |= straight;
    }
    squares
}
