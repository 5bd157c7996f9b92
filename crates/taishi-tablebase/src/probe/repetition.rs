//! What a game's past does to a table's wins.
//!
//! The fastest win never visits a position twice. So only the positions that are one occurrence
//! from ending the game can spoil it, and the winner must find a way round those.

use std::collections::HashMap;

use taishi_core::{Color, Game, Move, Position, Role, Rules};

use crate::{Prober, Value};

/// A win that the way round makes this much longer is taken to be gone.
const LONGEST_DETOUR: u32 = 40;
/// The positions that one question may visit, which keeps it within a move's time.
const EFFORT: u64 = 30_000;
/// Unpacking a block takes as long as visiting so many.
const EFFORT_OF_A_BLOCK: u64 = 30;

/// The positions whose next occurrence ends a game.
pub struct Repetitions {
    rules: Rules,
    /// Each with its value, if the tables have it.
    fatal: Vec<(Position, Option<Value>)>,
    /// By hash: the most plies that are known to be too few to win, and the fewest that are enough.
    bounds: HashMap<u64, (u32, u32)>,
    effort: u64,
}

impl Repetitions {
    /// Most games have none.
    pub fn of(game: &Game, prober: &mut Prober) -> Self {
        let rules = game.rules();
        let fatal = game.last_chances().map(|position| (position, prober.probe(&position, rules)));
        Self { rules, fatal: fatal.collect(), bounds: HashMap::new(), effort: 0 }
    }

    /// Whether coming to this position ends the game.
    pub fn is_fatal(&self, position: &Position) -> bool {
        self.fatal.iter().any(|(fatal, _)| fatal.hash() == position.hash())
    }

    /// Whether play could come to one of them within so many plies.
    pub(crate) fn are_within(&self, position: &Position, plies: u32) -> bool {
        self.fatal.iter().any(|(fatal, _)| least_plies(position, fatal) <= plies)
    }

    /// Whether one of them could lie on the fastest win from a position with this value. Each ply
    /// of that win brings the end nearer, so one that is too slow or too far off cannot.
    pub fn may_spoil(&self, position: &Position, value: Value) -> bool {
        let Some(plies) = value.plies() else { return false };
        self.fatal.iter().any(|(fatal, worth)| {
            worth.is_some_and(|worth| {
                worth.winner(fatal.side_to_move()) == value.winner(position.side_to_move())
                    && worth.plies().is_some_and(|rest| {
                        least_plies(position, fatal).saturating_add(rest) <= plies
                    })
            })
        })
    }

    /// A table's value, with the plies of the way round. It stays as it is once the effort is spent.
    pub(crate) fn correct(
        &mut self,
        prober: &mut Prober,
        position: &Position,
        value: Value,
    ) -> Value {
        let Some(fastest) = value.plies() else { return value };
        for plies in fastest..=fastest + LONGEST_DETOUR {
            match self.ends_within(prober, position, value, plies) {
                None => return value,
                Some(true) if value.is_win() => return Value::win(plies as u16),
                Some(true) => return Value::loss(plies as u16),
                Some(false) => {}
            }
        }
        Value::DRAW
    }

    /// Whether the winner of a position with this value, which is at most so many plies, needs no more.
    fn ends_within(
        &mut self,
        prober: &mut Prober,
        position: &Position,
        value: Value,
        plies: u32,
    ) -> Option<bool> {
        let (too_few, enough) = self.bounds.get(&position.hash()).copied().unwrap_or((0, u32::MAX));
        if plies >= enough || !self.may_spoil(position, value) {
            return Some(true);
        } else if plies <= too_few {
            return Some(false);
        }
        let (blocks, rules) =
            ((self.effort < EFFORT).then(|| prober.blocks_unpacked())?, self.rules);
        let mut moves = prober.moves_by_value(position, rules)?;
        self.effort += 1 + EFFORT_OF_A_BLOCK * (prober.blocks_unpacked() - blocks);
        // The winner needs one move that is in time, and the loser one that is not.
        let mut ends = value.is_loss();
        moves.retain(|(_, worth)| worth.is_win() == value.is_win());
        for (mv, worth) in moves {
            if self.move_ends_within(prober, position, mv, worth, plies)? != ends {
                ends = !ends;
                break;
            }
        }
        self.bounds.insert(position.hash(), if ends { (too_few, plies) } else { (plies, enough) });
        Some(ends)
    }

    fn move_ends_within(
        &mut self,
        prober: &mut Prober,
        position: &Position,
        mv: Move,
        worth: Value,
        plies: u32,
    ) -> Option<bool> {
        let after = position.after_unchecked(mv);
        match worth.plies() {
            Some(1) => Some(true),
            Some(needed) if needed <= plies && !self.is_fatal(&after) => {
                let value = prober.probe(&after, self.rules)?;
                self.ends_within(prober, &after, value, plies - 1)
            }
            _ => Some(false),
        }
    }
}

/// No fewer plies can lead from one position to the other, or back to itself.
fn least_plies(from: &Position, to: &Position) -> u32 {
    let steps_of = |color: Color| {
        let own = from.placement().filter(|(_, piece)| piece.color == color);
        let by_piece = own.map(|(square, piece)| {
            let role = piece.kind.role();
            let is_fast = !matches!(role, Role::Royal | Role::Elephant | Role::Gold | Role::Silver);
            let steps = to.pieces(color, role).into_iter().map(|goal| square.distance(goal) as u32);
            steps.min().map(|steps| if is_fast { steps.min(1) } else { steps })
        });
        by_piece.sum::<Option<u32>>()
    };
    let mover = from.side_to_move();
    match (steps_of(mover), steps_of(!mover)) {
        (Some(ours), Some(theirs)) if from.occupied().len() == to.occupied().len() => {
            (2 * ours).saturating_sub(1).max(2 * theirs).max(1)
        }
        _ => u32::MAX,
    }
}
