//! The tables of three pieces, as `taishi tables build` writes them. A test keeps them so.

use std::collections::HashMap;
use std::sync::LazyLock;

use taishi_core::Rules;

use crate::Name;
use crate::format::file::TableFile;

pub(crate) const PIECES: usize = 3;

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
    let files = FILES.iter().flat_map(|&(material, standard, bare_king)| {
        let material = material.parse().expect("the names are valid");
        [(Rules::Standard, standard), (Rules::BareKing, bare_king)]
            .map(|(rules, bytes)| TableFile::built_in(Name { material, rules }, bytes))
    });
    files.map(|file| (file.name, file)).collect()
});

pub(crate) fn file(name: Name) -> Option<&'static TableFile> {
    // A bare king gives no check and forces none, so the third preset changes nothing here.
    let rules = if name.rules == Rules::FairyStockfish { Rules::Standard } else { name.rules };
    OPENED.get(&Name { rules, ..name })
}
