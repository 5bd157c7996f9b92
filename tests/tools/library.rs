//! The commands on the web board's library file.

use fastrand::Rng;
use serde_json::{Value, json};
use taishi_core::{Color, Position, Rules};
use taishi_record::{Ending, Mark, Ply, Reader, Record};

use crate::support::{command, data, json_lines, run, run_in};

/// A study with these nodes after node 0, whose main line ends at the node `tip`.
fn study(id: &str, tip: usize, nodes: &[Value]) -> Value {
    let nodes = [&[json!([-1, "", "", ""])], nodes].concat();
    let tree = json!({
        "start": Position::start(), "rules": "standard", "players": ["", ""], "tags": [],
        "tip": tip, "grows": false, "ending": null, "nodes": nodes,
    });
    json!({
        "version": 3, "id": id, "revision": "r", "updated": 0, "isDeleted": false, "played": 0,
        "match": null, "review": null, "tree": tree,
    })
}

fn one_move(id: &str, mv: &str) -> Value {
    study(id, 1, &[json!([0, mv, "", ""])])
}

/// A file in the board's own layout.
fn library(items: &[Value]) -> String {
    let lines: Vec<_> = items.iter().map(Value::to_string).collect();
    format!(
        "{{\"format\":\"taishi-library\",\"version\":3,\"items\":[\n{}\n]}}\n",
        lines.join(",\n")
    )
}

fn pretty(library: &str) -> String {
    format!("{:#}", library.parse::<Value>().unwrap())
}

fn records(text: &str) -> Vec<Record> {
    Reader::new(text.as_bytes()).records().map(Result::unwrap).collect()
}

#[test]
fn a_library_is_reviewed_with_totals_by_player() {
    let files = ["faults/library.json", "v3/library.json"];
    let arguments = ["review", "--nodes", "5000", "--format", "json", "--player", "you"];
    let reviews = json_lines(&run(&[&arguments[..], &files].concat(), "").ok());
    assert_eq!(reviews[0]["moves"].as_array().unwrap().len(), 8);
    assert!(reviews[0]["winner"] == "white" && reviews[0]["reason"] == "resignation");
    let totals = &reviews[1]["totals"];
    assert!(totals[0]["name"] == "Taishi, level 3" && totals[1]["name"] == "You", "{totals}");
    assert!(totals[1]["games"] == 2 && totals[1]["moves"] == 6, "{totals}");
}

#[test]
fn a_game_has_its_local_date_its_times_and_its_reviews_marks() {
    let mut convert = command(&data("v3"), &["convert", "library.json", "--to", "pgn"]);
    let pgn = String::from_utf8(convert.env("TZ", "JST-9").output().unwrap().stdout).unwrap();
    let game = records(&pgn).remove(0);
    // Windows does not take its time zone from the environment.
    if cfg!(unix) {
        assert_eq!([game.tag("Date"), game.tag("Time")], [Some("2026.12.26"), Some("02:37:48")]);
    }
    let blunder = &game.plies[2];
    assert_eq!((blunder.mark, blunder.time.unwrap().as_millis()), (Some(Mark::Blunder), 1197));
    assert_eq!(blunder.variations[0].len(), 4);
}

#[test]
fn a_reviews_marks_hold_while_its_moves_start_the_main_line_under_the_same_rules() {
    let nodes =
        [json!([0, "7g7f", "", ""]), json!([1, "3c3d", "", ""]), json!([0, "2g2f", "", ""])];
    let first_mark = |tip: usize, last: i32, rules: &str| {
        let mut item = study("a", tip, &nodes);
        item["review"] = json!({"last": last, "rules": rules, "moves": [{"mark": "?"}]});
        records(&library(&[item]))[0].plies[0].mark
    };
    assert_eq!(first_mark(1, 1, "standard"), Some(Mark::Mistake));
    assert_eq!(first_mark(2, 1, "standard"), Some(Mark::Mistake));
    assert_eq!(first_mark(2, 1, "bare-king"), None);
    assert_eq!(first_mark(2, 3, "standard"), None);
    assert_eq!(first_mark(2, -1, "standard"), None);
}

#[test]
fn a_records_own_mark_outranks_its_reviews() {
    let nodes = [json!([0, "7g7f", "", "", {"mark": "!"}])];
    let mut item = study("a", 1, &nodes);
    item["review"] = json!({"last": 1, "rules": "standard", "moves": [{"mark": "?"}]});
    assert_eq!(records(&library(&[item]))[0].plies[0].mark, Some(Mark::Good));
}

#[test]
fn version_4_holds_items_of_either_version_and_games_between_two_people() {
    let old_file = std::fs::read_to_string(data("v3/library.json")).unwrap();
    let old_item = old_file.parse::<Value>().unwrap()["items"][0].clone();
    let mut new_item = old_item.clone();
    new_item["version"] = json!(4);
    new_item["ancestry"] = json!({"a": 2, "b": 1});
    new_item.as_object_mut().unwrap().remove("revision");
    let mut of_two_people = new_item.clone();
    of_two_people["match"]["human"] = json!("both");
    of_two_people["tree"]["players"] = json!(["", "Ann"]);

    let file = json!({"format": "taishi-library", "version": 4, "items": [old_item, new_item, of_two_people]});
    let game = records(&old_file).remove(0);
    let between_two = Record { players: [String::new(), "Ann".into()], ..game.clone() };
    assert!(records(&file.to_string()) == [game.clone(), game, between_two]);
}

#[test]
fn the_fixture_of_version_4_is_read_whole() {
    let games = records(&std::fs::read_to_string(data("v4/library.json")).unwrap());
    assert_eq!(games[0].plies.len(), 4);
    assert_eq!(games[0].plies[2].mark, Some(Mark::Blunder));
    assert_eq!(games[0].plies[3].comment, "Both overlooked the bishop.");
    assert_eq!(games[0].lines().count(), 3);
}

#[test]
fn moves_that_were_only_tried_stay_out_of_the_main_line() {
    let nodes = [json!([0, "7g7f", "P-7f", ""]), json!([1, "3c3d", "P-3d", ""])];
    let mut resigned_at_once = study("b", 0, &nodes);
    resigned_at_once["tree"]["ending"] = json!({"winner": "white", "reason": "resignation"});
    let games = records(&library(&[study("a", 1, &nodes), resigned_at_once]));
    assert_eq!(games[0].lines().map(<[Ply]>::len).collect::<Vec<_>>(), [1, 2]);
    assert!(games[1].plies.is_empty() && games[1].comment == "Tried: P-7f P-3d");
}

#[test]
fn a_deleted_or_damaged_item_is_reported_and_costs_no_other() {
    let changed = |id, field: &str, value: Value| {
        let mut item = one_move(id, "9g9f");
        *item.pointer_mut(field).unwrap() = value;
        item
    };
    let file = library(&[
        one_move("first", "7g7f"),
        changed("binned", "/isDeleted", json!(true)),
        changed("later", "/version", json!(5)),
        changed("tipless", "/tree/tip", json!(2)),
        changed("looped", "/tree/nodes/1/0", json!(1)),
        one_move("illegal", "7g7e"),
        changed("nameless", "/tree/players", json!(null)),
        json!(7),
        one_move("last", "2g2f"),
    ]);
    let causes = [
        "the item 'later' cannot be read: it has format version 5",
        "the item 'tipless' cannot be read: the main line ends at node 2",
        "the item 'looped' cannot be read: node 1 does not come after its parent",
        "the item 'illegal' cannot be read: node 1: 7g7e is illegal",
        "the item 'nameless' cannot be read: invalid type: null",
        "an item is damaged: invalid type: integer `7`, expected a game or a study",
    ];
    let ran = run(&["convert", "--to", "usi"], &file);
    for (line, cause) in (4..).zip(causes) {
        assert!(ran.stderr.contains(&format!("line {line}: {cause}")), "{}", ran.stderr);
    }
    let games = ran.fails_with("1 deleted item is skipped");
    assert_eq!(games, "position startpos moves 7g7f\nposition startpos moves 2g2f\n");

    let file = pretty(&file);
    // The item starts two lines above its id.
    let line = file.lines().position(|line| line.contains("later")).unwrap() - 1;
    let ran = run(&["convert", "--to", "usi"], file);
    assert_eq!(ran.fails_with(&format!("line {line}: {}", causes[0])), games);
}

#[test]
fn a_file_that_is_cut_short_joined_or_of_a_later_version_says_so() {
    let file = library(&[one_move("a", "7g7f"), one_move("b", "2g2f")]);
    let convert = |text: &str| run(&["convert", "--to", "usi"], text);
    let games =
        convert(&file[..file.len() - 20]).fails_with("line 3: an item is damaged: it is cut");
    assert_eq!(games, "position startpos moves 7g7f\n");
    assert!(convert(file.trim_end_matches("]}\n")).stderr.contains("the library is cut short"));
    convert(&pretty(&file)[..200]).fails_with("the library is damaged: it is cut short");
    convert(&file.repeat(2)).fails_with("line 5: this follows the end of the library");
    convert(&file.replacen(":3", ":5", 1)).fails_with("line 1: it has format version 5");
}

#[test]
fn in_a_folder_a_library_is_read_and_other_json_is_not() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("backup.json"), library(&[one_move("a", "7g7f")])).unwrap();
    std::fs::write(folder.path().join("settings.json"), "{\"format\": \"other\"}").unwrap();
    let games = run_in(folder.path(), &["convert", ".", "--to", "usi"], "").ok();
    assert_eq!(games, "position startpos moves 7g7f\n");
}

/// Makes a random line of play with variations, and adds its moves to the `nodes`.
fn random_line(
    rng: &mut Rng,
    nodes: &mut Vec<Value>,
    (mut parent, mut position): (usize, Position),
    length: usize,
) -> (Vec<Ply>, usize) {
    let mut plies = Vec::new();
    while plies.len() < length
        && let Some(mv) = rng.choice(position.legal_moves(Rules::Standard))
    {
        let mut ply = Ply::new(mv);
        ply.comment = rng.choice(["", "]}", "\"items\":[\n表"]).unwrap().into();
        ply.mark = Mark::ALL.get(rng.usize(..12)).copied();
        let remarks = json!({"comment": ply.comment, "mark": ply.mark.map(Mark::symbol)});
        nodes.push(json!([parent, mv, "", "", remarks]));
        let id = nodes.len();
        // An alternative to a line's first move would be read back as the line's sibling.
        if !plies.is_empty() && rng.u8(..4) == 0 {
            ply.variations.push(random_line(rng, nodes, (parent, position), length / 2).0);
        }
        plies.push(ply);
        parent = id;
        position.play_unchecked(mv);
    }
    (plies, parent)
}

#[test]
fn random_games_are_read_whole_in_any_layout_of_the_json() {
    let rng = &mut Rng::with_seed(1);
    let mut games = Vec::new();
    let mut items = Vec::new();
    for _ in 0..50 {
        let mut nodes = Vec::new();
        let length = rng.usize(..30);
        let (plies, tip) = random_line(rng, &mut nodes, (0, Position::start()), length);
        let winner = Color::ALL.get(rng.usize(..3)).copied();
        let rules = *rng.choice(Rules::ALL).unwrap();
        let mut game = Record {
            players: ["Ann".into(), "\"format\":\"taishi-library\"".into()],
            tags: vec![("Event".into(), "Cup".into())],
            plies,
            ending: Some(Ending { winner, reason: "agreement".into() }),
            ..Record::new(Position::start())
        };
        let mut item = study("a", tip, &nodes);
        let tree = &mut item["tree"];
        tree["players"] = json!(game.players);
        tree["tags"] = json!(game.tags);
        tree["rules"] = json!(rules);
        tree["ending"] = json!({"winner": winner, "reason": "agreement"});
        game.set_rules(rules);
        games.push(game);
        items.push(item);
    }
    let file = library(&items);
    for layout in [pretty(&file), file.replace('\n', ""), file] {
        assert!(records(&layout) == games);
    }
}
