//! The board in plain text, for the `d` command.

use taishi_core::{Game, Position, Square};

/// Draws a game's position. `name` spells a square, and so gives the labels their protocol's form.
/// The last lines have the labels that scripts written for Fairy-Stockfish look for.
pub(super) fn draw(game: &Game, name: fn(Square) -> String) -> String {
    let position = game.position();
    let mut lines = grid(position, name);
    let checkers: Vec<String> = checkers(position).into_iter().map(name).collect();
    lines.push(format!(
        "\nFen: {}\nSfen: {position}\nKey: {:016X}",
        position.to_fen(),
        position.hash()
    ));
    lines.push(format!("Checkers: {}", checkers.join(" ")));
    lines.extend(game.outcome().map(|outcome| format!("Result: {outcome}")));
    lines.join("\n")
}

/// The squares of a rank, from left to right as the first mover sees them.
pub(super) fn squares_of_rank(rank: usize) -> impl Iterator<Item = Square> {
    (0..9).rev().filter_map(move |file| Square::new(file, rank))
}

/// The lines of the board. A square's name has two characters, which label its file and its rank.
fn grid(position: &Position, name: fn(Square) -> String) -> Vec<String> {
    let border = format!(" {}+", "+---".repeat(9));
    let mut lines = vec![border.clone()];
    for rank in 0..9 {
        let squares: Vec<_> = squares_of_rank(rank).collect();
        let cells: Vec<_> = squares.iter().map(|&square| cell(position, square)).collect();
        let rank_label = &name(squares[0])[1..];
        lines.push(format!(" |{}|{rank_label}", cells.join("|")));
        lines.push(border.clone());
    }
    let file_labels: Vec<_> =
        squares_of_rank(0).map(|square| format!("   {}", &name(square)[..1])).collect();
    lines.push(file_labels.concat());
    lines
}

fn cell(position: &Position, square: Square) -> String {
    match position.piece_at(square) {
        Some(piece) => format!("{piece:>2} "),
        None => "   ".to_owned(),
    }
}

/// The pieces that give check. A side with two royals (a king and a prince) is never in check.
fn checkers(position: &Position) -> Vec<Square> {
    let mover = position.side_to_move();
    match position.lone_royal(mover) {
        Some(royal) => position.attackers(!mover, royal, position.occupied()).into_iter().collect(),
        None => Vec::new(),
    }
}
