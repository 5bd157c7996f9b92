//! Says in plain words what a mistake loses. Each cost is found by replaying the engine's line, and so is never a
//! guess.

use std::fmt;

use taishi_core::{Color, Game, Kind, Move, Rules, Square};
use taishi_search::Score;

use super::exchanges::{Exchanges, Victim};
use crate::Analysis;

/// The material that a move loses is counted over this many plies, and over any unbroken run of captures after them.
const WINDOW_PLIES: usize = 4;
/// A missed gain is counted over this many plies. The better line may need a quiet move first, such as a fork.
const GAIN_PLIES: usize = 6;
/// A better line or a refutation is cut to this length. A refutation that mates is given in full.
pub(super) const LINE_PLIES: usize = 10;
/// The smallest loss or gain of material that a review mentions. This is a little under a pawn.
const LEAST_NAMED_LOSS: i32 = 90;
/// A loss of at least this much material counts as the loss of a piece.
const LEAST_PIECE: i32 = 250;
/// A lost piece counts as thrown away, and not as sacrificed, only if the score also falls by this much.
const LEAST_FALL_IN_SCORE: i32 = 100;

/// What the refutation of a move shows, or the better line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// The opponent can now force a win, in this many plies.
    AllowsMate(u32),
    /// The mover could have forced a win, and now leads by less than a piece, if at all.
    MissesWin,
    /// The most valuable piece that the better line wins, and the most valuable piece that it gives in return.
    MissesGain(Kind, Option<Kind>),
    /// The most valuable piece that is lost, and the most valuable piece that is won in return.
    Loses(Kind, Option<Kind>),
    /// The opponent's elephant can promote to a crown prince, which acts as a second king.
    LetsElephantPromote,
}

/// The most valuable piece that one side captures in a line, and the most valuable that the other side captures.
#[derive(Clone, Copy)]
struct Trade {
    piece: Victim,
    in_return: Option<Kind>,
}

/// The pieces that a mistake is about, by the squares on which they stand after it. A mistake has both if two pieces
/// attack each other, though its [`Cost`] names only one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stakes {
    /// The opponent's piece that the better line wins.
    pub(super) missed: Option<Square>,
    /// The mover's piece that the refutation wins.
    pub(super) lost: Option<Square>,
}

/// A played move that was not the engine's choice, compared with the engine's choice.
pub(super) struct MoveInQuestion<'a> {
    before: &'a Analysis,
    after: &'a Analysis,
    /// The played move, and then its refutation.
    played_line: Vec<Move>,
    played: Exchanges,
    best: Exchanges,
}

impl<'a> MoveInQuestion<'a> {
    /// Compares the moves by the analyses of the positions `before` and `after` the played move.
    pub(super) fn new(mv: Move, before: &'a Analysis, after: &'a Analysis) -> Self {
        let played_line = [&[mv], &after.pv[..]].concat();
        let played = Exchanges::in_line(&before.position, &played_line, WINDOW_PLIES);
        let best = Exchanges::in_line(&before.position, &before.pv, WINDOW_PLIES);
        Self { before, after, played_line, played, best }
    }

    /// The material that the played move loses, beyond any material that the best move loses too.
    fn material_lost(&self) -> i32 {
        self.best.balance().min(0) - self.played.balance()
    }

    /// Returns the material lost, if the loss is at least a piece and is not a sacrifice.
    pub(super) fn material_thrown_away(&self) -> Option<i32> {
        let is_worse = match (self.before.score, (-self.after.score).one_ply_earlier()) {
            // Nothing is thrown away by a side that is mated anyway, or by a move that forces mate.
            (Score::Mate(..0), _) | (_, Score::Mate(1..)) => false,
            (best, played) => best.value() - played.value() >= LEAST_FALL_IN_SCORE,
        };
        let lost = self.material_lost();
        (is_worse && lost >= LEAST_PIECE).then_some(lost)
    }

    /// The most serious cost that the move's lines show.
    pub(super) fn cost(&self, rules: Rules) -> Option<Cost> {
        let mover = self.before.position.side_to_move();
        let winner_before = winner_by_mate(self.before, rules);
        let winner_after = winner_by_mate(self.after, rules);
        if winner_after == Some(!mover) && winner_before != winner_after {
            return Some(Cost::AllowsMate(self.after.pv.len() as u32));
        }
        if winner_before == Some(mover) && -self.after.score < Score::Cp(LEAST_PIECE) {
            return Some(Cost::MissesWin);
        }
        let lost = self.lost_trade();
        if let Some(missed) = self.missed_trade()
            && lost.is_none_or(|lost| lost.piece.value() <= missed.piece.value())
        {
            return Some(Cost::MissesGain(missed.piece.kind, missed.in_return));
        }
        if let Some(lost) = lost {
            return Some(Cost::Loses(lost.piece.kind, lost.in_return));
        }
        (self.played.has_enemy_promoted_elephant && !self.best.has_enemy_promoted_elephant)
            .then_some(Cost::LetsElephantPromote)
    }

    pub(super) fn stakes(&self) -> Stakes {
        let mv = self.played_line[0];
        let square_after_the_move = |Trade { piece, .. }| {
            if piece.square == mv.from() { mv.to() } else { piece.square }
        };
        Stakes {
            missed: self.missed_trade().map(square_after_the_move),
            lost: self.lost_trade().map(square_after_the_move),
        }
    }

    /// What the better line wins, and the played line does not.
    fn missed_trade(&self) -> Option<Trade> {
        // Both lines are counted again at their ends. So a gain is not named if the better line soon gives it back,
        // or if the played move only puts it off.
        let count = |line: &[Move]| {
            [GAIN_PLIES, LINE_PLIES]
                .map(|plies| Exchanges::in_line(&self.before.position, line, plies))
        };
        let [best, best_later] = count(&self.before.pv);
        let [played, played_later] = count(&self.played_line);
        let gain = best.balance().min(best_later.balance());
        let gained_anyway = played.balance().max(played_later.balance()).max(0);
        if gain - gained_anyway < LEAST_NAMED_LOSS {
            return None;
        }
        let piece = best.dearest_won().filter(|won| !played_later.wins(won.square))?;
        // A pawn that falls later in the line is seldom the line's point, and a deeper search often saves it.
        if piece.kind == Kind::Pawn && piece.square != self.before.pv[0].to() {
            return None;
        }
        let given = best.dearest_lost();
        // Two small pieces for a larger one are a gain too, but one name cannot describe that.
        let is_plain = given.is_none_or(|given| given.value() < piece.value());
        is_plain.then_some(Trade { piece, in_return: given.map(|given| given.kind) })
    }

    /// What the played line loses, and the better line does not.
    fn lost_trade(&self) -> Option<Trade> {
        if self.material_lost() < LEAST_NAMED_LOSS {
            return None;
        }
        let piece = self.played.dearest_lost()?;
        Some(Trade { piece, in_return: self.played.dearest_won().map(|won| won.kind) })
    }
}

/// Returns the winner of an analysis with a mate score, if playing out the principal variation really ends the game.
fn winner_by_mate(analysis: &Analysis, rules: Rules) -> Option<Color> {
    let Score::Mate(_) = analysis.score else { return None };
    let mut game = Game::new(analysis.position, rules);
    for &mv in &analysis.pv {
        game.play(mv).ok()?;
    }
    game.outcome()?.winner
}

/// A cost serialises as its text.
impl serde::Serialize for Cost {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A piece's name, with "the" if each side starts with only one such piece, and otherwise with "a".
fn with_article(kind: Kind) -> String {
    let is_unique =
        matches!(kind.unpromoted(), Kind::Rook | Kind::Bishop | Kind::Elephant | Kind::King);
    format!("{} {}", if is_unique { "the" } else { "a" }, kind.name())
}

/// A piece and what is traded for it, as in `the bishop for a pawn`.
fn trade_in_words(piece: Kind, in_return: Option<Kind>) -> String {
    match in_return {
        Some(in_return) => format!("{} for {}", with_article(piece), with_article(in_return)),
        None => with_article(piece),
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::AllowsMate(plies) => write!(f, "allows mate in {plies}"),
            Self::MissesWin => f.write_str("misses a win"),
            Self::MissesGain(won, given) => {
                write!(f, "misses winning {}", trade_in_words(won, given))
            }
            Self::Loses(lost, won) => write!(f, "loses {}", trade_in_words(lost, won)),
            Self::LetsElephantPromote => f.write_str("lets the elephant promote"),
        }
    }
}
