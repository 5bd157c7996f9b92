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
        _ => adjacent && (straight || ahead == 1),
    }
}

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
    Square::ALL.into_iter().filter(move |s| board[s.index()].is_some_and(|p| p.color == color))
}

fn royals(board: &Board, color: Color) -> Vec<Square> {
    let is_royal = |s: &Square| matches!(board[s.index()].unwrap().kind, Kind::King | Kind::Prince);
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
    let (board, us) = (board_of(position), position.side_to_move());
    let mut moves = Vec::new();
    if position.is_last_royal_taken() {
        return moves;
    }
    let ranks_left =
        |s: Square| if us == Color::Black { s.rank().index() } else { s.rank().opposite().index() };
    for from in squares_of(&board, us) {
        let kind = board[from.index()].unwrap().kind;
        for to in Square::ALL {
            if !attacks(&board, from, to) || board[to.index()].is_some_and(|p| p.color == us) {
                continue;
            }
            if kind.promoted().is_some() && ranks_left(from).min(ranks_left(to)) < 3 {
                moves.push(Move::new(from, to, true));
            }
            if !matches!(
                (kind, ranks_left(to)),
                (Kind::Pawn | Kind::Lance, 0) | (Kind::Knight, 0 | 1)
            ) {
                moves.push(Move::new(from, to, false));
            }
        }
    }
    moves
}

pub fn legal_moves(position: &Position, rules: Rules) -> Vec<Move> {
    let us = position.side_to_move();
    let mut moves = possible_moves(position);
    moves.retain(|&mv| {
        let unpromoted = Move::new(mv.from(), mv.to(), false);
        let board =
            play(board_of(position), if rules == Rules::FairyStockfish { unpromoted } else { mv });
        let takes_the_last = royals(&board_of(position), !us) == [mv.to()];
        takes_the_last || royals(&board_of(position), us).is_empty() || !is_checked(&board, us)
    });
    moves
}
