//! The search stack, and making and unmaking moves on it.
//!
//! The search uses copy-make: a child's `Position` is a copy of its parent's with the move played. So making a
//! move only updates the state that is kept outside the `Position`, and unmaking has almost nothing to undo.

use arrayvec::ArrayVec;
use taishi_core::{AttackMaps, Move, Position, Role};

use super::{MAX_PLY, Searched, Worker};
use crate::ordering::history::{HistoryContext, PieceTo};
use crate::ordering::picker::is_tactical;

/// The search's state at one ply. A node writes it, and the node's descendants and later siblings read it.
#[derive(Clone)]
pub(super) struct StackEntry {
    /// The move that is being searched from this node, as continuation history sees it.
    pub(super) piece_to: PieceTo,
    /// The move that is being searched from this node, and the role of its piece, if the move is quiet.
    pub(super) quiet_move: Option<(Role, Move)>,
    /// By how many plies late move reduction is reducing the move that is being searched from this node.
    pub(super) reduction: i32,
    /// The squares that each side attacks.
    pub(super) maps: AttackMaps,
    /// Which parts of the history tables apply to this node's quiet moves.
    pub(super) context: HistoryContext,
    /// The static evaluation, or `None` in check.
    pub(super) eval: Option<i32>,
    /// A quiet move that caused a beta cutoff in a sibling node.
    pub(super) killer: Option<Move>,
    /// The principal variation from this node. Only PV nodes keep it up to date.
    pub(super) pv: ArrayVec<Move, MAX_PLY>,
}

impl StackEntry {
    pub(super) const EMPTY: Self = Self {
        piece_to: PieceTo::NONE,
        quiet_move: None,
        reduction: 0,
        maps: AttackMaps::NONE,
        context: HistoryContext::NONE,
        eval: None,
        killer: None,
        pv: ArrayVec::new_const(),
    };
}

impl Worker<'_> {
    /// Makes a move, or a null move if `mv` is `None`, from the node at `ply`. The caller has already
    /// played it in `child`. This is where nodes are counted, and where the search may be stopped.
    #[inline(always)]
    pub(super) fn make_move(
        &mut self,
        parent: &Position,
        mv: Option<Move>,
        child: &Position,
        ply: usize,
    ) -> Searched<()> {
        debug_assert_eq!(self.path.ply(), ply, "an earlier move has not been unmade");
        debug_assert_ne!(parent.side_to_move(), child.side_to_move());
        debug_assert!(mv.is_some() || !self.path.in_check(), "a side in check cannot pass");
        debug_assert!(
            mv.is_none_or(|mv| parent.by_color(parent.side_to_move()).contains(mv.from())),
            "{mv:?} moves no piece of the side to move in {parent}"
        );
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        // `run` makes this a real call, so all callers share one copy, which stays in the instruction cache.
        self.cpu.run(
            #[inline(always)]
            move |_| self.push_move(parent, mv, child, ply),
        );
        Ok(())
    }

    /// Records a move in the stack, and updates the attack maps, the path and the network's accumulators.
    #[inline(always)]
    fn push_move(&mut self, parent: &Position, mv: Option<Move>, child: &Position, ply: usize) {
        let [current, next, ..] = &mut self.stack[ply..] else {
            unreachable!("the stack has entries past the last ply")
        };
        current.piece_to = mv.map_or(PieceTo::NONE, |mv| PieceTo::of(parent, mv));
        current.quiet_move = match mv {
            Some(mv) if !is_tactical(parent, mv) => Some((parent.role_at_unchecked(mv.from()), mv)),
            _ => None,
        };
        current.reduction = 0;
        match mv {
            Some(mv) => next.maps.update_after_move(&current.maps, parent, mv, child),
            None => next.maps = current.maps.after_null_move(),
        }
        self.path.push(parent, mv, child, next.maps.in_check(child));
        self.evaluator.make_move(ply, parent, mv, child);
    }

    /// Unmakes the last move. Only the path needs that: all else is stored by ply, and is overwritten.
    #[inline(always)]
    pub(super) fn unmake_move(&mut self) {
        self.path.pop();
    }

    /// Sets the history context of the node at `ply`: which moves led to the node, and which squares are
    /// attacked there.
    #[inline(always)]
    pub(super) fn set_history_context(&mut self, position: &Position, ply: usize) {
        let move_before = |plies_ago| match ply.checked_sub(plies_ago) {
            Some(earlier_ply) => self.stack[earlier_ply].piece_to,
            None => PieceTo::NONE,
        };
        let earlier_moves = [move_before(1), move_before(2), move_before(4), move_before(6)];
        let current = &mut self.stack[ply];
        current.context = HistoryContext::new(position, current.maps.theirs.once, earlier_moves);
    }

    /// Sets the principal variation at `ply` to `mv`, followed by the child's principal variation.
    #[inline(never)]
    pub(super) fn update_pv(&mut self, ply: usize, mv: Move) {
        let (up_to_here, below) = self.stack.split_at_mut(ply + 1);
        let pv = &mut up_to_here[ply].pv;
        pv.clear();
        pv.push(mv);
        pv.extend(below[0].pv.iter().copied());
    }
}
