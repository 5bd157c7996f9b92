//! The tables, through their public interface.

mod files;
mod games;
mod suites;

use std::path::Path;

use taishi_core::Rules;
use taishi_tablebase::{Build, Material, Tables};

fn build(folder: &Path, endings: &[Material], rules: Rules) -> Tables {
    Build::plan(folder, endings, rules).unwrap().run(|_| ()).unwrap();
    Tables::open(folder).unwrap()
}

fn named(names: &str) -> Vec<Material> {
    names.split(' ').map(|name| name.parse().unwrap()).collect()
}
