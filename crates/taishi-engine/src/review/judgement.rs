//! Judges one move of a review. Its `loss` is the drop in expected result, its `severity` decides its mark, and its
//! `cost` names what was lost, such as a piece.

use serde::Serialize;
use taishi_core::{Color, Game, Move, Position, Rules};
use taishi_record::Mark;
use taishi_search::{Score, Wdl};

use super::cost::{Cost, LINE_PLIES, MoveInQuestion, Stakes};
use crate::Analysis;
use crate::notation::{chance_for_black, for_black, in_tenths};

/// How bad a marked move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lapse {
    /// The move is marked `?!`.
    Inaccuracy,
    /// The move is marked `?`.
    Mistake,
    /// The move is marked `??`.
    Blunder,
}

impl Lapse {
    /// Every lapse, from the worst to the mildest.
    pub const WORST_FIRST: [Self; 3] = [Self::Blunder, Self::Mistake, Self::Inaccuracy];

    /// Classifies a move by its loss of expected result, in percentage points. A small loss gives `None`.
    fn of_loss(loss: f64) -> Option<Self> {
        Self::WORST_FIRST.into_iter().find(|lapse| loss >= lapse.least_loss())
    }

    /// The smallest loss that earns this mark. Lishogi uses the same thresholds.
    const fn least_loss(self) -> f64 {
        match self {
            Self::Inaccuracy => 5.0,
            Self::Mistake => 10.0,
            Self::Blunder => 15.0,
        }
    }

    /// The lapse's name, as in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }

    /// The lapse's mark in a record.
    pub const fn mark(self) -> Mark {
        match self {
            Self::Inaccuracy => Mark::Inaccuracy,
            Self::Mistake => Mark::Mistake,
            Self::Blunder => Mark::Blunder,
        }
    }
}

/// One move of a review.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judgement {
    /// The move's number in the record, from 1.
    pub ply: usize,
    /// Who made the move.
    pub side: Color,
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// Black's score after the move.
    pub score: Score,
    /// Black's expected result after the move, out of 100.
    #[serde(serialize_with = "in_tenths")]
    pub chance: f64,
    /// The expected result that the move lost for its player, in percentage points.
    #[serde(serialize_with = "in_tenths")]
    pub loss: f64,
    /// How bad the move is, if it is bad enough for a mark.
    #[serde(rename = "mark")]
    pub lapse: Option<Lapse>,
    /// The engine's best line. It is empty if the played move was the engine's choice.
    pub better: Vec<Move>,
    /// For a marked move, the opponent's best play after it.
    pub refutation: Vec<Move>,
    /// What the move loses or misses, if its refutation or the better line makes that clear.
    pub cost: Option<Cost>,
    /// If the player is still overlooking the same thing, the `ply` of the mistake that first overlooked it.
    pub repeats: Option<usize>,
    /// For a marked move, the pieces that it misses or loses.
    #[serde(skip)]
    pub(super) stakes: Stakes,
    /// The position before the move.
    #[serde(skip)]
    pub position: Position,
    /// The depth of the `score`.
    #[serde(skip)]
    pub depth: u32,
    /// The percentage points that decide the mark.
    ///
    /// This is normally the `loss`. But once the result is nearly certain, even losing a piece hardly changes the
    /// chances. So a move that throws away a piece is charged at least what that piece would cost in a balanced
    /// game.
    #[serde(skip)]
    pub severity: f64,
}

impl Judgement {
    /// Judges a game's moves, given the analyses of its start and of the position after each move.
    pub(super) fn of_each_move(game: &Game, analyses: &[Analysis]) -> impl Iterator<Item = Self> {
        game.moves().iter().enumerate().map(|(index, &mv)| {
            let before = &analyses[index];
            let after = &analyses[index + 1];
            Self::new(index + 1, mv, game.rules(), before, after)
        })
    }

    /// Judges a move by the analyses of the positions `before` and `after` it.
    fn new(ply: usize, mv: Move, rules: Rules, before: &Analysis, after: &Analysis) -> Self {
        let position = before.position;
        let side = position.side_to_move();
        let mut judgement = Self {
            ply,
            side,
            mv,
            score: for_black(after.score, !side),
            chance: chance_for_black(after.wdl, !side),
            loss: 0.0,
            lapse: None,
            better: Vec::new(),
            refutation: Vec::new(),
            cost: None,
            repeats: None,
            stakes: Stakes::default(),
            position,
            depth: after.depth,
            severity: 0.0,
        };
        if before.best_move == Some(mv) {
            return judgement;
        }
        judgement.better = before.pv.iter().copied().take(LINE_PLIES).collect();

        // `after` is from the opponent's side, so the mover's loss is before − (1 − after).
        let lost_expectation = before.wdl.expectation() + after.wdl.expectation() - 1.0;
        judgement.loss = 100.0 * lost_expectation.max(0.0);
        let played = MoveInQuestion::new(mv, before, after);
        let loss_in_an_even_game = played.material_thrown_away().map_or(0.0, |material| {
            let chances = Wdl::of(Score::Cp(-material), position.occupied().len(), before.level);
            (50.0 - 100.0 * chances.expectation()).max(Lapse::Inaccuracy.least_loss())
        });
        judgement.severity = judgement.loss.max(loss_in_an_even_game);

        judgement.lapse = Lapse::of_loss(judgement.severity);
        if judgement.lapse.is_some() {
            judgement.cost = played.cost(rules);
            judgement.stakes = played.stakes();
            let length = match judgement.cost {
                Some(Cost::AllowsMate(plies)) => plies as usize,
                _ => LINE_PLIES,
            };
            judgement.refutation = after.pv.iter().copied().take(length).collect();
        }
        judgement
    }

    /// Whether the move is so near to a threshold that a deeper search may well change its mark.
    pub(super) fn is_in_doubt(&self) -> bool {
        const MARGIN: f64 = 1.0;
        Lapse::WORST_FIRST.iter().any(|lapse| (self.severity - lapse.least_loss()).abs() < MARGIN)
    }

    /// Whether the move owes its mark to a piece that it throws away, and not to its `loss` alone.
    pub(super) fn is_marked_for_material(&self) -> bool {
        self.lapse != Lapse::of_loss(self.loss)
    }
}
