//! Checking a table against the rules. The verifier reads the table as any user does, moves with
//! the ordinary move generator, and shares nothing with the solver.
//!
//! If every position's distance follows from the distances of its successors, then all the
//! distances are right, since each chain of successors ends in a finished game. Perpetual check is
//! about cycles, so the positions that could lie on one are collected, and examined together.

use std::collections::HashMap;
use std::sync::Mutex;

use rayon::prelude::*;
use taishi_core::{Color, Move, Position, Rules, Square};

use crate::index::placement::{Placement, exact_key};
use crate::{Error, Material, Name, Prober, Tables, Value};

impl Tables {
    /// Checks a file's checksums, and each of its positions against its successors. `progress` is
    /// called with the fraction of the work that has just been done. The work runs on the threads
    /// of the current `rayon` pool.
    pub fn verify(&self, name: Name, progress: impl Fn(f64) + Sync) -> Result<(), Error> {
        let file = self.file(name)?;
        file.check()?;
        for material in Material::with_successors([name.material]) {
            self.file_or_stand_in(Name { material, ..name })?;
        }
        let wrong = |position: &Position, cause: &str| Error::Wrong {
            path: file.path.display().to_string(),
            sfen: position.to_string(),
            cause: cause.to_owned(),
        };

        let cycles = Cycles::default();
        let placements: Vec<_> = Placement::all_canonical(name.material).collect();
        let new_inspector =
            || Inspector { prober: Prober::new(self), rules: name.rules, cycles: &cycles };
        placements.par_iter().try_for_each_init(new_inspector, |inspector, placement| {
            for mover in Color::ALL {
                for position in positions_of(placement, mover) {
                    inspector.inspect(&position).map_err(|cause| wrong(&position, &cause))?;
                }
            }
            progress(1.0 / placements.len() as f64);
            Ok(())
        })?;

        if let Some(position) = cycles.forced_checks.into_endless_position() {
            return Err(wrong(&position, "it says draw, but only perpetual check holds"));
        }
        // The solver assumes that this cannot happen. The rules would make it a draw.
        if let Some(position) = cycles.cross_checks.into_endless_position() {
            return Err(wrong(&position, "both sides can check for ever"));
        }
        Ok(())
    }
}

/// The positions of one slab, legal or not.
fn positions_of(placement: &Placement, mover: Color) -> impl Iterator<Item = Position> {
    let kings = Square::ALL.into_iter().flat_map(|black| Square::ALL.map(|white| [black, white]));
    kings.filter_map(move |kings| placement.position(kings, mover))
}

/// The positions that could lie on a cycle of checks.
#[derive(Default)]
struct Cycles {
    /// The drawn positions in which only checks draw. There is a branch for each of those checks,
    /// with the positions after its drawing replies.
    forced_checks: CycleGraph,
    /// The positions in which a check can be answered by a check. There is one branch, with the
    /// positions after those answers.
    cross_checks: CycleGraph,
}

/// One thread's part of the verifier. Its errors say what is wrong with a position.
struct Inspector<'a> {
    prober: Prober,
    rules: Rules,
    cycles: &'a Cycles,
}

impl Inspector<'_> {
    fn inspect(&mut self, position: &Position) -> Result<(), String> {
        let stored = self.prober.probe(position, self.rules).ok_or("it cannot be read")?;
        if position.is_checked(!position.side_to_move()) {
            if stored != Value::win(1) {
                return Err(format!("it says {stored}, but the royal can be taken"));
            }
            return Ok(());
        }

        let moves = self.valued_moves(position)?;
        let best = moves.iter().map(|&(_, value)| value).max().unwrap_or(Value::loss(0));
        if stored != best && !self.is_trapped_in_checks(position, stored, best, &moves) {
            return Err(format!("it says {stored}, but the moves give {best}"));
        }

        if self.rules.perpetual_check_loses() {
            if stored == Value::DRAW {
                self.note_forced_checks(position, &moves)?;
            }
            if position.in_check() {
                self.note_cross_checks(position, &moves);
            }
        }
        Ok(())
    }

    /// Each legal move, with its worth to the mover.
    fn valued_moves(&mut self, position: &Position) -> Result<Vec<(Move, Value)>, String> {
        let moves = position.legal_moves(self.rules);
        let mut valued = Vec::with_capacity(moves.len());
        for mv in moves {
            let Some(value) = self.prober.probe_move(position, mv, self.rules) else {
                return Err(format!("the position after {mv} cannot be read"));
            };
            valued.push((mv, value));
        }
        Ok(valued)
    }

    /// The one case in which a position may be worse than its `best` move. A side that loses by
    /// perpetual check can put off the end with a check, and the winner's reply brings it back to
    /// the same value. So such a check seems to be two plies better than the position.
    fn is_trapped_in_checks(
        &self,
        position: &Position,
        stored: Value,
        best: Value,
        moves: &[(Move, Value)],
    ) -> bool {
        let two_plies_later = stored.before().before();
        let gains_nothing = |&(mv, value): &(Move, Value)| {
            value <= stored || (value == two_plies_later && is_reversible_check(position, mv))
        };
        self.rules.perpetual_check_loses()
            && stored.is_loss()
            && stored.is_by_perpetual_check()
            && best > stored
            && moves.iter().all(gains_nothing)
    }

    /// Adds a drawn position to the forced checks, if each of its drawing moves is a check.
    fn note_forced_checks(
        &mut self,
        position: &Position,
        moves: &[(Move, Value)],
    ) -> Result<(), String> {
        if !drawing(moves).all(|mv| is_reversible_check(position, mv)) {
            return Ok(());
        }
        let mut branches = Vec::new();
        for check in drawing(moves) {
            let after = position.after_unchecked(check);
            let replies = self.valued_moves(&after)?;
            branches.push(drawing(&replies).map(|reply| identity_after(&after, reply)).collect());
        }
        self.cycles.forced_checks.insert(position, branches);
        Ok(())
    }

    /// Adds a position whose mover is in check to the cross-checks, if it can answer with a check.
    fn note_cross_checks(&self, position: &Position, moves: &[(Move, Value)]) {
        let checks = moves.iter().filter(|&&(mv, _)| is_reversible_check(position, mv));
        let branch: Vec<_> = checks.map(|&(mv, _)| identity_after(position, mv)).collect();
        if !branch.is_empty() {
            self.cycles.cross_checks.insert(position, vec![branch]);
        }
    }
}

fn drawing(moves: &[(Move, Value)]) -> impl Iterator<Item = Move> {
    moves.iter().filter(|&&(_, value)| value == Value::DRAW).map(|&(mv, _)| mv)
}

/// Whether a move is a check that could be part of a cycle.
fn is_reversible_check(position: &Position, mv: Move) -> bool {
    !position.is_irreversible(mv) && position.after_unchecked(mv).in_check()
}

/// A key for a position. Mirror images share a key, because only one of the two is inspected.
/// Pieces that move alike give the same key too.
fn identity(position: &Position) -> u64 {
    let key = |position: &Position| exact_key(position.side_to_move(), position.placement());
    key(position).min(key(&position.mirrored()))
}

fn identity_after(position: &Position, mv: Move) -> u64 {
    identity(&position.after_unchecked(mv))
}

/// An AND/OR graph of positions, which all the threads add to. One side chooses a branch of a node,
/// and the other side chooses a position of that branch.
#[derive(Default)]
struct CycleGraph {
    /// The key is a position's [`identity`].
    nodes: Mutex<HashMap<u64, Node>>,
}

struct Node {
    position: Position,
    /// Each branch has the identities of some positions, which need not be in the graph.
    branches: Vec<Vec<u64>>,
}

impl CycleGraph {
    fn insert(&self, position: &Position, branches: Vec<Vec<u64>>) {
        let key = identity(position);
        if let Ok(mut nodes) = self.nodes.lock() {
            nodes.insert(key, Node { position: *position, branches });
        }
    }

    /// A position from which play can be kept in the graph for ever, whichever branches are chosen.
    fn into_endless_position(self) -> Option<Position> {
        let mut nodes = self.nodes.into_inner().unwrap_or_default();
        // Remove each node that has a branch with no position in the graph, and repeat until no
        // node can be removed.
        loop {
            let leads_out = |branch: &Vec<u64>| !branch.iter().any(|next| nodes.contains_key(next));
            let leaving = nodes.iter().filter(|(_, node)| node.branches.iter().any(leads_out));
            let leaving: Vec<u64> = leaving.map(|(&key, _)| key).collect();
            if leaving.is_empty() {
                break;
            }
            for key in leaving {
                nodes.remove(&key);
            }
        }
        // The lowest key is taken, so that the message is the same every time.
        let (_, node) = nodes.into_iter().min_by_key(|&(key, _)| key)?;
        Some(node.position)
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::path::Path;

    use super::*;
    use crate::Build;
    use crate::format::file::{self, PackedSlab};
    use crate::index::slab::Slab;

    /// Stores the table `from` under the name `to`, with sound checksums, after a `change` to its
    /// second slab.
    fn forge(folder: &Path, from: Name, to: Name, change: impl Fn(&mut Slab)) -> Tables {
        let tables = Tables::open(folder).unwrap();
        let mut packed = Vec::new();
        for mover in Color::ALL {
            for placement in Placement::all_canonical(from.material) {
                let mut slab = tables.slab(from.rules, &placement, mover).unwrap();
                if packed.len() == 1 {
                    change(&mut slab);
                }
                packed.push(PackedSlab::new(to.material, &placement, mover, &slab));
            }
        }
        file::write(File::create(folder.join(to.to_string())).unwrap(), to, &packed).unwrap();
        Tables::open(folder).unwrap()
    }

    #[test]
    fn one_wrong_value_is_found() {
        let name = Name { material: "KGvK".parse().unwrap(), rules: Rules::Standard };
        for wrong in [
            Value::DRAW,
            Value::win(201),
            Value::loss(2),
            Value::win(Value::PERPETUAL + 1),
            Value::loss(Value::PERPETUAL),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let tables = forge(folder.path(), name, name, |slab| slab[11][80] = wrong);
            assert!(matches!(tables.verify(name, |_| ()), Err(Error::Wrong { .. })), "{wrong}");
        }
    }

    #[test]
    #[ignore = "takes a minute"]
    fn a_table_that_overlooks_perpetual_check_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let material = "KGvKG".parse().unwrap();
        let lax = Name { material, rules: Rules::FairyStockfish };
        let strict = Name { material, rules: Rules::Standard };
        Build::plan(folder.path(), &[material], lax.rules).unwrap().run(|_| ()).unwrap();
        let error = forge(folder.path(), lax, strict, |_| ()).verify(strict, |_| ()).unwrap_err();
        assert!(error.to_string().contains("only perpetual check holds"), "{error}");
    }
}
