//! The flags that choose games, in every command that reads many.

use taishi_core::{Material, Position};
use taishi_record::{Filter, Verdict, positions};

/// A game must pass each flag that is given. One that is repeated passes any of its values.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Choosing games (a flag that is repeated passes any of its values)")]
pub(crate) struct FilterArguments {
    /// Games of the player with this whole name, in any case
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Games in which this player is Black, who moves first
    #[arg(long, value_name = "NAME")]
    black: Vec<String>,
    /// Games in which this player is White
    #[arg(long, value_name = "NAME")]
    white: Vec<String>,
    /// Games with this result: black, white, draw or unfinished; or win or loss for the named player
    #[arg(long, value_delimiter = ',')]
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

impl FilterArguments {
    pub(crate) fn to_filter(&self) -> Filter {
        let Self {
            player,
            black,
            white,
            result,
            reason,
            min_plies,
            max_plies,
            position,
            material,
            distinct,
        } = self.clone();
        Filter {
            player,
            black,
            white,
            result,
            reason,
            min_plies,
            max_plies,
            position,
            material,
            distinct,
        }
    }
}
