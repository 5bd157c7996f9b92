//! A record's headers to and from PGN's tags, such as `[Event "Spring Cup"]`.

use std::collections::HashSet;

use taishi_core::{Position, excerpt};

use super::result::{self, states_a_reason};
use crate::record::{START_PLY_LIMIT, Tag};
use crate::standard_shogi::{VARIANT, is_standard_shogi, standard_shogi_refusal};
use crate::text::narrow;
use crate::{Message, Record, dates, message};

/// How each piece moves, in Betza's notation, which lets XBoard check the moves.
const VARIANT_MEN: &str =
    "P:fW;N:ffN;B:B;R:R;L:fR;S:FfW;E:FsfW;G:WfF;+P:WfF;+N:WfF;+B:BW;+R:RF;+L:WfF;+S:WfF;+E:K;K:K";

const UNKNOWN: &str = "?";
const UNKNOWN_DATE: &str = "????.??.??";
/// The tags that the standard requires first in every game, each with its value for when it is
/// unknown.
const LEADING_TAGS: [(&str, &str); 4] =
    [("Event", UNKNOWN), ("Site", UNKNOWN), ("Date", UNKNOWN_DATE), ("Round", UNKNOWN)];

/// Our tag for the plies before the start position, where a FEN's move number cannot tell them.
const START_PLY: &str = "StartPly";
/// Our tag for the reason for the result. It is used when a reader would not recognise the reason
/// in a comment.
const REASON: &str = "ResultDetails";
/// The prefix of our numbered tags, such as `[Header5 "持ち時間：30分"]`. They hold the headers that
/// cannot be tags under their own names, such as headers with Japanese names.
const OTHER_HEADER: &str = "Header";

fn is_other_header(name: &str) -> bool {
    name.strip_prefix(OTHER_HEADER).is_some_and(|number| number.parse::<u32>().is_ok())
}

/// A record's tags, in the order in which they are written.
pub(super) fn to_write(record: &Record) -> Vec<Tag> {
    let mut tags = Vec::from(LEADING_TAGS.map(|(name, unknown)| tag(name, unknown)));
    let game_tags = game_tags(record);
    // No header may use a name that has been used, or one that we read in a way of our own.
    let mut taken_names = HashSet::from([START_PLY, REASON]);
    taken_names.extend(game_tags.iter().map(|(name, _)| name.as_str()));
    tags.extend_from_slice(&game_tags);
    for ((name, value), number) in record.tags.iter().zip(1..) {
        if !is_valid_tag(name, value) || !taken_names.insert(name) {
            tags.push((format!("{OTHER_HEADER}{number}"), format!("{name}：{value}")));
        } else if let Some(index) = LEADING_TAGS.iter().position(|(leading, _)| leading == name) {
            tags[index] = tag(name, value);
        } else {
            tags.push(tag(name, value));
        }
    }
    tags
}

fn tag(name: &str, value: &str) -> Tag {
    (name.to_owned(), value.to_owned())
}

/// The tags that come from a record's players, result and start position, and not from its headers.
fn game_tags(record: &Record) -> Vec<Tag> {
    let [first_mover, second_mover] =
        record.players.each_ref().map(|name| if name.is_empty() { UNKNOWN } else { name });
    let fen = record.start.to_short_fen();
    let mut tags = vec![
        tag("White", first_mover),
        tag("Black", second_mover),
        tag("Result", result::to_word(record.ending.as_ref())),
        tag("Variant", VARIANT),
        tag("VariantMen", VARIANT_MEN),
        tag("FEN", &fen),
        // The standard requires this tag beside every FEN.
        tag("SetUp", "1"),
    ];
    if Position::from_fen(&fen) != Ok(record.start) {
        tags.push(tag(START_PLY, &record.start.ply().to_string()));
    }
    if let Some(ending) = &record.ending
        && !ending.reason.is_empty()
        && !states_a_reason(&ending.reason)
    {
        tags.push(tag(REASON, &ending.reason));
    }
    tags
}

/// Whether the standard allows a tag with this name and this value.
fn is_valid_tag(name: &str, value: &str) -> bool {
    match name {
        "Date" => dates::is_pgn_date(value),
        "TimeControl" => dates::is_pgn_time_control(value),
        _ => {
            name.starts_with(|first: char| first.is_ascii_alphanumeric())
                && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
                && !is_other_header(name)
        }
    }
}

/// What a game's tags have said so far.
pub(super) struct Tags {
    pub(super) record: Record,
    start_ply: Option<u32>,
    names_the_variant: bool,
    /// The reason for the result, if our tag for it has come.
    pub(super) reason: Option<String>,
}

impl Tags {
    pub(super) fn new() -> Self {
        Self {
            record: Record::new(Position::start()),
            start_ply: None,
            names_the_variant: false,
            reason: None,
        }
    }

    /// Reads one tag.
    pub(super) fn read(&mut self, name: &str, value: String) -> Result<(), Message> {
        if value == UNKNOWN || value == UNKNOWN_DATE {
            return Ok(());
        }
        let record = &mut self.record;
        let [first_mover, second_mover] = &mut record.players;
        match name {
            "White" => *first_mover = value,
            "Black" => *second_mover = value,
            "Result" => record.ending = result::from_word(narrow(&value).trim()),
            "FEN" => {
                record.start = Position::from_fen(&narrow(&value))
                    .map_err(|error| Message::from(&error).worded(format!("bad FEN: {error}")))?;
            }
            "Variant" => {
                check_variant(&value)?;
                self.names_the_variant = true;
            }
            // These are written anew for every game.
            "SetUp" | "VariantMen" => {}
            "Date" => match dates::to_tags(&value) {
                Some(date_and_time) => record.tags.extend(date_and_time),
                None => record.tags.push((name.into(), value)),
            },
            START_PLY => match value.parse() {
                Ok(ply) if ply < START_PLY_LIMIT => self.start_ply = Some(ply),
                _ => return Err("StartPly needs a number".into()),
            },
            REASON => self.reason = Some(value),
            _ => record.tags.push(match value.split_once('：') {
                Some((own_name, own_value)) if is_other_header(name) => tag(own_name, own_value),
                _ => (name.into(), value),
            }),
        }
        Ok(())
    }

    /// The start position, which can be judged only when all the tags have been read.
    pub(super) fn start(&self) -> Result<Position, Message> {
        let start = &self.record.start;
        if is_standard_shogi(start) && !self.names_the_variant {
            return Err(standard_shogi_refusal());
        }
        let ply = self.start_ply.unwrap_or(start.ply());
        Position::compose(start.placement(), start.side_to_move(), ply)
            .map_err(|error| Message::from(&error))
    }
}

/// Refuses a value of the tag `Variant` that is not some spelling of shō shōgi.
fn check_variant(value: &str) -> Result<(), Message> {
    let name = value.to_lowercase().replace([' ', '-', '_'], "").replace('ō', "o");
    match name.as_str() {
        VARIANT | "sho" => Ok(()),
        "shogi" => {
            Err(message!("standard-shogi", "this is a standard shogi record, not shō shōgi"))
        }
        _ => Err(message!("other-game", "this is a game of '{}', not shō shōgi", excerpt(value))),
    }
}
