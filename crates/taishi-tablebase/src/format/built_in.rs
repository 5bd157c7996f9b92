//! The tables of three pieces, as `taishi tables build` writes them. A test checks that a build
//! still gives the same bytes.

use std::collections::HashMap;
use std::sync::LazyLock;

use taishi_core::Rules;

use crate::Name;
use crate::format::file::TableFile;

/// Every ending with this many pieces is built in.
pub(crate) const PIECES: usize = 3;

/// Gives each ending's name, its file for `standard`, and its file for `bare-king`.
macro_rules! embed {
    ($($material:literal)*) => {
        [$((
            $material,
            include_bytes!(concat!("../../built-in/", $material, ".standard.table")),
            include_bytes!(concat!("../../built-in/", $material, ".bare-king.table")),
        )),*]
    };
}

static FILES: [(&str, &[u8], &[u8]); 11] =
    embed!("K+RvK" "KRvK" "K+BvK" "KBvK" "K+EvK" "KEvK" "KGvK" "KSvK" "KNvK" "KLvK" "KPvK");

static OPENED: LazyLock<HashMap<Name, TableFile>> = LazyLock::new(|| {
    let mut opened = HashMap::new();
    for (material, standard, bare_king) in FILES {
        let material = material.parse().expect("the names are valid");
        for (rules, bytes) in [(Rules::Standard, standard), (Rules::BareKing, bare_king)] {
            let name = Name { material, rules };
            opened.insert(name, TableFile::built_in(name, bytes));
        }
    }
    opened
});

pub(crate) fn file(name: Name) -> Option<&'static TableFile> {
    // Against a bare king the two presets agree, since a bare king can give no check and force no
    // check. So `fairy-stockfish` uses the tables of `standard`.
    let rules = if name.rules == Rules::FairyStockfish { Rules::Standard } else { name.rules };
    OPENED.get(&Name { rules, ..name })
}
