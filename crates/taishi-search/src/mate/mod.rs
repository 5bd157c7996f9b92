//! Proving forced wins. Nothing is pruned, so the answers are exact.

mod exhaustion;
mod limits;
mod prover;

use taishi_core::{Game, Move, Position, Role};
use taishi_tables::{Tables, Value};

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
#[non_exhaustive]
pub struct Solution {
    /// The win, or why there is none.
    pub proof: Proof,
    /// Where the win has other ways on after its first move. None if they were not sought to the end.
    pub duals: Option<Vec<Dual>>,
}

/// Other attacking moves that win as fast as one in a proof's line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dual {
    /// Which ply of the line they can replace, from 1.
    pub ply: u32,
    /// There is at least one.
    pub moves: Vec<Move>,
}

/// Proves the shortest forced win from the game's present position, under its rules and move
/// limit. As in a composed problem, earlier positions do not count towards repetition, and
/// the attacker needs no royal.
///
/// ```
/// use taishi_core::{Game, Rules};
/// use taishi_search::{Control, MateLimits, Proof, prove_mate};
///
/// let game = Game::from_usi("4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 b", Rules::Standard)?;
/// let proof = prove_mate(&game, &MateLimits::default(), &Control::new());
/// assert!(matches!(proof, Proof::Win { line, .. } if line.len() == 3));
/// # Ok::<(), taishi_core::ParseGameError>(())
/// ```
pub fn prove_mate(game: &Game, limits: &MateLimits, control: &Control) -> Proof {
    prove_mate_watched(game, limits, control, || ())
}

/// As [`prove_mate`], calling `pulse` many times a second. It may stop the `control`.
pub fn prove_mate_watched(
    game: &Game,
    limits: &MateLimits,
    control: &Control,
    mut pulse: impl FnMut(),
) -> Proof {
    prove(&mut Prover::new(game, limits, &Tables::default(), control, &mut pulse), game)
}

/// As [`prove_mate_watched`], with the help of `tables`. If the limits ask for
/// [`alternatives`](MateLimits::alternatives), they are sought at each attacking move of the line.
pub fn solve_problem(
    game: &Game,
    limits: &MateLimits,
    tables: &Tables,
    control: &Control,
    mut pulse: impl FnMut(),
) -> Solution {
    let prover = &mut Prover::new(game, limits, tables, control, &mut pulse);
    let proof = prove(prover, game);
    let duals = match &proof {
        Proof::Win { line, .. } if limits.alternatives => {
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
        if played > 0 && played % 2 == 0 {
            let moves = prover.other_winning_moves(&position, mv, (line.len() - played) as u32)?;
            duals.extend((!moves.is_empty()).then_some(Dual { ply: played as u32 + 1, moves }));
        }
        position.play(mv);
    }
    Ok(duals)
}

fn prove(prover: &mut Prover<'_>, game: &Game) -> Proof {
    let position = game.position();
    if position.pieces(!position.side_to_move(), Role::Royal).is_empty() {
        return Proof::NoWin;
    }
    let until_draw =
        (game.max_plies() > 0).then(|| game.max_plies().saturating_sub(position.ply()));
    let limit = prover.limits.plies.into_iter().chain(until_draw).min();
    let known = prover.tables.probe(position, game.rules());
    let known_win = known.filter(|value| value.is_win()).and_then(Value::plies);
    if known.is_some() && known_win.is_none() {
        return Proof::NoWin;
    }
    let longest = known_win.unwrap_or(0).max(MAX_MATE_PLIES);
    let may_be_none = known.is_none() || prover.limits.checks_only;
    let mut searched_plies = 0;
    let mut deepen = || {
        // Only the bare-king rule lets a game be won on the loser's move.
        let step = if game.rules().bare_king_loses() { 1 } else { 2 };
        for plies in (1..=limit.unwrap_or(u32::MAX).min(longest)).step_by(step) {
            if let Some(first) = prover.winning_move(position, plies)? {
                let line = prover.line(position, first, plies)?;
                let alternatives = prover.other_winning_moves(position, first, plies)?;
                return Ok(Proof::Win { line, alternatives });
            }
            searched_plies = plies;
            let effort = prover.nodes / 8 + 100 * u64::from(plies * plies);
            if plies >= EXHAUSTION_FROM_PLIES
                && may_be_none
                && exhaustion::never_wins(prover, position, effort)?
            {
                return Ok(Proof::NoWin);
            }
        }
        if limit.is_some_and(|limit| limit <= longest) {
            Ok(Proof::NoWin)
        } else {
            Err(Interrupted)
        }
    };
    deepen().unwrap_or(Proof::Unknown { searched_plies })
}
