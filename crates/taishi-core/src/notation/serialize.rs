//! Serde serialisation of the small types. Each type has the form in which Taishi's commands print it as JSON.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::{Color, Move, Outcome, Position, Rules, Score};

/// A move is its text in USI, such as `"7g7f"`.
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A position is its SFEN.
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A side is `"black"` or `"white"`.
impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A preset of the rules is its name, such as `"bare-king"`.
impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A score is `{"cp": N}` or `{"mate": PLIES}`.
impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([self.cp_or_mate()])
    }
}

/// An outcome is its `winner`, or null for a draw, and the name of its `reason`.
impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Outcome", 2)?;
        fields.serialize_field("winner", &self.winner)?;
        fields.serialize_field("reason", self.reason.name())?;
        fields.end()
    }
}
