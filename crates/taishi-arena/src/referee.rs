//! Playing one game between two engines. Only the core's rules and the clocks decide it.

use std::fs::File;
use std::time::Duration;

use anyhow::{Context, Result};
use taishi_core::{Color, Game};
use taishi_record::{Claim, Ending, GameLine, Ply};
use taishi_tablebase::Prober;

use crate::Match;
use crate::adjudication::by_tables;
use crate::limit::Clock;
use crate::player::{self, Fault, Player, Turn};
use crate::spec::Protocol;

/// The reasons that are an engine's fault, and not the game's.
pub(crate) const FAULTS: [&str; 7] =
    ["crash", "output flood", "time forfeit", "hang", "illegal move", "false claim", "refusal"];

/// One of the games that run at once, with its own copy of each engine.
pub(crate) struct Referee<'a> {
    contest: &'a Match,
    number: usize,
    players: Vec<Option<Box<dyn Player>>>,
    tables: Option<Prober>,
}

struct Progress {
    game: Game,
    /// The engines, by colour.
    engines: [usize; 2],
    clocks: [Clock; 2],
    plies: Vec<Ply>,
    claims: Vec<Claim>,
}

impl Progress {
    fn note_claims(&mut self, color: Color, claims: Vec<String>) {
        let ply = self.plies.len();
        self.claims.extend(claims.into_iter().map(|text| Claim {
            by: color.name().into(),
            ply,
            text,
        }));
    }
}

impl<'a> Referee<'a> {
    pub(crate) fn new(contest: &'a Match, number: usize) -> Self {
        let players = contest.settings.engines.iter().map(|_| None).collect();
        Self { contest, number, players, tables: contest.tables.as_ref().map(Prober::new) }
    }

    /// Starts an engine unless it is running.
    pub(crate) fn ensure_started(&mut self, engine: usize) -> Result<&mut dyn Player> {
        let (contest, spec) = (self.contest, &self.contest.settings.engines[engine]);
        let player = if let Some(player) = self.players[engine].take() {
            player
        } else {
            let name =
                spec.name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
            let path = contest.logs.as_ref().map(|folder| {
                folder.join(format!("{}-{name}.{}.log", engine + 1, self.number + 1))
            });
            let open = |path: std::path::PathBuf| {
                File::options()
                    .create(true)
                    .append(true)
                    .open(&path)
                    .with_context(|| format!("cannot open {}", path.display()))
            };
            player::start(spec, &contest.settings, contest.timeout, path.map(open).transpose()?)
                .with_context(|| format!("the engine {} cannot start", spec.name))?
        };
        Ok(self.players[engine].insert(player).as_mut())
    }

    /// Plays the game with this number, from 0. An error is one that stops the match.
    pub(crate) fn play(&mut self, number: u64) -> Result<GameLine> {
        let settings = &self.contest.settings;
        let fixture = settings.fixture(number);
        let mut game = self.contest.openings.get(fixture.opening, settings.rules.parse()?)?;
        game.set_max_plies(settings.max_plies);
        let opening_plies = game.moves().len();
        let clock = |color: Color| {
            let spec = &settings.engines[fixture.engines[color.index()]];
            let moves =
                usize::midpoint(opening_plies, usize::from(color == game.start().side_to_move()));
            Clock::new(spec.limit, moves as u32, spec.proto == Protocol::Usi)
        };
        let mut progress = Progress {
            engines: fixture.engines,
            clocks: Color::ALL.map(clock),
            plies: game.moves().iter().copied().map(Ply::new).collect(),
            claims: Vec::new(),
            game,
        };
        let (ending, detail) =
            match self.prepare(&progress)?.map_or_else(|| self.run(&mut progress), Err) {
                Ok(ending) => (ending, String::new()),
                Err((color, fault)) => (self.forfeit(&progress, color, &fault), fault.to_string()),
            };
        for color in Color::ALL {
            let mut claims = Vec::new();
            if let Some(player) = &mut self.players[fixture.engines[color.index()]] {
                let result = ending.winner.map_or(0, |winner| if winner == color { 1 } else { -1 });
                player.end_game(result, color == Color::Black, &mut claims);
            }
            progress.note_claims(color, claims);
        }

        Ok(self.record(number, progress, opening_plies, ending, detail))
    }

    fn record(
        &self,
        number: u64,
        progress: Progress,
        opening_plies: usize,
        ending: Ending,
        detail: String,
    ) -> GameLine {
        let (settings, Progress { game, engines, plies, claims, .. }) =
            (&self.contest.settings, progress);
        let scores = plies.iter().map(|ply| ply.score.map(|it| (it.centipawns, it.depth)));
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

    /// Readies both engines, and names one that fails to. Trouble left from an earlier game is not
    /// held against this one, so an engine gets a second try in a new process.
    fn prepare(&mut self, progress: &Progress) -> Result<Option<(Color, Fault)>> {
        for color in Color::ALL {
            let (engine, clock) =
                (progress.engines[color.index()], &progress.clocks[color.index()]);
            if self.ensure_started(engine)?.new_game(&progress.game, clock).is_err() {
                self.players[engine] = None;
                if let Err(fault) = self.ensure_started(engine)?.new_game(&progress.game, clock) {
                    return Ok(Some((color, fault)));
                }
            }
        }
        Ok(None)
    }

    fn run(&mut self, progress: &mut Progress) -> Result<Ending, (Color, Fault)> {
        let settings = &self.contest.settings;
        loop {
            let mover = progress.game.position().side_to_move();
            if let Some(outcome) = progress.game.outcome() {
                return Ok(outcome.into());
            } else if let Some(ending) =
                self.tables.as_mut().and_then(|tables| by_tables(tables, &progress.game))
            {
                return Ok(ending);
            } else if settings.resign.is_some_and(|rule| rule.applies(&progress.plies)) {
                return Ok(Ending { winner: Some(mover), reason: "adjudication".into() });
            } else if settings
                .draw
                .is_some_and(|rule| rule.applies(&progress.game, &progress.plies))
            {
                return Ok(Ending { winner: None, reason: "adjudication".into() });
            }
            self.take_turn(progress, mover).map_err(|fault| (mover, fault))?;
        }
    }

    fn take_turn(&mut self, progress: &mut Progress, mover: Color) -> Result<(), Fault> {
        let engine = progress.engines[mover.index()];
        let margin = Duration::from_millis(self.contest.settings.engines[engine].timemargin);
        let patience = progress.clocks[mover.index()]
            .allowance()
            .map_or(self.contest.timeout, |time| time + margin);
        let (player, mut claims) =
            (self.players[engine].as_mut().expect("it was prepared"), Vec::new());
        let reply = player
            .think(&Turn { game: &progress.game, clocks: &progress.clocks, patience }, &mut claims);
        progress.note_claims(mover, claims);
        let reply = reply?;
        progress.game.play(reply.mv).map_err(|error| Fault::IllegalMove(error.to_string()))?;
        progress.clocks[mover.index()].charge(reply.time);
        player.wait(&Turn { game: &progress.game, clocks: &progress.clocks, patience });
        progress.plies.push(Ply {
            score: reply.score,
            time: Some(reply.time),
            ..Ply::new(reply.mv)
        });
        Ok(())
    }

    /// Gives the game to the other side, and ends the process of an engine that has misbehaved.
    fn forfeit(&mut self, progress: &Progress, loser: Color, fault: &Fault) -> Ending {
        let [crash, flood, time, hang, illegal, claim, refusal] = FAULTS;
        let is_timed = progress.clocks[loser.index()].allowance().is_some();
        let reason = match fault {
            Fault::Crash(_) => crash,
            Fault::Flood => flood,
            Fault::Silence | Fault::EndlessPondering if is_timed => time,
            Fault::Silence | Fault::EndlessPondering => hang,
            Fault::IllegalMove(_) => illegal,
            Fault::FalseClaim => claim,
            Fault::Refusal(_) => refusal,
            Fault::Resignation => "resignation",
        };
        if FAULTS.contains(&reason) {
            self.players[progress.engines[loser.index()]] = None;
        }
        Ending { winner: Some(!loser), reason: reason.into() }
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.players.drain(..).flatten().for_each(Player::quit);
    }
}
