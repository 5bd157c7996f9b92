//! Every limit holds, and an answer that one cuts short claims no more than is known.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use taishi_core::{Game, Rules};
use taishi_search::{Bound, Clock, Control, Limits, Progress, Report, Score, Searcher};

/// Positions with so many captures that even the first depth takes long.
const CROWDED: [&str; 2] = [
    "+P1+P+R+S2g+P/4+N+p1g+s/1+P+P+p+B+E1+n1/2+p+l2k+L+N/2+PG+b1+P2/+SG+P+p5/1K+p+p+e4/1+s1+p+P2+L1/2+r1+p+n+l+p1 w - 1 moves 6f5f",
    "2+N4g1/3bs1g1l/5s1pn/r1e1kppPG/l1pppPSEp/ppPPPKPSP/PP1G2N1L/L6R1/2B1+n4 b - 241",
];

fn search(game: &Game, limits: &Limits, control: &Control) -> Report {
    Searcher::new(1).unwrap().search(game, limits, control, |_| ())
}

#[test]
fn on_a_crowded_board_a_limit_or_a_stop_ends_even_the_first_depth() {
    let stopped = Control::new();
    stopped.stop().set();
    for sfen in CROWDED {
        let game: Game = sfen.parse().unwrap();
        for (limits, control, most_nodes) in [
            (Limits::nodes(1), &Control::new(), 256),
            (Limits::nodes(5_000), &Control::new(), 5_000),
            (Limits::default(), &stopped, 256),
            (Limits { movetime: Some(Duration::ZERO), ..Limits::default() }, &Control::new(), 256),
            (Limits::depth(1), &Control::new(), 200_000),
        ] {
            let report = search(&game, &limits, control);
            assert!(report.nodes <= most_nodes, "{} nodes for {limits:?}", report.nodes);
            assert!(game.legal_moves().contains(&report.best_move().unwrap()));
        }
    }
}

#[test]
fn a_limit_on_nodes_holds_however_long_the_main_thread_is_kept_waiting() {
    // Each thread may be this many nodes past its last look at the limits.
    const SLACK_PER_THREAD: u64 = 256;
    let mut rng = fastrand::Rng::with_seed(1);
    for threads in [2, 8, 32] {
        let mut searcher = Searcher::new(1).unwrap();
        searcher.set_threads(threads).unwrap();
        for _ in 0..3 {
            let nodes = rng.u64(1..5_000);
            // The watcher holds the main thread up, as a system with too few cores would.
            let wait = |_: Progress<'_>| std::thread::sleep(Duration::from_millis(20));
            let report =
                searcher.search(&Game::default(), &Limits::nodes(nodes), &Control::new(), wait);
            let most = nodes + SLACK_PER_THREAD * threads as u64;
            assert!(
                report.nodes <= most,
                "{} nodes for {nodes} on {threads} threads",
                report.nodes
            );
            assert!(report.best_move().is_some());
        }
    }
}

#[test]
fn a_score_that_is_called_exact_is_that_of_its_finished_depth() {
    let game =
        "l7l/3s2g2/2ng1knsp/p1peppp2/2rp5/P2PPPP1P/1KNSSEN2/4G2R1/L4G2L w - 54".parse().unwrap();
    let mut depths = Vec::new();
    Searcher::new(1).unwrap().search(&game, &Limits::nodes(9_000), &Control::new(), |progress| {
        if let Progress::Depth(report) = progress {
            depths.push(report.lines[0].clone());
        }
    });
    for nodes in (300..8_000).step_by(37) {
        for whole_depths in [false, true] {
            let limits = Limits { whole_depths, ..Limits::nodes(nodes) };
            let line = search(&game, &limits, &Control::new()).lines.remove(0);
            if whole_depths || line.bound != Bound::Lower {
                assert_eq!(line, depths[line.depth as usize - 1], "{nodes} nodes");
            }
        }
    }
}

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// When the pondering of a simulated search ends, and its clock starts.
#[derive(Clone, Copy)]
struct PonderHit {
    after: Duration,
    /// A clock that comes only with the hit.
    clock: Option<Clock>,
}

const NO_PONDERING: PonderHit = PonderHit { after: Duration::ZERO, clock: None };

/// Searches while simulated time passes at about two million nodes a second. Returns the report, and the
/// time that was used on the clock.
fn simulate(
    searcher: &mut Searcher,
    game: &Game,
    limits: &Limits,
    hit: PonderHit,
) -> (Report, Duration) {
    let microseconds = Arc::new(AtomicU64::new(0));
    let control = Control::simulated(Arc::clone(&microseconds));
    let start_clock_if_due = || {
        if Duration::from_micros(microseconds.load(Relaxed)) >= hit.after {
            match hit.clock {
                Some(clock) => control.start_clock_with(clock),
                None => control.start_clock(),
            }
        }
    };
    start_clock_if_due();
    let report = searcher.search(game, limits, &control, |progress| {
        // The watcher hears of each depth, and otherwise of every 4,096 nodes.
        let is_a_depth = matches!(progress, Progress::Depth(_));
        microseconds.fetch_add(if is_a_depth { 100 } else { 2_000 }, Relaxed);
        start_clock_if_due();
    });
    (report, control.elapsed().unwrap())
}

/// Takes a move's time from a clock, and refills the clock as at the `start` when its moves are used up.
fn charge(clock: &mut Clock, used: Duration, start: &Clock) {
    clock.remaining = clock.remaining.saturating_sub(used) + clock.increment;
    clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
    if clock.moves_to_go == Some(0) {
        clock.remaining += start.remaining;
        clock.moves_to_go = start.moves_to_go;
    }
}

#[test]
fn whole_games_never_overstep_any_kind_of_clock() {
    for (start, rules) in [
        (Clock::new(ms(900)), Rules::Standard),
        (Clock { increment: ms(8), ..Clock::new(ms(20)) }, Rules::BareKing),
        (Clock { byoyomi: ms(9), ..Clock::new(ms(30)) }, Rules::FairyStockfish),
        (Clock { moves_to_go: Some(10), ..Clock::new(ms(100)) }, Rules::Standard),
    ] {
        let mut searcher = Searcher::new(1).unwrap();
        let mut game = Game::default();
        game.set_rules(rules);
        game.set_max_plies(160);
        let mut clocks = [Clock { overhead: ms(3), ..start }; 2];
        let mut spent = Duration::ZERO;
        while game.outcome().is_none() {
            let clock = &mut clocks[game.position().side_to_move().index()];
            let limits = Limits { clock: Some(*clock), ..Limits::default() };
            let (report, used) = simulate(&mut searcher, &game, &limits, NO_PONDERING);
            assert!(used <= clock.remaining + clock.byoyomi, "{used:?} of {clock:?}");
            charge(clock, used, &start);
            spent += used;
            game.play(report.best_move().unwrap()).unwrap();
        }
        assert!(spent > ms(2) * game.moves().len() as u32, "only {spent:?} of {start:?} was used");
    }
}

#[test]
fn after_long_pondering_the_move_comes_at_once_and_a_late_clock_is_obeyed() {
    let time_used = |limits: &Limits, hit| {
        let (_, used) = simulate(&mut Searcher::new(1).unwrap(), &Game::default(), limits, hit);
        used
    };
    let clocked = Limits { clock: Some(Clock::new(ms(2_000))), ..Limits::default() };
    assert!(time_used(&clocked, NO_PONDERING) > ms(10));
    assert!(time_used(&clocked, PonderHit { after: ms(200), clock: None }) <= ms(2));

    let late_clock = Clock { byoyomi: ms(50), ..Clock::default() };
    let used = time_used(&Limits::default(), PonderHit { after: ms(10), clock: Some(late_clock) });
    assert!((ms(30)..=ms(52)).contains(&used));
}

#[test]
fn scores_sort_as_their_values_do_and_negation_reverses_them() {
    let scores = [
        Score::Lost,
        Score::Mate(-1),
        Score::Mate(-9),
        Score::Cp(-20_000),
        Score::Cp(0),
        Score::Cp(7),
        Score::Mate(8),
        Score::Mate(1),
        Score::Won,
    ];
    for pair in scores.windows(2) {
        let (worse, better) = (pair[0], pair[1]);
        assert!(worse < better && -worse > -better && worse.value() < better.value());
        assert_eq!(-(-worse), worse);
        assert_eq!((-worse).value(), -worse.value());
    }
}
