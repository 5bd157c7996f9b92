//! A slow, obvious move generator that follows the written rules and uses no bitboard.

use taishi_core::{Color, Kind, Move, Piece, Position, Rules, Square};

type Board = [Option<Piece>; 81];

/// Whether a piece could go `aside` files and `ahead` ranks on an empty board.
fn reaches(kind: Kind, aside: i32, ahead: i32) -> bool {
    let adjacent = aside.abs().max(ahead.abs()) == 1;
    let straight = (aside == 0) != (ahead == 0);
    let diagonal = aside != 0 && aside.abs() == ahead.abs();
    match kind {
        Kind::Pawn => (aside, ahead) == (0, 1),
        Kind::Lance => aside == 0 && ahead > 0,
        Kind::Knight => aside.abs() == 1 && ahead == 2,
        Kind::Silver => adjacent && (diagonal || ahead == 1),
        Kind::Elephant => adjacent && (aside, ahead) != (0, -1),
        Kind::King | Kind::Prince => adjacent,
        Kind::Bishop => diagonal,
        Kind::Rook => straight,
        Kind::Horse => diagonal || adjacent,
        Kind::Dragon => straight || adjacent,
        // The gold, and the four kinds that promote to move like it.
        _ => adjacent && (straight || ahead == 1),
    }
}

/// Whether there is a piece on `from` that attacks `to`.
fn attacks(board: &Board, from: Square, to: Square) -> bool {
    let Some(piece) = board[from.index()] else { return false };
    let files = to.file().index() as i32 - from.file().index() as i32;
    let ranks = to.rank().index() as i32 - from.rank().index() as i32;
    let ahead = if piece.color == Color::Black { -ranks } else { ranks };
    let stride = 9 * files.signum() + ranks.signum();
    let mut path =
        (1..files.abs().max(ranks.abs())).map(|step| from.index() as i32 + step * stride);
    reaches(piece.kind, files, ahead)
        && (piece.kind == Kind::Knight || path.all(|index| board[index as usize].is_none()))
}

fn squares_of(board: &Board, color: Color) -> impl Iterator<Item = Square> {
    Square::ALL.into_iter().filter(move |&square| has_piece_of(board, color, square))
}

fn has_piece_of(board: &Board, color: Color, square: Square) -> bool {
    board[square.index()].is_some_and(|piece| piece.color == color)
}

/// How many ranks lie ahead of a square, for a piece of `color`.
fn ranks_ahead(color: Color, square: Square) -> usize {
    match color {
        Color::Black => square.rank().index(),
        Color::White => square.rank().opposite().index(),
    }
}

fn royals(board: &Board, color: Color) -> Vec<Square> {
    let is_royal =
        |square: &Square| matches!(board[square.index()].unwrap().kind, Kind::King | Kind::Prince);
    squares_of(board, color).filter(is_royal).collect()
}

pub fn board_of(position: &Position) -> Board {
    Square::ALL.map(|square| position.piece_at(square))
}

pub fn is_checked(board: &Board, color: Color) -> bool {
    match royals(board, color)[..] {
        [royal] => squares_of(board, !color).any(|from| attacks(board, from, royal)),
        _ => false,
    }
}

pub fn play(mut board: Board, mv: Move) -> Board {
    let mut piece = board[mv.from().index()].take().unwrap();
    if mv.is_promotion() {
        piece.kind = piece.kind.promoted().unwrap();
    }
    board[mv.to().index()] = Some(piece);
    board
}

/// The moves that the pieces can make, whatever they leave hanging.
pub fn possible_moves(position: &Position) -> Vec<Move> {
    let board = board_of(position);
    let us = position.side_to_move();
    let mut moves = Vec::new();
    if position.is_last_royal_taken() {
        return moves;
    }
    for from in squares_of(&board, us) {
        let kind = board[from.index()].unwrap().kind;
        for to in Square::ALL {
            if !attacks(&board, from, to) || has_piece_of(&board, us, to) {
                continue;
            }
            let touches_zone = ranks_ahead(us, from) < 3 || ranks_ahead(us, to) < 3;
            if kind.promoted().is_some() && touches_zone {
                moves.push(Move::new(from, to, true));
            }
            let must_promote = match kind {
                Kind::Pawn | Kind::Lance => ranks_ahead(us, to) < 1,
                Kind::Knight => ranks_ahead(us, to) < 2,
                _ => false,
            };
            if !must_promote {
                moves.push(Move::new(from, to, false));
            }
        }
    }
    moves
}

/// The possible moves that leave no lone royal of the mover attacked, or that end the game first.
pub fn legal_moves(position: &Position, rules: Rules) -> Vec<Move> {
    let before = board_of(position);
    let us = position.side_to_move();
    let has_no_royal = royals(&before, us).is_empty();
    let enemy_royals = royals(&before, !us);
    let mut moves = possible_moves(position);
    moves.retain(|&mv| {
        // Fairy-Stockfish judges a move as if it did not promote, so a new prince answers no check.
        let promotes = mv.is_promotion() && rules != Rules::FairyStockfish;
        let after = play(before, Move::new(mv.from(), mv.to(), promotes));
        let takes_last_royal = enemy_royals == [mv.to()];
        takes_last_royal || has_no_royal || !is_checked(&after, us)
    });
    moves
}
