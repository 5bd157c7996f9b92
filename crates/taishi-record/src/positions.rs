//! Lists with one position or game a line: SFENs, FENs and `position` commands.

use taishi_core::{Game, ParseGameError, Rules};

use crate::record::refuse_standard_shogi;
use crate::text::narrow;
use crate::{ReadError, Record};

/// Whether a line is meant as a position, well formed or not.
pub fn recognises(line: &str) -> bool {
    let line = narrow(line);
    let words: Vec<_> = line.trim_matches([' ', '"']).split_whitespace().take(2).collect();
    let is_board = |word: &str| word.matches('/').count() >= 4 && !word.contains(':');
    match words[..] {
        _ if is_comment(&line) => false,
        ["startpos", ..] | ["position" | "sfen" | "fen", "startpos" | "sfen" | "fen"] => true,
        ["position" | "sfen" | "fen", second] => second.contains('/'),
        [first, ..] => is_board(first),
        [] => false,
    }
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with(['#', '＃', ';']) || line.starts_with("//")
}

/// Reads an SFEN, a FEN, or a `position` command of USI or UCI with or without that word.
pub fn parse_line(line: &str, rules: Rules) -> Result<Game, ParseGameError> {
    let line = narrow(line);
    // A note may follow the position.
    let line = line.split(['#', '|', ';']).next().unwrap_or_default();
    // Spreadsheets quote a cell, and pad its row.
    let mut words: Vec<_> =
        line.trim().trim_end_matches(',').trim_matches('"').split_whitespace().collect();
    if words.first() == Some(&"position") {
        words.remove(0);
    }
    let head = words.split(|&word| word == "moves").next().unwrap_or_default();
    // A FEN ends in two counters, and an SFEN in at most one.
    let counters = head.iter().rev().take_while(|word| word.parse::<u64>().is_ok()).count();
    let has_uci_moves = words
        .get(head.len() + 1)
        .is_some_and(|word| word.starts_with(|letter: char| letter.is_ascii_lowercase()));
    let is_uci = match head.first() {
        Some(&"sfen") => false,
        Some(&"startpos") => has_uci_moves,
        first => first == Some(&"fen") || counters >= 2 || head.ends_with(&["-", "-"]),
    };
    if is_uci {
        Game::from_uci(&words.join(" "), rules)
    } else {
        Game::from_usi(&words.join(" "), rules)
    }
}

/// The games of a list. Lines above the first position are taken for a title.
pub fn read(text: &str) -> impl Iterator<Item = Result<Record, ReadError>> + '_ {
    let lines = text.lines().zip(1..).skip_while(|(line, _)| !recognises(line));
    lines.filter(|(line, _)| !is_comment(line)).map(|(line, number)| {
        let game =
            parse_line(line, Rules::Standard).map_err(|error| ReadError::new(number, error))?;
        refuse_standard_shogi(*game.start()).map_err(|cause| ReadError::new(number, cause))?;
        // Whether it is over depends on rules that the line does not give.
        Ok(Record { ending: None, ..Record::from_game(&game) })
    })
}
