//! The board diagram.

use taishi_core::{Color, Piece, Position, Square};

use super::notation::{RANKS, kanji, take_kind};
use crate::{Message, message};

pub(super) fn write(position: &Position) -> String {
    let rule = "+---------------------------+\n";
    let mut text = format!("後手の持駒：なし\n  ９ ８ ７ ６ ５ ４ ３ ２ １\n{rule}");
    for (rank, numeral) in RANKS.into_iter().enumerate() {
        text.push('|');
        for square in (0..9).rev().filter_map(|file| Square::new(file, rank)) {
            let piece = position.piece_at(square);
            text.push(if piece.is_some_and(|piece| piece.color == Color::White) {
                'v'
            } else {
                ' '
            });
            text.push(piece.map_or('・', |piece| kanji(piece.kind)));
        }
        text.extend(['|', numeral, '\n']);
    }
    text.extend([rule, "先手の持駒：なし\n"]);
    if position.ply() > 0 {
        // Some readers want the last move and まで here, and others a colon in every header.
        text.extend(["手数＝", &position.ply().to_string(), "  直前の手：不明  まで\n"]);
    }
    if position.side_to_move() == Color::White {
        text.push_str("後手番\n");
    }
    text
}

/// Whether a line that has no spaces is a diagram's rule, or the numbers of its files.
pub(super) fn is_frame(line: &str) -> bool {
    line.starts_with("+--") || line == "987654321"
}

/// Reads a row that has no spaces, from after its first `|`.
pub(super) fn read_row(row: &str, rank: usize) -> Result<Vec<(Square, Piece)>, Message> {
    let mut rest = row.split('|').next().unwrap_or(row);
    let mut cells = Vec::new();
    while let Some(letter) = rest.chars().next() {
        if matches!(letter, '・' | '･' | '·' | '.' | '□') {
            cells.push(None);
            rest = &rest[letter.len_utf8()..];
            continue;
        }
        let color = if matches!(letter, 'v' | 'V') { Color::White } else { Color::Black };
        let (kind, after) =
            take_kind(rest.trim_start_matches(['v', 'V', '^'])).ok_or_else(|| {
                message!(
                    "not-a-piece",
                    "the board has an unknown piece at '{}'",
                    taishi_core::excerpt(rest)
                )
            })?;
        cells.push(Some(Piece { color, kind }));
        rest = after;
    }
    if cells.len() != 9 {
        return Err(message!(
            "rank-width",
            "this row of the board has {} squares, not 9",
            cells.len()
        ));
    }
    Ok(cells
        .into_iter()
        .rev()
        .enumerate()
        .filter_map(|(file, piece)| Some((Square::new(file, rank)?, piece?)))
        .collect())
}
