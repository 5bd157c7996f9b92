//! Ending games early, by the tables or on the engines' scores. The keys are those of cutechess-cli and fastchess.

use std::str::FromStr;

use anyhow::{Error, Result, bail};
use serde::{Deserialize, Serialize};
use taishi_core::Game;
use taishi_record::{Ending, Ply};
use taishi_tablebase::{Prober, Value};

use crate::keys::{number, pairs};

/// A draw once, from move `movenumber`, both scores stay within `score` for `movecount` moves.
/// A capture, a promotion or a pawn move starts that count again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawRule {
    movenumber: usize,
    movecount: usize,
    score: u32,
}

/// A loss once a side's score stays `score` below zero for `movecount` moves, and, if `twosided`,
/// its opponent agrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResignRule {
    movecount: usize,
    score: u32,
    twosided: bool,
}

impl FromStr for DrawRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rule = Self { movenumber: 60, movecount: 10, score: 10 };
        for (key, value) in pairs(text)? {
            match key.as_str() {
                "movenumber" => rule.movenumber = number(&key, &value)?,
                "movecount" => {
                    rule.movecount = number::<std::num::NonZeroU16>(&key, &value)?.get().into();
                }
                "score" => rule.score = number(&key, &value)?,
                _ => bail!("unknown key '{key}': use movenumber, movecount and score"),
            }
        }
        Ok(rule)
    }
}

impl FromStr for ResignRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rule = Self { movecount: 4, score: 1500, twosided: false };
        for (key, value) in pairs(text)? {
            match (key.as_str(), value.as_str()) {
                ("movecount", _) => {
                    rule.movecount = number::<std::num::NonZeroU16>(&key, &value)?.get().into();
                }
                ("score", _) => rule.score = number(&key, &value)?,
                ("twosided", "true" | "false") => rule.twosided = value == "true",
                _ => bail!(
                    "cannot use '{key}={value}': the keys are movecount, score and twosided=true|false"
                ),
            }
        }
        Ok(rule)
    }
}

/// The result of a solved ending. A win by perpetual check is played out, as it has no length to
/// hold against the move limit.
pub(crate) fn by_tables(tables: &mut Prober, game: &Game) -> Option<Ending> {
    let value =
        tables.judge(game).filter(|&value| value == Value::DRAW || value.plies().is_some())?;
    Some(Ending {
        winner: value.winner(game.position().side_to_move()),
        reason: "solved ending".into(),
    })
}

/// Whether one side's last `count` scores all pass a test. `back` is 0 for the side that has just moved.
fn streak(plies: &[Ply], back: usize, count: usize, test: impl Fn(i64) -> bool) -> bool {
    let scores = plies.iter().rev().skip(back).step_by(2).take(count);
    scores.take_while(|ply| ply.score.is_some_and(|score| test(score.centipawns.into()))).count()
        == count
}

impl DrawRule {
    pub(crate) fn applies(&self, game: &Game, plies: &[Ply]) -> bool {
        let is_level =
            |back| streak(plies, back, self.movecount, |score| score.abs() <= self.score.into());
        game.position().ply() as usize / 2 >= self.movenumber
            && game.idle_plies() as usize + 1 >= 2 * self.movecount
            && is_level(0)
            && is_level(1)
    }
}

impl ResignRule {
    /// Whether the side that has just moved has lost.
    pub(crate) fn applies(&self, plies: &[Ply]) -> bool {
        let limit = i64::from(self.score);
        streak(plies, 0, self.movecount, |score| score <= -limit)
            && (!self.twosided || streak(plies, 1, self.movecount, |score| score >= limit))
    }
}
