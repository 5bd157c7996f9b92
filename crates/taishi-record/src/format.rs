//! The list of formats. To add a format, write a module with a [`Codec`], and list it here.

use std::fmt;

use crate::codec::Codec;
use crate::reading::tree::{MAX_MOVES, too_many_moves};
use crate::{Message, Record, kif, library, match_line, pgn, positions};

/// A way of writing games down.
#[derive(Clone, Copy)]
pub struct Format {
    pub(crate) codec: &'static Codec,
}

impl Format {
    /// [KIF](kif), the usual Japanese format. Its shorter relative KI2 is read as KIF.
    pub const KIF: Self = Self { codec: &kif::CODEC };
    /// [PGN](pgn), as XBoard writes it.
    pub const PGN: Self = Self { codec: &pgn::CODEC };
    /// One `position` command a line. SFENs, FENs and EPD are read as USI.
    pub const USI: Self = Self { codec: &positions::USI };
    /// One SFEN a line. Only the last position of each game is written.
    pub const SFEN: Self = Self { codec: &positions::SFEN };
    /// A match's `games.jsonl`, which is only read.
    pub const MATCH: Self = Self { codec: &match_line::CODEC };
    /// The file to which the web board saves all its games, which is only read.
    pub const LIBRARY: Self = Self { codec: &library::CODEC };

    /// Every format, in the order in which they are tried on a line.
    pub const ALL: &[Self] =
        &[Self::LIBRARY, Self::MATCH, Self::PGN, Self::KIF, Self::USI, Self::SFEN];

    /// The format's name in lower case, such as `kif`.
    pub const fn name(self) -> &'static str {
        self.codec.name
    }

    /// The format's file extensions, in lower case and without the dot.
    pub const fn extensions(self) -> &'static [&'static str] {
        self.codec.extensions
    }

    /// The format with this name or file extension, ignoring case.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        Self::ALL.iter().copied().find(|format| format.extensions().contains(&name.as_str()))
    }

    /// The format that this line belongs to, if the line is enough to tell.
    pub fn detect(line: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| (format.codec.recognises)(line.trim()))
    }

    /// The formats that can be [written](Self::write) as well as read.
    pub fn writable() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|format| format.codec.write.is_some())
    }

    /// The names of the writable formats, as a phrase for an error: `one of pgn, kif, …`.
    pub fn writable_names() -> String {
        let names: Vec<_> = Self::writable().map(Self::name).collect();
        format!("one of {}", names.join(", "))
    }

    /// Whether the format keeps names, comments, variations and results, and not only moves.
    pub const fn is_lossless(self) -> bool {
        self.codec.is_lossless
    }

    /// Writes one game, in such a way that the next can be appended to it. A game with too many moves
    /// to be read again is refused.
    pub fn write(self, record: &Record) -> Result<String, Message> {
        let write = self.codec.write.ok_or_else(Self::unwritable)?;
        if record.move_count() > MAX_MOVES {
            return Err(too_many_moves());
        }
        Ok(write(record))
    }

    /// The error for asking to write a format that is not known, or that is only read.
    pub fn unwritable() -> Message {
        format!("the format must be {}", Self::writable_names()).into()
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Format {}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
