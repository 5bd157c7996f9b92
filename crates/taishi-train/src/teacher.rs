//! The engine's half of learning from a teacher, which is a large network in `scripts/teacher.py`.
//!
//! The teacher learns from the samples of self-play games, and then scores each of them anew. It is too slow to play
//! with, but its scores are less noisy than a short search's, so the small network learns more from them.
//!
//! Which positions are samples, what their targets are and how games are stored is decided here. The script only
//! reads [`Row`]s from a pipe, and writes a number for each into another.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde_json::json;
use taishi_core::{Color, Role, Square, attacks};
use taishi_nnue::POINTS_PER_LOGIT;
use taishi_output::Sink;
use taishi_record::selfplay::{PlayedGame, Run, header};
use taishi_search::Evaluator;

use crate::error::InFile;
use crate::games::{self, GameReader};
use crate::sample::{SURE_WIN, Sample, TdBlend, worth_learning};
use crate::settings::StoredSettings;
use crate::{Error, dataset};

/// The stored setting that marks a run whose scores are a teacher's.
const SCORED_BY: &str = "the source of the scores";
/// More attackers of one square than this are counted as this many.
const MOST_ATTACKERS: u8 = 3;
const GAMES_AT_ONCE: usize = 1_024;

/// A sample as the teacher sees it. The board is turned so that the mover plays upwards, and is indexed by file and
/// then by rank. Scores are the mover's, as logits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    target: f32,
    /// The small network's own score. The teacher learns only what that score misses.
    baseline: f32,
    /// 0 for an empty square, and then a code for each role of the mover's and for each of the opponent's.
    pieces: [[u8; 9]; 9],
    /// A code for each pair of counts: the mover's pieces that attack the square, and the opponent's.
    attacks: [[u8; 9]; 9],
    /// The file and the rank that the best move leaves.
    origin: [u8; 2],
    destination: [u8; 2],
    /// 1 if the sample is for validation, and otherwise 0.
    is_held_out: u16,
}

impl Row {
    /// A line of JSON that comes before the rows. Its `fields` are what `numpy.dtype` takes.
    fn heading(evaluator: &Evaluator) -> String {
        let heading = json!({
            "fields": [
                ["target", "f4", []],
                ["baseline", "f4", []],
                ["pieces", "u1", [9, 9]],
                ["attacks", "u1", [9, 9]],
                ["origin", "u1", [2]],
                ["destination", "u1", [2]],
                ["is_held_out", "u2", []],
            ],
            "piece_codes": 1 + 2 * Role::ALL.len(),
            "attack_codes": (MOST_ATTACKERS + 1).pow(2),
            "network": evaluator.checksum(),
        });
        format!("{heading}\n")
    }

    fn new(sample: &Sample, evaluator: &Evaluator, is_held_out: bool) -> Self {
        let position = &sample.position;
        let mover = position.side_to_move();
        let coordinates = |square: Square| {
            let seen = if mover == Color::Black { square } else { square.flipped() };
            [seen.file().index(), seen.rank().index()]
        };

        let mut pieces = [[0; 9]; 9];
        let mut attackers = [[[0; 2]; 9]; 9];
        for (square, piece) in position.placement() {
            let owner = usize::from(piece.color != mover);
            let role = piece.kind.role();
            let [file, rank] = coordinates(square);
            pieces[file][rank] = (1 + owner * Role::ALL.len() + role.index()) as u8;
            for attacked in attacks::of(piece.color, role, square, position.occupied()) {
                let [file, rank] = coordinates(attacked);
                let count = &mut attackers[file][rank][owner];
                *count = MOST_ATTACKERS.min(*count + 1);
            }
        }

        let best = sample.played.expect("a sample from a game has its move");
        let logit = |score: i32| score as f32 / POINTS_PER_LOGIT as f32;
        let attack_code = |[ours, theirs]: [u8; 2]| ours + (MOST_ATTACKERS + 1) * theirs;
        Self {
            target: logit(sample.score.into()),
            baseline: logit(evaluator.evaluate(position)),
            pieces,
            attacks: attackers.map(|file| file.map(attack_code)),
            origin: coordinates(best.from()).map(|index| index as u8),
            destination: coordinates(best.to()).map(|index| index as u8),
            is_held_out: is_held_out.into(),
        }
    }
}

/// Writes a heading, and then a row for each sample of a file of games.
pub fn write_samples(path: &Path, evaluator: &Evaluator, sink: &mut Sink) -> Result<(), Error> {
    let rows_of = |game: &PlayedGame| {
        let is_held_out = dataset::is_held_out(game);
        let samples = Sample::from_game(game, TdBlend::FOR_A_TRAINED_NETWORK).into_iter();
        samples.map(move |sample| Row::new(&sample, evaluator, is_held_out))
    };
    let mut reader = games::open(path)?;
    sink.write(Row::heading(evaluator))?;
    loop {
        let remaining = std::iter::from_fn(|| reader.next_legal_game().transpose());
        let games: Vec<_> =
            remaining.take(GAMES_AT_ONCE).collect::<io::Result<_>>().in_file(path)?;
        if games.is_empty() {
            return Ok(());
        }
        let rows: Vec<Row> = games.par_iter().flat_map_iter(rows_of).collect();
        sink.write(bytemuck::cast_slice(&rows))?;
    }
}

/// Writes a copy of a file of games, in which the samples have the teacher's `scores`. Those are logits as `f32`s,
/// in the order of [`write_samples`].
pub fn write_rescored(path: &Path, mut scores: impl Read, sink: &mut Sink) -> Result<(), Error> {
    let mut reader = games::open(path)?;
    let mut seeds = HashSet::new();
    sink.write(header())?;
    while let Some(mut game) = reader.next_legal_game().in_file(path)? {
        let seed = game.id.seed;
        if seeds.insert(seed) {
            sink.write(taught_run(&reader, seed).to_bytes())?;
        }
        let plies: Vec<_> = worth_learning(&game).map(|(ply, _)| ply).collect();
        for ply in plies {
            let (_, score) = &mut game.moves[ply];
            *score = Some(next_score(&mut scores)?);
        }
        sink.write(game.to_bytes())?;
    }
    if scores.read_exact(&mut [0]).is_ok() {
        return Err(Error::TeachersScores("there are more than the games have samples"));
    }
    Ok(())
}

fn next_score(scores: &mut impl Read) -> Result<i16, Error> {
    let mut bytes = [0; size_of::<f32>()];
    if scores.read_exact(&mut bytes).is_err() {
        return Err(Error::TeachersScores("there are fewer than the games have samples"));
    }
    let logit = f32::from_ne_bytes(bytes);
    if logit.is_nan() {
        return Err(Error::TeachersScores("one of them is not a number"));
    }
    Ok(((logit * POINTS_PER_LOGIT as f32).round() as i16).clamp(-SURE_WIN, SURE_WIN))
}

/// The settings of a seed's games, with the mark that a teacher has scored them.
fn taught_run(reader: &GameReader, seed: u64) -> Run {
    let settings = reader.run(seed).map_or("", |run| &run.settings);
    Run { seed, settings: StoredSettings::parse(settings).with(SCORED_BY, "a teacher").to_string() }
}

/// Whether a teacher has scored a game that the reader has just read.
pub(crate) fn is_taught(reader: &GameReader, game: &PlayedGame) -> bool {
    let run = reader.run(game.id.seed);
    run.is_some_and(|run| StoredSettings::parse(&run.settings).get(SCORED_BY).is_some())
}

#[cfg(test)]
mod tests {
    use taishi_core::Game;

    use super::*;

    #[test]
    fn a_position_and_its_twin_with_the_colours_swapped_are_one_row() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut game = Game::default();
        let evaluator = Evaluator::handwritten();
        while game.outcome().is_none() && game.moves().len() < 150 {
            let mv = *rng.choice(game.legal_moves().iter()).unwrap();
            let row = |position, mv| {
                let sample = Sample { played: Some(mv), ..Sample::new(&position, 50, None) };
                bytemuck::bytes_of(&Row::new(&sample, &evaluator, false)).to_vec()
            };
            assert_eq!(row(*game.position(), mv), row(game.position().flipped(), mv.flipped()));
            game.play(mv).unwrap();
        }
    }
}
