//! Driving an engine over USI, or over Fairy-Stockfish's UCI.

use std::fmt::Write;
use std::time::{Duration, Instant};

use taishi_core::{Color, Game, Move, ParseMoveError, Position, Score};
use taishi_record::Evaluation;

use super::contract::{
    Defaults, Fault, GameResult, Greeted, Player, Reply, StartError, Turn, VARIANTS,
    handshake_deadline, quote, variant_among,
};
use super::offer::{Domain, ListedOption, Offer};
use super::process::{Heard, Message, Process};
use crate::EngineSpec;
use crate::limit::Clock;
use crate::spec::Protocol;

/// Front-ends set this option whether or not an engine lists it.
const USI_PONDER: &str = "USI_Ponder";

#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
struct Engine {
    process: Process,
    is_uci: bool,
    timeout: Duration,
    /// The `position` command for the game so far.
    position_command: String,
    /// How many of the game's moves that command has.
    known_moves: usize,
    may_ponder: bool,
    /// The reply to ponder on, which came with the engine's last move.
    expected_reply: Option<Move>,
    is_pondering: bool,
    /// Whether the engine must be sent its own clock as the clock of both sides.
    reads_one_clock: bool,
}

fn is_complaint(line: &str) -> bool {
    line.starts_with("info string error") || line.starts_with("No such option")
}

/// The words of an `info` line, except for its free text.
fn fields(info: &str) -> impl Iterator<Item = &str> {
    info.split_ascii_whitespace().take_while(|&word| word != "string")
}

fn field<'a>(info: &'a str, key: &str) -> Option<&'a str> {
    fields(info).skip_while(|&word| word != key).nth(1)
}

/// Whether an `info` line gives the exact score of the best variation, and not a bound or another
/// variation's score.
fn has_the_score(info: &str) -> bool {
    matches!(field(info, "score"), Some("cp" | "mate"))
        && field(info, "multipv").is_none_or(|rank| rank == "1")
        && !fields(info).any(|word| matches!(word, "lowerbound" | "upperbound"))
}

pub(super) fn classify(line: &str) -> Heard {
    match line.split_ascii_whitespace().next() {
        Some("id" | "usiok" | "uciok" | "readyok" | "option") => Heard::Message,
        Some("bestmove") => Heard::Move,
        _ if is_complaint(line) => Heard::Message,
        Some("info") if has_the_score(line) => Heard::Thought,
        _ => Heard::Noise,
    }
}

pub(super) fn greet(
    mut process: Process,
    proto: Protocol,
    timeout: Duration,
) -> Result<Greeted, StartError> {
    let is_uci = proto == Protocol::Uci;
    let offer = read_offer(&mut process, if is_uci { "uci" } else { "usi" }, timeout)?;
    let engine = Engine {
        process,
        is_uci,
        timeout,
        position_command: String::new(),
        known_moves: 0,
        may_ponder: false,
        expected_reply: None,
        is_pondering: false,
        reads_one_clock: offer.is_sjaak(),
    };
    Ok((Box::new(engine), offer))
}

/// Says `hello`, which is `usi` or `uci`, and reads the answer up to `usiok` or `uciok`.
fn read_offer(process: &mut Process, hello: &str, timeout: Duration) -> Result<Offer, StartError> {
    let deadline = handshake_deadline(process.send(hello), timeout);
    let mut offer = Offer::default();
    loop {
        let no_greeting = |fault| StartError::NoGreeting {
            hint: format!("no {hello}ok came. Is proto={hello} right?"),
            fault,
        };
        let line = process.receive(deadline).map_err(no_greeting)?.line;
        if line == format!("{hello}ok") {
            return Ok(offer);
        }
        if let Some(name) = line.strip_prefix("id name ") {
            offer.name = name.into();
        } else if let Some(option) = line.strip_prefix("option name ")
            && let Some((name, description)) = option.split_once(" type ")
        {
            offer
                .options
                .push(ListedOption { name: name.into(), domain: Domain::of_usi(description) });
        }
    }
}

impl Engine {
    /// Sends lines that end with `isready`, and waits for its answer.
    fn synchronize(&mut self, lines: &str) -> Result<(), Fault> {
        let deadline = self.process.send(lines) + self.timeout;
        loop {
            match self.process.receive(deadline)?.line {
                line if line == "readyok" => return Ok(()),
                // An engine may complain that it does not know `USI_Ponder`. That is harmless if
                // the option was only being switched off.
                line if line.contains(USI_PONDER) && !self.may_ponder => {}
                line if is_complaint(&line) => return Err(Fault::Refusal(quote(&line))),
                _ => {}
            }
        }
    }

    /// Brings the `position` command up to date.
    fn follow(&mut self, game: &Game) {
        for &mv in &game.moves()[self.known_moves..] {
            let separator = if self.known_moves == 0 { " moves " } else { " " };
            let name = self.move_name(mv);
            self.position_command.extend([separator, &name]);
            self.known_moves += 1;
        }
    }

    fn move_name(&self, mv: Move) -> String {
        if self.is_uci { mv.to_uci() } else { mv.to_string() }
    }

    fn read_move(&self, text: &str) -> Result<Move, ParseMoveError> {
        if self.is_uci { Move::from_uci(text) } else { text.parse() }
    }

    fn await_best_move(&mut self, deadline: Instant) -> Result<Message, Fault> {
        loop {
            let message = self.process.receive(deadline)?;
            if message.line.starts_with("bestmove") {
                return Ok(message);
            }
        }
    }

    /// If the engine is pondering, stops it and discards its move.
    fn stop_pondering(&mut self, reply_timeout: Duration) -> Result<(), Fault> {
        if std::mem::take(&mut self.is_pondering) {
            let deadline = self.process.send("stop") + reply_timeout;
            self.await_best_move(deadline).map_err(|fault| match fault {
                Fault::Silence => Fault::EndlessPondering,
                other => other,
            })?;
        }
        Ok(())
    }

    /// The limits that follow `go`, for the engine playing `own_color`. Each starts with a space.
    fn limits(&self, clocks: &[Clock; 2], own_color: Color) -> String {
        let own = &clocks[own_color.index()];
        let mut text = String::new();
        let mut add = |key: &str, value: Option<u64>| {
            if let Some(value) = value {
                let _ = write!(text, " {key} {value}");
            }
        };
        if own.limit.has_clock() {
            // In UCI the first mover is White, so `btime` is the second mover's.
            let btime_color = if self.is_uci { Color::White } else { Color::Black };
            let clock_of =
                |color: Color| if self.reads_one_clock { own } else { &clocks[color.index()] };
            let black = clock_of(btime_color);
            let white = clock_of(!btime_color);
            // UCI has no byoyomi, but an increment that is already on the clock comes to the same.
            let extra = if self.is_uci { own.limit.byoyomi.unwrap_or(0) } else { 0 };
            add("btime", Some(black.remaining() + extra));
            add("wtime", Some(white.remaining() + extra));
            if own.increment() + extra > 0 {
                add("binc", Some(black.increment() + extra));
                add("winc", Some(white.increment() + extra));
            }
            if !self.is_uci {
                add("byoyomi", own.limit.byoyomi);
            }
            add("movestogo", own.moves_to_go().map(u64::from));
        }
        add("movetime", own.limit.movetime);
        add("nodes", own.limit.nodes);
        add("depth", own.limit.depth.map(u64::from));
        text
    }

    /// Sends `ponderhit` if the engine guessed the opponent's move, and else a new search. Gives the time at which
    /// its clock starts.
    fn request_move(&mut self, turn: &Turn<'_>) -> Result<Instant, Fault> {
        self.follow(turn.game);
        let asked = Instant::now();
        let was_pondering = self.is_pondering;
        if was_pondering && self.expected_reply == turn.game.moves().last().copied() {
            self.is_pondering = false;
            self.process.send("ponderhit");
            return Ok(asked);
        }
        self.stop_pondering(turn.reply_timeout)?;
        self.process.forget_thought();
        let limits = self.limits(turn.clocks, turn.game.position().side_to_move());
        let sent = self.process.send(&format!("{}\ngo{limits}", self.position_command));
        // An engine is charged for the time that it takes to stop pondering.
        Ok(if was_pondering { asked } else { sent })
    }

    fn score(&self, info: &str) -> Option<Evaluation> {
        let centipawns = if let Some(distance) = field(info, "mate") {
            // USI allows a bare sign for a mate of unknown length. USI counts plies, where UCI
            // counts moves.
            let length: u16 = distance.trim_start_matches(['+', '-']).parse().unwrap_or(1);
            let plies = u32::from(length) * if self.is_uci { 2 } else { 1 };
            let is_winning = !distance.starts_with('-');
            Score::mate(is_winning, plies).to_xboard()
        } else {
            field(info, "cp")?.parse().ok()?
        };
        let depth = field(info, "depth").and_then(|depth| depth.parse().ok()).unwrap_or(0);
        Some(Evaluation { centipawns, depth })
    }
}

impl Player for Engine {
    fn set_up(
        &mut self,
        spec: &EngineSpec,
        offer: &Offer,
        defaults: Defaults<'_>,
    ) -> Result<(), StartError> {
        self.may_ponder = spec.ponder;
        let mut values: Vec<(&str, &str)> = Vec::new();
        // The variant's option is `USI_Variant` or `UCI_Variant`.
        if let Some(option) = offer.option("Variant")
            && option.name.ends_with("I_Variant")
        {
            let variant = match &option.domain {
                Domain::Words(listed) => variant_among(listed.iter().map(String::as_str))?,
                _ => VARIANTS[0],
            };
            values.push((&option.name, variant));
        }
        for (name, value) in defaults {
            if let Some(option) = offer.option(name) {
                values.push((&option.name, value));
            }
        }
        let ponder = if spec.ponder { "true" } else { "false" };
        if let Some(option) = offer.option(USI_PONDER) {
            values.push((&option.name, ponder));
        } else if !self.is_uci {
            values.push((USI_PONDER, ponder));
        }
        // The user's options come last, so that they override the others.
        for (name, value) in &spec.options {
            values.push((name, value));
        }

        let mut commands = Vec::new();
        for (name, value) in values {
            let value = offer.checked_value(name, value)?;
            commands.push(format!("setoption name {name} value {value}"));
        }
        commands.push("isready".into());
        self.synchronize(&commands.join("\n"))?;
        Ok(())
    }

    fn new_game(&mut self, game: &Game, _: &Clock) -> Result<(), Fault> {
        let start = match game.start() {
            start if *start == Position::start() => "startpos".into(),
            start if self.is_uci => format!("fen {}", start.to_fen()),
            start => format!("sfen {start}"),
        };
        self.position_command = format!("position {start}");
        self.known_moves = 0;
        self.synchronize(if self.is_uci { "ucinewgame\nisready" } else { "usinewgame\nisready" })
    }

    fn think(&mut self, turn: &Turn<'_>, claims: &mut Vec<String>) -> Result<Reply, Fault> {
        let started = self.request_move(turn)?;
        let Message { line, arrived, thought } =
            self.await_best_move(started + turn.reply_timeout)?;
        let mv = match field(&line, "bestmove").unwrap_or_default() {
            "resign" => return Err(Fault::Resignation),
            "win" | "draw" | "(none)" => {
                claims.push(quote(&line));
                return Err(Fault::FalseClaim);
            }
            text => self.read_move(text).map_err(|error| Fault::IllegalMove(error.to_string()))?,
        };
        if self.may_ponder {
            self.expected_reply = field(&line, "ponder").and_then(|text| self.read_move(text).ok());
        }
        Ok(Reply {
            mv,
            score: self.score(&thought),
            time: arrived.saturating_duration_since(started),
        })
    }

    fn begin_opponents_turn(&mut self, turn: &Turn<'_>) {
        let Some(reply) = self.expected_reply else { return };
        let mut game = turn.game.clone();
        let game_goes_on =
            game.outcome().is_none() && game.play(reply).is_ok() && game.outcome().is_none();
        if game_goes_on {
            self.follow(turn.game);
            let reply = self.move_name(reply);
            let limits = self.limits(turn.clocks, !turn.game.position().side_to_move());
            self.process.send(&format!("{} {reply}\ngo ponder{limits}", self.position_command));
            self.is_pondering = true;
        }
    }

    fn end_game(&mut self, result: GameResult, _: &mut Vec<String>) {
        // A failure here will show, and be dealt with, when the next game starts.
        let _ = self.stop_pondering(self.timeout);
        if !self.is_uci {
            self.process.send(match result.winner {
                Some(winner) if winner == result.own_color => "gameover win",
                Some(_) => "gameover lose",
                None => "gameover draw",
            });
        }
    }

    fn quit(self: Box<Self>) {
        self.process.quit();
    }
}
