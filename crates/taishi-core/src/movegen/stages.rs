//! The legal moves in the two stages that a search wants. Its attack maps already hold much of the work.

use crate::attacks::geometry::ORIGINS;
use crate::movegen::{Each, Sink, Targets, behind};
use crate::{AttackMaps, Bitboard, Move, MoveGenerator, Role, Square, attacks};

impl MoveGenerator<'_> {
    /// Visits the captures and promotions.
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
        let (position, us, ours) = (self.position, self.us, &maps.ours);
        let victims = ours.once & position.by_color(!us);
        let promotions = (ours.once & Bitboard::promotion_zone(us)) - self.army;
        // Often the maps show that there is nothing to take or to promote.
        if (victims | promotions | (self.army & Bitboard::promotion_zone(us))).is_empty() {
            return;
        }
        let (pawns, sink) = (self.free_pawns(), &mut Each(visit));
        let pushes = Targets::of_pawns(us, pawns).within(!self.army);
        sink.pawns(us, Targets { plain: pushes.plain & victims, ..pushes });

        let mut movers = Bitboard::far_ranks(us, 4)
            | (position.by_role(Role::Knight) & Bitboard::far_ranks(us, 5));
        for victim in victims {
            movers |= ORIGINS[(!us).index()][victim.index()].steppers;
        }
        let if_active = |reach: Bitboard, sliders| {
            if reach.intersects(victims | promotions) { sliders } else { Bitboard::EMPTY }
        };
        movers |= if_active(ours.by_lances, position.by_role(Role::Lance))
            | if_active(ours.by_bishop, position.diagonal_sliders())
            | if_active(ours.by_rook, position.straight_sliders());
        for from in movers & (self.army - pawns) {
            let role = position.role_at_unchecked(from);
            let targets = self.targets_by_maps(maps, from, role, !self.army);
            sink.piece(from, role, Targets { plain: targets.plain & victims, ..targets });
        }
    }

    /// Visits the moves that neither capture nor promote, a piece at a time: its role, its square and its targets.
    #[inline(always)]
    pub fn quiet(&self, maps: &AttackMaps, mut visit: impl FnMut(Role, Square, Bitboard)) {
        let (pawns, empty) = (self.free_pawns(), !self.position.occupied());
        for to in Targets::of_pawns(self.us, pawns).plain & empty {
            visit(Role::Pawn, behind(self.us, to), Bitboard::of(to));
        }
        // A check that cannot be blocked leaves quiet moves to the royal alone.
        let others = if self.evasions.intersects(empty) {
            self.army - pawns
        } else {
            self.army & self.position.by_role(Role::Royal)
        };
        for from in others {
            let role = self.position.role_at_unchecked(from);
            let targets = self.targets_by_maps(maps, from, role, empty).plain;
            if !targets.is_empty() {
                visit(role, from, targets);
            }
        }
    }

    #[inline(always)]
    fn free_pawns(&self) -> Bitboard {
        (self.army & self.position.by_role(Role::Pawn)) - self.restricted()
    }

    /// As [`targets_of`](Self::targets_of), which only a restricted piece needs.
    #[inline(always)]
    fn targets_by_maps(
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
            Role::Bishop | Role::Horse => maps.ours.by_bishop,
            Role::Rook | Role::Dragon => maps.ours.by_rook,
            _ if self.royal == Some(from) => attacks::steps(self.us, role, from) - maps.theirs.once,
            _ => attacks::steps(self.us, role, from),
        };
        Targets::split(self.us, role, from, reach & candidates)
    }

    #[inline(never)]
    fn restricted_targets(&self, from: Square, candidates: Bitboard) -> Targets {
        self.targets_of(from, candidates)
    }
}
