//! Imports and exports game records. The page holds a game as a flat list of nodes. Node 0 is the start position,
//! and a node's first child continues the main line.

use serde::{Deserialize, Serialize};
use taishi_core::{Move, Position};
use taishi_record::{Ending, FlatGame, Format, Mark, Node, Ply, Reader, Record, message};

use super::moves::NamedMove;
use super::positions::{Verdict, check_length};
use super::refusal::Refusal;
use crate::Error;

/// The limits on games and moves keep the largest import within 200 MB of memory.
const MAX_GAMES: usize = 5_000;
const MAX_MOVES: usize = 200_000;

/// The games of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Import {
    /// The first game that can be read.
    #[serde(flatten)]
    pub first: ImportedGame,
    /// The games after the first.
    pub more: Vec<ImportedGame>,
    /// Whether `more` has any game.
    pub has_more: bool,
    /// Notes, in English, on the parts of the file that were skipped.
    pub notes: Vec<String>,
    /// The `notes` again, with the codes by which the page translates them.
    pub remarks: Vec<Refusal>,
    /// The error of each game that could not be read.
    pub faults: Vec<Refusal>,
}

/// A game of an [`Import`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImportedGame {
    /// The start position, as an SFEN.
    pub start: String,
    pub players: [String; 2],
    pub tags: Vec<(String, String)>,
    pub comment: String,
    /// The nodes from number 1 on. Node 0, the start position, is left out.
    pub nodes: Vec<ImportNode>,
    pub ending: Option<Verdict>,
    /// The preset, if the record names one.
    #[cfg_attr(test, ts(type = "Rules | null"))]
    pub rules: Option<&'static str>,
}

/// A move of an [`ImportedGame`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImportNode {
    #[serde(flatten)]
    pub mv: NamedMove,
    pub parent: usize,
    pub comment: String,
    pub mark: Option<&'static str>,
    /// The time spent on the move, in milliseconds.
    pub time: Option<u32>,
    /// An engine's score from the mover's point of view, and the depth of its search.
    pub score: Option<(i32, u32)>,
    /// The result of the variation that ends here.
    pub ending: Option<Verdict>,
}

/// A game to be written as text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Export {
    /// A [`Format`]'s name.
    #[cfg_attr(test, ts(type = "'kif' | 'pgn' | 'usi' | 'sfen'"))]
    pub format: String,
    pub start: String,
    pub players: [String; 2],
    pub tags: Vec<(String, String)>,
    /// All the nodes, including node 0, the start position.
    pub nodes: Vec<ExportNode>,
    pub ending: Option<Verdict>,
    #[cfg_attr(test, ts(type = "Rules | null", optional))]
    pub rules: Option<String>,
}

/// A node of an [`Export`]. Its fields are those of an [`ImportNode`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct ExportNode {
    #[serde(rename = "move")]
    pub mv: String,
    pub children: Vec<usize>,
    pub comment: Option<String>,
    pub mark: Option<String>,
    pub time: Option<u32>,
    pub score: Option<(i32, u32)>,
    pub ending: Option<Verdict>,
}

/// Adds a line of play and its variations to the `nodes`, below the node `parent`.
fn flatten(
    nodes: &mut Vec<ImportNode>,
    mut parent: usize,
    mut position: Position,
    mut previous: Option<Move>,
    plies: &[Ply],
) {
    for ply in plies {
        nodes.push(ImportNode {
            mv: NamedMove::new(&position, ply.mv, previous),
            parent,
            comment: ply.comment.clone(),
            mark: ply.mark.map(Mark::symbol),
            time: ply.time.map(|time| u32::try_from(time.as_millis()).unwrap_or(u32::MAX)),
            score: ply.score.map(|score| (score.centipawns, score.depth)),
            ending: ply.ending.clone().map(Verdict::from),
        });
        // Node 0 is not in the list, so the number of the node just pushed is the list's length.
        let id = nodes.len();
        for variation in &ply.variations {
            flatten(nodes, parent, position, previous, variation);
        }
        parent = id;
        position.play_unchecked(ply.mv);
        previous = Some(ply.mv);
    }
}

fn malformed(cause: impl Into<taishi_record::Message>) -> Error {
    Error::Request(cause.into())
}

pub(super) fn nodes_of(start: Position, plies: &[Ply]) -> Vec<ImportNode> {
    let mut nodes = Vec::new();
    flatten(&mut nodes, 0, start, None, plies);
    nodes
}

fn imported(mut record: Record) -> Result<ImportedGame, Error> {
    check_length(record.plies.len())?;
    record.conclude();
    let nodes = nodes_of(record.start, &record.plies);
    Ok(ImportedGame {
        start: record.start.to_string(),
        rules: record.rules().map(taishi_core::Rules::name),
        players: record.players,
        tags: record.tags,
        comment: record.comment,
        nodes,
        ending: record.ending.map(Verdict::from),
    })
}

/// Reads a file in any format and encoding. The import fails only if the file is too large, or has no readable game.
pub fn import(bytes: &[u8]) -> Result<Import, Error> {
    let mut reader = Reader::new(bytes);
    let mut games = Vec::new();
    let mut faults = Vec::new();
    let mut moves = 0;
    for entry in reader.by_ref() {
        match entry.record.map_err(Error::from).and_then(imported) {
            Ok(game) => {
                moves += game.nodes.len();
                games.push(game);
            }
            Err(fault) => faults.push(fault),
        }
        if games.len() + faults.len() > MAX_GAMES || moves > MAX_MOVES {
            return Err(malformed(message!(
                "too-many-games",
                "one import may have {} games, and {} moves in all. Split the file",
                MAX_GAMES,
                MAX_MOVES
            )));
        }
    }
    let mut games = games.into_iter();
    let mut faults = faults.into_iter();
    let nothing = || malformed(message!("no-game", "there is no game in it"));
    let first = games.next().ok_or_else(|| faults.next().unwrap_or_else(nothing))?;
    let remarks: Vec<_> = reader.take_notes().into_iter().map(Refusal::from).collect();
    Ok(Import {
        first,
        has_more: games.len() > 0,
        more: games.collect(),
        notes: remarks.iter().map(|remark| remark.error.clone()).collect(),
        remarks,
        faults: faults.map(Refusal::from).collect(),
    })
}

impl TryFrom<ExportNode> for Node {
    type Error = Error;

    fn try_from(node: ExportNode) -> Result<Self, Error> {
        Ok(Self {
            mv: node.mv,
            children: node.children,
            comment: node.comment.unwrap_or_default(),
            mark: node.mark.as_deref().and_then(Mark::from_symbol),
            time: node.time,
            score: node.score,
            ending: node.ending.map(Ending::try_from).transpose()?,
        })
    }
}

/// Writes a game as text.
pub fn export(request: Export) -> Result<String, Error> {
    let game = FlatGame {
        players: request.players,
        tags: request.tags,
        rules: request.rules.as_deref().map(str::parse).transpose()?,
        start: request.start.parse()?,
        nodes: request.nodes.into_iter().map(Node::try_from).collect::<Result<_, _>>()?,
        ending: request.ending.map(Ending::try_from).transpose()?,
    };
    let record = game.into_record()?;
    record.lines().try_for_each(|line| check_length(line.len()))?;
    let format = Format::named(&request.format).ok_or_else(Format::unwritable);
    format.and_then(|format| format.write(&record)).map_err(malformed)
}
