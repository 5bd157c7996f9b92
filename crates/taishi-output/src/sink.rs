//! Writing results without ever leaving half a file, or a hidden one.

use std::fmt;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::destination::rewound;
use crate::error::{Error, OrCannot, Result};
use crate::file::would_change;
use crate::{Destination, Inputs};

/// Why a result must not take the place of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// Some of the input could not be read.
    Failure,
    /// No game or position was found, or none was selected.
    Nothing,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Failure => "some of the input failed",
            Self::Nothing => "there is nothing to write",
        })
    }
}

/// Where a result goes. A stream gets each piece at once, and a file gets nothing until [`finish`](Self::finish).
pub enum Sink {
    /// The program's standard output.
    Stdout,
    /// A device, a pipe, or a file that the shell has opened. None of them may be replaced.
    Stream(File),
    /// An ordinary file, which need not exist yet.
    File {
        /// The name as the user gave it, for messages.
        path: PathBuf,
        /// The file as it was when the work began.
        destination: Destination,
        /// The result so far, in an anonymous temporary file, which vanishes however the program
        /// ends.
        spool: BufWriter<File>,
    },
}

/// Whether a name stands for something that is open already, as `/dev/stderr` and `/dev/fd/3` do.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}

/// Whether a name is `-`, or is that of the very file to which the shell has sent standard output.
fn is_stdout(path: &Path) -> bool {
    if path == Path::new("-") {
        return true;
    }
    // Opening a pipe could block, so anything but an ordinary file is ruled out first.
    if !path.is_file() {
        return false;
    }
    match (Handle::from_path(path), Handle::stdout()) {
        (Ok(file), Ok(stdout)) => file == stdout,
        _ => false,
    }
}

/// One of several files among which a result is divided.
pub(crate) struct Part {
    pub(crate) path: PathBuf,
    /// How many bytes of the result this part gets.
    pub(crate) length: u64,
}

impl Sink {
    /// Opens an output, and fails if it is one of the inputs or cannot be written. With no path, or
    /// with `-`, it is standard output.
    pub fn new(path: Option<&Path>, inputs: &Inputs) -> Result<Self> {
        match path {
            Some(path) if !is_stdout(path) => Self::at_path(path, inputs),
            _ => Self::stdout(inputs),
        }
    }

    fn stdout(inputs: &Inputs) -> Result<Self> {
        if let Ok(stdout) = Handle::stdout()
            && let Some(input) = inputs.find_open(&stdout)
        {
            return Err(Error::StdoutIsInput { input: input.to_owned() });
        }
        Ok(Self::Stdout)
    }

    fn at_path(path: &Path, inputs: &Inputs) -> Result<Self> {
        inputs.protect_from(path)?;
        if is_descriptor(path) || (path.exists() && !path.is_file()) {
            return File::options()
                .append(true)
                .open(path)
                .map(Self::Stream)
                .or_cannot("write", path);
        }
        let destination = Destination::new(path)?;
        Ok(Self::File { path: path.to_owned(), spool: destination.spool()?, destination })
    }

    /// The file that the result is for, or `None` if it goes to a stream.
    pub fn path(&self) -> Option<&Path> {
        if let Self::File { path, .. } = self { Some(path) } else { None }
    }

    /// Adds bytes to the end of the result.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        match self {
            Self::Stdout => {
                let mut stdout = std::io::stdout().lock();
                let written = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
                written
                    .map_err(|cause| Error::Stream { action: "write to standard output", cause })?;
            }
            Self::Stream(file) => {
                file.write_all(bytes.as_ref())
                    .map_err(|cause| Error::Stream { action: "write the output", cause })?;
            }
            Self::File { path, spool, .. } => {
                spool.write_all(bytes.as_ref()).or_cannot("write", path)?;
            }
        }
        Ok(())
    }

    /// Puts the file in place. A result with a `shortfall` may make a new file, but is refused if
    /// it would change an existing file.
    pub fn finish(self, shortfall: Option<Shortfall>) -> Result<()> {
        let Self::File { path, mut destination, spool } = self else { return Ok(()) };
        let mut spool = rewound(spool).or_cannot("write", &path)?;
        if let Some(shortfall) = shortfall {
            if would_change(&path, &spool) {
                return Err(Error::Incomplete { path, shortfall });
            }
            spool.rewind()?;
        }
        destination.save_from(spool)
    }

    /// Divides the result among several files, in order. If one of the files exists with other
    /// contents, nothing is written.
    pub(crate) fn finish_in_parts(self, parts: &[Part]) -> Result<()> {
        let Self::File { path, spool, .. } = self else { return Ok(()) };
        let mut spool = rewound(spool).or_cannot("write", &path)?;
        // Every part is checked before any is written.
        let mut destinations = Vec::new();
        let mut start = 0;
        for part in parts {
            destinations.push(Destination::new(&part.path)?);
            spool.seek(std::io::SeekFrom::Start(start))?;
            if would_change(&part.path, (&spool).take(part.length)) {
                return Err(Error::NumberedFileExists(part.path.clone()));
            }
            start += part.length;
        }
        spool.rewind()?;
        for (mut destination, part) in destinations.into_iter().zip(parts) {
            destination.save_from((&spool).take(part.length))?;
        }
        Ok(())
    }
}
