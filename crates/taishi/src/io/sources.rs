//! The sources that a command's arguments name.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use taishi_output::Inputs;
use taishi_record::{MATCH_SETTINGS, Source, extension, positions};

use super::terminal::print_to_stderr;

/// Expands arguments into sources. An argument is a file, a folder of records, or a position. The argument `-`, or
/// an empty list, means standard input.
pub(crate) fn expand(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let stdin = [PathBuf::from("-")];
    let paths = if paths.is_empty() { &stdin } else { paths };
    paths.iter().map(|path| named_by(path)).flatten_ok().collect()
}

fn named_by(path: &Path) -> Result<Vec<Source>> {
    let is_position =
        |text: &str| (text.contains(' ') || text == "startpos") && positions::recognises(text);
    match path.to_str() {
        Some("-") => {
            if std::io::stdin().is_terminal() {
                print_to_stderr!("Reading standard input. End it with Ctrl-D.");
            }
            Ok(vec![Source::Stdin])
        }
        Some(text) if is_position(text) && !path.exists() => Ok(vec![Source::Bytes(text.into())]),
        _ => Source::all_at(path).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Like [`expand`], but fails if the output file would also be read as part of an input folder. Otherwise each run
/// would add the folder's other games to that file again.
pub(crate) fn expand_apart_from(output: &Path, paths: &[PathBuf]) -> Result<Vec<Source>> {
    if paths.is_empty() || !output.exists() {
        return expand(paths);
    }
    let sources_by_path: Vec<_> = paths.iter().map(|path| named_by(path)).try_collect()?;
    for (path, sources) in paths.iter().zip(&sources_by_path) {
        ensure!(
            !path.is_dir() || inputs(sources).protect_from(output).is_ok(),
            "{} is one of the files in {}, and so is also an input. Remove it first, or write to a file elsewhere",
            output.display(),
            path.display()
        );
    }
    Ok(sources_by_path.into_iter().flatten().collect())
}

/// Lists the files that the sources read, so that no output may overwrite them. A match's settings file is included,
/// because the match's games are useless without it.
pub(crate) fn inputs(sources: &[Source]) -> Inputs {
    sources.iter().fold(Inputs::default(), |inputs, source| match source {
        Source::File(path) if extension(path) == "jsonl" => {
            inputs.with(path).with(path.with_file_name(MATCH_SETTINGS))
        }
        Source::File(path) => inputs.with(path),
        Source::Stdin => inputs.with("-"),
        Source::Bytes(_) | Source::BesideAMatch(_) => inputs,
    })
}
