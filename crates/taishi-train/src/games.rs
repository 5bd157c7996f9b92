//! The self-play file: a header, then whole games at four bytes a position. See `docs/formats.md`.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use taishi_core::{Color, Move, Position, Rules};

use crate::Error;
use crate::error::InFile;

const MAGIC: &[u8; 8] = b"TAISHISP";
const FROM_THE_START: u32 = 1;
/// The version in which a game may have a start position.
const FROM_ANYWHERE: u32 = 2;
const FILE_HEADER: usize = 12;
const GAME_HEADER: usize = 18;
const CHECKSUM: usize = 4;
pub(crate) const MAX_PLIES: usize = 1024;

/// What makes a game the one it is: the run's seed, and its number in that run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GameId {
    pub(crate) seed: u64,
    pub(crate) number: u32,
}

impl GameId {
    pub(crate) fn rng(self) -> fastrand::Rng {
        let run = fastrand::Rng::with_seed(self.seed).u64(..);
        fastrand::Rng::with_seed(run ^ u64::from(self.number).wrapping_mul(0x9e37_79b9_7f4a_7c15))
            .fork()
    }
}

/// A game of self-play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayedGame {
    pub(crate) id: GameId,
    /// Where it starts.
    pub start: Position,
    /// None for a draw.
    pub winner: Option<Color>,
    /// Each move, with the mover's score if it was searched and not chosen at random.
    pub moves: Vec<(Move, Option<i16>)>,
}

impl PlayedGame {
    /// The position before each move.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        let step = |position: &mut Position, &(mv, _): &(Move, _)| {
            Some(std::mem::replace(position, position.after(mv)))
        };
        self.moves.iter().scan(self.start, step)
    }

    fn is_legal(&self) -> bool {
        let mut plies = self.positions().zip(&self.moves);
        plies.all(|(position, &(mv, _))| position.is_legal(mv, Rules::Standard))
    }

    fn to_bytes(&self) -> Vec<u8> {
        let sfen =
            if self.start == Position::start() { String::new() } else { self.start.to_string() };
        let sfen_words = sfen.len().div_ceil(4);
        let words = (sfen_words + self.moves.len()) as u16;
        let mut bytes = Vec::new();
        // The length is stored twice, so that a damaged one cannot pass for a file cut short.
        bytes.extend([words, !words].iter().flat_map(|field| field.to_le_bytes()));
        bytes.extend(self.id.seed.to_le_bytes());
        bytes.extend(self.id.number.to_le_bytes());
        bytes.extend([self.winner.map_or(2, Color::index) as u8, sfen_words as u8]);
        bytes.extend(format!("{sfen:0$}", 4 * sfen_words).bytes());
        for &(mv, score) in &self.moves {
            bytes.extend(mv.to_bits().to_le_bytes());
            bytes.extend(score.unwrap_or(i16::MIN).to_le_bytes());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (body, checksum) = bytes.split_last_chunk()?;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return None;
        }
        let (seed, rest) = body.get(4..)?.split_first_chunk()?;
        let (number, rest) = rest.split_first_chunk()?;
        let (&[winner, sfen_words], rest) = rest.split_first_chunk()?;
        let (sfen, plies) = rest.split_at_checked(4 * usize::from(sfen_words))?;
        let start = if sfen.is_empty() {
            Position::start()
        } else {
            str::from_utf8(sfen).ok()?.parse().ok()?
        };
        let ply = |&[a, b, c, d]: &[u8; 4]| {
            let score = Some(i16::from_le_bytes([c, d])).filter(|&score| score != i16::MIN);
            Some((Move::from_bits(u16::from_le_bytes([a, b]))?, score))
        };
        Some(Self {
            id: GameId { seed: u64::from_le_bytes(*seed), number: u32::from_le_bytes(*number) },
            start,
            winner: Color::ALL.get(usize::from(winner)).copied(),
            moves: plies.as_chunks().0.iter().map(ply).collect::<Option<_>>()?,
        })
    }
}

fn file_header(version: u32) -> Vec<u8> {
    [&MAGIC[..], &version.to_le_bytes()].concat()
}

/// Reads a file of self-play games, one at a time. As an iterator, it ends at its first error.
pub struct Reader<R = BufReader<File>> {
    path: PathBuf,
    file: R,
    is_cut_short: bool,
    has_failed: bool,
    /// Where the next game starts.
    pub(crate) offset: u64,
    /// That of the last game read.
    pub(crate) checksum: u32,
}

impl Reader {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        Self::new(BufReader::new(File::open(path).in_file(path)?), path)
    }

    pub(crate) fn seek(&mut self, offset: u64) -> Result<(), Error> {
        let distance = offset as i64 - std::mem::replace(&mut self.offset, offset) as i64;
        self.file.seek_relative(distance).in_file(&self.path)
    }

    /// Whether a file that starts with these bytes is one of self-play games.
    pub fn recognises(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<PlayedGame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = (!self.has_failed).then(|| self.next_legal_game())?;
        self.has_failed = game.is_err();
        game.transpose()
    }
}

impl<R: Read> Reader<R> {
    /// Errors name the input by `path`.
    pub fn new(file: R, path: &Path) -> Result<Self, Error> {
        let (is_cut_short, has_failed) = (false, false);
        let mut reader =
            Self { path: path.to_owned(), file, is_cut_short, has_failed, offset: 0, checksum: 0 };
        let mut header = Vec::new();
        reader.fill(&mut header, FILE_HEADER)?;
        if [FROM_THE_START, FROM_ANYWHERE].map(file_header).contains(&header) {
            reader.offset = FILE_HEADER as u64;
        } else if let Some(Ok(version)) = header.strip_prefix(MAGIC).map(TryInto::try_into) {
            let version = u32::from_le_bytes(version);
            return Err(Error::in_file(
                path,
                format!(
                    "it has format version {version}, and this Taishi reads none above {FROM_ANYWHERE}"
                ),
            ));
        } else if !file_header(FROM_THE_START).starts_with(&header) {
            return Err(Error::in_file(path, "it is not a file of Taishi's self-play games"));
        }
        Ok(reader)
    }

    /// Appends `count` bytes, and says whether the file had that many.
    fn fill(&mut self, bytes: &mut Vec<u8>, count: usize) -> Result<bool, Error> {
        let read = self.file.by_ref().take(count as u64).read_to_end(bytes).in_file(&self.path)?;
        self.is_cut_short |= read < count && !bytes.is_empty();
        Ok(read == count)
    }

    /// Whether the file has ended within a game, as it does after a crash or while it is written.
    pub const fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The next game. A last one that a crash cut short counts as the end of the file.
    pub(crate) fn next_game(&mut self) -> Result<Option<PlayedGame>, Error> {
        let mut bytes = Vec::with_capacity(2048);
        if !self.fill(&mut bytes, GAME_HEADER)? {
            return Ok(None);
        }
        let words = usize::from(u16::from_le_bytes([bytes[0], bytes[1]]));
        if [!bytes[0], !bytes[1]] != bytes[2..4] || words > MAX_PLIES {
            return Err(self.damaged());
        }
        if !self.fill(&mut bytes, 4 * words + CHECKSUM)? {
            return Ok(None);
        }
        let game = PlayedGame::from_bytes(&bytes).ok_or_else(|| self.damaged())?;
        self.checksum = bytes.last_chunk().copied().map_or(0, u32::from_le_bytes);
        self.offset += bytes.len() as u64;
        Ok(Some(game))
    }

    /// As `next_game`, but it makes sure that the moves can be played, which takes longer.
    pub(crate) fn next_legal_game(&mut self) -> Result<Option<PlayedGame>, Error> {
        let offset = self.offset;
        let game = self.next_game()?;
        if game.as_ref().is_none_or(PlayedGame::is_legal) {
            return Ok(game);
        }
        Err(Error::in_file(&self.path, format!("the game at byte {offset} has an illegal move")))
    }

    fn damaged(&self) -> Error {
        let cause = format!(
            "the game at byte {} is damaged. Cutting the file there keeps the games before it",
            self.offset
        );
        Error::in_file(&self.path, cause)
    }
}

pub(crate) struct Appender {
    path: PathBuf,
    file: File,
}

impl Appender {
    /// Opens or creates a file, shows `existing` its games, and drops a last one cut short.
    pub(crate) fn open(path: &Path, mut existing: impl FnMut(&PlayedGame)) -> Result<Self, Error> {
        let mut file =
            File::options().write(true).create(true).truncate(false).open(path).in_file(path)?;
        // Other systems' locks are mandatory, and would shut out our own readers.
        if cfg!(unix) && matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            return Err(Error::in_file(
                path,
                "another process is writing to it. Give each its own file",
            ));
        }
        let mut reader = Reader::open(path)?;
        while let Some(game) = reader.next_game()? {
            existing(&game);
        }
        file.set_len(reader.offset).and_then(|()| file.seek(SeekFrom::End(0))).in_file(path)?;
        if reader.offset == 0 {
            file.write_all(&file_header(FROM_THE_START)).in_file(path)?;
        }
        Ok(Self { path: path.to_owned(), file })
    }

    /// Raises the file's version, which changes nothing about the games that it has.
    pub(crate) fn allow_start_positions(&mut self) -> Result<(), Error> {
        let file = &mut self.file;
        file.rewind()
            .and_then(|()| file.write_all(&file_header(FROM_ANYWHERE)))
            .in_file(&self.path)?;
        file.seek(SeekFrom::End(0)).map(drop).in_file(&self.path)
    }

    pub(crate) fn append(&mut self, game: &PlayedGame) -> Result<(), Error> {
        self.file.write_all(&game.to_bytes()).in_file(&self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(number: u32) -> PlayedGame {
        let moves = vec![("7g7f".parse().unwrap(), None), ("3c3d".parse().unwrap(), Some(-40))];
        PlayedGame {
            id: GameId { seed: 9, number },
            start: Position::start(),
            winner: Some(Color::White),
            moves,
        }
    }

    fn read_all(path: &Path) -> Result<Vec<PlayedGame>, Error> {
        let mut games = Vec::new();
        Appender::open(path, |game| games.push(game.clone())).map(|_| games)
    }

    #[test]
    fn a_file_cut_anywhere_keeps_its_whole_games_and_takes_more() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let bytes = [file_header(FROM_THE_START), game(0).to_bytes(), game(1).to_bytes()].concat();
        for length in 0..=bytes.len() {
            std::fs::write(&path, &bytes[..length]).unwrap();
            Appender::open(&path, |_| ()).unwrap().append(&game(7)).unwrap();
            let whole = length.saturating_sub(FILE_HEADER) / game(0).to_bytes().len();
            let expected: Vec<_> = (0..whole as u32).chain([7]).map(game).collect();
            assert_eq!(read_all(&path).unwrap(), expected);
        }
    }

    #[test]
    fn a_game_from_another_position_joins_a_file_of_version_1() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let start = "4k4/9/6p2/9/9/9/2P6/9/4K4 b - 31".parse().unwrap();
        let games = [game(0), PlayedGame { start, ..game(1) }];
        Appender::open(&path, |_| ()).unwrap().append(&games[0]).unwrap();
        let mut file = Appender::open(&path, |_| ()).unwrap();
        file.allow_start_positions().and_then(|()| file.append(&games[1])).unwrap();
        drop(file);
        assert_eq!(read_all(&path).unwrap(), games);
        assert!(std::fs::read(&path).unwrap().starts_with(&file_header(FROM_ANYWHERE)));
    }

    #[test]
    fn any_damaged_byte_is_reported_and_the_file_is_left_alone() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let bytes = [file_header(FROM_THE_START), game(0).to_bytes(), game(1).to_bytes()].concat();
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 0x40;
            std::fs::write(&path, &damaged).unwrap();
            assert!(read_all(&path).is_err(), "byte {index}");
            assert_eq!(std::fs::read(&path).unwrap(), damaged);
        }
    }
}
