//! How promising each quiet move is. The policy judges it in this very position, and the histories
//! know how it has done in this search.

use bytemuck::Zeroable;
use taishi_core::{
    AttackMaps, Bitboard, Cpu, Move, MoveGenerator, Position, Role, Square, attacks,
};
use taishi_nnue::{POLICY_SCALE, Policy};

use crate::alphabeta::params;
use crate::ordering::history::{Context, History, QuietHistory, Slots};
use crate::ordering::keys::{Keys, Tag};
use crate::ordering::priors::Priors;

/// All that a quiet move's promise needs of its position. It is aligned to be copied as one word.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(8))]
pub(super) struct QuietMove {
    tag: Tag,
    slots: Slots,
    pub(super) prior: i16,
}

pub(super) struct QuietMoves<'a> {
    position: &'a Position,
    generator: &'a MoveGenerator<'a>,
    maps: &'a AttackMaps,
    context: Context,
    history: QuietHistory<'a>,
}

impl<'a> QuietMoves<'a> {
    #[inline(always)]
    pub(super) fn new(
        position: &'a Position,
        generator: &'a MoveGenerator<'a>,
        maps: &'a AttackMaps,
        context: Context,
        history: &'a History,
    ) -> Self {
        Self { position, generator, maps, context, history: history.quiets(&context) }
    }

    /// Lists them all, and gives the score of a move that is as promising as usual.
    #[inline(always)]
    pub(super) fn list_by_policy(
        &self,
        policy: &Policy,
        priors: &mut Priors,
        keys: &mut Keys,
        cpu: Cpu,
    ) -> i32 {
        self.history.prefetch();
        let (moves, certainty) = priors.recall_or(
            self.position,
            #[inline(always)]
            |moves| self.judge(policy, moves, cpu),
        );
        for &mv in moves {
            keys.push(self.key(mv));
        }
        params::policy_weight() * (certainty - params::policy_usual() * POLICY_SCALE / 100)
    }

    #[inline(always)]
    fn judge(&self, policy: &Policy, moves: &mut [QuietMove], cpu: Cpu) -> (u8, i32) {
        let (mut ballot, mut len) = (policy.ballot(self.position, self.maps, cpu), 0_u8);
        let checks = checking_squares(self.position);
        self.generator.quiet(
            self.maps,
            #[inline(always)]
            |role, from, targets| {
                ballot.judge(
                    role,
                    from,
                    targets,
                    #[inline(always)]
                    |to, score| {
                        let mv = self.describe(role, from, to, checks[role.index()]);
                        moves[usize::from(len)] = QuietMove { prior: score as i16, ..mv };
                        len += 1;
                    },
                );
            },
        );
        (len, ballot.certainty())
    }

    /// Lists them all, or only the checks.
    #[inline(always)]
    pub(super) fn list_by_history(&self, only_checks: bool, keys: &mut Keys) {
        let wanted = if only_checks { Bitboard::EMPTY } else { Bitboard::FULL };
        let checks = checking_squares(self.position);
        self.generator.quiet(
            self.maps,
            #[inline(always)]
            |role, from, targets| {
                let checks = checks[role.index()];
                for to in targets & (wanted | checks) {
                    keys.push(self.key(self.describe(role, from, to, checks)));
                }
            },
        );
    }

    #[inline(always)]
    fn describe(&self, role: Role, from: Square, to: Square, checks: Bitboard) -> QuietMove {
        let tag = Tag::new(Move::new(from, to, false), checks.contains(to));
        QuietMove { tag, slots: Slots::new(&self.context, role, from, to), prior: 0 }
    }

    #[inline(always)]
    fn key(&self, QuietMove { tag, slots, prior }: QuietMove) -> i32 {
        tag.key(
            self.history.score(slots)
                + params::policy_weight() * i32::from(prior)
                + params::check_bonus() * i32::from(tag.is_check()),
        )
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
