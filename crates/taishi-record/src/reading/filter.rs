//! Choosing games, in the same way wherever many are read.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use taishi_core::{Color, Material, Position, excerpt};

use crate::Record;
use crate::ending::TERMINATION_TAG;
use crate::text::narrow;

/// A result to look for. A win or a loss is that of the player who is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Black, who moves first, won.
    Black,
    /// White won.
    White,
    /// The game was drawn.
    Draw,
    /// The record gives no result.
    Unfinished,
    /// The player whom the filter names won, with either colour.
    Win,
    /// The player whom the filter names lost, with either colour.
    Loss,
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Ok(match name.to_lowercase().as_str() {
            "black" | "sente" => Self::Black,
            "white" | "gote" => Self::White,
            "draw" | "draws" | "drawn" => Self::Draw,
            "unfinished" => Self::Unfinished,
            "win" | "wins" | "won" => Self::Win,
            "loss" | "losses" | "lost" => Self::Loss,
            _ => {
                let known = "black, white, draw, unfinished, win or loss";
                return Err(format!("'{}' is not a result: use {known}", excerpt(name)));
            }
        })
    }
}

/// A game must pass each condition that is set. A condition with several values is met if any of
/// the values matches.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct Filter {
    /// Games of the player with this whole name, in any case
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub player: Vec<String>,
    /// Games in which this player is Black, who moves first
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub black: Vec<String>,
    /// Games in which this player is White
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub white: Vec<String>,
    /// Games with this result: black, white, draw or unfinished; or win or loss for the named player
    #[cfg_attr(feature = "clap", arg(long, value_delimiter = ','))]
    pub result: Vec<Verdict>,
    /// Games whose reason for ending has these words, such as checkmate
    #[cfg_attr(feature = "clap", arg(long, value_name = "TEXT"))]
    pub reason: Vec<String>,
    /// Games of at least so many plies
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub min_plies: Option<usize>,
    /// Games of at most so many plies
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_plies: Option<usize>,
    /// Games that reach this position in any order: an SFEN, or 'startpos moves …'
    #[cfg_attr(feature = "clap", arg(long, value_parser = parse_position))]
    pub position: Vec<Position>,
    /// Games that reach this material with either colours, such as `KRvKG`
    #[cfg_attr(feature = "clap", arg(long))]
    pub material: Vec<Material>,
    /// Games that do not repeat an earlier one move for move
    #[cfg_attr(feature = "clap", arg(long))]
    pub distinct: bool,
}

/// Reads the argument of `--position`. Of a line with moves, it takes the position after them.
#[cfg(feature = "clap")]
fn parse_position(text: &str) -> Result<Position, taishi_core::ParseGameError> {
    crate::positions::parse_line(text, None).map(|game| *game.position())
}

impl Filter {
    /// Whether any condition is set, so that some game could be left out.
    pub fn is_set(&self) -> bool {
        !self.player.is_empty()
            || !self.black.is_empty()
            || !self.white.is_empty()
            || !self.result.is_empty()
            || !self.reason.is_empty()
            || self.min_plies.is_some()
            || self.max_plies.is_some()
            || !self.position.is_empty()
            || !self.material.is_empty()
            || self.distinct
    }

    /// Makes the test that says whether to keep each game of a series. For `distinct`, the test
    /// remembers the games that it has kept.
    ///
    /// It fails if the conditions mean nothing together. The error names fields as the caller would
    /// `spell` them, such as `--min-plies` for `min_plies`.
    pub fn into_predicate(
        self,
        spell: fn(&str) -> String,
    ) -> Result<impl FnMut(&Record) -> bool, String> {
        let needs_a_player =
            self.result.iter().any(|verdict| matches!(verdict, Verdict::Win | Verdict::Loss));
        // If both colours are named, a win could be either's.
        let names_one_colour = self.black.is_empty() != self.white.is_empty();
        if needs_a_player && self.player.is_empty() && !names_one_colour {
            return Err(format!(
                "{} win and loss need {}, to say whose. For a colour's wins, use black or white",
                spell("result"),
                spell("player")
            ));
        }
        if self.lengths().is_empty() {
            return Err(format!("{} is above {}", spell("min_plies"), spell("max_plies")));
        }
        let mut seen = HashSet::new();
        Ok(move |record: &Record| {
            self.admits(record) && (!self.distinct || seen.insert(record.fingerprint()))
        })
    }

    fn lengths(&self) -> RangeInclusive<usize> {
        self.min_plies.unwrap_or(0)..=self.max_plies.unwrap_or(usize::MAX)
    }

    /// Whether a game passes every condition but `distinct`. The conditions that replay the game
    /// are slow, so they are tested last.
    fn admits(&self, record: &Record) -> bool {
        passes(&self.player, |name| Color::ALL.into_iter().any(|side| plays(record, name, side)))
            && passes(&self.black, |name| plays(record, name, Color::Black))
            && passes(&self.white, |name| plays(record, name, Color::White))
            && passes(&self.result, |&verdict| self.has_result(record, verdict))
            && passes(&self.reason, |words| has_reason(record, words))
            && self.lengths().contains(&record.plies.len())
            && passes(&self.position, |position| reaches_position(record, position))
            && passes(&self.material, |&material| reaches_material(record, material))
    }

    fn has_result(&self, record: &Record, verdict: Verdict) -> bool {
        let Some(ending) = &record.ending else { return verdict == Verdict::Unfinished };
        let Some(winner) = ending.winner else { return verdict == Verdict::Draw };
        match verdict {
            Verdict::Black => winner == Color::Black,
            Verdict::White => winner == Color::White,
            Verdict::Win => self.names_the_player_of(record, winner),
            Verdict::Loss => self.names_the_player_of(record, !winner),
            Verdict::Draw | Verdict::Unfinished => false,
        }
    }

    /// Whether this side is played by someone whose wins or losses are asked for.
    fn names_the_player_of(&self, record: &Record, side: Color) -> bool {
        let by_colour = if side == Color::Black { &self.black } else { &self.white };
        let names = if self.player.is_empty() { by_colour } else { &self.player };
        names.iter().any(|name| plays(record, name, side))
    }
}

/// Whether a condition is met: either it has no values and so is not set, or one of them passes.
fn passes<T>(values: &[T], test: impl FnMut(&T) -> bool) -> bool {
    values.is_empty() || values.iter().any(test)
}

/// Whether a side's player has this name, whatever the case and the width of its letters.
fn plays(record: &Record, name: &str, side: Color) -> bool {
    let normalised = |name: &str| narrow(name).trim().to_lowercase();
    normalised(name) == normalised(&record.players[side.index()])
}

fn has_reason(record: &Record, words: &str) -> bool {
    let stated = record.ending.as_ref().map(|ending| ending.reason.as_str());
    let mut reasons = [stated, record.tag(TERMINATION_TAG)].into_iter().flatten();
    reasons.any(|reason| normalised_phrase(reason).contains(&normalised_phrase(words)))
}

/// A phrase without what people type differently: case, the width of letters, hyphens and spacing.
fn normalised_phrase(text: &str) -> String {
    let text = narrow(text).to_lowercase().replace(['-', '_'], " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn reaches_position(record: &Record, wanted: &Position) -> bool {
    record.positions().any(|position| position.hash() == wanted.hash())
}

fn reaches_material(record: &Record, wanted: Material) -> bool {
    record.material_changes().any(|(_, position)| {
        position.occupied().len() as usize == wanted.pieces()
            && Material::of(&position) == Some(wanted)
    })
}
