//! From a line of USI or UCI to a typed command.

use anyhow::{Result, anyhow, bail};
use taishi_core::excerpt;

use super::dialect::Dialect;
use super::go::Go;
use crate::protocol::front::first_word;

#[derive(Debug)]
pub(crate) enum Command {
    Greet(Dialect),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    GameOver,
    /// `position` with its argument, which is parsed only when the command is run.
    Position(String),
    Go(Box<Go>),
    Stop,
    /// `ponderhit`, with any clocks that it has.
    PonderHit(Box<Go>),
    Quit,
    /// `d`, which draws the board.
    Draw,
    Eval,
    Help,
    /// An empty line, a comment or a command that is ignored.
    Nothing,
}

impl Command {
    pub(crate) fn parse(line: &str, dialect: Dialect) -> Result<Self> {
        let (word, rest) = first_word(line);
        Ok(match word {
            "usi" => Self::Greet(Dialect::Usi),
            "uci" => Self::Greet(Dialect::Uci),
            "isready" => Self::IsReady,
            "setoption" => Self::set_option(rest)?,
            "usinewgame" | "ucinewgame" => Self::NewGame,
            "gameover" => Self::GameOver,
            "position" => Self::Position(rest.to_owned()),
            "go" => Self::Go(Box::new(Go::parse(rest, dialect))),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit(Box::new(Go::parse(rest, dialect))),
            "quit" => Self::Quit,
            "d" => Self::Draw,
            "eval" => Self::Eval,
            "help" => Self::Help,
            _ if word.is_empty() || word == "debug" || word.starts_with('#') => Self::Nothing,
            _ => bail!("unknown command '{}'. Type help to list the commands", excerpt(word)),
        })
    }

    fn set_option(text: &str) -> Result<Self> {
        let usage = || anyhow!("setoption: expected 'setoption name NAME value VALUE'");
        let ("name", mut rest) = first_word(text) else { return Err(usage()) };
        let mut name = Vec::new();
        // The value keeps its inner spaces, as it may be a path.
        let value = loop {
            let (word, after) = first_word(rest);
            if matches!(word, "" | "value") {
                break after;
            }
            name.push(word);
            rest = after;
        };
        if name.is_empty() {
            return Err(usage());
        }
        Ok(Self::SetOption { name: name.join(" "), value: value.to_owned() })
    }
}
