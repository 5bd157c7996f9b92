//! Checking a table against the rules. It reads the table as any user does, moves with the ordinary
//! move generator, and shares nothing with the solver.
//!
//! A number of plies is right if each follows from those of the successors, since the chain ends in
//! a finished game. Perpetual check is about cycles, so the positions that could lie on one are
//! collected, and looked at together.

use std::collections::HashMap;
use std::sync::Mutex;

use rayon::prelude::*;
use taishi_core::{Color, Move, Position, Square};

use crate::index::placement::Placement;
use crate::{Error, Material, Name, Prober, Tables, Value};

/// Positions by hash, each with the ways to go on from it: one list of positions for each move.
type Web = HashMap<u64, (Position, Vec<Vec<u64>>)>;

#[derive(Default)]
struct Suspects {
    /// Drawn, but only by checks. Each leads on to the positions after the drawing replies.
    forced_to_check: Web,
    /// In check, and able to answer with one. Each leads on to the position after that.
    cross_checks: Web,
}

impl Tables {
    /// Checks a file's checksums, and each of its positions against its successors. `progress` hears
    /// which part of the work has just been done. It runs on the threads of the present `rayon` pool.
    pub fn verify(&self, name: Name, progress: impl Fn(f64) + Sync) -> Result<(), Error> {
        let (file, suspects) = (self.file(name)?, Mutex::default());
        file.check()?;
        for material in Material::with_successors([name.material]) {
            self.source(Name { material, ..name })?;
        }
        let wrong = |position: &Position, cause| Error::Wrong {
            path: file.path.display().to_string(),
            sfen: position.to_string(),
            cause,
        };
        let placements: Vec<_> = Placement::all_stored(name.material).collect();
        let inspector = || Inspector { prober: Prober::new(self), name, suspects: &suspects };
        placements.par_iter().try_for_each_init(inspector, |inspector, placement| {
            let kings =
                Square::ALL.into_iter().flat_map(|black| Square::ALL.map(|white| [black, white]));
            for mover in Color::ALL {
                for position in kings.clone().filter_map(|kings| placement.position(kings, mover)) {
                    inspector.inspect(&position).map_err(|cause| wrong(&position, cause))?;
                }
            }
            progress(1.0 / placements.len() as f64);
            Ok(())
        })?;

        let Suspects { forced_to_check, cross_checks } = suspects.into_inner().unwrap_or_default();
        if let Some(position) = endless(forced_to_check) {
            return Err(wrong(&position, "it says draw, but only perpetual check holds".into()));
        }
        // The solver takes it that this cannot happen. The rules would make it a draw.
        endless(cross_checks).map_or(Ok(()), |position| {
            Err(wrong(&position, "both sides can check for ever".into()))
        })
    }
}

struct Inspector<'a> {
    prober: Prober,
    name: Name,
    suspects: &'a Mutex<Suspects>,
}

impl Inspector<'_> {
    fn options(&mut self, position: &Position) -> Result<Vec<(Move, Value)>, String> {
        let (moves, mut options) = (position.legal_moves(self.name.rules), Vec::with_capacity(64));
        for mv in moves {
            let value = self.prober.probe_move(position, mv, self.name.rules);
            options.push((
                mv,
                value.ok_or_else(|| format!("the position after {mv} cannot be read"))?,
            ));
        }
        Ok(options)
    }

    fn inspect(&mut self, position: &Position) -> Result<(), String> {
        let stored = self.prober.probe(position, self.name.rules).ok_or("it cannot be read")?;
        if position.is_checked(!position.side_to_move()) {
            return (stored == Value::win(1))
                .then_some(())
                .ok_or_else(|| format!("it says {stored}, but the royal can be taken"));
        }
        let options = self.options(position)?;
        let best = options.iter().map(|&(_, value)| value).max().unwrap_or(Value::loss(0));
        let has_rule = self.name.rules.perpetual_check_loses();
        let is_check =
            |mv| !position.is_irreversible(mv) && position.after_unchecked(mv).in_check();
        // The loser may put off the end by a check, if the winner's reply undoes its gain.
        let gains_nothing = |&(mv, value): &(Move, Value)| {
            value <= stored || (value == stored.before().before() && is_check(mv))
        };
        let is_cycle = || has_rule && stored.is_loss() && stored.plies().is_none() && best > stored;
        if stored != best && !(is_cycle() && options.iter().all(gains_nothing)) {
            return Err(format!("it says {stored}, but the moves give {best}"));
        }

        let holding = options.iter().filter(|(_, value)| *value == Value::DRAW).map(|&(mv, _)| mv);
        if has_rule && stored == Value::DRAW && holding.clone().all(is_check) {
            let ways = holding.map(|mv| self.after_drawing_replies(&position.after_unchecked(mv)));
            let entry = (*position, ways.collect::<Result<_, _>>()?);
            self.note(|suspects| suspects.forced_to_check.insert(identity(position), entry));
        }
        if has_rule && position.in_check() && options.iter().any(|&(mv, _)| is_check(mv)) {
            let checks = options.iter().filter(|&&(mv, _)| is_check(mv));
            let entry = (
                *position,
                vec![checks.map(|&(mv, _)| identity(&position.after_unchecked(mv))).collect()],
            );
            self.note(|suspects| suspects.cross_checks.insert(identity(position), entry));
        }
        Ok(())
    }

    fn after_drawing_replies(&mut self, position: &Position) -> Result<Vec<u64>, String> {
        let drawing =
            self.options(position)?.into_iter().filter(|&(_, value)| value == Value::DRAW);
        Ok(drawing.map(|(reply, _)| identity(&position.after_unchecked(reply))).collect())
    }

    fn note<T>(&self, add: impl FnOnce(&mut Suspects) -> T) {
        let _ = self.suspects.lock().map(|mut suspects| add(&mut suspects));
    }
}

/// The same for mirror images, of which only one is visited, and for pieces that move alike.
fn identity(position: &Position) -> u64 {
    let hash = |position: &Position| {
        let digits = position.placement().map(|(square, piece)| {
            (piece.color.index() << 11 | piece.kind.role().index() << 7 | square.index()) as u64
        });
        digits.fold(2 + position.side_to_move().index() as u64, |hash, digit| hash << 12 | digit)
    };
    hash(position).min(hash(&position.mirrored()))
}

/// A position from which play can be kept in the web for ever: each way on has a position in it.
fn endless(mut web: Web) -> Option<Position> {
    loop {
        let stays = |ways: &[Vec<u64>]| {
            ways.iter().all(|way| way.iter().any(|next| web.contains_key(next)))
        };
        let leaving: Vec<u64> =
            web.iter().filter(|(_, (_, ways))| !stays(ways)).map(|(&key, _)| key).collect();
        if leaving.is_empty() {
            return web.into_iter().min_by_key(|&(key, _)| key).map(|(_, (position, _))| position);
        }
        for key in leaving {
            web.remove(&key);
        }
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::Rules;

    use super::*;
    use crate::Build;
    use crate::format::block;
    use crate::format::file;
    use crate::index::cells::Cells;
    use crate::index::slab::Slab;

    /// Stores a table under a name, with sound checksums, after a `change` to one slab.
    fn forge(folder: &std::path::Path, from: Name, to: Name, change: impl Fn(&mut Slab)) -> Tables {
        let (tables, mut blocks) = (Tables::open(folder).unwrap(), Vec::new());
        for mover in Color::ALL {
            for placement in Placement::all_stored(from.material) {
                let mut slab = tables.slab(from.rules, &placement, mover).unwrap();
                if blocks.len() == 1 {
                    change(&mut slab);
                }
                let entry = file::entry(to.material, placement.number(), mover);
                blocks.push((entry, block::pack(&slab, &Cells::legal(&placement, mover))));
            }
        }
        file::write(std::fs::File::create(folder.join(to.to_string())).unwrap(), to, &blocks)
            .unwrap();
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
        let (folder, material) = (tempfile::tempdir().unwrap(), "KGvKG".parse().unwrap());
        let [lax, strict] =
            [Rules::FairyStockfish, Rules::Standard].map(|rules| Name { material, rules });
        Build::plan(folder.path(), &[material], lax.rules).unwrap().run(|_| ()).unwrap();
        let error = forge(folder.path(), lax, strict, |_| ()).verify(strict, |_| ()).unwrap_err();
        assert!(error.to_string().contains("only perpetual check holds"), "{error}");
    }
}
