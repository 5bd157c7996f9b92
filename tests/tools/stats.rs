//! `taishi stats`, and the filters that it shares.

use std::fs;

use serde_json::{Value, json};

use crate::support::{data, run, run_in};

const CROWNING: &str = "4k4/9/9/8E/9/9/9/9/4K4 b - 1";
const START: &str = taishi_core::START_SFEN;

/// Five games as a match keeps them. The first two transpose.
fn games() -> String {
    let line = |(black, white, sfen, moves, winner, reason): (_, _, _, &str, Option<&str>, _)| {
        let moves: Vec<_> = moves.split_whitespace().collect();
        format!(
            "{}\n",
            json!({ "black": black, "white": white, "sfen": sfen, "moves": moves, "winner": winner, "reason": reason })
        )
    };
    [
        ("Ours", "Ours 2", START, "7g7f 3c3d 2g2f 8c8d", Some("black"), "resignation"),
        ("Ours 2", "Ours", START, "2g2f 3c3d 7g7f", Some("black"), "time forfeit"),
        ("Ours", "<b>&", START, "7g7f 8c8d", None, "move limit"),
        ("Ours", "<b>&", CROWNING, "1d1c+ 5a6a", Some("white"), "resignation"),
        (
            "<b>&",
            "Ours",
            "4k4/9/9/9/9/9/r8/9/P3K4 w - 1",
            "9g9i+ 5i5h",
            Some("white"),
            "adjudication",
        ),
    ]
    .map(line)
    .concat()
}

fn stats(more: &[&str], input: &str) -> Value {
    serde_json::from_str(&run(&[&["stats", "--format", "json"], more].concat(), input).ok())
        .unwrap()
}

fn row(table: &Value, name: &str) -> [u64; 3] {
    let row = table.as_array().unwrap().iter().find(|row| row["name"] == name);
    ["wins", "draws", "losses"]
        .map(|field| row.unwrap_or_else(|| panic!("no {name} in {table}"))[field].as_u64().unwrap())
}

#[test]
fn games_add_up_alike_in_every_format_that_keeps_them() {
    let all = stats(&["--opening-plies", "3"], &games());
    let headline = ["games", "black_wins", "white_wins", "draws", "games_with_prince"];
    assert_eq!(headline.map(|field| all[field].as_u64().unwrap()), [5, 2, 2, 1, 1]);
    assert_eq!(row(&all["players"], "Ours"), [2, 1, 2]);
    assert_eq!(row(&all["reasons"], "resignation"), [1, 0, 1]);
    assert_eq!(row(&all["openings"], "7g7f 3c3d 2g2f"), [2, 0, 0]);
    assert_eq!(row(&all["openings"], "a set position"), [0, 0, 2]);
    // White has the rook, so these are White's wins.
    assert_eq!([row(&all["endings"], "KRvKP"), row(&all["endings"], "K+RvK")], [[1, 0, 0]; 2]);
    assert_eq!(
        (&all["princes"]["plies"]["min"], &all["princes"]["black_alone"]["losses"]),
        (&json!(1), &json!(1))
    );
    assert_eq!((&all["lengths"]["median"], &all["lengths"]["mean"]), (&json!(2), &json!(2.6)));
    for format in ["pgn", "kif"] {
        let converted = run(&["convert", "--to", format], games()).ok();
        assert_eq!(stats(&["--opening-plies", "3"], &converted), all, "{format}");
    }
    assert_eq!(stats(&[], "startpos moves 7g7f")["unfinished"], 1);
}

#[test]
fn the_text_and_the_page_say_the_same_and_names_stay_text() {
    let [text, page] =
        ["text", "html"].map(|format| run(&["stats", "--format", format], games()).ok());
    for words in ["Black won 2, White won 2, 1 drawn", "Games with a prince: 1", "KRvKP"] {
        assert!(text.contains(words) && page.contains(words), "{words}");
    }
    assert!(page.contains("&#60;b&#62;&#38;") && !page.contains("<b>") && page.contains("<svg"));
    assert!(run(&["stats", "--rows", "1"], games()).ok().contains("and 2 more"));
}

#[test]
fn draws_and_reasons_are_shares_of_the_finished_games() {
    let finished = run(&["convert", "--to", "pgn"], games()).ok();
    let with_unfinished = finished + "\n[Result \"*\"]\n\n1. c4 *\n";
    let all = stats(&[], &with_unfinished);
    assert!(all["unfinished"] == 1 && all["draw_share"] == 0.2, "{all}");
    let reasons = all["reasons"].as_array().unwrap();
    let shares: Vec<_> = reasons.iter().map(|row| row["share"].as_f64().unwrap()).collect();
    assert_eq!(shares, [0.4, 0.2, 0.2, 0.2]);
    assert_eq!(reasons[1]["share_interval"], all["draw_share_interval"]);
    for format in ["text", "html"] {
        let report = run(&["stats", "--format", format], &with_unfinished).ok();
        assert!(report.contains("20.0% (3.6 to 62.4) are drawn"), "{report}");
        let move_limit = report.lines().find(|line| line.contains("move limit")).unwrap();
        assert!(move_limit.contains("20.0% (3.6 to 62.4)") && !move_limit.contains("50.0%"));
    }
    assert_eq!(stats(&[], "startpos moves 7g7f")["draw_share"], Value::Null);
}

#[test]
fn each_filter_chooses_the_same_games_in_every_command() {
    for (flags, lengths) in [
        (&["--player", "ＯＵＲＳ 2"][..], &[4, 3][..]),
        (&["--player", "ours", "--result", "loss"], &[3, 2]),
        (&["--white", "Ours", "--result", "win"], &[2]),
        (&["--black", "Ours", "--result", "black,draw"], &[4, 2]),
        (&["--reason", "Time-Forfeit", "--reason", "limit"], &[3, 2]),
        (&["--min-plies", "3", "--max-plies", "3"], &[3]),
        (&["--position", "startpos moves 2g2f 3c3d 7g7f"], &[4, 3]),
        (&["--material", "KvK+R"], &[2]),
        (&["--player", "Our"], &[]),
    ] {
        let lines = run(&[&["convert", "--to", "usi"], flags].concat(), games()).ok();
        let plies = |line: &str| line.split(" moves ").nth(1).unwrap().split(' ').count();
        assert_eq!(lines.lines().map(plies).collect::<Vec<_>>(), lengths, "{flags:?}");
        assert_eq!(stats(flags, &games())["games"], lengths.len());
        let reviews =
            run(&[&["review", "--nodes", "50", "--format", "json"], flags].concat(), games());
        assert_eq!(reviews.ok().lines().count(), lengths.len());
        let book = run(&[&["book", "build"], flags].concat(), games());
        assert!(book.stderr.contains(&format!("Games: {}.", lengths.len())), "{}", book.stderr);
    }
    assert_eq!(stats(&["--distinct"], &games().repeat(3)), stats(&[], &games()));
    let second_loss =
        ["convert", "--to", "sfen", "--player", "Ours", "--result", "loss", "--game", "2"];
    assert!(run(&second_loss, games()).ok().contains("+E"));
    assert!(run(&["stats", "--player", "nobody"], games()).stderr.contains("no game passes"));
    run(&["stats", "--result", "loss"], games()).fails_with("need --player");
    run(&["stats", "--material", "KXvK"], games()).fails_with("is not an ending");
}

#[test]
fn a_filter_never_thins_its_own_input() {
    let folder = tempfile::tempdir().unwrap();
    let pgn = run(&["convert", "--to", "pgn"], games()).ok();
    fs::write(folder.path().join("all.pgn"), &pgn).unwrap();
    run_in(folder.path(), &["convert", "all.pgn", "--result", "draw", "--out", "all.pgn"], "")
        .fails_with("is also an input");
    assert_eq!(fs::read_to_string(folder.path().join("all.pgn")).unwrap(), pgn);
}

#[test]
fn self_play_is_a_source_as_a_file_a_folder_and_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let play = ["selfplay", "--games", "12", "--nodes", "40", "--out", "games.bin"];
    let tally = run_in(folder.path(), &play, "").ok();
    fs::copy(data("v1/checkpoint.bin"), folder.path().join("checkpoint.bin")).unwrap();
    let bytes = fs::read(folder.path().join("games.bin")).unwrap();
    let of =
        |source, input: &[u8]| run_in(folder.path(), &["stats", source, "--format", "json"], input);
    let text = of("games.bin", b"").ok();
    assert_eq!([of(".", b"").ok(), of("-", &bytes).ok()], [text.clone(), text.clone()]);
    let all: Value = serde_json::from_str(&text).unwrap();
    let expected = format!(
        "12 games: Black won {}, White {}, {} drawn",
        all["black_wins"], all["white_wins"], all["draws"]
    );
    assert!(tally.contains(&expected), "{tally}");

    assert!(of("-", &bytes[..bytes.len() - 3]).stderr.contains("game 12 is cut short"));
    let mut damaged = bytes.clone();
    damaged[bytes.len() - 9] ^= 1;
    assert!(of("-", &damaged).fails_with("is damaged").contains("\"games\":11"));
    for version in ["v1/games.bin", "v2/games.bin"] {
        assert!(run(&["convert", version, "--to", "pgn"], "").ok().contains("Taishi self-play"));
    }
}

#[test]
fn copies_of_a_game_are_counted_and_narrow_no_interval() {
    let once = stats(&[], &games());
    let often = stats(&[], &games().repeat(60));
    assert!(often["games"] == 300 && often["repeated_games"] == 295, "{often}");
    for interval in [
        "/black_score_interval",
        "/players/0/interval",
        "/openings/0/interval",
        "/draw_share_interval",
        "/reasons/0/share_interval",
    ] {
        assert_eq!(once.pointer(interval).unwrap(), often.pointer(interval).unwrap());
    }
    assert!(run(&["stats"], games().repeat(2)).ok().contains("an earlier one exactly: 5."));
}

#[test]
fn the_json_says_how_many_rows_it_leaves_out() {
    let line = |name| format!("[White \"{name}\"]\n\n1. c4 *\n\n");
    let many = stats(&[], &(0..10_003).map(line).collect::<Vec<_>>().concat());
    assert_eq!(
        (many["players"].as_array().unwrap().len(), &many["rows_left_out"]["players"]),
        (10_000, &json!(3))
    );
    assert_eq!(stats(&["--rows", "1"], &games())["rows_left_out"]["players"], 2);
}
