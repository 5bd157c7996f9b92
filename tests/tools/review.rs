use serde_json::Value;
use taishi_core::{Game, Position, Rules};

use crate::support::{FROZEN_NETWORK, json_lines, run};

/// White opens the diagonal and guards nothing, and Black misses the free bishop.
const GAME: &str =
    "[White \"<script>a</script>\"]\n\n1. c4 {<i>&</i>} Sf8 2. h4 g6 3. a4 Bxb2+ 4. Sxb2 *";

fn review(format: &str) -> String {
    run(&["review", "--nodes", "20000", "--format", format], GAME).ok()
}

#[test]
fn blunders_are_marked_with_the_better_line() {
    let report = json_lines(&review("json")).remove(0);
    let moves = report["moves"].as_array().unwrap();
    assert_eq!(
        (moves[3]["mark"].as_str(), moves[4]["mark"].as_str()),
        (Some("blunder"), Some("blunder"))
    );
    assert_eq!(moves[4]["better"][0], "8h2b+");
    assert!(moves[3]["score"]["cp"].as_i64() > Some(300) && moves[6]["mark"].is_null());
    assert!(report["black"]["accuracy"].as_f64() < Some(85.0) && report["white"]["blunders"] == 1);
    assert!(review("text").contains("blunder; better: 8h2b+"));
}

#[test]
fn annotated_records_read_back_and_the_page_keeps_text_as_text() {
    for format in ["kif", "pgn"] {
        let pgn = run(&["convert", "--to", "pgn"], review(format)).ok().replace('\n', " ");
        assert!(
            pgn.contains("3. a4 $4") && pgn.contains("( 3. Bxh8+") && pgn.contains("{<i>&</i>}"),
            "{pgn}"
        );
    }
    let page = review("html");
    assert!(
        page.contains("&#60;script&#62;a")
            && page.contains("&#60;i&#62;&#38;")
            && !page.contains("<script")
    );
    assert!(page.matches("<figure>").count() >= 2);
}

#[test]
fn the_xboard_theme_has_a_different_image_for_every_piece() {
    let folder = tempfile::tempdir().unwrap();
    crate::support::run_in(folder.path(), &["xboard-theme", "."], "").ok();
    let images =
        folder.path().read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
    assert_eq!(images.collect::<std::collections::HashSet<_>>().len(), 32);
}

#[test]
fn a_diagram_shows_the_pieces_the_last_move_and_arrows() {
    let draw = |more: &[&str]| {
        run(&[&["diagram", "startpos moves 7g7f 3c3d 8h2b+"], more].concat(), "").ok()
    };
    let count = |svg: &str, part: &str| svg.matches(part).count();
    let svg = draw(&["--arrow", "3a2b", "--caption", "</text>&"]);
    assert_eq!((count(&svg, "\n<g "), count(&svg, "#8fbf2f"), count(&svg, "#15781b")), (41, 2, 1));
    assert!(svg.contains(">&#60;/text&#62;&#38;<") && !svg.contains("d=\"\""));
    assert_eq!(count(&draw(&["--ply", "0"]), "\n<g "), 42);
    assert!(count(&draw(&["--letters"]), "<circle") > 50);
    run(&["diagram", "startpos", "--ply", "1"], "").fails_with("past the end");
}

#[test]
fn a_diagram_is_the_kind_of_picture_that_its_name_says() {
    let folder = tempfile::tempdir().unwrap();
    let draw = |name: &str, caption| {
        let ran = crate::support::run_in(
            folder.path(),
            &["diagram", "startpos", "--caption", caption, "--out", name],
            "",
        );
        (ran, std::fs::read(folder.path().join(name)).ok())
    };
    let [one, other] = ["one", "other"].map(|caption| draw("x.PNG", caption).1.unwrap());
    assert!(one.starts_with(b"\x89PNG\r\n") && one != other);
    assert_eq!(one[16..24], [988_u32, 1076].map(u32::to_be_bytes).concat());
    for name in ["x.jpg", "x.gif", "x.webp", "x.pdf", "x.svgz"] {
        let (ran, file) = draw(name, "");
        ran.fails_with("end --out in .svg or .png");
        assert_eq!(file, None);
    }
    draw("y.png", "\u{10fffd}").0.fails_with("no font");
}

#[test]
fn a_long_caption_is_wrapped_within_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    let draw = |caption: &str| {
        let arguments = ["diagram", "startpos", "--caption", caption, "--out", "x.png"];
        crate::support::run_in(folder.path(), &arguments, "")
    };
    for word in ["W", "Müller–Šmíd ", "Œ"] {
        assert_eq!(draw(&word.repeat(80)).stderr, "");
        let picture = resvg::tiny_skia::Pixmap::load_png(folder.path().join("x.png")).unwrap();
        assert!(picture.height() > 1076);
        // The board's corners are rounded, so the edges are looked at above them.
        for y in 1020..picture.height() - 12 {
            for x in (0..8).chain(picture.width() - 8..picture.width()) {
                assert_eq!(picture.pixel(x, y), picture.pixel(4, 500), "{word} at {x}, {y}");
            }
        }
    }
    draw(&"a".repeat(1001)).fails_with("1001 characters");
}

#[test]
fn analysis_and_review_give_one_position_the_same_chances_at_each_level() {
    let chances = ["1", "6", "13", "20"].map(|level| {
        let ask = |command| {
            let arguments = [command, "--nodes", "3000", "--format", "json", "--level", level];
            json_lines(&run(&arguments, "startpos moves 7g7f 3c3d 8h3c 2b3c").ok()).remove(0)
        };
        let analysis = ask("analyse");
        let review = ask("review");
        let [win, draw] = [0, 1].map(|index| analysis["wdl"][index].as_f64().unwrap());
        let chance = review["moves"][3]["chance"].as_f64().unwrap();
        assert!((chance - (win + draw / 2.0) / 10.0).abs() < 0.1, "{analysis} {review}");
        assert!(
            analysis["level"].as_u64() == level.parse().ok()
                && review["level"] == analysis["level"]
        );
        chance
    });
    // The weaker the players, the more hope there is after losing a bishop.
    assert!(
        chances.is_sorted_by(|weaker, stronger| weaker >= stronger) && chances[0] > 15.0,
        "{chances:?}"
    );
    assert!(review("text").contains("two players at level"));
}

#[test]
fn a_review_replaces_an_earlier_one_unless_that_was_deeper() {
    let game = std::fs::read_to_string(crate::support::data("faults/review-twice.pgn")).unwrap();
    for format in ["pgn", "kif"] {
        let again =
            |text: &str, nodes| run(&["review", "--nodes", nodes, "--format", format], text).ok();
        let once = again(&game, "20000");
        assert!(once.contains("a slip") && once.matches("blunder: loses").count() == 1, "{once}");
        assert_eq!(again(&once, "20000"), once);
        assert_eq!(again(&once, "200"), once);
        let deeper = again(&once, "200000");
        assert!(
            deeper != once
                && deeper.matches("blunder: loses").count() == 1
                && deeper.matches("accuracy").count() == 2
        );
    }
}

#[test]
fn a_mistake_has_its_refutation_and_its_cost() {
    let cost = |game: &str| {
        let report = json_lines(
            &run(
                &["review", "--nodes", "20000", "--network", FROZEN_NETWORK, "--format", "json"],
                game,
            )
            .ok(),
        )
        .remove(0);
        let last = report["moves"].as_array().unwrap().last().unwrap().clone();
        (
            last["cost"].as_str().unwrap_or("").to_owned(),
            last["refutation"][0].as_str().unwrap_or("").to_owned(),
        )
    };
    for (game, words, reply) in [
        ("startpos moves 7g7f 6a7b 8h4d", "loses the bishop", "4c4d"),
        ("startpos moves 7g7f 6a7b 8h3c+", "loses the bishop for a pawn", ""),
        ("4k4/r8/4PG3/9/9/9/9/4G4/4K4 w moves 9b9c", "allows mate in 1", ""),
        ("4k4/9/4PG3/9/9/r8/9/4G4/4K4 b moves 5i4i", "misses a win", ""),
        ("4k4/9/ppppp4/9/9/8e/4PPPG1/9/4K4 b moves 2g3f", "misses winning the elephant", ""),
        ("4k4/3g5/ppppp4/9/9/8e/4PPP2/7G1/R3K4 b moves 2h2i", "lets the elephant promote", ""),
        ("startpos moves 7g7f", "", ""),
    ] {
        let (found, first) = cost(game);
        assert!(found == words && first.starts_with(reply), "{game}: {found}, {first}");
    }
    assert!(
        review("text").contains("Refutation: 8h2b+")
            && review("html").contains("(the move loses the bishop)")
    );
}

#[test]
fn many_games_end_with_totals_by_player() {
    let games = format!(
        "{GAME}\n\n{GAME}\n\n[White \"Ann\"]\n[Black \"<script>a</script>\"]\n\n1. c4 g6 *"
    );
    let review = |format| run(&["review", "--nodes", "20000", "--format", format], &games);
    let lines = json_lines(&review("json").ok());
    assert!(lines.iter().map(|game| game.get("totals").is_some()).eq([false, false, true]));
    let total = &lines[2]["totals"][0];
    let game = &lines[0]["black"];
    assert!(total["name"] == game["name"] && total["games"] == 3 && total["moves"] == 9, "{total}");
    assert_eq!(
        total["phases"]["opening"]["blunders"].as_u64(),
        game["blunders"].as_u64().map(|count| 2 * count)
    );
    assert!(total["accuracy"].as_f64() > game["accuracy"].as_f64());
    assert!(
        review("text").ok().ends_with("  White\n")
            && review("pgn").stderr.contains("Totals by player")
    );
    let page = review("html").ok();
    assert!(page.contains("<td>Ann</tr>") && !page.contains("<script"));
}

#[test]
fn a_sacrifice_that_forces_mate_has_no_mark() {
    let report = run(&["review", "faults/mating-sacrifice.usi", "--format", "json"], "").ok();
    assert_eq!(json_lines(&report)[0]["moves"][0]["mark"], Value::Null);
}

#[test]
fn deeper_scores_stay_and_do_not_pass_for_a_deeper_review() {
    let game = std::fs::read_to_string(crate::support::data("faults/deep-scores.pgn")).unwrap();
    let review =
        |text: &str, depth| run(&["review", "--depth", depth, "--format", "pgn"], text).ok();
    let shallow = review(&game, "3");
    let deeper = review(&shallow, "6");
    for (pgn, depth) in [(&shallow, 3), (&deeper, 6)] {
        assert!(pgn.contains("{+0.37/41 95}") && pgn.contains("{-0.31/39 74}"), "{pgn}");
        assert!(pgn.contains(&format!("a mean depth of {depth}")), "{pgn}");
    }
    assert_eq!(review(&deeper, "3"), deeper);
}

/// Each side can take the other's bishop from the fourth ply on, and neither does for 15 plies.
const BOTH_BISHOPS_HANG: &str = "startpos moves 7g7f 3a4b 7i6h 3c3d 9g9f 9c9d 1g1f 1c1d 2g2f 8c8d \
    2f2e 8d8e 4i3h 6a7b 5i4h 7a6b 4g4f 6c6d 3g3f";

fn frozen_review(game: &str, format: &str) -> String {
    run(&["review", "--nodes", "10000", "--network", FROZEN_NETWORK, "--format", format], game).ok()
}

fn judgements(game: &str) -> Vec<Value> {
    json_lines(&frozen_review(game, "json"))[0]["moves"].as_array().unwrap().clone()
}

#[test]
fn a_capture_that_both_players_overlook_is_one_oversight_of_each() {
    let moves = judgements(BOTH_BISHOPS_HANG);
    assert!(moves[3]["cost"] == "loses the bishop" && moves[3]["repeats"].is_null());
    for (ply, judged) in (1..).zip(&moves).skip(4) {
        let first = 6 - ply % 2;
        assert_eq!(judged["cost"], "misses winning the bishop", "{judged}");
        assert_eq!(judged["repeats"].as_u64(), (ply > first).then_some(first), "{judged}");
    }
    let cause = "(the move misses winning the bishop, the same oversight as at ply 5)";
    for format in ["text", "html", "kif", "pgn"] {
        let review = frozen_review(BOTH_BISHOPS_HANG, format);
        assert_eq!(review.replace('\n', " ").matches(cause).count(), 7, "{review}");
        match format {
            "html" => assert_eq!(review.matches("<figure>").count(), 3),
            "kif" | "pgn" => assert_eq!(frozen_review(&review, format), review),
            _ => {}
        }
    }
}

#[test]
fn a_new_blunder_is_not_taken_for_an_old_oversight() {
    // Black twice misses a free silver, and the third time gives the rook away as well.
    let game = "4k4/3g1g3/pp5pp/2s3p2/9/9/PP5PP/2RG1G3/4K4 b moves 9g9f 9c9d 1g1f 1c1d 7h7e";
    let moves = judgements(game);
    assert!(moves[0]["cost"] == "misses winning a silver" && moves[2]["repeats"] == 1);
    assert!(moves[4]["cost"] == "loses the rook" && moves[4]["repeats"].is_null());
}

#[test]
fn in_any_game_a_repeat_points_to_the_first_of_its_players_series() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut repeats = 0;
    for _ in 0..4 {
        let mut game = Game::new(Position::start(), Rules::Standard);
        while game.moves().len() < 50 && game.outcome().is_none() {
            game.play(rng.choice(game.legal_moves()).unwrap()).unwrap();
        }
        let moves = judgements(&game.to_string());
        for (index, judged) in moves.iter().enumerate() {
            let Some(ply) = judged["repeats"].as_u64() else { continue };
            let first = &moves[..index][ply as usize - 1];
            assert!(first["mark"].is_string() && judged["mark"].is_string(), "{game}");
            assert!(first["side"] == judged["side"] && first["repeats"].is_null(), "{game}");
            let mut recent = moves[..index].iter().rev().take(6);
            assert!(recent.any(|other| other["ply"] == ply || other["repeats"] == ply), "{game}");
            repeats += 1;
        }
    }
    assert!(repeats > 10, "{repeats}");
}
