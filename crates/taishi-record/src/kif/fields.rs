//! The header's fields, such as `棋戦：Spring Cup`, to and from a record's players and tags.

use std::fmt::Write;

use taishi_core::Color;

use super::syntax;
use crate::record::Tag;
use crate::text::narrow;
use crate::{Record, append, dates, one_line};

/// What KIF calls each colour's player. In a game without handicap they are 先手 and 後手, the first
/// and the second mover. In a handicap game they are 下手 and 上手, the receiver and the giver of the
/// handicap.
pub(super) const PLAYERS: [[&str; 2]; 2] = [["先手", "下手"], ["後手", "上手"]];
/// The field that names the start position: 平手 for a game without handicap, or else the handicap's
/// name.
pub(super) const HANDICAP: &str = "手合割";
/// The field that names the side to move.
pub(super) const SIDE_TO_MOVE: &str = "手番";
/// The end of the name of a field that lists a player's pieces in hand, as in `先手の持駒`.
pub(super) const HAND: &str = "の持駒";

/// The date and the time at which the game began.
const DATE_AND_TIME: &str = "開始日時";
/// The day of the game, which some programs write instead.
const DAY: &str = "対局日";
const TIME_CONTROL: &str = "持ち時間";
/// The fields that mean just what a tag of PGN does, each with that tag.
const PGN_NAMES: [(&str, &str); 3] = [("棋戦", "Event"), ("場所", "Site"), ("対局回", "Round")];

/// The colour that one of the [`PLAYERS`] stands for.
pub(super) fn side_named(name: &str) -> Option<Color> {
    Color::ALL.into_iter().find(|side| PLAYERS[side.index()].contains(&name))
}

/// The name that we write for a colour's player, which is the name used in a game without handicap.
pub(super) fn name_of(side: Color) -> &'static str {
    let [in_even_game, _] = PLAYERS[side.index()];
    in_even_game
}

/// Adds a field that says nothing about the board to a record, as a player's name or as a tag.
pub(super) fn add(record: &mut Record, name: &str, value: &str) {
    let is_first_date = matches!(name, DATE_AND_TIME | DAY) && record.tag("Date").is_none();
    if let Some(side) = side_named(name) {
        record.players[side.index()] = value.into();
    } else if is_first_date && let Some(tags) = date_tags(value) {
        record.tags.extend(tags);
    } else if !value.is_empty() {
        record.tags.push((tag_name(name, value).into(), value.into()));
    }
}

/// The tags for a date, which may have unknown digits as in `2031/??/??`.
fn date_tags(value: &str) -> Option<Vec<Tag>> {
    if let Some(tags) = dates::to_tags(value) {
        return Some(tags);
    }
    let date = value.replace('/', ".");
    dates::is_pgn_date(&date).then(|| vec![("Date".into(), date)])
}

/// PGN's name for a field, or the field's own name if PGN has no tag that could hold the value.
fn tag_name<'a>(field: &'a str, value: &str) -> &'a str {
    match PGN_NAMES.iter().find(|&&(japanese, _)| japanese == field) {
        Some(&(_, tag)) => tag,
        None if field == TIME_CONTROL && dates::is_pgn_time_control(value) => "TimeControl",
        None => field,
    }
}

/// KIF's name for a tag, or the tag's own name if KIF has none.
fn field_name(tag: &str) -> &str {
    match PGN_NAMES.iter().find(|&&(_, english)| english == tag) {
        Some(&(field, _)) => field,
        None => tag,
    }
}

/// Writes tags as fields. A tag whose name KIF would misread is not written. Such tags are returned
/// as the text of a comment.
pub(super) fn write(text: &mut String, mut tags: &[Tag]) -> String {
    let mut comment = String::new();
    while let Some(((name, value), later_tags)) = tags.split_first() {
        if let Some((date, after_date)) = take_date(tags) {
            let _ = writeln!(text, "{DATE_AND_TIME}：{date}");
            tags = after_date;
            continue;
        }
        if would_be_misread(name) {
            append(&mut comment, &format!("{name}: {value}"));
        } else {
            let _ = writeln!(text, "{}：{}", one_line(field_name(name)), one_line(value));
        }
        tags = later_tags;
    }
    comment
}

/// Takes the tags `Date` and `Time`, or `Date` alone, as the value of one field, and gives the tags
/// after them too. It takes only what would be read back as the same tags.
fn take_date(tags: &[Tag]) -> Option<(String, &[Tag])> {
    for count in [2, 1] {
        let Some((taken, rest)) = tags.split_at_checked(count) else { continue };
        let values: Vec<_> = taken.iter().map(|(_, value)| value.as_str()).collect();
        let date = values.join(" ").replace('.', "/");
        if dates::to_tags(&date).as_deref() == Some(taken) {
            return Some((date, rest));
        }
    }
    None
}

/// Whether a field with this name would be read as another part of KIF's syntax.
fn would_be_misread(name: &str) -> bool {
    // 手数 starts both the heading of the moves and the count of the moves before a diagram.
    let reserved_starts = ["手数", SIDE_TO_MOVE, syntax::SUMMARY, syntax::VARIATION];
    name.contains([':', '：'])
        || name.contains(HAND)
        || side_named(name).is_some()
        || reserved_starts.iter().any(|start| name.starts_with(start))
        || name == HANDICAP
        || !name.starts_with(char::is_alphabetic)
        || syntax::is_move_line(&narrow(name))
}
