//! One game or study of a library, as the record that the board's own export gives of it.

use std::iter::successors;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use taishi_core::{Color, Rules, excerpt};

use super::{check_version, without_place};
use crate::reading::tree::{MAX_MOVES, too_many_moves};
use crate::record::Tag;
use crate::{Ending, FlatGame, Mark, Message, Node, Record, append};

/// The fields that say whether the rest of an item is to be read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a game or a study")]
struct Label {
    version: u32,
    id: String,
    is_deleted: bool,
}

/// `docs/internals/formats.md` describes the fields.
#[derive(Deserialize)]
struct Item {
    played: i64,
    #[serde(rename = "match")]
    game: Option<Match>,
    review: Option<Review>,
    tree: Tree,
}

/// A game that was played on the board, by the side that the user played. Taishi played the other side at the
/// skill `level`, unless two people shared the screen.
#[derive(Deserialize)]
#[serde(tag = "human", rename_all = "lowercase")]
enum Match {
    Black { level: u8 },
    White { level: u8 },
    Both,
}

#[derive(Deserialize)]
struct Review {
    /// The last node of the line that was reviewed, or −1 if that node has since been deleted.
    last: isize,
    rules: String,
    moves: Vec<Notes>,
}

#[derive(Deserialize)]
struct Tree {
    start: String,
    rules: String,
    players: [String; 2],
    tags: Vec<Tag>,
    tip: usize,
    ending: Option<Verdict>,
    nodes: Vec<Row>,
}

/// A node, which is stored as an array of these fields.
#[derive(Deserialize)]
#[serde(expecting = "a node: its parent, and its move in three notations")]
struct Row {
    parent: isize,
    usi: String,
    english: String,
    _japanese: serde::de::IgnoredAny,
    #[serde(default)]
    notes: Notes,
}

#[derive(Default, Deserialize)]
struct Notes {
    comment: Option<String>,
    mark: Option<String>,
    time: Option<u32>,
    score: Option<(i32, u32)>,
    ending: Option<Verdict>,
}

#[derive(Clone, Deserialize)]
struct Verdict {
    winner: Option<Side>,
    reason: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    Black,
    White,
}

impl From<Verdict> for Ending {
    fn from(Verdict { winner, reason }: Verdict) -> Self {
        Self { winner: winner.map(Color::from), reason }
    }
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        match side {
            Side::Black => Self::Black,
            Side::White => Self::White,
        }
    }
}

/// Reads an item's JSON. It gives `None` for an item that the user has deleted.
pub(super) fn read(json: &str) -> Result<Option<Record>, Message> {
    let Label { version, id, is_deleted } = serde_json::from_str(json)
        .map_err(|error| format!("an item is damaged: {}", without_place(&error)))?;
    if is_deleted {
        return Ok(None);
    }
    let record = check_version(version).and_then(|()| {
        serde_json::from_str::<Item>(json).map_err(|error| without_place(&error))?.into_record()
    });
    record.map(Some).map_err(|cause| {
        let text = format!("the item '{}' cannot be read: {cause}", excerpt(&id));
        cause.worded(text)
    })
}

impl Item {
    fn into_record(self) -> Result<Record, Message> {
        let Self { played, game, review, tree } = self;
        let mut nodes = tree.linked_nodes()?;
        let main_line = tree.main_line();
        if let Some(review) = review.filter(|review| review.holds_for(&main_line, &tree.rules)) {
            for (&id, judged) in main_line.iter().zip(&review.moves) {
                nodes[id].mark = nodes[id].mark.or(judged.mark());
            }
        }
        tree.put_first(&main_line, &mut nodes);
        tree.set_tries_aside(&mut nodes);

        let Tree { start, rules, mut players, mut tags, ending, .. } = tree;
        if let Some(game) = game {
            game.name_players(&mut players);
            tags.splice(..0, local_date_and_time(played)?);
        }
        let start = start.parse().map_err(|error| Message::from(&error))?;
        let rules = Some(rules.parse::<Rules>().map_err(|error| error.to_string())?);
        let ending = ending.map(Ending::from);
        let record = FlatGame { players, tags, rules, start, nodes, ending }.into_record()?;
        if record.move_count() > MAX_MOVES {
            return Err(too_many_moves());
        }
        Ok(record)
    }
}

impl Match {
    /// Gives each player who has no name the one that the English page shows in a game against Taishi.
    fn name_players(&self, players: &mut [String; 2]) {
        let (human, level) = match *self {
            Self::Black { level } => (Color::Black, level),
            Self::White { level } => (Color::White, level),
            Self::Both => return,
        };
        for (name, side) in players.iter_mut().zip(Color::ALL).filter(|(name, _)| name.is_empty()) {
            *name = if side == human { "You".into() } else { format!("Taishi, level {level}") };
        }
    }
}

/// The tags `Date` and `Time` in this machine's time zone, for a time in milliseconds since 1970.
fn local_date_and_time(milliseconds: i64) -> Result<[Tag; 2], Message> {
    let time = Timestamp::from_millisecond(milliseconds)
        .map_err(|_| format!("`played` is {milliseconds}, which is no date"))?
        .to_zoned_datetime(TimeZone::system());
    let tag = |name: &str, format| (name.to_owned(), time.strftime(format).to_string());
    Ok([tag("Date", "%Y.%m.%d"), tag("Time", "%H:%M:%S")])
}

impl Review {
    /// Whether the main line still starts with the reviewed moves, and the rules have not changed.
    fn holds_for(&self, main_line: &[usize], rules: &str) -> bool {
        usize::try_from(self.last).is_ok_and(|last| main_line.contains(&last))
            && self.rules == rules
    }
}

impl Notes {
    fn mark(&self) -> Option<Mark> {
        self.mark.as_deref().and_then(Mark::from_symbol)
    }
}

impl Tree {
    /// The nodes, each with its children. The other methods rely on the checks that are made here.
    fn linked_nodes(&self) -> Result<Vec<Node>, Message> {
        if self.tip >= self.nodes.len() {
            return Err(format!("the main line ends at node {}, which is missing", self.tip).into());
        }
        let mut nodes: Vec<Node> = Vec::with_capacity(self.nodes.len());
        for (id, Row { parent, usi, notes, .. }) in self.nodes.iter().enumerate() {
            match usize::try_from(*parent) {
                _ if id == 0 => {}
                Ok(parent) if parent < id => nodes[parent].children.push(id),
                _ => return Err(format!("node {id} does not come after its parent").into()),
            }
            nodes.push(Node {
                mv: usi.clone(),
                children: Vec::new(),
                comment: notes.comment.clone().unwrap_or_default(),
                mark: notes.mark(),
                time: notes.time,
                score: notes.score,
                ending: notes.ending.clone().map(Ending::from),
            });
        }
        // A variation needs a move, so the result of a line that has none can only be told in words.
        if let Some(ending) = nodes[0].ending.take() {
            append(&mut nodes[0].comment, &ending.to_string());
        }
        Ok(nodes)
    }

    fn parent(&self, id: usize) -> Option<usize> {
        (id > 0).then(|| self.nodes[id].parent as usize)
    }

    /// The nodes of the moves that lead to the tip.
    fn main_line(&self) -> Vec<usize> {
        let ancestors = successors(Some(self.tip), |&id| self.parent(id));
        let mut line: Vec<_> = ancestors.filter(|&id| id > 0).collect();
        line.reverse();
        line
    }

    /// Makes each node of a line the first child of its parent.
    fn put_first(&self, line: &[usize], nodes: &mut [Node]) {
        for &id in line {
            let Some(parent) = self.parent(id) else { continue };
            nodes[parent].children.sort_by_key(|&child| child != id);
        }
    }

    /// Keeps the moves that were only tried after the tip out of the main line.
    fn set_tries_aside(&self, nodes: &mut Vec<Node>) {
        if nodes[self.tip].children.is_empty() {
            return;
        }
        if let Some(parent) = self.parent(self.tip) {
            // A variation must replace a move, so this one starts by repeating the last move.
            let children = std::mem::take(&mut nodes[self.tip].children);
            let repeated = nodes.len();
            nodes.push(Node { mv: nodes[self.tip].mv.clone(), children, ..Node::default() });
            nodes[parent].children.insert(1, repeated);
        } else if self.ending.is_some() {
            // The game ended with no move to repeat, so the tries can only be told in words.
            for first in std::mem::take(&mut nodes[0].children) {
                let line = successors(Some(first), |&id| nodes[id].children.first().copied());
                let moves: Vec<_> = line.map(|id| self.nodes[id].english.as_str()).collect();
                append(&mut nodes[0].comment, &format!("Tried: {}", moves.join(" ")));
            }
        }
    }
}
