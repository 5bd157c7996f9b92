//! Choosing games, in the same way wherever many are read.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use taishi_core::{Color, Material, Position, excerpt};

use crate::Record;
use crate::text::narrow;

/// A result to look for. A win or a loss is that of the player who is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Black,
    White,
    Draw,
    Unfinished,
    Win,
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

/// A game must pass each condition that is set. One with several values passes any of them.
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
    #[cfg_attr(feature = "clap", arg(long, value_parser = |text: &str| crate::positions::parse_line(text, None).map(|game| *game.position())))]
    pub position: Vec<Position>,
    /// Games that reach this material with either colours, such as `KRvKG`
    #[cfg_attr(feature = "clap", arg(long))]
    pub material: Vec<Material>,
    /// Games that do not repeat an earlier one move for move
    #[cfg_attr(feature = "clap", arg(long))]
    pub distinct: bool,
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

    pub fn is_set(&self) -> bool {
        self.names_a_player()
            || self.distinct
            || self.min_plies.or(self.max_plies).is_some()
            || self.result.len() + self.reason.len() + self.position.len() + self.material.len() > 0
    }

    /// The test for a series of games. It fails if the conditions mean nothing together, and names
    /// them as the caller would `spell` these fields.
    pub fn sieve(self, spell: fn(&str) -> String) -> Result<impl FnMut(&Record) -> bool, String> {
        let is_personal = |verdict: &Verdict| matches!(verdict, Verdict::Win | Verdict::Loss);
        let has_a_subject =
            !self.player.is_empty() || self.black.is_empty() != self.white.is_empty();
        if !has_a_subject && self.result.iter().any(is_personal) {
            return Err(format!(
                "{} win and loss need {}, to say whose. For a colour's wins, use black or white",
                spell("result"),
                spell("player")
            ));
        } else if self.lengths().is_empty() {
            return Err(format!("{} is above {}", spell("min_plies"), spell("max_plies")));
        }
        let mut seen = HashSet::new();
        Ok(move |record: &Record| {
            self.admits(record) && (!self.distinct || seen.insert(record.fingerprint()))
        })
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
            let mut reasons = ending
                .map(|ending| &ending.reason[..])
                .into_iter()
                .chain(record.tag("Termination"));
            reasons.any(|reason| essence(reason).contains(&essence(words)))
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

fn is_same_name(one: &str, other: &str) -> bool {
    narrow(one).trim().to_lowercase() == narrow(other).trim().to_lowercase()
}
