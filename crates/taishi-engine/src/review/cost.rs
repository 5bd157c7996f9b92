//! Says in plain words what a mistake loses. Each cost is found by replaying the engine's line, and so is never a
//! guess.

use std::fmt;

use taishi_core::{Color, Game, Kind, Move, Position, Rules, Square};
use taishi_search::{Score, piece_value};

use crate::Analysis;

/// The material that a move loses is counted over this many plies, and over any unbroken run of captures after them.
const WINDOW_PLIES: usize = 4;
/// The smallest loss of material that a review mentions. This is a little under a pawn.
const LEAST_NAMED_LOSS: i32 = 90;
/// A loss of at least this much material counts as the loss of a piece.
const LEAST_PIECE: i32 = 250;
/// A lost piece counts as thrown away, and not as sacrificed, only if the score also falls by this much.
const LEAST_FALL_IN_SCORE: i32 = 100;

/// What the refutation of a move shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// The opponent can now force a win, in this many plies.
    AllowsMate(u32),
    /// The mover could have forced a win, and now leads by less than a piece, if at all.
    MissesWin,
    /// The most valuable piece that is lost, and the most valuable piece that is won in return.
    Loses(Kind, Option<Kind>),
    /// The opponent's elephant can promote to a crown prince, which acts as a second king.
    LetsElephantPromote,
}

/// What a line wins and loses for the side that starts it.
#[derive(Default)]
struct Exchanges {
    /// Pieces of the same kind that are traded for each other are in neither `won` nor `lost`.
    won: Vec<Kind>,
    lost: Vec<Kind>,
    has_enemy_promoted_elephant: bool,
}

impl Exchanges {
    fn in_line(position: &Position, line: &[Move]) -> Self {
        let mut exchanges = Self::default();
        // Each piece keeps the kind that it had at the start of the line, even if it promotes before it is captured.
        let mut kinds = Square::ALL.map(|square| position.kind_at(square));
        for (ply, &mv) in line.iter().enumerate() {
            let is_our_move = ply % 2 == 0;
            let piece = kinds[mv.from().index()].take();
            let victim = std::mem::replace(&mut kinds[mv.to().index()], piece);
            match victim {
                Some(victim) => exchanges.count_capture(victim, is_our_move),
                None if ply >= WINDOW_PLIES => break,
                None => {}
            }
            exchanges.has_enemy_promoted_elephant |=
                !is_our_move && mv.is_promotion() && piece == Some(Kind::Elephant);
        }
        exchanges
    }

    fn count_capture(&mut self, victim: Kind, is_our_move: bool) {
        let Self { won, lost, .. } = self;
        let (movers_gains, movers_losses) = if is_our_move { (won, lost) } else { (lost, won) };
        if let Some(index) = movers_losses.iter().position(|&kind| kind == victim) {
            movers_losses.remove(index);
        } else {
            movers_gains.push(victim);
        }
    }

    /// The material won, minus the material lost. A pawn is 100.
    fn balance(&self) -> i32 {
        let total = |kinds: &[Kind]| kinds.iter().map(|kind| piece_value(kind.role())).sum::<i32>();
        total(&self.won) - total(&self.lost)
    }
}

/// A played move that was not the engine's choice, compared with the engine's choice.
pub(super) struct MoveInQuestion<'a> {
    before: &'a Analysis,
    after: &'a Analysis,
    played: Exchanges,
    best: Exchanges,
}

impl<'a> MoveInQuestion<'a> {
    /// Compares the moves by the analyses of the positions `before` and `after` the played move.
    pub(super) fn new(mv: Move, before: &'a Analysis, after: &'a Analysis) -> Self {
        let played_line = [&[mv], &after.pv[..]].concat();
        let played = Exchanges::in_line(&before.position, &played_line);
        let best = Exchanges::in_line(&before.position, &before.pv);
        Self { before, after, played, best }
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

    /// The most serious cost that the move's refutation shows.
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
        let dearest =
            |kinds: &[Kind]| kinds.iter().copied().max_by_key(|kind| piece_value(kind.role()));
        if self.material_lost() >= LEAST_NAMED_LOSS
            && let Some(lost) = dearest(&self.played.lost)
        {
            return Some(Cost::Loses(lost, dearest(&self.played.won)));
        }
        (self.played.has_enemy_promoted_elephant && !self.best.has_enemy_promoted_elephant)
            .then_some(Cost::LetsElephantPromote)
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

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::AllowsMate(plies) => write!(f, "allows mate in {plies}"),
            Self::MissesWin => f.write_str("misses a win"),
            Self::Loses(lost, None) => write!(f, "loses {}", with_article(lost)),
            Self::Loses(lost, Some(won)) => {
                write!(f, "loses {} for {}", with_article(lost), with_article(won))
            }
            Self::LetsElephantPromote => f.write_str("lets the elephant promote"),
        }
    }
}
