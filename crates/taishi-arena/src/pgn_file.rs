//! A match's `games.pgn`. The file is a copy of the games for people and other programs, and so is
//! rebuilt when the match is resumed. But if a user has edited the file, it is only appended to, so
//! that the edits are kept.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;
use taishi_output::replace;

use crate::error::{Error, OrCannot, Result};

const NAME: &str = taishi_record::MATCH_PGN;
/// The file that holds the checksum of `games.pgn` as the match left it.
const CHECKSUM_NAME: &str = ".games.pgn.crc32";

/// Gives the text of each of the match's games to a visitor.
pub(crate) type Games<'a> = &'a dyn Fn(&mut dyn FnMut(&str) -> Result<()>) -> Result<()>;

pub(crate) struct PgnFile {
    path: PathBuf,
    /// The checksum of all that the match has written. It is `None` for a file that someone has
    /// changed.
    checksum: Option<Hasher>,
}

impl PgnFile {
    pub(crate) fn open(folder: &Path, games: Games<'_>) -> Result<Self> {
        let path = folder.join(NAME);
        let was_edited = path.exists() && !has_its_checksum(&path)? && !is_start_of(&path, games)?;
        if was_edited {
            // A file that cannot be added to is refused now, before any game is played.
            gap_after(&mut File::open(&path)?)?;
            return Ok(Self { path, checksum: None });
        }
        let mut checksum = Hasher::new();
        replace(&path, |file| {
            games(&mut |text| {
                checksum.update(text.as_bytes());
                Ok(file.write_all(text.as_bytes())?)
            })
        })?;
        let file = Self { path, checksum: Some(checksum) };
        file.save_checksum()?;
        Ok(file)
    }

    pub(crate) const fn is_edited(&self) -> bool {
        self.checksum.is_none()
    }

    /// The file is opened for each game, since an editor or a review may have replaced it.
    pub(crate) fn append(&mut self, text: &str) -> Result<()> {
        let mut file = File::options().read(true).append(true).create(true).open(&self.path)?;
        let gap = gap_after(&mut file)?;
        file.write_all([gap, text].concat().as_bytes())?;
        if let Some(checksum) = &mut self.checksum {
            checksum.update(text.as_bytes());
        }
        self.save_checksum()
    }

    fn save_checksum(&self) -> Result<()> {
        let Some(checksum) = self.checksum.clone() else { return Ok(()) };
        let path = self.path.with_file_name(CHECKSUM_NAME);
        fs::write(&path, checksum.finalize().to_string()).or_cannot("write", &path)
    }
}

/// What must be written between the file's end and another game.
fn gap_after(file: &mut File) -> Result<&'static str> {
    let mut ending = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(2)))?;
    file.read_to_end(&mut ending)?;
    // UTF-16 writes each ASCII character with a zero byte.
    if ending.contains(&0) {
        return Err(Error::Invalid(format!(
            "{NAME} has been saved as UTF-16. Save it as UTF-8, or move it"
        )));
    }
    Ok(if ending.is_empty() || ending == b"\n\n" { "" } else { "\n\n" })
}

fn open_to_read(path: &Path) -> Result<BufReader<File>> {
    File::open(path).map(BufReader::new).or_cannot("read", path)
}

/// Whether the file is just as the match left it.
fn has_its_checksum(path: &Path) -> Result<bool> {
    let Ok(noted) = fs::read_to_string(path.with_file_name(CHECKSUM_NAME)) else {
        return Ok(false);
    };
    let mut file = open_to_read(path)?;
    let mut checksum = Hasher::new();
    loop {
        let bytes = file.fill_buf()?;
        if bytes.is_empty() {
            break;
        }
        checksum.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(checksum.finalize().to_string() == noted)
}

/// Whether the file's text is a prefix of the games' text, as it may be after a crash.
fn is_start_of(path: &Path, games: Games<'_>) -> Result<bool> {
    let mut file = open_to_read(path)?;
    let mut agrees = true;
    games(&mut |text| {
        let mut stored = Vec::new();
        io::copy(&mut file.by_ref().take(text.len() as u64), &mut stored)?;
        agrees &= text.as_bytes().starts_with(&stored);
        Ok(())
    })?;
    Ok(agrees && file.fill_buf()?.is_empty())
}
