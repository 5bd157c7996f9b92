//! Playing the games that a network learns from.
//!
//! This file shares a run's games between threads and stores them. `player.rs` plays one game.
//!
//! A run can be split into *shards*, which are parts of its games that separate processes play.

mod adjudication;
mod game_settings;
mod player;
mod solved;
mod starts;

use std::collections::HashSet;
use std::path::PathBuf;

use taishi_core::{Color, Position, Rules, Stop};
use taishi_pool::{Event, Shard, share};
use taishi_record::selfplay::{GameId, PlayedGame};
use taishi_search::Evaluator;
use taishi_tablebase::Tables;

use crate::Error;
use crate::games::GameFile;
use crate::settings::StoredSettings;
use game_settings::{DeepSearch, GameSettings};
use player::Player;
use starts::Starts;

/// A run of self-play. Its games are the same on any number of threads, and in any number of shards.
pub struct SelfPlay {
    /// The file that the games are appended to.
    pub output: PathBuf,
    /// The number of games, over all shards.
    pub games: u32,
    /// Decides the random moves, together with each game's number.
    pub seed: u64,
    /// The soft limit of each search: after this many nodes it starts no new depth.
    pub nodes: u64,
    /// How many games are played at once.
    pub threads: usize,
    /// The part of the games that this process plays.
    pub shard: Shard,
    /// The version of the rules to play under.
    pub rules: Rules,
    /// The evaluation that both sides use.
    pub evaluator: Evaluator,
    /// Files of self-play games, at whose positions new games may branch off.
    pub branch_from: Vec<PathBuf>,
    /// Positions from which games begin, in place of the usual start position.
    pub starts: Vec<Position>,
    /// The endgame tablebases. A game that reaches one of their endings gets exact scores, and then its exact
    /// result.
    pub tables: Tables,
    /// Whether to spend the time on close positions. A smaller lead then wins a game, and a side
    /// that is behind plays no random move.
    pub contested: bool,
}

/// How far a run has come. Its games include those that the file had before it was resumed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The run's games that are in the file.
    pub games: u64,
    /// How many of the run's games Black won.
    pub black_wins: u64,
    /// How many of the run's games White won.
    pub white_wins: u64,
    /// How many of the run's games were drawn.
    pub draws: u64,
    /// The positions that this process has scored.
    pub new_positions: u64,
}

impl Tally {
    fn add_result(&mut self, game: &PlayedGame) {
        self.games += 1;
        match game.winner {
            Some(Color::Black) => self.black_wins += 1,
            Some(Color::White) => self.white_wins += 1,
            None => self.draws += 1,
        }
    }

    fn add_new_game(&mut self, game: &PlayedGame) {
        self.add_result(game);
        let scored = game.moves.iter().filter(|(_, score)| score.is_some());
        self.new_positions += scored.count() as u64;
    }
}

impl SelfPlay {
    /// Plays and appends the games that the file still lacks.
    pub fn run(&self, mut progress: impl FnMut(&Tally)) -> Result<Tally, Error> {
        let starts = Starts::read(&self.branch_from, &self.starts)?;
        let mut tally = Tally::default();
        let mut already_played = HashSet::new();
        let file = GameFile::open(&self.output, |game| {
            if self.includes(game.id) && already_played.insert(game.id) {
                tally.add_result(game);
            }
        })?;
        let settings = self.game_settings(starts, file.settings_of(self.seed).as_ref());
        let mut appender = file.begin_run(self.seed, &StoredSettings::of(&settings))?;
        progress(&tally);

        let mut workers = Vec::new();
        for _ in 0..self.threads {
            let mut player = Player::new(&settings).map_err(Error::resources)?;
            workers.push(move |id| player.play(id));
        }
        let lacking = (0..self.games)
            .map(|number| GameId { seed: self.seed, number })
            .filter(|id| self.includes(*id) && !already_played.contains(id));
        let stop = Stop::default();
        let mut written = Ok(());
        let shared = share(workers, lacking, &stop, |event| {
            let Event::Finished(game) = event else { return };
            // After one write has failed, the games that were still being played are dropped.
            if written.is_err() {
                return;
            }
            written = appender.append(&game);
            if written.is_err() {
                stop.set();
            }
            tally.add_new_game(&game);
            progress(&tally);
        });
        shared.map_err(Error::resources)?;
        written?;
        Ok(tally)
    }

    /// Whether a game belongs to this run and to this shard.
    fn includes(&self, id: GameId) -> bool {
        id.seed == self.seed
            && id.number < self.games
            && id.number % self.shard.count == self.shard.index
    }

    /// `earlier` are the stored settings of the run, if it is being resumed.
    fn game_settings(&self, starts: Starts, earlier: Option<&StoredSettings>) -> GameSettings {
        GameSettings {
            rules: self.rules,
            nodes: self.nodes,
            deep_search: earlier.and_then(DeepSearch::stored_in),
            evaluator: self.evaluator.clone(),
            table_count: self.tables.count(self.rules),
            starts,
            contested: self.contested,
            tables: self.tables.clone(),
        }
    }
}
