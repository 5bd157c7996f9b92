//! Lists with one position or game a line: SFENs, FENs and `position` commands.

use taishi_core::{Game, Move, ParseGameError, Position, Rules};

use crate::codec::Codec;
use crate::reading::cursor::Cursor;
use crate::record::{RULES_TAG, VARIANT, is_standard_shogi, standard_shogi_refusal};
use crate::text::narrow;
use crate::{Message, ReadError, Record, message};

/// Enough for the longest game that can be written.
const MAX_LINE: usize = 2 << 20;
/// Lines above the first position are a title, unless there are more than this.
const MAX_TITLE_LINES: usize = 10;

pub(crate) const USI: Codec = Codec {
    name: "usi",
    extensions: &["usi", "fen", "epd"],
    recognises,
    read: read_game,
    write: Some(|record| {
        line(&format!("position {}", record.game(Rules::Standard)), &record.start, record.rules())
    }),
    is_lossless: false,
};

pub(crate) const SFEN: Codec = Codec {
    name: "sfen",
    extensions: &["sfen"],
    write: Some(|record| {
        let last = record
            .plies
            .iter()
            .fold(record.start, |position, ply| position.after_unchecked(ply.mv));
        line(&last.to_string(), &last, record.rules())
    }),
    ..USI
};

/// What a line cannot say goes in notes after it.
fn line(text: &str, start: &Position, rules: Option<Rules>) -> String {
    let variant = is_standard_shogi(start).then(|| format!(" # {VARIANT}"));
    let rules = rules.filter(|&rules| rules != Rules::Standard);
    let rules = rules.map(|rules| format!(" {}", rules_note(rules)));
    format!("{text}{}{}\n", variant.unwrap_or_default(), rules.unwrap_or_default())
}

pub(crate) fn rules_note(rules: Rules) -> String {
    format!("# {RULES_TAG}: {rules}")
}

/// The preset that a line names in a note, as in `startpos # Rules: bare-king`.
pub fn noted_rules(line: &str) -> Option<Rules> {
    narrow(line).split('#').skip(1).find_map(|note| {
        let (name, value) = note.split_once(':')?;
        let value = value.split_whitespace().next()?.trim_end_matches([',', '"']);
        name.trim().eq_ignore_ascii_case(RULES_TAG).then(|| value.parse().ok())?
    })
}

fn is_board(word: &str) -> bool {
    word.matches('/').count() >= 4 && !word.contains(':')
}

/// Whether a line is meant as a position, well formed or not.
pub fn recognises(line: &str) -> bool {
    let line = narrow(line);
    let words: Vec<_> = line.trim_matches([' ', '"']).split_whitespace().take(2).collect();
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

/// Reads an SFEN, a FEN, a line of EPD, or a `position` command of USI or UCI with or without that word.
/// The `chosen` preset replaces the [line's own](noted_rules).
pub fn parse_line(line: &str, chosen: Option<Rules>) -> Result<Game, ParseGameError> {
    let rules = chosen.or_else(|| noted_rules(line)).unwrap_or_default();
    let line = narrow(line);
    // A note may follow the position.
    let has_opcodes = line.split('#').next().is_some_and(|line| line.contains(';'));
    let line = line.split(['#', '|', ';']).next().unwrap_or_default();
    // Spreadsheets quote a cell, and pad its row.
    let mut words: Vec<_> =
        line.trim().trim_end_matches(',').trim_matches('"').split_whitespace().collect();
    if words.first() == Some(&"position") {
        words.remove(0);
    }
    // In EPD, opcodes stand where a FEN has its counters.
    if let [_, _, "-", "-", opcode, ..] = words[..]
        && opcode.starts_with(char::is_alphabetic)
        && (has_opcodes || matches!(opcode, "bm" | "am" | "id"))
        && opcode != "moves"
    {
        words.truncate(4);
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

/// Whether a line that is not recognised is a mistyped position, and so no title.
fn resembles_a_position(line: &str) -> bool {
    let line = narrow(line).to_lowercase();
    let is_move = |word: &str| word.parse::<Move>().or_else(|_| Move::from_uci(word)).is_ok();
    let words: Vec<_> = line.split_whitespace().collect();
    words.first().is_some_and(|first| first.starts_with("startp") || is_move(first))
        || words.iter().any(|word| is_board(word))
        || words.windows(2).any(|pair| (pair[0] == "moves" || is_move(pair[0])) && is_move(pair[1]))
}

/// Whether the next line is part of a title: prose, with a position soon below it.
fn is_at_title(cursor: &mut Cursor<'_>) -> bool {
    let (mut distance, mut prose) = (0, 0);
    while let Some(line) = cursor.look_ahead(distance).filter(|_| prose <= MAX_TITLE_LINES) {
        if recognises(&line.text) || (!is_comment(&line.text) && resembles_a_position(&line.text)) {
            return distance > 0;
        }
        prose += usize::from(!is_comment(&line.text));
        distance += 1;
    }
    false
}

fn read_game(cursor: &mut Cursor<'_>) -> Option<Result<Record, ReadError>> {
    cursor.skip_while(is_comment);
    while !cursor.has_read_a_game && is_at_title(cursor) {
        let title = cursor.next_line()?;
        cursor.note_title(&title);
        cursor.skip_while(is_comment);
    }
    let number = cursor.start_game()?;
    let text = cursor.next_line()?.text;
    let read = || {
        if text.len() > MAX_LINE {
            return Err(message!("too-large", "the line is longer than {} MiB", MAX_LINE >> 20));
        }
        let game = parse_line(&text, None).map_err(|error| Message::from(&error))?;
        if is_standard_shogi(game.start()) && !cursor.wants_positions && !text.contains(VARIANT) {
            return Err(standard_shogi_refusal());
        }
        // Whether it is over depends on rules that the user may yet choose.
        Ok(Record { ending: None, ..Record::from_game(&game) })
    };
    Some(read().map_err(|cause| ReadError::new(number, cause)))
}
