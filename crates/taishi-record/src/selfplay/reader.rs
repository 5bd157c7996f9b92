//! Reading a self-play file block by block, even one that a crash has cut short.

use std::io::{self, BufReader, Read, Seek};

use super::block::{self, BLOCK_HEADER_BYTES, Block, FILE_HEADER_BYTES, MAGIC, VERSION};
use super::game::{PlayedGame, Run};
use crate::Record;

/// Room for the block of a game of some 500 plies, so that its buffer seldom has to grow.
const USUAL_BLOCK_BYTES: usize = 2048;

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

/// Reads a file of self-play games, one at a time.
pub struct Reader<R> {
    input: R,
    is_cut_short: bool,
    offset: u64,
    checksum: u32,
    /// The settings of the runs that have been read so far.
    runs: Vec<Run>,
}

impl<R: Read + Seek> Reader<BufReader<R>> {
    /// Goes to an earlier or later [`offset`](Self::offset).
    pub fn seek(&mut self, offset: u64) -> io::Result<()> {
        let distance = offset as i64 - self.offset as i64;
        self.offset = offset;
        self.input.seek_relative(distance)
    }
}

impl<R: Read> Reader<R> {
    /// Reads and checks the file's header. A file that ends within its header has no games, and is no error.
    pub fn new(input: R) -> io::Result<Self> {
        let mut reader =
            Self { input, is_cut_short: false, offset: 0, checksum: 0, runs: Vec::new() };
        let mut start = Vec::new();
        let is_whole = reader.read_into(&mut start, FILE_HEADER_BYTES)?;
        let (magic, version) = start.split_at(start.len().min(MAGIC.len()));
        if !MAGIC.starts_with(magic) {
            return Err(invalid("it is not a file of Taishi's self-play games"));
        }
        if is_whole {
            let version = u32::from_le_bytes([version[0], version[1], version[2], version[3]]);
            if !(1..=VERSION).contains(&version) {
                return Err(invalid(format!(
                    "it has format version {version}, and this Taishi reads none above {VERSION}"
                )));
            }
            reader.offset = FILE_HEADER_BYTES as u64;
        }
        Ok(reader)
    }

    /// Where the next block starts, in bytes from the start of the file.
    pub const fn offset(&self) -> u64 {
        self.offset
    }

    /// The checksum of the last game that was read.
    pub const fn checksum(&self) -> u32 {
        self.checksum
    }

    /// The run with this seed, if its settings have been read.
    pub fn run(&self, seed: u64) -> Option<&Run> {
        self.runs.iter().find(|run| run.seed == seed)
    }

    /// Whether the file has ended within a game, as it does after a crash or while it is written.
    pub const fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The next game. A last game that a crash has truncated counts as the end of the file.
    pub fn next_game(&mut self) -> io::Result<Option<PlayedGame>> {
        loop {
            match self.next_block()? {
                Some(Block::Run(run)) => self.runs.push(run),
                Some(Block::Game(game)) => return Ok(Some(*game)),
                None => return Ok(None),
            }
        }
    }

    /// Reads the next game like `next_game`, and also checks that its moves are legal, which takes
    /// longer.
    pub fn next_legal_game(&mut self) -> io::Result<Option<PlayedGame>> {
        let offset = self.offset;
        let game = self.next_game()?;
        if game.as_ref().is_none_or(PlayedGame::is_legal) {
            return Ok(game);
        }
        Err(invalid(format!("the game at byte {offset} has an illegal move")))
    }

    /// The next game as a record, with this number for its round.
    pub(crate) fn next_record(&mut self, round: usize) -> io::Result<Option<Record>> {
        let Some(game) = self.next_legal_game()? else { return Ok(None) };
        let rules = self.run(game.id.seed).and_then(Run::rules).unwrap_or_default();
        Ok(Some(game.to_record(round, rules)))
    }

    fn next_block(&mut self) -> io::Result<Option<Block>> {
        let mut bytes = Vec::with_capacity(USUAL_BLOCK_BYTES);
        if !self.read_into(&mut bytes, BLOCK_HEADER_BYTES)? {
            return Ok(None);
        }
        let remaining = block::bytes_after_header(&bytes).ok_or_else(|| self.damaged())?;
        if !self.read_into(&mut bytes, remaining)? {
            return Ok(None);
        }
        let (block, checksum) = Block::decode(&bytes).ok_or_else(|| self.damaged())?;
        self.checksum = checksum;
        self.offset += bytes.len() as u64;
        Ok(Some(block))
    }

    /// Appends `count` bytes, and says whether the file had that many.
    fn read_into(&mut self, bytes: &mut Vec<u8>, count: usize) -> io::Result<bool> {
        let read = self.input.by_ref().take(count as u64).read_to_end(bytes)?;
        self.is_cut_short |= read < count && !bytes.is_empty();
        Ok(read == count)
    }

    fn damaged(&self) -> io::Error {
        invalid(format!(
            "the game at byte {} is damaged. Cutting the file there keeps the games before it",
            self.offset
        ))
    }
}
