//! Reading the user's files, and writing results without ever leaving half a file.

use std::fs::File;
use std::io::{BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use taishi_record::{positions, text};

use crate::output::{self, warn_user};

const MAX_FILE_SIZE: u64 = 256 << 20;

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
            } else if path.join("match.json").exists() {
                sources.push(Self(path.join("games.jsonl")));
            } else {
                let entries =
                    path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
                let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
                files.retain(|file| {
                    matches!(
                        extension(file).as_str(),
                        "kif" | "kifu" | "pgn" | "usi" | "sfen" | "jsonl"
                    )
                });
                ensure!(
                    !files.is_empty(),
                    "{} has no .kif, .kifu, .pgn, .usi, .sfen or .jsonl file",
                    path.display()
                );
                files.sort();
                sources.extend(files.into_iter().map(Self));
            }
        }
        Ok(sources)
    }

    pub(crate) fn file(path: &Path) -> Self {
        Self(path.to_owned())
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

    /// The whole text, in whatever encoding it was saved.
    pub(crate) fn read_text(&self) -> Result<String> {
        let too_large =
            || format!("{self} is larger than the limit of {} MiB. Split it", MAX_FILE_SIZE >> 20);
        ensure!(!self.is_regular_file() || self.0.metadata()?.len() <= MAX_FILE_SIZE, too_large());
        let mut bytes = Vec::new();
        self.open()?
            .take(MAX_FILE_SIZE + 1)
            .read_to_end(&mut bytes)
            .with_context(|| format!("cannot read {self}"))?;
        ensure!(bytes.len() as u64 <= MAX_FILE_SIZE, too_large());
        text::decode(&bytes).map_err(|error| anyhow!("{self}, {error}"))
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

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Standard output, or a file that takes its name only once it is complete.
pub(crate) enum Sink {
    Stdout,
    File {
        path: PathBuf,
        partial: BufWriter<tempfile::NamedTempFile>,
    },
    /// A device or a pipe, which must not be replaced.
    Stream(File),
}

impl Sink {
    pub(crate) fn new(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Self::Stdout);
        };
        let create = || -> Result<Self> {
            let existing = path.metadata().ok();
            if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
                return Ok(Self::Stream(File::options().write(true).open(path)?));
            }
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            // Made as any new file is, and not readable by its owner alone.
            let partial = tempfile::Builder::new()
                .prefix(".taishi")
                .make_in(path.parent().context("it has no folder")?, |name| {
                    File::create_new(name)
                })?;
            existing
                .map(|existing| partial.as_file().set_permissions(existing.permissions()))
                .transpose()?;
            Ok(Self::File { path, partial: BufWriter::new(partial) })
        };
        create().with_context(|| format!("cannot write {}", path.display()))
    }

    pub(crate) fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        match self {
            Self::Stdout => output::write(bytes.as_ref()),
            Self::Stream(file) => file.write_all(bytes.as_ref())?,
            Self::File { path, partial } => partial
                .write_all(bytes.as_ref())
                .with_context(|| format!("cannot write {}", path.display()))?,
        }
        Ok(())
    }

    /// Puts the file in place. After a failure it is not complete, so it replaces no other.
    pub(crate) fn finish(self, failures: &Failures) -> Result<()> {
        if let Self::File { path, partial } = self {
            let shown = path.display();
            ensure!(
                failures.0 == 0 || !path.exists(),
                "{shown} is left as it was, because some of the input failed"
            );
            partial
                .into_inner()
                .map_err(std::io::IntoInnerError::into_error)
                .and_then(|file| Ok(file.persist(&path)?))
                .with_context(|| format!("cannot write {shown}"))?;
        }
        Ok(())
    }
}

/// Counts the inputs that failed, so that the rest can go on.
#[derive(Default)]
pub(crate) struct Failures(usize);

impl Failures {
    pub(crate) fn report(&mut self, error: impl std::fmt::Display) {
        warn_user!("error: {error:#}");
        self.0 += 1;
    }

    /// An error if there was any, for the exit status.
    pub(crate) fn verdict(&self) -> Result<()> {
        ensure!(self.0 == 0, AlreadyReported);
        Ok(())
    }
}

/// Makes the program fail without saying more.
#[derive(Debug, thiserror::Error)]
#[error("some of the input failed")]
pub(crate) struct AlreadyReported;
