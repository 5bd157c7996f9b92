//! The tables, through their public interface.

mod files;
mod games;
mod suites;

use std::path::Path;

use taishi_core::Rules;
use taishi_tablebase::{Build, Material, Tables};

/// Builds these endings in a folder, and opens it.
fn build(folder: &Path, endings: &[Material], rules: Rules) -> Tables {
    Build::plan(folder, endings, rules).unwrap().run(|_| ()).unwrap();
    Tables::open(folder).unwrap()
}

/// The endings with these names, which are separated by spaces.
fn named(names: &str) -> Vec<Material> {
    names.split(' ').map(|name| name.parse().unwrap()).collect()
}
