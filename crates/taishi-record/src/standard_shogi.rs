//! Telling a record of standard shogi from one of shō shōgi.
//!
//! The two games share their file formats, so people often give us the wrong kind. Shō shōgi has a
//! drunk elephant in front of each king, and it has no drops.

use std::sync::LazyLock;

use taishi_core::{Color, Kind, Position};

use crate::{Message, message};

/// The name of our game. We write it beside a start position that would otherwise be taken for
/// standard shogi's.
pub(crate) const VARIANT: &str = "shoshogi";

/// Standard shogi's start position, which is ours without the elephants.
pub(crate) fn standard_shogi_start() -> &'static Position {
    static START: LazyLock<Position> = LazyLock::new(|| {
        let ours = Position::start();
        let pieces = ours.placement().filter(|(_, piece)| piece.kind != Kind::Elephant);
        Position::compose(pieces, Color::Black, 0).expect("the kings stay")
    });
    &START
}

/// Whether the pieces stand as they do at the start of standard shogi, whoever is to move.
pub(crate) fn is_standard_shogi(start: &Position) -> bool {
    start.placement().eq(standard_shogi_start().placement())
}

/// The error for a record that starts as standard shogi does, and does not name our [`VARIANT`].
pub(crate) fn standard_shogi_refusal() -> Message {
    message!(
        "standard-shogi",
        "this is a standard shogi record: its start position has no drunk elephants"
    )
}

/// The error for a move that drops a piece.
pub(crate) fn drop_refusal(written: &str) -> Message {
    message!(
        "drop",
        "{} is a drop, and shō shōgi has none. Is this a standard shogi record?",
        written
    )
}
