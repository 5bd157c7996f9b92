//! The bytes of a self-play file. All numbers are little-endian, and a *word* is four bytes.
//!
//! | Bytes | Field of a block |
//! |---|---|
//! | 2, 2 | The words of text and plies together, and the complement of that number |
//! | 8, 4 | The run's seed, and the game's number |
//! | 1, 1 | The winner, and the words of text |
//! | 4 a word | The text, padded with spaces: a game's start position, or a run's settings |
//! | 4 a ply | The move, and the mover's score |
//! | 4 | The CRC-32 of all the above |

use taishi_core::{Color, Move, Position};

use super::game::{GameId, PlayedGame, Run};

/// The bytes that every self-play file starts with.
pub(crate) const MAGIC: &[u8; 8] = b"TAISHISP";
/// The version that is written. Version 2 added start positions, and version 3 the settings of each run.
pub(super) const VERSION: u32 = 3;
/// The most plies that a game in the file may have.
pub const MAX_PLIES: usize = 1024;

pub(super) const FILE_HEADER_BYTES: usize = 12;
/// The size of the fields before a block's text.
pub(super) const BLOCK_HEADER_BYTES: usize = 18;
const LENGTH_BYTES: usize = 4;
const WORD_BYTES: usize = 4;
const CHECKSUM_BYTES: usize = 4;

/// The winner's byte is the index of a colour, or this for a draw.
const DRAW: u8 = 2;
/// In the winner's byte, this marks a block that holds the settings of a run.
const RUN: u8 = 3;
/// The score that is stored for a move which was chosen at random.
const NO_SCORE: i16 = i16::MIN;

/// The bytes that a new file starts with: its magic number and its version.
pub fn header() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

impl Run {
    /// The block that stores these settings, which goes before the run's first game.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(GameId { seed: self.seed, number: 0 }, RUN, &self.settings, &[])
    }
}

impl PlayedGame {
    /// The block that stores this game, ready to be appended to a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let sfen =
            if self.start == Position::start() { String::new() } else { self.start.to_string() };
        let winner = self.winner.map_or(DRAW, |winner| winner.index() as u8);
        encode(self.id, winner, &sfen, &self.moves)
    }
}

fn encode(id: GameId, winner: u8, text: &str, plies: &[(Move, Option<i16>)]) -> Vec<u8> {
    let text_words = text.len().div_ceil(WORD_BYTES);
    let words = (text_words + plies.len()) as u16;
    let mut bytes = Vec::new();
    // The length is stored twice, so that a damaged length cannot be mistaken for a truncated file.
    bytes.extend(words.to_le_bytes());
    bytes.extend((!words).to_le_bytes());
    bytes.extend(id.seed.to_le_bytes());
    bytes.extend(id.number.to_le_bytes());
    bytes.extend([winner, text_words as u8]);
    bytes.extend(format!("{text:width$}", width = WORD_BYTES * text_words).bytes());
    for &(mv, score) in plies {
        bytes.extend(mv.to_bits().to_le_bytes());
        bytes.extend(score.unwrap_or(NO_SCORE).to_le_bytes());
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// How many bytes of a block follow its header, or `None` if the header's length is damaged.
pub(super) fn bytes_after_header(header: &[u8]) -> Option<usize> {
    let words = u16::from_le_bytes([header[0], header[1]]);
    let complement = u16::from_le_bytes([header[2], header[3]]);
    if complement != !words || usize::from(words) > MAX_PLIES {
        return None;
    }
    Some(WORD_BYTES * usize::from(words) + CHECKSUM_BYTES)
}

/// What one block of the file holds.
pub(super) enum Block {
    Game(Box<PlayedGame>),
    Run(Run),
}

impl Block {
    /// Decodes a whole block, and gives its checksum too. It gives `None` if the block is damaged.
    pub(super) fn decode(bytes: &[u8]) -> Option<(Self, u32)> {
        let (body, &checksum) = bytes.split_last_chunk()?;
        let checksum = u32::from_le_bytes(checksum);
        if crc32fast::hash(body) != checksum {
            return None;
        }
        let (&seed, rest) = body.get(LENGTH_BYTES..)?.split_first_chunk()?;
        let (&number, rest) = rest.split_first_chunk()?;
        let (&[winner, text_words], rest) = rest.split_first_chunk()?;
        let (text, plies) = rest.split_at_checked(WORD_BYTES * usize::from(text_words))?;
        let seed = u64::from_le_bytes(seed);
        let text = str::from_utf8(text).ok()?.trim_end();
        if winner == RUN {
            return Some((Self::Run(Run { seed, settings: text.into() }), checksum));
        }
        let (plies, _) = plies.as_chunks();
        let game = PlayedGame {
            id: GameId { seed, number: u32::from_le_bytes(number) },
            start: if text.is_empty() { Position::start() } else { text.parse().ok()? },
            winner: Color::ALL.get(usize::from(winner)).copied(),
            moves: plies.iter().copied().map(decode_ply).collect::<Option<_>>()?,
        };
        Some((Self::Game(Box::new(game)), checksum))
    }
}

fn decode_ply(bytes: [u8; WORD_BYTES]) -> Option<(Move, Option<i16>)> {
    let mv = Move::from_bits(u16::from_le_bytes([bytes[0], bytes[1]]))?;
    let score = i16::from_le_bytes([bytes[2], bytes[3]]);
    Some((mv, (score != NO_SCORE).then_some(score)))
}
