//! The self-play file: a header, then whole games at four bytes a position. See `docs/internals/formats.md`.

use std::io::{self, BufReader, Read, Seek};

use taishi_core::{Color, Move, Position, Rules};

use crate::{Ending, Evaluation, Ply, Record};

pub(crate) const MAGIC: &[u8; 8] = b"TAISHISP";
/// Version 2 added start positions, and version 3 the settings of each run.
const VERSION: u32 = 3;
const FILE_HEADER: usize = 12;
const BLOCK_HEADER: usize = 18;
const CHECKSUM: usize = 4;
/// In the place of a game's winner, this marks the settings of a run.
const RUN: u8 = 3;
/// No game is longer.
pub const MAX_PLIES: usize = 1024;

/// What makes a game the one it is: the run's seed, and its number in that run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameId {
    pub seed: u64,
    pub number: u32,
}

/// A game of self-play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    pub id: GameId,
    pub start: Position,
    /// None for a draw.
    pub winner: Option<Color>,
    /// Each move, with the mover's score if it was searched and not chosen at random.
    pub moves: Vec<(Move, Option<i16>)>,
}

/// The settings that the games of one seed are played with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub seed: u64,
    /// A line of `NAME: VALUE` for each.
    pub settings: String,
}

/// How a file starts.
pub fn header() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

fn block(id: GameId, winner: u8, text: &str, plies: &[(Move, Option<i16>)]) -> Vec<u8> {
    let text_words = text.len().div_ceil(4);
    let words = (text_words + plies.len()) as u16;
    let mut bytes = Vec::new();
    // The length is stored twice, so that a damaged one cannot pass for a file cut short.
    bytes.extend([words, !words].iter().flat_map(|field| field.to_le_bytes()));
    bytes.extend(id.seed.to_le_bytes());
    bytes.extend(id.number.to_le_bytes());
    bytes.extend([winner, text_words as u8]);
    bytes.extend(format!("{text:0$}", 4 * text_words).bytes());
    for &(mv, score) in plies {
        bytes.extend(mv.to_bits().to_le_bytes());
        bytes.extend(score.unwrap_or(i16::MIN).to_le_bytes());
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

impl Run {
    /// The setting that names the preset.
    pub const PRESET: &str = "the preset";

    pub fn to_bytes(&self) -> Vec<u8> {
        block(GameId { seed: self.seed, number: 0 }, RUN, &self.settings, &[])
    }

    fn rules(&self) -> Option<Rules> {
        let mut settings = self.settings.lines().filter_map(|line| line.split_once(": "));
        settings.find(|&(name, _)| name == Self::PRESET)?.1.parse().ok()
    }
}

impl PlayedGame {
    /// The position before each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let step = |position: &mut Position, &(mv, _): &(Move, _)| {
            Some(std::mem::replace(position, position.after_unchecked(mv)))
        };
        self.moves.iter().scan(self.start, step)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let sfen = (self.start != Position::start()).then(|| self.start.to_string());
        let winner = self.winner.map_or(2, Color::index) as u8;
        block(self.id, winner, &sfen.unwrap_or_default(), &self.moves)
    }

    fn is_legal(&self) -> bool {
        let mut plies = self.positions().zip(&self.moves);
        plies.all(|(position, &(mv, _))| position.is_legal(mv, Rules::Standard))
    }

    fn to_record(&self, round: usize, rules: Rules) -> Record {
        let ply =
            |&(mv, value): &(Move, Option<i16>)| Ply { score: value.map(score), ..Ply::new(mv) };
        let mut record = Record {
            tags: vec![
                ("Event".into(), "Taishi self-play".into()),
                ("Round".into(), round.to_string()),
            ],
            plies: self.moves.iter().map(ply).collect(),
            ..Record::new(self.start)
        };
        record.set_rules(rules);
        // The file keeps the winner, and not the reason.
        let by_rule = record.game(rules).outcome().filter(|outcome| outcome.winner == self.winner);
        let adjudicated = Ending { winner: self.winner, reason: "adjudication".into() };
        record.ending = Some(by_rule.map_or(adjudicated, Ending::from));
        record
    }
}

fn score(value: i16) -> Evaluation {
    Evaluation { centipawns: taishi_core::Score::from_value(value.into()).to_xboard(), depth: 0 }
}

enum Block {
    Game(Box<PlayedGame>),
    Run(Run),
}

impl Block {
    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (body, checksum) = bytes.split_last_chunk()?;
        (crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some(())?;
        let (seed, rest) = body.get(4..)?.split_first_chunk()?;
        let (number, rest) = rest.split_first_chunk()?;
        let (&[winner, text_words], rest) = rest.split_first_chunk()?;
        let (text, plies) = rest.split_at_checked(4 * usize::from(text_words))?;
        let (seed, text) = (u64::from_le_bytes(*seed), str::from_utf8(text).ok()?.trim_end());
        if winner == RUN {
            return Some(Self::Run(Run { seed, settings: text.into() }));
        }
        let ply = |&[a, b, c, d]: &[u8; 4]| {
            let score = Some(i16::from_le_bytes([c, d])).filter(|&score| score != i16::MIN);
            Some((Move::from_bits(u16::from_le_bytes([a, b]))?, score))
        };
        Some(Self::Game(Box::new(PlayedGame {
            id: GameId { seed, number: u32::from_le_bytes(*number) },
            start: if text.is_empty() { Position::start() } else { text.parse().ok()? },
            winner: Color::ALL.get(usize::from(winner)).copied(),
            moves: plies.as_chunks().0.iter().map(ply).collect::<Option<_>>()?,
        })))
    }
}

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

/// Reads a file of self-play games, one at a time.
pub struct Reader<R> {
    input: R,
    is_cut_short: bool,
    offset: u64,
    checksum: u32,
    runs: Vec<Run>,
}

impl<R: Read + Seek> Reader<BufReader<R>> {
    /// Goes to an earlier or later [`offset`](Self::offset).
    pub fn seek(&mut self, offset: u64) -> io::Result<()> {
        let distance = offset as i64 - std::mem::replace(&mut self.offset, offset) as i64;
        self.input.seek_relative(distance)
    }
}

impl<R: Read> Reader<R> {
    /// A file that ends within its header has no games.
    pub fn new(input: R) -> io::Result<Self> {
        let mut reader =
            Self { input, is_cut_short: false, offset: 0, checksum: 0, runs: Vec::new() };
        let mut start = Vec::new();
        reader.fill(&mut start, FILE_HEADER)?;
        match start.strip_prefix(MAGIC).map(|rest| rest.try_into().map(u32::from_le_bytes)) {
            Some(Ok(1..=VERSION)) => reader.offset = FILE_HEADER as u64,
            Some(Ok(version)) => {
                return Err(invalid(format!(
                    "it has format version {version}, and this Taishi reads none above {VERSION}"
                )));
            }
            Some(Err(_)) => {}
            None if MAGIC.starts_with(&start) => {}
            None => return Err(invalid("it is not a file of Taishi's self-play games")),
        }
        Ok(reader)
    }

    /// How much has been read whole.
    pub const fn offset(&self) -> u64 {
        self.offset
    }

    /// That of the last game read.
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

    /// The next game. A last one that a crash cut short counts as the end of the file.
    pub fn next_game(&mut self) -> io::Result<Option<PlayedGame>> {
        loop {
            match self.next_block()? {
                Some(Block::Run(run)) => self.runs.push(run),
                Some(Block::Game(game)) => return Ok(Some(*game)),
                None => return Ok(None),
            }
        }
    }

    /// As `next_game`, but it makes sure that the moves can be played, which takes longer.
    pub fn next_legal_game(&mut self) -> io::Result<Option<PlayedGame>> {
        let (offset, game) = (self.offset, self.next_game()?);
        if game.as_ref().is_none_or(PlayedGame::is_legal) {
            return Ok(game);
        }
        Err(invalid(format!("the game at byte {offset} has an illegal move")))
    }

    /// The next game as a record, with this number for its round.
    pub(crate) fn next_record(&mut self, round: usize) -> io::Result<Option<Record>> {
        let game = self.next_legal_game()?;
        let rules = |game: &PlayedGame| self.run(game.id.seed).and_then(Run::rules);
        Ok(game.map(|game| game.to_record(round, rules(&game).unwrap_or_default())))
    }

    fn next_block(&mut self) -> io::Result<Option<Block>> {
        let mut bytes = Vec::with_capacity(2048);
        if !self.fill(&mut bytes, BLOCK_HEADER)? {
            return Ok(None);
        }
        let words = usize::from(u16::from_le_bytes([bytes[0], bytes[1]]));
        if [!bytes[0], !bytes[1]] != bytes[2..4] || words > MAX_PLIES {
            return Err(self.damaged());
        }
        if !self.fill(&mut bytes, 4 * words + CHECKSUM)? {
            return Ok(None);
        }
        let block = Block::from_bytes(&bytes).ok_or_else(|| self.damaged())?;
        self.checksum = bytes.last_chunk().copied().map_or(0, u32::from_le_bytes);
        self.offset += bytes.len() as u64;
        Ok(Some(block))
    }

    /// Appends `count` bytes, and says whether the file had that many.
    fn fill(&mut self, bytes: &mut Vec<u8>, count: usize) -> io::Result<bool> {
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
