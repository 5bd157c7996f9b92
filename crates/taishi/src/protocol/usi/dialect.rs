//! All that differs between USI and Fairy-Stockfish's UCI, and the lines that they print.

use std::fmt::Write;

use taishi_core::{Color, Game, Move, ParseGameError, ParseMoveError, Rules, Square};
use taishi_engine::options::{DECLARATIONS, Domain};
use taishi_engine::{Knowledge, Options};
use taishi_search::{Bound, Report, Score, Wdl};

use crate::protocol::front::NAME;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Usi,
    Uci,
}

impl Dialect {
    /// Picks the value for this dialect.
    fn pick<T>(self, usi: T, uci: T) -> T {
        if self == Self::Usi { usi } else { uci }
    }

    pub(super) fn default_rules(self) -> Rules {
        self.pick(Rules::Standard, Rules::FairyStockfish)
    }

    /// The side that `btime` belongs to.
    pub(super) fn btime_color(self) -> Color {
        self.pick(Color::Black, Color::White)
    }

    /// What `bestmove` says when there is no move to give.
    pub(super) fn no_move(self) -> &'static str {
        self.pick("resign", "(none)")
    }

    pub(crate) fn read_game(self, text: &str) -> Result<Game, ParseGameError> {
        let text = text.split_once('#').map_or(text, |(game, _note)| game);
        match self {
            Self::Usi => Game::from_usi(text, self.default_rules()),
            Self::Uci => Game::from_uci(text, self.default_rules()),
        }
    }

    pub(super) fn read_move(self, text: &str) -> Result<Move, ParseMoveError> {
        self.pick(text.parse(), Move::from_uci(text))
    }

    pub(super) fn square_name(self) -> fn(Square) -> String {
        self.pick(|square| square.to_string(), Square::to_uci)
    }

    pub(super) fn moves(self, moves: &[Move]) -> String {
        let name: fn(Move) -> String = self.pick(|mv| mv.to_string(), Move::to_uci);
        moves.iter().copied().map(name).collect::<Vec<_>>().join(" ")
    }

    /// UCI counts a mate in moves, which is the plies halved and rounded away from zero.
    pub(super) fn score(self, score: Score) -> Score {
        match (self, score) {
            (Self::Uci, Score::Mate(plies)) => Score::Mate(i32::midpoint(plies, plies.signum())),
            _ => score,
        }
    }

    /// The answer to `usi` or `uci`.
    pub(super) fn greeting(self) -> String {
        let defaults = Options::default();
        let knowledge = Knowledge::default();
        let mut lines = vec![format!("id name {NAME}"), "id author the Taishi developers".into()];
        for declaration in DECLARATIONS {
            let [name_in_usi, fairy_stockfish_name, _] = declaration.names;
            let name = self.pick(name_in_usi, fairy_stockfish_name);
            let default = defaults.value(declaration.target, &knowledge, self.default_rules());
            let description = match declaration.domain {
                Domain::Switch => format!("check default {default}"),
                Domain::Range(min, max) => format!("spin default {default} min {min} max {max}"),
                Domain::Choice(words) => {
                    format!("combo default {default} var {}", words.join(" var "))
                }
                Domain::File | Domain::Folder => format!("string default {default}"),
                Domain::Button => "button".into(),
            };
            if !name.is_empty() {
                lines.push(format!("option name {name} type {description}"));
            }
        }
        lines.push(self.pick("usiok", "uciok").into());
        lines.join("\n")
    }

    /// An `info` line for each principal variation of a report, each with its newline.
    pub(super) fn info(self, report: &Report, options: &Options) -> String {
        let mut text = String::new();
        let table_hits = if report.table_hits > 0 {
            format!(" tbhits {}", report.table_hits)
        } else {
            String::new()
        };
        for (line, rank) in report.lines.iter().zip(1..) {
            let bound = match line.bound {
                Bound::Exact => "",
                Bound::Lower => " lowerbound",
                Bound::Upper => " upperbound",
            };
            let Wdl { win, draw, loss } = line.wdl(options.level());
            let wdl =
                if options.show_wdl { format!(" wdl {win} {draw} {loss}") } else { String::new() };
            let _ = writeln!(
                text,
                "info depth {} seldepth {} multipv {rank} score {}{bound}{wdl} nodes {} nps {} hashfull {}{table_hits} time {} pv {}",
                line.depth,
                line.seldepth,
                self.score(line.score),
                report.nodes,
                report.nodes_per_second(),
                report.hashfull,
                report.time.as_millis(),
                self.moves(&line.moves),
            );
        }
        text
    }
}
