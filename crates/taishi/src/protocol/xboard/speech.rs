//! What the engine says to XBoard.

use taishi_core::{Color, Game, Outcome, Position, Square};
use taishi_engine::options::{DECLARATIONS, Domain, VARIANT};
use taishi_search::{Bound, Report};

use crate::protocol::board::squares_of_rank;
use crate::protocol::front::NAME;
use crate::protocol::runner::Runner;

/// XBoard's piece types in its own order. XBoard treats only the type in slot 39 as a second king, so the dots
/// pad the table to put the prince there.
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

/// The answer to `protover`.
pub(super) fn features(runner: &Runner) -> String {
    let mut lines = vec![
        format!("feature myname=\"{NAME}\" variants=\"{VARIANT}\""),
        "feature setboard=1 usermove=1 ping=1 playother=1 colors=0 draw=0 sigint=0 sigterm=0 debug=1".into(),
        "feature analyze=1 exclude=1 highlight=1 memory=1 smp=1 nps=1".into(),
    ];
    for declaration in DECLARATIONS {
        let [_, _, name] = declaration.names;
        if name.is_empty() {
            continue;
        }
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
        lines.push(format!("feature option=\"{name} {control}\""));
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
    let marker = |to: Square| {
        let mut moves_there =
            moves.iter().filter(|mv| mv.from() == from && mv.to() == to).peekable();
        if moves_there.peek().is_none() {
            '1'
        } else if moves_there.any(|mv| mv.is_promotion()) {
            'M'
        } else if game.position().kind_at(to).is_some() {
            'R'
        } else {
            'Y'
        }
    };
    // As in FEN, a run of unmarked squares is written as its length.
    let rank = |rank| {
        let mut cells: String = squares_of_rank(rank).map(marker).collect();
        for length in (2..=9).rev() {
            cells = cells.replace(&"1".repeat(length), &length.to_string());
        }
        cells
    };
    format!("highlight {}", (0..9).map(rank).collect::<Vec<_>>().join("/"))
}

/// The line that claims a result. XBoard calls the first mover White.
pub(super) fn claim(outcome: Outcome) -> String {
    let reason = outcome.reason.name();
    match outcome.winner {
        Some(Color::Black) => format!("1-0 {{White wins: {reason}}}"),
        Some(Color::White) => format!("0-1 {{Black wins: {reason}}}"),
        None => format!("1/2-1/2 {{Draw: {reason}}}"),
    }
}

/// A line of thinking output for each principal variation of a report. The best comes last, where XBoard looks
/// for it.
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
