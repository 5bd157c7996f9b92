//! The cases in `tests/data`, whose answers come from other programs.

use taishi_core::{Color, Game, Position, Reason, Rules, perft, plain_perft};

/// The cases of a suite. Each is a line of `FIELDS` fields, parted by `|`.
fn cases<const FIELDS: usize>(file_name: &str) -> Vec<[String; FIELDS]> {
    let path = format!("{}/tests/data/{file_name}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let mut cases = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<_> = line.split('|').map(|field| field.trim().to_owned()).collect();
        cases.push(fields.try_into().unwrap());
    }
    assert!(cases.len() > 10);
    cases
}

#[test]
fn perft_counts() {
    for [sfen, depth, standard_leaves, fairy_leaves] in cases("perft.txt") {
        let position: Position = sfen.parse().unwrap();
        let depth = depth.parse().unwrap();
        for (rules, leaves) in
            [(Rules::Standard, standard_leaves), (Rules::FairyStockfish, fairy_leaves)]
        {
            assert_eq!(perft(&position, rules, depth).to_string(), leaves, "{position} {rules}");
            let shallow = depth.min(4);
            assert_eq!(plain_perft(&position, rules, shallow), perft(&position, rules, shallow));
        }
    }
}

#[test]
fn legal_moves() {
    for [title, rules, sfen, expected] in cases("legal-moves.txt") {
        let position: Position = sfen.parse().unwrap();
        let moves = position.legal_moves(rules.parse().unwrap());
        let mut moves: Vec<_> = moves.iter().map(ToString::to_string).collect();
        moves.sort();
        assert_eq!(moves.join(" "), expected, "{title}");
    }
}

#[test]
fn results() {
    for [title, rules, sfen, moves, expected] in cases("results.txt") {
        let text = format!("sfen {sfen} moves {moves}");
        let game = Game::from_usi(&text, rules.parse().unwrap()).unwrap();
        let result = match game.outcome() {
            Some(outcome) => outcome.winner.map_or("draw", Color::name),
            None => "none",
        };
        assert_eq!(result, expected, "{title}");
    }
}

#[test]
fn the_move_limit_counts_from_the_move_number_and_yields_to_mate() {
    let reason = |moves: &str, limit| {
        let text = format!("4k4/9/4PG3/9/9/9/9/9/4K4 b - 100 moves {moves}");
        let mut game = Game::from_usi(&text, Rules::Standard).unwrap();
        game.set_max_plies(limit);
        game.outcome().map(|outcome| outcome.reason)
    };
    assert_eq!(reason("5i5h", 101), None);
    assert_eq!(reason("5i5h", 100), Some(Reason::MoveLimit));
    assert_eq!(reason("5i5h", 0), None);
    assert_eq!(reason("4c5b", 100), Some(Reason::Checkmate));
}
