//! A record's headers to and from PGN's tags.

use taishi_core::{Color, Position, excerpt};

use super::annotation::states_a_reason;
use crate::record::{VARIANT, is_standard_shogi, standard_shogi_refusal};
use crate::text::narrow;
use crate::{Ending, Message, Record, dates, message};

/// How the pieces move, which lets XBoard check the moves.
const VARIANT_MEN: &str =
    "P:fW;N:ffN;B:B;R:R;L:fR;S:FfW;E:FsfW;G:WfF;+P:WfF;+N:WfF;+B:BW;+R:RF;+L:WfF;+S:WfF;+E:K;K:K";
const ROSTER: [&str; 4] = ["Event", "Site", "Date", "Round"];
const GAME: [&str; 7] = ["White", "Black", "Result", "Variant", "VariantMen", "FEN", "SetUp"];

/// The plies before the start position, where a FEN's move number cannot tell them.
const START_PLY: &str = "StartPly";
/// A reason for the result that would not be known for one in a comment.
const REASON: &str = "ResultDetails";
/// With a number after it, a header that cannot be a tag. Its value is `NAME：VALUE`.
const OTHER_HEADER: &str = "Header";

/// The result that a word gives, if it gives one.
pub(super) fn result(word: &str) -> Option<Ending> {
    let winner = match word {
        "1-0" => Some(Color::Black),
        "0-1" => Some(Color::White),
        "1/2-1/2" | "½-½" | "1/2" => None,
        _ => return None,
    };
    Some(Ending { winner, reason: String::new() })
}

pub(super) fn result_word(ending: Option<&Ending>) -> &'static str {
    match ending.map(|ending| ending.winner) {
        None => "*",
        Some(None) => "1/2-1/2",
        Some(Some(Color::Black)) => "1-0",
        Some(Some(Color::White)) => "0-1",
    }
}

fn is_other_header(name: &str) -> bool {
    name.strip_prefix(OTHER_HEADER).is_some_and(|number| number.parse::<u32>().is_ok())
}

/// A record's tags, in the order in which they are written.
pub(super) fn of(record: &Record) -> Vec<(String, String)> {
    let mut tags =
        ROSTER.map(|name| (name, if name == "Date" { "????.??.??" } else { "?" })).to_vec();
    let [black, white] =
        record.players.each_ref().map(|name| if name.is_empty() { "?" } else { name });
    let (fen, ply) = (record.start.to_short_fen(), record.start.ply().to_string());
    tags.extend(GAME.into_iter().zip([
        black,
        white,
        result_word(record.ending.as_ref()),
        VARIANT,
        VARIANT_MEN,
        &fen,
        "1",
    ]));
    if Position::from_fen(&fen) != Ok(record.start) {
        tags.push((START_PLY, &ply));
    }
    let reason = record.ending.as_ref().map(|ending| ending.reason.as_str());
    tags.extend(
        reason
            .filter(|reason| !reason.is_empty() && !states_a_reason(reason))
            .map(|reason| (REASON, reason)),
    );

    let mut tags: Vec<_> =
        tags.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    let mut written = std::collections::HashSet::from([START_PLY, REASON]);
    for ((name, value), number) in record.tags.iter().zip(1..) {
        let is_symbol = name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let is_valid = match name.as_str() {
            "Date" => dates::is_pgn_date(value),
            "TimeControl" => dates::is_pgn_time_control(value),
            name => is_symbol && !GAME.contains(&name) && !is_other_header(name),
        };
        if !(is_valid && written.insert(name)) {
            tags.push((format!("{OTHER_HEADER}{number}"), format!("{name}：{value}")));
        } else if let Some(place) = ROSTER.iter().position(|known| known == name) {
            tags[place].1.clone_from(value);
        } else {
            tags.push((name.clone(), value.clone()));
        }
    }
    tags
}

/// A game's tags as they are read.
pub(super) struct Tags {
    pub(super) record: Record,
    start_ply: Option<u32>,
    names_the_variant: bool,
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

    pub(super) fn read(&mut self, name: &str, value: String) -> Result<(), Message> {
        let record = &mut self.record;
        match name {
            _ if matches!(value.as_str(), "?" | "????.??.??") => {}
            "White" => record.players[0] = value,
            "Black" => record.players[1] = value,
            "Result" => record.ending = result(narrow(&value).trim()),
            "FEN" => {
                let start = Position::from_fen(&narrow(&value));
                record.start = start
                    .map_err(|error| Message::from(&error).worded(format!("bad FEN: {error}")))?;
            }
            "Variant" => {
                match value.to_lowercase().replace([' ', '-', '_'], "").replace('ō', "o").as_str()
                {
                    VARIANT | "sho" => self.names_the_variant = true,
                    "shogi" => {
                        return Err(message!(
                            "standard-shogi",
                            "this is a standard shogi record, not shō shōgi"
                        ));
                    }
                    _ => {
                        return Err(message!(
                            "other-game",
                            "this is a game of '{}', not shō shōgi",
                            excerpt(&value)
                        ));
                    }
                }
            }
            "SetUp" | "VariantMen" => {}
            "Date" => record
                .tags
                .extend(dates::tags(&value).unwrap_or_else(|| vec![(name.into(), value)])),
            START_PLY => {
                self.start_ply = Some(
                    value
                        .parse()
                        .ok()
                        .filter(|&ply| ply < 1_000_000_000)
                        .ok_or("StartPly needs a number")?,
                );
            }
            REASON => self.reason = Some(value),
            _ => {
                let header = value.split_once('：').filter(|_| is_other_header(name));
                let (name, value) = header.unwrap_or((name, &value));
                record.tags.push((name.into(), value.into()));
            }
        }
        Ok(())
    }

    pub(super) fn start(&self) -> Result<Position, Message> {
        let start = &self.record.start;
        if is_standard_shogi(start) && !self.names_the_variant {
            return Err(standard_shogi_refusal());
        }
        let ply = self.start_ply.unwrap_or(start.ply());
        Position::compose(start.placement(), start.side_to_move(), ply)
            .map_err(|error| (&error).into())
    }
}
