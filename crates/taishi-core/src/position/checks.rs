//! Which pieces attack a square, and whether a royal is in check.
//!
//! A *royal* is a king or a prince, which is a promoted elephant.

use crate::attacks::geometry::{ORIGINS, Origins};
use crate::{Bitboard, Color, Position, Role, Square, attacks};

impl Position {
    /// Whether the side to move is in check. A side with two royals never is.
    ///
    /// ```
    /// use taishi_core::Position;
    ///
    /// let lone_king: Position = "k3r4/9/9/9/9/9/9/9/4K4 b - 1".parse()?;
    /// assert!(lone_king.in_check());
    ///
    /// let king_and_prince: Position = "k3r4/9/9/9/9/9/9/9/4K3+E b - 1".parse()?;
    /// assert!(!king_and_prince.in_check());
    /// # Ok::<(), taishi_core::SfenError>(())
    /// ```
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.is_checked(self.side_to_move)
    }

    /// Whether `color` has exactly one royal, and it is attacked.
    #[inline(always)]
    pub fn is_checked(&self, color: Color) -> bool {
        match self.lone_royal(color) {
            Some(royal) => !self.attackers(!color, royal, self.occupied()).is_empty(),
            None => false,
        }
    }

    /// The pieces of `attacker` that attack `target`, if slides were blocked by `occupied`.
    #[inline(always)]
    pub fn attackers(&self, attacker: Color, target: Square, occupied: Bitboard) -> Bitboard {
        let origins = &ORIGINS[(!attacker).index()][target.index()];
        let mut attackers = self.stepping_attackers(attacker, target);
        for slider in self.sliders_on(origins) & self.by_color(attacker) {
            if !attacks::between(target, slider).intersects(occupied) {
                attackers |= Bitboard::of(slider);
            }
        }
        attackers
    }

    /// The pieces of `attacker` that attack `target` by a single step or by a knight's jump.
    #[inline(always)]
    pub(crate) fn stepping_attackers(&self, attacker: Color, target: Square) -> Bitboard {
        let defender = !attacker;
        let nearby = ORIGINS[defender.index()][target.index()].steppers & self.by_color(attacker);
        if nearby.is_empty() {
            return Bitboard::EMPTY;
        }
        // A piece attacks the target if a defender of the same role on the target would attack it back.
        let attacking = |role| attacks::steps(defender, role, target) & self.by_role(role);
        // These attack all eight adjacent squares, whether by a step or by the start of a slide.
        let king_like =
            self.by_role(Role::Royal) | self.by_role(Role::Horse) | self.by_role(Role::Dragon);
        let adjacent = attacks::steps(attacker, Role::Royal, target);
        nearby
            & (attacking(Role::Pawn)
                | attacking(Role::Knight)
                | attacking(Role::Silver)
                | attacking(Role::Gold)
                | attacking(Role::Elephant)
                | (adjacent & king_like))
    }

    /// Both sides' sliders that stand on the `origins` of their own kind of slide. They would attack
    /// the origins' target if nothing were in the way.
    #[inline(always)]
    pub(crate) fn sliders_on(&self, origins: &Origins) -> Bitboard {
        (origins.lances & self.by_role(Role::Lance))
            | (origins.bishops & self.diagonal_sliders())
            | (origins.rooks & self.straight_sliders())
    }
}
