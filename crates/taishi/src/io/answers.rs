//! Answering each position of the user's files on several threads, in order and in bounded memory.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use anyhow::{Context, Result, ensure};
use taishi_core::{Game, Rules};
use taishi_engine::{Engine, EnginePool, Watch};
use taishi_record::{Format, Found, Place, Record, Source, positions};

use super::games::Rejudging;
use super::origin::{InGame, Origin};
use super::terminal::print_to_stderr;

/// Which positions of each game to answer. A position is identified by the number of plies that lead to it.
#[derive(Clone, Copy)]
pub(crate) enum Plies {
    Last,
    One(usize),
    Every,
}

impl Plies {
    fn of(self, record: &Record) -> RangeInclusive<usize> {
        match (self, record.plies.len()) {
            (Self::Last, last) => last..=last,
            (Self::One(ply), _) => ply..=ply,
            (Self::Every, last) => 0..=last,
        }
    }
}

/// A record whose positions are being answered.
struct Replay {
    record: Record,
    /// The record's number in the whole input, from 1.
    number: u64,
    /// Which of the record's positions are answered.
    plies: Plies,
    /// Partly replayed games that earlier questions no longer need. The next question takes one of these games and
    /// plays on to its own ply, so that a long record is not replayed from its start for each position.
    spare_games: Mutex<Vec<Game>>,
}

/// Why a question has no answer, and what the input says about that question.
pub(crate) struct Failure {
    pub(crate) origin: Box<Origin>,
    pub(crate) cause: String,
}

/// One position to answer: a record, and a ply within that record.
pub(crate) struct Question {
    replay: Arc<Replay>,
    pub(crate) ply: usize,
    /// The format that the record was read from.
    pub(crate) format: Option<Format>,
}

impl Question {
    /// What the input says about the record's position after `ply` plies.
    pub(crate) fn origin(&self, ply: usize) -> Origin {
        let Replay { record, number, plies, .. } = &*self.replay;
        let is_in_list = self.format == Some(Format::USI);
        let has_note = is_in_list && !record.comment.is_empty();
        let is_chosen_by_ply = !matches!(plies, Plies::Last);
        let is_game = !is_in_list || !record.plies.is_empty() || is_chosen_by_ply;
        // A line's operations are about the position after all its moves.
        let noted_position =
            if has_note && ply == record.plies.len() { record.positions().last() } else { None };
        let moves_in = |opcode| {
            positions::moves_in_operation(&record.comment, opcode, noted_position.as_ref()?)
        };
        Origin {
            ply: is_chosen_by_ply.then_some(ply),
            note: has_note.then(|| record.comment.clone()),
            best_moves: moves_in("bm"),
            moves_to_avoid: moves_in("am"),
            in_game: is_game.then(|| InGame::at(record, *number, ply)),
        }
    }

    /// Calls `answer` with the game replayed up to this question's ply.
    pub(crate) fn with_game<T>(&self, answer: impl FnOnce(&Game) -> Result<T>) -> Result<T> {
        let record = &self.replay.record;
        let spare_games = || self.replay.spare_games.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = spare_games().pop();
        let mut game = spare.map_or_else(|| game_until(record, self.ply), Ok)?;
        while game.moves().len() > self.ply {
            game.undo();
        }
        let missing = &record.plies[game.moves().len()..self.ply];
        missing.iter().try_for_each(|played| game.play_leniently(played.mv))?;
        let answer = answer(&game);
        spare_games().push(game);
        answer
    }
}

pub(crate) fn game_until(record: &Record, ply: usize) -> Result<Game> {
    let plies = record.plies.len();
    ensure!(ply <= plies, "--ply is past the end of the game, which has {plies} moves");
    let mut game = Game::new(record.start, record.rules().unwrap_or_default());
    record.plies[..ply].iter().try_for_each(|played| game.play_leniently(played.mv))?;
    Ok(game)
}

/// Counts the positions. Returns `None` unless every source is a regular file, since the sources must be read twice.
pub(crate) fn count(sources: &[Source], plies: Plies) -> Option<u64> {
    let is_regular = |source: &Source| matches!(source, Source::File(path) if path.is_file());
    let entries = sources.iter().cloned().flat_map(Source::positions);
    let positions = entries.map(|found| match found {
        Found::Game(_, record, _) => plies.of(&record).count() as u64,
        Found::Bad(..) => 1,
        Found::Note(_) => 0,
    });
    sources.iter().all(is_regular).then(|| positions.sum())
}

/// Submits each position to the `pool`, and passes each answer to `emit` in the order of the input. Each game is
/// played under its own preset (set of rules), unless `rules` overrides it.
pub(crate) fn answer_all<T: Send + 'static>(
    sources: Vec<Source>,
    rules: Option<Rules>,
    plies: Plies,
    pool: EnginePool,
    answer: impl Fn(&mut Engine, &Question, Watch<'_>) -> Result<T> + Send + Sync + 'static,
    mut emit: impl FnMut(&Place, Result<T, Failure>) -> Result<()>,
) -> Result<()> {
    let (sender, answers) = mpsc::sync_channel(pool.backlog());
    let answer = Arc::new(answer);
    // If writing the output fails, the receiver is dropped. The next send then fails, which ends this reader.
    let read = move || -> Result<(), mpsc::SendError<_>> {
        let mut rejudging = Rejudging::under(rules);
        let mut number = 0;
        for found in sources.into_iter().flat_map(Source::positions) {
            let is_game = found.counts_as_game();
            number += u64::from(is_game);
            match found {
                Found::Note(note) => print_to_stderr!("note: {note}"),
                Found::Bad(place, cause, entry) => {
                    let origin = Origin::of_unreadable(entry, is_game.then_some(number)).into();
                    sender.send((place, Err(Failure { origin, cause })))?;
                }
                Found::Game(place, mut record, format) => {
                    rejudging.changed_results += u64::from(rejudging.judge(&mut record));
                    let spare_games = Mutex::default();
                    let replay = Arc::new(Replay { record: *record, number, plies, spare_games });
                    for ply in plies.of(&replay.record) {
                        let answer = Arc::clone(&answer);
                        let question = Question { replay: Arc::clone(&replay), ply, format };
                        let pending = pool.submit(move |engine, watch| {
                            answer(engine, &question, watch).map_err(|error| Failure {
                                origin: question.origin(ply).into(),
                                cause: error.to_string(),
                            })
                        });
                        sender.send((place.clone(), Ok(pending)))?;
                    }
                }
            }
        }
        rejudging.tell_of_changes();
        Ok(())
    };
    // The reader's thread is not joined. If the output fails, that thread may be blocked on input that never comes.
    let thread = std::thread::Builder::new().stack_size(Engine::STACK_SIZE).spawn(read);
    thread.context("cannot start a thread. Try fewer --jobs")?;
    answers.into_iter().try_for_each(|(place, pending)| match pending {
        Ok(pending) => emit(&place, pending.wait()?),
        Err(failure) => emit(&place, Err(failure)),
    })
}
