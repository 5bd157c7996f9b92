//! `taishi selfplay`, `taishi train` and `taishi teacher`.

use std::fs;
use std::path::{Path, PathBuf};

use taishi_nnue::Weights;
use taishi_record::Reader;
use tempfile::TempDir;

use crate::support::{Process, Ran, command, data, field, run_in, script, wait_until};

/// A quick run of self-play. Its games are written in order, as it has one thread.
const SELFPLAY: &str = "selfplay --games 120 --nodes 60 --network handwritten --threads 1";
/// A quick run of the trainer.
const TRAIN: &str = "train --width 32 --threads 2";

/// A temporary folder to run commands in. A command's arguments are separated by spaces.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Copies a file of `tests/data` into the folder.
    fn add(&self, name: &str, fixture: &str) {
        fs::copy(data(fixture), self.path(name)).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn network(&self, name: &str) -> Weights {
        Weights::from_bytes(&self.read(name)).unwrap()
    }

    fn run(&self, command: &str) -> Ran {
        run_in(self.0.path(), &command.split_whitespace().collect::<Vec<_>>(), "")
    }

    /// Starts a command, which is killed when it is dropped.
    fn start(&self, command: &str) -> Process {
        Process::start(self.0.path(), &command.split_whitespace().collect::<Vec<_>>())
    }
}

#[test]
fn killed_self_play_carries_on_to_the_same_file_and_shards_add_up() {
    let folder = Folder::new();
    let player = folder.start(&format!("{SELFPLAY} --out killed"));
    wait_until(|| fs::metadata(folder.path("killed")).is_ok_and(|file| file.len() > 5000));
    drop(player);
    for output in ["killed", "whole", "parts --shard 1/2", "parts --shard 2/2"] {
        folder.run(&format!("{SELFPLAY} --out {output}")).ok();
    }
    assert_eq!(folder.read("killed"), folder.read("whole"));
    assert_eq!(folder.read("parts").len(), folder.read("whole").len());
    assert!(folder.run(&format!("{SELFPLAY} --out parts")).ok().contains("\n0 new positions"));
}

#[test]
fn training_learns_and_resumes_to_the_same_network() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --out games")).ok();
    let settings = "--epochs 40 --memory 1";
    let log = folder.run(&format!("{TRAIN} games {settings} --out whole")).ok();
    let losses: Vec<f64> = log
        .lines()
        .filter(|line| line.starts_with("epoch"))
        .map(|line| field(line, "loss").trim_end_matches(',').parse().unwrap())
        .collect();
    assert!(losses[39] < 0.7 * losses[0] && log.contains("held-out loss 0."), "{log}");

    let resumable = format!("{TRAIN} games {settings} --out resumed --checkpoint state");
    let mut trainer = folder.start(&resumable);
    trainer.until("epoch 2/");
    drop(trainer);
    let without_settings = "train games --memory 1 --out resumed --checkpoint state";
    assert!(folder.run(without_settings).ok().contains("Resuming after epoch"));
    assert_eq!(folder.read("resumed"), folder.read("whole"));

    folder.add("more-games", "v1/games.bin");
    for (change, cause) in [
        ("--seed 2", "the seed was 1 and is now 2"),
        ("--hindsight 0.5", "the hindsight was 0.7 and is now 0.5"),
        ("--damping 8", "the damping was 0 and is now 8"),
        ("--init whole", "the first network was none"),
        ("more-games", "the data was"),
    ] {
        folder.run(&format!("{resumable} {change}")).fails_with(cause);
    }
    folder
        .run(&format!("{without_settings} --width 64"))
        .fails_with("the width was 32 and is now 64");
    folder.run(&format!("{without_settings} --epochs 39")).fails_with("it has had 40 epochs");

    let longer = format!("{TRAIN} games --epochs 41 --out longer --checkpoint state");
    assert!(folder.run(&longer).ok().contains("Resuming after epoch 40"));
    folder.run("train whole --out x").fails_with("whole: it is not a file of Taishi's self-play");
    folder.run("train games --hindsight 2 --out x").fails_with("--hindsight must be from 0 to 1");
}

#[test]
fn games_branch_off_stored_ones_and_training_does_not_depend_on_the_threads() {
    let folder = Folder::new();
    folder.add("stored", "v1/games.bin");
    folder.run(&format!("{SELFPLAY} --out games --starts stored")).ok();
    let games = folder.run("convert games --to usi").ok();
    assert!(games.lines().all(|game| game.starts_with("position sfen")));

    folder.run("train games --width 96 --epochs 2 --threads 1 --out one").ok();
    folder.run("train games --width 96 --epochs 2 --threads 3 --out three").ok();
    assert!(folder.read("one") == folder.read("three"));
}

#[test]
fn games_checkpoints_and_networks_of_every_format_version_still_open() {
    for (version, positions, score) in [("v1", 742, -782), ("v2", 246, -788)] {
        let folder = Folder::new();
        folder.add("games", &format!("{version}/games.bin"));
        folder.add("state", &format!("{version}/checkpoint.bin"));
        folder.add("released", &format!("{version}/network.nnue"));
        let log =
            folder.run(&format!("{TRAIN} games --epochs 1 --checkpoint state --out new")).ok();
        assert!(log.starts_with(&format!("{positions} positions to train on")), "{log}");
        assert!(folder.read("new") == folder.read("released"));

        let load = format!("setoption name EvalFile value {}", folder.path("released").display());
        let said = script(format!("{load}\nposition startpos moves 7g7f 3c3d 8h2b+\neval"));
        assert_eq!(said, [format!("info string eval cp {score}")]);
    }
}

#[test]
fn a_released_checkpoint_carries_on_with_the_settings_of_its_time() {
    for version in ["v1", "v2"] {
        let folder = Folder::new();
        folder.add("games", &format!("{version}/games.bin"));
        folder.add("state", &format!("{version}/checkpoint.bin"));
        let log = folder.run("train games --checkpoint state --out network").ok();
        assert!(log.contains("epoch 8/8"));
    }
}

#[test]
fn a_network_of_every_version_is_written_as_it_was_read() {
    for version in ["v1", "v2", "v3"] {
        let bytes = fs::read(data(version).join("network.nnue")).unwrap();
        assert!(Weights::from_bytes(&bytes).unwrap().to_bytes() == bytes);
    }
}

#[test]
fn training_keeps_a_part_of_the_first_network() {
    let folder = Folder::new();
    folder.add("games", "v1/games.bin");
    folder.add("first", "v2/network.nnue");
    let refine = format!("{TRAIN} games --init first --learning-rate 0.1");
    let log = folder.run(&format!("{refine} --out mixed")).ok();
    assert!(log.contains("epoch 2/2"), "{log}");
    folder.run(&format!("{refine} --out unmixed --keep 0")).ok();

    let first = folder.network("first").hidden;
    let mixed = folder.network("mixed").hidden;
    let unmixed = folder.network("unmixed").hidden;
    assert!(mixed != unmixed);
    // By default, mixed = 0.4 × first + 0.6 × unmixed, but for rounding.
    for ((first, unmixed), mixed) in first.into_iter().zip(unmixed).zip(mixed) {
        assert!((4 * first + 6 * unmixed - 10 * mixed).abs() <= 8, "{first} {unmixed} {mixed}");
    }
}

/// The nodes that a search to a fixed depth takes with a network.
fn nodes_with(network: &Path) -> String {
    let lines = script(format!("setoption name EvalFile value {}\ngo depth 8", network.display()));
    field(lines.iter().rfind(|line| line.contains(" nodes ")).unwrap(), "nodes").to_owned()
}

#[test]
fn a_new_policy_changes_the_search_but_not_the_evaluation_and_outlasts_later_training() {
    let folder = Folder::new();
    folder.add("games", "v1/games.bin");
    folder.add("oldest", "v1/network.nnue");
    folder.add("old", "v2/network.nnue");
    let log = folder.run("train games --policy --init old --out guided").ok();
    assert!(log.contains("epoch 1/1"), "{log}");
    let guided = folder.network("guided");
    assert!(Weights { policy: Vec::new(), ..guided.clone() } == folder.network("old"));
    let old_nodes = nodes_with(&folder.path("old"));
    assert_ne!(old_nodes, nodes_with(&folder.path("guided")));
    assert_ne!(old_nodes, nodes_with(&data("v3/network.nnue")));

    folder.run("train games --init guided --learning-rate 0.1 --out later").ok();
    let later = folder.network("later");
    assert!(later.policy == guided.policy && later != guided);

    folder.run("train games --policy --out built-in").ok();
    let before = Weights::from_bytes(taishi_nnue::BUILT_IN).unwrap();
    let after = folder.network("built-in");
    assert!(after.hidden == before.hidden && after.policy != before.policy);
    // A few games refine a policy, and leave most of it as it was.
    let kept = before.policy.iter().zip(&after.policy).filter(|(before, after)| before == after);
    assert!(2 * kept.count() > before.policy.len());

    folder
        .run("train games --policy --init oldest --out x")
        .fails_with("version 1 cannot hold a policy");
    folder.run("train games --policy --width 64 --out x").fails_with("--width");
}

/// The share of a file's scores that are beyond ±500.
fn share_of_wide_leads(games: &Path) -> f64 {
    let scores: Vec<i32> = Reader::new(fs::File::open(games).unwrap())
        .flat_map(|game| game.record.unwrap().plies)
        .filter_map(|ply| Some(ply.score?.centipawns))
        .collect();
    scores.iter().filter(|score| score.abs() > 500).count() as f64 / scores.len() as f64
}

#[test]
fn contested_games_spend_less_of_their_time_on_wide_leads() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --out plain")).ok();
    folder.run(&format!("{SELFPLAY} --out contested --contested")).ok();
    let plain = share_of_wide_leads(&folder.path("plain"));
    let contested = share_of_wide_leads(&folder.path("contested"));
    assert!(contested < 0.7 * plain, "{contested} against {plain}");
}

#[test]
fn self_play_with_other_settings_is_refused_unless_it_has_a_seed_of_its_own() {
    let folder = Folder::new();
    let play =
        |settings: &str| folder.run(&format!("selfplay --out games.bin --games 2 {settings}"));
    play("--nodes 20").ok();
    let before = folder.read("games.bin");
    for (settings, cause) in [
        ("--nodes 30", "nodes was 20 and is now 30"),
        ("--nodes 20 --rules bare-king", "the preset was standard"),
        ("--nodes 20 --network handwritten", "the network was"),
        ("--nodes 20 --contested", "contested"),
    ] {
        play(settings).fails_with(cause);
    }
    assert_eq!(folder.read("games.bin"), before);

    play("--nodes 30 --rules bare-king --seed 2").ok();
    let games = folder.run("convert games.bin --to usi").ok();
    let has_preset = games.lines().map(|game| game.ends_with("# Rules: bare-king"));
    assert_eq!(has_preset.collect::<Vec<_>>(), [false, false, true, true]);
}

#[test]
fn self_play_notices_tables_that_only_stand_in_for_those_of_its_preset() {
    let folder = Folder::new();
    folder.run("tables build tables KGvK --rules standard").ok();
    let play = "selfplay --games 1 --nodes 20 --rules fairy-stockfish";
    folder.run(&format!("{play} --out with --tables tables")).ok();
    folder.run(&format!("{play} --out with")).fails_with("the tables' checksum was");
    folder.run(&format!("{play} --out without")).ok();
    folder.run(&format!("{play} --out without --tables tables")).fails_with("checksum was none");
}

#[test]
fn self_play_of_version_3_opens_with_its_preset() {
    let games = run_in(&data(""), &["convert", "v3/games.bin", "--to", "usi"], "").ok();
    assert_eq!(games.matches("# Rules: bare-king").count(), 3);
}

#[test]
fn self_play_of_every_version_is_added_to() {
    for fixture in ["v1/games.bin", "v2/games.bin", "v3/games.bin", "v3/deep-games.bin"] {
        let folder = Folder::new();
        folder.add("games", fixture);
        let before = folder.run("convert games --to usi").ok();
        folder.run("selfplay --out games --games 1 --nodes 20 --seed 77").ok();
        let after = folder.run("convert games --to usi").ok();
        assert_eq!(after.strip_prefix(&before).unwrap().lines().count(), 1, "{fixture}");
    }
}

/// The fixture has two games, played with the former flags `--deep-nodes 200 --deep-one-in 4`.
#[test]
fn a_released_run_with_a_deep_search_is_finished_as_it_was_begun() {
    let folder = Folder::new();
    folder.add("deep", "v3/deep-games.bin");
    let play = "selfplay --games 3 --network handwritten --threads 1";
    let refusal = "other settings: the number of nodes was 40 and is now 50.";
    folder.run(&format!("{play} --out deep --nodes 50")).fails_with(refusal);

    let third_game = |file: &str| {
        folder.run(&format!("{play} --out {file} --nodes 40")).ok();
        let games = folder.run(&format!("convert {file} --to usi")).ok();
        games.lines().nth(2).unwrap().to_owned()
    };
    assert_ne!(third_game("deep"), third_game("plain"));
    assert!(folder.read("deep").starts_with(&fs::read(data("v3/deep-games.bin")).unwrap()));
}

/// The first field of each row of `taishi teacher samples`, which is its target.
fn targets_for_the_teacher(folder: &Folder, games: &str) -> Vec<u8> {
    let output = command(folder.0.path(), &["teacher", "samples", games]).output().unwrap().stdout;
    let end_of_heading = output.iter().position(|&byte| byte == b'\n').unwrap();
    let heading: serde_json::Value = serde_json::from_slice(&output[..end_of_heading]).unwrap();
    let bytes_of = |field: &serde_json::Value| {
        let count: u64 = field[2].as_array().unwrap().iter().map(|n| n.as_u64().unwrap()).product();
        count as usize * field[1].as_str().unwrap()[1..].parse::<usize>().unwrap()
    };
    let row_size = heading["fields"].as_array().unwrap().iter().map(bytes_of).sum();
    output[end_of_heading + 1..].chunks(row_size).flat_map(|row| &row[..4]).copied().collect()
}

#[test]
fn a_teacher_that_repeats_the_targets_teaches_what_the_games_do() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --out games")).ok();
    let targets = targets_for_the_teacher(&folder, "games");
    let rescore = |scores: &[u8]| {
        run_in(folder.0.path(), &["teacher", "rescore", "games", "--out", "taught"], scores)
    };
    rescore(&targets[4..]).fails_with("fewer than the games have");
    rescore(&[&targets, &targets[..4]].concat()).fails_with("more than the games have");
    rescore(&[&f32::NAN.to_ne_bytes(), &targets[4..]].concat()).fails_with("not a number");
    assert!(!folder.path("taught").exists());

    rescore(&targets).ok();
    folder.run(&format!("{TRAIN} taught --out by-teacher")).ok();
    let same_targets = "--hindsight 0.95 --damping 8 --result-weight 0";
    folder.run(&format!("{TRAIN} games {same_targets} --out by-games")).ok();
    assert!(folder.read("by-teacher") == folder.read("by-games"));
    folder.run(&format!("{SELFPLAY} --out taught")).fails_with("the source of the scores");
}
