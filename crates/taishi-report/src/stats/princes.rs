//! How often and when an elephant becomes a prince, and how its side fares.

use taishi_core::{Color, Kind, Position, Role};

use super::histogram::Histogram;
use super::tally::{Row, Tally};

/// When each side first had a prince, in one game.
#[derive(Default)]
pub(super) struct FirstPrinces {
    ply_by_colour: [Option<usize>; 2],
}

impl FirstPrinces {
    /// Notes any prince in the position after so many plies. Positions must come in the order of play.
    pub(super) fn look_at(&mut self, position: &Position, ply: usize) {
        for side in Color::ALL {
            let mut royals = position.pieces(side, Role::Royal).into_iter();
            if royals.any(|square| position.kind_at(square) == Some(Kind::Prince)) {
                self.ply_by_colour[side.index()].get_or_insert(ply);
            }
        }
    }
}

/// What princes have done in all the games so far.
#[derive(Default)]
pub(super) struct Princes {
    /// The ply at which each game's first prince appeared.
    pub(super) plies: Histogram,
    /// For each colour, its results in the games in which it alone had a prince.
    pub(super) alone: [Tally; 2],
    /// Where both sides had a prince, the results of the side that had it first. That is taken to be
    /// Black if a game starts with both.
    pub(super) first_of_two: Tally,
}

impl Princes {
    /// Counts one game. `for_side` gives its result as a side sees it.
    pub(super) fn add(&mut self, game: &FirstPrinces, for_side: impl Fn(Color) -> Tally) {
        let (tally, first_side, first_ply) = match game.ply_by_colour {
            [None, None] => return,
            [Some(black), None] => (&mut self.alone[Color::Black.index()], Color::Black, black),
            [None, Some(white)] => (&mut self.alone[Color::White.index()], Color::White, white),
            [Some(black), Some(white)] if black <= white => {
                (&mut self.first_of_two, Color::Black, black)
            }
            [Some(_), Some(white)] => (&mut self.first_of_two, Color::White, white),
        };
        *tally += for_side(first_side);
        self.plies.add(first_ply);
    }

    /// The results of the side that had a prince first, whether or not the other got one too.
    pub(super) fn first(&self) -> Tally {
        let mut all = self.first_of_two;
        for tally in self.alone {
            all += tally;
        }
        all
    }

    /// The rows of the table, without those that have no games.
    pub(super) fn rows(&self) -> Vec<Row<'static>> {
        let rows = [
            Row { name: "all games with a prince", tally: self.first() },
            Row { name: "Black alone has one", tally: self.alone[Color::Black.index()] },
            Row { name: "White alone has one", tally: self.alone[Color::White.index()] },
            Row { name: "both have one", tally: self.first_of_two },
        ];
        rows.into_iter().filter(|row| row.tally.games() > 0).collect()
    }
}
