//! Analysing the positions of a game, on one thread or several.
//!
//! Most moves are clearly sound or clearly bad, and a quick search tells which. So unless the caller sets a limit,
//! a review glances at every position, and then searches deeply only around the moves whose marks are in doubt.

use taishi_core::{Game, Stop};
use taishi_pool::{Event, share};
use taishi_search::{Control, Limits, Progress, ResourceError, Searcher, Skill};

use super::Judgement;
use crate::analyst::Analyst;
use crate::notation::chance_for_black;
use crate::{Analysis, Error, Inquiry, Knowledge, hash_size};

const GLANCE_NODES: u64 = 30_000;
const DEEP_NODES: u64 = 300_000;

/// The work of analysing every position of one game.
pub(crate) struct Survey<'a> {
    pub(crate) game: &'a Game,
    pub(crate) knowledge: &'a Knowledge,
    /// The skill level that the chances assume.
    pub(crate) level: Skill,
    pub(crate) threads: usize,
    pub(crate) stop: &'a Stop,
}

/// One thread's searcher, and the game up to the last position that the thread analysed. A thread gets its positions
/// in order, and so plays each move only once.
struct Worker {
    searcher: Searcher,
    game: Game,
}

impl Survey<'_> {
    /// Analyses the start position, and the position after each move.
    pub(crate) fn run(
        &self,
        limits: &Limits,
        on_progress: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Vec<Analysis>, Error> {
        let positions = self.game.moves().len() + 1;
        let all: Vec<_> = (0..positions).collect();
        if limits.is_bounded() {
            let progress_after = |done| Progress::Positions { done, total: positions };
            return self.analyse_all(&all, limits, progress_after, on_progress);
        }

        // The two passes take about as long as each other, so each counts for half of the progress.
        let total = 2 * positions;
        let progress_after = |done| Progress::Positions { done, total };
        let glance = Limits { nodes: Some(GLANCE_NODES), ..limits.clone() };
        let mut analyses = self.analyse_all(&all, &glance, progress_after, on_progress)?;
        let chances: Vec<_> = (analyses.iter())
            .map(|analysis| chance_for_black(analysis.wdl, analysis.position.side_to_move()))
            .collect();
        on_progress(Progress::Glanced(&chances));

        let doubtful = self.plies_in_doubt(&analyses);
        let progress_after = |done| progress_after(positions + positions * done / doubtful.len());
        let deep = Limits { nodes: Some(DEEP_NODES), ..limits.clone() };
        let deeper = self.analyse_all(&doubtful, &deep, progress_after, on_progress)?;
        for (&ply, analysis) in doubtful.iter().zip(deeper) {
            analyses[ply] = analysis;
        }
        Ok(analyses)
    }

    /// The positions before and after each move whose mark is in doubt, in order.
    fn plies_in_doubt(&self, analyses: &[Analysis]) -> Vec<usize> {
        let mut plies: Vec<_> = Judgement::of_each_move(self.game, analyses)
            .filter(Judgement::is_in_doubt)
            .flat_map(|judgement| [judgement.ply - 1, judgement.ply])
            .collect();
        plies.dedup();
        plies
    }

    /// Analyses the positions after these numbers of plies, which must be in order. `progress_after` says what to
    /// report once so many of them are finished.
    fn analyse_all(
        &self,
        plies: &[usize],
        limits: &Limits,
        progress_after: impl Fn(usize) -> Progress<'static>,
        on_progress: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Vec<Analysis>, Error> {
        if plies.is_empty() {
            return Ok(Vec::new());
        }
        let inquiry = &Inquiry { level: self.level, ..limits.into() };
        let threads = self.threads.clamp(1, plies.len());
        let mut workers: Vec<_> =
            (0..threads).map(|_| self.worker(limits)).collect::<Result<_, _>>()?;
        let mut finished = Vec::with_capacity(plies.len());
        let mut on_event = |event| match event {
            Event::Waiting => on_progress(Progress::Working),
            Event::Finished(ply_and_analysis) => {
                finished.push(ply_and_analysis);
                on_progress(progress_after(finished.len()));
            }
        };
        if let [worker] = &mut workers[..] {
            // A single worker runs on the caller's thread. WebAssembly depends on this, since it cannot start a
            // thread.
            for &ply in plies.iter().take_while(|_| !self.stop.is_set()) {
                let analysis =
                    self.analyse(worker, ply, inquiry, &mut |_| on_event(Event::Waiting));
                on_event(Event::Finished((ply, analysis)));
            }
        } else {
            let workers = workers
                .iter_mut()
                .map(|worker| move |ply| (ply, self.analyse(worker, ply, inquiry, &mut |_| ())));
            share(workers, plies.iter().copied(), self.stop, on_event)
                .map_err(|error| ResourceError::threads(threads, error))?;
        }
        if self.stop.is_set() {
            return Err(Error::Stopped);
        }
        finished.sort_unstable_by_key(|&(ply, _)| ply);
        Ok(finished.into_iter().map(|(_, analysis)| analysis).collect())
    }

    fn worker(&self, limits: &Limits) -> Result<Worker, ResourceError> {
        let searcher = self.knowledge.searcher(hash_size(limits))?;
        Ok(Worker { searcher, game: Game::new(*self.game.start(), self.game.rules()) })
    }

    fn analyse(
        &self,
        Worker { searcher, game }: &mut Worker,
        ply: usize,
        inquiry: &Inquiry,
        on_progress: &mut dyn FnMut(Progress<'_>),
    ) -> Analysis {
        let moves = self.game.moves();
        for &mv in &moves[game.moves().len()..ply] {
            game.play_leniently(mv).expect("the whole game has played this move");
        }
        // If the record continues after the rules have ended the game, the players were using other rules. The
        // position is then analysed without its history, so that a repetition does not end it.
        let has_gone_past_the_end = ply < moves.len() && game.outcome().is_some();
        let game =
            if has_gone_past_the_end { &Game::new(*game.position(), game.rules()) } else { &*game };
        // Each position has a clock of its own.
        let control = &Control::new().stopped_by(self.stop);
        let memo = self.knowledge.memo.as_deref();
        Analyst { searcher, memo, control, on_progress }.analyse(game, inquiry)
    }
}
