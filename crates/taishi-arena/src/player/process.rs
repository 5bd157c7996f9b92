//! An engine's process, which may misbehave in any way, and must not outlive us.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::contract::{Fault, StartError, quote};
use super::guard::Guard;
use crate::EngineSpec;
use crate::spec::THIS_PROGRAM;

/// More output than this, in answer to one request or in one line, is a flood.
const MAX_OUTPUT: usize = 16 << 20;
const MAX_LINE: u64 = 1 << 20;
/// Each line counts for at least this many bytes, so that a flood of short lines is caught just as
/// quickly.
const MIN_LINE_COST: usize = 64;
/// The reading thread waits when this many messages are unread.
const MAX_UNREAD_MESSAGES: usize = 256;
/// The report of a crash has this many of the last lines of standard error.
const LAST_WORDS: usize = 5;
const TIME_TO_QUIT: Duration = Duration::from_millis(300);

/// How a protocol classifies a line of the engine's output.
pub(super) enum Heard {
    /// The referee is waiting for lines like this.
    Message,
    /// The engine's move. The last thought before the move is attached to it, since any later
    /// thought is about another position.
    Move,
    /// A *thought*: a line of search output with a score. Only the latest thought is needed, so the
    /// referee is not woken.
    Thought,
    /// The reply that the engine is pondering on.
    Hint,
    Noise,
}

/// What the reading threads share with the referee's thread.
#[derive(Default)]
struct Inbox {
    bytes_since_request: usize,
    /// The bytes of standard error since the last request. A flood there is not a fault, and only
    /// stops being logged.
    error_bytes_since_request: usize,
    last_words: VecDeque<String>,
    thought: String,
    hint: String,
    log: Option<File>,
}

impl Inbox {
    /// Logs lines with the time and a mark: `>` for input, `<` for output and `!` for standard error.
    fn log(&mut self, started: Instant, direction: char, text: &str) {
        if let Some(file) = &mut self.log {
            let seconds = started.elapsed().as_secs_f64();
            let lines: Vec<_> =
                text.lines().map(|line| format!("{seconds:10.4} {direction} {line}\n")).collect();
            // The error is ignored, because a full disk will be reported when the game is recorded.
            let _ = file.write_all(lines.concat().as_bytes());
        }
    }
}

/// A line that the referee is waiting for.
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

/// Finds an engine's program. The engine's own folder is searched first. Otherwise `taishi` means
/// the running program, installed or not. The `PATH` comes next, and `/usr/games` last: Debian
/// installs engines there, but root's `PATH`, and so a container's, leaves it out.
fn program(name: &str, folder: Option<&str>) -> io::Result<PathBuf> {
    // The folder is not given as a list to search, since that would be split at any colon in its name.
    let within = |folder: &Path| which::which(folder.join(name)).ok();
    let own = folder.map(std::path::absolute).transpose()?.and_then(|folder| within(&folder));
    if own.is_none() && name == THIS_PROGRAM {
        return std::env::current_exe();
    }
    let found = own.or_else(|| which::which(name).ok()).or_else(|| within(Path::new("/usr/games")));
    // If the program was not found, the attempt to start it will report why.
    Ok(found.unwrap_or_else(|| name.into()))
}

impl Process {
    pub(super) fn spawn(
        spec: &EngineSpec,
        log: Option<File>,
        classify: fn(&str) -> Heard,
    ) -> Result<Self, StartError> {
        let mut command = Command::new(program(&spec.cmd, spec.dir.as_deref())?);
        command
            .args(&spec.args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(dir) = &spec.dir {
            command.current_dir(dir);
        }
        let (mut child, guard) = Guard::spawn(&mut command)
            .map_err(|cause| StartError::CannotRun { cmd: spec.cmd.clone(), cause })?;

        let no_pipe = || io::Error::other("no pipe");
        let mut stdin = child.stdin.take().ok_or_else(no_pipe)?;
        let stdout = child.stdout.take().ok_or_else(no_pipe)?;
        let stderr = child.stderr.take().ok_or_else(no_pipe)?;
        let (input, requests) = channel::<String>();
        let (sender, output) = sync_channel(MAX_UNREAD_MESSAGES);
        let inbox = Arc::new(Mutex::new(Inbox { log, ..Inbox::default() }));
        let started = Instant::now();
        // This is made before the threads, so that the engine is killed if one of them cannot start.
        let process = Self { child, guard: Some(guard), input, output, inbox, started };

        std::thread::Builder::new()
            .spawn(move || requests.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        let inbox = Arc::clone(&process.inbox);
        std::thread::Builder::new()
            .spawn(move || read_output(stdout, &inbox, started, classify, &sender))?;
        let inbox = Arc::clone(&process.inbox);
        std::thread::Builder::new().spawn(move || read_errors(stderr, &inbox, started))?;
        Ok(process)
    }

    /// Sends one or more lines, and returns the time at which they were sent.
    pub(super) fn send(&mut self, lines: &str) -> Instant {
        let mut inbox = lock(&self.inbox);
        inbox.bytes_since_request = 0;
        inbox.error_bytes_since_request = 0;
        inbox.log(self.started, '>', lines);
        drop(inbox);
        let sent = Instant::now();
        // A failure means that the engine has ended, which `receive` will report as a crash.
        let _ = self.input.send(format!("{lines}\n"));
        sent
    }

    /// Waits for the next message. One that arrived after the deadline counts as silence.
    pub(super) fn receive(&mut self, deadline: Instant) -> Arrival {
        match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(Ok(message)) if message.arrived > deadline => Err(Fault::Silence),
            Ok(arrival) => arrival,
            Err(RecvTimeoutError::Timeout) => Err(Fault::Silence),
            Err(RecvTimeoutError::Disconnected) => Err(Fault::Crash(self.describe_crash())),
        }
    }

    fn describe_crash(&mut self) -> String {
        // If a signal is ending the whole program, this pause lets it end before a loss is recorded.
        std::thread::sleep(Duration::from_millis(100));
        let end = match self.child.try_wait() {
            Ok(Some(status)) => format!("it ended with {status}"),
            _ => "it closed its output".to_owned(),
        };
        let last_words = lock(&self.inbox).last_words.make_contiguous().join(" | ");
        if last_words.is_empty() {
            end
        } else {
            format!("{end}. Its standard error ends: {last_words}")
        }
    }

    /// The last hint and the last thought since the engine's move.
    pub(super) fn hint_and_thought(&self) -> (String, String) {
        let inbox = lock(&self.inbox);
        (inbox.hint.clone(), inbox.thought.clone())
    }

    /// Forgets the last thought, when it is not about the position that the engine is to move in.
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

/// The thread that reads standard output, and passes on what the referee waits for.
fn read_output(
    stdout: impl Read,
    inbox: &Mutex<Inbox>,
    started: Instant,
    classify: fn(&str) -> Heard,
    sender: &SyncSender<Arrival>,
) {
    for bytes in lines(stdout) {
        let arrived = Instant::now();
        let text = String::from_utf8_lossy(&bytes);
        let line = text.trim();
        let mut inbox = lock(inbox);
        inbox.bytes_since_request += bytes.len().max(MIN_LINE_COST);
        if inbox.bytes_since_request > MAX_OUTPUT || bytes.len() as u64 == MAX_LINE {
            drop(inbox);
            let _ = sender.send(Err(Fault::Flood));
            return;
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

/// The thread that reads standard error, for the log and for the report of a crash.
fn read_errors(stderr: impl Read, inbox: &Mutex<Inbox>, started: Instant) {
    for bytes in lines(stderr) {
        let text = String::from_utf8_lossy(&bytes);
        let mut inbox = lock(inbox);
        inbox.error_bytes_since_request += bytes.len().max(MIN_LINE_COST);
        if inbox.error_bytes_since_request <= MAX_OUTPUT {
            inbox.log(started, '!', &text);
        }
        let line = quote(text.trim());
        if !line.is_empty() {
            inbox.last_words.push_back(line);
        }
        if inbox.last_words.len() > LAST_WORDS {
            inbox.last_words.pop_front();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        // The guard is dropped before the engine is waited for. Until that wait, the system cannot
        // give the engine's id to another process, which the guard would then kill.
        drop(self.guard.take());
        let _ = self.child.wait();
    }
}
