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
    /// Its argument, which is read only when its turn comes.
    Position(String),
    Go(Box<Go>),
    Stop,
    /// With any clocks that it has.
    PonderHit(Box<Go>),
    Quit,
    Draw,
    Eval,
    Help,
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
        loop {
            let word;
            (word, rest) = first_word(rest);
            if matches!(word, "" | "value") {
                break;
            }
            name.push(word);
        }
        if name.is_empty() {
            return Err(usage());
        }
        Ok(Self::SetOption { name: name.join(" "), value: rest.to_owned() })
    }
}
