//! Where a command's input comes from.

use std::fs::File;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use taishi_record::{Format, positions};

use super::inputs::Inputs;
use super::terminal::warn_user;

const MATCH_SETTINGS: &str = "match.json";

/// A file; standard input if it is named `-`; or a position given in place of a name.
#[derive(Clone)]
pub(crate) struct Source(PathBuf);

impl Source {
    /// The named files, with each folder replaced by its records; or standard input if there is none.
    pub(crate) fn expand(paths: &[PathBuf]) -> Result<Vec<Self>> {
        if paths.is_empty() {
            return Ok(vec![Self("-".into())]);
        }
        let mut sources = Vec::new();
        for path in paths {
            if !path.is_dir() {
                sources.push(Self(path.clone()));
            } else if path.join(MATCH_SETTINGS).exists() {
                sources.push(Self(path.join("games.jsonl")));
            } else {
                let entries =
                    path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
                let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
                files
                    .retain(|file| Format::named(&extension(file)).is_some() || is_self_play(file));
                let endings: Vec<_> =
                    Format::ALL.iter().flat_map(|format| format.extensions()).copied().collect();
                ensure!(
                    !files.is_empty(),
                    "{} has no file that ends in .{}",
                    path.display(),
                    endings.join(", .")
                );
                files.sort();
                sources.extend(files.into_iter().map(Self));
            }
        }
        Ok(sources)
    }

    /// The files behind some sources. A match's games are of no use without its settings.
    pub(crate) fn inputs(sources: &[Self]) -> Inputs {
        sources.iter().fold(Inputs::default(), |inputs, Self(path)| {
            let inputs = inputs.with(path);
            if extension(path) == "jsonl" {
                inputs.with(path.with_file_name(MATCH_SETTINGS))
            } else {
                inputs
            }
        })
    }

    fn is_stdin(&self) -> bool {
        self.0 == Path::new("-")
    }

    fn literal(&self) -> Option<&str> {
        self.0.to_str().filter(|text| {
            (text.contains(' ') || *text == "startpos")
                && positions::recognises(text)
                && !self.0.exists()
        })
    }

    /// Whether it can be read twice.
    pub(crate) fn is_regular_file(&self) -> bool {
        !self.is_stdin() && self.0.is_file()
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Read + Send>> {
        if self.is_stdin() {
            if std::io::stdin().is_terminal() {
                warn_user!("Reading standard input. End it with Ctrl-D.");
            }
            return Ok(Box::new(std::io::stdin()));
        }
        if let Some(text) = self.literal() {
            return Ok(Box::new(std::io::Cursor::new(text.to_owned())));
        }
        Ok(Box::new(File::open(&self.0).with_context(|| format!("cannot read {self}"))?))
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_stdin() {
            f.write_str("standard input")
        } else if self.literal().is_some() {
            f.write_str("the position given")
        } else {
            self.0.display().fmt(f)
        }
    }
}

/// Checkpoints end in `.bin` too.
fn is_self_play(path: &Path) -> bool {
    let mut start = [0; 8];
    extension(path) == "bin"
        && path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && taishi_train::Reader::recognises(&start)
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
