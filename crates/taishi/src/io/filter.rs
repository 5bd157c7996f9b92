//! Choosing games, by the same flags in every command that reads many.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use taishi_core::Material;
use taishi_core::{Color, Position};
use taishi_record::text::narrow;
use taishi_record::{Record, positions};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Verdict {
    /// Black, who moves first, won
    #[value(alias = "sente")]
    Black,
    /// White won
    #[value(alias = "gote")]
    White,
    #[value(alias = "draws", alias = "drawn")]
    Draw,
    Unfinished,
    /// The named player won
    #[value(alias = "wins", alias = "won")]
    Win,
    /// The named player lost
    #[value(alias = "losses", alias = "lost")]
    Loss,
}

/// A game must pass each flag that is given. One that is repeated passes any of its values.
#[derive(Default, clap::Args)]
#[command(next_help_heading = "Choosing games (a flag that is repeated passes any of its values)")]
pub(crate) struct Filter {
    /// Games of the player with this whole name, in any case
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Games in which this player is Black, who moves first
    #[arg(long, value_name = "NAME")]
    black: Vec<String>,
    /// Games in which this player is White
    #[arg(long, value_name = "NAME")]
    white: Vec<String>,
    /// Games with this result
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    result: Vec<Verdict>,
    /// Games whose reason for ending has these words, such as checkmate
    #[arg(long, value_name = "TEXT")]
    reason: Vec<String>,
    /// Games of at least so many plies
    #[arg(long, value_name = "N")]
    min_plies: Option<usize>,
    /// Games of at most so many plies
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,
    /// Games that reach this position in any order: an SFEN, or 'startpos moves …'
    #[arg(long, value_name = "POSITION", value_parser = position)]
    position: Vec<Position>,
    /// Games that reach this material with either colours, such as `KRvKG`
    #[arg(long, value_name = "MATERIAL")]
    material: Vec<Material>,
    /// Games that do not repeat an earlier one move for move
    #[arg(long)]
    distinct: bool,
}

fn position(text: &str) -> Result<Position, taishi_core::ParseGameError> {
    positions::parse_line(text, None).map(|game| *game.position())
}

/// Text without what people type differently: case, the width of letters, and spacing.
fn essence(text: &str) -> String {
    narrow(text)
        .to_lowercase()
        .replace(['-', '_'], " ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn passes<T>(values: &[T], test: impl FnMut(&T) -> bool) -> bool {
    values.is_empty() || values.iter().any(test)
}

impl Filter {
    fn names_a_player(&self) -> bool {
        [&self.player, &self.black, &self.white].iter().any(|names| !names.is_empty())
    }

    fn lengths(&self) -> RangeInclusive<usize> {
        self.min_plies.unwrap_or(0)..=self.max_plies.unwrap_or(usize::MAX)
    }

    pub(crate) fn is_set(&self) -> bool {
        self.names_a_player()
            || self.distinct
            || self.min_plies.or(self.max_plies).is_some()
            || self.result.len() + self.reason.len() + self.position.len() + self.material.len() > 0
    }

    /// Refuses flags that mean nothing together.
    pub(super) fn check(&self) -> Result<()> {
        let is_personal = |verdict: &Verdict| matches!(verdict, Verdict::Win | Verdict::Loss);
        let has_a_subject =
            !self.player.is_empty() || self.black.is_empty() != self.white.is_empty();
        ensure!(
            has_a_subject || !self.result.iter().any(is_personal),
            "--result win and loss need --player, to say whose. For a colour's wins, use black or white"
        );
        ensure!(!self.lengths().is_empty(), "--min-plies is above --max-plies");
        Ok(())
    }

    /// The test for a series of games.
    pub(super) fn sieve(&self) -> impl FnMut(&Record) -> bool {
        let mut seen = HashSet::new();
        move |record| self.admits(record) && (!self.distinct || seen.insert(fingerprint(record)))
    }

    fn admits(&self, record: &Record) -> bool {
        let plays = |name: &String, side: Color| is_same_name(name, &record.players[side.index()]);
        let is_subject = |side| {
            let by_colour = [&self.black, &self.white][Color::index(side)];
            let names = if self.player.is_empty() { by_colour } else { &self.player };
            names.iter().any(|name| plays(name, side))
        };
        let ending = record.ending.as_ref();
        let has_result = |verdict: &Verdict| match (verdict, ending.map(|ending| ending.winner)) {
            (Verdict::Win, Some(Some(winner))) => is_subject(winner),
            (Verdict::Loss, Some(Some(winner))) => is_subject(!winner),
            (Verdict::Black, Some(Some(Color::Black)))
            | (Verdict::White, Some(Some(Color::White)))
            | (Verdict::Draw, Some(None))
            | (Verdict::Unfinished, None) => true,
            _ => false,
        };
        let has_reason = |words: &String| {
            ending.is_some_and(|ending| essence(&ending.reason).contains(&essence(words)))
        };
        let has_material = |&material: &Material| {
            record.material_changes().any(|(_, position)| {
                position.occupied().len() as usize == material.pieces()
                    && Material::of(&position) == Some(material)
            })
        };
        let reaches =
            |wanted: &Position| record.positions().any(|position| position.hash() == wanted.hash());
        passes(&self.player, |name| Color::ALL.into_iter().any(|side| plays(name, side)))
            && passes(&self.black, |name| plays(name, Color::Black))
            && passes(&self.white, |name| plays(name, Color::White))
            && passes(&self.result, has_result)
            && passes(&self.reason, has_reason)
            && self.lengths().contains(&record.plies.len())
            && passes(&self.position, reaches)
            && passes(&self.material, has_material)
    }
}

fn fingerprint(record: &Record) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write_u64(record.start.hash());
    record.plies.iter().for_each(|ply| ply.mv.hash(&mut hasher));
    hasher.finish()
}

fn is_same_name(one: &str, other: &str) -> bool {
    narrow(one).trim().to_lowercase() == narrow(other).trim().to_lowercase()
}
