//! Counting moves without listing them.

use crate::movegen::{Sink, Targets};
use crate::{Bitboard, Color, MoveGenerator, Role, Square, attacks};

struct Counter(u32);

impl Sink for Counter {
    #[inline(always)]
    fn pawns(&mut self, _: Color, targets: Targets) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn piece(&mut self, _: Square, _: Role, targets: Targets) {
        self.0 += targets.count();
    }
}

impl MoveGenerator<'_> {
    /// Whether there is a legal move. Usually the first piece looked at settles it.
    #[inline(always)]
    pub fn has_moves(&self) -> bool {
        let (position, us) = (self.position, self.us);
        let free = self.army - self.pinned - position.by_role(Role::Royal);
        let open = self.evasions - self.army;
        free.into_iter()
            .any(|from| attacks::steps(us, position.role_at(from), from).intersects(open))
            || self.count() > 0
    }

    /// The number of legal moves.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        let (position, us) = (self.position, self.us);
        let free =
            if self.evasions == Bitboard::FULL { self.army - self.pinned } else { Bitboard::EMPTY };

        // Steppers that cannot promote are counted a direction at a time, all at once.
        let out_of_range = free - Bitboard::far_ranks(us, 4);
        let golds = free & position.by_role(Role::Gold);
        let silvers = out_of_range & position.by_role(Role::Silver);
        let elephants = out_of_range & position.by_role(Role::Elephant);
        let knights = (free - Bitboard::far_ranks(us, 5)) & position.by_role(Role::Knight);

        let open = (!self.army).bits();
        let straight = |movers: Bitboard| (movers.bits() & open).count_ones();
        let aside = |movers: Bitboard| {
            (movers.bits() & open << 9).count_ones() + (movers.bits() & open >> 9).count_ones()
        };
        let forward = (golds | silvers | elephants).advanced(us, 1);
        let mut counter = Counter(
            straight(forward)
                + aside(forward)
                + aside(golds | elephants)
                + straight(golds.advanced(!us, 1))
                + aside((silvers | elephants).advanced(!us, 1))
                + aside(knights.advanced(us, 2)),
        );
        let others = self.army ^ golds ^ silvers ^ elephants ^ knights;
        self.generate(others, Targets::ANY, &mut counter);
        counter.0
    }
}
