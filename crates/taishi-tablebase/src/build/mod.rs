//! Making tables.
//!
//! A table is cut into slabs. A slab fixes every piece but the two kings, and holds a value for each of the
//! kings' 81 × 81 placements. `exits.rs` looks up the captures and promotions, which lead out of this table
//! into others. `solver.rs` works back from the
//! ends of games over the moves of `graph.rs`, and `perpetual.rs` adds the rule on perpetual check.

mod exits;
mod graph;
mod perpetual;
mod solver;

use std::io;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use rayon::prelude::*;
use taishi_core::{Color, Rules};

use crate::format::file::{self, PackedSlab, TableFile};
use crate::index::slab::Slab;
use crate::{Error, MAX_PIECES, Material, Name, Tables, Value};
use graph::Graph;

/// A plan to make the tables that a folder lacks.
///
/// The work is done on the threads of the current `rayon` pool.
#[derive(Debug)]
pub struct Build {
    folder: PathBuf,
    names: Vec<Name>,
    faults: Vec<Error>,
}

/// How far a [`Build`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// This table is being solved, and the wins of up to this many plies are known.
    Solving(Name, u32),
    /// This table is in the folder.
    Written(Name),
}

impl Build {
    /// Plans the tables of these `endings`, and of every ending that they lead to by captures and
    /// promotions. Intact tables in the folder are kept, so a build that was killed resumes.
    ///
    /// If `rules` is `None`, the plan covers `standard` and `fairy-stockfish`, the two rule presets
    /// that the protocols play by default. A table for `fairy-stockfish` is made only where the
    /// table for `standard` cannot stand in for it.
    pub fn plan(
        folder: impl AsRef<Path>,
        endings: &[Material],
        rules: impl Into<Option<Rules>>,
    ) -> Result<Self, Error> {
        if let Some(&large) = endings.iter().find(|ending| ending.pieces() > MAX_PIECES) {
            return Err(Error::TooManyPieces(large));
        }
        let folder = folder.as_ref().to_owned();
        let mut names = Vec::new();
        let mut faults = Vec::new();
        for name in tables_needed(endings, rules.into()) {
            let path = folder.join(name.to_string());
            if !path.exists() {
                names.push(name);
            } else if let Err(fault) = TableFile::open(&path).and_then(|file| file.check()) {
                faults.push(fault);
                names.push(name);
            }
        }
        Ok(Self { folder, names, faults })
    }

    /// The tables to make, in order.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// What is wrong with the damaged tables that the folder has. These tables are made again.
    pub fn faults(&self) -> &[Error] {
        &self.faults
    }

    /// Makes the tables.
    pub fn run(&self, mut progress: impl FnMut(Progress)) -> Result<(), Error> {
        std::fs::create_dir_all(&self.folder)
            .map_err(|error| Error::system(&self.folder, &error))?;
        for &name in &self.names {
            self.make(name, &mut progress)?;
            progress(Progress::Written(name));
        }
        Ok(())
    }

    fn make(&self, name: Name, progress: &mut impl FnMut(Progress)) -> Result<(), Error> {
        let graph = Graph::new(name);
        // The folder is opened again, since this table's exits may lead to a table that was just
        // written.
        let tables = Tables::open(&self.folder)?;
        let slabs_by_mover = solver::solve(&graph, &tables, |level| {
            // A level is a length in plies, but the levels from `PERPETUAL` up mark wins by
            // perpetual check.
            if level < Value::PERPETUAL {
                progress(Progress::Solving(name, level.into()));
            }
        })?;
        let path = self.folder.join(name.to_string());
        write_whole(&path, name, &pack(&graph, slabs_by_mover))
            .map_err(|error| Error::system(&path, &error))
    }

    /// About how many bytes of memory it takes to make an ending's table.
    pub fn memory(material: Material) -> f64 {
        slab_count(material) * solver::BYTES_PER_SLAB as f64
    }

    /// About how many bytes an ending's table takes on disk. Single tables vary threefold either way.
    pub fn size_on_disk(material: Material) -> f64 {
        // These are measured averages. The longer wins of five pieces pack less well.
        let bytes_per_slab = if material.pieces() < 5 { 600.0 } else { 1_000.0 };
        slab_count(material) * bytes_per_slab
    }
}

/// The tables of these endings and of all that they lead to, each after the tables that it needs.
fn tables_needed(endings: &[Material], rules: Option<Rules>) -> Vec<Name> {
    let materials = Material::with_successors(endings.iter().copied());
    let under = |rules| materials.iter().map(move |&material| Name { material, rules });
    if let Some(rules) = rules {
        return under(rules).collect();
    }
    let differing = under(Rules::FairyStockfish).filter(|name| name.stand_in().is_none());
    under(Rules::Standard).chain(differing).collect()
}

/// Packs the slabs of both sides to move, in the order of the file.
fn pack(graph: &Graph, halves: [Vec<Slab>; 2]) -> Vec<PackedSlab> {
    let material = graph.name.material;
    let mut packed = Vec::new();
    for (mover, slabs) in Color::ALL.into_iter().zip(halves) {
        let half = graph.placements.par_iter().zip(&slabs);
        packed.par_extend(
            half.map(|(placement, slab)| PackedSlab::new(material, placement, mover, slab)),
        );
    }
    packed
}

/// Writes a table's file atomically, so that a crash leaves no partial file.
fn write_whole(path: &Path, name: Name, slabs: &[PackedSlab]) -> io::Result<()> {
    let mut draft = AtomicWriteFile::open(path)?;
    file::write(&mut draft, name, slabs)?;
    draft.commit()
}

/// About how many slabs a table has: 81ⁿ for n spares, which are the pieces besides the two kings, divided by k! for
/// each group of k identical spares. The two sides to move double that, and left-right symmetry halves it again.
fn slab_count(material: Material) -> f64 {
    let spares: Vec<_> = material.spares().collect();
    let mut count = 1.0;
    for (index, spare) in spares.iter().enumerate() {
        let alike_so_far = spares[..=index].iter().filter(|&other| other == spare).count();
        count *= 81.0 / alike_so_far as f64;
    }
    count
}
