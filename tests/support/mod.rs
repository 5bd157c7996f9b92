//! Driving the real binary.
#![allow(dead_code, reason = "each test crate uses a part")]

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

pub const TAISHI: &str = env!("CARGO_BIN_EXE_taishi");
/// A suite of varied positions, as `data` finds it.
pub const PERFT: &str = "../../crates/taishi-core/tests/data/perft.txt";
pub const MATES: &str = "../../crates/taishi-search/tests/data/mates.txt";
/// A network that never changes, for tests whose answers would change with the built-in one.
pub const FROZEN_NETWORK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/frozen.nnue");
/// Only so that a fault fails a test and does not hang it.
const PATIENCE: Duration = Duration::from_secs(90);

pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// The fields of each case in a suite.
pub fn cases(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(data(name)).unwrap();
    let fields = |line: &str| line.split('|').map(|field| field.trim().to_owned()).collect();
    let cases: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).map(fields).collect();
    assert!(cases.len() > 10);
    cases
}

pub struct Ran {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.succeeded, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails_with(self, cause: &str) -> String {
        assert!(
            !self.succeeded && self.stderr.contains(cause),
            "{cause} is not in: {}",
            self.stderr
        );
        self.stdout
    }
}

pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(TAISHI);
    command.current_dir(folder).args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_in(folder: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let mut child = command(folder, arguments).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let input = input.as_ref().to_vec();
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!stderr.contains("panicked"), "{stderr}");
    Ran { succeeded: output.status.success(), stdout, stderr }
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    run_in(&data(""), arguments, input)
}

/// What the engine answers to a piped script.
pub fn script(input: impl AsRef<[u8]>) -> Vec<String> {
    run(&[], input).ok().lines().map(str::to_owned).collect()
}

pub fn starting_with<'a>(lines: &'a [String], start: &str) -> Vec<&'a str> {
    lines.iter().filter_map(|line| line.strip_prefix(start)).collect()
}

/// The word that follows `key`.
#[track_caller]
pub fn field<'a>(line: &'a str, key: &str) -> &'a str {
    line.split(' ')
        .skip_while(|&word| word != key)
        .nth(1)
        .unwrap_or_else(|| panic!("no {key} in {line}"))
}

pub fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A running `taishi`, which is killed when dropped.
pub struct Process {
    pub child: Child,
    lines: Receiver<String>,
}

impl Process {
    pub fn start(folder: &Path, arguments: &[&str]) -> Self {
        let mut child = command(folder, arguments).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    pub fn engine(commands: &str) -> Self {
        let mut engine = Self::start(&data(""), &[]);
        engine.send(commands);
        engine
    }

    pub fn send(&mut self, commands: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{commands}\n").as_bytes()).unwrap();
    }

    /// The lines up to and including one that starts like this.
    #[track_caller]
    pub fn until(&mut self, start: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(start)) {
            lines.push(
                self.lines
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("no '{start}' after {lines:?}")),
            );
        }
        lines
    }

    /// Sends commands, and gives the next line that starts like this.
    #[track_caller]
    pub fn ask(&mut self, commands: &str, start: &str) -> String {
        self.send(commands);
        self.until(start).pop().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
