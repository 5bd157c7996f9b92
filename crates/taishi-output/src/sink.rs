//! Writing results without ever leaving half a file, or a hidden one.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use same_file::Handle;

use crate::destination::rewound;
use crate::file::{cannot_write, would_change};
use crate::{Destination, Inputs};

/// Why a result must not take the place of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// Some of the input could not be read.
    Failure,
    /// No game or position was found, or none was chosen.
    Nothing,
}

impl Shortfall {
    pub(crate) fn refusal(self, path: &Path) -> anyhow::Error {
        let cause = match self {
            Self::Failure => "some of the input failed",
            Self::Nothing => "there is nothing to write",
        };
        anyhow::anyhow!("{} is left as it was, because {cause}", path.display())
    }
}

/// Where a result goes.
#[expect(missing_docs)]
pub enum Sink {
    Stdout,
    /// A device, a pipe, or a file that the shell has opened. None of them may be replaced.
    Stream(File),
    /// The result gathers in a file with no name, which vanishes however the program ends.
    File {
        /// As the user gave it.
        path: PathBuf,
        destination: Destination,
        spool: BufWriter<File>,
    },
}

/// Whether a name stands for something that is open already, as `/dev/stderr` and `/dev/fd/3` do.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}

impl Sink {
    /// With no path, or with `-`, it is standard output.
    pub fn new(path: Option<&Path>, inputs: &Inputs) -> Result<Self> {
        let is_stdout = |path: &Path| {
            path == Path::new("-")
                || (path.is_file()
                    && Handle::from_path(path)
                        .is_ok_and(|file| Handle::stdout().is_ok_and(|stdout| stdout == file)))
        };
        let Some(path) = path.filter(|path| !is_stdout(path)) else {
            if let Some(input) = Handle::stdout().ok().and_then(|stdout| inputs.find_open(&stdout))
            {
                bail!(
                    "standard output is also an input ({}). Write to another file",
                    input.display()
                );
            }
            return Ok(Self::Stdout);
        };
        inputs.protect_from(path)?;
        if is_descriptor(path) || (path.exists() && !path.is_file()) {
            return File::options()
                .append(true)
                .open(path)
                .map(Self::Stream)
                .with_context(|| cannot_write(path));
        }
        let destination = Destination::new(path)?;
        Ok(Self::File { path: path.to_owned(), spool: destination.spool()?, destination })
    }

    /// The file that it is for, unless it is a stream.
    pub fn path(&self) -> Option<&Path> {
        if let Self::File { path, .. } = self { Some(path) } else { None }
    }

    /// Adds to the result.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        match self {
            Self::Stdout => {
                let mut stdout = std::io::stdout().lock();
                let written = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
                written.context("cannot write to standard output")?;
            }
            Self::Stream(file) => {
                file.write_all(bytes.as_ref()).context("cannot write the output")?;
            }
            Self::File { path, spool, .. } => {
                spool.write_all(bytes.as_ref()).with_context(|| cannot_write(path))?;
            }
        }
        Ok(())
    }

    /// Puts the file in place.
    pub fn finish(self, shortfall: Option<Shortfall>) -> Result<()> {
        let Self::File { path, mut destination, spool } = self else { return Ok(()) };
        let mut spool = rewound(spool).with_context(|| cannot_write(&path))?;
        if let Some(shortfall) = shortfall {
            if would_change(&path, &spool) {
                return Err(shortfall.refusal(&path));
            }
            spool.rewind()?;
        }
        destination.save_from(spool)
    }

    /// Puts what was written in several files, each with its length. None is written if one exists with other
    /// contents, and the `objection` to that one is then the error.
    pub(crate) fn finish_in_parts(
        self,
        parts: &[(PathBuf, u64)],
        objection: impl Fn(&Path) -> anyhow::Error,
    ) -> Result<()> {
        let Self::File { path, spool, .. } = self else { return Ok(()) };
        let mut spool = rewound(spool).with_context(|| cannot_write(&path))?;
        let mut destinations = Vec::new();
        let mut start = 0;
        for (path, length) in parts {
            destinations.push((Destination::new(path)?, *length));
            spool.seek(std::io::SeekFrom::Start(start))?;
            if would_change(path, (&spool).take(*length)) {
                return Err(objection(path));
            }
            start += length;
        }
        spool.rewind()?;
        destinations
            .into_iter()
            .try_for_each(|(mut part, length)| part.save_from((&spool).take(length)))
    }
}
