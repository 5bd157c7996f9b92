//! The list of formats. A new one is a file with a [`Codec`], and a line here.

use std::fmt;

use crate::codec::Codec;
use crate::reading::tree::{MAX_MOVES, too_many_moves};
use crate::{Message, Record, kif, match_line, pgn, positions};

/// A way of writing games down.
#[derive(Clone, Copy)]
pub struct Format(pub(crate) &'static Codec);

impl Format {
    /// Kakinoki's KIF. KI2 is read as KIF.
    pub const KIF: Self = Self(&kif::CODEC);
    /// XBoard's PGN.
    pub const PGN: Self = Self(&pgn::CODEC);
    /// One `position` command a line. SFENs, FENs and EPD are read as USI.
    pub const USI: Self = Self(&positions::USI);
    /// Each game's last position.
    pub const SFEN: Self = Self(&positions::SFEN);
    /// A match's `games.jsonl`, which is only read.
    pub const MATCH: Self = Self(&match_line::CODEC);

    /// Every format, in the order in which they are tried on a line.
    pub const ALL: &[Self] = &[Self::MATCH, Self::PGN, Self::KIF, Self::USI, Self::SFEN];

    /// In lower case, such as `kif`.
    pub const fn name(self) -> &'static str {
        self.0.name
    }

    /// The endings of its files' names, in lower case and without the dot.
    pub const fn extensions(self) -> &'static [&'static str] {
        self.0.extensions
    }

    /// The format with this name or file ending, in any case.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        Self::ALL.iter().copied().find(|format| format.extensions().contains(&name.as_str()))
    }

    /// The format that a line gives away, if it does.
    pub fn detect(line: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| (format.0.recognises)(line.trim()))
    }

    /// The formats for which [`write`](Self::write) gives anything.
    pub fn writable() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|format| format.0.write.is_some())
    }

    /// Their names, for an error to list.
    pub fn writable_names() -> String {
        let names: Vec<_> = Self::writable().map(Self::name).collect();
        format!("one of {}", names.join(", "))
    }

    /// Whether it keeps names, comments, variations and results, and not only moves.
    pub const fn is_lossless(self) -> bool {
        self.0.is_lossless
    }

    /// One game, ending so that another can follow. A game that could not be read again is refused.
    pub fn write(self, record: &Record) -> Result<String, Message> {
        let write = self.0.write.ok_or_else(Self::unwritable)?;
        if record.move_count() > MAX_MOVES {
            return Err(too_many_moves());
        }
        Ok(write(record))
    }

    /// The refusal of a format that is not known, or only read.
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
