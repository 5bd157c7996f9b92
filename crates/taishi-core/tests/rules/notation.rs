//! Positions and moves are read from untidy text, and bad text is refused with its cause.

use taishi_core::{Game, Position, Rules, START_SFEN};

const KINGS: &str = "4k4/9/9/9/9/9/9/9/4K4";

#[test]
fn short_and_untidy_sfens_read_as_the_clean_form() {
    for tail in ["b - 1", "b -", "b", "b 1", "\tb  -\t1 \r\n", "b - 0"] {
        let position: Position = format!(" {KINGS} {tail}").parse().unwrap();
        assert_eq!(position.to_string(), format!("{KINGS} b - 1"));
    }
}

#[test]
fn every_form_of_fen_names_the_first_mover_white() {
    let board = START_SFEN.split(' ').next().unwrap();
    for tail in [" w 0 1", " w - - 0 1", "[] w - - 0 1", "[-] w 0 1", " w"] {
        assert_eq!(Position::from_fen(&format!("{board}{tail}")), Ok(Position::start()));
    }
}

#[test]
fn a_bad_sfen_is_refused_with_its_cause() {
    for (sfen, cause) in [
        ("", "empty"),
        ("9/9 b", "2 ranks"),
        ("4k5/9/9/9/9/9/9/9/4K4 b", "rank a of the board has 10 squares"),
        ("4k4/9/9/4Q4/9/9/9/9/4K4 b", "'Q' in rank d"),
        ("4k4/9/9/4+G4/9/9/9/9/4K4 b", "'+G' in rank d"),
        (KINGS, "side to move is missing"),
        ("4k4/9/9/9/9/9/9/9/4K4 x", "'x'"),
        ("4k4/9/9/9/9/9/9/9/4K4 b S2p 1", "standard shogi"),
        ("4k4/9/9/9/9/9/9/9/4K4 b - -3", "move number '-3'"),
        ("4k4/9/9/9/9/9/9/9/4K4 b - 1 x", "unexpected 'x'"),
        ("4k4/9/9/9/9/9/9/E+E7/4K4 b", "Black has more elephants"),
        ("4k4/N8/9/9/9/9/9/9/4K4 b", "knight on 9b could never move"),
        ("9/9/9/9/4P4/9/9/9/9 b", "no royal"),
    ] {
        let message = sfen.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause), "{sfen}: {message}");
    }
}

#[test]
fn a_bad_move_is_refused_with_its_number_and_cause() {
    for (moves, cause) in [
        ("7g7f P*5e", "move 2: P*5e is a drop"),
        ("7g", "move 1: '7g' is not a move"),
        ("5e5d", "no piece"),
        ("3c3d", "not to move"),
        ("7g7e", "pawn does not move that way"),
        ("2h2c", "blocked"),
        ("5i5h", "own elephant"),
        ("5i4h+", "king cannot promote"),
        ("7g7f+", "far three ranks"),
    ] {
        let error =
            Game::from_usi(&format!("startpos moves {moves}"), Rules::Standard).unwrap_err();
        assert!(error.to_string().contains(cause), "{moves}: {error}");
    }
}
