//! Static exchange evaluation (SEE): what a move wins if both sides go on capturing on its square.
//!
//! A *role* is a way of moving, which several kinds of piece may share. A *royal* is a king or a prince. A side
//! with two royals may lose either, so only a *lone* royal must be kept safe.

use taishi_core::{AttackMap, AttackMaps, Bitboard, Kind, Move, Position, Role, Square, attacks};

/// The values of the roles, indexed by `Role::index`. In an exchange a royal is only ever taken while its
/// side has two, and then it is ordinary material.
const VALUES: [i32; Role::ALL.len()] = [100, 280, 260, 440, 680, 900, 580, 500, 1050, 1300, 950];

/// The order in which pieces recapture. The royal comes last, since a lone royal may not be put at risk.
const CHEAPEST_FIRST: [Role; Role::ALL.len()] = [
    Role::Pawn,
    Role::Knight,
    Role::Lance,
    Role::Silver,
    Role::Gold,
    Role::Elephant,
    Role::Bishop,
    Role::Rook,
    Role::Horse,
    Role::Dragon,
    Role::Royal,
];

/// What a piece is worth in an exchange. A pawn is 100.
#[inline(always)]
pub const fn value(role: Role) -> i32 {
    VALUES[role.index()]
}

/// The value of what stands on a square, which is zero for an empty square. A lookup table avoids a branch.
#[inline(always)]
fn value_of(kind: Option<Kind>) -> i32 {
    static BY_KIND: [i32; 17] = {
        let mut values = [0; 17];
        let mut index = 0;
        while index < Kind::ALL.len() {
            values[index] = value(Kind::ALL[index].role());
            index += 1;
        }
        values
    };
    BY_KIND[Kind::index_or_last(kind)]
}

/// The material that a move wins at once: its victim, and what its own piece gains by promoting.
#[inline(always)]
pub(crate) fn material_gain(position: &Position, mv: Move) -> i32 {
    let promotion_gain = stake(position, mv) - value_of(position.kind_at(mv.from()));
    value_of(position.kind_at(mv.to())) + promotion_gain
}

/// The value of the piece that a move leaves on its destination, where it may be recaptured.
#[inline(always)]
fn stake(position: &Position, mv: Move) -> i32 {
    value_of(position.kind_at(mv.from()).map(|kind| kind.after(mv)))
}

/// Whether a legal move wins at least `threshold` once the exchange on its square is over. Pins, and promotions
/// by the recaptures, are ignored. The attack maps settle most cases without playing the exchange out.
#[inline(always)]
pub(crate) fn wins_at_least(
    position: &Position,
    maps: &AttackMaps,
    mv: Move,
    threshold: i32,
) -> bool {
    let gain = material_gain(position, mv);
    if gain < threshold {
        return false;
    }
    // This is how far below the threshold we would be if our piece were recaptured for nothing.
    let shortfall = threshold + stake(position, mv) - gain;

    // A slider that attacks our piece where it now stands may follow it along its line of attack.
    let theirs = &maps.theirs;
    let is_out_of_reach =
        !theirs.once.contains(mv.to()) && !theirs.by_sliders().contains(mv.from());
    if shortfall <= 0 || is_out_of_reach {
        return true;
    }

    // If they can recapture with a piece that is worth less than the shortfall, taking that piece is not enough.
    // Each group of attackers is tested with the value of its most valuable member. Using `&` and `|` avoids
    // branches.
    let target = Bitboard::of(mv.to());
    let has_cheap_recapture = (shortfall > value(Role::Pawn)) & theirs.by_pawns.intersects(target)
        | (shortfall > value(Role::Lance)) & theirs.by_light.intersects(target)
        | (shortfall > value(Role::Elephant)) & theirs.by_generals.intersects(target);
    if has_cheap_recapture
        || (theirs.once.intersects(target) && !may_be_supported(position, &maps.ours, mv))
    {
        return false;
    }
    survives_recaptures(position, mv, shortfall)
}

/// Whether a second piece of ours may defend a move's destination. That piece may attack the square already, or
/// be a slider behind the piece that moves, or a slider behind the piece that recaptures.
#[inline(always)]
fn may_be_supported(position: &Position, ours: &AttackMap, mv: Move) -> bool {
    if ours.twice.contains(mv.to()) || ours.by_sliders().contains(mv.from()) {
        return true;
    }
    let occupied = position.occupied();
    let straight = (ours.by_lances | ours.by_rook) & attacks::rook(mv.to(), occupied);
    let diagonal = ours.by_bishop & attacks::bishop(mv.to(), occupied);
    (straight | diagonal).intersects(position.by_color(!position.side_to_move()))
}

/// Plays the exchange out, always with the cheapest attacker, and returns whether the mover reaches its threshold.
///
/// `shortfall` always belongs to the side that captured last: by how much it would miss its goal if its piece
/// were now taken for nothing.
fn survives_recaptures(position: &Position, mv: Move, mut shortfall: i32) -> bool {
    debug_assert!(shortfall > 0);
    let us = position.side_to_move();
    let target = mv.to();
    let mut occupied = position.occupied() - Bitboard::of(mv.from()) - Bitboard::of(target);
    let mut side = !us;
    loop {
        // Recomputing the attackers each time uncovers the sliders behind pieces that have gone.
        let attackers = position.attackers(side, target, occupied) & occupied;
        // A side that cannot recapture has lost the exchange.
        let Some((role, from)) = cheapest(position, attackers) else { return side != us };
        occupied -= Bitboard::of(from);

        // A lone royal may recapture only if the square is no longer guarded, and that ends the exchange.
        if role == Role::Royal && position.lone_royal(side).is_some() {
            let is_guarded = position.attackers(!side, target, occupied).intersects(occupied);
            let winner = if is_guarded { !side } else { side };
            return winner == us;
        }

        // This side's goal is to leave the other side at least one point short of its goal. If it would do so
        // even after losing the piece that it has just captured with, it has won.
        shortfall = value(role) + 1 - shortfall;
        if shortfall <= 0 {
            return side == us;
        }
        side = !side;
    }
}

/// The role and the square of the least valuable of some pieces.
#[inline(always)]
fn cheapest(position: &Position, pieces: Bitboard) -> Option<(Role, Square)> {
    if pieces.is_empty() {
        return None;
    }
    CHEAPEST_FIRST.into_iter().find_map(|role| {
        let square = (pieces & position.by_role(role)).first()?;
        Some((role, square))
    })
}

/// Whether a move may be worth far more than the material that it takes, because it gives check or
/// leaves the opponent a bare royal.
#[inline(always)]
pub(crate) fn may_be_decisive(position: &Position, mv: Move) -> bool {
    let survivors = position.by_color(!position.side_to_move()) - Bitboard::of(mv.to());
    !survivors.has_several() || gives_direct_check(position, mv)
}

/// Whether a move attacks the enemy's lone royal with the piece that moves. Discovered checks do not count.
#[inline(always)]
pub(crate) fn gives_direct_check(position: &Position, mv: Move) -> bool {
    let us = position.side_to_move();
    let Some(royal) = position.lone_royal(!us) else { return false };
    let Some(kind) = position.kind_at(mv.from()) else { return false };
    attacks::of(us, kind.after(mv).role(), mv.to(), position.occupied()).contains(royal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_or_taking_the_last_spare_piece_is_worth_more_than_its_material() {
        for (sfen, expected) in [
            ("k8/9/9/9/4p4/4G4/9/9/8K b", true),
            ("k8/p8/9/9/4p4/4G4/9/9/8K b", false),
            ("9/p8/9/4k4/4p4/4G4/9/9/8K b", true),
        ] {
            assert_eq!(may_be_decisive(&sfen.parse().unwrap(), "5f5e".parse().unwrap()), expected);
        }
    }

    #[test]
    fn the_shortcuts_by_attack_maps_agree_with_playing_the_exchange_out() {
        for position in crate::testing::random_positions(4, 2_000) {
            let maps = AttackMaps::of(&position);
            for mv in position.legal_moves(taishi_core::Rules::Standard) {
                let gain = material_gain(&position, mv);
                for threshold in [-500, -300, -90, 0, 150] {
                    let shortfall = threshold + stake(&position, mv) - gain;
                    let expected = gain >= threshold
                        && (shortfall <= 0 || survives_recaptures(&position, mv, shortfall));
                    assert_eq!(
                        wins_at_least(&position, &maps, mv, threshold),
                        expected,
                        "{position} {mv}"
                    );
                }
            }
        }
    }

    #[test]
    fn exchanges_have_their_worked_values() {
        for (sfen, mv, expected) in [
            ("k8/9/9/9/4p4/9/9/4R4/8K b", "5h5e", 100),
            ("k8/9/9/4p4/4p4/9/9/4R4/8K b", "5h5e", 100 - 900),
            // The lance behind the silver joins in.
            ("k8/9/9/4g4/4p4/4S4/9/4L4/8K b", "5f5e", 100),
            // A lone king cannot take a guarded piece, and one of two royals would be lost.
            ("9/9/9/4k4/4p4/4G4/9/4L4/8K b", "5f5e", 100),
            ("k8/9/9/4+e4/4p4/4R4/9/4L4/8K b", "5f5e", 100),
            ("k8/9/9/4+e4/4p4/4+R4/9/4L4/8K b", "5f5e", 100 - 1300 + 950),
            ("k8/9/9/4P4/9/9/9/9/8K b", "5d5c+", 400),
        ] {
            let position = sfen.parse().unwrap();
            let mv = mv.parse().unwrap();
            let maps = AttackMaps::of(&position);
            assert!(wins_at_least(&position, &maps, mv, expected), "{sfen}");
            assert!(!wins_at_least(&position, &maps, mv, expected + 1), "{sfen}");
        }
    }
}
