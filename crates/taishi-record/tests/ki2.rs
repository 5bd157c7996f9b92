//! Moves as Japanese books print them.

use std::collections::BTreeSet;

use fastrand::Rng;
use taishi_core::{Color, Kind, Move, Piece, Position, Rules, Square};
use taishi_record::kif::{from_japanese, to_ki2};

/// A position with Black to move, from pieces such as `G6i +p5c`. The kings stand out of the way.
fn position_with(pieces: &str) -> Position {
    let placed = pieces.split(' ').chain(["K1i", "k1a"]).map(|text| {
        let (piece, square) = text.split_at(text.len() - 2);
        (square.parse().unwrap(), piece.parse().unwrap())
    });
    Position::compose(placed, Color::Black, 0).unwrap()
}

#[test]
fn a_move_has_the_words_that_the_associations_rules_give_it() {
    let five_tokins = "+P4f +P5f +P6f +P6e +P5d";
    let cases = [
        // The direction is preferred to the place.
        ("G6f G4e", "6f5e", "５五金上"),
        ("G6f G4e", "4e5e", "５五金寄"),
        ("G5f G5d", "5f5e", "５五金上"),
        ("S6f S4d", "4d5e", "５五銀引"),
        ("G6e G4e", "6e5e", "５五金左"),
        ("S5f S4f", "5f5e", "５五銀直"),
        ("S5f S4f", "4f5e", "５五銀右"),
        ("N6g N4g", "6g5e", "５五桂左"),
        // The place and the direction are joined only where neither is enough.
        (five_tokins, "4f5e", "５五と右"),
        (five_tokins, "5f5e", "５五と直"),
        (five_tokins, "6f5e", "５五と左上"),
        (five_tokins, "6e5e", "５五と寄"),
        ("+P6e +P4e +P4f", "4e5e", "５五と右寄"),
        ("+P6e +P4e +P4f", "6e5e", "５五と左"),
        // Pieces that move alike but have different names need no hint.
        ("G6f +S4f", "4f5e", "５五成銀"),
        ("+R5f +B4f", "4f5e", "５五馬"),
        ("+E2h", "2h2i", "２九太"),
        ("+E2h", "1i2i", "２九玉"),
        // 不成 is written wherever the piece could have promoted.
        ("E5d", "5d5c", "５三象不成"),
        ("E5d", "5d5c+", "５三象成"),
        ("E5d", "5d4d", "４四象"),
        ("S6c S4c", "4c5d", "５四銀右不成"),
        ("+R5d", "5d5c", "５三龍"),
        ("G5d", "5d5c", "５三金"),
    ];
    for (pieces, mv, name) in cases {
        let position = position_with(pieces);
        let mv: Move = mv.parse().unwrap();
        assert_eq!(to_ki2(&position, mv, None), name, "{pieces}");

        // White's words are the same when the board is turned round, and 同 hides the square.
        let turn =
            |square: Square| Square::new(8 - square.file().index(), 8 - square.rank().index());
        let turned = position
            .placement()
            .map(|(square, piece)| (turn(square).unwrap(), Piece { color: !piece.color, ..piece }));
        let turned = Position::compose(turned, Color::White, 0).unwrap();
        let mv = Move::new(turn(mv.from()).unwrap(), turn(mv.to()).unwrap(), mv.is_promotion());
        let words: String = name.chars().skip(2).collect();
        assert_eq!(to_ki2(&turned, mv, Some(mv)), format!("同　{words}"), "{pieces}");
    }
}

/// The start position's pieces, of which many are promoted and some are left out, on random squares
/// of five files. The crowd makes like pieces meet far more often than they do in a game.
fn crowded_position(rng: &mut Rng) -> Position {
    let first_file = rng.usize(..5);
    let mut squares: Vec<_> =
        (0..45).map(|index| Square::new(first_file + index / 9, index % 9).unwrap()).collect();
    rng.shuffle(&mut squares);
    let mover = Color::ALL[rng.usize(..2)];
    let mut placed = Vec::new();
    for ((_, mut piece), square) in Position::start().placement().zip(squares) {
        if piece.color != mover && piece.kind != Kind::King && rng.u8(..4) > 0 {
            continue;
        }
        if rng.u8(..3) > 0 {
            piece.kind = piece.kind.promoted().unwrap_or(piece.kind);
        }
        placed.push((square, piece));
    }
    // A position is refused if an unpromoted piece stands where it could never move.
    Position::compose(placed, mover, 0).unwrap_or_else(|_| crowded_position(rng))
}

#[test]
fn every_legal_move_has_a_name_of_its_own_that_reads_back_as_that_move() {
    let rng = &mut Rng::with_seed(1);
    let mut hints_met = BTreeSet::new();
    for _ in 0..2000 {
        let position = crowded_position(rng);
        let moves = position.legal_moves(Rules::Standard);
        // Only the destination of the previous move matters, so any move can stand for it.
        let previous = rng.choice(moves.as_slice()).copied();
        let mut names = BTreeSet::new();
        for mv in moves {
            let name = to_ki2(&position, mv, previous);
            assert_eq!(
                from_japanese(&name, &position, previous).ok(),
                Some(mv),
                "{name} in {position}"
            );
            hints_met.insert(name.replace(|letter| !"右左直上引寄".contains(letter), ""));
            assert!(names.insert(name), "{mv} shares its name in {position}");
        }
    }
    for hints in ["上", "引", "寄", "直", "右", "左", "右上", "左上", "右寄", "左寄"]
    {
        assert!(hints_met.contains(hints), "no move needed {hints}");
    }
}
