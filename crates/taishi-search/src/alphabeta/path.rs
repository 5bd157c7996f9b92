//! The positions from the root to the present node, for the rules that depend on earlier positions: repetition,
//! perpetual check, and the count of idle plies.
//!
//! An *idle ply* is a move that is not a capture, a promotion or a pawn move.

use taishi_core::{Cycle, Game, Move, Occurrences, Position};

const FILTER_SIZE: usize = 1 << 10;

/// Each side must move away and back before a position can recur.
const SHORTEST_CYCLE: usize = 4;

/// One position on the path.
#[derive(Clone, Copy)]
struct Step {
    hash: u64,
    /// For how many of its turns in a row the side to move has been in check.
    checks_on_mover: u32,
    /// For how many of its turns in a row the other side has been in check.
    checks_on_opponent: u32,
    /// The plies since the last capture, promotion or pawn move.
    idle_plies: u32,
    /// How many plies back the same position could have occurred. Unlike `idle_plies`, this count is also reset
    /// by a null move.
    reversible_plies: u32,
}

/// A position that has occurred before.
#[derive(Clone, Copy)]
pub(super) struct Repetition {
    /// The moves since the position's first occurrence, which decide whether the repetition is a perpetual
    /// check.
    pub(super) cycle: Cycle,
    /// Whether the position has occurred often enough for the rules to end the game.
    pub(super) ends_the_game: bool,
}

/// The stack of positions from the root to the present node. It detects repetitions, both within the search and
/// of the game's earlier positions.
pub(super) struct Path<'a> {
    /// The game that led to the root.
    game: &'a Game,
    /// Whether some position of the game is one occurrence away from ending the game by repetition.
    pub(super) is_near_repetition: bool,
    /// The root comes first, and the present node last.
    steps: Vec<Step>,
    /// A counting filter: the number of steps for each value of a hash's low bits. If a position's count is 1,
    /// the position is not on the path twice. That test avoids nearly every scan for a repetition.
    filter: [u8; FILTER_SIZE],
}

impl<'a> Path<'a> {
    /// A path that holds only the game's present position, with room for `capacity` positions.
    pub(super) fn new(game: &'a Game, capacity: usize) -> Self {
        let mut path = Self {
            game,
            is_near_repetition: game.is_near_repetition(),
            steps: Vec::with_capacity(capacity),
            filter: [0; FILTER_SIZE],
        };
        let root = game.position();
        path.add(Step {
            hash: root.hash(),
            checks_on_mover: game.checks_suffered(root.side_to_move()),
            checks_on_opponent: game.checks_suffered(!root.side_to_move()),
            idle_plies: game.idle_plies(),
            reversible_plies: game.idle_plies(),
        });
        path
    }

    /// The present node's distance from the root.
    #[inline(always)]
    pub(super) fn ply(&self) -> usize {
        self.steps.len() - 1
    }

    #[inline(always)]
    fn last(&self) -> &Step {
        &self.steps[self.ply()]
    }

    /// Adds the position `after` a move, or after a null move if `mv` is `None`.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        before: &Position,
        mv: Option<Move>,
        after: &Position,
        gives_check: bool,
    ) {
        let parent = *self.last();
        let (idle_plies, reversible_plies) = match mv {
            None => (parent.idle_plies, 0),
            Some(mv) if before.is_irreversible(mv) => (0, 0),
            Some(_) => (parent.idle_plies + 1, parent.reversible_plies + 1),
        };
        // The parent's opponent is now the mover.
        self.add(Step {
            hash: after.hash(),
            checks_on_mover: if gives_check { parent.checks_on_opponent + 1 } else { 0 },
            checks_on_opponent: parent.checks_on_mover,
            idle_plies,
            reversible_plies,
        });
    }

    #[inline(always)]
    fn add(&mut self, step: Step) {
        self.filter[step.hash as usize % FILTER_SIZE] += 1;
        self.steps.push(step);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        debug_assert!(self.ply() > 0, "the root stays on the path");
        if let Some(step) = self.steps.pop() {
            self.filter[step.hash as usize % FILTER_SIZE] -= 1;
        }
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub(super) fn in_check(&self) -> bool {
        self.last().checks_on_mover > 0
    }

    /// The plies since the last capture, promotion or pawn move.
    #[inline(always)]
    pub(super) fn idle_plies(&self) -> u32 {
        self.last().idle_plies
    }

    /// The repetition that the present node completes, if it counts. A cycle within the search counts the first
    /// time, since it could be played again. A cycle that began before the root counts only when the rules say
    /// that it ends the game.
    #[inline(always)]
    pub(super) fn repetition(&self) -> Option<Repetition> {
        let may_repeat =
            self.is_near_repetition || self.filter[self.last().hash as usize % FILTER_SIZE] > 1;
        if may_repeat { self.find_repetition() } else { None }
    }

    fn find_repetition(&self) -> Option<Repetition> {
        let now = self.last();
        let ply = self.ply();
        let reversible_plies = now.reversible_plies as usize;

        let mut occurrences = 1;
        let mut plies_since_first = 0;
        for distance in (SHORTEST_CYCLE..=ply.min(reversible_plies)).step_by(2) {
            if self.steps[ply - distance].hash == now.hash {
                // The root is left out here, because it is counted below with the game's positions.
                occurrences += u32::from(distance < ply);
                plies_since_first = distance;
            }
        }
        let repeats_within_search = plies_since_first > 0;

        if reversible_plies >= ply
            && let Some(in_game) = self.game.occurrences(now.hash)
        {
            occurrences += in_game.count;
            plies_since_first = ply + in_game.plies_since_first;
        }
        let ends_the_game = occurrences >= Occurrences::FINAL;
        if !repeats_within_search && !ends_the_game {
            return None;
        }
        let cycle = Cycle::new(plies_since_first, [now.checks_on_mover, now.checks_on_opponent]);
        Some(Repetition { cycle, ends_the_game })
    }
}
