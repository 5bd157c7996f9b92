//! How promising each quiet move is. The policy judges it in this very position, and the histories
//! know how it has done in this search.

use taishi_core::{AttackMaps, Bitboard, Move, MoveGenerator, Position, Role, Square, attacks};
use taishi_nnue::{POLICY_SCALE, Policy};

use crate::alphabeta::params;
use crate::ordering::history::QuietHistory;
use crate::ordering::keys::Keys;

pub(super) struct QuietMoves<'a> {
    position: &'a Position,
    generator: &'a MoveGenerator<'a>,
    maps: &'a AttackMaps,
    history: QuietHistory<'a>,
    checks: [Bitboard; 11],
}

impl<'a> QuietMoves<'a> {
    #[inline(always)]
    pub(super) fn new(
        position: &'a Position,
        generator: &'a MoveGenerator<'a>,
        maps: &'a AttackMaps,
        history: QuietHistory<'a>,
    ) -> Self {
        Self { position, generator, maps, history, checks: checking_squares(position) }
    }

    /// Lists them all, and gives the score of a move that is as promising as usual.
    #[inline(always)]
    pub(super) fn list_by_policy(&self, policy: &Policy, keys: &mut Keys) -> i32 {
        self.history.prefetch();
        let mut ballot = policy.ballot(self.position, self.maps);
        self.generator.quiet(
            self.maps,
            #[inline(always)]
            |role, from, targets| {
                ballot.judge(
                    role,
                    from,
                    targets,
                    #[inline(always)]
                    |to, score| self.list(keys, (role, from, to), params::policy_weight() * score),
                );
            },
        );
        params::policy_weight() * (ballot.certainty() - params::policy_usual() * POLICY_SCALE / 100)
    }

    /// Lists them all, or only the checks.
    #[inline(always)]
    pub(super) fn list_by_history(&self, only_checks: bool, keys: &mut Keys) {
        let wanted = if only_checks { Bitboard::EMPTY } else { Bitboard::FULL };
        self.generator.quiet(
            self.maps,
            #[inline(always)]
            |role, from, targets| {
                for to in targets & (wanted | self.checks[role.index()]) {
                    self.list(keys, (role, from, to), 0);
                }
            },
        );
    }

    #[inline(always)]
    fn list(&self, keys: &mut Keys, (role, from, to): (Role, Square, Square), bonus: i32) {
        let is_check = self.checks[role.index()].contains(to);
        let score = self.history.score(role, from, to)
            + bonus
            + params::check_bonus() * i32::from(is_check);
        keys.push(Move::new(from, to, false), score, is_check);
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
