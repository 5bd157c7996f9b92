//! No command destroys data, and every command takes every format.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{Process, TAISHI, command, data, json_lines, run, run_in, wait_until};

const GAMES: &str = "[Event \"a\"]\n\n1. c4 *\n\n[Event \"b\"]\n\n1. h4 *\n";

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap_or_default())
    };
    let mut files: Vec<_> = folder.read_dir().unwrap().flatten().map(read).collect();
    files.sort();
    files
}

fn shell(folder: &Path, line: &str) -> bool {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", line])
        .env("T", TAISHI)
        .current_dir(folder)
        .stderr(Stdio::null())
        .status()
        .unwrap()
        .success()
}

#[test]
fn an_output_that_is_an_input_is_refused_under_any_name() {
    let folder = folder_with(&[
        ("g.pgn", GAMES),
        ("p.txt", "startpos\n"),
        ("g.kif", "▲７六歩"),
        ("g-1.kif", "▲２六歩"),
        ("t.pgn", "Title\n1. c4 *"),
    ]);
    let path = |name: &str| folder.path().join(name);
    fs::copy(data("v1/games.bin"), path("a.bin"))
        .and(fs::copy(data("v1/network.nnue"), path("n.nnue")))
        .unwrap();
    symlink("p.txt", path("soft")).and(fs::hard_link(path("p.txt"), path("hard"))).unwrap();
    let before = contents(folder.path());
    for line in [
        "train a.bin --out a.bin",
        "train a.bin --out x --checkpoint ./a.bin",
        "train a.bin --init n.nnue --out n.nnue",
        "selfplay --starts a.bin --out a.bin",
        "review g.pgn --game 2 --out g.pgn",
        "review g.pgn --format json --out g.pgn",
        "analyse p.txt --out p.txt",
        "analyse p.txt --out soft",
        "analyse p.txt --network n.nnue --out n.nnue",
        "mate soft --out hard",
        "diagram g.pgn --out g.pgn",
        "convert g.pgn --to usi --out g.pgn",
        "convert g.kif g-1.kif --out g.kif",
    ] {
        run_in(folder.path(), &line.split(' ').collect::<Vec<_>>(), "")
            .fails_with("is also an input");
    }
    run_in(folder.path(), &["convert", "t.pgn", "--out", "t.pgn"], "").fails_with("left as it was");
    assert!(
        !shell(folder.path(), "$T analyse --out p.txt < p.txt")
            && !shell(folder.path(), "$T convert g.pgn --to pgn >> g.pgn")
    );
    assert_eq!(contents(folder.path()), before);
    run_in(folder.path(), &["review", "g.pgn", "--nodes", "99", "--out", "g.pgn"], "").ok();
    assert_eq!(fs::read_to_string(path("g.pgn")).unwrap().matches("accuracy").count(), 4);
}

#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    let folder = folder_with(&[("log", "first\n")]);
    let convert = "$T convert startpos --to usi --out";
    assert!(shell(
        folder.path(),
        &format!("{convert} /dev/stdout >> log && {convert} /dev/fd/3 3>> log")
    ));
    assert_eq!(
        fs::read_to_string(folder.path().join("log")).unwrap(),
        "first\nposition startpos\nposition startpos\n"
    );
}

#[test]
fn a_failure_replaces_no_numbered_kif() {
    let folder = folder_with(&[("x-1.kif", "mine")]);
    let three = data("faults/three.usi");
    run_in(folder.path(), &["convert", three.to_str().unwrap(), "--out", "x.kif"], "")
        .fails_with("line 2");
    assert_eq!(contents(folder.path()), [("x-1.kif".to_owned(), b"mine".to_vec())]);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let folder = folder_with(&[("kept", "mine")]);
    fs::set_permissions(folder.path().join("kept"), fs::Permissions::from_mode(0o444)).unwrap();
    let games = data("v1/games.bin");
    // None of these would end in the test's time.
    for work in [
        &["analyse", "startpos", "--depth", "99"][..],
        &["review", "startpos", "--depth", "99", "--format", "kif"],
        &["train", games.to_str().unwrap(), "--epochs", "99999999"],
        &["selfplay", "--games", "99999999"],
    ] {
        for (out, cause) in
            [("kept", "read-only"), ("no/such", "folder does not exist"), (".", "cannot write")]
        {
            run_in(folder.path(), &[work, &["--out", out]].concat(), "").fails_with(cause);
        }
    }
    assert_eq!(contents(folder.path()), [("kept".to_owned(), b"mine".to_vec())]);
}

#[test]
fn a_command_that_is_killed_leaves_no_file() {
    let folder = folder_with(&[]);
    let mut analyser =
        Process::start(folder.path(), &["analyse", "--depth", "1", "--out", "scores"]);
    analyser.send("startpos\nstartpos moves 1a1a");
    let mut errors = std::io::BufReader::new(analyser.child.stderr.take().unwrap());
    assert!(std::io::BufRead::read_line(&mut errors, &mut String::new()).unwrap() > 0);
    drop(analyser);
    assert_eq!(contents(folder.path()), []);
}

#[test]
fn work_for_a_file_is_finished_though_nobody_reads_the_news() {
    let folder = folder_with(&[]);
    let games = data("v1/games.bin");
    for arguments in [
        &["match", "--each", "nodes=50 option.Hash=1", "--games", "6", "--out", "m"][..],
        &["train", games.to_str().unwrap(), "--width", "32", "--out", "n"],
    ] {
        let mut child = command(folder.path(), arguments).spawn().unwrap();
        drop(child.stdout.take());
        wait_until(|| child.try_wait().unwrap().is_some());
    }
    assert_eq!(fs::read_to_string(folder.path().join("m/games.jsonl")).unwrap().lines().count(), 6);
    assert!(folder.path().join("n").exists());
}

#[test]
fn analyse_mate_and_openings_take_records_too() {
    for problem in ["faults/mate-on-kif.kif", "faults/mate-no-attacking-king.sfen"] {
        assert!(run(&["mate", problem], "").ok().contains("mate in 1 ply"));
    }
    let solved = fs::read_to_string(data("faults/mate-on-kif.kif")).unwrap() + "▲５二金";
    assert!(run(&["mate"], solved).ok().contains("mate in 1 ply"));
    let answers = json_lines(
        &run(
            &[
                "analyse",
                "faults/mate-on-kif.kif",
                "-",
                "v1/match",
                "--depth",
                "3",
                "--format",
                "jsonl",
            ],
            GAMES,
        )
        .ok(),
    );
    assert_eq!(
        (answers.len(), &answers[0]["score"]["mate"], &answers[2]["line"]),
        (6, &1.into(), &5.into())
    );
    let ran = run(
        &["match", "--openings", "-", "--each", "nodes=50", "--games", "4", "--max-plies", "2"],
        format!("Title\n{GAMES}"),
    );
    assert!(ran.stderr.contains("taken for a title") && ran.ok().contains("4 of 4 games"));
}

#[test]
fn a_records_own_rules_hold_unless_others_are_given() {
    let game = "sfen 4k4/9/4p4/9/9/9/9/4R4/4K4 b - 1 moves 5h5c+ 5a4a";
    for format in ["kif", "pgn", "usi"] {
        let text = run(&["convert", "--rules", "bare-king", "--to", format], game).ok();
        let reason = |more: &[&str]| {
            let arguments = [&["analyse", "--depth", "1", "--format", "jsonl"], more].concat();
            json_lines(&run(&arguments, &text).ok())[0]["result"]["reason"].clone()
        };
        assert!(reason(&[]) == "bare king" && reason(&["--rules", "standard"]).is_null(), "{text}");
    }
}

#[test]
fn the_engine_plays_a_line_by_the_preset_that_it_names() {
    let problem = "k3r4/9/9/E8/9/9/9/9/4K4 b";
    let line = run(&["convert", "--rules", "fairy-stockfish", "--to", "usi"], problem).ok();
    let counts = run(&[], format!("{line}go perft 1\nposition sfen {problem}\ngo perft 1\n")).ok();
    let totals: Vec<_> = counts.lines().filter(|line| line.starts_with("Nodes")).collect();
    assert_eq!(totals, ["Nodes searched: 4", "Nodes searched: 6"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_jobs_under_a_memory_cap_do_not_panic() {
    let cap = 1_000_000 + 200_000 * std::thread::available_parallelism().unwrap().get();
    for work in
        ["analyse startpos --depth 3", "review startpos --depth 3", "mate startpos --plies 1"]
    {
        assert!(
            shell(&data(""), &format!("ulimit -v {cap}; $T {work} --jobs 1024 > /dev/null")),
            "{work}"
        );
    }
    let work = "match --each 'nodes=9 option.USI_Hash=1' --games 2 --concurrency 1024";
    assert!(shell(&data(""), &format!("ulimit -v {cap}; $T {work} > /dev/null")));
}

#[test]
fn a_numbered_kif_that_nobody_named_is_not_replaced() {
    for taken in ["cup-1.kif", "cup-2.kif"] {
        let folder = folder_with(&[(taken, "mine")]);
        let convert = || run_in(folder.path(), &["convert", "--out", "cup.kif"], GAMES);
        convert().fails_with(taken);
        assert_eq!(contents(folder.path()), [(taken.to_owned(), b"mine".to_vec())]);
        fs::remove_file(folder.path().join(taken)).unwrap();
        // The same command may be run again.
        convert().ok();
        convert().ok();
        assert_eq!(contents(folder.path()).len(), 2);
    }
}

#[test]
fn a_result_with_nothing_in_it_replaces_no_file() {
    let folder = folder_with(&[
        ("g.pgn", GAMES),
        ("none.txt", ""),
        ("old.pgn", "mine"),
        ("old.kif", "mine"),
    ]);
    let before = contents(folder.path());
    for line in [
        "convert g.pgn --player nobody --out old.pgn",
        "convert g.pgn --player nobody --out old.kif",
        "review g.pgn --player nobody --out old.pgn",
        "stats g.pgn --player nobody --out old.pgn",
        "book build g.pgn --min-games 9 --out old.pgn",
        "analyse none.txt --out old.pgn",
    ] {
        run_in(folder.path(), &line.split(' ').collect::<Vec<_>>(), "")
            .fails_with("nothing to write");
    }
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn a_book_is_deepened_by_one_process_at_a_time_and_not_over_an_edit() {
    let folder = folder_with(&[]);
    let (book, deepen) =
        (folder.path().join("b.db"), ["book", "deepen", "b.db", "--nodes", "500", "--positions"]);
    let mut first = Process::start(folder.path(), &[&deepen[..], &["999999"]].concat());
    wait_until(|| book.metadata().is_ok_and(|file| file.len() > 0));
    run_in(folder.path(), &[&deepen[..], &["9"]].concat(), "").fails_with("another process");
    // An edit may fall in the instant of a save, so it is made until it has been noticed.
    wait_until(|| fs::write(&book, "mine").is_ok() && first.child.try_wait().unwrap().is_some());
    assert!(!first.child.wait().unwrap().success());
    assert_eq!(contents(folder.path()), [("b.db".to_owned(), b"mine".to_vec())]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_being_replaced_has_no_name_for_a_kill_to_leave() {
    let folder = folder_with(&[]);
    let look = |file: &mut dyn std::io::Write| -> Result<(), taishi_output::Error> {
        assert_eq!(contents(folder.path()), []);
        Ok(file.write_all(b"whole")?)
    };
    taishi_output::replace(&folder.path().join("a"), look).unwrap();
    assert_eq!(contents(folder.path()), [("a".to_owned(), b"whole".to_vec())]);
}

#[test]
fn of_two_runs_on_one_output_neither_loses_its_result() {
    use taishi_output::{Inputs, Sink};

    for old in [&[][..], &[("out.csv", "old")]] {
        let folder = folder_with(old);
        let path = folder.path().join("out.csv");
        let [first, second, twin] = ["first", "second", "first"].map(|result| {
            let mut sink = Sink::new(Some(&path), &Inputs::default()).unwrap();
            sink.write(result).unwrap();
            sink
        });
        first.finish(None).unwrap();
        let error = second.finish(None).unwrap_err().to_string();
        twin.finish(None).unwrap();
        let [(name, kept), (other_name, rescued)] = &contents(folder.path())[..] else {
            panic!("{error}")
        };
        assert_eq!(
            (&name[..], &kept[..], &rescued[..]),
            ("out.csv", &b"first"[..], &b"second"[..])
        );
        assert!(error.ends_with(other_name) && other_name.starts_with("taishi-"), "{error}");
    }
}

#[test]
fn a_name_as_long_as_the_system_allows_is_written_and_keeps_its_permissions() {
    let name = "n".repeat(251) + ".usi";
    let folder = folder_with(&[(&name, "old")]);
    let path = folder.path().join(&name);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    run_in(folder.path(), &["convert", "startpos", "--out", &name], "").ok();
    assert_eq!(contents(folder.path()), [(name, b"position startpos\n".to_vec())]);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
