//! Running a match: handing games to referees, and recording what they bring back.

use std::path::PathBuf;
use std::time::Duration;

use taishi_core::Stop;
use taishi_pool::{Event, share};
use taishi_tablebase::Tables;

use crate::copies::CopyNotes;
use crate::error::{Error, OrCannot, Result};
use crate::openings::SWAPPED_HANDICAPS;
use crate::referee::Referee;
use crate::store::Store;
use crate::{GameLine, Openings, Settings, Standings};

const PGN_WAS_EDITED: &str = "games.pgn has been changed since the match wrote it, so it is kept, and any new games go at its end. Remove it to have it rebuilt";

/// A match: what decides its games, and how to go about playing them.
pub struct Match {
    /// The settings that decide which games are played.
    pub settings: Settings,
    /// The openings from which the games start.
    pub openings: Openings,
    /// A game ends as soon as these tables know its result.
    pub tables: Option<Tables>,
    /// How many games are played at once.
    pub concurrency: usize,
    /// How long to wait for an answer that no clock limits.
    pub timeout: Duration,
    /// Where the games are kept, if anywhere.
    pub folder: Option<PathBuf>,
    /// The folder for the dialogue with each engine, if that is kept.
    pub logs: Option<PathBuf>,
}

/// An event that [`Match::run`] reports to its caller.
#[derive(Clone, Copy)]
pub enum MatchEvent<'a> {
    /// Something that the user should know, before the games begin or between them.
    Note(&'a str),
    /// Play begins. The standings count the games that the folder already has.
    Started(&'a Standings),
    /// A game has ended, and the standings count it.
    GameEnded(&'a GameLine, &'a Standings),
}

impl Match {
    /// Plays the games that the folder still lacks.
    pub fn run(&self, mut hear: impl FnMut(MatchEvent<'_>)) -> Result<Standings> {
        let mut standings = Standings::new(self.settings.clone());
        let mut store = match &self.folder {
            Some(folder) => {
                Some(Store::open(folder, &self.settings, self.tables.as_ref(), &mut standings)?)
            }
            None => None,
        };
        if let Some(folder) = &self.logs {
            std::fs::create_dir_all(folder).or_cannot("create", folder)?;
        }
        if store.as_ref().is_some_and(|store| store.pgn.is_edited()) {
            hear(MatchEvent::Note(PGN_WAS_EDITED));
        }
        if let Some(shortage) = self.shortage_of_cores() {
            hear(MatchEvent::Note(&shortage));
        }
        if !self.settings.no_swap && self.openings.has_a_handicap() {
            let note = format!("the openings have a handicap. {SWAPPED_HANDICAPS}");
            hear(MatchEvent::Note(&self.advising_a_change(&note)));
        }
        hear(MatchEvent::Started(&standings));

        if let Err(error) = self.play_missing_games(store.as_mut(), &mut standings, &mut hear) {
            if let Some(store) = store {
                store.abandon_if_empty();
            }
            return Err(error);
        }
        if let Some(note) = self.note_on_running_out(&standings) {
            hear(MatchEvent::Note(&note));
        }
        Ok(standings)
    }

    /// The concurrency, or the number of games if that is less.
    fn games_at_once(&self) -> usize {
        self.settings.schedule().take(self.concurrency).count()
    }

    /// A warning, if engines would wait for a core. They would then get less time than they are charged for.
    fn shortage_of_cores(&self) -> Option<String> {
        let needed = self.games_at_once().saturating_mul(self.settings.cores_for_a_game());
        let cores = std::thread::available_parallelism().ok()?.get();
        (needed > cores).then(|| {
            format!(
                "the engines' threads, their pondering and --concurrency need {needed} cores, and this machine has {cores}. On a clock, the results will not be fair"
            )
        })
    }

    /// Whether the SPRT is decided, or never will be.
    fn has_test_ended(&self, standings: &Standings) -> bool {
        standings.is_decided() || self.has_only_copies_left(standings)
    }

    /// Plays until the schedule ends, the SPRT ends or something fails. Games that have begun are finished.
    fn play_missing_games(
        &self,
        mut store: Option<&mut Store>,
        standings: &mut Standings,
        mut hear: impl FnMut(MatchEvent<'_>),
    ) -> Result<()> {
        let played = store.as_ref().map(|store| store.played.clone()).unwrap_or_default();
        let missing_games = self
            .settings
            .schedule()
            .filter(|&game| !played.contains(self.settings.place_in_schedule(game)));
        let stop = &Stop::default();
        if self.has_test_ended(standings) {
            stop.set();
        }

        let referee_count = self.games_at_once();
        let referees = (0..referee_count).map(|index| {
            let mut referee = Referee::new(self, index);
            move |game| referee.play(game).inspect_err(|_| stop.set())
        });
        let mut copy_notes = CopyNotes::default();
        let mut record = |game: GameLine| -> Result<()> {
            if let Some(store) = &mut store {
                store.append(&game)?;
            }
            let original = standings.original_of(&game);
            standings.add(&game);
            hear(MatchEvent::GameEnded(&game, standings));
            if let Some(original) = original
                && let Some(note) = copy_notes.note(&game, original, self)
            {
                hear(MatchEvent::Note(&note));
            }
            if self.has_test_ended(standings) {
                stop.set();
            }
            Ok(())
        };
        let mut first_error = None;
        share(referees, missing_games, stop, |event| {
            if let Event::Finished(game) = event
                && let Err(error) = game.and_then(&mut record)
            {
                first_error.get_or_insert(error);
                stop.set();
            }
        })
        .map_err(|cause| Error::Threads { count: referee_count, cause })?;
        match first_error {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}
