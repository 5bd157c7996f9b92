//! Solved endings, in each command that uses them.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::{Value, json};
use taishi_core::{Color, Game, Position, Rules, Square};

use crate::support::{MATES, Process, field, json_lines, run, run_in, script, starting_with};

/// A gold against a bare king, which the tables know to be drawn.
const DRAWN: &str = "9/9/4G4/3k5/9/9/9/8K/9 b";
/// The longest win of a gold against a bare king, in 93 plies.
const LONGEST: &str = "8K/9/9/9/9/9/G8/1k7/9 b";
/// The longest win of gold against gold, in 131 plies.
const LONGEST_OF_FOUR: &str = "2G5k/9/9/8K/9/9/9/9/1g7 b";

/// A folder with gold against gold. It is made once, by a build that is killed and run again.
static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let folder = format!("{}/tables", env!("CARGO_TARGET_TMPDIR"));
    let _ = std::fs::remove_dir_all(&folder);
    let arguments = ["tables", "build", &folder, "KGvKG"];
    let said = Process::start(Path::new("."), &arguments).until("1/2");
    assert!(said[0].contains("MB of memory and") && said[0].contains("MB of disk"), "{said:?}");
    assert!(run(&arguments, "").ok().starts_with("1 to build"));
    assert!(run(&arguments, "").ok().starts_with("Nothing to build"));
    folder
});

fn analyse(position: &str, more: &[&str]) -> Value {
    let arguments = [&["analyse", "--format", "json", "--nodes", "20000"], more].concat();
    json_lines(&run(&arguments, position).ok()).remove(0)
}

fn principal_variation(answer: &Value) -> Vec<&str> {
    answer["pv"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect()
}

/// Asserts that an answer's line has so many plies, and ends in a win for the side to move.
#[track_caller]
fn assert_is_a_whole_win(position: &str, answer: &Value, plies: usize) {
    let line = principal_variation(answer);
    assert_eq!(line.len(), plies);
    let game =
        Game::from_usi(&format!("{position} moves {}", line.join(" ")), Rules::Standard).unwrap();
    assert_eq!(game.outcome().unwrap().winner, Some(game.start().side_to_move()));
}

#[test]
fn three_pieces_are_exact_with_no_set_up() {
    let answer = analyse(DRAWN, &[]);
    assert_eq!(answer["score"], json!({"cp": 0}));
    assert_eq!(answer["wdl"], json!([0, 1000, 0]));
    let answer = analyse(LONGEST, &[]);
    assert_eq!(answer["score"], json!({"mate": 93}));
    assert_eq!(answer["wdl"], json!([1000, 0, 0]));
    assert_is_a_whole_win(LONGEST, &answer, 93);
    let proof = json_lines(&run(&["mate", "--format", "json"], LONGEST).ok()).remove(0);
    assert_is_a_whole_win(LONGEST, &proof, 93);
    assert!(run(&["mate", "--plies", "91"], LONGEST).ok().contains("no mate within 91"));
}

/// Gold against gold in a corner of the board, where many positions are won. It is `None` if the
/// squares that were drawn make no legal position.
fn random_corner_ending(rng: &mut fastrand::Rng) -> Option<Position> {
    let pieces = ["K", "G", "k", "g"].map(|symbol| symbol.parse().unwrap());
    let is_in_corner = |square: &Square| square.file().index() < 4 && square.rank().index() < 4;
    let mut squares: Vec<_> = Square::ALL.into_iter().filter(is_in_corner).collect();
    rng.shuffle(&mut squares);
    let position = Position::compose(squares.into_iter().zip(pieces), Color::Black, 0).ok()?;
    (!position.is_checked(Color::White)).then_some(position)
}

#[test]
fn what_is_proved_without_a_table_agrees_with_it() {
    let mut rng = fastrand::Rng::with_seed(5);
    let positions = std::iter::repeat_with(|| random_corner_ending(&mut rng)).flatten().take(50);
    let input =
        positions.map(|position| format!("{position} # shoshogi\n")).collect::<Vec<_>>().concat();
    let solve = |more: &[&str]| {
        json_lines(&run(&[&["mate", "--format", "json"], more].concat(), &input).ok())
    };
    let mut draws = 0;
    let mut long_wins = 0;
    for (proved, exact) in solve(&["--nodes", "600000"]).iter().zip(solve(&["--tables", &FOLDER])) {
        let ours = proved["plies"].as_u64();
        let truth = exact["plies"].as_u64();
        let is_sound = match proved["result"].as_str().unwrap() {
            "mate" | "mated" => proved["result"] == exact["result"] && ours == truth,
            "win" => exact["result"] == "mate" && ours >= truth,
            "loss" => exact["result"] == "mated" && ours >= truth,
            _ => exact["result"] != "mate" || truth > proved["searched_plies"].as_u64(),
        };
        assert!(is_sound, "{proved} against {exact}");
        draws += usize::from(truth.is_none());
        long_wins += usize::from(ours > Some(7));
    }
    assert!(draws > 10 && long_wins > 5, "{draws} {long_wins}");
}

#[test]
fn a_folder_serves_at_the_root_and_in_the_tree() {
    let tables = ["--tables", FOLDER.as_str()];
    let answer = analyse(LONGEST_OF_FOUR, &tables);
    assert_eq!(answer["score"], json!({"mate": 131}));
    assert_is_a_whole_win(LONGEST_OF_FOUR, &answer, 131);
    let proof = run(&["mate", "--format", "json", tables[0], tables[1]], LONGEST_OF_FOUR).ok();
    assert_is_a_whole_win(LONGEST_OF_FOUR, &json_lines(&proof)[0], 131);

    // The king takes a pawn, which leaves the position above, one move on.
    let five = "2G5k/9/7p1/8K/9/9/9/9/1g7 b";
    let lines = script(format!(
        "setoption name TablePath value {}\nposition sfen {five}\ngo depth 6",
        *FOLDER
    ));
    assert_eq!(lines[0], "info string note: found 2 tables for standard");
    let infos = starting_with(&lines, "info depth");
    let table_hits: u64 = field(infos.last().unwrap(), "tbhits").parse().unwrap();
    assert!(table_hits > 0);
    let answer = analyse(five, &tables);
    assert_is_a_whole_win(five, &answer, answer["score"]["mate"].as_u64().unwrap() as usize);
}

#[test]
fn a_low_skill_level_hunts_a_bare_king_by_the_tables_but_does_not_defend_by_them() {
    let search = |level: u32, moves: &str| {
        script(format!("setoption name Skill value {level}\nposition sfen {LONGEST} moves {moves}\ngo nodes 5000")).join("\n")
    };
    for (level, knows) in [(3, false), (20, true)] {
        let attack = search(level, "");
        assert!(attack.contains("score mate 93"));
        let first_move = field(attack.lines().last().unwrap(), "bestmove");
        assert_eq!(search(level, first_move).contains("score mate -92"), knows);
    }
}

#[test]
fn stats_and_verify_read_a_folder() {
    let rows = json_lines(&run(&["tables", "stats", &FOLDER, "--format", "json"], "").ok());
    let names: Vec<_> = rows.iter().map(|row| row["material"].as_str().unwrap()).collect();
    assert_eq!(names, ["KGvK", "KvKG", "KGvKG"]);
    assert_eq!(rows[0]["won"], 401_423);
    assert_eq!(rows[2]["longest"], 131);
    assert_eq!(
        run(&["tables", "verify", &FOLDER, "KGvK"], "").ok(),
        "KGvK.standard.table is right\n"
    );
    run(&["tables", "verify", &FOLDER, "KRvK"], "").fails_with("no table for KRvK");
    run(&["tables", "stats", "nowhere"], "").fails_with("nowhere");
    run(&["tables", "build", &FOLDER, "KGGvKGG"], "").fails_with("GB of memory");
    run(&["tables", "build", &FOLDER, "KQvK"], "").fails_with("'Q'");
}

#[test]
fn a_damaged_table_is_named_and_the_search_goes_on_without_it() {
    let folder = tempfile::tempdir().unwrap();
    let name = "KGvKG.standard.table";
    let mut bytes = std::fs::read(Path::new(&*FOLDER).join(name)).unwrap();
    // The header and the index stay whole, so the damage shows only when a block is read.
    for byte in bytes.iter_mut().skip(60_000).step_by(16) {
        *byte ^= 1;
    }
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let ran = run_in(
        folder.path(),
        &["analyse", "--tables", ".", "--depth", "5", "--format", "json"],
        LONGEST_OF_FOUR,
    );
    assert_eq!(ran.stderr.matches(name).count(), 1, "{}", ran.stderr);
    assert!(json_lines(&ran.ok())[0]["score"]["cp"].is_number());
    let commands =
        format!("setoption name TablePath value .\nposition sfen {LONGEST_OF_FOUR}\ngo depth 2");
    assert!(run_in(folder.path(), &[], commands).ok().contains(name));
    run_in(folder.path(), &["tables", "verify", "."], "").fails_with(name);
}

#[test]
fn a_match_is_adjudicated_by_them_and_remembers_that() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("starts.txt"), format!("{LONGEST_OF_FOUR}\n{DRAWN}"))
        .unwrap();
    let plain =
        ["match", "--each", "nodes=100", "--games", "4", "--openings", "starts.txt", "--out", "m"];
    run_in(folder.path(), &[&plain[..], &["--tables", &FOLDER]].concat(), "").ok();
    let games = json_lines(&std::fs::read_to_string(folder.path().join("m/games.jsonl")).unwrap());
    let results: Vec<_> = games
        .iter()
        .map(|game| (game["winner"].as_str(), game["reason"].as_str().unwrap()))
        .collect();
    assert_eq!(
        results,
        [Some("black"), Some("black"), None, None].map(|winner| (winner, "solved ending"))
    );
    run_in(folder.path(), &plain, "").fails_with("tables was a folder of 2");
}

#[test]
fn review_marks_a_move_that_throws_a_solved_win_away() {
    let game = "2G6/9/9/9/2k6/5K3/9/9/9 b moves 4f3g";
    let review = run(&["review", "--nodes", "100", "--tables", &FOLDER], game).ok();
    assert!(review.contains("??"), "{review}");
}

#[test]
fn mate_gives_up_at_its_nodes_and_reports_later_duals() {
    assert!(run(&["mate", "--nodes", "2000"], "startpos").ok().contains("out of nodes"));
    let answers = json_lines(&run(&["mate", "--format", "json", MATES], "").ok());
    let count = |moves: &Value| moves.as_array().unwrap().len();
    let mut duals = 0;
    for answer in &answers {
        // Each later move's duals are the alternatives of the shorter problem that starts there.
        let sfen = answer["sfen"].as_str().unwrap();
        let line = principal_variation(answer);
        let plies_played: Vec<usize> = (2..line.len()).step_by(2).collect();
        if plies_played.is_empty() {
            continue;
        }
        let problem_after = |&plies: &usize| format!("{sfen} moves {}\n", line[..plies].join(" "));
        let problems: String = plies_played.iter().map(problem_after).collect();
        let shorter_answers = json_lines(&run(&["mate", "--format", "json"], problems).ok());
        for (plies, shorter) in plies_played.into_iter().zip(shorter_answers) {
            let dual =
                answer["duals"].as_array().unwrap().iter().find(|dual| dual["ply"] == plies + 1);
            let dual_moves = dual.map_or(0, |dual| count(&dual["moves"]));
            assert_eq!(dual_moves, count(&shorter["alternatives"]));
            duals += usize::from(dual.is_some());
        }
    }
    assert!(duals > 3, "{duals}");
}

#[test]
fn a_plain_build_serves_every_protocol_and_another_preset_is_told_what_it_lacks() {
    let empty = tempfile::tempdir().unwrap();
    let folders = std::env::join_paths([empty.path(), Path::new(&*FOLDER)]).unwrap();
    let folders = folders.display();
    let fen = LONGEST_OF_FOUR.replace(" b", " w 0 1");
    let uci =
        format!("uci\nsetoption name TablePath value {folders}\nposition fen {fen}\ngo depth 1");
    assert!(script(uci).iter().any(|line| line.contains("score mate 66")));
    let xboard =
        format!("xboard\nprotover 2\noption TablePath={folders}\npost\nsetboard {fen}\ngo");
    assert!(script(xboard).iter().any(|line| line.contains(" 100066 ")));

    let advice = format!("taishi tables build {} --rules bare-king", *FOLDER);
    let usi =
        format!("setoption name TablePath value {folders}\nsetoption name Rules value bare-king");
    let said = script(usi + "\ngo depth 1\ngo depth 1");
    assert_eq!(said.iter().filter(|line| line.contains(&advice)).count(), 1);
    for command in
        [&["analyse", "--depth", "1"][..], &["mate", "--plies", "1"], &["review", "--depth", "1"]]
    {
        let ran = run(
            &[command, &["startpos", "--tables", &FOLDER, "--rules", "bare-king"]].concat(),
            "",
        );
        assert!(ran.succeeded && ran.stderr.contains(&advice), "{}", ran.stderr);
    }
}
