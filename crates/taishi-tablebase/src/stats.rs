//! What a table shows about its ending.

use rayon::prelude::*;
use taishi_core::{Color, Position, Square};

use crate::index::placement::Placement;
use crate::{Error, Name, Tables, Value};

/// The positions of an ending with one side to move, and the other not in check. Mirror images both
/// count, and so do both orders of two like pieces.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// The material, with the side to move first.
    pub ending: String,
    /// How many the side to move wins.
    pub won: u64,
    /// How many are drawn.
    pub drawn: u64,
    /// How many it loses.
    pub lost: u64,
    /// How many of those wins and losses rest on the rule on perpetual check.
    pub perpetual: u64,
    /// The plies of the longest win, and a position that has it, with Black to move.
    pub longest_win: Option<(u32, Position)>,
}

impl Stats {
    fn plus(self, other: &Self) -> Self {
        let plies = |stats: &Self| stats.longest_win.map(|(plies, _)| plies);
        Self {
            longest_win: if plies(other) > plies(&self) {
                other.longest_win
            } else {
                self.longest_win
            },
            won: self.won + other.won,
            drawn: self.drawn + other.drawn,
            lost: self.lost + other.lost,
            perpetual: self.perpetual + other.perpetual,
            ..self
        }
    }
}

impl Tables {
    /// Counts a table for each side to move, or for one if both have the same pieces. The work is
    /// done on the threads of the present `rayon` pool.
    pub fn stats(&self, name: Name) -> Result<Vec<Stats>, Error> {
        let (material, file) = (name.material, self.file(name)?);
        file.check()?;
        let mut weights = vec![0_u64; Placement::count(material) as usize];
        let placements = (0..Placement::count(material))
            .filter_map(|number| Placement::numbered(material, number));
        placements.for_each(|placement| weights[placement.stored().0 as usize] += 1);
        let stored: Vec<_> = Placement::all_stored(material).collect();

        let count_slab = |placement: &Placement, mover| {
            let (slab, weight) =
                (file.slab(placement.number(), mover)?, weights[placement.number() as usize]);
            let (mut stats, mut longest) = (Stats::default(), None);
            for (values, black) in slab.iter().zip(Square::ALL) {
                for (&value, white) in
                    values.iter().zip(Square::ALL).filter(|(value, _)| **value != Value::NONE)
                {
                    stats.won += weight * u64::from(value.is_win());
                    stats.drawn += weight * u64::from(value == Value::DRAW);
                    stats.lost += weight * u64::from(value.is_loss());
                    stats.perpetual +=
                        weight * u64::from(value != Value::DRAW && value.plies().is_none());
                    if value.is_win() && value.plies() > longest.map(|(plies, _)| plies) {
                        longest = value.plies().map(|plies| (plies, [black, white]));
                    }
                }
            }
            stats.longest_win = longest.and_then(|(plies, kings)| {
                let position = placement.position(kings, mover)?;
                Some((plies, if mover == Color::Black { position } else { position.flipped() }))
            });
            Ok(stats)
        };
        let is_even = material.name_from(Color::Black) == material.name_from(Color::White);
        let count_half = |&mover: &Color| {
            let slabs = stored.par_iter().map(|placement| count_slab(placement, mover));
            let sum = slabs.try_reduce(Stats::default, |one, other| Ok(one.plus(&other)))?;
            Ok(Stats { ending: material.name_from(mover), ..sum })
        };
        Color::ALL[..if is_even { 1 } else { 2 }].iter().map(count_half).collect()
    }
}
