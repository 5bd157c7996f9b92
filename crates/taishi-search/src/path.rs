//! The positions from the start of the game to the present node, and the rules that need them.

use taishi_core::{Game, Move, Position, Role};

const FILTER_SIZE: usize = 1 << 12;

/// What a repetition means for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Repetition {
    /// 1 if the opponent has checked throughout, -1 if we have, and otherwise 0.
    pub(crate) checks: i32,
    /// Whether this is the fourth occurrence, and not only a cycle that could lead to it.
    pub(crate) is_final: bool,
}

#[derive(Clone, Copy)]
struct Step {
    hash: u64,
    /// For how many turns in a row the side to move has been in check.
    checks: u32,
    /// Plies since a capture, a promotion or a pawn move.
    idle_plies: u32,
    /// How far back the same position could have occurred.
    horizon: u32,
}

pub(crate) struct Path {
    steps: Vec<Step>,
    /// How many steps have each value of the hash's low bits. It spares nearly every scan.
    filter: Vec<u32>,
}

impl Path {
    pub(crate) fn new(game: &Game) -> Self {
        let steps = Vec::with_capacity(game.moves().len() + 256);
        let mut path = Self { steps, filter: vec![0; FILTER_SIZE] };
        let mut position = *game.start();
        path.add(&position, 0, 0);
        for &mv in game.moves() {
            let next = position.after(mv);
            path.push(&position, Some(mv), &next);
            position = next;
        }
        path
    }

    #[inline(always)]
    fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// Adds a move, or a null move, from `before` to `after`.
    #[inline(always)]
    pub(crate) fn push(&mut self, before: &Position, mv: Option<Move>, after: &Position) {
        let Step { idle_plies, horizon, .. } = *self.last();
        let (idle_plies, horizon) = match mv {
            None => (idle_plies, 0),
            Some(mv) if is_progress(before, mv) => (0, 0),
            Some(_) => (idle_plies + 1, horizon + 1),
        };
        self.add(after, idle_plies, horizon);
    }

    #[inline(always)]
    fn add(&mut self, position: &Position, idle_plies: u32, horizon: u32) {
        let earlier = self.steps.len().checked_sub(2).map_or(0, |index| self.steps[index].checks);
        let checks = if position.in_check() { earlier + 1 } else { 0 };
        self.steps.push(Step { hash: position.hash(), checks, idle_plies, horizon });
        self.filter[position.hash() as usize % FILTER_SIZE] += 1;
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        if let Some(step) = self.steps.pop() {
            self.filter[step.hash as usize % FILTER_SIZE] -= 1;
        }
    }

    #[inline(always)]
    pub(crate) fn in_check(&self) -> bool {
        self.last().checks > 0
    }

    #[inline(always)]
    pub(crate) fn idle_plies(&self) -> u32 {
        self.last().idle_plies
    }

    /// Whether some position that could recur is one occurrence from ending the game.
    pub(crate) fn has_third_occurrence(&self) -> bool {
        let reachable = &self.steps[self.steps.len() - 1 - self.last().horizon as usize..];
        let mut hashes: Vec<u64> = reachable.iter().map(|step| step.hash).collect();
        hashes.sort_unstable();
        hashes.windows(3).any(|run| run[0] == run[2])
    }

    /// Whether the node `ply` plies below the root ends in repetition. A cycle inside the search
    /// counts at once, as it could be repeated. Occurrences before the root count as the rules say.
    #[inline(always)]
    pub(crate) fn repetition(&self, ply: usize) -> Option<Repetition> {
        let now = self.last();
        if self.filter[now.hash as usize % FILTER_SIZE] < 2 {
            return None;
        }
        let last = self.steps.len() - 1;
        let (mut occurrences, mut span, mut in_search) = (1, 0, false);
        for distance in (4..=now.horizon as usize).step_by(2) {
            if self.steps[last - distance].hash == now.hash {
                occurrences += 1;
                span = distance;
                in_search |= distance <= ply;
            }
        }
        let throughout = |step: &Step| i32::from(2 * step.checks as usize >= span);
        (in_search || occurrences >= 4).then(|| Repetition {
            checks: throughout(now) - throughout(&self.steps[last - 1]),
            is_final: occurrences >= 4,
        })
    }
}

/// Whether a move can never be undone.
#[inline(always)]
fn is_progress(position: &Position, mv: Move) -> bool {
    crate::picker::is_tactical(position, mv) || position.by_role(Role::Pawn).contains(mv.from())
}
