//! Playing one game between two engines. The rules, the clocks, a fault or the match's adjudication end it.
//! An engine's claim of a result is recorded, but never believed.

use std::fs::File;
use std::time::Duration;

use taishi_core::{Color, Game};
use taishi_record::{Ending, GameLine, Ply, ResultClaim};
use taishi_tablebase::Prober;

use crate::Match;
use crate::adjudication::by_tables;
use crate::error::{Error, OrCannot, Result};
use crate::limit::Clock;
use crate::player::{self, Fault, GameResult, Player, Turn};
use crate::spec::Protocol;

/// A referee plays one game at a time, with its own process for each engine.
pub(crate) struct Referee<'a> {
    contest: &'a Match,
    /// The index of this referee, from 0. The names of the logs include it.
    index: usize,
    /// The process of each engine, while it is running.
    players: Vec<Option<Box<dyn Player>>>,
    tables: Option<Prober>,
}

/// A game that an engine has lost by a fault.
struct Forfeit {
    loser: Color,
    fault: Fault,
}

/// A game that is being played.
struct GameState {
    game: Game,
    /// The engines, by colour.
    engines: [usize; 2],
    clocks: [Clock; 2],
    plies: Vec<Ply>,
    claims: Vec<ResultClaim>,
}

impl GameState {
    fn note_claims(&mut self, color: Color, claims: Vec<String>) {
        let ply = self.plies.len();
        self.claims.extend(claims.into_iter().map(|text| ResultClaim {
            by: color.name().into(),
            ply,
            text,
        }));
    }
}

impl<'a> Referee<'a> {
    pub(crate) fn new(contest: &'a Match, index: usize) -> Self {
        let players = contest.settings.engines.iter().map(|_| None).collect();
        Self { contest, index, players, tables: contest.tables.as_ref().map(Prober::new) }
    }

    /// Starts an engine unless it is running.
    fn ensure_started(&mut self, engine: usize) -> Result<&mut dyn Player> {
        let player = match self.players[engine].take() {
            Some(player) => player,
            None => self.start(engine)?,
        };
        Ok(self.players[engine].insert(player).as_mut())
    }

    fn start(&self, engine: usize) -> Result<Box<dyn Player>> {
        let Match { settings, timeout, .. } = self.contest;
        let spec = &settings.engines[engine];
        player::start(spec, settings, *timeout, self.open_log(engine)?)
            .map_err(|cause| Error::Engine { name: spec.name.clone(), cause: cause.to_string() })
    }

    /// Opens a log such as `2-weak.1.log`, if the match keeps logs. The file's name has the
    /// engine's number, its name and the referee's number.
    fn open_log(&self, engine: usize) -> Result<Option<File>> {
        let Some(folder) = &self.contest.logs else { return Ok(None) };
        let name = &self.contest.settings.engines[engine].name;
        let safe_name =
            name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
        let path = folder.join(format!("{}-{safe_name}.{}.log", engine + 1, self.index + 1));
        let file = File::options().create(true).append(true).open(&path);
        file.map(Some).or_cannot("open", &path)
    }

    /// Plays the game with this number, from 0. An error is one that stops the match.
    pub(crate) fn play(&mut self, number: u64) -> Result<GameLine> {
        // Every engine is started for the first pair of games, so that a bad one is found at once.
        if number < 2 {
            for engine in 0..self.players.len() {
                self.ensure_started(engine)?;
            }
        }
        let mut state = self.set_up(number)?;
        let opening_plies = state.plies.len();
        let played = match self.prepare(&state)? {
            Some(forfeit) => Err(forfeit),
            None => self.play_to_the_end(&mut state),
        };
        let (ending, detail) = match played {
            Ok(ending) => (ending, String::new()),
            Err(Forfeit { loser, fault }) => {
                (self.forfeit(&state, loser, &fault), fault.to_string())
            }
        };
        self.announce(&mut state, ending.winner);
        Ok(self.to_game_line(number, state, opening_plies, ending, detail))
    }

    /// Plays a game's opening, and sets its clocks.
    fn set_up(&self, number: u64) -> Result<GameState> {
        let settings = &self.contest.settings;
        let fixture = settings.fixture(number);
        let mut game = self.contest.openings.get(fixture.opening, settings.rules.parse()?)?;
        game.set_max_plies(settings.max_plies);
        let plies = game.moves().len() as u32;
        let clocks = Color::ALL.map(|color| {
            let spec = &settings.engines[fixture.engines[color.index()]];
            let moves_made =
                if color == game.start().side_to_move() { plies.div_ceil(2) } else { plies / 2 };
            let may_spend_increment_early = spec.proto == Protocol::Usi;
            Clock::new(spec.limit, moves_made, may_spend_increment_early)
        });
        Ok(GameState {
            engines: fixture.engines,
            clocks,
            plies: game.moves().iter().copied().map(Ply::new).collect(),
            claims: Vec::new(),
            game,
        })
    }

    /// Sends the result to each engine that is still running.
    fn announce(&mut self, state: &mut GameState, winner: Option<Color>) {
        for color in Color::ALL {
            if let Some(player) = &mut self.players[state.engines[color.index()]] {
                let mut claims = Vec::new();
                player.end_game(GameResult { winner, own_color: color }, &mut claims);
                state.note_claims(color, claims);
            }
        }
    }

    fn to_game_line(
        &self,
        number: u64,
        state: GameState,
        opening_plies: usize,
        ending: Ending,
        detail: String,
    ) -> GameLine {
        let settings = &self.contest.settings;
        let GameState { game, engines, plies, claims, .. } = state;
        let scores = plies.iter().map(|ply| ply.score.map(|score| (score.centipawns, score.depth)));
        let times = plies.iter().map(|ply| ply.time.map(|time| time.as_millis() as u64));
        let [black, white] = engines.map(|engine| &settings.engines[engine]);
        GameLine {
            version: GameLine::VERSION,
            game: number + 1,
            black: black.name.clone(),
            white: white.name.clone(),
            sfen: game.start().to_string(),
            moves: game.moves().iter().map(ToString::to_string).collect(),
            winner: ending.winner.map(|winner| winner.name().into()),
            reason: ending.reason,
            detail,
            claims,
            opening_plies,
            scores: scores.collect(),
            times_ms: times.collect(),
            time_controls: Some([black, white].map(|engine| engine.limit.to_pgn())),
            rules: settings.rules.clone(),
            date: jiff::Timestamp::now().strftime("%Y-%m-%d").to_string(),
        }
    }

    /// Starts a new game in both engines, and returns a forfeit if one of them fails. The failure
    /// may be left over from an earlier game, so an engine first gets a second try in a new
    /// process.
    fn prepare(&mut self, state: &GameState) -> Result<Option<Forfeit>> {
        for color in Color::ALL {
            let engine = state.engines[color.index()];
            let clock = &state.clocks[color.index()];
            if self.ensure_started(engine)?.new_game(&state.game, clock).is_err() {
                self.players[engine] = None;
                if let Err(fault) = self.ensure_started(engine)?.new_game(&state.game, clock) {
                    return Ok(Some(Forfeit { loser: color, fault }));
                }
            }
        }
        Ok(None)
    }

    fn play_to_the_end(&mut self, state: &mut GameState) -> Result<Ending, Forfeit> {
        loop {
            if let Some(ending) = self.judge(state) {
                return Ok(ending);
            }
            let mover = state.game.position().side_to_move();
            self.take_turn(state, mover).map_err(|fault| Forfeit { loser: mover, fault })?;
        }
    }

    /// The game's ending, if the rules, the tables or the engines' scores give one, in that order.
    fn judge(&mut self, state: &GameState) -> Option<Ending> {
        let GameState { game, plies, .. } = state;
        if let Some(outcome) = game.outcome() {
            return Some(outcome.into());
        }
        if let Some(tables) = &mut self.tables
            && let Some(ending) = by_tables(tables, game)
        {
            return Some(ending);
        }
        let settings = &self.contest.settings;
        if settings.resign.is_some_and(|rule| rule.applies(plies)) {
            // The rule applies to the side that has just moved, so the side to move wins.
            return Some(Ending {
                winner: Some(game.position().side_to_move()),
                reason: "adjudication".into(),
            });
        }
        if settings.draw.is_some_and(|rule| rule.applies(game, plies)) {
            return Some(Ending { winner: None, reason: "adjudication".into() });
        }
        None
    }

    fn take_turn(&mut self, state: &mut GameState, mover: Color) -> Result<(), Fault> {
        let engine = state.engines[mover.index()];
        let margin = Duration::from_millis(self.contest.settings.engines[engine].timemargin);
        let reply_timeout = state.clocks[mover.index()]
            .allowance()
            .map_or(self.contest.timeout, |time| time + margin);
        let player = self.players[engine].as_mut().expect("it was prepared");
        let mut claims = Vec::new();
        let reply = player
            .think(&Turn { game: &state.game, clocks: &state.clocks, reply_timeout }, &mut claims);
        state.note_claims(mover, claims);
        let reply = reply?;
        state.game.play(reply.mv).map_err(|error| Fault::IllegalMove(error.to_string()))?;
        state.clocks[mover.index()].charge(reply.time);
        player.begin_opponents_turn(&Turn {
            game: &state.game,
            clocks: &state.clocks,
            reply_timeout,
        });
        state.plies.push(Ply { score: reply.score, time: Some(reply.time), ..Ply::new(reply.mv) });
        Ok(())
    }

    /// Gives the game to the other side, and ends the process of an engine that has misbehaved.
    fn forfeit(&mut self, state: &GameState, loser: Color, fault: &Fault) -> Ending {
        let is_timed = state.clocks[loser.index()].allowance().is_some();
        let reason = fault.reason(is_timed);
        if Fault::is_misbehaviour(reason) {
            self.players[state.engines[loser.index()]] = None;
        }
        Ending { winner: Some(!loser), reason: reason.into() }
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.players.drain(..).flatten().for_each(Player::quit);
    }
}
