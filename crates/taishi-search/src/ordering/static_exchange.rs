//! Static exchange evaluation: what a move wins if both sides go on capturing on its square.

use taishi_core::{AttackMap, AttackMaps, Bitboard, Kind, Move, Position, Role, attacks};

/// A royal is only ever taken while its side has two, and then it is ordinary material.
const VALUES: [i32; 11] = [100, 280, 260, 440, 680, 900, 580, 500, 1050, 1300, 950];

const CHEAPEST_FIRST: [Role; 11] = [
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

#[inline(always)]
fn value_of(kind: Option<Kind>) -> i32 {
    static BY_KIND: [i32; 17] = {
        let (mut values, mut index) = ([0; 17], 0);
        while index < Kind::ALL.len() {
            values[index] = value(Kind::ALL[index].role());
            index += 1;
        }
        values
    };
    BY_KIND[Kind::index_or_last(kind)]
}

/// The material that a move wins at once, and the worth of the piece that it leaves there.
#[inline(always)]
pub(crate) fn gain_and_stake(position: &Position, mv: Move) -> (i32, i32) {
    let mover = position.kind_at(mv.from());
    let stake = value_of(mover.map(|kind| kind.after(mv)));
    (value_of(position.kind_at(mv.to())) + stake - value_of(mover), stake)
}

/// Whether a legal move wins at least `threshold`. Pins and later promotions are ignored.
#[inline(always)]
pub(crate) fn wins_at_least(
    position: &Position,
    maps: &AttackMaps,
    mv: Move,
    threshold: i32,
) -> bool {
    let (gain, stake) = gain_and_stake(position, mv);
    if gain < threshold {
        return false;
    }
    // What the side that has just captured is short of, should it lose that piece for nothing.
    let shortfall = threshold + stake - gain;
    // A slider that attacks the piece where it stands may follow it along the line.
    let theirs = &maps.theirs;
    let is_out_of_reach =
        !theirs.once.contains(mv.to()) && !theirs.by_sliders().contains(mv.from());
    if shortfall <= 0 || is_out_of_reach {
        return true;
    }
    // What we take back cannot make up the loss if the recapturer is cheap, or if we have no backer.
    let (ours, target) = (&maps.ours, Bitboard::of(mv.to()));
    let is_lost = (shortfall > value(Role::Pawn)) & theirs.by_pawns.intersects(target)
        | (shortfall > value(Role::Lance)) & theirs.by_light.intersects(target)
        | (shortfall > value(Role::Elephant)) & theirs.by_generals.intersects(target);
    if is_lost || (theirs.once.intersects(target) && !may_be_backed(position, ours, mv)) {
        return false;
    }
    survives_recaptures(position, mv, shortfall)
}

/// A slider of ours may stand behind the piece that moves, or behind the one that takes it.
#[inline(always)]
fn may_be_backed(position: &Position, ours: &AttackMap, mv: Move) -> bool {
    if ours.twice.contains(mv.to()) || ours.by_sliders().contains(mv.from()) {
        return true;
    }
    let (occupied, enemy) = (position.occupied(), position.by_color(!position.side_to_move()));
    let straight = (ours.by_lances | ours.by_rook) & attacks::rook(mv.to(), occupied);
    let diagonal = ours.by_bishop & attacks::bishop(mv.to(), occupied);
    (straight | diagonal).intersects(enemy)
}

fn survives_recaptures(position: &Position, mv: Move, mut shortfall: i32) -> bool {
    let (us, target) = (position.side_to_move(), mv.to());
    let mut occupied = position.occupied() - Bitboard::of(mv.from()) - Bitboard::of(target);
    let mut side = !us;
    loop {
        // Asking afresh each time uncovers the sliders behind pieces that have gone.
        let attackers = position.attackers(side, target, occupied) & occupied;
        if attackers.is_empty() {
            return side != us;
        }
        let cheapest = CHEAPEST_FIRST
            .into_iter()
            .find_map(|role| Some((role, (attackers & position.by_role(role)).first()?)));
        let Some((role, from)) = cheapest else { return side != us };
        occupied -= Bitboard::of(from);
        if role == Role::Royal && position.lone_royal(side).is_some() {
            let is_guarded = position.attackers(!side, target, occupied).intersects(occupied);
            return (side == us) != is_guarded;
        }
        shortfall = value(role) + 1 - shortfall;
        if shortfall <= 0 {
            return side == us;
        }
        side = !side;
    }
}

/// Whether a move may be worth far more than it takes: it checks, or leaves a bare royal.
#[inline(always)]
pub(crate) fn may_be_decisive(position: &Position, mv: Move) -> bool {
    let survivors = position.by_color(!position.side_to_move()) - Bitboard::of(mv.to());
    !survivors.has_several() || gives_direct_check(position, mv)
}

/// Whether a move attacks the enemy's lone royal with the piece that moves.
#[inline(always)]
pub(crate) fn gives_direct_check(position: &Position, mv: Move) -> bool {
    let us = position.side_to_move();
    let (Some(royal), Some(kind)) = (position.lone_royal(!us), position.kind_at(mv.from())) else {
        return false;
    };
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
    fn the_covers_shortcuts_agree_with_playing_the_exchange_out() {
        for position in crate::testing::random_positions(4, 2_000) {
            let maps = AttackMaps::of(&position);
            for mv in position.legal_moves(taishi_core::Rules::Standard) {
                let (gain, stake) = gain_and_stake(&position, mv);
                for threshold in [-500, -300, -90, 0, 150] {
                    let shortfall = threshold + stake - gain;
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
            let (position, mv) = (sfen.parse().unwrap(), mv.parse().unwrap());
            assert!(wins_at_least(&position, &AttackMaps::of(&position), mv, expected), "{sfen}");
            assert!(
                !wins_at_least(&position, &AttackMaps::of(&position), mv, expected + 1),
                "{sfen}"
            );
        }
    }
}
