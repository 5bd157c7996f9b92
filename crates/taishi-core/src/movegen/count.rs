//! Counting moves without listing them.

use crate::attacks;
use crate::attacks::geometry::ZONE_ORIGINS;
use crate::movegen::{Sink, Targets};
use crate::{Bitboard, Color, MoveGenerator, Position, Role, Rules, Square};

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
            .any(|from| attacks::steps(us, position.role_at_unchecked(from), from).intersects(open))
            || self.count() > 0
    }

    /// The number of legal moves.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        if self.evasions != Bitboard::FULL || !self.pinned.is_empty() || self.army.is_empty() {
            let mut counter = Counter(0);
            self.generate(&mut counter);
            return counter.0;
        }
        let (others, royal_moves) = match self.royal {
            Some(from) => {
                (self.army - Bitboard::of(from), self.royal_targets(from, !self.army).len())
            }
            None => (self.army, 0),
        };
        royal_moves + count_freely(self.position, self.us, others)
    }
}

/// The number of `us`'s legal moves. If nothing bears on a royal, there are no checks or pins to look for.
#[inline(always)]
pub(crate) fn count_moves(position: &Position, us: Color, rules: Rules) -> u32 {
    let (army, enemy, royals) =
        (position.by_color(us), position.by_color(!us), position.by_role(Role::Royal));
    let is_sheltered = |royal: Square| {
        let origins = &ZONE_ORIGINS[us.index()][royal.index()];
        !enemy.intersects(origins.steppers | position.sliders_on(origins))
    };
    if (army & royals).first().is_some_and(is_sheltered) {
        count_freely(position, us, army)
    } else {
        MoveGenerator::for_side(position, us, rules).count()
    }
}

/// The moves of pieces that need not mind their royal.
#[inline(always)]
fn count_freely(position: &Position, us: Color, movers: Bitboard) -> u32 {
    let (occupied, zone) = (position.occupied(), Bitboard::promotion_zone(us));
    let open = !position.by_color(us);
    let of = |role| movers & position.by_role(role);

    // Steppers that cannot promote are counted a direction at a time, all at once.
    let (royals, near_the_zone) = (of(Role::Royal), Bitboard::far_ranks(us, 4));
    let golds = of(Role::Gold) | royals;
    let (pawns, knights) =
        (of(Role::Pawn) - near_the_zone, of(Role::Knight) - Bitboard::far_ranks(us, 5));
    let (silvers, elephants) =
        (of(Role::Silver) - near_the_zone, of(Role::Elephant) - near_the_zone);
    let straight = |movers: Bitboard| (movers & open).len();
    let aside = |movers: Bitboard| {
        (movers.bits() & open.bits() << 9).count_ones()
            + (movers.bits() & open.bits() >> 9).count_ones()
    };
    let generals = golds | silvers | elephants;
    let mut count = straight((generals | pawns).advanced(us, 1))
        + aside(generals.advanced(us, 1))
        + aside(golds | elephants)
        + straight(golds.advanced(!us, 1))
        + aside((silvers | elephants | royals).advanced(!us, 1))
        + aside(knights.advanced(us, 2));

    let mut add = |role: Role, from: Square, reach: Bitboard| {
        let reach = reach & open;
        if !role.can_promote() || !zone.intersects(reach | Bitboard::of(from)) {
            count += reach.len();
        } else {
            count += Targets::split(us, role, from, reach).count();
        }
    };
    let lances = of(Role::Lance);
    for from in lances {
        add(Role::Lance, from, attacks::lance(us, from, occupied));
    }
    let (bishop, rook) = (of(Role::Bishop), of(Role::Rook));
    if let Some(from) = bishop.first() {
        add(Role::Bishop, from, attacks::bishop(from, occupied));
    }
    if let Some(from) = rook.first() {
        add(Role::Rook, from, attacks::rook(from, occupied));
    }
    for from in movers ^ generals ^ pawns ^ knights ^ lances ^ bishop ^ rook {
        let role = position.role_at_unchecked(from);
        add(role, from, attacks::of(us, role, from, occupied));
    }
    count
}
