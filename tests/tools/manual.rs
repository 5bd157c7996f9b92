//! Keeps the docs true: their examples run, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{TAISHI, data};

/// Each page of a folder of the project, with its text.
fn pages(folder: &str) -> Vec<(PathBuf, String)> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn the_manuals_examples_work() {
    let examples: usize = pages("docs/manual").iter().map(|(_, page)| run_examples(page)).sum();
    assert!(examples >= 12);
}

/// Runs a page's shell blocks, in order and in one folder, and counts them.
fn run_examples(page: &str) -> usize {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(data("xboard-game.pgn"), folder.path().join("game.pgn")).unwrap();
    let path = format!(
        "{}:{}",
        Path::new(TAISHI).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let blocks: Vec<_> = page.split("```sh\n").skip(1).collect();
    for block in &blocks {
        let (commands, rest) = block.split_once("```\n").unwrap();
        let is_missing = |tool: &&str| {
            commands.contains(tool) && Command::new(tool).arg("--version").output().is_err()
        };
        if let Some(tool) = ["jq", "python3"].into_iter().find(is_missing) {
            assert!(std::env::var_os("CI").is_none(), "CI must have {tool}");
            eprintln!("skipped an example, as {tool} is not installed");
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
        // A block of text straight after an example is what it prints.
        if let Some(shown) = rest.strip_prefix("\n```text\n") {
            assert_eq!(String::from_utf8_lossy(&output.stdout), shown.split("```").next().unwrap());
        }
    }
    blocks.len()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_of_it() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
    };
    for (path, page) in [".", "docs", "docs/manual", "docs/internals"].into_iter().flat_map(pages) {
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
            };
            assert!(target.exists() && (wanted.is_empty() || has_heading()), "{path:?}: {link}");
        }
    }
}

#[test]
fn every_xboard_command_in_the_manual_turns_off_the_fifty_move_rule() {
    let pages = [include_str!("../../README.md"), include_str!("../../docs/manual/front-ends.md")];
    let text = pages.concat().replace("\\\n", "");
    let commands: Vec<_> = text.lines().filter(|line| line.contains("xboard -fcp")).collect();
    assert!(
        commands.len() >= 4 && commands.iter().all(|line| line.contains("-ruleMoves 0")),
        "{commands:?}"
    );
}
