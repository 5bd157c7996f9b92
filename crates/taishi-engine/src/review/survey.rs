//! Analysing every position of a game, on one thread or several.

use taishi_core::Game;
use taishi_pool::{PULSE, Stop, share};
use taishi_search::{Control, Limits, ResourceError, Searcher};

use crate::{Analysis, Error, Knowledge, Progress, hash_size};

pub(super) struct Survey<'a> {
    pub(super) game: &'a Game,
    pub(super) knowledge: &'a Knowledge,
    pub(super) limits: &'a Limits,
    pub(super) control: &'a Control,
}

/// A searcher, and the game as far as it has come. It takes positions in order, and so plays each move once.
struct Analyst {
    searcher: Searcher,
    game: Game,
}

impl Survey<'_> {
    pub(super) fn run(
        &self,
        threads: usize,
        tell: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Vec<Analysis>, Error> {
        let (total, stop) = (self.game.moves().len() + 1, &Stop::default());
        let (mut analyses, mut done) = (vec![None; total], 0);
        let mut hear = |news: Option<(usize, Analysis)>| {
            if let Some((ply, found)) = news {
                (analyses[ply], done) = (Some(found), done + 1);
                tell(Progress::Reviewed { done, total });
            } else {
                tell(Progress::Working);
            }
            if self.control.is_stopped() {
                stop.set();
            }
        };
        let mut team: Vec<_> =
            (0..threads.clamp(1, total)).map(|_| self.analyst()).collect::<Result<_, _>>()?;
        if let [alone] = &mut team[..] {
            // WebAssembly has no threads.
            for ply in (0..total).take_while(|_| !stop.is_set()) {
                let found = self.analyse(alone, ply, stop, &mut || hear(None));
                hear(found);
            }
        } else {
            let workers = team
                .iter_mut()
                .map(|analyst| move |ply| self.analyse(analyst, ply, stop, &mut || ()));
            share(workers, 0..total, stop, PULSE, |news| hear(news.flatten()))
                .map_err(|error| ResourceError::threads(threads, error))?;
        }
        analyses.into_iter().collect::<Option<_>>().ok_or(Error::Stopped)
    }

    fn analyst(&self) -> Result<Analyst, ResourceError> {
        let searcher = self.knowledge.searcher(hash_size(self.limits))?;
        Ok(Analyst { searcher, game: Game::new(*self.game.start(), self.game.rules()) })
    }

    /// It gives none if it is stopped.
    fn analyse(
        &self,
        Analyst { searcher, game }: &mut Analyst,
        ply: usize,
        stop: &Stop,
        pulse: &mut dyn FnMut(),
    ) -> Option<(usize, Analysis)> {
        let moves = self.game.moves();
        let played =
            moves[game.moves().len()..ply].iter().try_for_each(|&mv| game.play_leniently(mv));
        debug_assert_eq!(played, Ok(()));
        // Players who went on past a repetition were playing by other rules.
        let afresh = (ply < moves.len() && game.outcome().is_some())
            .then(|| Game::new(*game.position(), game.rules()));
        // Each position has a clock of its own.
        let control = Control::new();
        let analysis = Analysis::of(
            afresh.as_ref().unwrap_or(game),
            searcher,
            self.knowledge.memo.as_deref(),
            self.limits,
            &control,
            &mut |_| {
                pulse();
                if stop.is_set() {
                    control.stop();
                }
            },
        );
        (!control.is_stopped()).then_some((ply, analysis))
    }
}
