//! A position in a proof, with as much of its past as can turn it into a win.
//!
//! A defender who repeats a position by checking with every move loses. So while the defender keeps checking, the
//! positions of that series are kept. Any other repetition only wastes plies, and no shortest win has one.

use std::rc::Rc;

use taishi_core::{Color, Cycle, Game, Move, Occurrences, Position};

/// The shortest cycle has four plies, and must be played three times.
const SHORTEST_PERPETUAL_CHECK: u32 = 4 * (Occurrences::FINAL - 1);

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
struct Earlier {
    hash: u64,
    is_played: bool,
    in_check: bool,
    previous: Option<Rc<Earlier>>,
}

impl Situation {
    /// A position with no past.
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
        let last = series.into_iter().rev().fold(None, |before: Option<Self>, position| {
            let previous = before.and_then(|before| before.series_up_to(&position, attacker));
            Some(Self { previous, ..played(position) })
        });
        last.unwrap_or_else(|| played(*game.position()))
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

    pub(super) fn without_past(&self) -> Self {
        Self { previous: None, ..self.clone() }
    }

    /// The earlier positions of the series, the latest first.
    fn series(&self) -> impl Iterator<Item = &Earlier> {
        std::iter::successors(self.previous.as_deref(), |earlier| earlier.previous.as_deref())
    }

    /// Whether the defender has given two checks in a row, the first of which the attacker did not answer with one.
    pub(super) fn may_be_in_a_perpetual_check(&self) -> bool {
        self.series().nth(1).is_some() && self.series().any(|earlier| !earlier.in_check)
    }

    /// Whether the series of checks began in the game itself.
    pub(super) fn continues_played_checks(&self) -> bool {
        self.series().any(|earlier| earlier.is_played)
    }

    /// The key of what holds here whatever the past.
    pub(super) fn key(&self) -> u64 {
        self.position.hash() ^ u64::from(self.is_restricted)
    }

    /// The key of what holds here within so many `plies`. It takes in the series if that could end the game in time.
    pub(super) fn key_within(&self, plies: u32) -> u64 {
        if self.series().count() as u32 + plies < SHORTEST_PERPETUAL_CHECK {
            return self.key();
        }
        self.series().fold(self.key(), |key, earlier| key.wrapping_add(earlier.hash.rotate_left(1)))
    }

    /// If the position occurs in the series, and has now occurred often enough to end the game: the cycle
    /// since its first occurrence.
    pub(super) fn final_cycle(&self, game: &Game, attacker: Color) -> Option<Cycle> {
        let hash = self.position.hash();
        let repeats = || self.series().zip(1..).filter(|(earlier, _)| earlier.hash == hash);
        let (_, plies) = repeats().last()?;
        let in_proof = repeats().filter(|(earlier, _)| !earlier.is_played).count();
        let in_game = game.occurrences(hash).map_or(0, |found| found.count as usize);
        if in_game + in_proof + 1 < Occurrences::FINAL as usize {
            return None;
        }
        if repeats().count() < in_game + in_proof {
            // It first occurred before the series began, so neither side has checked throughout.
            return Some(Cycle::new(plies, [0, 0]));
        }
        // The attacker has been in check at every turn, so the question is whether the defender has too.
        let is_mutual = self.series().take(plies).all(|earlier| earlier.in_check);
        let attackers_checks = plies as u32;
        let defenders_checks = if is_mutual { attackers_checks } else { 0 };
        Some(if self.position.side_to_move() == attacker {
            Cycle::new(plies, [attackers_checks, defenders_checks])
        } else {
            Cycle::new(plies, [defenders_checks, attackers_checks])
        })
    }
}
