//! Analysing every position of a game, on one thread or several.

use taishi_core::{Game, Stop};
use taishi_pool::{Event, share};
use taishi_search::{Control, Progress, ResourceError, Searcher};

use crate::analyst::Analyst;
use crate::{Analysis, Error, Inquiry, Knowledge, hash_size};

/// The work of analysing every position of one game.
pub(crate) struct Survey<'a> {
    pub(crate) game: &'a Game,
    pub(crate) knowledge: &'a Knowledge,
    /// What is asked of each position.
    pub(crate) inquiry: Inquiry,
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
        threads: usize,
        on_progress: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Vec<Analysis>, Error> {
        let total = self.game.moves().len() + 1;
        let mut workers: Vec<_> =
            (0..threads.clamp(1, total)).map(|_| self.worker()).collect::<Result<_, _>>()?;
        let mut finished = Vec::with_capacity(total);
        let mut on_event = |event| match event {
            Event::Waiting => on_progress(Progress::Working),
            Event::Finished(ply_and_analysis) => {
                finished.push(ply_and_analysis);
                on_progress(Progress::Positions { done: finished.len(), total });
            }
        };
        if let [worker] = &mut workers[..] {
            // A single worker runs on the caller's thread. WebAssembly depends on this, since it cannot start a
            // thread.
            for ply in (0..total).take_while(|_| !self.stop.is_set()) {
                let analysis = self.analyse(worker, ply, &mut |_| on_event(Event::Waiting));
                on_event(Event::Finished((ply, analysis)));
            }
        } else {
            let workers = workers
                .iter_mut()
                .map(|worker| move |ply| (ply, self.analyse(worker, ply, &mut |_| ())));
            share(workers, 0..total, self.stop, on_event)
                .map_err(|error| ResourceError::threads(threads, error))?;
        }
        if self.stop.is_set() {
            return Err(Error::Stopped);
        }
        finished.sort_unstable_by_key(|&(ply, _)| ply);
        Ok(finished.into_iter().map(|(_, analysis)| analysis).collect())
    }

    fn worker(&self) -> Result<Worker, ResourceError> {
        let searcher = self.knowledge.searcher(hash_size(&self.inquiry.limits))?;
        Ok(Worker { searcher, game: Game::new(*self.game.start(), self.game.rules()) })
    }

    fn analyse(
        &self,
        Worker { searcher, game }: &mut Worker,
        ply: usize,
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
        Analyst { searcher, memo, control, on_progress }.analyse(game, &self.inquiry)
    }
}
