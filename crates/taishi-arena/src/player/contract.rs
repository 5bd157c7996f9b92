//! What the referee asks of an engine, and the ways in which one can fail it.

use std::io;
use std::time::{Duration, Instant};

use taishi_core::{Color, Game, Move};
use taishi_record::Evaluation;

use super::offer::Offer;
use crate::EngineSpec;
use crate::limit::Clock;

/// The most characters of a line of an engine's output that a record keeps.
const MAX_QUOTE: usize = 200;
/// An engine that has not greeted by now most likely speaks another protocol.
const MAX_HANDSHAKE: Duration = Duration::from_secs(10);

/// A way of losing a game other than by its rules.
#[derive(Debug)]
pub(crate) enum Fault {
    Crash(String),
    /// The engine wrote more output than any answer needs.
    Flood,
    /// No answer came by the deadline.
    Silence,
    /// No answer came to the `stop` that should have ended its pondering.
    EndlessPondering,
    IllegalMove(String),
    /// The engine claimed a result that the rules do not give, and would not move.
    FalseClaim,
    /// The engine called the referee's game illegal, or rejected a setting.
    Refusal(String),
    Resignation,
}

impl Fault {
    /// The reason that a record gives for the loss. `is_timed` says whether time limited the engine.
    pub(crate) fn reason(&self, is_timed: bool) -> &'static str {
        match self {
            Self::Crash(_) => "crash",
            Self::Flood => "output flood",
            Self::Silence | Self::EndlessPondering if is_timed => "time forfeit",
            Self::Silence | Self::EndlessPondering => "hang",
            Self::IllegalMove(_) => "illegal move",
            Self::FalseClaim => "false claim",
            Self::Refusal(_) => "refusal",
            Self::Resignation => "resignation",
        }
    }

    /// Whether a record's reason blames the engine. Every [`reason`](Self::reason) except
    /// resignation does.
    pub(crate) fn is_misbehaviour(reason: &str) -> bool {
        matches!(
            reason,
            "crash"
                | "output flood"
                | "time forfeit"
                | "hang"
                | "illegal move"
                | "false claim"
                | "refusal"
        )
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Crash(detail) | Self::IllegalMove(detail) => f.write_str(detail),
            Self::Flood => {
                f.write_str("it wrote more than 16 MiB for one request, or 1 MiB in one line")
            }
            Self::Silence => f.write_str("it did not answer in time"),
            Self::EndlessPondering => f.write_str("it did not answer `stop` while pondering"),
            Self::FalseClaim => f.write_str("it claimed a result instead of moving"),
            Self::Refusal(line) => write!(f, "it said: {line}"),
            Self::Resignation => Ok(()),
        }
    }
}

impl std::error::Error for Fault {}

/// Why an engine cannot be started and set up. Unlike a [`Fault`] in a game, this stops the match.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    #[error("cannot run '{cmd}': {cause}")]
    CannotRun { cmd: String, cause: io::Error },
    /// The engine did not finish its greeting. The hint says what was awaited.
    #[error("{hint}: {fault}")]
    NoGreeting { hint: String, fault: Fault },
    /// The engine cannot play as the match asks. The sentence says why.
    #[error("{0}")]
    Unsuitable(String),
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A request for a move.
pub(crate) struct Turn<'a> {
    pub(crate) game: &'a Game,
    /// The clocks, by colour.
    pub(crate) clocks: &'a [Clock; 2],
    /// How long to wait for the move.
    pub(crate) reply_timeout: Duration,
}

pub(crate) struct Reply {
    pub(crate) mv: Move,
    pub(crate) score: Option<Evaluation>,
    pub(crate) time: Duration,
}

/// How a game ended, as one of its players is told.
#[derive(Clone, Copy)]
pub(crate) struct GameResult {
    pub(crate) winner: Option<Color>,
    /// The side that this player had.
    pub(crate) own_color: Color,
}

/// An engine that has said what it offers.
pub(super) type Greeted = (Box<dyn Player>, Offer);

/// The options that the match sets in an engine that has them.
pub(super) type Defaults<'a> = &'a [(&'a str, String)];

/// An engine as the referee sees it, whichever protocol it speaks.
pub(crate) trait Player: Send {
    /// Sets the variant and the options, once for each process.
    fn set_up(
        &mut self,
        spec: &EngineSpec,
        offer: &Offer,
        defaults: Defaults<'_>,
    ) -> Result<(), StartError>;
    fn new_game(&mut self, game: &Game, clock: &Clock) -> Result<(), Fault>;
    /// Asks for a move, which is not yet known to be legal. Any result that the engine claims is
    /// added to `claims`.
    fn think(&mut self, turn: &Turn<'_>, claims: &mut Vec<String>) -> Result<Reply, Fault>;
    /// Informs the engine that its move has been played, and that it is now the opponent's `turn`.
    fn begin_opponents_turn(&mut self, _turn: &Turn<'_>) {}

    /// Sends the result to the engine, and adds any last claims to `claims`.
    fn end_game(&mut self, result: GameResult, claims: &mut Vec<String>);
    fn quit(self: Box<Self>);
}

/// What engines call the game, the usual name first.
pub(super) const VARIANTS: [&str; 2] = ["shoshogi", "sho"];

/// The game's name among the variants that an engine lists.
pub(super) fn variant_among<'a>(
    listed: impl Iterator<Item = &'a str>,
) -> Result<&'static str, StartError> {
    let listed: Vec<_> = listed.collect();
    VARIANTS
        .into_iter()
        .find(|name| listed.contains(name))
        .ok_or_else(|| StartError::Unsuitable("it does not offer the variant shoshogi".into()))
}

/// An engine's line, cut to a length that suits a record.
pub(super) fn quote(line: &str) -> String {
    line.chars().filter(|letter| !letter.is_control()).take(MAX_QUOTE).collect()
}

pub(super) fn handshake_deadline(sent: Instant, timeout: Duration) -> Instant {
    sent + timeout.min(MAX_HANDSHAKE)
}
