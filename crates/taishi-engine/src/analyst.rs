//! The searches that make an analysis.

use taishi_core::Game;
use taishi_search::{
    Control, Limits, Line, MateLimits, Progress, QUICK_MATE_PLIES, Report, Score, Searcher,
};

use crate::memo::{self, Memo};
use crate::{AnalysedLine, Analysis, Inquiry, Problem, Threat};

/// Analyses one position with a borrowed searcher.
pub(crate) struct Analyst<'a> {
    pub(crate) searcher: &'a mut Searcher,
    /// The cache of finished searches, if there is one.
    pub(crate) memo: Option<&'a dyn Memo>,
    pub(crate) control: &'a Control,
    pub(crate) on_progress: &'a mut dyn FnMut(Progress<'_>),
}

impl Analyst<'_> {
    pub(crate) fn analyse(&mut self, game: &Game, inquiry: &Inquiry) -> Analysis {
        let report = if inquiry.is_live {
            self.search_live(game, &inquiry.limits)
        } else {
            self.search_afresh(game, &inquiry.limits)
        };
        let mut analysis = Analysis::new(game, report, inquiry.level);
        if inquiry.finds_threat {
            analysis.threat = self.find_threat(game, inquiry);
        }
        analysis
    }

    /// Returns the cached report if the memo has one. Otherwise clears the searcher, and searches. If the game is
    /// over, the report has no line.
    fn search_afresh(&mut self, game: &Game, limits: &Limits) -> Report {
        if game.outcome().is_some() {
            return Report::default();
        }
        let limits = Limits { whole_depths: true, ..limits.clone() };
        let question =
            memo::Question { game, limits: &limits, equipment: self.searcher.equipment() };
        if let Some(report) = self.memo.and_then(|memo| question.recall(memo)) {
            return report;
        }
        self.searcher.clear();
        let report = self.searcher.search(game, &limits, self.control, &mut *self.on_progress);
        // A search that was stopped has not reached its limits, so its report must not be cached.
        if let Some(memo) = self.memo
            && !self.control.stop().is_set()
        {
            question.note(memo, &report);
        }
        report
    }

    fn search_live(&mut self, game: &Game, limits: &Limits) -> Report {
        match self.prove_long_mate(game, limits) {
            Some(report) => {
                (self.on_progress)(Progress::Depth(&report));
                report
            }
            None => self.searcher.search(game, limits, self.control, &mut *self.on_progress),
        }
    }

    /// If the limits ask for a long mate, runs the mate prover with half of the nodes and time. A short mate needs
    /// no prover, because the ordinary search finds it.
    fn prove_long_mate(&mut self, game: &Game, limits: &Limits) -> Option<Report> {
        let plies = limits.mate.filter(|&plies| plies > QUICK_MATE_PLIES && limits.lines <= 1)?;
        let limits = MateLimits {
            plies: Some(plies),
            nodes: Some(limits.nodes.map_or(Problem::USUAL_NODES, |nodes| nodes / 2)),
            time: limits.expected_time().map(|time| time / 2),
            moves: limits.moves.clone(),
            any_win: true,
            ..MateLimits::default()
        };
        let solution =
            self.searcher.prove_mate(game, &limits, self.control, &mut *self.on_progress);
        let plies = solution.plies()?;
        let line = Line::exact(game.position(), solution.line, Score::mate(true, plies), plies);
        Some(Report {
            lines: vec![line],
            nodes: solution.nodes,
            time: self.control.elapsed().unwrap_or_default(),
            ..Report::default()
        })
    }

    fn find_threat(&mut self, game: &Game, inquiry: &Inquiry) -> Threat {
        let Some(passed) = Threat::game_after_a_pass(game) else { return Threat::CannotPass };
        // Both searches share one clock, which has been running since the first search began. So the second search's
        // deadline is the time already used, plus the full time again.
        let elapsed = self.control.elapsed().unwrap_or_default();
        let movetime = inquiry.limits.movetime.map(|time| elapsed.min(time) + time);
        let limits = Limits { moves: Vec::new(), lines: 1, movetime, ..inquiry.limits.clone() };
        match self.search_afresh(&passed, &limits).lines.first() {
            Some(line) => Threat::Line(AnalysedLine::new(line, inquiry.level)),
            None => Threat::CannotPass,
        }
    }
}
