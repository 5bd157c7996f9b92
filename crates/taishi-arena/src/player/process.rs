//! An engine's process, which may misbehave in any way, and must not outlive us.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::contract::{Fault, quote};
use super::guard::Guard;
use crate::EngineSpec;

/// More output than this, in answer to one request or in one line, is a flood.
const MAX_OUTPUT: usize = 16 << 20;
const MAX_LINE: u64 = 1 << 20;
/// The report of a crash has so many of the last lines of standard error.
const LAST_WORDS: usize = 5;
const TIME_TO_QUIT: Duration = Duration::from_millis(300);

/// What a protocol makes of a line.
pub(super) enum Heard {
    /// The thinker is waiting for lines like this.
    Message,
    /// The engine's move. It comes with the last thought before it, as any later one is about another position.
    Move,
    /// The engine's latest thoughts. Only the last is wanted, so the thinker is not woken.
    Thought,
    /// The reply that the engine is pondering on.
    Hint,
    Noise,
}

/// What the reading thread shares with the thinker.
#[derive(Default)]
struct Inbox {
    bytes_since_request: usize,
    /// Standard error is no answer, so a flood there only stops being logged.
    error_bytes_since_request: usize,
    last_words: VecDeque<String>,
    thought: String,
    hint: String,
    log: Option<File>,
}

impl Inbox {
    fn log(&mut self, started: Instant, direction: char, text: &str) {
        if let Some(file) = &mut self.log {
            let seconds = started.elapsed().as_secs_f64();
            let lines: Vec<_> =
                text.lines().map(|line| format!("{seconds:10.4} {direction} {line}\n")).collect();
            // A full disk will show when the game is recorded.
            let _ = file.write_all(lines.concat().as_bytes());
        }
    }
}

/// A line that the thinker is waiting for.
pub(super) struct Message {
    pub(super) line: String,
    pub(super) arrived: Instant,
    /// With a move, the last thought since the move before it.
    pub(super) thought: String,
}

type Arrival = Result<Message, Fault>;

pub(super) struct Process {
    child: Child,
    guard: Option<Guard>,
    /// Feeds a writing thread, so that an engine that stops reading cannot block us.
    input: Sender<String>,
    output: Receiver<Arrival>,
    inbox: Arc<Mutex<Inbox>>,
    started: Instant,
}

fn lock(inbox: &Mutex<Inbox>) -> MutexGuard<'_, Inbox> {
    inbox.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An engine is sought first in its own folder. `taishi` means this very program, installed or not.
/// Debian keeps engines in a folder that the path of root, and so of a container, leaves out.
fn program(name: &str, folder: Option<&str>) -> Result<PathBuf> {
    // The folder is not given as a list to search, since that would be split at any colon in its name.
    let within = |folder: &Path| which::which(folder.join(name)).ok();
    let own = folder.map(std::path::absolute).transpose()?.and_then(|folder| within(&folder));
    if own.is_none() && name == "taishi" {
        return Ok(std::env::current_exe()?);
    }
    let found = own.or_else(|| which::which(name).ok()).or_else(|| within(Path::new("/usr/games")));
    // If there is none, starting it tells why.
    Ok(found.unwrap_or_else(|| name.into()))
}

impl Process {
    pub(super) fn spawn(
        spec: &EngineSpec,
        log: Option<File>,
        classify: fn(&str) -> Heard,
    ) -> Result<Self> {
        let mut command = Command::new(program(&spec.cmd, spec.dir.as_deref())?);
        command
            .args(&spec.args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        spec.dir.iter().for_each(|dir| _ = command.current_dir(dir));
        let (mut child, guard) =
            Guard::spawn(&mut command).with_context(|| format!("cannot run '{}'", spec.cmd))?;

        let (sender, output) = sync_channel(256);
        let (inbox, started) =
            (Arc::new(Mutex::new(Inbox { log, ..Inbox::default() })), Instant::now());
        let (stdout, shared) = (child.stdout.take().context("no pipe")?, Arc::clone(&inbox));
        let (mut stdin, (input, requests)) =
            (child.stdin.take().context("no pipe")?, channel::<String>());
        let (stderr, overheard) = (child.stderr.take().context("no pipe")?, Arc::clone(&inbox));
        let process = Self { child, guard: Some(guard), input, output, inbox, started };
        std::thread::Builder::new()
            .spawn(move || requests.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        std::thread::Builder::new()
            .spawn(move || listen(stdout, &shared, started, classify, &sender))?;
        std::thread::Builder::new().spawn(move || overhear(stderr, &overheard, started))?;
        Ok(process)
    }

    /// Sends one or more lines, and says when.
    pub(super) fn send(&mut self, lines: &str) -> Instant {
        let mut inbox = lock(&self.inbox);
        (inbox.bytes_since_request, inbox.error_bytes_since_request) = (0, 0);
        inbox.log(self.started, '>', lines);
        drop(inbox);
        let sent = Instant::now();
        // A failure means that the engine has gone, which its output will tell.
        let _ = self.input.send(format!("{lines}\n"));
        sent
    }

    pub(super) fn receive(&mut self, deadline: Instant) -> Arrival {
        match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(Ok(message)) if message.arrived > deadline => Err(Fault::Silence),
            Ok(arrival) => arrival,
            Err(RecvTimeoutError::Timeout) => Err(Fault::Silence),
            Err(RecvTimeoutError::Disconnected) => {
                // If a signal is ending us all, we must go before this is recorded as a loss.
                std::thread::sleep(Duration::from_millis(100));
                let status = self.child.try_wait().ok().flatten();
                let end = status.map_or("it closed its output".into(), |status| {
                    format!("it ended with {status}")
                });
                let words = lock(&self.inbox).last_words.make_contiguous().join(" | ");
                Err(Fault::Crash(if words.is_empty() {
                    end
                } else {
                    format!("{end}. Its standard error ends: {words}")
                }))
            }
        }
    }

    /// The last hint and the last thought since the engine's move.
    pub(super) fn musings(&self) -> (String, String) {
        let inbox = lock(&self.inbox);
        (inbox.hint.clone(), inbox.thought.clone())
    }

    /// For when the thoughts so far are not about the position that the engine is to move in.
    pub(super) fn forget_thought(&self) {
        lock(&self.inbox).thought.clear();
    }

    /// Asks the engine to end, and gives it a moment to.
    pub(super) fn quit(mut self) {
        let deadline = self.send("quit") + TIME_TO_QUIT;
        while Instant::now() < deadline && self.output.recv_timeout(TIME_TO_QUIT).is_ok() {}
    }
}

/// A line that reaches [`MAX_LINE`] is cut there.
fn lines(stream: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut stream = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let length = stream.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes).ok()?;
        (length > 0).then_some(bytes)
    })
}

fn listen(
    stdout: impl Read,
    inbox: &Mutex<Inbox>,
    started: Instant,
    classify: fn(&str) -> Heard,
    sender: &SyncSender<Arrival>,
) {
    for bytes in lines(stdout) {
        let (arrived, text) = (Instant::now(), String::from_utf8_lossy(&bytes));
        let line = text.trim();
        let mut inbox = lock(inbox);
        // Each line counts for at least this much, so that a flood of short ones is caught as soon.
        inbox.bytes_since_request += bytes.len().max(64);
        if inbox.bytes_since_request > MAX_OUTPUT || bytes.len() as u64 == MAX_LINE {
            drop(inbox);
            return drop(sender.send(Err(Fault::Flood)));
        }
        inbox.log(started, '<', line);
        let thought = match classify(line) {
            Heard::Message => String::new(),
            Heard::Move => {
                inbox.hint.clear();
                std::mem::take(&mut inbox.thought)
            }
            Heard::Thought => {
                line.clone_into(&mut inbox.thought);
                continue;
            }
            Heard::Hint => {
                line.clone_into(&mut inbox.hint);
                continue;
            }
            Heard::Noise => continue,
        };
        drop(inbox);
        if sender.send(Ok(Message { line: line.to_owned(), arrived, thought })).is_err() {
            return;
        }
    }
}

fn overhear(stderr: impl Read, inbox: &Mutex<Inbox>, started: Instant) {
    for bytes in lines(stderr) {
        let (text, mut inbox) = (String::from_utf8_lossy(&bytes), lock(inbox));
        inbox.error_bytes_since_request += bytes.len().max(64);
        if inbox.error_bytes_since_request <= MAX_OUTPUT {
            inbox.log(started, '!', &text);
        }
        inbox.last_words.extend(Some(quote(text.trim())).filter(|line| !line.is_empty()));
        if inbox.last_words.len() > LAST_WORDS {
            inbox.last_words.pop_front();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        // Until it is waited for, its id cannot pass to another process for the guard to kill.
        drop(self.guard.take());
        let _ = self.child.wait();
    }
}
