//! A position in a proof, with as much of its history as can turn it into a win.
//!
//! A defender who repeats a position by checking with every move loses. So while the defender keeps checking, the
//! positions of that series are kept. Any other repetition only wastes plies, and no shortest win has one.

use std::rc::Rc;

use taishi_core::{Color, Cycle, Game, Move, Occurrences, Position};

/// The plies of the shortest perpetual check: a cycle has at least four, and must be played three times.
const SHORTEST_PERPETUAL_CHECK: u32 = 4 * (Occurrences::FINAL - 1);

/// A position, and the series of checks by the defender that has led to it, if there is one.
#[derive(Clone)]
pub(super) struct Situation {
    pub(super) position: Position,
    /// Whether the position has occurred in the game itself, and not only in the proof.
    is_played: bool,
    /// Whether only some of its moves may be tried, as at a root with `searchmoves`.
    pub(super) is_restricted: bool,
    /// The position before this one, if both belong to a series of the defender's checks.
    previous: Option<Rc<Earlier>>,
}

/// A position in a series of the defender's checks. The series starts just before the first check.
/// The series is a linked list, so that the branches of the tree share their common history.
struct Earlier {
    hash: u64,
    /// Whether the position has occurred in the game itself.
    is_played: bool,
    /// Whether the side to move was in check.
    in_check: bool,
    previous: Option<Rc<Earlier>>,
}

impl Situation {
    /// A position with no history.
    pub(super) const fn new(position: Position) -> Self {
        Self { position, is_played: false, is_restricted: false, previous: None }
    }

    /// A game's present position, with the series of checks that the `attacker` has suffered up to it.
    pub(super) fn of_game(game: &Game, attacker: Color) -> Self {
        let played = |position| Self { is_played: true, ..Self::new(position) };
        let plies = (2 * game.checks_suffered(attacker)).min(game.idle_plies()) as usize;
        if plies == 0 || !game.rules().perpetual_check_loses() {
            return played(*game.position());
        }
        let series: Vec<_> = game.positions_backwards().take(plies + 1).collect();
        let mut from_the_oldest = series.into_iter().rev();
        let mut situation = played(from_the_oldest.next().unwrap_or(*game.position()));
        for position in from_the_oldest {
            let previous = situation.series_up_to(&position, attacker);
            situation = Self { previous, ..played(position) };
        }
        situation
    }

    /// The situation after a legal move, under rules by which perpetual check loses.
    pub(super) fn after(&self, mv: Move, attacker: Color) -> Self {
        let mut next = Self::new(self.position.after_unchecked(mv));
        if !self.position.is_irreversible(mv) {
            next.previous = self.series_up_to(&next.position, attacker);
        }
        next
    }

    /// The series of checks that ends here, if the move to the `next` position is a check or the answer to one.
    fn series_up_to(&self, next: &Position, attacker: Color) -> Option<Rc<Earlier>> {
        let attackers_turn = if next.side_to_move() == attacker { next } else { &self.position };
        attackers_turn.in_check().then(|| {
            Rc::new(Earlier {
                hash: self.position.hash(),
                is_played: self.is_played,
                in_check: self.position.in_check(),
                previous: self.previous.clone(),
            })
        })
    }

    /// A copy of this situation without its series of checks.
    pub(super) fn without_past(&self) -> Self {
        Self { previous: None, ..self.clone() }
    }

    /// The earlier positions of the series, the latest first.
    fn series(&self) -> impl Iterator<Item = &Earlier> {
        std::iter::successors(self.previous.as_deref(), |earlier| earlier.previous.as_deref())
    }

    /// Whether the defender has given two checks in a row, the first of which the attacker did not
    /// answer with a check.
    pub(super) fn may_be_in_a_perpetual_check(&self) -> bool {
        self.series().nth(1).is_some() && self.series().any(|earlier| !earlier.in_check)
    }

    /// Whether the series of checks began in the game itself.
    pub(super) fn continues_played_checks(&self) -> bool {
        self.series().any(|earlier| earlier.is_played)
    }

    /// The key for results that hold here whatever the history is. A restricted root has a key of
    /// its own.
    pub(super) fn key(&self) -> u64 {
        self.position.hash() ^ u64::from(self.is_restricted)
    }

    /// The key for the results of a search that is `plies` deep. If the series of checks could end
    /// the game within those plies, the result depends on the series. The hashes of its positions
    /// are then added to the key.
    pub(super) fn key_within(&self, plies: u32) -> u64 {
        if self.series().count() as u32 + plies < SHORTEST_PERPETUAL_CHECK {
            return self.key();
        }
        self.series().fold(self.key(), |key, earlier| key.wrapping_add(earlier.hash.rotate_left(1)))
    }

    /// The cycle since the position's first occurrence, if the position occurs in the series and has now
    /// occurred often enough to end the game.
    pub(super) fn final_cycle(&self, game: &Game, attacker: Color) -> Option<Cycle> {
        let hash = self.position.hash();
        // These are the earlier occurrences in the series, each with its distance in plies.
        let repeats = || self.series().zip(1..).filter(|(earlier, _)| earlier.hash == hash);
        let (_, plies) = repeats().last()?;
        let in_proof = repeats().filter(|(earlier, _)| !earlier.is_played).count();
        let in_game = game.occurrences(hash).map_or(0, |found| found.count as usize);
        if in_game + in_proof + 1 < Occurrences::FINAL as usize {
            return None;
        }
        if repeats().count() < in_game + in_proof {
            // The position first occurred before the series began, so neither side has checked
            // throughout.
            return Some(Cycle::new(plies, [0, 0]));
        }
        // The attacker has been in check at every turn, so the question is whether the defender has too.
        let is_mutual = self.series().take(plies).all(|earlier| earlier.in_check);
        let checks_on_attacker = plies as u32;
        let checks_on_defender = if is_mutual { checks_on_attacker } else { 0 };
        // A cycle takes the checks that the side to move has suffered, and then those of the other side.
        Some(if self.position.side_to_move() == attacker {
            Cycle::new(plies, [checks_on_attacker, checks_on_defender])
        } else {
            Cycle::new(plies, [checks_on_defender, checks_on_attacker])
        })
    }
}
