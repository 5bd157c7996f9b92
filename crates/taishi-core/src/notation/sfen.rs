//! Positions as text: USI's SFEN, and the FEN of UCI and XBoard.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use crate::{Color, File, Piece, Position, Rank, SetupError, Square, excerpt};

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
        let first_field = fields.next().ok_or(SfenError::Empty)?;
        // A hand in brackets may be joined to the board. Sjaak II prints it as a field of its own.
        let hand_field = fields.next_if(|field| field.starts_with('['));
        let separate_hand = hand_field.map_or("", |field| &field[1..]);
        let (board, hand) = first_field.split_once('[').unwrap_or((first_field, separate_hand));
        let pieces = parse_board(board)?;
        if !matches!(hand, "" | "]" | "-]") {
            return Err(SfenError::PiecesInHand(excerpt(hand.trim_end_matches(']'))));
        }
        let side = !parse_side(fields.next())?;

        // The fields for castling and en passant are dashes, if they are there at all.
        let mut counters = fields.skip_while(|&field| field == "-");
        if let Some(halfmove_clock) = counters.next() {
            // The halfmove clock must be a number, but no rule uses it.
            parse_number(halfmove_clock)?;
        }
        let full_moves = parse_move_number(counters.next())?;
        expect_end(counters.next())?;
        let ply = 2 * full_moves.saturating_sub(1) + side.index() as u32;
        Ok(Self::compose(pieces, side, ply.min(MAX_MOVE_NUMBER - 1))?)
    }

    /// The position as a FEN. No rule counts reversible moves, so that field is always 0.
    pub fn to_fen(&self) -> String {
        let side = side_letter(!self.side_to_move());
        let full_moves = self.ply() / 2 + 1;
        format!("{} {side} - - 0 {full_moves}", board_field(self))
    }

    /// The position as XBoard writes a FEN, without the fields for castling and en passant.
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
        let number = parse_move_number(fields.next())?;
        expect_end(fields.next())?;
        Ok(Self::compose(pieces, side, number.saturating_sub(1))?)
    }
}

/// Whether a field looks like the pieces in hand of standard shogi, such as `S2p`.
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
    match field.parse() {
        Ok(number) if number <= MAX_MOVE_NUMBER => Ok(number),
        _ => Err(SfenError::MoveNumber(excerpt(field))),
    }
}

/// Reads the move number, which is 1 if it has been left out.
fn parse_move_number(field: Option<&str>) -> Result<u32, SfenError> {
    match field {
        Some(field) => parse_number(field),
        None => Ok(1),
    }
}

fn expect_end(field: Option<&str>) -> Result<(), SfenError> {
    match field {
        Some(extra) => Err(SfenError::Trailing(excerpt(extra))),
        None => Ok(()),
    }
}

/// Reads the board field of an SFEN or a FEN: the ranks from `a` to `i`, separated by slashes.
fn parse_board(board: &str) -> Result<Vec<(Square, Piece)>, SfenError> {
    let rank_count = board.split('/').count();
    if rank_count != 9 {
        return Err(SfenError::RankCount(rank_count));
    }
    let mut pieces = Vec::with_capacity(42);
    for (text, rank) in board.split('/').zip(Rank::ALL) {
        parse_rank(text, rank, &mut pieces)?;
    }
    Ok(pieces)
}

/// Adds the pieces of one rank, which is written from file 9 to file 1. A digit is a run of empty squares.
fn parse_rank(text: &str, rank: Rank, pieces: &mut Vec<(Square, Piece)>) -> Result<(), SfenError> {
    let rank_letter = char::from(b'a' + rank as u8);
    let mut squares_read = 0;
    let mut letters = text.chars();
    while let Some(first) = letters.next() {
        if let Some(empty_squares @ 1..) = first.to_digit(10) {
            squares_read += empty_squares as usize;
            continue;
        }
        let after_plus = if first == '+' { letters.next() } else { None };
        let Some(piece) = Piece::from_letter(after_plus.unwrap_or(first), after_plus.is_some())
        else {
            let symbol: String = std::iter::once(first).chain(after_plus).collect();
            return Err(SfenError::UnknownPiece { rank: rank_letter, symbol: excerpt(&symbol) });
        };
        // A rank that is too long is still read to its end, so that the error can give its length.
        if let Some(file) = File::ALL.get(squares_read) {
            pieces.push((Square::at(file.opposite(), rank), piece));
        }
        squares_read += 1;
    }
    if squares_read != 9 {
        return Err(SfenError::RankWidth { rank: rank_letter, files: squares_read });
    }
    Ok(())
}

/// Writes the board field of an SFEN or a FEN. It builds a `String`, because a formatter is slow to take single
/// letters, and an opening book's file has a board on every other line.
fn board_field(position: &Position) -> String {
    let mut text = String::with_capacity(128);
    for rank in Rank::ALL {
        if rank != Rank::A {
            text.push('/');
        }
        let mut empty_squares = 0;
        for file in File::ALL.into_iter().rev() {
            match position.piece_at(Square::at(file, rank)) {
                None => empty_squares += 1,
                Some(piece) => {
                    push_empty_squares(&mut text, empty_squares);
                    empty_squares = 0;
                    push_piece(&mut text, piece);
                }
            }
        }
        push_empty_squares(&mut text, empty_squares);
    }
    text
}

fn push_empty_squares(text: &mut String, count: u8) {
    if count > 0 {
        text.push(char::from(b'0' + count));
    }
}

fn push_piece(text: &mut String, piece: Piece) {
    if piece.kind.is_promoted() {
        text.push('+');
    }
    text.push(match piece.color {
        Color::Black => piece.kind.letter(),
        Color::White => piece.kind.letter().to_ascii_lowercase(),
    });
}

/// A position displays as its SFEN.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = u64::from(self.ply()) + 1;
        write!(f, "{} {} - {number}", board_field(self), side_letter(self.side_to_move()))
    }
}
