//! Writing KIF as front-ends expect it: one game a file, in Shift_JIS if the name ends in `.kif`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use taishi_record::kif::{self, Charset};
use taishi_record::{Record, text};

use crate::files::{Failures, Sink, extension};
use crate::output::warn_user;

pub(crate) struct KifOutput<'a> {
    path: Option<&'a Path>,
    /// The first game waits, since its file's name depends on whether a second comes.
    first: Option<Record>,
    games: usize,
}

impl<'a> KifOutput<'a> {
    pub(crate) fn new(path: Option<&'a Path>) -> Self {
        Self { path: path.filter(|path| *path != Path::new("-")), first: None, games: 0 }
    }

    pub(crate) fn add(&mut self, record: Record) -> Result<()> {
        self.games += 1;
        let Some(path) = self.path else { return write(None, &record, &Failures::default()) };
        if self.games == 1 {
            self.first = Some(record);
            return Ok(());
        }
        if let Some(first) = self.first.take() {
            warn_user!(
                "note: a KIF file holds one game, so they go to {} and so on",
                numbered(path, 1).display()
            );
            write(Some(&numbered(path, 1)), &first, &Failures::default())?;
        }
        write(Some(&numbered(path, self.games)), &record, &Failures::default())
    }

    pub(crate) fn finish(self, failures: &Failures) -> Result<()> {
        self.first.map_or(Ok(()), |only| write(self.path, &only, failures))
    }
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!(
        "-{number}.{}",
        path.extension().map_or("kifu".into(), |extension| extension.to_string_lossy())
    ));
    path.with_file_name(name)
}

fn write(path: Option<&Path>, record: &Record, failures: &Failures) -> Result<()> {
    let legacy = path.filter(|path| extension(path) == "kif").and_then(|path| {
        let bytes =
            text::to_shift_jis(&kif::write(record, Charset::ShiftJis).replace('\n', "\r\n"));
        if bytes.is_none() {
            warn_user!(
                "note: Shift_JIS cannot hold all of this game's text, so {} is in UTF-8",
                path.display()
            );
        }
        bytes
    });
    let mut sink = Sink::new(path)?;
    sink.write(legacy.unwrap_or_else(|| kif::write(record, Charset::Utf8).into_bytes()))?;
    sink.finish(failures)
}
