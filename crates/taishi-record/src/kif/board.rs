//! The diagram that draws a start position in the header.
//!
//! ```text
//! 後手の持駒：なし                     White's pieces in hand: none
//!   ９ ８ ７ ６ ５ ４ ３ ２ １         the files
//! +---------------------------+
//! | ・ ・ ・ ・v玉 ・ ・ ・ ・|一      rank 1: ・ is an empty square, and v marks a piece of White's
//! | ・ ・ ・ ・ 歩 ・ ・ ・ ・|二      rank 2, with a pawn of Black's, and so on for nine ranks
//! +---------------------------+
//! 先手の持駒：なし                     Black's pieces in hand: none
//! 手数＝41  直前の手：不明  まで       41 plies have been played, and the last of them is unknown
//! 後手番                               White is to move
//! ```

use taishi_core::{Color, Piece, Position, Square, excerpt};

use super::written::{RANKS, kanji, take_kind};
use crate::{Message, message};

const RULE: &str = "+---------------------------+\n";
/// The signs that people write for an empty square.
const EMPTY_SQUARES: [char; 5] = ['・', '･', '·', '.', '□'];

pub(super) fn write(position: &Position) -> String {
    let mut text = format!("後手の持駒：なし\n  ９ ８ ７ ６ ５ ４ ３ ２ １\n{RULE}");
    for (rank, numeral) in RANKS.into_iter().enumerate() {
        text.push('|');
        for square in (0..9).rev().filter_map(|file| Square::new(file, rank)) {
            text.extend(match position.piece_at(square) {
                Some(Piece { color: Color::Black, kind }) => [' ', kanji(kind)],
                Some(Piece { color: Color::White, kind }) => ['v', kanji(kind)],
                None => [' ', '・'],
            });
        }
        text.extend(['|', numeral, '\n']);
    }
    text.extend([RULE, "先手の持駒：なし\n"]);
    if position.ply() > 0 {
        // The last move is not known, but some readers require a last move and まで on this line.
        // Other readers require a colon in every line of the header. This text satisfies both.
        text.extend(["手数＝", &position.ply().to_string(), "  直前の手：不明  まで\n"]);
    }
    if position.side_to_move() == Color::White {
        text.push_str("後手番\n");
    }
    text
}

/// Whether a line that has no spaces is a diagram's horizontal border, or the numbers of its files.
pub(super) fn is_frame(line: &str) -> bool {
    line.starts_with("+--") || line == "987654321"
}

/// Reads the pieces of a row that has no spaces, from after its first `|`.
pub(super) fn read_row(row: &str, rank: usize) -> Result<Vec<(Square, Piece)>, Message> {
    let mut rest = row.split('|').next().unwrap_or(row);
    let mut cells = Vec::new();
    while !rest.is_empty() {
        let (cell, after) = take_cell(rest)?;
        cells.push(cell);
        rest = after;
    }
    if cells.len() != 9 {
        return Err(message!(
            "rank-width",
            "this row of the board has {} squares, not 9",
            cells.len()
        ));
    }
    // A row runs from file 9 down to file 1.
    let by_file = cells.into_iter().rev().enumerate();
    Ok(by_file.filter_map(|(file, piece)| Some((Square::new(file, rank)?, piece?))).collect())
}

/// Reads one square of a row, and gives the rest. Some programs mark Black's pieces with `^`.
fn take_cell(text: &str) -> Result<(Option<Piece>, &str), Message> {
    if let Some(rest) = text.strip_prefix(EMPTY_SQUARES) {
        return Ok((None, rest));
    }
    let color = if text.starts_with(['v', 'V']) { Color::White } else { Color::Black };
    match take_kind(text.trim_start_matches(['v', 'V', '^'])) {
        Some((kind, rest)) => Ok((Some(Piece { color, kind }), rest)),
        None => {
            Err(message!("not-a-piece", "the board has an unknown piece at '{}'", excerpt(text)))
        }
    }
}
