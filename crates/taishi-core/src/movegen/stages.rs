//! The legal moves in the two stages that a search needs: first the captures and promotions, then the quiet
//! moves. Both stages use the attack maps that the search has already computed, which saves much of the work.
//!
//! A *royal* is a king or a prince. The *zone* is the promotion zone.

use crate::attacks::geometry::ORIGINS;
use crate::movegen::targets::{EachMove, Sink, Targets, pawn_origin};
use crate::{AttackMaps, Bitboard, Move, MoveGenerator, Role, Square, attacks};

impl MoveGenerator<'_> {
    /// Visits the captures and promotions. The `maps` must be those of the generator's position.
    ///
    /// ```
    /// use taishi_core::{AttackMaps, MoveGenerator, Position, Rules};
    ///
    /// let position: Position = "4k4/9/9/4P4/9/9/9/9/4K4 b - 1".parse()?;
    /// let (maps, mut tactical) = (AttackMaps::of(&position), Vec::new());
    /// MoveGenerator::new(&position, Rules::Standard).tactical(&maps, |mv| tactical.push(mv.to_string()));
    /// assert_eq!(tactical, ["5d5c+"]);
    /// # Ok::<(), taishi_core::SfenError>(())
    /// ```
    #[inline(always)]
    pub fn tactical(&self, maps: &AttackMaps, visit: impl FnMut(Move)) {
        let Self { position, us, our_pieces, .. } = *self;
        let zone = Bitboard::promotion_zone(us);
        let victims = maps.ours.once & position.by_color(!us);
        let zone_targets = (maps.ours.once & zone) - our_pieces;
        // Often the maps show that nothing can capture, enter the zone, or promote on leaving it.
        if (victims | zone_targets | (our_pieces & zone)).is_empty() {
            return;
        }
        let mut sink = EachMove { visit };

        let pawns = self.unrestricted_pawns();
        let pushes = Targets::of_pawns(us, pawns).within(!our_pieces);
        sink.pawns(us, pushes.promoting_or_within(victims));

        for from in self.tactical_origins(maps, victims, zone_targets) & (our_pieces - pawns) {
            let role = position.role_at_unchecked(from);
            let targets = self.targets_from_maps(maps, from, role, !our_pieces);
            sink.piece(from, role, targets.promoting_or_within(victims));
        }
    }

    /// The squares on which a piece of ours might have a capture or a promotion. The set is cheap
    /// rather than exact: it only spares `tactical` from looking at most of the pieces.
    #[inline(always)]
    fn tactical_origins(
        &self,
        maps: &AttackMaps,
        victims: Bitboard,
        zone_targets: Bitboard,
    ) -> Bitboard {
        let Self { position, us, .. } = *self;

        // Any piece in the zone or a step from it, and a knight that is a jump from it.
        let mut origins = Bitboard::far_ranks(us, 4)
            | (position.by_role(Role::Knight) & Bitboard::far_ranks(us, 5));

        // Any piece that is a step or a jump from a victim.
        for victim in victims {
            origins |= ORIGINS[(!us).index()][victim.index()].steppers;
        }

        // The sliders of each kind whose attacks reach a victim or the zone.
        let if_tactical = |reach: Bitboard, sliders| {
            if reach.intersects(victims | zone_targets) { sliders } else { Bitboard::EMPTY }
        };
        origins
            | if_tactical(maps.ours.by_lances, position.by_role(Role::Lance))
            | if_tactical(maps.ours.by_bishop, position.diagonal_sliders())
            | if_tactical(maps.ours.by_rook, position.straight_sliders())
    }

    /// Visits the moves that neither capture nor promote, a piece at a time. `visit` is given the
    /// piece's role, its square and its destinations. The `maps` must be those of the generator's position.
    #[inline(always)]
    pub fn quiet(&self, maps: &AttackMaps, mut visit: impl FnMut(Role, Square, Bitboard)) {
        let empty = !self.position.occupied();
        let pawns = self.unrestricted_pawns();
        for to in Targets::of_pawns(self.us, pawns).plain & empty {
            visit(Role::Pawn, pawn_origin(self.us, to), Bitboard::of(to));
        }
        // A check that cannot be blocked leaves quiet moves to the royal alone.
        let others = if self.check_mask.intersects(empty) {
            self.our_pieces - pawns
        } else {
            self.our_pieces & self.position.by_role(Role::Royal)
        };
        for from in others {
            let role = self.position.role_at_unchecked(from);
            let targets = self.targets_from_maps(maps, from, role, empty).plain;
            if !targets.is_empty() {
                visit(role, from, targets);
            }
        }
    }

    /// Our pawns that no check or pin restricts, and that can therefore all be pushed by one shift.
    #[inline(always)]
    fn unrestricted_pawns(&self) -> Bitboard {
        (self.our_pieces & self.position.by_role(Role::Pawn)) - self.restricted()
    }

    /// The same moves as [`legal_targets`](Self::legal_targets) gives, read from the maps if possible.
    #[inline(always)]
    fn targets_from_maps(
        &self,
        maps: &AttackMaps,
        from: Square,
        role: Role,
        candidates: Bitboard,
    ) -> Targets {
        if self.restricted().contains(from) {
            return self.restricted_targets(from, candidates);
        }
        let reach = match role {
            Role::Lance => attacks::lance(self.us, from, self.position.occupied()),
            // A side has at most one bishop or horse, and one rook or dragon, so the map holds that very piece's
            // attacks.
            Role::Bishop | Role::Horse => maps.ours.by_bishop,
            Role::Rook | Role::Dragon => maps.ours.by_rook,
            _ if self.lone_royal == Some(from) => {
                attacks::steps(self.us, role, from) - maps.theirs.once
            }
            _ => attacks::steps(self.us, role, from),
        };
        Targets::split(self.us, role, from, reach & candidates)
    }

    /// Keeps the rare slow path out of line, so that it does not swell the search's loops.
    #[inline(never)]
    fn restricted_targets(&self, from: Square, candidates: Bitboard) -> Targets {
        self.legal_targets(from, candidates)
    }
}
