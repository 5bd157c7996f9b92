//! What a mistake costs, in plain words. Each is found by replaying a line, and so is never a guess.

use std::fmt;

use taishi_core::{Color, Game, Kind, Move, Position, Rules, Square};
use taishi_search::{Score, piece_value};

use crate::Analysis;

/// What happens within so many plies of a move, or in the captures that follow them, is put down to it.
const WINDOW: usize = 4;
/// The least loss of material that is named, which is a little under a pawn.
const LEAST_LOSS: i32 = 90;

/// A loss counts as a piece thrown away if it is this large, and the score falls by this much too.
const LEAST_PIECE: i32 = 250;
const LEAST_FALL: i32 = 100;

/// What the refutation of a move shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// The opponent can now force a win, in so many plies.
    AllowsMate(u32),
    /// The mover could have forced one, and is now not even a piece ahead.
    MissesWin,
    /// The best piece that is lost, and the best that is won for it.
    Loses(Kind, Option<Kind>),
    /// The opponent gets a second royal.
    LetsElephantPromote,
}

/// What a line does for the side that starts it.
#[derive(Default)]
struct Replay {
    /// Like pieces that are exchanged are in neither list.
    won: Vec<Kind>,
    lost: Vec<Kind>,
    has_enemy_prince: bool,
}

impl Replay {
    fn of(position: Position, line: &[Move]) -> Self {
        // A piece is known by what it was at the start, though it may promote before it is taken.
        let (mut replay, mut kinds) =
            (Self::default(), Square::ALL.map(|square| position.kind_at(square)));
        for (ply, &mv) in line.iter().enumerate() {
            let (piece, is_ours) = (kinds[mv.from().index()].take(), ply % 2 == 0);
            let victim = std::mem::replace(&mut kinds[mv.to().index()], piece);
            if ply >= WINDOW && victim.is_none() {
                break;
            }
            let Self { won, lost, .. } = &mut replay;
            let (credits, debts) = if is_ours { (won, lost) } else { (lost, won) };
            match debts.iter().position(|&kind| Some(kind) == victim) {
                Some(index) => drop(debts.remove(index)),
                None => credits.extend(victim),
            }
            replay.has_enemy_prince |=
                !is_ours && mv.is_promotion() && piece == Some(Kind::Elephant);
        }
        replay
    }

    fn balance(&self) -> i32 {
        let total = |kinds: &[Kind]| kinds.iter().map(|kind| piece_value(kind.role())).sum::<i32>();
        total(&self.won) - total(&self.lost)
    }

    /// What a move's line does, and what the best line does.
    fn both(position: Position, mv: Move, before: &Analysis, after: &Analysis) -> [Self; 2] {
        [&[&[mv], after.pv()].concat(), before.pv()].map(|line| Self::of(position, line))
    }

    /// The material that this line loses, beyond what the `best` one does. A pawn is 100.
    fn loss_beside(&self, best: &Self) -> i32 {
        best.balance().min(0) - self.balance()
    }
}

/// The material that a move loses, beside the best one, if that is a piece or more and no sacrifice.
pub(super) fn thrown_away(
    position: Position,
    mv: Move,
    before: &Analysis,
    after: &Analysis,
) -> Option<i32> {
    let [played, best] = Replay::both(position, mv, before, after);
    let is_worse = match (before.score, (-after.score).one_ply_earlier()) {
        // Nothing is thrown away by a side that is mated anyway, or by a move that forces mate.
        (Score::Mate(..0), _) | (_, Score::Mate(1..)) => false,
        (best, played) => best.value() - played.value() >= LEAST_FALL,
    };
    Some(played.loss_beside(&best)).filter(|&lost| lost >= LEAST_PIECE && is_worse)
}

/// The winner of a line that is called a mate, if it does end the game.
fn mate_by(position: Position, rules: Rules, analysis: &Analysis) -> Option<Color> {
    let mut game = Game::new(position, rules);
    matches!(analysis.score, Score::Mate(_)).then_some(())?;
    analysis.pv().iter().try_for_each(|&mv| game.play(mv)).ok()?;
    game.outcome()?.winner
}

impl Cost {
    /// The gravest that a move shows, given the analyses `before` and `after` it.
    pub(super) fn of(
        position: Position,
        rules: Rules,
        mv: Move,
        before: &Analysis,
        after: &Analysis,
    ) -> Option<Self> {
        let (mover, next) = (position.side_to_move(), position.after_unchecked(mv));
        let (could, now) = (mate_by(position, rules, before), mate_by(next, rules, after));
        let [played, best] = Replay::both(position, mv, before, after);
        let dearest =
            |kinds: &[Kind]| kinds.iter().copied().max_by_key(|kind| piece_value(kind.role()));
        if now == Some(!mover) && could != now {
            Some(Self::AllowsMate(after.pv().len() as u32))
        } else if could == Some(mover) && -after.score < Score::Cp(LEAST_PIECE) {
            Some(Self::MissesWin)
        } else if let Some(lost) =
            dearest(&played.lost).filter(|_| played.loss_beside(&best) >= LEAST_LOSS)
        {
            Some(Self::Loses(lost, dearest(&played.won)))
        } else {
            (played.has_enemy_prince && !best.has_enemy_prince).then_some(Self::LetsElephantPromote)
        }
    }

    /// A code by which a page can translate the words, and what they name: a number, or pieces as in an SFEN.
    pub fn parts(self) -> Vec<String> {
        let (code, values) = match self {
            Self::AllowsMate(plies) => ("allowsMate", vec![plies.to_string()]),
            Self::MissesWin => ("missesWin", vec![]),
            Self::Loses(lost, None) => ("loses", vec![lost.to_string()]),
            Self::Loses(lost, Some(won)) => ("losesFor", vec![lost.to_string(), won.to_string()]),
            Self::LetsElephantPromote => ("letsElephantPromote", vec![]),
        };
        [vec![code.into()], values].concat()
    }
}

/// A side has only one of some pieces.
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
