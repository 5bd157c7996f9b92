//! What the engine says to XBoard.

use taishi_core::{Color, Game, Outcome, Position, Square};
use taishi_engine::options::{DECLARATIONS, Domain, VARIANT};
use taishi_search::{Bound, Report};

use crate::protocol::front::NAME;
use crate::protocol::runner::Runner;

/// XBoard's piece types in its own order. It takes only the one in slot 39 for a second royal, so
/// the dots put the prince there.
const PIECE_TABLE: &str = "PNBRLSE..G.^P^N^B^R^L^S......................^EK";

/// How each piece moves, in Betza's notation.
const PIECES: [(&str, &str); 16] = [
    ("P", "fW"),
    ("L", "fR"),
    ("N", "ffN"),
    ("S", "FfW"),
    ("B", "B"),
    ("R", "R"),
    ("E", "FsfW"),
    ("G", "WfF"),
    ("K", "K"),
    ("+P", "WfF"),
    ("+L", "WfF"),
    ("+N", "WfF"),
    ("+S", "WfF"),
    ("+B", "BW"),
    ("+R", "RF"),
    ("+E", "K"),
];

pub(super) fn features(runner: &Runner) -> String {
    let mut lines = vec![
        format!("feature myname=\"{NAME}\" variants=\"{VARIANT}\""),
        "feature setboard=1 usermove=1 ping=1 playother=1 colors=0 draw=0 sigint=0 sigterm=0 debug=1".into(),
        "feature analyze=1 exclude=1 highlight=1 memory=1 smp=1 nps=1".into(),
    ];
    for declaration in DECLARATIONS.iter().filter(|declaration| !declaration.names[2].is_empty()) {
        let value =
            runner.options().value(declaration.target, runner.knowledge(), runner.default_rules);
        let control = match declaration.domain {
            Domain::Switch => format!("-check {}", u8::from(value == "true")),
            Domain::Range(min, max) => format!("-spin {value} {min} {max}"),
            Domain::Choice(words) => {
                let marked =
                    |&word: &&str| format!("{}{word}", if word == value { "*" } else { "" });
                format!("-combo {}", words.iter().map(marked).collect::<Vec<_>>().join(" /// "))
            }
            Domain::File => format!("-file {value}"),
            Domain::Folder => format!("-path {value}"),
            Domain::Button => "-button".into(),
        };
        lines.push(format!("feature option=\"{} {control}\"", declaration.names[2]));
    }
    lines.push("feature done=1".into());
    lines.join("\n")
}

/// Teaches XBoard the board and the pieces.
pub(super) fn setup() -> String {
    let fen = Position::start().to_short_fen();
    let setup = format!("setup ({PIECE_TABLE}{}) 9x9+0_shogi {fen}", PIECE_TABLE.to_lowercase());
    let pieces = PIECES.iter().map(|(symbol, moves)| format!("piece {symbol}& {moves}"));
    std::iter::once(setup).chain(pieces).collect::<Vec<_>>().join("\n")
}

/// Marks where the piece on `from` may go: yellow, red for a capture, magenta for a promotion.
pub(super) fn highlight(game: &Game, from: Square) -> String {
    let moves = game.legal_moves();
    let color = |to: Square| {
        let there = || moves.iter().filter(|mv| (mv.from(), mv.to()) == (from, to));
        match (there().next(), game.position().kind_at(to)) {
            (None, _) => '1',
            _ if there().any(|mv| mv.is_promotion()) => 'M',
            (_, Some(_)) => 'R',
            (_, None) => 'Y',
        }
    };
    let rank = |rank| {
        let cells: String =
            (0..9).rev().filter_map(|file| Square::new(file, rank)).map(color).collect();
        (2..=9).rev().fold(cells, |cells, gap| cells.replace(&"1".repeat(gap), &gap.to_string()))
    };
    format!("highlight {}", (0..9).map(rank).collect::<Vec<_>>().join("/"))
}

/// XBoard calls the first mover White.
pub(super) fn claim(outcome: Outcome) -> String {
    let reason = outcome.reason.name();
    match outcome.winner {
        Some(Color::Black) => format!("1-0 {{White wins: {reason}}}"),
        Some(Color::White) => format!("0-1 {{Black wins: {reason}}}"),
        None => format!("1/2-1/2 {{Draw: {reason}}}"),
    }
}

/// A line of thinking output for each line of a report, the best last, where XBoard looks for it.
pub(super) fn thinking(report: &Report, prefix: &str) -> Vec<String> {
    let describe = |line: &taishi_search::Line| {
        let score = line.score.to_xboard();
        let mark = match line.bound {
            Bound::Exact => "",
            Bound::Lower => "!",
            Bound::Upper => "?",
        };
        let moves: Vec<_> = line.moves.iter().map(|mv| mv.to_uci()).collect();
        let centiseconds = report.time.as_millis() / 10;
        format!(
            "{} {score} {centiseconds} {} {prefix}{}{mark}",
            line.depth,
            report.nodes,
            moves.join(" ")
        )
    };
    report.lines.iter().rev().map(describe).collect()
}
