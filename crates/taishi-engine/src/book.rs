//! Playing from an opening book.
//!
//! ```
//! use taishi_engine::{Game, Knowledge, book};
//!
//! let (knowledge, game) = (Knowledge::default(), Game::default());
//! let known = book::moves(knowledge.book(), &game, book::USUAL_MARGIN);
//! assert!(known.iter().filter(|candidate| candidate.is_playable).count() > 1);
//! ```

use taishi_core::{Game, Move, Position};
pub use taishi_record::book::{Book, BookMove, Index};
use taishi_search::{Limits, Line, Report, Score};

/// The default margin: how many points below the best move a book move may score, and still be played.
pub const USUAL_MARGIN: u32 = 5;
const LONGEST_LINE: usize = 24;

/// A book move, judged for one particular game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The book's entry for the move.
    pub known: BookMove,
    /// The score for the side that makes the move, if the book has a score.
    pub score: Option<Score>,
    /// Whether the engine may choose this move.
    pub is_playable: bool,
}

/// Lists the book's moves that are legal in a game, best first.
///
/// A move is playable if its score is within the `margin` of the best. The book knows nothing of the game's history,
/// so two cases are left to the search: a repetition, either of the current position or by the move, and a move with
/// a mate score.
pub fn moves(book: &Index, game: &Game, margin: u32) -> Vec<Candidate> {
    let position = game.position();
    let mut legal = book.moves(position);
    legal.retain(|known| position.is_legal(known.mv, game.rules()));
    let visits = |hash| game.occurrences(hash).map_or(0, |occurrences| occurrences.count);
    let is_own_preset = book.rules().is_none_or(|own| own == game.rules());
    // Deepening a book adds moves that no game has played. Such a move is playable only if none of the position's
    // moves comes from a game.
    let has_games = legal.iter().any(|known| known.count > 0);
    let judge = |&known: &BookMove| {
        let score = known.has_score().then(|| Score::from_value(known.score));
        let is_mate = matches!(score, Some(Score::Mate(_)));
        let best = legal[0];
        let is_vouched_for = known.count > 0 || (known.has_score() && !has_games);
        let is_near_the_best =
            known.has_score() == best.has_score() && best.score.abs_diff(known.score) <= margin;
        let repeats = visits(position.hash()) > 1 || visits(position.hash_after(known.mv)) > 0;
        Candidate {
            known,
            // A mate under the book's preset (its set of rules) may not be a mate under the game's preset.
            score: if is_mate && !is_own_preset { None } else { score },
            is_playable: is_vouched_for && is_near_the_best && !is_mate && !repeats,
        }
    };
    legal.iter().map(judge).collect()
}

/// Picks a playable move at random, weighted by the number of games that played it. The chosen move's line comes
/// first in the report.
pub(crate) fn choose(
    book: &Index,
    game: &Game,
    limits: &Limits,
    margin: u32,
    rng: &mut fastrand::Rng,
) -> Option<Report> {
    let mut candidates = moves(book, game, margin);
    candidates.retain(|candidate| candidate.is_playable);
    let weight = |candidate: &Candidate| u128::from(candidate.known.count.max(1));
    let total: u128 = candidates.iter().map(weight).sum();
    // A caller that restricts the root moves expects a search, so the book is skipped.
    if total == 0 || !limits.moves.is_empty() {
        return None;
    }
    let lot = rng.u128(..total);
    let mut weight_so_far = 0;
    let chosen = candidates.iter().position(|candidate| {
        weight_so_far += weight(candidate);
        lot < weight_so_far
    })?;
    // This moves the chosen candidate to the front, and keeps the others in order.
    candidates[..=chosen].rotate_right(1);

    let line = |Candidate { known, .. }: &Candidate| {
        let moves = continuation(book, game, *known);
        Line::exact(game.position(), moves, Score::from_value(known.score), known.depth)
    };
    let lines = candidates.iter().take(limits.lines.max(1)).map(line).collect();
    Some(Report { lines, ..Report::default() })
}

/// Returns the line that starts with the `first` move, and then follows the book's best moves.
fn continuation(book: &Index, game: &Game, first: BookMove) -> Vec<Move> {
    let is_legal = |position: &Position, mv| position.is_legal(mv, game.rules());
    let mut line = vec![first.mv];
    let mut position = game.position().after_unchecked(first.mv);
    let mut last = first;
    while let Some(&next) = book.moves(&position).first()
        && is_legal(&position, next.mv)
        && line.len() < LONGEST_LINE
    {
        line.push(next.mv);
        position.play_unchecked(next.mv);
        last = next;
    }
    line.extend(last.reply.filter(|&reply| is_legal(&position, reply)));
    line
}
