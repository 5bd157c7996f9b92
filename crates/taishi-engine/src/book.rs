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

/// How far below the best a move may score, unless the user says otherwise.
pub const USUAL_MARGIN: u32 = 5;
const LONGEST_LINE: usize = 24;

/// A book's move in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// What the book says.
    pub known: BookMove,
    /// For the mover, if the book has one.
    pub score: Option<Score>,
    /// Whether the engine may choose it.
    pub is_playable: bool,
}

/// The book's moves that are legal in a game, best first. Those within the `margin` of the best are
/// playable, unless they or the position repeat: a book knows nothing of a game's past. For the same
/// reason a mate is left to the search.
pub fn moves(book: &Index, game: &Game, margin: u32) -> Vec<Candidate> {
    let position = game.position();
    let mut legal = book.moves(position);
    legal.retain(|known| position.is_legal(known.mv, game.rules()));
    let visits = |hash| game.occurrences(hash).map_or(0, |occurrences| occurrences.count);
    let is_own_preset = book.rules().is_none_or(|own| own == game.rules());
    // A search adds moves that no game has played. They stand in only where there are no games.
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
            // A mate under one preset may be none under another.
            score: if is_mate && !is_own_preset { None } else { score },
            is_playable: is_vouched_for && is_near_the_best && !is_mate && !repeats,
        }
    };
    legal.iter().map(judge).collect()
}

/// Draws one of the playable moves, each as often as games have played it. Its line comes first.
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
    // Whoever names the moves to search wants them searched.
    if total == 0 || !limits.moves.is_empty() {
        return None;
    }
    let lot = rng.u128(..total);
    let mut weight_so_far = 0;
    let chosen = candidates.iter().position(|candidate| {
        weight_so_far += weight(candidate);
        lot < weight_so_far
    })?;
    candidates[..=chosen].rotate_right(1);

    let line = |Candidate { known, .. }: &Candidate| {
        let moves = continuation(book, game, *known);
        Line::exact(game.position(), moves, Score::from_value(known.score), known.depth)
    };
    let lines = candidates.iter().take(limits.lines.max(1)).map(line).collect();
    Some(Report { lines, ..Report::default() })
}

/// A move, and the best ones after it for as long as the book has them.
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
