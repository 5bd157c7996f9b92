//! The law: the engine answers within its clock and within the memory that it lists, whatever was asked before.
//!
//! Real time is not measured here. The search's own tests hold it to a simulated clock, and these check that
//! each kind of request passes its clock on.

use fastrand::Rng;

use crate::support::Process;

const LISTED_HASH_MEGABYTES: u64 = 64;
/// The memory that is allowed for the program, the network, the histories and the prover.
const OTHER_MEGABYTES: u64 = 96;

/// An amount of memory from the process's status, such as `VmRSS`. Only Linux gives it.
fn megabytes(engine: &Process, name: &str) -> Option<u64> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", engine.child.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    let kilobytes: u64 = line.split_whitespace().nth(1).unwrap().parse().unwrap();
    Some(kilobytes / 1024)
}

#[test]
fn the_hash_table_is_in_memory_once_the_engine_says_that_it_is_ready() {
    for (greeting, answer) in
        [("usi\nisready", "readyok"), ("uci\nisready", "readyok"), ("xboard\nping 1", "pong")]
    {
        let mut engine = Process::engine("");
        engine.ask(greeting, answer);
        assert!(megabytes(&engine, "VmRSS").is_none_or(|used| used >= LISTED_HASH_MEGABYTES));
    }
}

/// Requests that would never end but for their clock, each with the start of its answer.
fn clocked_requests(protocol: &str) -> &'static [(&'static str, &'static str)] {
    match protocol {
        "usi" => &[
            ("go btime 0 wtime 0 byoyomi 60", "bestmove"),
            ("go ponder\nponderhit btime 0 wtime 0 byoyomi 60", "bestmove"),
            ("go ponder btime 300 wtime 300 binc 10 winc 10\nponderhit", "bestmove"),
            ("go btime 9000000 wtime 9000000 movetime 40", "bestmove"),
            ("go infinite\nstop", "bestmove"),
            ("go mate 40", "checkmate"),
            ("go mate infinite movetime 40", "checkmate"),
        ],
        "uci" => &[
            ("go wtime 300 btime 300", "bestmove"),
            ("go ponder wtime 300 btime 300\nponderhit", "bestmove"),
            ("go wtime 9000000 btime 9000000 movetime 40", "bestmove"),
            ("go mate 30 wtime 300 btime 300", "bestmove"),
            ("go mate 30 movetime 40", "bestmove"),
        ],
        _ => &[
            ("new\nhard\nlevel 0 0:01 0\ntime 30\ngo", "move"),
            ("new\nanalyze\nexit\ntime 30\ngo", "move"),
        ],
    }
}

#[test]
fn any_series_of_requests_is_answered_within_the_listed_memory() {
    let mut rng = Rng::with_seed(1);
    for protocol in ["usi", "uci", "xboard"] {
        let mut engine = Process::engine(protocol);
        let mut requests = clocked_requests(protocol).repeat(2);
        rng.shuffle(&mut requests);
        for (request, answer) in requests {
            let preset = taishi_core::Rules::ALL[rng.usize(..3)];
            engine.send(&match protocol {
                "xboard" => format!("option Rules={preset}"),
                _ => format!("setoption name Rules value {preset}\nposition startpos"),
            });
            engine.ask(request, answer);
        }
        let peak = megabytes(&engine, "VmHWM");
        let allowed = LISTED_HASH_MEGABYTES + OTHER_MEGABYTES;
        assert!(peak.is_none_or(|peak| peak <= allowed), "{protocol} took {peak:?} MB");
    }
}
