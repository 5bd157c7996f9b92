//! Positions as text: USI's SFEN, and the FEN of UCI and XBoard.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use crate::{Color, Piece, Position, SetupError, Square, excerpt};

/// The start position.
pub const START_SFEN: &str = "lnsgkgsnl/1r2e2b1/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL b - 1";

const MAX_MOVE_NUMBER: u32 = 1_000_000_000;

/// Why a text is not a position. Ranks are named as in USI, from `a` at the top.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum SfenError {
    #[error("the position is empty")]
    Empty,
    #[error("the board has {0} ranks, not 9")]
    RankCount(usize),
    #[error("rank {rank} of the board has {files} squares, not 9")]
    RankWidth { rank: char, files: usize },
    #[error("'{symbol}' in rank {rank} of the board is not a piece")]
    UnknownPiece { rank: char, symbol: String },
    #[error("the side to move is missing: put 'b' or 'w' after the board")]
    MissingSide,
    #[error("the side to move is '{0}', not 'b' or 'w'")]
    UnknownSide(String),
    #[error("'{0}' is pieces in hand, and shō shōgi has none. Is this a standard shogi position?")]
    PiecesInHand(String),
    #[error("the move number '{0}' is not a whole number up to {MAX_MOVE_NUMBER}")]
    MoveNumber(String),
    #[error("unexpected '{0}' after the position")]
    Trailing(String),
    #[error(transparent)]
    Impossible(#[from] SetupError),
}

impl Position {
    /// The start position.
    pub fn start() -> Self {
        static START: LazyLock<Position> =
            LazyLock::new(|| START_SFEN.parse().expect("the start position is valid"));
        *START
    }

    /// Reads a FEN as UCI and XBoard write it. There the first mover, our Black, is `w`.
    ///
    /// ```
    /// use taishi_core::Position;
    ///
    /// let position = Position::from_fen("4k4/9/9/9/9/9/9/9/4K4 b - - 0 3")?;
    /// assert_eq!(position.to_string(), "4k4/9/9/9/9/9/9/9/4K4 w - 6");
    /// # Ok::<(), taishi_core::SfenError>(())
    /// ```
    pub fn from_fen(text: &str) -> Result<Self, SfenError> {
        let mut fields = text.split_whitespace().peekable();
        let board = fields.next().ok_or(SfenError::Empty)?;
        // Sjaak II prints the hand apart from the board.
        let apart = fields.next_if(|field| field.starts_with('[')).map_or("", |hand| &hand[1..]);
        let (board, hand) = board.split_once('[').unwrap_or((board, apart));
        let pieces = parse_board(board)?;
        if !matches!(hand, "" | "]" | "-]") {
            return Err(SfenError::PiecesInHand(excerpt(hand.trim_end_matches(']'))));
        }
        let side = !parse_side(fields.next())?;
        let mut counters = fields.skip_while(|&field| field == "-");
        counters.next().map(parse_number).transpose()?;
        let full_moves = counters.next().map_or(Ok(1), parse_number)?;
        expect_end(counters.next())?;
        let ply = (2 * full_moves.saturating_sub(1) + side.index() as u32).min(MAX_MOVE_NUMBER - 1);
        Ok(Self::compose(pieces, side, ply)?)
    }

    /// The position as a FEN. No rule counts reversible moves, so that field is always 0.
    pub fn to_fen(&self) -> String {
        let side = side_letter(!self.side_to_move());
        format!("{} {side} - - 0 {}", Board(self), self.ply() / 2 + 1)
    }

    /// The same as XBoard writes it, without the fields for castling and en passant.
    pub fn to_short_fen(&self) -> String {
        self.to_fen().replace(" - -", "")
    }
}

/// Reads an SFEN. The `-` of the empty hand and the move number may be left out.
impl FromStr for Position {
    type Err = SfenError;

    fn from_str(text: &str) -> Result<Self, SfenError> {
        let mut fields = text.split_whitespace().peekable();
        let pieces = parse_board(fields.next().ok_or(SfenError::Empty)?)?;
        let side = parse_side(fields.next())?;
        if let Some(hand) = fields.next_if(|field| is_hand(field)) {
            return Err(SfenError::PiecesInHand(excerpt(hand)));
        }
        fields.next_if_eq(&"-");
        let number = fields.next().map_or(Ok(1), parse_number)?;
        expect_end(fields.next())?;
        Ok(Self::compose(pieces, side, number.saturating_sub(1))?)
    }
}

fn is_hand(field: &str) -> bool {
    field.ends_with(|letter: char| letter.is_ascii_alphabetic())
        && field.chars().all(|letter| "PLNSGBRE0123456789".contains(letter.to_ascii_uppercase()))
}

fn parse_side(field: Option<&str>) -> Result<Color, SfenError> {
    match field.ok_or(SfenError::MissingSide)? {
        "b" => Ok(Color::Black),
        "w" => Ok(Color::White),
        other => Err(SfenError::UnknownSide(excerpt(other))),
    }
}

fn side_letter(side: Color) -> char {
    if side == Color::Black { 'b' } else { 'w' }
}

fn parse_number(field: &str) -> Result<u32, SfenError> {
    let number = field.parse().ok().filter(|&number| number <= MAX_MOVE_NUMBER);
    number.ok_or_else(|| SfenError::MoveNumber(excerpt(field)))
}

fn expect_end(field: Option<&str>) -> Result<(), SfenError> {
    field.map_or(Ok(()), |extra| Err(SfenError::Trailing(excerpt(extra))))
}

fn parse_board(board: &str) -> Result<Vec<(Square, Piece)>, SfenError> {
    let rank_count = board.split('/').count();
    if rank_count != 9 {
        return Err(SfenError::RankCount(rank_count));
    }
    let mut pieces = Vec::with_capacity(42);
    for ((index, row), rank) in board.split('/').enumerate().zip('a'..) {
        let mut files = 0;
        let mut letters = row.chars();
        while let Some(letter) = letters.next() {
            if let Some(gap @ 1..) = letter.to_digit(10) {
                files += gap as usize;
                continue;
            }
            let promoted = (letter == '+').then(|| letters.next()).flatten();
            let piece = Piece::from_letter(promoted.unwrap_or(letter), promoted.is_some())
                .ok_or_else(|| {
                    let symbol: String = std::iter::once(letter).chain(promoted).collect();
                    SfenError::UnknownPiece { rank, symbol: excerpt(&symbol) }
                })?;
            let square = 8_usize.checked_sub(files).and_then(|file| Square::new(file, index));
            pieces.extend(square.map(|square| (square, piece)));
            files += 1;
        }
        if files != 9 {
            return Err(SfenError::RankWidth { rank, files });
        }
    }
    Ok(pieces)
}

/// The first field of both formats.
struct Board<'a>(&'a Position);

impl fmt::Display for Board<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A book has a board on every other line, and a formatter is slow to take single letters.
        let mut text = String::with_capacity(128);
        for rank in 0..9 {
            text.extend((rank > 0).then_some('/'));
            let mut gap = 0;
            for square in (0..9).rev().filter_map(|file| Square::new(file, rank)) {
                let piece = self.0.piece_at(square);
                gap += u8::from(piece.is_none());
                if gap > 0 && (piece.is_some() || square.file().index() == 0) {
                    text.push((b'0' + std::mem::take(&mut gap)).into());
                }
                if let Some(Piece { color, kind }) = piece {
                    let letter = kind.letter();
                    text.extend(kind.is_promoted().then_some('+'));
                    text.push(if color == Color::White {
                        letter.to_ascii_lowercase()
                    } else {
                        letter
                    });
                }
            }
        }
        f.write_str(&text)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = u64::from(self.ply()) + 1;
        write!(f, "{} {} - {number}", Board(self), side_letter(self.side_to_move()))
    }
}
