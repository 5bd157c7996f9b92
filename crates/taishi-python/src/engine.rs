use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use pyo3::prelude::*;
use taishi_engine::options::{MAX_THREADS, all_cores, useful};
use taishi_engine::{
    Analysis, Control, Disk, EnginePool, Knowledge, Limits, MateLimits, Options, Problem, Review,
    Watch, book, hash_size,
};
use taishi_search::MAX_MATE_PLIES;
use taishi_tablebase::Prober;

use crate::answers::{self, Made};
use crate::arguments::{self, bad, limits, within};
use crate::batch::Analyses;
use crate::board::{Board, game_of};
use crate::moves::Listed;
use crate::records::{self, FlatRecord};
use crate::review::{self, Reviewed};
use crate::waiting::{self, Process, name_faulty};

/// Taishi's search.
///
/// ``hash`` is in megabytes, and by default suits each search. ``skill``, from 1 to 20, weakens
/// ``play``, and ``seed`` makes its choices repeat. ``network`` names a network's file, and ``tables`` a
/// folder of solved endings. With ``book``, a file or ``True`` for the built-in one, ``play`` chooses
/// among its moves within ``book_margin`` of the best.
///
/// A position is a ``Board``, or a text that makes one. A search ends at the first of ``depth``,
/// ``nodes`` and ``time``, which is in seconds. It releases the GIL, and Ctrl-C stops it.
#[pyclass(module = "taishi", frozen)]
pub(crate) struct Engine {
    /// This lock is only held with the GIL, and so never across a fork.
    searcher: Mutex<(Process, Searcher)>,
    seed: Option<u64>,
    options: Options,
    knowledge: Knowledge,
    hash: Option<usize>,
}

type Searcher = Arc<Mutex<taishi_engine::Engine>>;

fn new_searcher(
    options: &Options,
    knowledge: &Knowledge,
    seed: Option<u64>,
) -> PyResult<(Process, Searcher)> {
    let mut searcher =
        taishi_engine::Engine::new(options.clone(), knowledge.clone()).map_err(bad)?;
    // Forked workers start with the same source of chance, and must not all play alike.
    let own =
        || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), std::process::id());
    searcher.seed(seed.unwrap_or_else(own));
    Ok((Process::this(), Arc::new(searcher.into())))
}

/// Waits for another thread to be done with the engine, unless it is stopped first.
fn take_turn<'a>(
    searcher: &'a Searcher,
    control: &Control,
) -> Option<MutexGuard<'a, taishi_engine::Engine>> {
    while !control.is_stopped() {
        match searcher.try_lock() {
            Ok(engine) => return Some(engine),
            Err(TryLockError::Poisoned(engine)) => return Some(engine.into_inner()),
            Err(TryLockError::WouldBlock) => {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
        }
    }
    None
}

#[derive(FromPyObject)]
enum BookChoice {
    #[pyo3(annotation = "bool")]
    BuiltIn(bool),
    #[pyo3(annotation = "path")]
    File(PathBuf),
}

fn jobs(jobs: Option<i128>) -> PyResult<usize> {
    let asked = jobs.map(|jobs| within("jobs", jobs, 1..=MAX_THREADS as u64)).transpose()?;
    Ok(asked.map_or_else(all_cores, |jobs| useful(jobs as usize)))
}

fn analysis_limits(
    depth: Option<i128>,
    nodes: Option<i128>,
    time: Option<f64>,
    multipv: i128,
    searchmoves: Option<Vec<Bound<'_, PyAny>>>,
) -> PyResult<Limits> {
    let moves = searchmoves
        .iter()
        .flatten()
        .map(|mv| mv.str()?.to_cow()?.trim().parse().map_err(bad))
        .collect::<PyResult<_>>()?;
    let lines = within("multipv", multipv, 1..=500)? as usize;
    Ok(Limits { lines, moves, ..limits(depth, nodes, time, Limits::depth(Analysis::USUAL_DEPTH))? })
}

impl Engine {
    fn options_for(&self, limits: &Limits) -> Options {
        Options {
            hash_megabytes: self.hash.unwrap_or_else(|| hash_size(limits)),
            ..self.options.clone()
        }
    }

    /// A forked process gets one of its own: the parent's has no threads there, and may be in use for ever.
    fn searcher(&self) -> PyResult<Searcher> {
        let mut own = self.searcher.lock().unwrap_or_else(PoisonError::into_inner);
        if own.0 != Process::this() {
            std::mem::forget(std::mem::replace(
                &mut *own,
                new_searcher(&self.options, &self.knowledge, self.seed)?,
            ));
        }
        Ok(Arc::clone(&own.1))
    }

    fn run<T: Send>(
        &self,
        py: Python<'_>,
        options: Options,
        work: impl FnOnce(&mut taishi_engine::Engine, Watch<'_>) -> T + Send,
    ) -> PyResult<T> {
        let searcher = self.searcher()?;
        let answer = waiting::run(py, |control| {
            let mut engine = take_turn(&searcher, control).ok_or(taishi_engine::Error::Stopped)?;
            // The time starts now, and not while another thread had the engine.
            let watch = Watch::while_wanted(|| !control.is_stopped());
            engine.set_options(options).map(|()| work(&mut engine, watch))
        })?;
        name_faulty(py, self.knowledge.tables()).and(answer.map_err(bad))
    }
}

#[pymethods]
#[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
impl Engine {
    #[new]
    #[pyo3(signature = (*, threads = 1, hash = None, skill = 20, seed = None, network = None, tables = None, book = None, book_margin = 5))]
    fn new(
        py: Python<'_>,
        threads: i128,
        hash: Option<i128>,
        skill: i128,
        seed: Option<i128>,
        network: Option<PathBuf>,
        tables: Option<PathBuf>,
        book: Option<BookChoice>,
        book_margin: i128,
    ) -> PyResult<Self> {
        let name = |path: Option<PathBuf>| {
            path.map_or(Knowledge::BUILT_IN.into(), |path| path.display().to_string())
        };
        let (own_book, book) = match book.unwrap_or(BookChoice::BuiltIn(false)) {
            BookChoice::BuiltIn(is_wanted) => (is_wanted, None),
            BookChoice::File(path) => (true, Some(path)),
        };
        let knowledge = Knowledge::default().with_network(&name(network), &Disk);
        let knowledge = knowledge
            .and_then(|knowledge| knowledge.with_tables(&name(tables), &Disk))
            .and_then(|knowledge| knowledge.with_book(&name(book), &Disk))
            .map_err(bad)?;
        name_faulty(py, knowledge.tables())?;
        knowledge.book_faults().iter().try_for_each(|fault| waiting::warn(py, fault))?;
        let hash = hash
            .map(|hash| within("hash", hash, 1..=1 << 25))
            .transpose()?
            .map(|hash| hash as usize);
        let options = Options {
            hash_megabytes: hash.unwrap_or(1),
            threads: within("threads", threads, 1..=MAX_THREADS as u64)? as usize,
            skill: arguments::level("skill", skill)?.level().into(),
            own_book,
            book_margin: within("book_margin", book_margin, 0..=30_000)? as u32,
            ..Options::default()
        };
        let seed = seed.map(|seed| seed as u64);
        let searcher = new_searcher(&options, &knowledge, seed)?.into();
        Ok(Self { searcher, seed, options, knowledge, hash })
    }

    /// Judges a position from a clean slate, as ``taishi analyse`` does: to depth 16, unless a limit is given.
    /// The chances are those of two players at a ``level``, where 20 is the engine's own. Only the first moves in
    /// ``searchmoves`` are searched, if it is given. ``threat`` adds what the opponent would do if it were their move.
    #[pyo3(signature = (position, *, depth = None, nodes = None, time = None, multipv = 1, level = 20, searchmoves = None, threat = false))]
    fn analyse<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        depth: Option<i128>,
        nodes: Option<i128>,
        time: Option<f64>,
        multipv: i128,
        level: i128,
        searchmoves: Option<Vec<Bound<'_, PyAny>>>,
        threat: bool,
    ) -> Made<'py> {
        let level = arguments::level("level", level)?;
        let (game, limits) =
            (game_of(position)?, analysis_limits(depth, nodes, time, multipv, searchmoves)?);
        let (py, options) = (position.py(), self.options_for(&limits));
        let found = self
            .run(py, options, |engine, watch| engine.examine(&game, &limits, threat, watch))?
            .map_err(bad)?;
        answers::analysis(py, &found, level)
    }

    /// Analyses any number of positions, ``jobs`` at a time: by default, one for each core.
    #[pyo3(signature = (positions, *, depth = None, nodes = None, time = None, multipv = 1, level = 20, searchmoves = None, threat = false, jobs = None))]
    fn analyse_many(
        &self,
        positions: &Bound<'_, PyAny>,
        depth: Option<i128>,
        nodes: Option<i128>,
        time: Option<f64>,
        multipv: i128,
        level: i128,
        searchmoves: Option<Vec<Bound<'_, PyAny>>>,
        threat: bool,
        jobs: Option<i128>,
    ) -> PyResult<Analyses> {
        let (limits, jobs) =
            (analysis_limits(depth, nodes, time, multipv, searchmoves)?, self::jobs(jobs)?);
        let positions = positions.try_iter()?.unbind();
        let options = Options { threads: 1, ..self.options_for(&limits) };
        let pool = EnginePool::new(jobs, &options, &self.knowledge).map_err(bad)?;
        Ok(Analyses {
            positions,
            backlog: pool.backlog(),
            pool,
            limits,
            threat,
            level: arguments::level("level", level)?,
            tables: self.knowledge.tables().clone(),
            process: Process::this(),
            tickets: Mutex::default(),
        })
    }

    /// Chooses a move at the engine's skill, or ``None`` if there is none. With no limit it thinks for a second.
    #[pyo3(signature = (position, *, depth = None, nodes = None, time = None))]
    fn play(
        &self,
        position: &Bound<'_, PyAny>,
        depth: Option<i128>,
        nodes: Option<i128>,
        time: Option<f64>,
    ) -> PyResult<Option<Listed>> {
        let usual =
            Limits { movetime: Some(std::time::Duration::from_secs(1)), ..Limits::default() };
        let (game, limits) = (game_of(position)?, limits(depth, nodes, time, usual)?);
        let choice = self.run(position.py(), self.options_for(&limits), |engine, watch| {
            engine.choose_move(&game, &limits, watch)
        })?;
        Ok(choice.report.best_move().map(Listed))
    }

    /// Judges each move of a ``Record`` or a ``Board``, as ``taishi review`` does: at 300,000 nodes,
    /// unless a limit is given. ``level`` is that of the players, if they are not taken for people.
    #[pyo3(signature = (game, *, depth = None, nodes = None, time = None, level = None, jobs = None))]
    fn review<'py>(
        &self,
        game: &Bound<'py, PyAny>,
        depth: Option<i128>,
        nodes: Option<i128>,
        time: Option<f64>,
        level: Option<i128>,
        jobs: Option<i128>,
    ) -> Made<'py> {
        let level =
            level.map_or(Ok(Review::USUAL_LEVEL), |level| arguments::level("level", level))?;
        let record = match game.cast::<Board>() {
            Ok(board) => records::of_board(board.get()),
            Err(_) => FlatRecord::from_python(game)?,
        };
        let (py, limits) =
            (game.py(), limits(depth, nodes, time, Limits::nodes(Review::USUAL_NODES))?);
        let options = Options { threads: self::jobs(jobs)?, ..self.options.clone() };
        let reviewed = self.run(py, options, |engine, watch| {
            engine.review(record.into(), level, &limits, watch).map(Reviewed::from)
        })?;
        review::to_python(py, &reviewed.map_err(bad)?)
    }

    /// Proves a forced win and shortens it, or proves that there is none within ``plies``, as ``taishi mate`` does.
    /// ``cooks`` lists the other first moves that win.
    #[pyo3(signature = (position, *, plies = None, nodes = None, time = None, checks_only = false, cooks = false))]
    fn mate<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        plies: Option<i128>,
        nodes: Option<i128>,
        time: Option<f64>,
        checks_only: bool,
        cooks: bool,
    ) -> Made<'py> {
        let plies =
            plies.map(|plies| within("plies", plies, 1..=MAX_MATE_PLIES.into())).transpose()?;
        let limits = MateLimits {
            plies: plies.map(|plies| plies as u32),
            nodes: arguments::nodes(nodes)?,
            time: arguments::seconds(time)?,
            checks_only,
            cooks,
            variations: true,
            ..MateLimits::default()
        };
        let (py, game) = (position.py(), game_of(position)?);
        let options = Options {
            hash_megabytes: self.hash.unwrap_or(Problem::HASH_MEGABYTES),
            ..self.options.clone()
        };
        let problem =
            self.run(py, options, |engine, watch| engine.solve_problem(&game, &limits, watch))?;
        answers::mate(py, &problem.map_err(bad)?)
    }

    /// The exact result of a position and of each move, or ``None`` if the tables lack it.
    fn probe<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (py, game, mut prober) =
            (position.py(), game_of(position)?, Prober::new(self.knowledge.tables()));
        let known = py.detach(|| prober.judge(&game).zip(prober.rank_moves(&game)));
        name_faulty(py, self.knowledge.tables())?;
        known.map(|(value, ranked)| answers::solved(py, value, &ranked)).transpose()
    }

    /// A position's moves in the engine's book, or else in the built-in one, best first.
    fn book_moves<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let known =
            book::moves(self.knowledge.book(), &game_of(position)?, self.options.book_margin);
        known.iter().map(|candidate| answers::book_move(position.py(), candidate)).collect()
    }

    /// The score for the side to move, with no search.
    fn evaluate(&self, position: &Bound<'_, PyAny>) -> PyResult<i32> {
        Ok(self.knowledge.evaluate(game_of(position)?.position()))
    }

    fn __repr__(&self) -> String {
        format!("Engine(threads={}, skill={})", self.options.threads, self.options.skill)
    }
}
