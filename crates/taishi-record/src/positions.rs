//! Lists with one position or game a line. Each of these is read:
//!
//! ```text
//! position startpos moves 7g7f 3c3d          a command of USI or UCI, with or without `position`
//! 4k4/9/4PG3/9/9/9/9/9/4K4 b - 1             an SFEN, which ends in at most one counter
//! 4k4/9/4PG3/9/9/9/9/9/4K4 w - - 0 1         a FEN, which ends in two
//! 4k4/9/4PG3/9/9/9/9/9/4K4 w - - bm Ge8;     EPD, which has opcodes in place of the counters or after them
//! startpos # Rules: bare-king                a note after the position, here with its preset
//! ```
//!
//! A line's note, or its opcodes, become the record's comment.

use taishi_core::{Game, Move, ParseGameError, Position, Rules};

use crate::codec::Codec;
use crate::reading::cursor::Cursor;
use crate::record::RULES_TAG;
use crate::standard_shogi::{VARIANT, is_standard_shogi, standard_shogi_refusal};
use crate::text::{narrow, narrow_letter, split_prefix};
use crate::{Message, ReadError, Record, Unreadable, message, pgn};

/// The longest line that is parsed, in bytes. It is enough for the longest game that can be written.
const MAX_LINE: usize = 2 << 20;
/// Lines above the first position are a title, unless there are more than this.
const MAX_TITLE_LINES: usize = 10;
/// A word with at least this many slashes is taken for a board. A whole board has eight, but a
/// mistyped board must be recognised too, so that it gets an error.
const MIN_BOARD_SLASHES: usize = 4;
/// The opcodes that test suites start their operations with.
const USUAL_OPCODES: &[&str] = &[
    "acd", "acn", "acs", "am", "bm", "c0", "ce", "dm", "eco", "fmvn", "hmvc", "id", "pm", "pv",
    "sm",
];

pub(crate) const USI: Codec = Codec {
    name: "usi",
    extensions: &["usi", "fen", "epd"],
    recognises,
    read: read_game,
    write: Some(write_position_command),
    is_lossless: false,
};

pub(crate) const SFEN: Codec =
    Codec { name: "sfen", extensions: &["sfen"], write: Some(write_last_position), ..USI };

fn write_position_command(record: &Record) -> String {
    let command = format!("position {}", record.game(Rules::Standard));
    with_notes(command, &record.start, record.rules())
}

fn write_last_position(record: &Record) -> String {
    let mut position = record.start;
    for ply in &record.plies {
        position.play_unchecked(ply.mv);
    }
    with_notes(position.to_string(), &position, record.rules())
}

/// Ends a line with notes on what its own syntax cannot say: the variant, if the line could be taken
/// for standard shogi, and the preset, if that is not the standard one.
fn with_notes(mut line: String, start: &Position, rules: Option<Rules>) -> String {
    if is_standard_shogi(start) {
        line.extend([" # ", VARIANT]);
    }
    if let Some(rules) = rules
        && rules != Rules::Standard
    {
        line.extend([" ", &rules_note(rules)]);
    }
    line + "\n"
}

/// The note that names a preset, which [`noted_rules`] reads.
pub(crate) fn rules_note(rules: Rules) -> String {
    format!("# {RULES_TAG}: {rules}")
}

/// The rule preset that a line names in a note, as in `startpos # Rules: bare-king`.
pub fn noted_rules(line: &str) -> Option<Rules> {
    narrow(line).split('#').skip(1).find_map(rules_in_note)
}

fn rules_in_note(note: &str) -> Option<Rules> {
    let (name, value) = note.split_once(':')?;
    if !name.trim().eq_ignore_ascii_case(RULES_TAG) {
        return None;
    }
    // A spreadsheet may have put a quote and commas after the preset's name.
    value.split_whitespace().next()?.trim_end_matches([',', '"']).parse().ok()
}

/// Whether a word looks like the board of an SFEN or a FEN. The colon rules out a web address.
fn is_board(word: &str) -> bool {
    word.matches('/').count() >= MIN_BOARD_SLASHES && !word.contains(':')
}

/// Whether a line is meant as a position, well formed or not.
pub fn recognises(line: &str) -> bool {
    let line = narrow(line);
    if is_comment(&line) {
        return false;
    }
    let first_words: Vec<_> = line.trim_matches([' ', '"']).split_whitespace().take(2).collect();
    match first_words[..] {
        ["startpos", ..] | ["position" | "sfen" | "fen", "startpos" | "sfen" | "fen"] => true,
        ["position" | "sfen" | "fen", second] => second.contains('/'),
        [first, ..] => is_board(first),
        [] => false,
    }
}

/// Whether a line is blank, or is a comment that starts with `#`, `;` or `//`.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with(['#', '＃', ';']) || line.starts_with("//")
}

/// Reads an SFEN, a FEN, a line of EPD, or a `position` command of USI or UCI with or without that word.
/// The `chosen` preset replaces the [line's own](noted_rules).
pub fn parse_line(line: &str, chosen: Option<Rules>) -> Result<Game, ParseGameError> {
    let rules = chosen.or_else(|| noted_rules(line)).unwrap_or_default();
    let line = narrow(line);
    let (position, _) = split_off_note(&line);
    let words = position_words(position);
    if is_uci(&words) {
        Game::from_uci(&words.join(" "), rules)
    } else {
        Game::from_usi(&words.join(" "), rules)
    }
}

/// Splits a line into its position and its note. The note is what follows a `#`, a `|` or a `;`. In
/// EPD it starts with the first opcode.
fn split_off_note(line: &str) -> (&str, &str) {
    let is_separator = |letter| matches!(narrow_letter(letter), '#' | '|' | ';');
    let (before, from_separator) = split_prefix(line, |letter| !is_separator(letter));
    // Each opcode of EPD ends in a semicolon.
    let has_semicolon = line.split('#').next().is_some_and(|line| line.contains(';'));
    match first_opcode(before, has_semicolon) {
        // The opcode is a slice of the line, so the difference of their addresses is its offset.
        Some(opcode) => line.split_at(opcode.as_ptr().addr() - line.as_ptr().addr()),
        None => (before, from_separator.strip_prefix(is_separator).unwrap_or_default()),
    }
}

/// The word with which EPD's operations start, if one follows a position's dashes and counters.
fn first_opcode(text: &str, has_semicolon: bool) -> Option<&str> {
    let from_the_board = text.split_whitespace().skip_while(|word| !is_board(&narrow(word)));
    let mut fields = Vec::new();
    // The first two words are the board and the side to move.
    for word in from_the_board.skip(2) {
        let field = narrow(word);
        if field == "-" || field.parse::<u64>().is_ok() {
            fields.push(field);
            continue;
        }
        // Strict EPD may start with any opcode. Elsewhere an unknown word is more likely a mistyped `moves`.
        let is_strict_epd = fields == ["-", "-"] && has_semicolon;
        let could_be_opcode = field.starts_with(char::is_alphabetic) && field != "moves";
        let is_opcode = USUAL_OPCODES.contains(&&*field) || (is_strict_epd && could_be_opcode);
        return is_opcode.then_some(word);
    }
    None
}

/// A line's note as its author wrote it, without the notes that [`with_notes`] adds.
fn users_note(line: &str) -> String {
    let (_, note) = split_off_note(line);
    // Spreadsheets pad a row with commas. They quote a cell, and double the quotes within it.
    let note = note.trim().trim_end_matches(',');
    let note = match note.strip_suffix('"') {
        Some(in_cell) if line.trim_start().starts_with('"') => in_cell.replace("\"\"", "\""),
        _ => note.to_owned(),
    };
    let is_ours = |part: &str| {
        let names_only_rules =
            rules_in_note(part).is_some() && part.split_whitespace().count() <= 2;
        names_only_rules || part.trim() == VARIANT
    };
    let parts: Vec<_> = note.split('#').filter(|part| !is_ours(part)).collect();
    parts.join("#").trim().to_owned()
}

/// The moves that an operation such as `bm` lists in a line's note, if the note has that operation. They may be in the
/// notation of USI, UCI or PGN. A word that is no move in this position is left out.
///
/// ```
/// use taishi_core::Position;
/// use taishi_record::positions::moves_in_operation;
///
/// let moves = moves_in_operation("bm c4 2g2f; id \"two moves\";", "bm", &Position::start()).unwrap();
/// assert_eq!(moves, ["7g7f".parse()?, "2g2f".parse()?]);
/// # Ok::<(), taishi_core::ParseMoveError>(())
/// ```
pub fn moves_in_operation(note: &str, opcode: &str, position: &Position) -> Option<Vec<Move>> {
    // A quoted text may hold anything, even what looks like another operation.
    let unquoted: String = narrow(note).split('"').step_by(2).collect();
    let operands = unquoted.split(';').find_map(|operation| {
        let mut words = operation.split(|letter: char| letter.is_whitespace() || letter == ',');
        (words.find(|word| !word.is_empty())? == opcode).then_some(words)
    })?;
    let read = |word: &str| {
        let word = word.trim_end_matches(['!', '?']);
        let mv = word.parse().ok().or_else(|| Move::from_uci(word).ok());
        let mv = mv.filter(|&mv| position.check_move_leniently(mv).is_ok());
        mv.or_else(|| pgn::from_san(position, word).ok())
    };
    Some(operands.filter_map(read).collect())
}

/// The words that give a position and its moves, without what surrounds them.
fn position_words(position: &str) -> Vec<&str> {
    // Spreadsheets quote a cell, and pad its row with commas.
    let cell = position.trim().trim_end_matches(',').trim_matches('"');
    let mut words: Vec<_> = cell.split_whitespace().collect();
    if words.first() == Some(&"position") {
        words.remove(0);
    }
    words
}

/// Whether the words are in the notation of UCI and FEN, and not in that of USI and SFEN.
fn is_uci(words: &[&str]) -> bool {
    let position = words.split(|&word| word == "moves").next().unwrap_or_default();
    match position.first() {
        Some(&"sfen") => false,
        Some(&"fen") => true,
        Some(&"startpos") => {
            // A move starts with a letter in UCI (`c3c4`), and with a digit in USI (`7g7f`).
            let first_move = words.get(position.len() + 1);
            first_move.is_some_and(|mv| mv.starts_with(|letter: char| letter.is_ascii_lowercase()))
        }
        _ => {
            // A FEN has two counters, and an SFEN at most one. EPD ends in two dashes.
            let are_counters = |pair: &[&str]| pair.iter().all(|word| word.parse::<u64>().is_ok());
            position.windows(2).any(are_counters) || position.ends_with(&["-", "-"])
        }
    }
}

/// Whether a line that is not recognised is a mistyped position, and so no title.
fn resembles_a_position(line: &str) -> bool {
    let is_move = |word: &str| word.parse::<Move>().is_ok() || Move::from_uci(word).is_ok();
    let is_list_of_moves =
        |pair: &[&str]| (pair[0] == "moves" || is_move(pair[0])) && is_move(pair[1]);
    let line = narrow(line).to_lowercase();
    let words: Vec<_> = line.split_whitespace().collect();
    words.first().is_some_and(|first| first.starts_with("startp") || is_move(first))
        || words.iter().any(|word| is_board(word))
        || words.windows(2).any(is_list_of_moves)
}

/// Whether the next line is part of a title: prose, with a position soon below it.
fn is_at_title(cursor: &mut Cursor<'_>) -> bool {
    let mut distance = 0;
    let mut lines_of_prose = 0;
    while let Some(line) = cursor.look_ahead(distance)
        && lines_of_prose <= MAX_TITLE_LINES
    {
        if recognises(&line.text) || (!is_comment(&line.text) && resembles_a_position(&line.text)) {
            return distance > 0;
        }
        if !is_comment(&line.text) {
            lines_of_prose += 1;
        }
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
    let line = cursor.next_line()?;
    let record = read_record(&line.text, cursor.wants_positions);
    Some(record.map_err(|cause| {
        let note = if line.text.len() > MAX_LINE { String::new() } else { users_note(&line.text) };
        ReadError { line: number, cause, entry: Unreadable::Line(note.into()) }
    }))
}

fn read_record(line: &str, wants_positions: bool) -> Result<Record, Message> {
    if line.len() > MAX_LINE {
        return Err(message!("too-large", "the line is longer than {} MiB", MAX_LINE >> 20));
    }
    let game = parse_line(line, None).map_err(|error| Message::from(&error))?;
    if is_standard_shogi(game.start()) && !wants_positions && !line.contains(VARIANT) {
        return Err(standard_shogi_refusal());
    }
    // The record gets no result, since that depends on rules which the user may yet choose.
    Ok(Record { ending: None, comment: users_note(line), ..Record::from_game(&game) })
}
