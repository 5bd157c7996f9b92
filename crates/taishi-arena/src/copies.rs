//! Telling the user, as soon as it happens, that a match is playing games which it has played before.

use std::collections::HashSet;

use crate::{GameLine, Settings};

/// Why a game has the same moves as an earlier one. Each cause has its own way out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cause {
    /// The two games of a pair are the same, so swapping the colours changed nothing.
    OpponentsPlayAlike,
    /// Two pairings of a tournament played the same game from one opening.
    EntrantsPlayAlike,
    /// The schedule came to the same opening a second time.
    OpeningRecurs,
}

impl Cause {
    /// The cause of two equal games, which are numbered from 1.
    fn of(game_numbers: [u64; 2], settings: &Settings) -> Self {
        let [one, other] = game_numbers.map(|number| settings.fixture(number - 1));
        if one.opening != other.opening {
            Self::OpeningRecurs
        } else if one.pairing == other.pairing {
            Self::OpponentsPlayAlike
        } else {
            Self::EntrantsPlayAlike
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::OpponentsPlayAlike => {
                "The two engines chose the same moves. If they are the same and deterministic, half of their games \
                 will be copies. Use --no-swap to play each opening once, or give the engines different limits"
            }
            Self::EntrantsPlayAlike => {
                "Two engines of the tournament chose the same moves. If they are the same and deterministic, leave \
                 one of them out, or give them different limits"
            }
            Self::OpeningRecurs => {
                "An opening has come round again, and deterministic engines play it as before. Give --openings more \
                 distinct openings, which `taishi openings` can make, or ask for fewer --games"
            }
        }
    }
}

/// Remembers which causes of copies the user has been told of.
#[derive(Default)]
pub(crate) struct CopyNotes {
    told: HashSet<Cause>,
}

impl CopyNotes {
    /// A note about a game that repeats the one numbered `original`, if it is the first copy with its cause.
    pub(crate) fn note(
        &mut self,
        copy: &GameLine,
        original: u64,
        settings: &Settings,
    ) -> Option<String> {
        // A game that ended before either engine moved does not show how they play.
        if copy.moves.len() <= copy.opening_plies {
            return None;
        }
        let cause = Cause::of([copy.game, original], settings);
        let is_first = self.told.insert(cause);
        is_first
            .then(|| format!("game {} is a copy of game {original}. {}", copy.game, cause.advice()))
    }
}
