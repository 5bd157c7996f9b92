//! Telling the user, as soon as it happens, that a match is playing games which it has played before.

use std::collections::HashSet;

use crate::{GameLine, Match, Openings, Settings, Standings};

/// Engines that vary their play may repeat a round by chance, but hardly this many in a row.
const COPIES_THAT_END_A_TEST: u64 = 10;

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

    /// The way out. `have_same_limits` is about the two engines that played alike.
    const fn advice(self, have_same_limits: bool) -> &'static str {
        match self {
            Self::OpponentsPlayAlike if have_same_limits => {
                "The two engines chose the same moves. If they are the same and deterministic, half of their games \
                 will be copies. Use --no-swap to play each opening once, or give the engines different limits"
            }
            Self::OpponentsPlayAlike => {
                "The two engines chose the same moves, though their limits differ. If that keeps happening, use \
                 --no-swap to play each opening once"
            }
            Self::EntrantsPlayAlike if have_same_limits => {
                "Two engines of the tournament chose the same moves. If they are the same and deterministic, leave \
                 one of them out, or give them different limits"
            }
            Self::EntrantsPlayAlike => {
                "Two engines of the tournament chose the same moves, though their limits differ. If that keeps \
                 happening, leave one of them out"
            }
            Self::OpeningRecurs => {
                "An opening has come round again, and deterministic engines play it as before. Ask for fewer \
                 --games, or give --openings more distinct openings, which `taishi openings` can make"
            }
        }
    }
}

/// Whether each colour was played under the same limit in two games, which are numbered from 1.
fn have_same_limits(game_numbers: [u64; 2], settings: &Settings) -> bool {
    let [one, other] = game_numbers.map(|number| {
        settings.fixture(number - 1).engines.map(|engine| settings.engines[engine].limit)
    });
    one == other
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
        contest: &Match,
    ) -> Option<String> {
        // A game that ended before either engine moved does not show how they play.
        if copy.moves.len() <= copy.opening_plies {
            return None;
        }
        let game_numbers = [copy.game, original];
        let cause = Cause::of(game_numbers, &contest.settings);
        if !self.told.insert(cause) {
            return None;
        }
        let advice = cause.advice(have_same_limits(game_numbers, &contest.settings));
        Some(contest.advising_a_change(&format!(
            "game {} is a copy of game {original}. {advice}",
            copy.game
        )))
    }
}

impl Match {
    /// Completes a note that advises other settings, with which the match could not resume in its folder.
    pub(crate) fn advising_a_change(&self, note: &str) -> String {
        match self.folder {
            Some(_) => format!("{note}. Any change but --games needs a new folder for --out"),
            None => note.into(),
        }
    }

    /// Whether an SPRT has used up its openings and now gets only copies. It would then never be decided.
    pub(crate) fn has_only_copies_left(&self, standings: &Standings) -> bool {
        let Openings::Listed(openings) = &self.openings else { return false };
        // A file may list one opening many times over, so copies show nothing until all its openings have been played.
        let repeat_rounds = standings.rounds().saturating_sub(openings.len() as u64);
        self.settings.sprt.is_some()
            && standings.copied_rounds_in_a_row.min(repeat_rounds) >= COPIES_THAT_END_A_TEST
    }

    /// The note that says why the match has stopped before its test was decided, if copies stopped it.
    pub(crate) fn note_on_running_out(&self, standings: &Standings) -> Option<String> {
        (self.has_only_copies_left(standings) && !standings.is_decided()).then(|| {
            self.advising_a_change(
                "the SPRT stops without a verdict, as the openings are used up and the engines only repeat their \
                 games. A copy is no evidence. Give --openings more distinct openings, or leave it out for random ones"
            )
        })
    }
}
