use fastrand::Rng;
use taishi_core::{
    AttackMaps, Color, Game, Move, MoveGenerator, Position, Role, Rules, Square, perft,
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
            let is_minor = matches!(piece.kind.symbol(), "P" | "N" | "S" | "G");
            if rng.f32() < if is_minor { density } else { 0.8 } {
                if rng.u8(..3) == 0 {
                    piece.kind = piece.kind.promoted().unwrap_or(piece.kind);
                }
                pieces.push((square, piece));
            }
        }
        if let Ok(position) = Position::compose(pieces, Color::ALL[rng.usize(..2)], rng.u32(..300))
        {
            return position;
        }
    }
}

/// Composed positions and those of random games, each with a preset.
fn samples(seed: u64, count: usize) -> impl Iterator<Item = (Position, Rules)> {
    let mut rng = Rng::with_seed(seed);
    let mut walk = Position::start();
    (0..count).map(move |index| {
        let rules = Rules::ALL[rng.usize(..Rules::ALL.len())];
        walk = rng
            .choice(walk.legal_moves(rules))
            .map_or_else(Position::start, |mv| walk.after_unchecked(mv));
        (if index % 3 == 0 { walk } else { random_position(&mut rng) }, rules)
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
        let (mut tactical, mut quiet) = (Vec::new(), Vec::new());
        let maps = AttackMaps::of(&position);
        generator.tactical(&maps, |mv| tactical.push(mv));
        generator.quiet(&maps, |role, from, targets| {
            assert_eq!(role, position.role_at_unchecked(from));
            quiet.extend(targets.into_iter().map(|to| Move::new(from, to, false)));
        });
        let stages = expected
            .iter()
            .partition(|mv| mv.is_promotion() || position.kind_at(mv.to()).is_some());
        assert_eq!((sorted(tactical), sorted(quiet)), stages, "{position} {rules}");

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
        let (mirrored, flipped, moves) =
            (position.mirrored(), position.flipped(), position.legal_moves(rules));
        assert_eq!(
            sorted(mirrored.legal_moves(rules)),
            sorted(moves.iter().map(|mv| mv.mirrored()))
        );
        assert_eq!(sorted(flipped.legal_moves(rules)), sorted(moves.iter().map(|mv| mv.flipped())));
        assert_eq!((mirrored.mirrored(), flipped.flipped()), (position, position));
        assert_eq!(flipped.to_string().parse(), Ok(flipped));
        let occupied = position.occupied();
        assert_eq!(
            (occupied.mirrored(), occupied.flipped()),
            (mirrored.occupied(), flipped.occupied())
        );
    }
}

#[test]
fn taking_moves_back_restores_all_that_a_game_knew() {
    let mut rng = Rng::with_seed(6);
    for (position, rules) in samples(6, 200) {
        let mut games = vec![Game::new(position, rules)];
        let mut game = games[0].clone();
        while let Some(mv) = rng.choice(game.legal_moves()).filter(|_| games.len() < 40) {
            // Moving back where possible makes positions repeat.
            let back =
                game.moves().iter().nth_back(1).map(|mv| Move::new(mv.to(), mv.from(), false));
            game.play(back.unwrap_or(mv)).or_else(|_| game.play(mv)).unwrap();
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
            // Equality covers the hash and the bitboards. An SFEN does not say how a royal went.
            let ends = position.lone_royal(next.side_to_move()) == Some(mv.to());
            assert_eq!(next.is_last_royal_taken(), ends);
            // Nor does it say that a prince was made by a side that had no royal.
            let has_first_royal = next
                .side_set_up_without_royal()
                .is_some_and(|side| !next.pieces(side, Role::Royal).is_empty());
            assert_eq!(next.to_string().parse() == Ok(next), !ends && !has_first_royal);
            assert_ne!(next.hash(), position.hash());
            assert_eq!(next.hash(), position.hash_after(mv));
            assert!(ends || Position::from_fen(&next.to_fen()).unwrap().hash() == next.hash());
            assert_eq!(mv.to_string().parse(), Ok(mv));
            assert_eq!(Move::from_uci(&mv.to_uci()), Ok(mv));
        }
    }
}

#[test]
fn a_side_that_starts_with_no_royal_loses_only_by_having_no_move() {
    let winner =
        |text: &str| text.parse::<Game>().unwrap().outcome().map(|end| end.winner.unwrap());
    assert_eq!(winner("4k4/9/4PG3/9/9/9/9/9/9 b"), None);
    assert_eq!(winner("4k4/9/4PG3/9/9/9/9/9/9 w"), None);
    assert_eq!(winner("4k4/9/4PG3/9/9/9/9/9/9 b moves 4c5b"), Some(Color::Black));
    assert_eq!(winner("4k4/9/4P4/9/9/9/9/9/9 b moves 5c5b 5a5b"), Some(Color::White));
}

#[test]
fn an_attack_map_agrees_with_asking_for_each_squares_attackers() {
    for (position, _) in samples(7, 3_000) {
        let (maps, us) = (AttackMaps::of(&position), position.side_to_move());
        assert_eq!(maps.in_check(&position), position.in_check());
        for mv in position.legal_moves(Rules::Standard) {
            let (mut followed, after) = (AttackMaps::NONE, position.after_unchecked(mv));
            followed.follow(&maps, &position, mv, &after);
            assert_eq!(followed, AttackMaps::of(&after), "{position} {mv}");
        }
        for (side, map) in [(us, maps.ours), (!us, maps.theirs)] {
            for square in Square::ALL {
                let attackers = position.attackers(side, square, position.occupied());
                let by = |roles: &[Role]| {
                    roles.iter().any(|&role| attackers.intersects(position.by_role(role)))
                };
                for (squares, expected) in [
                    (map.once, !attackers.is_empty()),
                    (map.twice, attackers.has_several()),
                    (map.by_pawns, by(&[Role::Pawn])),
                    (map.by_light, by(&[Role::Pawn, Role::Lance, Role::Knight])),
                    (map.by_generals, by(&[Role::Silver, Role::Gold, Role::Elephant])),
                    (map.by_bishop, by(&[Role::Bishop, Role::Horse])),
                    (map.by_rook, by(&[Role::Rook, Role::Dragon])),
                ] {
                    assert_eq!(squares.contains(square), expected, "{position} {square}");
                }
            }
        }
    }
}
