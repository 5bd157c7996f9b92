//! Proving long wins: find first, and prove second.
//!
//! At an attacking node one good move is enough, and the ordinary search suggests it. At a defending node
//! every move is tried. So a proof costs little more than its own size, and a bad suggestion can only fail.
//!
//! Where the search sees no mate yet, its best move is followed anyway. The wins that are proved further
//! down go into its transposition table, and from there it sees the longer ones.
//!
//! The finder keeps no past, so its wins hold by any route. Those by perpetual check are left to exhaustive search.

use taishi_core::{Game, Move, Position};

use super::limits::Interrupted;
use super::prover::{Attack, COST_OF_A_SEARCH_NODE, Prover, SHORT_WIN};
use super::situation::Situation;
use crate::{Control, Limits, Report, Score};

/// A line is not followed unless the attacker's score is this high.
pub(super) const PROMISING: Score = Score::Cp(300);
/// The first move decides the most, and so gets so many times the nodes of each later one.
pub(super) const EFFORTS_AT_THE_ROOT: u64 = 64;

/// The ordinary search, as the finder uses it. Nothing that it says is trusted.
pub(crate) trait Guide {
    /// The best move and its score, as far as an earlier search knows.
    fn stored_move(&mut self, position: &Position) -> Option<(Move, Score)>;
    fn suggest(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_working: &mut dyn FnMut(),
    ) -> Report;
    /// Takes note of a proved win.
    fn store_win(&mut self, position: &Position, mv: Move, plies: u32);
}

/// One try at a proof. What it proves stays in the prover, whether or not it succeeds.
pub(super) struct Finder<'f, 'a> {
    pub(super) prover: &'f mut Prover<'a>,
    pub(super) guide: &'f mut dyn Guide,
    /// The nodes for each search.
    pub(super) effort: u64,
    /// The attacking nodes above the present one.
    pub(super) path: Vec<u64>,
    /// The attacker's score at the first of them.
    pub(super) outlook: Option<Score>,
}

/// The plies of a proved win, or none if this try has failed.
type Found = Result<Option<u32>, Interrupted>;

impl Finder<'_, '_> {
    /// Seeks a win within `plies`, whichever side is to move.
    pub(super) fn prove(&mut self, situation: &Situation, plies: u32) -> Found {
        if situation.position.side_to_move() == self.prover.attacker {
            self.attack(situation, plies)
        } else {
            self.defend(situation, plies)
        }
    }

    fn attack(&mut self, situation: &Situation, plies: u32) -> Found {
        if let Some(known) = self.prover.known_win(situation, plies) {
            return Ok(Some(known));
        }
        // Short wins are not remembered. If a longer one were, a line could come back to it for the short one.
        if let Some((mv, length)) = self.prover.shortest_win(situation, plies.min(SHORT_WIN))? {
            self.guide.store_win(&situation.position, mv, length);
            return Ok(Some(length));
        }
        if plies <= SHORT_WIN || self.path.contains(&situation.key()) {
            return Ok(None);
        }
        let hint = self.guide.stored_move(&situation.position).filter(|&(mv, score)| {
            matches!(score, Score::Mate(distance @ 1..) if distance as u32 <= plies)
                && self.prover.is_attack(situation, mv)
        });
        let hint = if hint.is_some() && !self.path.is_empty() {
            hint
        } else {
            self.search(situation, plies)?
        };
        let Some((mv, score)) = hint else { return Ok(None) };
        self.outlook.get_or_insert(score);
        if score < PROMISING {
            return Ok(None);
        }

        let after = Situation::new(situation.position.after_unchecked(mv));
        self.path.push(situation.key());
        let rest = match self.prover.judge_attack(&after) {
            Attack::Wins => Some(0),
            Attack::Fails => None,
            Attack::Open => self.defend(&after, plies - 1)?,
        };
        self.path.pop();
        let Some(rest) = rest else { return Ok(None) };
        self.prover.remember(situation, mv, rest + 1)?;
        self.guide.store_win(&situation.position, mv, rest + 1);
        Ok(Some(rest + 1))
    }

    fn defend(&mut self, situation: &Situation, plies: u32) -> Found {
        let (mut moves, mut longest) = (self.prover.moves(situation), 0);
        // If there is an escape, it is most likely the move that the search expects.
        let expected = self.guide.stored_move(&situation.position).map(|(mv, _)| mv);
        moves.sort_by_key(|&mv| Some(mv) != expected);
        for mv in moves {
            self.prover.count_node()?;
            let after = Situation::new(situation.position.after_unchecked(mv));
            let rest = match self.prover.judge_defence(&after) {
                Some(is_lost) => is_lost.then_some(0),
                None => self.attack(&after, plies - 1)?,
            };
            let Some(rest) = rest else { return Ok(None) };
            longest = longest.max(rest + 1);
        }
        Ok(Some(longest))
    }

    fn search(
        &mut self,
        situation: &Situation,
        plies: u32,
    ) -> Result<Option<(Move, Score)>, Interrupted> {
        let prover = &mut *self.prover;
        let mut moves = situation.position.legal_moves(prover.rules).to_vec();
        let legal = moves.len();
        moves.retain(|&mv| prover.is_attack(situation, mv));
        if moves.is_empty() {
            return Ok(None);
        }
        let nodes = self.effort * if self.path.is_empty() { EFFORTS_AT_THE_ROOT } else { 1 };
        let limits = Limits {
            moves: if moves.len() < legal { moves } else { Vec::new() },
            mate: Some(plies),
            movetime: prover.limits.time,
            soft_nodes: Some(nodes),
            ..Limits::nodes((2 * nodes).min(prover.nodes_left() / COST_OF_A_SEARCH_NODE + 1))
        };
        let report = self.guide.suggest(
            &Game::new(situation.position, prover.rules),
            &limits,
            prover.control,
            &mut || prover.tell_progress(),
        );
        prover.nodes += report.nodes;
        prover.search_nodes += report.nodes;
        prover.count_node()?;
        prover.check_limits()?;
        Ok(report.lines.first().map(|line| (line.moves[0], line.score)))
    }
}
