//! Counting a table's wins, draws and losses.

use rayon::prelude::*;
use taishi_core::{Color, Position, Square};

use crate::index::placement::Placement;
use crate::index::slab::Slab;
use crate::{Error, Material, Name, Tables, Value};

/// The counts of an ending's positions with one side to move, and the other not in check. Mirror
/// images both count, and so do both orders of two identical pieces.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// The material, with the side to move first.
    pub ending: String,
    /// The number of positions that the side to move wins.
    pub won: u64,
    /// The number of drawn positions.
    pub drawn: u64,
    /// The number of positions that the side to move loses.
    pub lost: u64,
    /// How many of those wins and losses rest on the rule on perpetual check.
    pub perpetual: u64,
    /// The plies of the longest win, and a position that has it, with Black to move.
    pub longest_win: Option<(u32, Position)>,
}

impl Stats {
    /// Counts one slab, in which each position stands for `weight` of the ending's.
    fn of_slab(slab: &Slab, placement: &Placement, mover: Color, weight: u64) -> Self {
        let mut stats = Self::default();
        let mut longest_win: Option<(u32, [Square; 2])> = None;
        for (values, black) in slab.iter().zip(Square::ALL) {
            for (&value, white) in values.iter().zip(Square::ALL) {
                if value == Value::NONE {
                    continue;
                }
                stats.won += weight * u64::from(value.is_win());
                stats.drawn += weight * u64::from(value == Value::DRAW);
                stats.lost += weight * u64::from(value.is_loss());
                stats.perpetual += weight * u64::from(value.is_by_perpetual_check());
                if value.is_win()
                    && let Some(plies) = value.plies()
                    && longest_win.is_none_or(|(longest, _)| plies > longest)
                {
                    longest_win = Some((plies, [black, white]));
                }
            }
        }
        if let Some((plies, kings)) = longest_win
            && let Some(position) = placement.position(kings, mover)
        {
            let black_to_move = if mover == Color::Black { position } else { position.flipped() };
            stats.longest_win = Some((plies, black_to_move));
        }
        stats
    }

    /// Adds the counts of other positions. Of two wins that are as long, the first is kept.
    fn plus(mut self, other: &Self) -> Self {
        self.won += other.won;
        self.drawn += other.drawn;
        self.lost += other.lost;
        self.perpetual += other.perpetual;
        if other.longest_plies() > self.longest_plies() {
            self.longest_win = other.longest_win;
        }
        self
    }

    fn longest_plies(&self) -> Option<u32> {
        self.longest_win.map(|(plies, _)| plies)
    }
}

impl Tables {
    /// Counts a table for each side to move, or for one if both have the same pieces. The work is
    /// done on the threads of the present `rayon` pool.
    pub fn stats(&self, name: Name) -> Result<Vec<Stats>, Error> {
        let file = self.file(name)?;
        file.check()?;
        let material = name.material;
        let placements: Vec<_> = Placement::all_canonical(material).collect();
        let weights = placement_weights(material);

        let is_symmetric = material.name_from(Color::Black) == material.name_from(Color::White);
        let movers = if is_symmetric { &[Color::Black][..] } else { &Color::ALL };
        let mut all_stats = Vec::new();
        for &mover in movers {
            let by_slab = placements.par_iter().map(|placement| {
                let number = placement.number();
                let slab = file.slab(number, mover)?;
                Ok(Stats::of_slab(&slab, placement, mover, weights[number as usize]))
            });
            let total = by_slab.try_reduce(Stats::default, |one, other| Ok(one.plus(&other)))?;
            all_stats.push(Stats { ending: material.name_from(mover), ..total });
        }
        Ok(all_stats)
    }
}

/// For the number of each canonical placement, how many placements it stands for.
fn placement_weights(material: Material) -> Vec<u64> {
    let mut weights = vec![0; Placement::count(material) as usize];
    for placement in Placement::all(material) {
        weights[placement.canonical().number as usize] += 1;
    }
    weights
}
