//! The engine on standard input and output. The first command picks the protocol.
//!
//! Input and the engine's news arrive on one channel, so a protocol is a plain state machine on
//! one thread, and its lines can never interleave.

mod board;
pub(crate) mod usi;
pub(crate) mod xboard;

use std::sync::mpsc;

use anyhow::Result;

use crate::engine::{Engine, Event, Notice};
use crate::lines::{BadLine, Lines};

pub(crate) const NAME: &str = concat!("Taishi ", env!("CARGO_PKG_VERSION"));

type Line = Result<String, BadLine>;

enum Input {
    Line(Line),
    End,
    Engine(Notice),
}

trait Protocol {
    fn on_line(&mut self, line: Line);
    fn on_end_of_input(&mut self);
    fn on_event(&mut self, event: Event);
    fn engine(&mut self) -> &mut Engine;
    fn is_finished(&self) -> bool;
}

/// Splits off a line's first word.
fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    (word, rest.trim_start())
}

pub(crate) fn run() -> Result<()> {
    let (sender, inbox) = mpsc::channel();
    let engine_sender = sender.clone();
    // Sending fails only when the program is already ending.
    let engine = Engine::new(move |notice| drop(engine_sender.send(Input::Engine(notice))))?;

    let mut lines = Lines::new(std::io::BufReader::new(std::io::stdin()));
    let Some(first) = lines.find(|line| !line.as_ref().is_ok_and(String::is_empty)) else {
        return Ok(());
    };
    let mut protocol: Box<dyn Protocol> = match first.as_deref().map(|line| first_word(line).0) {
        Ok("xboard") => Box::new(xboard::Session::new(engine)),
        _ => Box::new(usi::Session::new(engine)),
    };
    protocol.on_line(first);
    std::thread::Builder::new().spawn(move || {
        let _ = lines.map(Input::Line).chain([Input::End]).try_for_each(|input| sender.send(input));
    })?;

    while !protocol.is_finished() {
        match inbox.recv()? {
            Input::Line(line) => protocol.on_line(line),
            Input::End => protocol.on_end_of_input(),
            Input::Engine(notice) => {
                if let Some(event) = protocol.engine().receive(notice) {
                    protocol.on_event(event);
                }
            }
        }
    }
    Ok(())
}
