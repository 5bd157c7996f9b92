//! Running a match: handing games to referees, and recording what they bring back.

use std::sync::{Mutex, mpsc};

use anyhow::{Context, Result};

use crate::referee::Referee;
use crate::store::Store;
use crate::{GameLine, Match, Standings};

impl Match {
    /// Plays the games that the folder still lacks. `progress` hears first of those it has, and
    /// then of each new one.
    pub fn run(
        &self,
        mut progress: impl FnMut(&Standings, Option<&GameLine>),
    ) -> Result<Standings> {
        let (rules, tables) = (self.settings.rules.parse()?, self.tables.as_ref());
        let table_count = tables.map(|tables| tables.count(rules));
        let mut standings = Standings::new(self.settings.clone());
        let mut store = self
            .folder
            .as_deref()
            .map(|folder| Store::open(folder, &self.settings, table_count, &mut standings))
            .transpose()?;
        if let Some(folder) = &self.logs {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        progress(&standings, None);

        let done = store.as_ref().map(Store::done).unwrap_or_default();
        let lacking =
            self.settings.schedule().filter(|&game| !done.contains(self.settings.place(game)));
        // Taking the queue away stops the referees, each after its present game.
        let queue = Mutex::new((!standings.is_decided()).then_some(lacking));
        let next_game = || queue.lock().ok()?.as_mut()?.next();
        let stop = || drop(queue.lock().map(|mut queue| queue.take()));

        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for number in 0..self.settings.schedule().take(self.concurrency).count() {
                let finished = sender.clone();
                let referee = std::thread::Builder::new().spawn_scoped(scope, move || {
                    let mut referee = Referee::new(self, number);
                    while let Some(game) = next_game() {
                        // All are tried before the first game, so that a bad one is found at once.
                        let first = if game < 2 { 0..self.settings.engines.len() } else { 0..0 };
                        let started = first
                            .into_iter()
                            .try_for_each(|engine| referee.ensure_started(engine).map(drop));
                        let result = started.and_then(|()| referee.play(game));
                        if result.is_err() {
                            stop();
                        }
                        let _ = finished.send(result);
                    }
                });
                if let Err(error) = referee {
                    // The games that have begun are still to be recorded.
                    stop();
                    let cause = format!("cannot play {} games at once", number + 1);
                    let _ = sender.send(Err(error).context(cause));
                    break;
                }
            }
            drop(sender);
            let mut first_error = None;
            for result in results {
                let recorded = result.and_then(|game| {
                    store.as_mut().map_or(Ok(()), |store| store.append(&game))?;
                    standings.add(&game);
                    progress(&standings, Some(&game));
                    Ok(())
                });
                first_error = first_error.or(recorded.err());
                if first_error.is_some() || standings.is_decided() {
                    stop();
                }
            }
            if let (Some(store), Some(_)) = (store, &first_error) {
                store.abandon_if_empty();
            }
            first_error.map_or(Ok(standings), Err)
        })
    }
}
