//! How a game's history affects a tablebase's wins.
//!
//! The fastest win never visits a position twice. So it can only be spoilt by a *fatal* position:
//! one that has occurred so often that its next occurrence ends the game. The winner must then find
//! a detour round those positions, which a small search looks for.

use std::collections::HashMap;

use taishi_core::{Color, Game, Move, Position, Role, Rules};

use crate::{Prober, Value};

/// A win whose detour would add more plies than this is taken for a draw.
const LONGEST_DETOUR: u32 = 40;
/// The searches for detours stop after this many nodes, which keeps them within a move's time.
const NODE_LIMIT: u64 = 30_000;
/// Decompressing one block of a table takes about as long as visiting this many nodes, so it counts as this many.
const NODES_PER_BLOCK: u64 = 30;

/// The positions whose next occurrence ends a game.
pub struct Repetitions {
    rules: Rules,
    fatal: Vec<Fatal>,
    /// What the search for detours has learned about each position, by its hash.
    bounds: HashMap<u64, Bounds>,
    nodes: u64,
}

struct Fatal {
    position: Position,
    /// The position's value, if the tables have it.
    value: Option<Value>,
}

/// Bounds on the plies that a win takes, detours included.
#[derive(Clone, Copy)]
struct Bounds {
    too_few: u32,
    enough: u32,
}

impl Bounds {
    const UNKNOWN: Self = Self { too_few: 0, enough: u32::MAX };
}

impl Repetitions {
    /// Collects a game's fatal positions. Most games have none.
    pub fn of(game: &Game, prober: &mut Prober) -> Self {
        let rules = game.rules();
        let with_value = |position| Fatal { position, value: prober.probe(&position, rules) };
        let fatal = game.positions_near_repetition().map(with_value).collect();
        Self { rules, fatal, bounds: HashMap::new(), nodes: 0 }
    }

    /// Whether coming to this position ends the game.
    pub fn is_fatal(&self, position: &Position) -> bool {
        self.fatal.iter().any(|fatal| fatal.position.hash() == position.hash())
    }

    /// Whether play could come to a fatal position within `plies`.
    pub(crate) fn is_any_within(&self, position: &Position, plies: u32) -> bool {
        self.fatal.iter().any(|fatal| min_plies_between(position, &fatal.position) <= plies)
    }

    /// Whether a fatal position could lie on the fastest win from a position with this value.
    pub fn may_spoil(&self, position: &Position, value: Value) -> bool {
        let Some(plies) = value.plies() else { return false };
        let winner = value.winner(position.side_to_move());
        self.fatal.iter().any(|fatal| {
            let Some(fatal_value) = fatal.value else { return false };
            let Some(plies_from_there) = fatal_value.plies() else { return false };
            // Each position of the fastest win has the same winner, and is a ply nearer to the end.
            fatal_value.winner(fatal.position.side_to_move()) == winner
                && min_plies_between(position, &fatal.position).saturating_add(plies_from_there)
                    <= plies
        })
    }

    /// A position's `value` from the tables, with the plies of any detour added. If the search runs
    /// out of nodes, the value stays as it is.
    pub(crate) fn with_detour(
        &mut self,
        prober: &mut Prober,
        position: &Position,
        value: Value,
    ) -> Value {
        let Some(fastest) = value.plies() else { return value };
        for plies in fastest..=fastest + LONGEST_DETOUR {
            let Some(is_enough) = self.is_won_within(prober, position, value, plies) else {
                return value;
            };
            if is_enough {
                let plies = plies as u16;
                return if value.is_win() { Value::win(plies) } else { Value::loss(plies) };
            }
        }
        Value::DRAW
    }

    /// Whether the winner, which may be either side, can end the game within `plies` and avoid every
    /// fatal position. `value` is the position's value in the tables, and its length must be at most `plies`. The
    /// answer is `None` if the nodes have run out, or a table is missing.
    fn is_won_within(
        &mut self,
        prober: &mut Prober,
        position: &Position,
        value: Value,
        plies: u32,
    ) -> Option<bool> {
        let mut bounds = self.bounds.get(&position.hash()).copied().unwrap_or(Bounds::UNKNOWN);
        if plies >= bounds.enough || !self.may_spoil(position, value) {
            return Some(true);
        }
        if plies <= bounds.too_few {
            return Some(false);
        }
        if self.nodes >= NODE_LIMIT {
            return None;
        }
        let is_won = self.search_moves(prober, position, value, plies)?;
        if is_won {
            bounds.enough = plies;
        } else {
            bounds.too_few = plies;
        }
        self.bounds.insert(position.hash(), bounds);
        Some(is_won)
    }

    /// Answers `is_won_within` by trying the moves.
    fn search_moves(
        &mut self,
        prober: &mut Prober,
        position: &Position,
        value: Value,
        plies: u32,
    ) -> Option<bool> {
        let blocks_before = prober.blocks_unpacked();
        let moves = prober.moves_by_value(position, self.rules)?;
        self.nodes += 1 + NODES_PER_BLOCK * (prober.blocks_unpacked() - blocks_before);

        if value.is_win() {
            // The winner needs one move that wins in time.
            for (mv, worth) in moves {
                if worth.is_win() && self.is_move_won_within(prober, position, mv, worth, plies)? {
                    return Some(true);
                }
            }
            Some(false)
        } else {
            // The loser needs one move that holds out for longer.
            for (mv, worth) in moves {
                if !self.is_move_won_within(prober, position, mv, worth, plies)? {
                    return Some(false);
                }
            }
            Some(true)
        }
    }

    /// Answers `is_won_within` for the case that the first ply is `mv`, whose value in the tables
    /// is `worth`.
    fn is_move_won_within(
        &mut self,
        prober: &mut Prober,
        position: &Position,
        mv: Move,
        worth: Value,
        plies: u32,
    ) -> Option<bool> {
        let after = position.after_unchecked(mv);
        match worth.plies() {
            // The move itself ends the game.
            Some(1) => Some(true),
            Some(needed) if needed <= plies && !self.is_fatal(&after) => {
                let value = prober.probe(&after, self.rules)?;
                self.is_won_within(prober, &after, value, plies - 1)
            }
            _ => Some(false),
        }
    }
}

/// A lower bound on the plies that lead from one position to another, or back to itself. `to` is an earlier
/// position of the game, and captures and promotions cannot be undone. So the result is `u32::MAX` if the numbers of
/// pieces differ, or if a side has a role in `from` that it lacks in `to`.
fn min_plies_between(from: &Position, to: &Position) -> u32 {
    let mover = from.side_to_move();
    if from.occupied().len() == to.occupied().len()
        && let Some(our_moves) = min_moves_between(from, to, mover)
        && let Some(their_moves) = min_moves_between(from, to, !mover)
    {
        // The mover's nth move is ply 2n − 1, and the opponent's is ply 2n.
        (2 * our_moves).saturating_sub(1).max(2 * their_moves).max(1)
    } else {
        u32::MAX
    }
}

/// A lower bound on the number of moves that one side needs. Each piece is assumed to go to the
/// nearest square on which `to` has a piece of the same role. Returns `None` if `to` has no such
/// piece.
fn min_moves_between(from: &Position, to: &Position, side: Color) -> Option<u32> {
    let mut moves = 0;
    for (square, piece) in from.placement().filter(|(_, piece)| piece.color == side) {
        let role = piece.kind.role();
        let goals = to.pieces(side, role).into_iter();
        let distance = goals.map(|goal| square.distance(goal) as u32).min()?;
        // These pieces go one square at a time. Any other is taken to arrive in one move.
        let is_slow = matches!(role, Role::Royal | Role::Elephant | Role::Gold | Role::Silver);
        moves += if is_slow { distance } else { distance.min(1) };
    }
    Some(moves)
}
