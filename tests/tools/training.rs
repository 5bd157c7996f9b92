use std::fs;
use std::path::Path;

use taishi_nnue::Weights;
use taishi_record::Reader;

use crate::support::{Process, data, field, run_in, script, wait_until};

fn selfplay<'a>(out: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [
        &[
            "selfplay",
            "--games",
            "120",
            "--nodes",
            "60",
            "--network",
            "handwritten",
            "--threads",
            "1",
            "--out",
            out,
        ],
        more,
    ]
    .concat()
}

fn train(folder: &Path, more: &[&str]) -> String {
    run_in(folder, &[&["train", "--width", "32", "--threads", "2"], more].concat(), "").ok()
}

#[test]
fn killed_self_play_carries_on_to_the_same_file_and_shards_add_up() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read(folder.path().join(name)).unwrap_or_default();
    let player = Process::start(folder.path(), &selfplay("killed", &[]));
    wait_until(|| read("killed").len() > 5000);
    drop(player);
    for arguments in [
        selfplay("killed", &[]),
        selfplay("whole", &[]),
        selfplay("parts", &["--shard", "1/2"]),
        selfplay("parts", &["--shard", "2/2"]),
    ] {
        run_in(folder.path(), &arguments, "").ok();
    }
    assert_eq!(read("killed"), read("whole"));
    assert_eq!(read("parts").len(), read("whole").len());
    assert!(run_in(folder.path(), &selfplay("parts", &[]), "").ok().contains("\n0 new positions"));
}

#[test]
fn training_learns_and_resumes_to_the_same_network() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), &selfplay("games", &[]), "").ok();
    let settings = ["games", "--epochs", "40", "--memory", "1"];
    let log = train(folder.path(), &[&settings[..], &["--out", "whole"]].concat());
    let losses: Vec<f64> = log
        .lines()
        .filter(|line| line.starts_with("epoch"))
        .map(|line| field(line, "loss").trim_end_matches(',').parse().unwrap())
        .collect();
    assert!(losses[39] < 0.7 * losses[0] && log.contains("held-out loss 0."), "{log}");

    let resumable = [&settings[..], &["--out", "resumed", "--checkpoint", "state"]].concat();
    let mut trainer = Process::start(
        folder.path(),
        &[&["train", "--width", "32", "--threads", "2"], &resumable[..]].concat(),
    );
    trainer.until("epoch 2/");
    drop(trainer);
    let bare = ["train", "games", "--memory", "1", "--out", "resumed", "--checkpoint", "state"];
    assert!(run_in(folder.path(), &bare, "").ok().contains("Resuming after epoch"));
    assert_eq!(
        fs::read(folder.path().join("resumed")).unwrap(),
        fs::read(folder.path().join("whole")).unwrap()
    );
    for (more, cause) in [
        (&["--seed", "2"][..], "the seed was 1 and is now 2"),
        (&["--hindsight", "0.5"], "the hindsight was 0.7 and is now 0.5"),
        (&["--damping", "8"], "the damping was 0 and is now 8"),
        (&["--init", "whole"], "the first network was none"),
        (&[data("v1/games.bin").to_str().unwrap()], "the data was"),
    ] {
        let arguments = [&["train", "--width", "32"], more, &resumable].concat();
        run_in(folder.path(), &arguments, "").fails_with(cause);
    }
    let longer = ["games", "--epochs", "41", "--out", "longer", "--checkpoint", "state"];
    assert!(train(folder.path(), &longer).contains("Resuming after epoch 40"));
    run_in(folder.path(), &["train", "whole", "--out", "x"], "")
        .fails_with("whole: it is not a file of Taishi's self-play");
}

#[test]
fn games_branch_off_stored_ones_and_training_does_not_depend_on_the_threads() {
    let (folder, stored) = (tempfile::tempdir().unwrap(), data("v1/games.bin"));
    run_in(
        folder.path(),
        &selfplay("games", &["--deep-nodes", "200", "--starts", stored.to_str().unwrap()]),
        "",
    )
    .ok();
    let games = run_in(folder.path(), &["convert", "games", "--to", "usi"], "").ok();
    assert!(games.lines().all(|game| game.starts_with("position sfen")));
    let [one, three] = ["1", "3"].map(|threads| {
        run_in(
            folder.path(),
            &[
                "train",
                "games",
                "--width",
                "96",
                "--epochs",
                "2",
                "--threads",
                threads,
                "--out",
                threads,
            ],
            "",
        )
        .ok();
        fs::read(folder.path().join(threads)).unwrap()
    });
    assert!(one == three);
}

#[test]
fn games_checkpoints_and_networks_of_every_format_version_still_open() {
    for (version, positions, score) in [("v1", 742, -782), ("v2", 246, -788)] {
        let folder = tempfile::tempdir().unwrap();
        let [games, checkpoint, network] = ["games.bin", "checkpoint.bin", "network.nnue"]
            .map(|name| data(version).join(name).display().to_string());
        let log = train(
            folder.path(),
            &[&games, "--epochs", "1", "--checkpoint", &checkpoint, "--out", "network"],
        );
        assert!(log.starts_with(&format!("{positions} positions to train on")), "{log}");
        assert!(fs::read(folder.path().join("network")).unwrap() == fs::read(&network).unwrap());
        let commands = "position startpos moves 7g7f 3c3d 8h2b+\neval";
        assert_eq!(
            script(format!("setoption name EvalFile value {network}\n{commands}")),
            [format!("info string eval cp {score}")]
        );
    }
}

#[test]
fn a_released_checkpoint_carries_on_with_the_settings_of_its_time() {
    for version in ["v1", "v2"] {
        let folder = tempfile::tempdir().unwrap();
        fs::copy(data(version).join("checkpoint.bin"), folder.path().join("state")).unwrap();
        let games = data(version).join("games.bin").display().to_string();
        let arguments = ["train", &games, "--checkpoint", "state", "--out", "network"];
        assert!(run_in(folder.path(), &arguments, "").ok().contains("epoch 8/8"));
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
    let folder = tempfile::tempdir().unwrap();
    let [games, first] = ["v1/games.bin", "v2/network.nnue"].map(data);
    let hidden = |path: &Path| Weights::from_bytes(&fs::read(path).unwrap()).unwrap().hidden;
    let [usual, none] = [&[][..], &["--keep", "0"]].map(|more| {
        let files = [games.to_str().unwrap(), "--init", first.to_str().unwrap(), "--out", "new"];
        train(folder.path(), &[&files[..], &["--learning-rate", "0.1"], more].concat());
        hidden(&folder.path().join("new"))
    });
    assert!(usual != none);
    for ((first, none), usual) in hidden(&first).into_iter().zip(none).zip(usual) {
        assert!((4 * first + 6 * none - 10 * usual).abs() <= 8, "{first} {none} {usual}");
    }
}

#[test]
fn a_new_policy_changes_the_search_but_not_the_evaluation_and_outlasts_later_training() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let read = |name| Weights::from_bytes(&fs::read(path(name)).unwrap()).unwrap();
    let run = |line: &str| run_in(folder.path(), &line.split(' ').collect::<Vec<_>>(), "");
    for (name, fixture) in
        [("games", "v1/games.bin"), ("oldest", "v1/network.nnue"), ("old", "v2/network.nnue")]
    {
        fs::copy(data(fixture), path(name)).unwrap();
    }
    run("train games --policy --init old --out guided").ok();
    assert!(Weights { policy: Vec::new(), ..read("guided") } == read("old"));
    let [old, guided, released] =
        [path("old"), path("guided"), data("v3/network.nnue")].map(|network| {
            let lines =
                script(format!("setoption name EvalFile value {}\ngo depth 8", network.display()));
            field(lines.iter().rfind(|line| line.contains(" nodes ")).unwrap(), "nodes").to_owned()
        });
    assert!(old != guided && old != released);

    run("train games --init guided --learning-rate 0.1 --out later").ok();
    assert!(read("later").policy == read("guided").policy && read("later") != read("guided"));
    run("train games --policy --out built-in").ok();
    let (before, after) = (Weights::from_bytes(taishi_nnue::BUILT_IN).unwrap(), read("built-in"));
    assert!(after.hidden == before.hidden && after.policy != before.policy);
    // A few games refine a policy, and leave most of it as it was.
    let kept = before.policy.iter().zip(&after.policy).filter(|(before, after)| before == after);
    assert!(2 * kept.count() > before.policy.len());
    run("train games --policy --init oldest --out x").fails_with("version 1 cannot hold a policy");
    run("train games --policy --width 64 --out x").fails_with("--width");
}

#[test]
fn contested_games_spend_less_of_their_time_on_wide_leads() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, contested] =
        [("plain", &[][..]), ("contested", &["--contested"])].map(|(name, more)| {
            run_in(folder.path(), &selfplay(name, more), "").ok();
            let path = folder.path().join(name);
            let scores: Vec<i32> = Reader::new(fs::File::open(&path).unwrap())
                .flat_map(|game| game.record.unwrap().plies)
                .filter_map(|ply| Some(ply.score?.centipawns))
                .collect();
            scores.iter().filter(|score| score.abs() > 500).count() as f64 / scores.len() as f64
        });
    assert!(contested < 0.7 * plain, "{contested} against {plain}");
}

#[test]
fn self_play_with_other_settings_is_refused_unless_it_has_a_seed_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.bin");
    let play = |more: &str| {
        let line = format!("selfplay --out games.bin --games 2 {more}");
        run_in(folder.path(), &line.split(' ').collect::<Vec<_>>(), "")
    };
    play("--nodes 20").ok();
    let before = fs::read(&path).unwrap();
    for (more, cause) in [
        ("--nodes 30", "nodes was 20 and is now 30"),
        ("--nodes 20 --rules bare-king", "the preset was standard"),
        ("--nodes 20 --network handwritten", "the network was"),
        ("--nodes 20 --contested", "contested"),
    ] {
        play(more).fails_with(cause);
    }
    assert_eq!(fs::read(&path).unwrap(), before);
    play("--nodes 30 --rules bare-king --seed 2").ok();
    let games = run_in(folder.path(), &["convert", "games.bin", "--to", "usi"], "").ok();
    let has_preset = games.lines().map(|game| game.ends_with("# Rules: bare-king"));
    assert_eq!(has_preset.collect::<Vec<_>>(), [false, false, true, true]);
}

#[test]
fn self_play_of_version_3_opens_with_its_preset() {
    let games = run_in(&data(""), &["convert", "v3/games.bin", "--to", "usi"], "").ok();
    assert_eq!(games.matches("# Rules: bare-king").count(), 3);
}
