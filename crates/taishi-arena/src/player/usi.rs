//! Driving an engine over USI, or over Fairy-Stockfish's UCI.

use std::fmt::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use taishi_core::{Color, Game, Move};
use taishi_record::Evaluation;

use super::contract::{
    Defaults, Fault, GameResult, Greeted, Player, Reply, Turn, VARIANTS, handshake_deadline, quote,
    variant_among,
};
use super::offer::{Domain, Offer};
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
    /// The `position` command so far, and how many moves it has.
    position: (String, usize),
    may_ponder: bool,
    /// The reply that came with its last move.
    expected: Option<Move>,
    is_pondering: bool,
    /// Whether it must be told its own clock for both sides.
    reads_one_clock: bool,
}

fn is_complaint(line: &str) -> bool {
    line.starts_with("info string error") || line.starts_with("No such option")
}

/// The words of an `info` line, but for its free text.
fn fields(info: &str) -> impl Iterator<Item = &str> {
    info.split_ascii_whitespace().take_while(|&word| word != "string")
}

fn field<'a>(info: &'a str, key: &str) -> Option<&'a str> {
    fields(info).skip_while(|&word| word != key).nth(1)
}

/// Whether it gives the best line's score, and not a bound or another line's.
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

pub(super) fn greet(mut process: Process, proto: Protocol, timeout: Duration) -> Result<Greeted> {
    let (is_uci, mut offer) = (proto == Protocol::Uci, Offer::default());
    let hello = if is_uci { "uci" } else { "usi" };
    let deadline = handshake_deadline(process.send(hello), timeout);
    loop {
        let silence = || format!("no {hello}ok came. Is proto={hello} right?");
        let line = process.receive(deadline).with_context(silence)?.line;
        if line == format!("{hello}ok") {
            let engine = Engine {
                process,
                is_uci,
                timeout,
                position: Default::default(),
                may_ponder: false,
                expected: None,
                is_pondering: false,
                reads_one_clock: offer.is_sjaak(),
            };
            return Ok((Box::new(engine), offer));
        } else if let Some(name) = line.strip_prefix("id name ") {
            offer.name = name.into();
        } else if let Some((name, rest)) =
            line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "))
        {
            offer.options.push((name.into(), Domain::of_usi(rest)));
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
                // An engine that does not know this option does not ponder, and was only told not to.
                line if line.contains(USI_PONDER) && !self.may_ponder => {}
                line if is_complaint(&line) => return Err(Fault::Refusal(quote(&line))),
                _ => {}
            }
        }
    }

    /// Brings the `position` command up to date.
    fn follow(&mut self, game: &Game) {
        for &mv in &game.moves()[self.position.1..] {
            let words =
                format!("{} {}", if self.position.1 == 0 { " moves" } else { "" }, self.name(mv));
            self.position.0.push_str(&words);
            self.position.1 += 1;
        }
    }

    fn name(&self, mv: Move) -> String {
        if self.is_uci { mv.to_uci() } else { mv.to_string() }
    }

    fn read_move(&self, text: &str) -> Result<Move, taishi_core::ParseMoveError> {
        if self.is_uci { Move::from_uci(text) } else { text.parse() }
    }

    fn best_move(&mut self, deadline: Instant) -> Result<Message, Fault> {
        loop {
            let message = self.process.receive(deadline)?;
            if message.line.starts_with("bestmove") {
                return Ok(message);
            }
        }
    }

    /// Ends a search on a wrong guess, whose answer is of no use.
    fn stop_pondering(&mut self, patience: Duration) -> Result<(), Fault> {
        if std::mem::take(&mut self.is_pondering) {
            let deadline = self.process.send("stop") + patience;
            self.best_move(deadline).map_err(|fault| match fault {
                Fault::Silence => Fault::EndlessPondering,
                other => other,
            })?;
        }
        Ok(())
    }

    /// For the side that is to move, or with `ponder` for the other.
    fn go(&self, turn: &Turn<'_>, ponder: bool) -> String {
        let clock = &turn.clocks[turn.game.position().side_to_move().index() ^ usize::from(ponder)];
        let mut go = String::from(if ponder { "go ponder" } else { "go" });
        let mut add =
            |key: &str, value: Option<u64>| value.map(|value| write!(go, " {key} {value}"));
        if clock.limit.has_clock() {
            // In UCI the first mover is White.
            let colors = if self.is_uci { [Color::White, Color::Black] } else { Color::ALL };
            let [black, white] =
                colors.map(
                    |color| if self.reads_one_clock { clock } else { &turn.clocks[color.index()] },
                );
            // UCI has no byoyomi, but an increment that is already on the clock comes to the same.
            let extra = clock.limit.byoyomi.filter(|_| self.is_uci).unwrap_or(0);
            add("btime", Some(black.remaining() + extra));
            add("wtime", Some(white.remaining() + extra));
            if clock.increment() + extra > 0 {
                add("binc", Some(black.increment() + extra));
                add("winc", Some(white.increment() + extra));
            }
            add("byoyomi", clock.limit.byoyomi.filter(|_| !self.is_uci));
            add("movestogo", clock.moves_to_go().map(u64::from));
        }
        add("movetime", clock.limit.movetime);
        add("nodes", clock.limit.nodes);
        add("depth", clock.limit.depth.map(u64::from));
        go
    }

    fn score(&self, info: &str) -> Option<Evaluation> {
        let after = |key| field(info, key);
        let centipawns = if let Some(distance) = after("mate") {
            let number =
                distance.trim_start_matches(['+', '-']).parse::<u16>().map_or(1, u32::from);
            let plies = if self.is_uci { 2 * number } else { number };
            taishi_core::Score::mate(!distance.starts_with('-'), plies).to_xboard()
        } else {
            after("cp")?.parse().ok()?
        };
        Some(Evaluation {
            centipawns,
            depth: after("depth").and_then(|depth| depth.parse().ok()).unwrap_or(0),
        })
    }
}

impl Player for Engine {
    fn set_up(&mut self, spec: &EngineSpec, offer: &Offer, defaults: Defaults<'_>) -> Result<()> {
        let mut values = Vec::new();
        match offer.option("Variant").filter(|(name, _)| name.ends_with("I_Variant")) {
            Some((name, Domain::Words(listed))) => {
                values.push((name, variant_among(listed.iter().map(String::as_str))?));
            }
            Some((name, _)) => values.push((name, VARIANTS[0])),
            None => {}
        }
        values.extend(
            defaults.iter().filter_map(|(name, value)| Some((&offer.option(name)?.0, &value[..]))),
        );
        self.may_ponder = spec.ponder;
        let unlisted = (!self.is_uci).then(|| USI_PONDER.to_owned());
        let switch = offer.option(USI_PONDER).map(|(name, _)| name).or(unlisted.as_ref());
        values.extend(switch.map(|name| (name, if spec.ponder { "true" } else { "false" })));
        values.extend(spec.options.iter().map(|(name, value)| (name, &value[..])));
        let set = |(name, value): (&String, _)| {
            Ok(format!("setoption name {name} value {}", offer.value(name, value)?))
        };
        let mut commands: Vec<_> = values.into_iter().map(set).collect::<Result<_>>()?;
        commands.push("isready".into());
        self.synchronize(&commands.join("\n"))?;
        Ok(())
    }

    fn new_game(&mut self, game: &Game, _: &Clock) -> Result<(), Fault> {
        let start = match game.start() {
            start if *start == taishi_core::Position::start() => "startpos".into(),
            start if self.is_uci => format!("fen {}", start.to_fen()),
            start => format!("sfen {start}"),
        };
        self.position = (format!("position {start}"), 0);
        self.synchronize(if self.is_uci { "ucinewgame\nisready" } else { "usinewgame\nisready" })
    }

    fn think(&mut self, turn: &Turn<'_>, claims: &mut Vec<String>) -> Result<Reply, Fault> {
        self.follow(turn.game);
        let (asked, was_pondering) = (Instant::now(), self.is_pondering);
        let sent = if was_pondering && self.expected == turn.game.moves().last().copied() {
            self.is_pondering = false;
            self.process.send("ponderhit")
        } else {
            self.stop_pondering(turn.patience)?;
            self.process.forget_thought();
            self.process.send(&format!("{}\n{}", self.position.0, self.go(turn, false)))
        };
        // The time that it takes to stop is its own.
        let started = if was_pondering { asked } else { sent };
        let Message { line, arrived, thought } = self.best_move(started + turn.patience)?;
        let mv = match field(&line, "bestmove").unwrap_or_default() {
            "resign" => return Err(Fault::Resignation),
            "win" | "draw" | "(none)" => {
                claims.push(quote(&line));
                return Err(Fault::FalseClaim);
            }
            text => self.read_move(text).map_err(|error| Fault::IllegalMove(error.to_string()))?,
        };
        self.expected = field(&line, "ponder")
            .filter(|_| self.may_ponder)
            .and_then(|text| self.read_move(text).ok());
        Ok(Reply {
            mv,
            score: self.score(&thought),
            time: arrived.saturating_duration_since(started),
        })
    }

    fn begin_opponents_turn(&mut self, turn: &Turn<'_>) {
        let goes_on = |&mv: &Move| {
            let mut game = turn.game.clone();
            game.outcome().is_none() && game.play(mv).is_ok() && game.outcome().is_none()
        };
        if let Some(mv) = self.expected.filter(goes_on) {
            self.follow(turn.game);
            self.process.send(&format!(
                "{} {}\n{}",
                self.position.0,
                self.name(mv),
                self.go(turn, true)
            ));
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
