//! Proving forced wins. Nothing is pruned, so the answers are exact.

mod exhaustion;
mod limits;
mod prover;

use taishi_core::{Color, Game, Move, Position, Role};
use taishi_tablebase::{Tables, Value};

use crate::Control;
use limits::Interrupted;
pub use limits::{MAX_MATE_PLIES, MateLimits};
use prover::Prover;

/// Most wins are shorter than this, and are found before it is worth asking whether there is none.
const EXHAUSTION_FROM_PLIES: u32 = 7;

/// What has been proved about the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// It can force a win.
    Win {
        /// The shortest win against the longest defence.
        line: Vec<Move>,
        /// Other first moves that win as fast, if they were asked for.
        alternatives: Vec<Move>,
    },
    /// It is the defender, and cannot escape. This is sought only if the limits ask for either side.
    Loss {
        /// The longest defence against the shortest win. It is empty if the game is lost already.
        line: Vec<Move>,
    },
    /// It has no forced win within the limit on plies, or none at all if there was no limit.
    NoWin,
    /// The search was cut short.
    Unknown {
        /// There is no win in this many plies.
        searched_plies: u32,
    },
}

/// A proof, with what a composer wants to know beyond it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The win, or why there is none.
    pub proof: Proof,
    /// Where the win has other ways on after its first move. None if they were not sought to the end.
    pub duals: Option<Vec<Dual>>,
}

/// Other attacking moves that win as fast as one in a proof's line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dual {
    /// Which ply of the line they can replace, from 1.
    pub ply: u32,
    /// There is at least one.
    pub moves: Vec<Move>,
}

/// Proves the shortest forced win from the game's present position, under its rules, its history
/// and its move limit. A win that rests on the rule against perpetual check does not count.
/// It calls `pulse` many times a second, which may stop the `control`.
///
/// ```
/// use taishi_core::Game;
/// use taishi_search::{Control, MateLimits, Proof, prove_mate};
///
/// let game: Game = "4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 b".parse()?;
/// let solution = prove_mate(&game, &MateLimits::default(), &Default::default(), &Control::new(), || ());
/// assert!(matches!(solution.proof, Proof::Win { line, .. } if line.len() == 3));
/// # Ok::<(), taishi_core::ParseGameError>(())
/// ```
pub fn prove_mate(
    game: &Game,
    limits: &MateLimits,
    tables: &Tables,
    control: &Control,
    mut pulse: impl FnMut(),
) -> Solution {
    let prover = &mut Prover::new(game, limits, tables, control, &mut pulse);
    let proof = prove(prover, game);
    let duals = match &proof {
        Proof::Win { line, .. } | Proof::Loss { line } if limits.alternatives => {
            duals(prover, *game.position(), line).ok()
        }
        _ => None,
    };
    Solution { proof, duals }
}

fn duals(
    prover: &mut Prover<'_>,
    mut position: Position,
    line: &[Move],
) -> Result<Vec<Dual>, Interrupted> {
    let mut duals = Vec::new();
    for (played, &mv) in line.iter().enumerate() {
        if played > 0 && position.side_to_move() == prover.attacker {
            let moves = prover.other_winning_moves(&position, mv, (line.len() - played) as u32)?;
            duals.extend((!moves.is_empty()).then_some(Dual { ply: played as u32 + 1, moves }));
        }
        position.play_unchecked(mv);
    }
    Ok(duals)
}

fn prove(prover: &mut Prover<'_>, game: &Game) -> Proof {
    let (position, mover) = (game.position(), game.position().side_to_move());
    if prover.limits.either_side && game.outcome().is_some_and(|end| end.winner == Some(!mover)) {
        return Proof::Loss { line: Vec::new() };
    }
    let until_draw =
        (game.max_plies() > 0).then(|| game.max_plies().saturating_sub(position.ply()));
    let limit = prover.limits.plies.into_iter().chain(until_draw).min();
    let known = prover.tables.probe(position, game.rules());
    let may_win = |&side: &Color| {
        !position.pieces(!side, Role::Royal).is_empty()
            && (side == mover || prover.limits.either_side)
            && known
                .is_none_or(|value| value.plies().is_some() && value.winner(mover) == Some(side))
    };
    let mut attackers: Vec<_> = [mover, !mover].into_iter().filter(may_win).collect();
    let longest = known.and_then(Value::plies).unwrap_or(0).max(MAX_MATE_PLIES);
    let may_be_none = known.is_none() || prover.limits.checks_only;
    let (mut searched_plies, mut mover_never_wins) = (0, false);
    let mut deepen = || {
        for plies in 1..=limit.unwrap_or(u32::MAX).min(longest) {
            // Only the bare-king rule lets a game be won on the loser's move.
            let last_mover = if plies % 2 == 1 { mover } else { !mover };
            for attacker in attackers.clone() {
                if attacker != last_mover && !game.rules().bare_king_loses() {
                    continue;
                }
                prover.attacker = attacker;
                let holds_in = match attempt(prover, position, plies)? {
                    Ok(proof) => return Ok(proof),
                    Err(holds_in) => holds_in,
                };
                if attacker == attackers[0] {
                    searched_plies = plies;
                }
                let effort = prover.nodes / 8 + 100 * u64::from(plies * plies);
                if plies >= EXHAUSTION_FROM_PLIES
                    && may_be_none
                    && exhaustion::never_wins(prover, &holds_in, effort)?
                {
                    mover_never_wins |= attacker == mover;
                    attackers.retain(|&side| side != attacker);
                }
            }
        }
        let is_settled = attackers.is_empty() || limit.is_some_and(|limit| limit <= longest);
        if is_settled { Ok(Proof::NoWin) } else { Err(Interrupted) }
    };
    deepen().unwrap_or(if mover_never_wins {
        Proof::NoWin
    } else {
        Proof::Unknown { searched_plies }
    })
}

/// The attacker's win within `plies`, or else a position in which it is to move and has none.
fn attempt(
    prover: &mut Prover<'_>,
    position: &Position,
    plies: u32,
) -> Result<Result<Proof, Position>, Interrupted> {
    if prover.attacker != position.side_to_move() {
        return Ok(match prover.defence(position, plies)? {
            Some(mv) => Err(position.after_unchecked(mv)),
            None => Ok(Proof::Loss { line: prover.line(position, plies)? }),
        });
    }
    if prover.winning_move(position, plies)?.is_none() {
        return Ok(Err(*position));
    }
    let line = prover.line(position, plies)?;
    let alternatives = prover.other_winning_moves(position, line[0], plies)?;
    Ok(Ok(Proof::Win { line, alternatives }))
}
