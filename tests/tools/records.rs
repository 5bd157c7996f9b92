use std::fs;

use encoding_rs::SHIFT_JIS;

use crate::support::{data, run, run_in};

fn sample(name: &str) -> String {
    fs::read_to_string(data(name)).unwrap()
}

#[track_caller]
fn convert(input: impl AsRef<[u8]>, format: &str) -> String {
    run(&["convert", "--to", format], input).ok()
}

fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        text.replace('\n', " \t\n").into(),
        format!("\n題名 A title\n\n# a note\n{text}\n\n\u{1a}").into(),
        SHIFT_JIS.encode(&text.replace('\n', "\r\n")).0.into(),
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ]
}

#[test]
fn a_kif_is_read_whole() {
    let pgn = convert(sample("study.kifu"), "pgn").replace('\n', " ");
    for part in [
        "[Event \"研究会\"]",
        "[Date \"2026.01.02\"]",
        "[White \"山\"] [Black \"川\"] [Result \"0-1\"]",
        "{始めの注釈} 1. c4 {[%emt 0:00:16]} g6 {[%emt 0:01:02]} ( 1... b6 2. Bxg7+ ) 2. Bxh8= {[%emt 0:00:01]} {成らず} Sxh8",
        "{resignation} 0-1",
    ] {
        assert!(pgn.contains(part), "{part} is not in {pgn}");
    }
}

#[test]
fn xboards_record_is_read_and_its_moves_are_written_as_xboard_wrote_them() {
    let original = sample("xboard-game.pgn");
    let moves = |pgn: &str| -> Vec<String> {
        let text: String = pgn.split_once("\n\n").unwrap().1.split(['{', '}']).step_by(2).collect();
        text.split_whitespace().map(|word| word.replace("+L", ".").replace("+N", ".")).collect()
    };
    assert_eq!(moves(&convert(&original, "pgn")), moves(&original));
    assert_eq!(convert(convert(&original, "kif"), "usi"), convert(&original, "usi"));
    assert_eq!(convert(original.repeat(3), "sfen").lines().count(), 3);
}

#[test]
fn files_as_people_save_them_read_as_clean_ones() {
    for clean in
        [sample("study.kifu"), sample("xboard-game.pgn"), "startpos moves 7g7f 3c3d\n".into()]
    {
        let expected = convert(&clean, "pgn");
        for (index, saved) in savings(&clean).iter().enumerate() {
            assert_eq!(convert(saved, "pgn"), expected, "saving {index}");
        }
    }
    assert!(convert(b"[White \"Jos\xe9 M\xfcller\"]\n1. c4 *", "kif").contains("José Müller"));
}

#[test]
fn every_usual_spelling_of_a_kif_reads_the_same() {
    let clean = sample("study.kifu");
    for (from, to) in [
        ("同　", "同"),
        ("同　", "同 "),
        ("７六", "7六"),
        ("７六", "76"),
        ("(77)", "（７７）"),
        ("(77)", ""),
        ("   3 ", "３　"),
        ("   3 ", "3\t▲"),
        ("玉", "王"),
        ("象", "酔象"),
        ("八象", "八醉象"),
        ("不成", ""),
        ("：", ":"),
        ("\n", "\n\n"),
        ("なし", ""),
        ("銀(31)", "銀上(31)"),
        ("手数----指手---------消費時間--\n", ""),
        ("先手：", "下手："),
        ("まで6手で後手の勝ち\n", ""),
        ("( 0:16/", "(00:16 / "),
        ("*成らず", "&しおり\n*成らず"),
    ] {
        assert_eq!(
            convert(clean.replace(from, to), "pgn"),
            convert(&clean, "pgn"),
            "{from} as {to}"
        );
    }
    let without_result = clean.replace("   7 投了\nまで6手で後手の勝ち\n", "");
    assert!(convert(without_result, "pgn").contains("[Result \"*\"]"));
    assert!(
        convert(clean.clone() + "\n変化：7手\n   7 ２六歩(27)\n", "pgn")
            .replace('\n', " ")
            .contains("( 3... Kf8 4. h4 )")
    );
    let dragon = |name: &str| convert(clean.replace(" 飛 ・|八", &format!(" {name} ・|八")), "usi");
    assert!(dragon("竜") == dragon("龍") && dragon("龍").contains("+R"));
}

#[test]
fn every_usual_spelling_of_a_pgn_reads_the_same() {
    for pgn in [
        "1.c4 g6 2.Bxh8+ Sxh8",
        "1. c3c4 1...g7-g6 2 Bh8+ 2. ... Sgxh8 *",
        "[Event \"a \"quoted\" C:\\\"]\n% escaped\n1. c4! $14 +- g6?! ; [note\n2. Bxh8+ {a\n[b]} (2. h4 (2. a4) b6) Sxh8 1-0",
        "１．c４　g６ ２．Bxh８＋ Sxh８",
    ] {
        assert_eq!(convert(pgn, "usi"), "position startpos moves 7g7f 3c3d 8h2b+ 3a2b\n", "{pgn}");
    }
}

#[test]
fn a_bad_record_is_refused_with_its_line_and_cause() {
    let kif = sample("study.kifu");
    for (input, cause) in [
        ("手合割：平手\n手数----\n1 ７六歩(77)".into(), "standard shogi record"),
        (kif.replace("v象", " ・").replace(" 象", " ・"), "standard shogi record"),
        (kif.replace("先手の持駒：なし", "先手の持駒：金二"), "line 17: '金二' is pieces in hand"),
        (kif.replace("６八象(58)", "５五歩打"), "line 27: 5五歩打 is a drop"),
        (kif.replace("６八象", "６八金"), "line 27: 6八金 names the gold"),
        (kif.replace("   5 ", "   9 "), "line 27: this move is numbered 9"),
        (kif.replace("変化：2", "変化：20"), "line 32: a variation replaces"),
        (kif.replace("v飛 ・", "v飛"), "line 8: this row of the board has 8"),
        ("[Variant \"shogi\"]\n1. c4".into(), "line 1: this is a standard shogi record"),
        ("1. c4 g6\n2. P@e5".into(), "line 2: P@e5 is a drop"),
        ("1. c4 g6\n2. Ge3".into(), "line 2: Ge3 is illegal"),
        ("1. c4 {open\n".into(), "line 1: the comment that opens here"),
        ("1. c4\n(1. h4".into(), "line 2: the variation that opens here"),
        (format!("1. c4 {}", "(c4 ".repeat(100_000)), "nested more than 500 deep"),
        (String::new(), "found no game"),
        ("\0\0\0\0".into(), "not valid text"),
    ] {
        assert_eq!(run(&["convert", "--to", "usi"], input).fails_with(cause), "");
    }
    let one_bad = "[Event \"\"]\n[FEN \"x\"]\n[SetUp \"1\"]\n\n1. c4 *\n\n[Event \"\"]\n\n1. h4 *";
    assert_eq!(
        run(&["convert", "--to", "usi"], one_bad).fails_with("line 2"),
        "position startpos moves 2g2f\n"
    );
}

#[test]
fn the_ending_picks_the_encoding_and_a_failure_replaces_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, input: &str| run_in(folder.path(), &["convert", "--out", name], input);
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let kif = sample("study.kifu");
    let name = "先手：山";
    for file in ["game.kif", "game.kifu"] {
        write(file, &kif).ok();
    }
    assert!(SHIFT_JIS.decode(&read("game.kif")).0.contains(name));
    assert!(String::from_utf8(read("game.kifu")).unwrap().contains(name));
    assert!(write("wide.kif", &kif.replace('山', "🐘")).stderr.contains("UTF-8"));
    assert!(convert(read("wide.kif"), "pgn").contains('🐘'));

    let before = read("game.kifu");
    write("game.kifu", "startpos\nstartpos moves 1a1a").fails_with("left as it was");
    assert_eq!(read("game.kifu"), before);
    write("many.kifu", "startpos\nstartpos moves 7g7f").ok();
    assert_eq!(convert(read("many-2.kifu"), "usi"), "position startpos moves 7g7f\n");
    assert_eq!(run_in(folder.path(), &["convert", ".", "--to", "usi"], "").ok().lines().count(), 5);
}

#[test]
fn a_folder_is_read_to_any_depth_but_for_what_is_hidden() {
    let games_in = |folder| run(&["convert", folder, "--to", "usi"], "").ok().lines().count();
    assert_eq!(games_in("faults/nested-folder"), 2);
    assert_eq!(games_in("faults/mac-folder"), 1);
}

#[cfg(unix)]
#[test]
fn links_in_a_folder_are_followed_and_a_broken_one_is_reported_if_it_is_named_as_a_record() {
    let folder = tempfile::tempdir().unwrap();
    let link = |to: &std::path::Path, name| {
        std::os::unix::fs::symlink(to, folder.path().join(name)).unwrap();
    };
    link(&data("faults/nested-folder"), "games");
    link(folder.path(), "itself");
    link("nowhere".as_ref(), "notes.txt");
    let convert = || run_in(folder.path(), &["convert", ".", "--to", "usi"], "");
    assert_eq!(convert().ok().lines().count(), 2);
    link("nowhere".as_ref(), "a-lost.kif");
    assert_eq!(convert().fails_with("a-lost.kif").lines().count(), 2);
}

#[test]
fn a_preset_that_is_asked_for_judges_the_game_again() {
    let game = sample("faults/past-bare-king.pgn");
    let ran = run(&["convert", "--rules", "bare-king", "--to", "pgn"], &game);
    assert!(ran.stderr.contains("--rules bare-king changes the result of 1 game"));
    let pgn = ran.ok();
    assert_eq!(
        convert(&pgn, "usi").split(' ').filter(|word| word.contains(char::is_numeric)).count(),
        198
    );
    let pgn = pgn.replace('\n', " ");
    assert!(pgn.contains("{[%result 1-0 stalemate]} ) {bare king} 1-0"), "{pgn}");
    assert_eq!(run(&["convert", "--rules", "standard", "--to", "pgn"], &game).stderr, "");
    let stats = run(&["stats", "--rules", "bare-king"], &game).ok();
    assert!(stats.contains("bare king") && !stats.contains("stalemate"), "{stats}");
}

#[test]
fn one_reason_has_one_name_whoever_wrote_it() {
    let stats = run(&["stats", "faults/xboard-match.pgn"], "").ok();
    assert_eq!(stats.matches("checkmate").count(), 1, "{stats}");
    let review =
        run(&["review", "faults/xboard-match.pgn", "--game", "1", "--depth", "1"], "").ok();
    assert!(review.contains("Black wins (checkmate)"), "{review}");
}

#[test]
fn jkf_is_refused_by_name() {
    run(&["convert", "faults/record.jkf", "--to", "usi"], "").fails_with("this is a JKF file");
}

#[test]
fn every_command_ends_a_game_where_the_chosen_rules_do() {
    let with_rules = |command: &[&str]| {
        let ran =
            run(&[command, &["faults/past-bare-king.pgn", "--rules", "bare-king"]].concat(), "");
        assert!(ran.stderr.contains("changes the result of 1 game"), "{command:?}");
        ran.ok()
    };
    let last = with_rules(&["convert", "--to", "sfen"]);
    for command in [["analyse", "--depth", "1"], ["mate", "--plies", "1"]] {
        let answer = &crate::support::json_lines(&with_rules(
            &[&command[..], &["--format", "json"]].concat(),
        ))[0];
        assert!(last.starts_with(answer["sfen"].as_str().unwrap()), "{command:?}");
    }
}

#[test]
fn a_folder_is_not_added_again_to_a_file_inside_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(data("xboard-game.pgn"), folder.path().join("game.pgn")).unwrap();
    let convert = || run_in(folder.path(), &["convert", ".", "--out", "all.pgn"], "");
    convert().ok();
    let whole = std::fs::read(folder.path().join("all.pgn")).unwrap();
    convert().fails_with("all.pgn is one of the files in .");
    assert_eq!(std::fs::read(folder.path().join("all.pgn")).unwrap(), whole);
}

#[test]
fn other_records_in_a_matchs_folder_are_named_as_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let play = ["match", "--each", "nodes=1", "--games", "2", "--max-plies", "12", "--out", "."];
    run_in(folder.path(), &play, "").ok();
    let convert = || run_in(folder.path(), &["convert", ".", "--to", "usi"], "");
    assert_eq!(convert().stderr, "");
    std::fs::copy(data("xboard-game.pgn"), folder.path().join("other.pgn")).unwrap();
    let ran = convert();
    assert!(ran.stderr.contains("other.pgn is skipped"), "{}", ran.stderr);
    assert_eq!(ran.ok().lines().count(), 2);
}
