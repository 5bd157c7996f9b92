//! The Python class `Engine`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pythonize::{depythonize, pythonize};
use taishi_engine::options::{MAX_THREADS, all_cores, cap_jobs};
use taishi_engine::{
    Analysis, EnginePool, Inquiry, Knowledge, Limits, MateLimits, Options, Problem, Review, Stop,
    Watch, book, hash_size,
};
use taishi_search::MAX_MATE_PLIES;
use taishi_tablebase::Prober;

use crate::answers::{self, FlatReview};
use crate::arguments::{self, limits, value_error, within};
use crate::batch::Analyses;
use crate::board::{Board, game_of};
use crate::classes::PyObjectResult;
use crate::moves::SharedMove;
use crate::records::{self, FlatRecord};
use crate::settings::{Settings, Sources};
use crate::waiting::{self, Process, warn_of_faulty_tables};

/// Taishi's search.
///
/// ``hash`` is the hash table's size in megabytes. By default the size is chosen to suit each search. ``skill``,
/// from 1 to 20, weakens ``play``, and ``seed`` makes the choices of ``play`` repeatable. ``network`` names a
/// network's file, and ``tables`` names a tablebase's folder. ``book`` is a book's file, or ``True`` for the
/// built-in book. With a book, ``play`` chooses among the book moves that score within ``book_margin`` of the best.
///
/// A position is a ``Board``, or a string that ``Board`` accepts. A search ends as soon as it reaches ``depth``,
/// ``nodes`` or ``time``, which is in seconds. A search releases the GIL, and Ctrl-C stops it.
///
/// An engine pickles as its settings. The copy has an empty hash table and starts again from the ``seed``. It loads
/// the files at its first use, and raises ``ValueError`` then if they are missing or have changed.
#[pyclass(module = "taishi", frozen)]
pub(crate) struct Engine {
    settings: Settings,
    /// An unpickled engine has no knowledge until its first use.
    knowledge: OnceLock<Knowledge>,
    /// The engine, and the process that created it. This lock is taken only while the GIL is held. A fork needs the
    /// GIL too, so a child process never inherits the lock in its locked state.
    shared: Mutex<Option<ProcessEngine>>,
}

/// The library's engine, which Python's threads use one at a time.
type SharedEngine = Arc<Mutex<taishi_engine::Engine>>;

/// An engine, and the process in which its threads run.
struct ProcessEngine {
    process: Process,
    engine: SharedEngine,
}

fn new_shared_engine(settings: &Settings, knowledge: &Knowledge) -> PyResult<ProcessEngine> {
    let mut shared_engine =
        taishi_engine::Engine::new(settings.options(), knowledge.clone()).map_err(value_error)?;
    // Forked workers inherit the same random state, and would all play the same moves. So the default seed depends
    // on the process id.
    let own =
        || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), std::process::id());
    shared_engine.seed(settings.seed.unwrap_or_else(own));
    Ok(ProcessEngine { process: Process::this(), engine: Arc::new(shared_engine.into()) })
}

/// Waits until no other thread is using the engine, and locks it. Returns `None` if `stop` is set first.
fn take_turn<'a>(
    shared_engine: &'a SharedEngine,
    stop: &Stop,
) -> Option<MutexGuard<'a, taishi_engine::Engine>> {
    while !stop.is_set() {
        match shared_engine.try_lock() {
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
    Ok(asked.map_or_else(all_cores, |jobs| cap_jobs(jobs as usize)))
}

fn inquiry(
    depth: Option<i128>,
    nodes: Option<i128>,
    time: Option<f64>,
    multipv: i128,
    level: i128,
    searchmoves: Option<Vec<Bound<'_, PyAny>>>,
    finds_threat: bool,
) -> PyResult<Inquiry> {
    let moves = searchmoves
        .iter()
        .flatten()
        .map(|mv| mv.str()?.to_cow()?.trim().parse().map_err(value_error))
        .collect::<PyResult<_>>()?;
    let lines = within("multipv", multipv, 1..=500)? as usize;
    let usual = Limits::depth(Analysis::USUAL_DEPTH);
    let limits = Limits { lines, moves, ..limits(depth, nodes, time, usual)? };
    Ok(Inquiry { limits, level: arguments::level("level", level)?, finds_threat, is_live: false })
}

impl Engine {
    fn options_for(&self, limits: &Limits) -> Options {
        Options {
            hash_megabytes: self.settings.hash.unwrap_or_else(|| hash_size(limits)),
            ..self.settings.options()
        }
    }

    fn knowledge(&self, py: Python<'_>) -> PyResult<&Knowledge> {
        if let Some(knowledge) = self.knowledge.get() {
            return Ok(knowledge);
        }
        // Loading may issue a warning, which runs Python code. So it is done before the cell is locked.
        let loaded = self.settings.sources.reload(py)?;
        Ok(self.knowledge.get_or_init(|| loaded))
    }

    /// Returns the engine for the current process. A forked process gets a new engine, because the inherited engine
    /// has lost its threads, and may have been locked by a thread that no longer exists.
    fn shared_engine(&self, knowledge: &Knowledge) -> PyResult<SharedEngine> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        // The inherited engine is leaked, since it is not safe to shut down threads that this process does not have.
        std::mem::forget(shared.take_if(|own| own.process != Process::this()));
        let own = match shared.take() {
            Some(own) => own,
            None => new_shared_engine(&self.settings, knowledge)?,
        };
        Ok(Arc::clone(&shared.insert(own).engine))
    }

    fn run<T: Send>(
        &self,
        py: Python<'_>,
        options: Options,
        work: impl FnOnce(&mut taishi_engine::Engine, Watch<'_>) -> T + Send,
    ) -> PyResult<T> {
        let knowledge = self.knowledge(py)?;
        let shared_engine = self.shared_engine(knowledge)?;
        let answer = waiting::run(py, |stop| {
            let mut engine =
                take_turn(&shared_engine, stop).ok_or(taishi_engine::Error::Stopped)?;
            let watch = Watch::default().stopped_by(stop);
            engine.set_options(options).map(|()| work(&mut engine, watch))
        })?;
        warn_of_faulty_tables(py, knowledge.tables()).and(answer.map_err(value_error))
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
        let (sources, knowledge) = Sources::load(py, &name(network), &name(tables), &name(book))?;
        let hash = hash
            .map(|hash| within("hash", hash, 1..=1 << 25))
            .transpose()?
            .map(|hash| hash as usize);
        let settings = Settings {
            threads: within("threads", threads, 1..=MAX_THREADS as u64)? as usize,
            hash,
            skill: arguments::level("skill", skill)?.level(),
            seed: seed.map(|seed| seed as u64),
            own_book,
            book_margin: within("book_margin", book_margin, 0..=30_000)? as u32,
            sources,
        };
        let shared = Mutex::new(Some(new_shared_engine(&settings, &knowledge)?));
        Ok(Self { settings, knowledge: knowledge.into(), shared })
    }

    /// Analyses a position as ``taishi analyse`` does, with a cleared hash table. The search goes to depth 16,
    /// unless a limit is given. The winning chances assume that both players are of the skill ``level``, where 20 is
    /// full strength. If ``searchmoves`` is given, only those first moves are searched. ``threat`` adds what the
    /// opponent would play if the side to move passed.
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
    ) -> PyObjectResult<'py> {
        let inquiry = inquiry(depth, nodes, time, multipv, level, searchmoves, threat)?;
        let game = game_of(position)?;
        inquiry.limits.check_moves(&game).map_err(value_error)?;
        let py = position.py();
        let options = self.options_for(&inquiry.limits);
        let analysis =
            self.run(py, options, |engine, watch| engine.analyse(&game, inquiry, watch))?;
        answers::analysis(py, &analysis)
    }

    /// Analyses any number of positions, ``jobs`` at a time. By default there is one job for each core.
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
        let inquiry = inquiry(depth, nodes, time, multipv, level, searchmoves, threat)?;
        let jobs = self::jobs(jobs)?;
        let knowledge = self.knowledge(positions.py())?;
        let positions = positions.try_iter()?.unbind();
        let options = Options { threads: 1, ..self.options_for(&inquiry.limits) };
        let pool = EnginePool::new(jobs, &options, knowledge).map_err(value_error)?;
        Ok(Analyses::new(positions, pool, inquiry, knowledge.tables().clone()))
    }

    /// Chooses a move at the engine's skill level, or returns ``None`` if no move is legal. If no limit is given,
    /// the engine thinks for one second.
    #[pyo3(signature = (position, *, depth = None, nodes = None, time = None))]
    fn play(
        &self,
        position: &Bound<'_, PyAny>,
        depth: Option<i128>,
        nodes: Option<i128>,
        time: Option<f64>,
    ) -> PyResult<Option<SharedMove>> {
        let usual =
            Limits { movetime: Some(std::time::Duration::from_secs(1)), ..Limits::default() };
        let game = game_of(position)?;
        let limits = limits(depth, nodes, time, usual)?;
        let choice = self.run(position.py(), self.options_for(&limits), |engine, watch| {
            engine.choose_move(&game, &limits, watch)
        })?;
        Ok(choice.report.best_move().map(SharedMove))
    }

    /// Judges each move of a ``Record`` or a ``Board``, as ``taishi review`` does. Unless a limit is given, each
    /// position gets a quick search, and a deep one if a mark is in doubt. ``level`` is the skill level that the chances
    /// assume for both players. Its default, 8, suits human players.
    #[pyo3(signature = (game, *, depth = None, nodes = None, time = None, level = None, jobs = None))]
    fn review<'py>(
        &self,
        game: &Bound<'py, PyAny>,
        depth: Option<i128>,
        nodes: Option<i128>,
        time: Option<f64>,
        level: Option<i128>,
        jobs: Option<i128>,
    ) -> PyObjectResult<'py> {
        let level = level
            .map_or(Ok(Review::USUAL_PLAYER_LEVEL), |level| arguments::level("level", level))?;
        let record = match game.cast::<Board>() {
            Ok(board) => records::of_board(board.get()),
            Err(_) => FlatRecord::from_python(game)?,
        };
        let py = game.py();
        let limits = limits(depth, nodes, time, Limits::default())?;
        let options = Options { threads: self::jobs(jobs)?, ..self.settings.options() };
        let reviewed = self.run(py, options, |engine, watch| {
            engine.review(record.into(), level, &limits, watch).map(FlatReview::from)
        })?;
        answers::review(py, &reviewed.map_err(value_error)?)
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
    ) -> PyObjectResult<'py> {
        let plies =
            plies.map(|plies| within("plies", plies, 1..=MAX_MATE_PLIES.into())).transpose()?;
        let limits = MateLimits {
            plies: plies.map(|plies| plies as u32),
            nodes: arguments::nodes(nodes)?,
            time: arguments::seconds(time)?,
            checks_only,
            cooks,
            variations: true,
            ..Problem::composers_limits()
        };
        let py = position.py();
        let game = game_of(position)?;
        let options = Options {
            hash_megabytes: self.settings.hash.unwrap_or(Problem::HASH_MEGABYTES),
            ..self.settings.options()
        };
        let problem = self.run(py, options, |engine, watch| engine.prove(&game, &limits, watch))?;
        answers::mate(py, &problem.map_err(value_error)?)
    }

    /// Looks up the exact result of a position and of each move. Returns ``None`` if the position is not in the
    /// tablebase.
    fn probe<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let py = position.py();
        let game = game_of(position)?;
        let tables = self.knowledge(py)?.tables();
        let mut prober = Prober::new(tables);
        let known = py.detach(|| prober.probe_game(&game).zip(prober.rank_moves(&game)));
        warn_of_faulty_tables(py, tables)?;
        known.map(|(value, ranked)| answers::solved(py, value, &ranked)).transpose()
    }

    /// Lists a position's book moves, best first. An engine that was given no book uses the built-in book here.
    fn book_moves<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let book = self.knowledge(position.py())?.book();
        let known = book::moves(book, &game_of(position)?, self.settings.book_margin);
        known.iter().map(|candidate| answers::book_move(position.py(), candidate)).collect()
    }

    /// The score for the side to move, with no search.
    fn evaluate(&self, position: &Bound<'_, PyAny>) -> PyResult<i32> {
        Ok(self.knowledge(position.py())?.evaluate(game_of(position)?.position()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let engine_of = py.import("taishi._native")?.getattr("engine_of")?;
        (engine_of, (pythonize(py, &self.settings)?,)).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        format!("Engine(threads={}, skill={})", self.settings.threads, self.settings.skill)
    }
}

/// Unpickles an engine from its settings.
// No file is opened here. `multiprocessing.Pool` waits for ever for a task that it could not unpickle, and Dask's
// scheduler unpickles tasks on a machine that need not have the files.
#[pyfunction]
pub(crate) fn engine_of(settings: &Bound<'_, PyAny>) -> PyResult<Engine> {
    Ok(Engine {
        settings: depythonize(settings)?,
        knowledge: OnceLock::new(),
        shared: Mutex::default(),
    })
}
