//! Stores a tree of variations as a flat list. A Python thread may have a very small stack, so nothing may recurse
//! on such a thread. Even dropping a nested record would recurse.

use taishi_record::Ply;

/// A line of play. Lines are identified by their index in the list, and the main line has index 0.
pub(crate) struct Line {
    /// The move that this line is an alternative to, as the index of that move's line and the move's index within
    /// it.
    pub(crate) parent: Option<(usize, usize)>,
    /// The line's moves, with their variations removed.
    pub(crate) plies: Vec<Ply>,
}

/// Flattens a main line and its variations. In the list, each line comes after the line that it branches from.
pub(crate) fn flatten(plies: Vec<Ply>) -> Vec<Line> {
    let mut lines = vec![Line { parent: None, plies }];
    let mut number = 0;
    while number < lines.len() {
        for place in 0..lines[number].plies.len() {
            let variations = std::mem::take(&mut lines[number].plies[place].variations);
            lines.extend(
                variations.into_iter().map(|plies| Line { parent: Some((number, place)), plies }),
            );
        }
        number += 1;
    }
    lines
}

/// Rebuilds the main line, with each variation attached to its move.
pub(crate) fn nest(mut lines: Vec<Line>) -> Vec<Ply> {
    while let Some(Line { parent, plies }) = lines.pop() {
        let Some((number, place)) = parent else { return plies };
        lines[number].plies[place].variations.insert(0, plies);
    }
    Vec::new()
}
