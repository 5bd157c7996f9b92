//! Each player's results, in all and against each opponent.

use std::collections::BTreeMap;

use taishi_core::Color;
use taishi_record::one_line;

use super::rating::{Pairing, RatingList};
use super::tally::{Row, Tally, commonest_first};

#[derive(Default)]
pub(super) struct Players {
    /// Each player's index, by name.
    indices: BTreeMap<String, usize>,
    /// Each player's own results, by index.
    tallies: Vec<Tally>,
    /// The results between each two players who have met, for the one with the lower index.
    pairings: BTreeMap<[usize; 2], Tally>,
}

impl Players {
    /// Counts one game between Black and White. `for_side` gives its result as a side sees it.
    pub(super) fn add(&mut self, names: &[String; 2], for_side: impl Fn(Color) -> Tally) {
        let players = Color::ALL.map(|side| {
            let player = self.enrol(&names[side.index()])?;
            self.tallies[player] += for_side(side);
            Some(player)
        });
        // A game against oneself, or against somebody with no name, says nothing of a rating.
        if let [Some(black), Some(white)] = players
            && black != white
        {
            let side = if black < white { Color::Black } else { Color::White };
            let pairing = [black.min(white), black.max(white)];
            *self.pairings.entry(pairing).or_default() += for_side(side);
        }
    }

    /// The index of the player with this name, who is added if new. An empty name is no player.
    fn enrol(&mut self, name: &str) -> Option<usize> {
        if name.trim().is_empty() {
            return None;
        }
        let index = self.indices.entry(one_line(name).trim().into()).or_insert_with(|| {
            self.tallies.push(Tally::default());
            self.tallies.len() - 1
        });
        Some(*index)
    }

    /// The index of a row's player, here and in the [ratings](Self::ratings).
    pub(super) fn index(&self, row: &Row<'_>) -> usize {
        self.indices[row.name]
    }

    pub(super) fn rows(&self) -> Vec<Row<'_>> {
        commonest_first(self.indices.iter().map(|(name, &index)| (name, &self.tallies[index])))
    }

    pub(super) fn ratings(&self) -> RatingList {
        let pairings: Vec<_> = self
            .pairings
            .iter()
            .filter_map(|(&players, &tally)| Pairing::of(players, tally))
            .collect();
        RatingList::fit(self.tallies.len(), &pairings)
    }
}
