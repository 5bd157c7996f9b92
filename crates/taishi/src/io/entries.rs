//! The games or positions of one source, be it text or a file of self-play.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Context;
use taishi_core::Rules;
use taishi_record::{Ending, Format, Ply, Reader, Record, Score};
use taishi_train::PlayedGame;

use super::source::Source;

type Input = BufReader<Box<dyn Read + Send>>;

/// Where an entry came from. Line 0 is the file as a whole, and in self-play each game is a line.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) source: String,
    pub(crate) line: usize,
}

impl Place {
    pub(crate) fn describe(&self, error: &str) -> String {
        if self.line == 0 {
            error.to_owned()
        } else {
            format!("{}, line {}: {error}", self.source, self.line)
        }
    }
}

enum State {
    Text(Reader<'static>),
    SelfPlay {
        reader: taishi_train::Reader<Input>,
        games: usize,
    },
    /// With the cause, until that has been given.
    Ended(Option<String>),
}

pub(super) struct Entries {
    name: String,
    state: State,
    notes: Vec<String>,
}

impl Entries {
    /// `read_text` is one of the ways to make a [`Reader`]. A source that cannot be opened gives one error.
    pub(super) fn new(source: &Source, read_text: fn(Input) -> Reader<'static>) -> Self {
        let name = source.to_string();
        let open = || -> anyhow::Result<State> {
            let mut input = BufReader::new(source.open()?);
            let start = input.fill_buf().with_context(|| format!("cannot read {name}"))?;
            Ok(if taishi_train::Reader::recognises(start) {
                State::SelfPlay {
                    reader: taishi_train::Reader::new(input, Path::new(&name))?,
                    games: 0,
                }
            } else {
                State::Text(read_text(input))
            })
        };
        let state = open().unwrap_or_else(|error| State::Ended(Some(format!("{error:#}"))));
        Self { name, state, notes: Vec::new() }
    }

    /// That of a text, once an entry has been read.
    pub(super) const fn format(&self) -> Option<Format> {
        if let State::Text(reader) = &self.state { reader.format() } else { None }
    }

    /// What has been passed over since the last call, each with its place.
    pub(super) fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }
}

impl Iterator for Entries {
    type Item = (Place, Result<Record, String>);

    fn next(&mut self) -> Option<Self::Item> {
        let (line, record) = match &mut self.state {
            State::Text(reader) => {
                let entry = reader.next();
                let notes = reader.take_notes().into_iter();
                self.notes.extend(notes.map(|note| format!("{}, {note}", self.name)));
                match entry.map(|entry| (entry.line, entry.record))? {
                    (line, Ok(record)) => (line, Ok(record)),
                    (_, Err(error)) => (error.line, Err(error.cause)),
                }
            }
            State::SelfPlay { reader, games } => {
                *games += 1;
                match reader.next() {
                    Some(Ok(game)) => (*games, Ok(self_played(&game, *games))),
                    Some(Err(error)) => (0, Err(error.to_string())),
                    None => {
                        let note =
                            format!("{}: game {games} is cut short, and left out", self.name);
                        self.notes.extend(reader.is_cut_short().then_some(note));
                        self.state = State::Ended(None);
                        return None;
                    }
                }
            }
            State::Ended(cause) => (0, Err(cause.take()?)),
        };
        Some((Place { source: self.name.clone(), line }, record))
    }
}

fn self_played(game: &PlayedGame, number: usize) -> Record {
    let score = |value: i16| {
        let centipawns = match taishi_engine::Score::of_value(value.into()) {
            taishi_engine::Score::Cp(points) => points,
            taishi_engine::Score::Mate(plies) => {
                plies.signum() * (Score::MATE + (plies.abs() + 1) / 2)
            }
        };
        Score { centipawns, depth: 0 }
    };
    let mut record = Record::new(game.start);
    record.tags =
        vec![("Event".into(), "Taishi self-play".into()), ("Round".into(), number.to_string())];
    record.plies = game
        .moves
        .iter()
        .map(|&(mv, value)| Ply { score: value.map(score), ..Ply::new(mv) })
        .collect();
    // The file keeps the winner, and not the reason.
    let by_rule =
        record.game(Rules::Standard).outcome().filter(|outcome| outcome.winner == game.winner);
    record.ending = Some(
        by_rule.map_or(Ending { winner: game.winner, reason: "adjudication".into() }, Ending::from),
    );
    record
}
