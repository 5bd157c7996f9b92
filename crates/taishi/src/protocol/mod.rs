//! The engine on standard input and output. The first command picks the protocol.
//!
//! Lines of input and messages from the search thread arrive on one channel.

mod board;
mod front;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod job;
mod lines;
mod runner;
#[cfg(feature = "tune")]
mod tuning;
mod usi;
mod xboard;

use std::sync::mpsc;

use anyhow::Result;

use front::{Line, Protocol, first_word};
use lines::Lines;
use runner::{Notice, Runner};

enum Input {
    Line(Line),
    End,
    Engine(Notice),
}

pub(crate) fn run() -> Result<()> {
    let (sender, inbox) = mpsc::channel();
    let engine_sender = sender.clone();
    // Sending fails only when the program is already ending.
    let runner = Runner::new(move |notice| drop(engine_sender.send(Input::Engine(notice))))?;

    let mut lines = Lines::new(std::io::BufReader::new(std::io::stdin()));
    let Some(first) = lines.find(|line| !line.as_ref().is_ok_and(String::is_empty)) else {
        return Ok(());
    };
    let mut protocol: Box<dyn Protocol> = match first.as_deref().map(first_word) {
        Ok(("xboard", _)) => Box::new(xboard::Session::new(runner)),
        _ => Box::new(usi::Session::new(runner)),
    };
    protocol.on_line(first);
    std::thread::Builder::new().spawn(move || {
        for line in lines {
            if sender.send(Input::Line(line)).is_err() {
                return;
            }
        }
        let _ = sender.send(Input::End);
    })?;

    while !protocol.is_finished() {
        match inbox.recv()? {
            Input::Line(line) => protocol.on_line(line),
            Input::End => protocol.on_end_of_input(),
            Input::Engine(notice) => {
                if let Some(event) = protocol.runner().receive(notice) {
                    protocol.on_event(event);
                }
            }
        }
    }
    Ok(())
}
