//! Ending games early, by the tables or on the engines' scores. The keys are those of cutechess-cli and fastchess.

use std::num::NonZeroU16;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use taishi_core::Game;
use taishi_record::{Ending, Ply};
use taishi_tablebase::{Prober, Value};

use crate::error::{Error, Result};
use crate::keys::{number, pairs};

/// The rule for adjudicating a draw. From move `movenumber` on, a game is drawn once both engines'
/// scores have stayed within `score` of zero for `movecount` moves. A capture, a promotion or a
/// pawn move restarts that count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawRule {
    movenumber: usize,
    movecount: usize,
    score: u32,
}

/// The rule for adjudicating a loss. A side loses once its score has stayed at or below `-score`
/// for `movecount` moves. If `twosided` is set, the opponent's scores must agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResignRule {
    movecount: usize,
    score: u32,
    twosided: bool,
}

/// Reads the value of `movecount`, which cannot be 0.
fn move_count(value: &str) -> Result<usize> {
    let count: NonZeroU16 = number("movecount", value)?;
    Ok(count.get().into())
}

impl FromStr for DrawRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rule = Self { movenumber: 60, movecount: 10, score: 10 };
        for (key, value) in pairs(text)? {
            match key.as_str() {
                "movenumber" => rule.movenumber = number(&key, &value)?,
                "movecount" => rule.movecount = move_count(&value)?,
                "score" => rule.score = number(&key, &value)?,
                _ => {
                    return Err(Error::Invalid(format!(
                        "unknown key '{key}': use movenumber, movecount and score"
                    )));
                }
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
                ("movecount", _) => rule.movecount = move_count(&value)?,
                ("score", _) => rule.score = number(&key, &value)?,
                ("twosided", "true" | "false") => rule.twosided = value == "true",
                _ => {
                    return Err(Error::Invalid(format!(
                        "cannot use '{key}={value}': the keys are movecount, score and twosided=true|false"
                    )));
                }
            }
        }
        Ok(rule)
    }
}

/// The game's result according to the tablebases. A win by perpetual check is played out instead,
/// because it has no length to compare with the move limit.
pub(crate) fn by_tables(tables: &mut Prober, game: &Game) -> Option<Ending> {
    let value = tables.probe_game(game)?;
    let is_win_by_perpetual_check = value != Value::DRAW && value.plies().is_none();
    if is_win_by_perpetual_check {
        return None;
    }
    Some(Ending {
        winner: value.winner(game.position().side_to_move()),
        reason: "solved ending".into(),
    })
}

/// Whether the side that made the last of these plies gave a score that passes a test for each of its last `count`
/// moves.
fn last_scores_pass(plies: &[Ply], count: usize, test: impl Fn(i64) -> bool) -> bool {
    let own_plies = plies.iter().rev().step_by(2).take(count);
    let passes = |ply: &&Ply| ply.score.is_some_and(|score| test(score.centipawns.into()));
    own_plies.filter(passes).count() == count
}

/// The plies up to the other side's last move.
fn without_last(plies: &[Ply]) -> &[Ply] {
    &plies[..plies.len().saturating_sub(1)]
}

impl DrawRule {
    pub(crate) fn applies(&self, game: &Game, plies: &[Ply]) -> bool {
        let is_late_enough = game.position().ply() as usize / 2 >= self.movenumber;
        // The move that restarted the count is included in the count, which is why 1 is added.
        let is_quiet_long_enough = game.idle_plies() as usize + 1 >= 2 * self.movecount;
        let is_level = |score: i64| score.abs() <= self.score.into();
        is_late_enough
            && is_quiet_long_enough
            && last_scores_pass(plies, self.movecount, is_level)
            && last_scores_pass(without_last(plies), self.movecount, is_level)
    }
}

impl ResignRule {
    /// Whether the side that has just moved has lost.
    pub(crate) fn applies(&self, plies: &[Ply]) -> bool {
        let limit = i64::from(self.score);
        let mover_gives_up = last_scores_pass(plies, self.movecount, |score| score <= -limit);
        let opponent_agrees =
            last_scores_pass(without_last(plies), self.movecount, |score| score >= limit);
        mover_gives_up && (opponent_agrees || !self.twosided)
    }
}
