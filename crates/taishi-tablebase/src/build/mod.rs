//! Making tables.
//!
//! A table is cut into slabs, each with the 81 × 81 squares of the two kings for one placement of
//! the other pieces. `exits.rs` rates the captures and promotions, `solver.rs` works back from the
//! ends of games over the moves of `graph.rs`, and `perpetual.rs` adds the rule on perpetual check.

mod exits;
mod graph;
mod perpetual;
mod solver;

use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use rayon::prelude::*;
use taishi_core::{Color, Rules};

use crate::format::block;
use crate::format::file::{self, TableFile};
use crate::index::cells::Cells;
use crate::{Error, MAX_PIECES, Material, Name, Tables};
use graph::Graph;

/// The tables that a folder lacks, and what making them takes.
///
/// The work is done on the threads of the present `rayon` pool.
#[derive(Debug)]
pub struct Build {
    folder: PathBuf,
    names: Vec<Name>,
    faults: Vec<Error>,
}

/// How far a [`Build`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// This table is being solved, and the wins of up to so many plies are known.
    Solving(Name, u32),
    /// This table is in the folder.
    Written(Name),
}

impl Build {
    /// Plans these endings and all that they lead to. Tables that the folder holds whole are kept, so
    /// a build that was killed carries on. With no preset, it plans for those that the protocols play
    /// by default: all of `standard`, and the few of `fairy-stockfish` that differ.
    pub fn plan(
        folder: impl AsRef<Path>,
        endings: &[Material],
        rules: impl Into<Option<Rules>>,
    ) -> Result<Self, Error> {
        if let Some(&large) = endings.iter().find(|ending| ending.pieces() > MAX_PIECES) {
            return Err(Error::TooManyPieces(large));
        }
        let mut plan =
            Self { folder: folder.as_ref().into(), names: Vec::new(), faults: Vec::new() };
        let (materials, chosen) =
            (Material::with_successors(endings.iter().copied()), rules.into());
        let under = |rules| materials.iter().map(move |&material| Name { material, rules });
        let further = under(Rules::FairyStockfish)
            .filter(|name| chosen.is_none() && name.stand_in().is_none());
        for name in under(chosen.unwrap_or_default()).chain(further) {
            let path = plan.folder.join(name.to_string());
            match path.exists().then(|| TableFile::open(&path)?.check()) {
                Some(Ok(())) => continue,
                Some(Err(fault)) => plan.faults.push(fault),
                None => {}
            }
            plan.names.push(name);
        }
        Ok(plan)
    }

    /// The tables to make, in order.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// What is wrong with those of them that the folder already has. They are made again.
    pub fn faults(&self) -> &[Error] {
        &self.faults
    }

    /// Makes the tables.
    pub fn run(&self, mut progress: impl FnMut(Progress)) -> Result<(), Error> {
        std::fs::create_dir_all(&self.folder)
            .map_err(|error| Error::system(&self.folder, &error))?;
        for &name in &self.names {
            let (graph, tables) = (Graph::new(name), Tables::open(&self.folder)?);
            let halves = solver::solve(&graph, &tables, |level| {
                if level < crate::Value::PERPETUAL {
                    progress(Progress::Solving(name, level.into()));
                }
            })?;
            let mut blocks = Vec::new();
            for (mover, slabs) in Color::ALL.into_iter().zip(halves) {
                blocks.par_extend(graph.placements.par_iter().zip(&slabs).map(
                    |(placement, slab)| {
                        (
                            file::entry(name.material, placement.number(), mover),
                            block::pack(slab, &Cells::legal(placement, mover)),
                        )
                    },
                ));
            }
            let path = self.folder.join(name.to_string());
            // The file appears whole or not at all.
            let written = AtomicWriteFile::open(&path).and_then(|mut draft| {
                file::write(&mut draft, name, &blocks)?;
                draft.commit()
            });
            written.map_err(|error| Error::system(&path, &error))?;
            progress(Progress::Written(name));
        }
        Ok(())
    }
}

impl Build {
    /// About how many bytes of memory it takes to make an ending's table.
    pub fn memory(material: Material) -> f64 {
        Self::slabs(material) * solver::BYTES_PER_SLAB as f64
    }

    /// About how many bytes an ending's table takes on disk. Single tables vary threefold either way.
    pub fn size_on_disk(material: Material) -> f64 {
        // These are measured averages. Longer wins pack less well.
        Self::slabs(material) * if material.pieces() < 5 { 600.0 } else { 1_000.0 }
    }

    /// There are two sides to move, and the mirror halves the placements.
    fn slabs(material: Material) -> f64 {
        let spares: Vec<_> = material.spares().collect();
        let choices = spares.iter().enumerate().map(|(index, spare)| {
            81.0 / spares[..=index].iter().filter(|&other| other == spare).count() as f64
        });
        choices.product()
    }
}
