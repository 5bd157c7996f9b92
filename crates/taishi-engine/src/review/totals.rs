//! How each player played, over one game or many.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use taishi_core::{Color, Position};
use taishi_record::one_line;
use taishi_report::review::TotalsTable;

use super::{Judgement, Lapse, accuracy};
use crate::notation::rounded_to_tenths;

/// The opening lasts while the board has at least this many pieces.
const FEWEST_PIECES_IN_THE_OPENING: u32 = 38;
/// The middlegame lasts while the board has at least this many pieces.
const FEWEST_PIECES_IN_THE_MIDDLEGAME: u32 = 20;

/// A count of moves, and of how many of those moves have each mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Marks {
    pub moves: usize,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
}

impl Marks {
    fn count(&mut self, lapse: Option<Lapse>) {
        self.moves += 1;
        match lapse {
            Some(Lapse::Inaccuracy) => self.inaccuracies += 1,
            Some(Lapse::Mistake) => self.mistakes += 1,
            Some(Lapse::Blunder) => self.blunders += 1,
            None => {}
        }
    }
}

impl AddAssign for Marks {
    fn add_assign(&mut self, more: Self) {
        self.moves += more.moves;
        self.inaccuracies += more.inaccuracies;
        self.mistakes += more.mistakes;
        self.blunders += more.blunders;
    }
}

/// A player's marks in each phase of the game. The number of pieces on the board decides the phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Phases {
    pub opening: Marks,
    pub middlegame: Marks,
    pub endgame: Marks,
}

impl Phases {
    fn of_position(&mut self, position: &Position) -> &mut Marks {
        match position.occupied().len() {
            FEWEST_PIECES_IN_THE_OPENING.. => &mut self.opening,
            FEWEST_PIECES_IN_THE_MIDDLEGAME.. => &mut self.middlegame,
            _ => &mut self.endgame,
        }
    }
}

/// How one side played, or one player in all their games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Player {
    /// The player's name, which is empty if the record gives no name.
    pub name: String,
    /// The number of games, which is 1 except in totals.
    pub games: usize,
    /// The accuracy out of 100, to one decimal place. It is absent if the player made no move.
    pub accuracy: Option<f64>,
    /// The marks of all the player's moves.
    #[serde(flatten)]
    pub marks: Marks,
    /// The player's marks, split by phase.
    pub phases: Phases,
}

impl Player {
    /// How one side played in a game whose `moves` have been judged.
    pub(super) fn in_game(name: &str, side: Color, moves: &[Judgement]) -> Self {
        let accuracy = accuracy::of_side(side, moves).map(rounded_to_tenths);
        let mut player = Self { name: name.into(), games: 1, accuracy, ..Self::default() };
        for judgement in moves.iter().filter(|judgement| judgement.side == side) {
            player.marks.count(judgement.lapse);
            player.phases.of_position(&judgement.position).count(judgement.lapse);
        }
        player
    }

    /// Adds more games of the same player. Each game's accuracy is weighted by the number of moves that the player
    /// made.
    fn add(&mut self, more: &Self) {
        let weighted = |player: &Self| player.accuracy.unwrap_or(0.0) * player.marks.moves as f64;
        let weighted_sum = weighted(self) + weighted(more);
        self.games += more.games;
        self.marks += more.marks;
        self.phases.opening += more.phases.opening;
        self.phases.middlegame += more.phases.middlegame;
        self.phases.endgame += more.phases.endgame;
        self.accuracy = (self.marks.moves > 0).then(|| weighted_sum / self.marks.moves as f64);
    }

    pub(super) fn accuracy_text(&self) -> String {
        self.accuracy.map_or("unknown".into(), |accuracy| format!("{accuracy:.0}%"))
    }
}

/// The totals for each player over many games. A player with no name is counted under the name of the side.
#[derive(Clone, Debug, Default)]
pub struct Totals(BTreeMap<String, Player>);

impl Totals {
    /// Adds a game's two players, Black first.
    pub fn add(&mut self, players: [Player; 2]) {
        for (player, side) in players.into_iter().zip(Color::ALL) {
            let name = match one_line(&player.name).trim() {
                "" => side.to_string(),
                name => name.to_owned(),
            };
            let newcomer = Player { name: name.clone(), ..Player::default() };
            self.0.entry(name).or_insert(newcomer).add(&player);
        }
    }

    /// The players, in the order of their names.
    pub fn players(&self) -> Vec<Player> {
        let rounded = |player: &Player| Player {
            accuracy: player.accuracy.map(rounded_to_tenths),
            ..player.clone()
        };
        self.0.values().map(rounded).collect()
    }

    fn table(&self) -> TotalsTable {
        let cell = |Marks { moves, inaccuracies, mistakes, blunders }| {
            format!("{inaccuracies}/{mistakes}/{blunders} in {moves}")
        };
        let row = |player: Player| {
            vec![
                player.games.to_string(),
                player.accuracy_text(),
                cell(player.phases.opening),
                cell(player.phases.middlegame),
                cell(player.phases.endgame),
                player.name,
            ]
        };
        TotalsTable {
            title: "Totals by player: inaccuracies/mistakes/blunders, in the moves of each phase",
            columns: vec!["games", "accuracy", "opening", "middlegame", "endgame", "player"],
            rows: self.players().into_iter().map(row).collect(),
        }
    }

    /// Renders the totals as the HTML table that ends a page of reviews.
    pub fn to_html(&self) -> String {
        self.table().to_string()
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WIDTHS: [usize; 6] = [5, 8, 18, 18, 18, 0];
        let TotalsTable { title, columns, rows } = self.table();
        writeln!(f, "{title}")?;
        let header = columns.into_iter().map(String::from).collect();
        for row in std::iter::once(header).chain(rows) {
            let cells = row.iter().zip(WIDTHS).map(|(cell, width)| format!("{cell:>width$}"));
            writeln!(f, "{}", cells.collect::<Vec<_>>().join("  "))?;
        }
        Ok(())
    }
}
