//! Bad commands under USI. Each gets an error that names its cause, and the engine goes on.

use crate::support::{data, script, starting_with};

#[track_caller]
fn assert_error(line: &str, cause: &str) {
    assert!(
        line.starts_with("info string error: ") && line.contains(cause),
        "{cause} is not in: {line}"
    );
}

#[test]
fn a_refused_position_is_repeated_by_go_which_resigns() {
    let overlong = format!("position startpos moves {}", "7g7f ".repeat(300_000));
    for (command, cause) in [
        (&b"position sfen 9/9 b - 1"[..], "2 ranks"),
        (b"position sfen 4k4/9/9/9/9/9/9/9/4K4 b 2P 1", "standard shogi"),
        (b"position startpos moves 7g7f P*5e", "P*5e is a drop"),
        (b"position startpos moves 7g7e", "7g7e is illegal: the pawn does not move that way"),
        (b"position", "expected 'startpos'"),
        (b"position startpos moves \xff", "not UTF-8"),
        (overlong.as_bytes(), "longer than 1 MiB"),
    ] {
        let lines = script(
            [b"position startpos\n", command, b"\ngo depth 1\nposition startpos\ngo perft 1"]
                .concat(),
        );
        assert_error(&lines[0], cause);
        assert_eq!(lines[1..3], [&lines[0], "bestmove resign"]);
        assert_eq!(lines.last().unwrap(), "Nodes searched: 26");
    }
}

#[test]
fn other_bad_commands_get_one_line_and_the_engine_goes_on() {
    for (command, cause) in [
        ("frobnicate", "unknown command 'frobnicate'"),
        ("setoption name Nonsense value 1", "unknown option 'Nonsense'"),
        ("setoption Threads 2", "setoption name NAME"),
        ("setoption name Threads value 0", "from 1 to 1024"),
        ("setoption name USI_Ponder value maybe", "true or false"),
        ("setoption name Rules value chess", "not a rule preset"),
        ("setoption name USI_Variant value shogi", "only the variant shoshogi"),
        ("setoption name EvalFile value openings.txt", "not a Taishi network"),
        ("setoption name EvalFile value nowhere.nnue", "nowhere.nnue"),
        ("go perft 99", "no deeper"),
        #[cfg(target_os = "linux")]
        ("setoption name USI_Hash value 33000000", "cannot allocate"),
    ] {
        let lines = script(format!("{command}\ngo depth 1"));
        assert_error(&lines[0], cause);
        assert!(lines[1].starts_with("info depth 1") && lines.len() == 3, "{lines:?}");
    }
}

#[test]
fn a_bad_go_is_still_answered() {
    for (command, cause) in
        [("go depth x", "whole number"), ("go searchmoves 1a1b depth 1", "1a1b is illegal")]
    {
        let lines = script(command);
        assert_error(&lines[0], cause);
        assert_eq!(lines[1..], ["bestmove resign"]);
    }
}

#[test]
fn untidy_input_reads_as_the_clean_form() {
    let clean = script("position sfen 4k4/9/9/9/9/9/9/4E4/4K4 w - 1 moves 5a5b\ngo perft 2\n");
    assert_eq!(
        script(
            "\u{feff}  position\tsfen  4k4/9/9/9/9/9/9/4E4/4K4 w moves 5a5b \r\n\r\ngo\tperft  2\r\n"
        ),
        clean
    );
}

#[test]
fn a_damaged_network_leaves_the_one_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let good = std::fs::read(data("v1/network.nnue")).unwrap();
    let with_a_bit_flipped = |index: usize| {
        let mut bytes = good.clone();
        bytes[index] ^= 8;
        bytes
    };
    let before =
        script("setoption name EvalFile value v1/network.nnue\nposition startpos moves 7g7f\neval");
    assert_ne!(before, script("position startpos moves 7g7f\neval"));
    for (bytes, cause) in [
        (good[..999].to_vec(), "length"),
        (with_a_bit_flipped(5000), "checksum"),
        (with_a_bit_flipped(8), "version 9"),
        (with_a_bit_flipped(12), "width"),
    ] {
        let path = folder.path().join("bad net.nnue");
        std::fs::write(&path, bytes).unwrap();
        let load = |name: &str| format!("setoption name EvalFile value {name}\n");
        let lines = script(
            load("v1/network.nnue")
                + &load(path.to_str().unwrap())
                + "position startpos moves 7g7f\neval",
        );
        assert_error(&lines[0], cause);
        assert_eq!(
            starting_with(&lines, "info string eval"),
            starting_with(&before, "info string eval")
        );
    }
}
