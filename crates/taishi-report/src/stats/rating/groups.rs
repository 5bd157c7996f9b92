//! Which players can share a scale.
//!
//! Draw an arrow from each player to every opponent from whom it took points. Two ratings are a finite distance apart
//! only if arrows lead from each to the other. The groups are thus the strongly connected components of that graph,
//! which Kosaraju's algorithm finds.

use super::Pairing;

/// Players who share a scale, or one player who shares none.
#[derive(Default)]
pub(super) struct Group {
    pub(super) players: Vec<usize>,
    /// The pairings inside the group. Their players are indices into `players`.
    pub(super) pairings: Vec<Pairing>,
}

/// A pairing's one or two arrows, each as the player who took points and the player who gave them up.
pub(super) fn arrows(pairing: &Pairing) -> impl Iterator<Item = [usize; 2]> + use<> {
    let [first, second] = pairing.players;
    let forward = (pairing.score > 0.0).then_some([first, second]);
    let backward = (pairing.score < 1.0).then_some([second, first]);
    forward.into_iter().chain(backward)
}

/// Splits the players into groups. A group comes before any group that it beat.
pub(super) fn split(player_count: usize, pairings: &[Pairing]) -> Vec<Group> {
    let mut took_from = vec![Vec::new(); player_count];
    let mut gave_to = vec![Vec::new(); player_count];
    for [taker, giver] in pairings.iter().flat_map(arrows) {
        took_from[taker].push(giver);
        gave_to[giver].push(taker);
    }

    // A search along the arrows finishes last with a player whose group nobody outside it has taken points from.
    let mut is_seen = vec![false; player_count];
    let finishing_order: Vec<_> = (0..player_count)
        .rev()
        .flat_map(|player| search(player, &took_from, &mut is_seen))
        .collect();

    // So a search against the arrows from that player finds its group and no more, and so on for those who are left.
    is_seen.fill(false);
    let mut groups = Vec::new();
    let mut group_of = vec![0; player_count];
    let mut index_in_group = vec![0; player_count];
    for &root in finishing_order.iter().rev() {
        let mut players = search(root, &gave_to, &mut is_seen);
        players.sort_unstable();
        for (index, &player) in players.iter().enumerate() {
            group_of[player] = groups.len();
            index_in_group[player] = index;
        }
        if !players.is_empty() {
            groups.push(Group { players, ..Group::default() });
        }
    }

    for pairing in pairings {
        let [group, other_group] = pairing.players.map(|player| group_of[player]);
        if group == other_group {
            let players = pairing.players.map(|player| index_in_group[player]);
            groups[group].pairings.push(Pairing { players, ..*pairing });
        }
    }
    groups
}

/// The unseen players that a depth-first search reaches from `root`, in the order in which it finishes with them. It
/// keeps its own stack, because a long chain of players would overflow that of the thread.
fn search(root: usize, neighbours: &[Vec<usize>], is_seen: &mut [bool]) -> Vec<usize> {
    let mut finished = Vec::new();
    if is_seen[root] {
        return finished;
    }
    is_seen[root] = true;
    let mut path = vec![(root, neighbours[root].iter())];
    while let Some((player, untried)) = path.last_mut() {
        if let Some(&next) = untried.find(|&&next| !is_seen[next]) {
            is_seen[next] = true;
            path.push((next, neighbours[next].iter()));
        } else {
            finished.push(*player);
            path.pop();
        }
    }
    finished
}
