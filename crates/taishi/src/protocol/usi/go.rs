//! The `go` command: reading it, and turning it into a job.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use taishi_core::{Color, Game, IllegalMove, excerpt};
use taishi_engine::{Clock, Engine, Limits};

use super::dialect::Dialect;
use crate::protocol::job::Job;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Goal {
    #[default]
    Move,
    Perft(u32),
    /// USI's `go mate`, with its time.
    Checkmate(Option<Duration>),
    /// UCI's `go mate`, with its moves.
    MateIn(u32),
}

/// The arguments of `go` or of `ponderhit`.
#[derive(Debug, Default)]
pub(crate) struct Go {
    pub(super) goal: Goal,
    pub(super) infinite: bool,
    pub(super) ponder: bool,
    limits: Limits,
    /// The time left and the increment, by colour.
    time: [Option<Duration>; 2],
    increment: [Option<Duration>; 2],
    byoyomi: Option<Duration>,
    moves_left: Option<u32>,
    /// Words that mean nothing here. Other engines skip such words, and scripts rely on that.
    pub(super) skipped: Vec<String>,
    /// What is wrong with the command. A faulty `go` must still be answered.
    error: Option<String>,
}

/// UCI's `go mate` searches to twice the mate's plies, plus this many plies.
const MATE_DEPTH_MARGIN: u32 = 12;

const KEYWORDS: [&str; 14] = [
    "btime",
    "wtime",
    "binc",
    "winc",
    "byoyomi",
    "movestogo",
    "movetime",
    "depth",
    "nodes",
    "infinite",
    "ponder",
    "searchmoves",
    "mate",
    "perft",
];

/// Reads the number that follows a keyword.
fn number(keyword: &str, word: Option<&str>) -> Result<u64> {
    let word = word.with_context(|| format!("{keyword} needs a number"))?;
    let is_a_count = matches!(keyword, "depth" | "nodes" | "perft" | "mate");
    // Scripts compute their times, and so may send fractions.
    let may_be_a_fraction = !is_a_count && keyword != "movestogo";
    let value = if let Ok(whole) = word.parse::<i128>() {
        whole
    } else if let Ok(real) = word.parse::<f64>()
        && real.is_finite()
        && (may_be_a_fraction || real.fract() == 0.0)
    {
        real as i128
    } else {
        bail!("{keyword} needs a whole number, not '{}'", excerpt(word));
    };
    // Front-ends send negative clocks, which mean that no time is left.
    ensure!(value >= 0 || !is_a_count, "{keyword} cannot be negative");
    Ok(value.clamp(0, u64::MAX.into()) as u64)
}

impl Go {
    pub(super) fn parse(text: &str, dialect: Dialect) -> Self {
        let mut go = Self::default();
        go.error = go.read(text, dialect).err().map(|error| error.to_string());
        go
    }

    pub(super) fn unreadable(error: String) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    fn read(&mut self, text: &str, dialect: Dialect) -> Result<()> {
        let b_side = dialect.btime_color().index();
        let w_side = (!dialect.btime_color()).index();
        let mut words = text.split_whitespace().peekable();
        while let Some(keyword) = words.next() {
            let millis = |word| number(keyword, word).map(Duration::from_millis).map(Some);
            let count =
                |word| number(keyword, word).map(|count| u32::try_from(count).unwrap_or(u32::MAX));
            match keyword {
                "btime" => self.time[b_side] = millis(words.next())?,
                "wtime" => self.time[w_side] = millis(words.next())?,
                "binc" => self.increment[b_side] = millis(words.next())?,
                "winc" => self.increment[w_side] = millis(words.next())?,
                "byoyomi" => self.byoyomi = millis(words.next())?,
                "movetime" => self.limits.movetime = millis(words.next())?,
                "movestogo" => self.moves_left = Some(count(words.next())?),
                "depth" => self.limits.depth = Some(count(words.next())?),
                "nodes" => self.limits.nodes = Some(number(keyword, words.next())?),
                "infinite" => self.infinite = true,
                "ponder" => self.ponder = true,
                "searchmoves" => {
                    while let Some(word) = words.next_if(|word| !KEYWORDS.contains(word)) {
                        self.limits.moves.push(dialect.read_move(word)?);
                    }
                }
                "mate" if dialect == Dialect::Uci => self.goal = Goal::MateIn(count(words.next())?),
                "mate" => {
                    self.goal = Goal::Checkmate(None);
                    words.next_if_eq(&"infinite");
                    if let Some(word) = words.next_if(|word| !KEYWORDS.contains(word)) {
                        self.goal = Goal::Checkmate(millis(Some(word))?);
                    }
                }
                "perft" => {
                    // The goal is set first, so that a bad depth is not answered with `bestmove`.
                    self.goal = Goal::Perft(0);
                    let depth = count(words.next())?;
                    ensure!(
                        depth <= Engine::MAX_PERFT_DEPTH,
                        "perft goes no deeper than {}",
                        Engine::MAX_PERFT_DEPTH
                    );
                    self.goal = Goal::Perft(depth);
                }
                _ => self.skipped.push(keyword.to_owned()),
            }
        }
        self.drop_zero_limits(dialect);
        Ok(())
    }

    /// To Fairy-Stockfish, `depth 0` and `nodes 0` are no limit. Under USI a limit of zero is kept if nothing
    /// else would end the search.
    fn drop_zero_limits(&mut self, dialect: Dialect) {
        let without_zeros = Limits {
            depth: self.limits.depth.filter(|&depth| depth > 0),
            nodes: self.limits.nodes.filter(|&nodes| nodes > 0),
            ..self.limits.clone()
        };
        let has_another_end = self.infinite || self.has_clock() || without_zeros.is_bounded();
        if dialect == Dialect::Uci || has_another_end {
            self.limits = without_zeros;
        }
    }

    pub(super) fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    pub(super) fn has_clock(&self) -> bool {
        self.time.iter().chain(&self.increment).chain([&self.byoyomi]).any(Option::is_some)
    }

    /// Whether the search ends without a `stop`, once any pondering is over.
    pub(super) fn is_bounded(&self) -> bool {
        match self.goal {
            Goal::Move => !self.infinite && (self.limits.is_bounded() || self.has_clock()),
            Goal::Checkmate(time) => time.is_some() || self.limits.is_bounded() || self.has_clock(),
            Goal::Perft(_) | Goal::MateIn(_) => true,
        }
    }

    pub(super) fn clock(&self, mover: Color, dialect: Dialect) -> Option<Clock> {
        let mut clock = Clock {
            remaining: self.time[mover.index()].unwrap_or_default(),
            increment: self.increment[mover.index()].unwrap_or_default(),
            byoyomi: self.byoyomi.unwrap_or_default(),
            moves_to_go: self.moves_left,
            ..Clock::default()
        };
        // USI front-ends differ on whether the clock includes this move's increment. A clock that shows less than
        // the increment cannot include it.
        if dialect == Dialect::Usi && clock.remaining < clock.increment {
            clock.remaining = clock.remaining.saturating_add(clock.increment);
        }
        // When the command has another limit, a clock whose times are all zero is a front-end's way to say "no
        // clock".
        let is_blank =
            clock.remaining.is_zero() && clock.increment.is_zero() && clock.byoyomi.is_zero();
        if !self.has_clock() || (is_blank && self.limits.is_bounded()) {
            return None;
        }
        Some(clock)
    }

    pub(crate) fn job(&self, game: &Game, dialect: Dialect) -> Result<Job> {
        if let Some(error) = &self.error {
            bail!("go: {error}");
        }
        if let Err(IllegalMove { mv, violation }) = self.limits.check_moves(game) {
            bail!("go: {} is illegal: {violation}", dialect.moves(&[mv]));
        }
        let mut limits = self.limits.clone();
        if !self.infinite {
            limits.clock = self.clock(game.position().side_to_move(), dialect);
        }
        Ok(match self.goal {
            Goal::Move if self.infinite => Job::Analyse(limits),
            Goal::Move => Job::Play(limits),
            Goal::Perft(depth) => Job::Perft(depth),
            Goal::Checkmate(time) => Job::Mate(Limits {
                movetime: time.into_iter().chain(limits.movetime).min(),
                ..limits
            }),
            // UCI requires a move even when there is no mate, so this is an ordinary search.
            Goal::MateIn(moves) => {
                let plies = moves.saturating_mul(2);
                limits.mate = Some(plies);
                // Reductions can hide a mate when the depth equals the mate's length, so the search gives up
                // only at a much greater depth.
                let last_depth = plies.saturating_mul(2).saturating_add(MATE_DEPTH_MARGIN);
                limits.depth = limits.depth.or(Some(last_depth));
                Job::Analyse(limits)
            }
        })
    }
}
