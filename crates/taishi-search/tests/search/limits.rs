//! Every limit holds, and an answer that one cuts short claims no more than is known.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use taishi_core::{Game, Rules};
use taishi_search::{Bound, Clock, Control, Limits, Report, Score, Searcher};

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
fn a_score_that_is_called_exact_is_that_of_its_finished_depth() {
    let game =
        "l7l/3s2g2/2ng1knsp/p1peppp2/2rp5/P2PPPP1P/1KNSSEN2/4G2R1/L4G2L w - 54".parse().unwrap();
    let mut depths = Vec::new();
    Searcher::new(1).unwrap().search(&game, &Limits::nodes(9_000), &Control::new(), |progress| {
        if let taishi_search::Progress::Depth(report) = progress {
            depths.push(report.lines[0].clone());
        }
    });
    for nodes in (300..8_000).step_by(37) {
        for whole_depths in [false, true] {
            let line =
                search(&game, &Limits { whole_depths, ..Limits::nodes(nodes) }, &Control::new())
                    .lines
                    .remove(0);
            if whole_depths || line.bound != Bound::Lower {
                assert_eq!(line, depths[line.depth as usize - 1], "{nodes} nodes");
            }
        }
    }
}

/// Searches while time passes at two million nodes a second, and gives the time on the clock.
/// That starts after so long, perhaps with a clock of its own.
fn simulate(
    searcher: &mut Searcher,
    game: &Game,
    limits: &Limits,
    hit: (Duration, Option<Clock>),
) -> (Report, Duration) {
    let time = Arc::new(AtomicU64::new(0));
    let control = Control::simulated(Arc::clone(&time));
    let start_if_due = || match hit {
        (at, _) if Duration::from_micros(time.load(Relaxed)) < at => {}
        (_, Some(clock)) => control.start_clock_with(clock),
        (_, None) => control.start_clock(),
    };
    start_if_due();
    let report = searcher.search(game, limits, &control, |progress| {
        let is_a_depth = matches!(progress, taishi_search::Progress::Depth(_));
        time.fetch_add(if is_a_depth { 100 } else { 2_000 }, Relaxed);
        start_if_due();
    });
    (report, control.elapsed().unwrap())
}

#[test]
fn whole_games_never_overstep_any_kind_of_clock() {
    let ms = Duration::from_millis;
    for (start, rules) in [
        (Clock::new(ms(900)), Rules::Standard),
        (Clock { increment: ms(8), ..Clock::new(ms(20)) }, Rules::BareKing),
        (Clock { byoyomi: ms(9), ..Clock::new(ms(30)) }, Rules::FairyStockfish),
        (Clock { moves_to_go: Some(10), ..Clock::new(ms(100)) }, Rules::Standard),
    ] {
        let (mut searcher, mut game) = (Searcher::new(1).unwrap(), Game::default());
        let (mut clocks, mut spent) = ([Clock { overhead: ms(3), ..start }; 2], Duration::ZERO);
        game.set_rules(rules);
        game.set_max_plies(160);
        while game.outcome().is_none() {
            let clock = &mut clocks[game.position().side_to_move().index()];
            let (report, used) = simulate(
                &mut searcher,
                &game,
                &Limits { clock: Some(*clock), ..Limits::default() },
                (ms(0), None),
            );
            assert!(used <= clock.remaining + clock.byoyomi, "{used:?} of {clock:?}");
            (clock.remaining, spent) =
                (clock.remaining.saturating_sub(used) + clock.increment, spent + used);
            clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
            if clock.moves_to_go == Some(0) {
                (clock.remaining, clock.moves_to_go) =
                    (clock.remaining + start.remaining, start.moves_to_go);
            }
            game.play(report.best_move().unwrap()).unwrap();
        }
        assert!(spent > ms(2) * game.moves().len() as u32, "only {spent:?} of {start:?} was used");
    }
}

#[test]
fn after_long_pondering_the_move_comes_at_once_and_a_late_clock_is_obeyed() {
    let (ms, game) = (Duration::from_millis, Game::default());
    let used =
        |limits: &Limits, hit| simulate(&mut Searcher::new(1).unwrap(), &game, limits, hit).1;
    let clocked = Limits { clock: Some(Clock::new(ms(2_000))), ..Limits::default() };
    assert!(used(&clocked, (ms(0), None)) > ms(10));
    assert!(used(&clocked, (ms(200), None)) <= ms(2));
    let late = Clock { byoyomi: ms(50), ..Clock::default() };
    assert!((ms(30)..=ms(52)).contains(&used(&Limits::default(), (ms(10), Some(late)))));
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
        assert!(pair[0] < pair[1] && -pair[0] > -pair[1] && pair[0].value() < pair[1].value());
        assert_eq!((-(-pair[0]), (-pair[0]).value()), (pair[0], -pair[0].value()));
    }
}
