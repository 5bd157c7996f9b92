//! Driving an engine over XBoard's protocol. Each move is sent in force mode, unless the engine
//! ponders.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use taishi_core::{Color, Game, Move, Position};
use taishi_record::Evaluation;

use super::contract::{
    Defaults, Fault, GameResult, Greeted, Player, Reply, StartError, Turn, VARIANTS,
    handshake_deadline, quote, variant_among,
};
use super::offer::{Domain, Offer};
use super::pace::{NO_NODES, Pace};
use super::process::{Heard, Message, Process};
use crate::limit::Clock;
use crate::{EngineSpec, keys};

/// The protocol lets an engine that never says `done` start after this long.
const FEATURE_WAIT: Duration = Duration::from_secs(2);

/// No more lines than this are kept from before a `pong`.
const MAX_LINES_BEFORE_PONG: usize = 8;

struct Engine {
    process: Process,
    features: HashMap<String, String>,
    timeout: Duration,
    /// How many of the game's moves the engine knows.
    known_moves: usize,
    pings: u64,
    variant: &'static str,
    pace: Pace,
    may_ponder: bool,
}

fn is_claim(line: &str) -> bool {
    ["1-0", "0-1", "1/2-1/2"].iter().any(|result| line.starts_with(result))
}

fn is_refusal(line: &str) -> bool {
    line.starts_with("Illegal move") || line.starts_with("tellusererror Illegal")
}

pub(super) fn classify(line: &str) -> Heard {
    match line.split_ascii_whitespace().next().unwrap_or_default() {
        "move" => Heard::Move,
        "Hint:" => Heard::Hint,
        "resign" | "pong" | "Error" => Heard::Message,
        // A banner's colour codes may stand before the first feature.
        _ if is_claim(line) || is_refusal(line) || line.contains("feature ") => Heard::Message,
        // A thought that ends with one of these marks has only a bound.
        _ if line.ends_with(['!', '?']) => Heard::Noise,
        word if word.trim_end_matches(['.', '&']).parse::<u32>().is_ok() => Heard::Thought,
        _ => Heard::Noise,
    }
}

fn set_board(position: &Position) -> String {
    format!("setboard {}", position.to_short_fen())
}

pub(super) fn greet(process: Process, timeout: Duration) -> Result<Greeted, StartError> {
    let mut engine = Engine {
        process,
        features: HashMap::new(),
        timeout,
        known_moves: 0,
        pings: 0,
        variant: VARIANTS[0],
        pace: Pace::Depth,
        may_ponder: false,
    };
    let offer = engine.read_features().map_err(|fault| StartError::NoGreeting {
        hint: "its features did not come. Is proto=xboard right?".into(),
        fault,
    })?;
    Ok((Box::new(engine), offer))
}

impl Engine {
    /// Reads the features, and accepts them.
    fn read_features(&mut self) -> Result<Offer, Fault> {
        let sent = self.process.send("xboard\nprotover 2");
        let mut commands = Vec::new();
        let mut offer = Offer::default();
        while !self.has("done") {
            // With `done=0` an engine asks for as long as it needs.
            let is_slow = self.features.contains_key("done");
            let deadline = if is_slow {
                sent + self.timeout
            } else if self.features.is_empty() {
                handshake_deadline(sent, self.timeout)
            } else {
                handshake_deadline(sent, FEATURE_WAIT)
            };
            let line = match self.process.receive(deadline) {
                Err(Fault::Silence) if !is_slow && !self.features.is_empty() => break,
                arrival => arrival?.line,
            };
            let Some((_, list)) = line.split_once("feature ") else { continue };
            for (name, value) in keys::pairs(list).unwrap_or_default() {
                // The referee reads moves only as coordinates, so it rejects SAN.
                let verdict = if name == "san" { "rejected" } else { "accepted" };
                commands.push(format!("{verdict} {name}"));
                match name.as_str() {
                    "option" => offer.options.extend(Domain::of_xboard(&value)),
                    "myname" => offer.name.clone_from(&value),
                    _ => {}
                }
                self.features.insert(name, value);
            }
        }
        self.process.send(&commands.join("\n"));
        Ok(offer)
    }

    fn has(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|value| value == "1")
    }

    /// Sends lines. If the engine supports `ping`, this waits for the `pong`, and returns the
    /// messages that came before it.
    fn synchronize(&mut self, lines: &str) -> Result<Vec<String>, Fault> {
        let mut said = Vec::new();
        if !self.has("ping") {
            self.process.send(lines);
            return Ok(said);
        }
        self.pings += 1;
        let deadline = self.process.send(&format!("{lines}\nping {}", self.pings)) + self.timeout;
        loop {
            match self.process.receive(deadline)?.line {
                line if line == format!("pong {}", self.pings) => return Ok(said),
                line if said.len() < MAX_LINES_BEFORE_PONG => said.push(quote(&line)),
                _ => {}
            }
        }
    }

    /// The reply that the engine is pondering on. An engine may name that reply in a hint, or in
    /// each line of its thinking output.
    fn guess(&self) -> Option<Move> {
        let (hint, thought) = self.process.hint_and_thought();
        let hinted = hint.strip_prefix("Hint:").and_then(|text| Move::from_uci(text.trim()).ok());
        guess_in(&thought).or(hinted)
    }

    /// The commands for the moves that have not yet been sent to the engine.
    fn new_moves(&self, game: &Game) -> Vec<String> {
        let prefix = if self.has("usermove") { "usermove " } else { "" };
        let moves = &game.moves()[self.known_moves..];
        moves.iter().map(|mv| format!("{prefix}{}", mv.to_uci())).collect()
    }

    /// Sends the new moves in force mode.
    fn catch_up(&mut self, game: &Game, claims: &mut Vec<String>) -> Result<(), Fault> {
        let mut commands = vec!["force".to_owned()];
        commands.extend(self.new_moves(game));
        let said = self.synchronize(&commands.join("\n"))?;
        claims.extend(said.iter().filter(|line| is_claim(line)).cloned());
        if said.iter().any(|line| is_refusal(line)) {
            self.set_board_afresh(game)?;
        }
        Ok(())
    }

    /// Sends the current position without its history. An engine whose rules differ may think that
    /// the game is over, or that a move was illegal, and this lets it play on.
    fn set_board_afresh(&mut self, game: &Game) -> Result<(), Fault> {
        self.synchronize(&format!("force\n{}", set_board(game.position())))?;
        Ok(())
    }

    /// Sends a `command` that asks for a move. Returns `None` if the engine claimed a result
    /// instead of moving.
    fn ask(
        &mut self,
        command: &str,
        turn: &Turn<'_>,
        deadline: Instant,
        claims: &mut Vec<String>,
    ) -> Result<Option<Message>, Fault> {
        let mover = turn.game.position().side_to_move();
        let ours = &turn.clocks[mover.index()];
        let theirs = &turn.clocks[(!mover).index()];
        self.process.send(&format!("{}{command}", self.pace.times(ours, theirs)));
        loop {
            let message = self.process.receive(deadline)?;
            let line = &message.line;
            if line.starts_with("move ") {
                return Ok(Some(message));
            } else if line.starts_with("resign") || (is_claim(line) && line.contains("resign")) {
                return Err(Fault::Resignation);
            } else if is_refusal(line) {
                return Err(Fault::Refusal(quote(line)));
            } else if is_claim(line) {
                claims.push(quote(line));
                return Ok(None);
            }
        }
    }
}

/// Reads the score from a thought, which has the depth, the score, the time, the nodes, and the
/// principal variation.
fn score(thought: &str) -> Option<Evaluation> {
    let mut words = thought.split_ascii_whitespace();
    let depth = words.next()?.trim_end_matches(['.', '&']).parse().ok()?;
    let centipawns = words.next()?.parse().ok()?;
    // Sjaak II ends a search that is cut off at once with a random move and a score of 0.
    let has_searched = depth > 1 || words.nth(1) != Some("0");
    has_searched.then_some(Evaluation { centipawns, depth })
}

/// The move in parentheses that starts the line of a thought while pondering.
fn guess_in(thought: &str) -> Option<Move> {
    let first_move = thought.split_ascii_whitespace().find(|word| word.parse::<i64>().is_err())?;
    Move::from_uci(first_move.strip_prefix('(')?.trim_end_matches(')')).ok()
}

/// The command that sets an option. Memory and cores have commands of their own.
fn option_command(offer: &Offer, name: &str, value: &str) -> Result<String, StartError> {
    Ok(match name.to_lowercase().as_str() {
        "hash" | "memory" => format!("memory {value}"),
        "threads" | "cores" => format!("cores {value}"),
        _ => {
            let listed_name = offer.option(name).map_or(name, |option| &option.name);
            format!("option {listed_name}={}", offer.checked_value(name, value)?)
        }
    })
}

impl Player for Engine {
    fn set_up(
        &mut self,
        spec: &EngineSpec,
        offer: &Offer,
        defaults: Defaults<'_>,
    ) -> Result<(), StartError> {
        if !self.has("setboard") {
            return Err(StartError::Unsuitable(
                "it does not offer setboard. Is proto=xboard right?".into(),
            ));
        }
        if spec.ponder && offer.is_fairy_stockfish() {
            return Err(StartError::Unsuitable("Fairy-Stockfish can hang or crash when it ponders over proto=xboard. Use proto=usi or proto=uci".into()));
        }
        let mut commands = Vec::new();
        for (name, value) in defaults {
            if offer.option(name).is_some() {
                commands.push(option_command(offer, name, value)?);
            }
        }
        for (name, value) in &spec.options {
            commands.push(option_command(offer, name, value)?);
        }
        if let Some(listed) = self.features.get("variants") {
            self.variant = variant_among(listed.split(',').map(str::trim))?;
        }
        self.pace = Pace::of(spec.limit, &self.features)?;
        self.may_ponder = spec.ponder;
        commands.push(format!("new\nvariant {}\nforce", self.variant));
        if let Pace::Nodes(nodes) = self.pace {
            let said = self.synchronize(&format!("nps {nodes}"))?;
            if said.iter().any(|line| line.starts_with("Error")) {
                return Err(StartError::Unsuitable(NO_NODES.into()));
            }
        }
        if let Some(error) =
            self.synchronize(&commands.join("\n"))?.iter().find(|line| line.starts_with("Error"))
        {
            return Err(Fault::Refusal(error.clone()).into());
        }
        Ok(())
    }

    fn new_game(&mut self, game: &Game, clock: &Clock) -> Result<(), Fault> {
        let start = format!(
            "new\nvariant {}\nforce\n{}\npost",
            self.variant,
            if self.may_ponder { "hard" } else { "easy" }
        );
        let mut commands =
            vec![start, set_board(game.start()), self.pace.command(clock, self.timeout)];
        commands.extend(clock.limit.depth.map(|depth| format!("sd {depth}")));
        self.known_moves = 0;
        self.synchronize(&commands.join("\n"))?;
        Ok(())
    }

    fn think(&mut self, turn: &Turn<'_>, claims: &mut Vec<String>) -> Result<Reply, Fault> {
        let is_pondering = self.may_ponder && self.known_moves > 0;
        let command = if is_pondering {
            // Force mode would end the engine's pondering. So only the opponent's move is sent,
            // which makes the engine reply.
            self.new_moves(turn.game).remove(0)
        } else {
            self.catch_up(turn.game, claims)?;
            "go".to_owned()
        };
        // An engine that has pondered on the right move may answer with no further thought.
        let last_move = turn.game.moves().last().copied();
        if !is_pondering || self.guess().is_none_or(|guess| Some(guess) != last_move) {
            self.process.forget_thought();
        }
        let asked = Instant::now();
        let mut answer = match self.ask(&command, turn, asked + turn.reply_timeout, claims) {
            Err(Fault::Refusal(_)) if is_pondering => None,
            answer => answer?,
        };
        if answer.is_none() {
            self.set_board_afresh(turn.game)?;
            self.process.forget_thought();
            answer = self.ask("go", turn, asked + turn.reply_timeout, claims)?;
        }
        let Message { line, arrived, thought } = answer.ok_or(Fault::FalseClaim)?;
        self.known_moves = turn.game.moves().len() + 1;
        // A thought about a wrong guess may have come after the move was asked for.
        let is_stale = guess_in(&thought).is_some_and(|guess| Some(guess) != last_move);
        let mv = Move::from_uci(line["move ".len()..].trim())
            .map_err(|error| Fault::IllegalMove(error.to_string()))?;
        Ok(Reply {
            mv,
            score: score(&thought).filter(|_| !(is_pondering && is_stale)),
            time: arrived.saturating_duration_since(asked),
        })
    }

    fn end_game(&mut self, result: GameResult, claims: &mut Vec<String>) {
        // XBoard writes the first mover's points first.
        let result = match result.winner {
            Some(Color::Black) => "1-0",
            Some(Color::White) => "0-1",
            None => "1/2-1/2",
        };
        // A failure here will show, and be dealt with, when the next game starts.
        let said =
            self.synchronize(&format!("force\nresult {result} {{game over}}")).unwrap_or_default();
        claims.extend(said.into_iter().filter(|line| is_claim(line)));
    }

    fn quit(self: Box<Self>) {
        self.process.quit();
    }
}
