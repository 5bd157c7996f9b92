//! The main search. `PV` says whether the node needs an exact score, or only a bound.

use taishi_core::{Move, Position};

use super::node::{Candidate, Failures, Node, Query, pressure_on, softened};
use super::selectivity::Singularity;
use super::{Searched, Worker};
use crate::alphabeta::params;
use crate::ordering::history::Slots;
use crate::ordering::picker::is_tactical;
use crate::transposition::Entry;
use crate::value::{INFINITE, MATE};

impl Worker<'_> {
    #[inline(always)]
    pub(super) fn search<const PV: bool>(&mut self, position: &Position, query: Query) -> Searched {
        if query.depth <= 0 {
            return self.quiescence::<PV>(position, Query { depth: 0, ..query });
        }
        self.cpu.run(
            #[inline(always)]
            move |_| self.search_node::<PV>(position, query),
        )
    }

    #[inline(always)]
    fn search_node<const PV: bool>(&mut self, position: &Position, query: Query) -> Searched {
        if let Some(value) = self.enter::<PV>(position, query) {
            return Ok(value);
        }
        let entry = if query.excluded.is_none() { self.probe(position, query.ply) } else { None };
        if !PV
            && let Some(entry) = entry
            && self.is_deep_enough(entry, query.depth)
            && entry.bound.settles(entry.value, query.beta)
        {
            self.learn_from_tt_cutoff(position, query, entry);
            return Ok(entry.value);
        }

        let mut node = self.open::<PV>(position, query, entry);
        self.learn_from_evaluation(&node);
        self.revise_reduction(&mut node);
        if !PV && let Some(value) = self.prune_node(&node)? {
            return Ok(value);
        }
        Self::internal_iterative_reduction::<PV>(&mut node);

        let killer = self.frames[query.ply].killer;
        let mut picker = self.picker(position, node.tt_move(), killer);
        if !PV {
            Self::prune_quiets(&mut node, &mut picker);
        }
        let mut failures = Failures::new();
        while let Some(mv) = self.next_move(&mut picker, query.ply) {
            self.tt.prefetch(position.hash_after(mv));
            let candidate = self.candidate(position, query.ply, mv, picker.promise());
            if Some(mv) == query.excluded || self.prune_move(&node, candidate, &mut picker) {
                continue;
            }
            let extension = match self.singularity::<PV>(&node, mv)? {
                Singularity::Extend(plies) => plies,
                Singularity::MultiCut(value) => return Ok(value),
            };
            let value = self.search_move::<PV>(&node, candidate, extension)?;
            if self.improves::<PV>(&mut node, mv, value) {
                if value >= query.beta {
                    self.learn_from_cutoff(&node, candidate, &failures);
                    break;
                }
            } else if !failures.is_full() {
                failures.push(mv);
            }
        }

        if node.best_value == -INFINITE {
            // With no legal move a side loses, in check or not.
            return Ok(if query.excluded.is_some() {
                query.alpha
            } else {
                query.ply as i32 - MATE
            });
        }
        if !PV {
            node.best_value = softened(node.best_value, query.beta, node.query.depth);
        }
        if query.excluded.is_none() {
            self.learn_from_result(&node, query.alpha);
        }
        Ok(node.best_value)
    }

    /// Evaluates a position and gathers what the pruning rules ask about it.
    #[inline(always)]
    pub(super) fn open<'p, const PV: bool>(
        &mut self,
        position: &'p Position,
        query: Query,
        entry: Option<Entry>,
    ) -> Node<'p> {
        let ply = query.ply;
        let mut raw_eval = 0;
        if query.excluded.is_none() {
            (raw_eval, self.frames[ply].eval) = self.evaluate(position, ply, entry);
        }
        self.frames[ply + 1].killer = None;
        self.frames[ply + 2].cutoffs = 0;
        let (eval, maps, us) =
            (self.frames[ply].eval, &self.frames[ply].maps, position.side_to_move());
        let earlier = |back| self.frames[ply.checked_sub(back)?].eval;
        Node {
            position,
            query,
            entry,
            raw_eval,
            eval,
            improving: eval > earlier(2).or_else(|| earlier(4)),
            // Each evaluation is for the side to move there.
            opponent_loss: earlier(1).zip(eval).map(|(before, now)| before + now),
            attack: pressure_on(!us, position, &maps.ours),
            danger: pressure_on(us, position, &maps.theirs),
            was_pv: PV || entry.is_some_and(|entry| entry.was_pv),
            moves_searched: 0,
            best_value: -INFINITE,
            best_move: None,
        }
    }

    /// A move that the picker has not `judged` goes by its history.
    #[inline(always)]
    pub(super) fn candidate(
        &self,
        position: &Position,
        ply: usize,
        mv: Move,
        judged: Option<i32>,
    ) -> Candidate {
        let is_quiet = !is_tactical(position, mv);
        let promise = match judged {
            Some(promise) => promise,
            None if is_quiet => {
                let context = &self.frames[ply].context;
                self.history.quiets(context).score(Slots::of(context, position, mv))
                    + params::proven_move_promise()
            }
            None => self.history.tactical(position, mv),
        };
        Candidate { mv, is_quiet, promise }
    }

    /// Principal variation search: the first move gets a full search, and each later one only a
    /// reduced attempt to beat it, repeated more carefully for as long as it succeeds.
    #[inline(always)]
    pub(super) fn search_move<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        candidate: Candidate,
        extension: i32,
    ) -> Searched {
        let Query { ply, alpha, beta, expects_cutoff, .. } = node.query;
        let mut child = *node.position;
        child.play_unchecked(candidate.mv);
        let child = &child;
        self.descend(node.position, Some(candidate.mv), child, ply)?;
        let mut depth = node.query.depth - 1 + extension;
        let null_window =
            |depth, expects_cutoff| Query::null_window(ply + 1, depth, -alpha, expects_cutoff);

        let mut value = INFINITE;
        if node.moves_searched > 0 && node.query.depth > 1 {
            let reduced =
                (depth - self.late_move_reduction(node, candidate)).clamp(1, depth.max(1));
            self.frames[ply].reduction = depth - reduced;
            value = -self.search::<false>(child, null_window(reduced, true))?;
            self.frames[ply].reduction = 0;
            if value > alpha && reduced < depth {
                depth += i32::from(value > node.best_value + params::deeper_margin());
                depth -= i32::from(
                    depth > reduced + 1 && value < node.best_value + params::shallower_margin(),
                );
                value = -self.search::<false>(child, null_window(depth, !expects_cutoff))?;
            }
        } else if node.moves_searched > 0 || !PV {
            value = -self.search::<false>(child, null_window(depth, !expects_cutoff))?;
        }
        if PV && value > alpha {
            value = -self.search::<true>(child, Query::exact(ply + 1, depth, -beta, -alpha))?;
        }
        self.ascend();
        Ok(value)
    }

    /// Takes a move's score into account, and says whether it beat alpha.
    #[inline(always)]
    pub(super) fn improves<const PV: bool>(
        &mut self,
        node: &mut Node<'_>,
        mv: Move,
        value: i32,
    ) -> bool {
        node.moves_searched += 1;
        node.best_value = node.best_value.max(value);
        if value <= node.query.alpha {
            return false;
        }
        node.query.alpha = value;
        node.best_move = Some(mv);
        if PV {
            self.extend_pv(node.query.ply, mv);
        }
        true
    }
}
