//! The finder, which proves wins that are too long for exhaustive search.
//!
//! The attacker needs only one good move at each turn, and the ordinary search suggests it. Every move of the
//! defender is tried. So a proof costs little more than its own size, and a bad suggestion can only make the
//! attempt fail: it can never make a false proof.
//!
//! Where the search sees no mate yet, its best move is followed anyway. The wins that are proved
//! further down go into the search's transposition table, which lets the search see the longer
//! wins.
//!
//! The finder ignores the game's history, so the finder's wins hold however the position was
//! reached. Wins by the rule on perpetual check depend on that history, and are left to exhaustive
//! search.

use taishi_core::{Game, Move, Position};

use super::facts::Win;
use super::known_wins::SHORT_WIN;
use super::limits::Interrupted;
use super::prover::Prover;
use super::situation::Situation;
use super::verdict::Verdict;
use crate::{Control, Limits, Report, Score};

/// A line is not followed unless the attacker's score is this high.
pub(super) const PROMISING: Score = Score::Cp(300);
/// The first move matters most, so the search at the root gets this many times the nodes of each
/// later search.
pub(super) const ROOT_EFFORT_FACTOR: u64 = 64;

/// The ordinary alpha-beta search, as the finder uses it. The guide's moves are only suggestions,
/// and the finder proves each one.
pub(crate) trait Guide {
    /// The best move and its score, as far as an earlier search knows. The move may even be illegal.
    fn stored_move(&mut self, position: &Position) -> Option<(Move, Score)>;

    /// Searches a position, and calls `on_working` many times a second.
    fn suggest(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_working: &mut dyn FnMut(),
    ) -> Report;

    /// Records that `mv` has been proved to win within `plies`.
    fn store_win(&mut self, position: &Position, mv: Move, plies: u32);
}

/// One attempt at a proof. What it proves on the way stays in the prover, whether or not it succeeds.
pub(super) struct Finder<'f, 'a> {
    prover: &'f mut Prover<'a>,
    guide: &'f mut dyn Guide,
    /// The nodes for each of the guide's searches.
    effort: u64,
    /// The keys of the attacker's nodes above the present one.
    path: Vec<u64>,
    /// The first score that the guide gave the attacker in this attempt.
    pub(super) outlook: Option<Score>,
}

/// The length of a proved win, or `None` if this attempt has failed.
type Found = Result<Option<u32>, Interrupted>;

/// An attacking move and the guide's score for it, or `None` if there is no move to try.
type Suggestion = Result<Option<(Move, Score)>, Interrupted>;

impl<'f, 'a> Finder<'f, 'a> {
    pub(super) fn new(prover: &'f mut Prover<'a>, guide: &'f mut dyn Guide, effort: u64) -> Self {
        Self { prover, guide, effort, path: Vec::new(), outlook: None }
    }

    /// Seeks a win within `plies`, whichever side is to move.
    pub(super) fn prove(&mut self, situation: &Situation, plies: u32) -> Found {
        if situation.position.side_to_move() == self.prover.attacker {
            self.attack(situation, plies)
        } else {
            self.defend(situation, plies)
        }
    }

    /// A node with the attacker to move, at which a single move is tried.
    fn attack(&mut self, situation: &Situation, plies: u32) -> Found {
        // Step 1. A win that is proved already, or that a tablebase holds, needs no more work.
        if let Some(length) = self.prover.known_win_plies(situation, plies) {
            return Ok(Some(length));
        }

        // Step 2. Look for a short win exhaustively. This step must come before any long win is
        // stored. Otherwise the long line could return to this position and finish with the short
        // win, and the proof would contain a repetition. The short win is stored only in the guide,
        // because the prover can quickly find it again.
        if let Some(win) = self.prover.find_win(situation, plies.min(SHORT_WIN))? {
            self.guide.store_win(&situation.position, win.mv, win.plies);
            return Ok(Some(win.plies));
        }
        // We give up if that search covered all the plies left, or if this position repeats one on the path.
        if plies <= SHORT_WIN || self.path.contains(&situation.key()) {
            return Ok(None);
        }

        // Step 3. Ask the guide for a move, and give up unless it thinks that the attacker is well ahead.
        let Some((mv, score)) = self.suggestion(situation, plies)? else { return Ok(None) };
        self.outlook.get_or_insert(score);
        if score < PROMISING {
            return Ok(None);
        }

        // Step 4. Prove the move against every defence.
        let after = Situation::new(situation.position.after_unchecked(mv));
        self.path.push(situation.key());
        let plies_after = match self.prover.verdict_after_attack(&after) {
            Verdict::Won => Some(0),
            Verdict::Failed => None,
            Verdict::Open => self.defend(&after, plies - 1)?,
        };
        self.path.pop();
        let Some(plies_after) = plies_after else { return Ok(None) };

        // Step 5. Store the win, both as part of the proof and to help the guide see further.
        let win = Win { mv, plies: plies_after + 1 };
        self.prover.store_finders_win(situation, win)?;
        self.guide.store_win(&situation.position, win.mv, win.plies);
        Ok(Some(win.plies))
    }

    /// A node with the defender to move, at which every move must be shown to lose.
    fn defend(&mut self, situation: &Situation, plies: u32) -> Found {
        // If there is an escape, it is most likely the move that the guide expects, so that comes first.
        let mut moves = self.prover.allowed_moves(situation);
        let expected = self.guide.stored_move(&situation.position).map(|(mv, _)| mv);
        moves.sort_by_key(|&mv| Some(mv) != expected);

        let mut longest = 0;
        for mv in moves {
            self.prover.count_node()?;
            let after = Situation::new(situation.position.after_unchecked(mv));
            let plies_after = match self.prover.verdict_after_defence(&after) {
                Verdict::Won => Some(0),
                Verdict::Failed => None,
                Verdict::Open => self.attack(&after, plies - 1)?,
            };
            let Some(plies_after) = plies_after else { return Ok(None) };
            longest = longest.max(plies_after + 1);
        }
        Ok(Some(longest))
    }

    /// The attacking move to try. Below the root, if the guide has stored a mate that is short
    /// enough, its move is used without a search.
    fn suggestion(&mut self, situation: &Situation, plies: u32) -> Suggestion {
        let stored = self.guide.stored_move(&situation.position);
        if let Some((mv, Score::Mate(length @ 1..))) = stored
            && length as u32 <= plies
            && !self.is_at_root()
            && self.prover.is_viable_attack(situation, mv)
        {
            return Ok(stored);
        }
        self.search(situation, plies)
    }

    fn is_at_root(&self) -> bool {
        self.path.is_empty()
    }

    /// Has the guide search for a win within `plies`, among the moves that the attacker may play.
    fn search(&mut self, situation: &Situation, plies: u32) -> Suggestion {
        let nodes = if self.is_at_root() { self.effort * ROOT_EFFORT_FACTOR } else { self.effort };
        let prover = &mut *self.prover;
        let mut moves = situation.position.legal_moves(prover.rules).to_vec();
        let legal_count = moves.len();
        moves.retain(|&mv| prover.is_viable_attack(situation, mv));
        if moves.is_empty() {
            return Ok(None);
        }
        let limits = Limits {
            // A search that is given a list of moves does not store its root in the hash table. So the list is
            // passed only if it excludes some move.
            moves: if moves.len() < legal_count { moves } else { Vec::new() },
            mate: Some(plies),
            movetime: prover.limits.time,
            soft_nodes: Some(nodes),
            ..Limits::nodes((2 * nodes).min(prover.search_nodes_left()))
        };
        let game = Game::new(situation.position, prover.rules);
        let report =
            self.guide.suggest(&game, &limits, prover.control, &mut || prover.tell_progress());
        prover.count_search_nodes(report.nodes)?;
        Ok(report.lines.first().map(|line| (line.moves[0], line.score)))
    }
}
