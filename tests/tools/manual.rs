//! Keeps the docs true: their examples run, and their links lead somewhere. `.ci/python` runs those for Python.

use std::fs;
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{TAISHI, data};

/// Each page of a folder of the project, with its text.
fn pages(folder: &str) -> Vec<(PathBuf, String)> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The programs of others that examples use. Only CI must have them.
const TOOLS: [&str; 7] = ["jq", "python3", "sjaakii", "parallel", "curl", "xboard -", "xvfb-run"];

#[test]
fn the_manuals_examples_work() {
    let examples: usize = pages("docs/manual").iter().map(|(_, page)| run_examples(page)).sum();
    assert!(examples >= 20);
}

#[test]
fn the_manual_shows_no_command_outside_an_example() {
    for (path, page) in pages("docs/manual") {
        let prose = page.split("```").step_by(2).flat_map(str::lines);
        assert_eq!(prose.filter(|line| line.starts_with("    ")).count(), 0, "{}", path.display());
    }
}

/// A program that stays open until its user closes it.
struct Open(Child);

impl Drop for Open {
    fn drop(&mut self) {
        let _ = Command::new("kill").args(["--", &format!("-{}", self.0.id())]).status();
        let _ = self.0.wait();
    }
}

/// A shell in a folder that is also its home, as the first task of a Slurm array, with no browser.
fn shell(folder: &Path, commands: &str) -> Command {
    let binaries = Path::new(TAISHI).parent().unwrap().display();
    let path =
        format!("{}:{binaries}:{}:/usr/games", folder.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-euo", "pipefail", "-c", commands]).current_dir(folder).process_group(0);
    shell.env("PATH", path).env("HOME", folder).stdin(Stdio::null());
    shell.env("SLURM_ARRAY_TASK_ID", "1").env("SLURM_CPUS_PER_TASK", "1");
    shell
}

/// Runs a page's shell blocks, in order and in one folder, and counts them.
fn run_examples(page: &str) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let mut open = Vec::new();
    fs::copy(data("xboard-game.pgn"), folder.join("game.pgn")).unwrap();
    fs::copy(data("faults/library.json"), folder.join("taishi-library-2027-01-03.json")).unwrap();
    std::os::unix::fs::symlink("/bin/true", folder.join("xdg-open")).unwrap();
    let blocks: Vec<_> = page.split("```sh\n").skip(1).collect();
    for block in &blocks {
        let (commands, rest) = block.split_once("```\n").unwrap();
        let commands = commands.replace("xboard -fcp", "xvfb-run -a xboard -fcp");
        let has = |tool: &str| {
            shell(folder, &format!("command -v {}", tool.trim_end_matches(" -")))
                .output()
                .unwrap()
                .status
                .success()
        };
        let is_ours_to_serve =
            cfg!(target_os = "linux") && TcpListener::bind("127.0.0.1:8199").is_ok();
        if TOOLS.iter().any(|tool| commands.contains(tool) && !has(tool))
            || (page.contains("```sh\ntaishi serve") && open.is_empty() && !is_ours_to_serve)
        {
            assert!(std::env::var_os("CI").is_none(), "CI must be able to run {commands}");
            eprintln!("skipped, as this machine lacks what it needs: {commands}");
        } else if commands.contains("xvfb-run") || commands.contains("taishi serve") {
            let mut program = Open(shell(folder, &commands).stdout(Stdio::null()).spawn().unwrap());
            std::thread::sleep(Duration::from_secs(3));
            assert_eq!(program.0.try_wait().unwrap(), None, "{commands}");
            open.push(program);
        } else {
            let output = shell(folder, &commands).output().unwrap();
            assert!(
                output.status.success(),
                "{commands}\n{}",
                String::from_utf8_lossy(&output.stderr)
            );
            // A block of text straight after an example is what it prints.
            if let Some(shown) = rest.strip_prefix("\n```text\n") {
                assert_eq!(
                    String::from_utf8_lossy(&output.stdout),
                    shown.split("```").next().unwrap()
                );
            }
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
fn every_xboard_command_in_the_manual_turns_off_the_fifty_move_rule_for_that_run_alone() {
    let pages = [include_str!("../../README.md"), include_str!("../../docs/manual/front-ends.md")];
    let text = pages.concat().replace("\\\n", "");
    let commands: Vec<_> = text.lines().filter(|line| line.contains("xboard -fcp")).collect();
    assert!(commands.len() >= 4);
    for command in commands {
        assert!(command.contains("-ruleMoves 0 -saveSettingsOnExit false"), "{command}");
    }
}
