//! How each player played, over one game or many.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use taishi_core::{Color, Position};
use taishi_record::{Mark, one_line};
use taishi_report::review::TotalsTable;

/// The phases of a game, each with the fewest pieces that it has on the board.
pub const PHASES: [(&str, u32); 3] = [("opening", 38), ("middlegame", 20), ("endgame", 0)];

/// Some moves, and how many of them have each mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[allow(missing_docs)]
pub struct Marks {
    pub moves: usize,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
}

impl Marks {
    pub(super) fn of(mark: Option<Mark>) -> Self {
        let [inaccuracies, mistakes, blunders] = [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder]
            .map(|kind| usize::from(mark == Some(kind)));
        Self { moves: 1, inaccuracies, mistakes, blunders }
    }

    pub(super) const fn add(&mut self, more: Self) {
        self.moves += more.moves;
        self.inaccuracies += more.inaccuracies;
        self.mistakes += more.mistakes;
        self.blunders += more.blunders;
    }
}

/// Its place in [`PHASES`].
pub(super) fn phase_of(position: &Position) -> usize {
    PHASES.partition_point(|&(_, fewest)| fewest > position.occupied().len())
}

/// How one side played, or one player in all their games.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Player {
    /// Empty if the record gives none.
    pub name: String,
    /// One, except in totals.
    pub games: usize,
    /// Out of 100, to a tenth, or none if they made no move.
    pub accuracy: Option<f64>,
    /// Of all their moves.
    #[serde(flatten)]
    pub marks: Marks,
    /// The same for each of the [`PHASES`], by name.
    #[serde(serialize_with = "by_phase")]
    #[cfg_attr(test, ts(type = "Record<'opening' | 'middlegame' | 'endgame', Marks>"))]
    pub phases: [Marks; 3],
}

fn by_phase<S: serde::Serializer>(phases: &[Marks; 3], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(PHASES.iter().map(|(name, _)| name).zip(phases))
}

pub(super) fn tenths(number: f64) -> f64 {
    (10.0 * number).round() / 10.0
}

/// The players of many games. A side with no name counts under that of the side.
#[derive(Clone, Debug, Default)]
pub struct Totals(BTreeMap<String, Player>);

impl Totals {
    /// Adds a game's two players, Black first.
    pub fn add(&mut self, players: [Player; 2]) {
        for (player, side) in players.into_iter().zip(Color::ALL) {
            let name = Some(one_line(&player.name).trim().to_owned())
                .filter(|name| !name.is_empty())
                .unwrap_or(side.to_string());
            let total =
                self.0.entry(name.clone()).or_insert_with(|| Player { name, ..Player::default() });
            let points =
                |player: &Player| player.accuracy.unwrap_or(0.0) * player.marks.moves as f64;
            let points = points(total) + points(&player);
            total.games += player.games;
            total.marks.add(player.marks);
            total.phases.iter_mut().zip(player.phases).for_each(|(total, marks)| total.add(marks));
            total.accuracy = (total.marks.moves > 0).then(|| points / total.marks.moves as f64);
        }
    }

    /// By name. Each game weighs in a player's accuracy by their moves in it.
    pub fn players(&self) -> Vec<Player> {
        self.0
            .values()
            .map(|player| Player { accuracy: player.accuracy.map(tenths), ..player.clone() })
            .collect()
    }

    fn table(&self) -> TotalsTable {
        let row = |player: Player| {
            let accuracy =
                player.accuracy.map_or("unknown".into(), |accuracy| format!("{accuracy:.0}%"));
            let phases = player.phases.map(|it| {
                format!("{}/{}/{} in {}", it.inaccuracies, it.mistakes, it.blunders, it.moves)
            });
            [player.games.to_string(), accuracy]
                .into_iter()
                .chain(phases)
                .chain([player.name])
                .collect()
        };
        let columns =
            ["games", "accuracy"].into_iter().chain(PHASES.map(|(name, _)| name)).chain(["player"]);
        TotalsTable {
            title: "Totals by player: inaccuracies/mistakes/blunders, in the moves of each phase",
            columns: columns.collect(),
            rows: self.players().into_iter().map(row).collect(),
        }
    }

    /// For the end of the page of their reviews.
    pub fn to_html(&self) -> String {
        self.table().to_string()
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TotalsTable { title, columns, rows } = self.table();
        writeln!(f, "{title}")?;
        for row in std::iter::once(columns.into_iter().map(String::from).collect()).chain(rows) {
            let cells = row
                .iter()
                .zip([5, 8, 18, 18, 18, 0])
                .map(|(cell, width)| format!("{cell:>width$}"));
            writeln!(f, "{}", cells.collect::<Vec<_>>().join("  "))?;
        }
        Ok(())
    }
}
