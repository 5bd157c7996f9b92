//! A tree of variations as a flat list. A Python thread may have a very small stack, so no recursion
//! happens on one: not even that of dropping a record.

use taishi_record::Ply;

/// A line is known by its number in the list, which is 0 for the main one.
pub(crate) struct Line {
    /// The line and the place in it of the move that this one is a variation of.
    pub(crate) parent: Option<(usize, usize)>,
    /// None of these has a variation.
    pub(crate) plies: Vec<Ply>,
}

/// Each line comes after the one that it branches from.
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

/// The main line, with the others in their places.
pub(crate) fn nest(mut lines: Vec<Line>) -> Vec<Ply> {
    while let Some(Line { parent, plies }) = lines.pop() {
        let Some((number, place)) = parent else { return plies };
        lines[number].plies[place].variations.insert(0, plies);
    }
    Vec::new()
}
