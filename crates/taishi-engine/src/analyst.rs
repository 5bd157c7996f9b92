//! The searches that make an analysis.

use taishi_core::Game;
use taishi_search::{
    Control, Limits, Line, MateLimits, Progress, QUICK_MATE_PLIES, Report, Score, Searcher,
};

use crate::memo::{self, Memo};
use crate::{Analysis, Inquiry, Problem, Threat};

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
            let line =
                self.find_threat(game, inquiry).and_then(|threat| threat.lines.first().cloned());
            analysis.threat = line.map_or(Threat::Absent, Threat::Line);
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

    /// Analyses the position as if the side to move had passed. Returns `None` if the threat is [`Threat::Absent`].
    pub(crate) fn find_threat(&mut self, game: &Game, inquiry: &Inquiry) -> Option<Analysis> {
        let mut position = *game.position();
        if game.outcome().is_some() || position.in_check() {
            return None;
        }
        position.pass();
        let passed = Game::new(position, game.rules());
        // This search may follow another on the same clock. So its deadline is the time already used, plus the full
        // time again.
        let elapsed = self.control.elapsed().unwrap_or_default();
        let movetime = inquiry.limits.movetime.map(|time| elapsed.min(time) + time);
        let limits = Limits { moves: Vec::new(), lines: 1, movetime, ..inquiry.limits.clone() };
        let report = self.search_afresh(&passed, &limits);
        (!report.lines.is_empty()).then(|| Analysis::new(&passed, report, inquiry.level))
    }
}
