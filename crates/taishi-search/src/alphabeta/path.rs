//! The positions from the root to the present node, and the rules that need earlier ones.

use taishi_core::{Cycle, Game, Move, Occurrences, Position};

const FILTER_SIZE: usize = 1 << 10;

#[derive(Clone, Copy)]
struct Step {
    hash: u64,
    /// For how many turns in a row the side to move has been in check, and the other side.
    checks: [u32; 2],
    /// Plies since a capture, a promotion or a pawn move.
    idle_plies: u32,
    /// How far back the same position could have occurred.
    horizon: u32,
}

pub(crate) struct Path<'a> {
    game: &'a Game,
    pub(crate) is_near_repetition: bool,
    steps: Vec<Step>,
    /// How many steps have each value of the hash's low bits. It spares nearly every scan.
    filter: [u8; FILTER_SIZE],
}

impl<'a> Path<'a> {
    pub(crate) fn new(game: &'a Game, plies: usize) -> Self {
        let (steps, is_near_repetition) = (Vec::with_capacity(plies), game.is_near_repetition());
        let mut path = Self { game, is_near_repetition, steps, filter: [0; FILTER_SIZE] };
        let (root, idle_plies) = (game.position(), game.idle_plies());
        let checks =
            [root.side_to_move(), !root.side_to_move()].map(|side| game.checks_suffered(side));
        path.add(Step { hash: root.hash(), checks, idle_plies, horizon: idle_plies });
        path
    }

    #[inline(always)]
    fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// Adds a move, or a null move, from `before` to `after`.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        before: &Position,
        mv: Option<Move>,
        after: &Position,
        in_check: bool,
    ) {
        let Step { checks: [ours, theirs], idle_plies, horizon, .. } = *self.last();
        let (idle_plies, horizon) = match mv {
            None => (idle_plies, 0),
            Some(mv) if before.is_irreversible(mv) => (0, 0),
            Some(_) => (idle_plies + 1, horizon + 1),
        };
        let checks = [if in_check { theirs + 1 } else { 0 }, ours];
        self.add(Step { hash: after.hash(), checks, idle_plies, horizon });
    }

    #[inline(always)]
    fn add(&mut self, step: Step) {
        self.filter[step.hash as usize % FILTER_SIZE] += 1;
        self.steps.push(step);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        if let Some(step) = self.steps.pop() {
            self.filter[step.hash as usize % FILTER_SIZE] -= 1;
        }
    }

    #[inline(always)]
    pub(crate) fn in_check(&self) -> bool {
        self.last().checks[0] > 0
    }

    #[inline(always)]
    pub(crate) fn idle_plies(&self) -> u32 {
        self.last().idle_plies
    }

    /// The cycle that the present node ends, and whether that ends the game. One inside the search
    /// counts at once, as it could be repeated. Occurrences before the root count as the rules say.
    #[inline(always)]
    pub(crate) fn repetition(&self) -> Option<(Cycle, bool)> {
        let may_be_one =
            self.is_near_repetition || self.filter[self.last().hash as usize % FILTER_SIZE] > 1;
        may_be_one.then(|| self.find_repetition())?
    }

    fn find_repetition(&self) -> Option<(Cycle, bool)> {
        let (now, ply) = (self.last(), self.steps.len() - 1);
        let (mut count, mut span) = (1, 0);
        for distance in (4..=ply.min(now.horizon as usize)).step_by(2) {
            if self.steps[ply - distance].hash == now.hash {
                // The root is counted with the game's positions.
                (count, span) = (count + u32::from(distance < ply), distance);
            }
        }
        let is_in_search = span > 0;
        if now.horizon as usize >= ply
            && let Some(earlier) = self.game.occurrences(now.hash)
        {
            (count, span) = (count + earlier.count, ply + earlier.plies_since_first);
        }
        let is_final = count >= Occurrences::FINAL;
        (is_in_search || is_final).then(|| (Cycle::new(span, now.checks), is_final))
    }
}
