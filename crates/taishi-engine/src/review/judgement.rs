//! What each move cost, and what that adds up to for each player.

use taishi_core::{Color, Move, Position};
use taishi_record::{Mark, Record};
use taishi_search::{Control, Limits, Score, Skill, Wdl};

use super::cost::{Cost, thrown_away};
use super::survey::Survey;
use super::totals::{Marks, Player, phase_of, tenths};
use crate::notation::{chance_for_black, for_black, usi_line};
use crate::{Analysis, Error, Knowledge, Progress};

/// The least loss, in points of expected result out of 100, for each mark. Lishogi's are the same.
pub(super) const MARKS: [(f64, Mark, &str); 3] = [
    (15.0, Mark::Blunder, "blunder"),
    (10.0, Mark::Mistake, "mistake"),
    (5.0, Mark::Inaccuracy, "inaccuracy"),
];
pub(super) const REFUTATION: &str = "Refutation: ";
const VOLATILITY_PLIES: usize = 8;
const LINE_PLIES: usize = 10;

/// A game with each move judged. [`Engine::review`](crate::Engine::review) makes one.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// The game as it was given.
    pub record: Record,
    /// The chances, and so the marks, are those of two players at this level.
    pub level: Skill,
    /// Black's expected result before the first move, out of 100.
    pub first_chance: f64,
    /// The main line.
    pub moves: Vec<Judged>,
}

/// One move of a review.
#[derive(Clone, Debug, PartialEq)]
pub struct Judged {
    /// The position before the move.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// After the move, for Black.
    pub score: Score,
    /// Black's expected result after the move, out of 100.
    pub chance: f64,
    /// The depth of that score.
    pub depth: u32,
    /// What it cost the mover, in the same points.
    pub loss: f64,
    /// What it is marked by. That is its loss, or what a piece that it throws away would cost in an
    /// even game, if that is more. So such a move is marked even where the result is near certain.
    pub severity: f64,
    /// The engine's choice, if it was another move.
    pub better: Vec<Move>,
    /// If it has a mark, the opponent's best play after it.
    pub refutation: Vec<Move>,
    /// What that shows, where it is plain.
    pub cost: Option<Cost>,
}

impl Judged {
    /// The refutation and the cost, as one line.
    pub(super) fn why(&self) -> Option<String> {
        let cost = self.cost.map_or(String::new(), |cost| format!(" (the move {cost})"));
        (!self.refutation.is_empty())
            .then(|| format!("{REFUTATION}{}{cost}", usi_line(&self.refutation)))
    }
    /// Who made the move.
    pub fn mover(&self) -> Color {
        self.position.side_to_move()
    }

    /// Its mark and the mark's name, if it lost enough for one.
    pub fn verdict(&self) -> Option<(Mark, &'static str)> {
        MARKS
            .iter()
            .find(|(least, ..)| self.severity >= *least)
            .map(|&(_, mark, name)| (mark, name))
    }

    /// Whether only the piece that it throws away has earned it its mark.
    pub(super) fn is_marked_for_material(&self) -> bool {
        self.verdict()
            .is_some_and(|(mark, _)| MARKS.iter().any(|it| it.1 == mark && self.loss < it.0))
    }

    /// Lichess's published curve, from 100 for no loss down to 0.
    fn accuracy(&self) -> f64 {
        (103.1668 * (-0.04354 * self.severity).exp() - 3.1668).clamp(0.0, 100.0)
    }
}

impl Review {
    /// The nodes that each position gets, unless the user says otherwise.
    pub const USUAL_NODES: u64 = 300_000;

    /// The level that people are taken to play at, unless the user says otherwise. At the engine's own, a pawn
    /// decides the game, and little that a player does after losing one would be marked.
    pub const USUAL_LEVEL: Skill = Skill::new(8);
    pub(super) const WHOSE_CHANCES: &str = "Chances are those of two players at level";

    pub(crate) fn of(
        record: Record,
        level: Skill,
        knowledge: &Knowledge,
        limits: &Limits,
        threads: usize,
        control: &Control,
        tell: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Self, Error> {
        let whole = record.game(record.rules().unwrap_or_default());
        let survey = Survey { game: &whole, knowledge, limits, control };
        let analyses = survey.run(threads, tell)?;

        let judge = |((position, &mv), pair): ((Position, &Move), &[Analysis])| {
            let (mover, before, after) = (position.side_to_move(), &pair[0], &pair[1]);
            let is_best = before.pv().first() == Some(&mv);
            let loss =
                100.0 * (before.wdl(level).expectation() + after.wdl(level).expectation() - 1.0);
            let in_an_even_game = thrown_away(position, mv, before, after).map_or(0.0, |lost| {
                let chances = Wdl::of(Score::Cp(-lost), position.occupied().len(), level);
                (50.0 - 100.0 * chances.expectation()).max(MARKS[2].0)
            });
            let loss = if is_best { 0.0 } else { loss.max(0.0) };
            let severity = if is_best { 0.0 } else { loss.max(in_an_even_game) };
            let is_marked = severity >= MARKS[2].0;
            let cost =
                is_marked.then(|| Cost::of(position, whole.rules(), mv, before, after)).flatten();
            let shown =
                if let Some(Cost::AllowsMate(plies)) = cost { plies as usize } else { LINE_PLIES };
            Judged {
                refutation: after
                    .pv()
                    .iter()
                    .copied()
                    .take(if is_marked { shown } else { 0 })
                    .collect(),
                cost,
                position,
                mv,
                score: for_black(after.score, !mover),
                chance: chance_for_black(after.wdl(level), !mover),
                depth: after.depth(),
                loss,
                severity,
                better: before
                    .pv()
                    .iter()
                    .copied()
                    .take(if is_best { 0 } else { LINE_PLIES })
                    .collect(),
            }
        };
        let moves =
            whole.positions().zip(whole.moves()).zip(analyses.windows(2)).map(judge).collect();
        Ok(Self {
            first_chance: chance_for_black(analyses[0].wdl(level), record.start.side_to_move()),
            level,
            record,
            moves,
        })
    }

    /// How much the chances swing around a move. It weights the move, so that a long won ending
    /// does not flatter both players.
    fn volatility(&self, index: usize) -> f64 {
        let window = &self.moves[index.saturating_sub(VOLATILITY_PLIES - 1)..=index];
        let average = |term: &dyn Fn(f64) -> f64| {
            window.iter().map(|judged| term(judged.chance)).sum::<f64>() / window.len() as f64
        };
        let mean = average(&|chance| chance);
        average(&|chance| (chance - mean).powi(2)).sqrt().clamp(0.5, 12.0)
    }

    /// Halfway between the weighted mean and the harmonic one, in which a blunder cannot hide.
    fn accuracy(&self, color: Color) -> Option<f64> {
        let own = || self.moves.iter().enumerate().filter(|(_, judged)| judged.mover() == color);
        let sum = |term: fn(f64, f64) -> f64| {
            own()
                .map(|(index, judged)| term(judged.accuracy(), self.volatility(index)))
                .sum::<f64>()
        };
        own().next()?;
        let weighted = sum(|accuracy, weight| accuracy * weight) / sum(|_, weight| weight);
        Some(f64::midpoint(
            weighted,
            own().count() as f64 / sum(|accuracy, _| 1.0 / accuracy.max(1.0)),
        ))
    }

    /// How one side played.
    pub fn player(&self, color: Color) -> Player {
        let (name, accuracy) =
            (self.record.players[color.index()].clone(), self.accuracy(color).map(tenths));
        let mut player = Player { name, games: 1, accuracy, ..Player::default() };
        for judged in self.moves.iter().filter(|judged| judged.mover() == color) {
            let marks = Marks::of(judged.verdict().map(|(mark, _)| mark));
            player.marks.add(marks);
            player.phases[phase_of(&judged.position)].add(marks);
        }
        player
    }

    /// How Black and White played.
    pub fn players(&self) -> [Player; 2] {
        Color::ALL.map(|color| self.player(color))
    }

    /// The player's name with the side, or the side alone.
    pub(super) fn title(&self, color: Color) -> String {
        match self.record.players[color.index()].replace(char::is_control, " ").as_str() {
            "" => color.to_string(),
            name => format!("{name} ({color})"),
        }
    }

    pub(super) fn player_line(&self, color: Color) -> String {
        let accuracy =
            self.accuracy(color).map_or("unknown".into(), |accuracy| format!("{accuracy:.0}%"));
        let Marks { inaccuracies, mistakes, blunders, .. } = self.player(color).marks;
        format!(
            "{}: accuracy {accuracy}, inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}",
            self.title(color)
        )
    }

    pub(super) fn level_line(&self) -> String {
        format!("{} {}", Self::WHOSE_CHANCES, self.level.level())
    }
}
