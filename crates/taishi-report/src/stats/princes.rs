//! How often and when an elephant becomes a prince, and how its side fares.

use taishi_core::{Color, Kind, Position, Role};

use super::Row;
use super::histogram::Histogram;
use super::tally::Tally;

/// By colour, the ply at which a side first had a prince.
pub(super) type Crowned = [Option<usize>; 2];

pub(super) fn spot(position: &Position, ply: usize, crowned: &mut Crowned) {
    for side in Color::ALL {
        let mut royals = position.pieces(side, Role::Royal).into_iter();
        if royals.any(|square| position.kind_at(square) == Some(Kind::Prince)) {
            crowned[side.index()].get_or_insert(ply);
        }
    }
}

#[derive(Default)]
pub(super) struct Princes {
    /// When each game's first appeared.
    pub(super) plies: Histogram,
    /// By colour, for the one side that had a prince.
    pub(super) alone: [Tally; 2],
    /// Where both sides had one, for the earlier. Black is that if a game starts with both.
    pub(super) first_of_two: Tally,
}

impl Princes {
    pub(super) fn add(&mut self, crowned: Crowned, for_side: impl Fn(Color) -> Tally) {
        let princes =
            Color::ALL.into_iter().filter_map(|side| Some((crowned[side.index()]?, side)));
        let Some((ply, first)) = princes.min_by_key(|&(ply, _)| ply) else { return };
        self.plies.add(ply);
        match crowned[(!first).index()] {
            None => self.alone[first.index()] += for_side(first),
            Some(_) => self.first_of_two += for_side(first),
        }
    }

    /// For the side that had a prince first, or alone.
    pub(super) fn first(&self) -> Tally {
        let mut all = self.first_of_two;
        self.alone.iter().for_each(|&tally| all += tally);
        all
    }

    pub(super) fn rows(&self) -> Vec<Row<'static>> {
        let rows = [
            ("all games with a prince", self.first()),
            ("Black alone has one", self.alone[0]),
            ("White alone has one", self.alone[1]),
            ("both have one", self.first_of_two),
        ];
        rows.into_iter().filter(|(_, tally)| tally.games() > 0).collect()
    }
}
