//! Backs up a book's scores by minimax. The book is a graph: transpositions join its lines, and repetitions make
//! cycles.

use std::collections::HashMap;

use taishi_core::{Move, Position};
use taishi_record::book::{Book, BookMove};
use taishi_search::Score;

struct Node {
    hash: u64,
    /// The best score among the moves that leave the scored part of the book.
    exit: Option<i32>,
    /// The moves that lead to another scored position, each with the index of that position's node.
    edges: Vec<(Move, usize)>,
}

/// Whether a search has scored a position's moves.
pub(super) fn is_scored(moves: &[BookMove]) -> bool {
    moves.iter().any(BookMove::has_score)
}

/// Makes a node for each scored position. The positions latest in a game come first, so that most scores reach the
/// root in one pass.
fn nodes(book: &Book) -> Vec<Node> {
    let scored = book.entries().into_iter().filter(|entry| is_scored(entry.moves()));
    let mut positions: Vec<Position> =
        scored.filter_map(|entry| entry.sfen().parse().ok()).collect();
    positions.sort_by_key(|position| std::cmp::Reverse(position.ply()));
    let places: HashMap<u64, usize> = positions.iter().map(Position::hash).zip(0..).collect();
    let node = |position: &Position| {
        let mut node = Node { hash: position.hash(), exit: None, edges: Vec::new() };
        for known in book.moves(position) {
            match places.get(&position.hash_after(known.mv)) {
                Some(&next) => node.edges.push((known.mv, next)),
                None => node.exit = node.exit.max(known.has_score().then_some(known.score)),
            }
        }
        node
    };
    positions.iter().map(node).collect()
}

/// Converts a position's score into the score of the move that leads to it.
fn one_ply_earlier(value: i32) -> i32 {
    (-Score::from_value(value)).one_ply_earlier().value()
}

/// Gives each move that stays in the book the score of the best play after it.
pub(super) fn back_up(book: &mut Book) {
    let nodes = nodes(book);
    // Every value starts as a draw. So a cycle keeps the value of a draw, unless one side scores better by leaving
    // it.
    let mut values = vec![0; nodes.len()];
    // A pass carries each score back by at least one ply. A cycle may never settle, so the passes are limited, and
    // then the last values stand.
    for _ in 0..=nodes.len() {
        let mut is_settled = true;
        for (index, node) in nodes.iter().enumerate() {
            let inner = node.edges.iter().map(|&(_, next)| one_ply_earlier(values[next]));
            let value = inner.chain(node.exit).max().unwrap_or(0);
            is_settled &= values[index] == value;
            values[index] = value;
        }
        if is_settled {
            break;
        }
    }
    for Node { hash, edges, .. } in nodes {
        let Some(entry) = book.entry_mut(hash) else { continue };
        for (mv, next) in edges {
            entry.update(mv, |known| {
                known.score = one_ply_earlier(values[next]);
                // A score of 0 at depth 0 would mean that the move has no score.
                known.depth = known.depth.max(1);
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::Game;

    use super::*;

    /// Each line is the moves to a position, then its move and score.
    fn backed_up(lines: &[(&str, &str, i32)]) -> Vec<i32> {
        let position =
            |moves| *format!("startpos moves {moves}").parse::<Game>().unwrap().position();
        let entry = |&(moves, mv, score): &(&str, &str, i32)| {
            format!("sfen {}\n{mv} none {score} 9 0\n", position(moves.to_owned()))
        };
        let mut book =
            Book::read(lines.iter().map(entry).collect::<String>().as_bytes()).unwrap().0;
        back_up(&mut book);
        let score = |&(moves, mv, _): &(&str, &str, i32)| {
            let known = book.moves(&position(moves.to_owned()));
            known.iter().find(|known| known.mv.to_string() == mv).unwrap().score
        };
        lines.iter().map(score).collect()
    }

    #[test]
    fn a_score_reaches_the_start_by_both_orders_of_moves() {
        let scores = backed_up(&[
            ("", "7g7f", 1),
            ("", "2g2f", 2),
            ("7g7f", "3c3d", 3),
            ("2g2f", "3c3d", 4),
            ("2g2f", "8c8d", -20),
            ("7g7f 3c3d", "2g2f", 5),
            ("2g2f 3c3d", "7g7f", 6),
            ("7g7f 3c3d 2g2f", "8c8d", -70),
        ]);
        assert_eq!(scores, [70, 20, -70, -70, -20, 70, 70, -70]);
    }

    #[test]
    fn a_cycle_is_a_draw_unless_a_side_does_better_to_leave_it() {
        let with_exit = |score| {
            backed_up(&[
                ("", "2h3h", 50),
                ("2h3h", "8b7b", -50),
                ("2h3h 8b7b", "3h2h", 50),
                ("2h3h 8b7b 3h2h", "7b8b", -50),
                ("", "7g7f", score),
            ])
        };
        assert_eq!(with_exit(-30), [0, 0, 0, 0, -30]);
        assert_eq!(with_exit(30), [30, -30, 30, -30, 30]);
    }

    #[test]
    fn a_mate_is_a_ply_longer_for_each_move_before_it() {
        let scores = backed_up(&[("", "7g7f", 1), ("7g7f", "3c3d", Score::Mate(5).value())]);
        assert_eq!(Score::from_value(scores[0]), Score::Mate(-6));
    }
}
