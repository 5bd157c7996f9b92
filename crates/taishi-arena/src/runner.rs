//! Running a match: handing games to referees, and recording what they bring back.

use anyhow::{Context, Result};
use taishi_core::Stop;
use taishi_pool::{Event, share};

use crate::referee::Referee;
use crate::store::Store;
use crate::{GameLine, Match, Standings};

impl Match {
    /// Engines that wait for a core get less of their time than they are charged for.
    fn shortage_of_cores(&self) -> Option<String> {
        let games = self.settings.schedule().take(self.concurrency).count();
        let needed = games.saturating_mul(self.settings.cores_for_a_game());
        let cores = std::thread::available_parallelism().ok()?.get();
        (needed > cores).then(|| {
            format!(
                "the engines' threads, their pondering and --concurrency need {needed} cores, and this machine has {cores}. On a clock, the results will not be fair"
            )
        })
    }

    /// Plays the games that the folder still lacks. `progress` hears first of those it has, and
    /// then of each new one. `note` hears of what the user should know before the games begin.
    pub fn run(
        &self,
        mut note: impl FnMut(&str),
        mut progress: impl FnMut(&Standings, Option<&GameLine>),
    ) -> Result<Standings> {
        let mut standings = Standings::new(self.settings.clone());
        let mut store = self
            .folder
            .as_deref()
            .map(|folder| Store::open(folder, &self.settings, self.tables.as_ref(), &mut standings))
            .transpose()?;
        if let Some(folder) = &self.logs {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        if store.as_ref().is_some_and(|store| store.pgn.is_edited()) {
            note(
                "games.pgn has been changed since the match wrote it, so it is kept, and any new games go at its end. Remove it to have it rebuilt",
            );
        }
        if let Some(shortage) = self.shortage_of_cores() {
            note(&shortage);
        }
        progress(&standings, None);

        let done = store.as_ref().map(|store| store.done.clone()).unwrap_or_default();
        let lacking =
            self.settings.schedule().filter(|&game| !done.contains(self.settings.place(game)));
        let (stop, count) =
            (&Stop::default(), self.settings.schedule().take(self.concurrency).count());
        if standings.is_decided() {
            stop.set();
        }
        let referees = (0..count).map(|number| {
            let mut referee = Referee::new(self, number);
            move |game| {
                // All are tried before the first game, so that a bad one is found at once.
                let mut first = if game < 2 { 0..self.settings.engines.len() } else { 0..0 };
                let started = first.try_for_each(|engine| referee.ensure_started(engine).map(drop));
                started.and_then(|()| referee.play(game)).inspect_err(|_| stop.set())
            }
        });
        let mut first_error = None;
        let shared = share(referees, lacking, stop, |event| {
            let Event::Finished(result) = event else { return };
            let recorded = result.and_then(|game| {
                store.as_mut().map_or(Ok(()), |store| store.append(&game))?;
                standings.add(&game);
                progress(&standings, Some(&game));
                Ok(())
            });
            first_error = first_error.take().or(recorded.err());
            if first_error.is_some() || standings.is_decided() {
                stop.set();
            }
        });
        let error = shared
            .with_context(|| format!("cannot play {count} games at once"))
            .err()
            .or(first_error);
        if let (Some(store), Some(_)) = (store, &error) {
            store.abandon_if_empty();
        }
        error.map_or(Ok(standings), Err)
    }
}
