//! Runs the shell blocks of `docs/recipes.md`, in order, in one folder.

use std::path::Path;
use std::process::Command;

use crate::support::{TAISHI, data};

#[test]
fn the_recipes_work() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(data("xboard-game.pgn"), folder.path().join("game.pgn")).unwrap();
    let path = format!(
        "{}:{}",
        Path::new(TAISHI).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let blocks: Vec<_> = include_str!("../../docs/recipes.md").split("```sh\n").skip(1).collect();
    assert!(blocks.len() >= 6);
    for block in blocks {
        let (commands, rest) = block.split_once("```\n").unwrap();
        let is_missing = |tool: &&str| {
            commands.contains(tool) && Command::new(tool).arg("--version").output().is_err()
        };
        if let Some(tool) = ["jq", "python3"].into_iter().find(is_missing) {
            assert!(std::env::var_os("CI").is_none(), "CI must have {tool}");
            eprintln!("skipped a recipe, as {tool} is not installed");
            continue;
        }
        let mut shell = Command::new("bash");
        let output = shell
            .args(["-euo", "pipefail", "-c", commands])
            .current_dir(&folder)
            .env("PATH", &path)
            .output()
            .unwrap();
        assert!(output.status.success(), "{commands}\n{}", String::from_utf8_lossy(&output.stderr));
        // A block of text straight after a recipe is what it prints.
        if let Some(shown) = rest.strip_prefix("\n```text\n") {
            assert_eq!(String::from_utf8_lossy(&output.stdout), shown.split("```").next().unwrap());
        }
    }
}

#[test]
fn every_xboard_command_in_the_manual_turns_off_the_fifty_move_rule() {
    let pages = [include_str!("../../README.md"), include_str!("../../docs/front-ends.md")];
    let text = pages.concat().replace("\\\n", "");
    let commands: Vec<_> = text.lines().filter(|line| line.contains("xboard -fcp")).collect();
    assert!(
        commands.len() >= 4 && commands.iter().all(|line| line.contains("-ruleMoves 0")),
        "{commands:?}"
    );
}
