//! The name of a table, which says what it holds.

use std::fmt;
use std::path::Path;

use taishi_core::{Color, Role, Rules};

use crate::{MAX_PIECES, Material};

pub(crate) const EXTENSION: &str = "table";
/// Two bare kings need no table.
pub(crate) const MIN_PIECES: usize = 3;

/// Identifies a table. It displays as the name of its file, such as `KGvKG.standard.table`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// The pieces.
    pub material: Material,
    /// The rule preset for which the table's values hold.
    pub rules: Rules,
}

impl Name {
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        let (material, rules) = path.file_stem()?.to_str()?.split_once('.')?;
        let name = Self { material: material.parse().ok()?, rules: rules.parse().ok()? };
        (MIN_PIECES..=MAX_PIECES).contains(&name.material.pieces()).then_some(name)
    }

    /// The table of `standard` that can stand in for this table of `fairy-stockfish`, if there is
    /// one. The stand-in's wins by perpetual check must then be read as draws.
    ///
    /// Apart from perpetual check, the two presets differ only when an elephant's side is in check
    /// or the elephant is pinned. Both need an enemy piece other than the king.
    pub(crate) fn stand_in(self) -> Option<Self> {
        let has_spare = |side: Color| self.material.spares().any(|(color, _)| color == side);
        let presets_differ =
            self.material.spares().any(|(color, role)| role == Role::Elephant && has_spare(!color));
        let has_stand_in = self.rules == Rules::FairyStockfish && !presets_differ;
        has_stand_in.then_some(Self { rules: Rules::Standard, ..self })
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}.{EXTENSION}", self.material, self.rules))
    }
}
