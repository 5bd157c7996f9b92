//! From a line of XBoard's protocol to a typed command.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use taishi_core::{Move, Square};

use super::clock::{Level, seconds};
use crate::protocol::front::first_word;

#[derive(Debug)]
pub(crate) enum Command {
    Protover,
    New,
    Variant(String),
    Force,
    Go,
    PlayOther,
    UserMove(String),
    SetBoard(String),
    /// Take back this many plies.
    Undo(usize),
    Result,
    Level(Level),
    MoveTime(Duration),
    Depth(u32),
    NodesPerSecond(u64),
    Time(Duration),
    Post(bool),
    MoveNow,
    Hint,
    Ping(String),
    Analyze,
    Exit,
    Status,
    /// Leave a move out of the analysis. `None` stands for every move.
    Exclude(Option<Move>),
    /// Put a move back into the analysis. `None` stands for every move.
    Include(Option<Move>),
    SetOption {
        name: String,
        value: String,
    },
    /// The user has picked up the piece on this square.
    Lift(Square),
    Draw,
    Quit,
    Nothing,
}

impl Command {
    pub(crate) fn parse(line: &str) -> Result<Self> {
        let (word, rest) = first_word(line);
        let option = |name: &str, value: &str| Self::SetOption {
            name: name.trim().into(),
            value: value.trim().into(),
        };
        let one_or_all = || (rest != "all").then(|| Move::from_uci(rest)).transpose();
        Ok(match word {
            "protover" => Self::Protover,
            "new" => Self::New,
            "variant" => Self::Variant(rest.into()),
            "force" => Self::Force,
            "go" => Self::Go,
            "playother" => Self::PlayOther,
            "usermove" => Self::UserMove(rest.into()),
            "setboard" => Self::SetBoard(rest.into()),
            "undo" => Self::Undo(1),
            "remove" => Self::Undo(2),
            "result" => Self::Result,
            "level" => Self::Level(rest.parse()?),
            "st" => Self::MoveTime(seconds(rest)?),
            "sd" => Self::Depth(rest.parse().ok().context("expected a depth")?),
            "nps" => Self::NodesPerSecond(rest.parse().ok().context("expected a number of nodes")?),
            // The clock comes in centiseconds.
            "time" => Self::Time(seconds(rest)? / 100),
            "hard" => option("Ponder", "true"),
            "easy" => option("Ponder", "false"),
            "post" | "nopost" => Self::Post(word == "post"),
            "?" => Self::MoveNow,
            "hint" => Self::Hint,
            "ping" => Self::Ping(taishi_core::excerpt(rest)),
            "analyze" => Self::Analyze,
            "exit" => Self::Exit,
            "." => Self::Status,
            "exclude" => Self::Exclude(one_or_all()?),
            "include" => Self::Include(one_or_all()?),
            "memory" => option("Hash", rest),
            "cores" => option("Threads", rest),
            "option" => {
                // A button has no value.
                let (name, value) = rest.split_once('=').unwrap_or((rest, ""));
                option(name, value)
            }
            "lift" => Self::Lift(Square::from_uci(rest).context("expected a square")?),
            "d" => Self::Draw,
            "quit" => Self::Quit,
            "" | "xboard" | "accepted" | "rejected" | "random" | "computer" | "name" | "rating"
            | "ics" | "otim" | "draw" | "put" | "hover" | "bk" => Self::Nothing,
            _ if word.starts_with('#') => Self::Nothing,
            // A move may come without `usermove`. A drop is parsed as a move too, so that the error can say why
            // it is refused.
            _ if rest.is_empty() && (Move::from_uci(word).is_ok() || word.contains('@')) => {
                Self::UserMove(word.into())
            }
            _ => bail!("unknown command"),
        })
    }
}
