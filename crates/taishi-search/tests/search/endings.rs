//! The search converts won endings, at full strength and at low levels.

use taishi_core::{Color, Game, Kind, Piece, Position, Rules, Square};
use taishi_search::Limits;

use crate::support::play_out;

/// A random position in which the side to move has a king and these `kinds`, against a bare king. The bare
/// king is not in check, and attacks nothing.
fn quiet_start(kinds: &[Kind], rng: &mut fastrand::Rng) -> Position {
    loop {
        let hunter = Color::ALL[rng.usize(..2)];
        let army = [Kind::King].iter().chain(kinds).map(|&kind| Piece { color: hunter, kind });
        let pieces = army.chain([Piece { color: !hunter, kind: Kind::King }]);
        let mut squares = Square::ALL;
        rng.shuffle(&mut squares);
        let Ok(position) = Position::compose(squares.into_iter().zip(pieces), hunter, 0) else {
            continue;
        };
        let prey = position.by_color(!hunter);
        let is_attacked = |square| position.attackers(!hunter, square, prey) == prey;
        if !position.is_checked(!hunter) && !position.by_color(hunter).into_iter().any(is_attacked)
        {
            return position;
        }
    }
}

/// The built-in tables would answer an ending of three pieces, so they are left out to test the mop-up evaluation.
fn assert_won(start: Position, nodes: u64) {
    let limits = Limits { ignores_tables: true, ..Limits::nodes(nodes) };
    let winner = play_out(Game::new(start, Rules::Standard), [20, 20], &limits, 0);
    assert_eq!(winner, Some(start.side_to_move()), "{start}");
}

fn assert_won_from_random_starts(count: usize, nodes: u64) {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..count {
        assert_won(quiet_start(&[Kind::Rook], rng), nodes);
        assert_won(quiet_start(&[Kind::Gold, Kind::Gold], rng), nodes);
    }
}

#[test]
fn a_rook_or_two_golds_mate_a_bare_king_from_awkward_starts() {
    for sfen in [
        "9/9/9/9/4k4/9/9/9/R7K b",
        "K8/9/9/9/4k4/9/9/9/G7G b",
        "G7G/9/9/9/9/9/4k4/9/K8 b",
        "9/9/9/9/9/9/4k4/9/GGK6 b",
    ] {
        assert_won(sfen.parse().unwrap(), 100_000);
    }
}

#[test]
fn a_rook_or_two_golds_mate_from_random_starts_with_a_tenth_of_the_nodes() {
    assert_won_from_random_starts(12, 10_000);
}

#[test]
#[ignore = "takes minutes"]
fn a_rook_or_two_golds_mate_from_many_random_starts() {
    assert_won_from_random_starts(100, 100_000);
}

#[test]
fn a_low_level_mates_a_bare_king_with_any_two_generals_nine_times_in_ten() {
    let rng = &mut fastrand::Rng::with_seed(2);
    for pair in [
        [Kind::Gold, Kind::Gold],
        [Kind::Gold, Kind::Silver],
        [Kind::Silver, Kind::Silver],
        [Kind::Gold, Kind::Elephant],
        [Kind::Silver, Kind::Elephant],
    ] {
        let is_won = |&seed: &u64| {
            let start = quiet_start(&pair, rng);
            let mut levels = [20; 2];
            levels[start.side_to_move().index()] = [1, 4, 8][seed as usize % 3];
            play_out(Game::new(start, Rules::Standard), levels, &Limits::nodes(20_000), seed)
                == Some(start.side_to_move())
        };
        let won = (0..10).filter(is_won).count();
        assert!(won >= 9, "{pair:?} won {won} of 10");
    }
}

#[test]
fn a_low_level_presses_on_when_it_is_far_ahead() {
    for level in [1, 4, 8] {
        let starts = ["4k4/4s4/9/9/9/9/9/3SGS3/3GK4 b", "4k4/3g5/p8/9/9/9/8P/1B1G1G3/2S1K4 b"];
        let is_won = |&(start, seed): &(&str, u64)| {
            play_out(start.parse().unwrap(), [level; 2], &Limits::nodes(20_000), seed)
                == Some(Color::Black)
        };
        let won = starts.into_iter().cycle().zip(0..10).filter(is_won).count();
        assert!(won >= 9, "level {level} won {won} of 10");
    }
}

#[test]
fn a_lead_of_one_gold_wins() {
    for sfen in ["9/9/4k4/4g4/9/3GG4/4K4/9/9 b", "9/9/9/4k4/9/9/9/4G4/4K4 b"] {
        assert_won(sfen.parse().unwrap(), 20_000);
    }
}
