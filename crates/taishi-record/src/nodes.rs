//! A game as a flat list of nodes, which is how the web board holds it.

use std::time::Duration;

use taishi_core::{Move, Position, Rules};

use crate::reading::tree::too_deep;
use crate::{Ending, Evaluation, MAX_NESTING, Mark, Message, Ply, Record};

/// A game whose moves refer to each other by their places in a list.
#[derive(Clone, Debug)]
pub struct FlatGame {
    /// Black's name and then White's.
    pub players: [String; 2],
    /// The other headers, each as a name and a value.
    pub tags: Vec<(String, String)>,
    /// The preset, if it is known.
    pub rules: Option<Rules>,
    /// The position before the first move.
    pub start: Position,
    /// Node 0 stands for the start position, so only its comment and its children count.
    pub nodes: Vec<Node>,
    /// The result of the main line.
    pub ending: Option<Ending>,
}

/// One move of a [`FlatGame`].
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The move in USI's notation.
    pub mv: String,
    /// The nodes of the replies. The first continues the line, and each other starts a variation.
    pub children: Vec<usize>,
    /// The comment that follows the move.
    pub comment: String,
    /// An annotator's judgement of the move.
    pub mark: Option<Mark>,
    /// The time spent on the move, in milliseconds.
    pub time: Option<u32>,
    /// An engine's score from the mover's point of view, and the depth of its search.
    pub score: Option<(i32, u32)>,
    /// The result of the variation that ends here.
    pub ending: Option<Ending>,
}

impl FlatGame {
    /// The game as a record. It fails if the nodes do not form a tree of moves that can be played.
    pub fn into_record(self) -> Result<Record, Message> {
        let Self { players, tags, rules, start, nodes, ending } = self;
        if tags.iter().any(|(name, _)| name.contains(char::is_control)) {
            return Err("a header's name has a control character".into());
        }
        let mut nodes: Vec<_> = nodes.into_iter().map(Some).collect();
        let root = nodes.first_mut().and_then(Option::take).ok_or("there is no start node")?;
        let plies = line(&mut nodes, root.children, start, 0)?;
        let mut record = Record { players, tags, start, comment: root.comment, plies, ending };
        if let Some(rules) = rules {
            record.set_rules(rules);
        }
        Ok(record)
    }
}

/// Builds the line of play that starts with the first of the `siblings`. The other siblings become
/// its variations.
///
/// Each node is removed from `nodes` as it is used. So a node that is referenced twice gives an
/// error, and a cycle cannot loop for ever.
fn line(
    nodes: &mut [Option<Node>],
    mut siblings: Vec<usize>,
    mut position: Position,
    nesting: usize,
) -> Result<Vec<Ply>, Message> {
    if nesting > MAX_NESTING {
        return Err(too_deep());
    }
    let mut plies = Vec::new();
    while let Some((&first, others)) = siblings.split_first() {
        let node = nodes.get_mut(first).and_then(Option::take);
        let node = node.ok_or("the moves do not form a tree")?;
        let mv = playable_move(&node.mv, &position).map_err(|cause| {
            let text = format!("node {first}: {cause}");
            cause.worded(text)
        })?;
        let variation = |&other: &usize| line(nodes, vec![other], position, nesting + 1);
        let mut ply = Ply {
            mv,
            comment: node.comment,
            time: node.time.map(|time| Duration::from_millis(time.into())),
            score: node.score.map(|(centipawns, depth)| Evaluation { centipawns, depth }),
            mark: node.mark,
            variations: others.iter().map(variation).collect::<Result<_, _>>()?,
            ending: node.ending,
        };
        // A record can store a result only on the last move of a variation. So a result on any
        // other move is stored in a new variation, which consists of that same move.
        if ply.ending.is_some() && (nesting == 0 || !node.children.is_empty()) {
            ply.variations.push(vec![Ply { ending: ply.ending.take(), ..Ply::new(mv) }]);
        }
        plies.push(ply);
        position.play_unchecked(mv);
        siblings = node.children;
    }
    Ok(plies)
}

fn playable_move(text: &str, position: &Position) -> Result<Move, Message> {
    let mv = text.parse().map_err(|error| Message::from(&error))?;
    position.check_move_leniently(mv).map_err(|error| Message::from(&error))?;
    Ok(mv)
}
