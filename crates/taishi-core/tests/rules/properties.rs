//! Laws that must hold in every position, tried on seeded random ones.

use fastrand::Rng;
use taishi_core::{
    AttackMaps, Color, Game, Kind, Move, MoveGenerator, Position, Role, Rules, Square, perft,
};

use crate::reference;

/// A composed position with any number of pieces, many of them promoted, and often a royal hanging.
fn random_position(rng: &mut Rng) -> Position {
    let start = Position::start();
    loop {
        let mut squares = Square::ALL;
        rng.shuffle(&mut squares);
        let density = rng.f32();
        let mut pieces = Vec::new();
        for ((_, mut piece), square) in start.placement().zip(squares) {
            let is_minor =
                matches!(piece.kind, Kind::Pawn | Kind::Knight | Kind::Silver | Kind::Gold);
            let chance_to_stay = if is_minor { density } else { 0.8 };
            if rng.f32() < chance_to_stay {
                if rng.u8(..3) == 0 {
                    piece.kind = piece.kind.promoted().unwrap_or(piece.kind);
                }
                pieces.push((square, piece));
            }
        }
        let side_to_move = Color::ALL[rng.usize(..2)];
        let ply = rng.u32(..300);
        if let Ok(position) = Position::compose(pieces, side_to_move, ply) {
            return position;
        }
    }
}

/// Composed positions and those of random games, each with a preset.
fn samples(seed: u64, count: usize) -> impl Iterator<Item = (Position, Rules)> {
    let mut rng = Rng::with_seed(seed);
    let mut random_game = Position::start();
    (0..count).map(move |index| {
        let rules = Rules::ALL[rng.usize(..Rules::ALL.len())];
        random_game = match rng.choice(random_game.legal_moves(rules)) {
            Some(mv) => random_game.after_unchecked(mv),
            None => Position::start(),
        };
        let position = if index % 3 == 0 { random_game } else { random_position(&mut rng) };
        (position, rules)
    })
}

fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<Move> {
    let mut moves: Vec<_> = moves.into_iter().collect();
    moves.sort_by_key(|mv| mv.to_bits());
    moves
}

#[test]
fn generation_agrees_with_the_reference() {
    for (position, rules) in samples(1, 20_000) {
        let expected = sorted(reference::legal_moves(&position, rules));
        assert_eq!(sorted(position.legal_moves(rules)), expected, "{position} {rules}");

        let generator = MoveGenerator::new(&position, rules);
        assert_eq!(generator.count() as usize, expected.len(), "{position} {rules}");
        assert_eq!(generator.has_moves(), !expected.is_empty(), "{position} {rules}");

        let mut tactical = Vec::new();
        let mut quiet = Vec::new();
        let maps = AttackMaps::of(&position);
        generator.tactical(&maps, |mv| tactical.push(mv));
        generator.quiet(&maps, |role, from, targets| {
            assert_eq!(role, position.role_at_unchecked(from));
            quiet.extend(targets.into_iter().map(|to| Move::new(from, to, false)));
        });
        let (expected_tactical, expected_quiet): (Vec<Move>, Vec<Move>) = expected
            .iter()
            .partition(|mv| mv.is_promotion() || position.kind_at(mv.to()).is_some());
        assert_eq!(sorted(tactical), expected_tactical, "{position} {rules}");
        assert_eq!(sorted(quiet), expected_quiet, "{position} {rules}");

        let board = reference::board_of(&position);
        assert_eq!(position.in_check(), reference::is_checked(&board, position.side_to_move()));
    }
}

#[test]
fn exactly_the_right_moves_are_accepted() {
    let every_move: Vec<_> = (0..=u16::MAX).filter_map(Move::from_bits).collect();
    assert_eq!(every_move.len(), 81 * 80 * 2);
    for (position, rules) in samples(2, 400) {
        let strict =
            every_move.iter().copied().filter(|&mv| position.check_move(mv, rules).is_ok());
        assert_eq!(sorted(strict), sorted(reference::legal_moves(&position, rules)), "{position}");
        let lenient =
            every_move.iter().copied().filter(|&mv| position.check_move_leniently(mv).is_ok());
        assert_eq!(sorted(lenient), sorted(reference::possible_moves(&position)), "{position}");
    }
}

#[test]
fn the_perft_shortcut_counts_what_playing_every_move_counts() {
    for (position, rules) in samples(3, 40_000) {
        let moves = position.legal_moves(rules);
        let played: usize =
            moves.iter().map(|&mv| position.after_unchecked(mv).legal_moves(rules).len()).sum();
        assert_eq!(perft(&position, rules, 2), played as u64, "{position} {rules}");
    }
}

#[test]
fn a_mirrored_or_flipped_position_has_the_same_moves_likewise_changed() {
    for (position, rules) in samples(5, 2_000) {
        let mirrored = position.mirrored();
        let flipped = position.flipped();
        let moves = position.legal_moves(rules);
        assert_eq!(
            sorted(mirrored.legal_moves(rules)),
            sorted(moves.iter().map(|mv| mv.mirrored()))
        );
        assert_eq!(sorted(flipped.legal_moves(rules)), sorted(moves.iter().map(|mv| mv.flipped())));
        assert_eq!(mirrored.mirrored(), position);
        assert_eq!(flipped.flipped(), position);
        assert_eq!(flipped.to_string().parse(), Ok(flipped));
        assert_eq!(position.occupied().mirrored(), mirrored.occupied());
        assert_eq!(position.occupied().flipped(), flipped.occupied());
    }
}

#[test]
fn taking_moves_back_restores_all_that_a_game_knew() {
    let mut rng = Rng::with_seed(6);
    for (position, rules) in samples(6, 200) {
        let mut games = vec![Game::new(position, rules)];
        let mut game = games[0].clone();
        while let Some(random_move) = rng.choice(game.legal_moves())
            && games.len() < 40
        {
            // Moving back where possible makes positions repeat.
            let own_last_move = game.moves().iter().nth_back(1);
            let way_back = own_last_move.map(|mv| Move::new(mv.to(), mv.from(), false));
            match way_back {
                Some(mv) if game.position().is_legal(mv, rules) => game.play(mv).unwrap(),
                _ => game.play(random_move).unwrap(),
            }
            games.push(game.clone());
        }
        for earlier in games.iter().rev() {
            assert_eq!(game, *earlier);
            game.undo();
        }
    }
}

#[test]
fn playing_a_move_equals_setting_up_its_result() {
    for (position, rules) in samples(4, 1_000) {
        for mv in position.legal_moves(rules) {
            let next = position.after_unchecked(mv);
            assert_eq!(
                reference::board_of(&next),
                reference::play(reference::board_of(&position), mv)
            );
            // Equality covers the hash and the bitboards. But an SFEN does not say that a royal
            // was captured, rather than never there.
            let ends_game = position.lone_royal(next.side_to_move()) == Some(mv.to());
            assert_eq!(next.is_last_royal_taken(), ends_game);
            // Nor does it say that a prince was made by a side that had no royal.
            let has_first_royal = next
                .side_set_up_without_royal()
                .is_some_and(|side| !next.pieces(side, Role::Royal).is_empty());
            let survives_as_sfen = next.to_string().parse() == Ok(next);
            assert_eq!(survives_as_sfen, !ends_game && !has_first_royal);
            assert_ne!(next.hash(), position.hash());
            assert_eq!(next.hash(), position.hash_after(mv));
            assert!(ends_game || Position::from_fen(&next.to_fen()).unwrap().hash() == next.hash());
            assert_eq!(mv.to_string().parse(), Ok(mv));
            assert_eq!(Move::from_uci(&mv.to_uci()), Ok(mv));
        }
    }
}

#[test]
fn a_side_that_starts_with_no_royal_loses_only_by_having_no_move() {
    let winner =
        |text: &str| text.parse::<Game>().unwrap().outcome().map(|outcome| outcome.winner.unwrap());
    assert_eq!(winner("4k4/9/4PG3/9/9/9/9/9/9 b"), None);
    assert_eq!(winner("4k4/9/4PG3/9/9/9/9/9/9 w"), None);
    assert_eq!(winner("4k4/9/4PG3/9/9/9/9/9/9 b moves 4c5b"), Some(Color::Black));
    assert_eq!(winner("4k4/9/4P4/9/9/9/9/9/9 b moves 5c5b 5a5b"), Some(Color::White));
}

#[test]
fn an_attack_map_agrees_with_asking_for_each_squares_attackers() {
    for (position, _) in samples(7, 3_000) {
        let maps = AttackMaps::of(&position);
        let us = position.side_to_move();
        assert_eq!(maps.in_check(&position), position.in_check());
        for mv in position.legal_moves(Rules::Standard) {
            let after = position.after_unchecked(mv);
            let mut followed = AttackMaps::NONE;
            followed.update_after_move(&maps, &position, mv, &after);
            assert_eq!(followed, AttackMaps::of(&after), "{position} {mv}");
        }
        for (side, map) in [(us, maps.ours), (!us, maps.theirs)] {
            for square in Square::ALL {
                let attackers = position.attackers(side, square, position.occupied());
                let attacked_by = |roles: &[Role]| {
                    roles.iter().any(|&role| attackers.intersects(position.by_role(role)))
                };
                for (squares, expected) in [
                    (map.once, !attackers.is_empty()),
                    (map.twice, attackers.has_several()),
                    (map.by_pawns, attacked_by(&[Role::Pawn])),
                    (map.by_light, attacked_by(&[Role::Pawn, Role::Lance, Role::Knight])),
                    (map.by_generals, attacked_by(&[Role::Silver, Role::Gold, Role::Elephant])),
                    (map.by_bishop, attacked_by(&[Role::Bishop, Role::Horse])),
                    (map.by_rook, attacked_by(&[Role::Rook, Role::Dragon])),
                ] {
                    assert_eq!(squares.contains(square), expected, "{position} {square}");
                }
            }
        }
    }
}
