//! The board in plain text, for the `d` command.

use taishi_core::{Game, Square};

/// Draws a game's position. `name` spells a square, and so gives the labels their protocol's form.
/// The last lines have the labels that scripts written for Fairy-Stockfish look for.
pub(super) fn draw(game: &Game, name: fn(Square) -> String) -> String {
    let position = game.position();
    let rule = format!(" {}+", "+---".repeat(9));
    let rank = |rank| (0..9).rev().filter_map(move |file| Square::new(file, rank));
    let mut lines = vec![rule.clone()];
    for index in 0..9 {
        let cell =
            |square| position.piece_at(square).map_or("   ".into(), |piece| format!("{piece:>2} "));
        let cells: Vec<String> = rank(index).map(cell).collect();
        lines.push(format!(" |{}|{}", cells.join("|"), &name(Square::ALL[index])[1..]));
        lines.push(rule.clone());
    }
    lines.push(
        rank(0).flat_map(|square| ["   ".to_owned(), name(square)[..1].to_owned()]).collect(),
    );

    let mover = position.side_to_move();
    let checkers = position
        .lone_royal(mover)
        .map(|royal| position.attackers(!mover, royal, position.occupied()));
    let checkers: Vec<String> = checkers.into_iter().flatten().map(name).collect();
    lines.push(format!(
        "\nFen: {}\nSfen: {position}\nKey: {:016X}",
        position.to_fen(),
        position.hash()
    ));
    lines.push(format!("Checkers: {}", checkers.join(" ")));
    lines.extend(game.outcome().map(|outcome| format!("Result: {outcome}")));
    lines.join("\n")
}
