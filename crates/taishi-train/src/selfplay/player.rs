//! Playing one game of self-play.

use std::ops::{Range, RangeInclusive};

use fastrand::Rng;
use taishi_core::{Game, Move};
use taishi_record::selfplay::{GameId, PlayedGame};
use taishi_search::{Control, Limits, ResourceError, Searcher};
use taishi_tablebase::Prober;

use super::adjudication::Adjudicator;
use super::game_settings::GameSettings;
use super::solved;

/// A game opens with a number of random plies in this range.
const RANDOM_OPENING_PLIES: RangeInclusive<usize> = 7..=14;
/// A game that branches off a stored game needs only enough random plies to diverge from that game.
const RANDOM_BRANCH_PLIES: RangeInclusive<usize> = 1..=2;
/// After the opening, one move in this many is random. Slow pieces make a game's positions much alike, and these
/// moves add variety and show what mistakes look like.
const RANDOM_ONE_IN: u32 = 12;
/// Each game draws from this range the ply at which its random moves stop.
const LAST_RANDOM_PLY: Range<u32> = 0..160;
const MAX_GAME_PLIES: u32 = 400;

/// The most that the transposition table may take. A short search touches only as much of it as it needs.
const HASH_MEGABYTES: usize = 64;
/// A search is aborted in the middle of a depth at this many times its soft limit of nodes.
const HARD_LIMIT_FACTOR: u64 = 8;

/// A move, with the mover's score if the move was searched and not chosen at random.
pub(super) type ScoredMove = (Move, Option<i16>);

/// One thread's player, which makes the moves of both sides.
pub(super) struct Player<'a> {
    settings: &'a GameSettings,
    searcher: Searcher,
    prober: Prober,
}

impl<'a> Player<'a> {
    pub(super) fn new(settings: &'a GameSettings) -> Result<Self, ResourceError> {
        let mut searcher = Searcher::new(HASH_MEGABYTES)?;
        searcher.set_evaluator(settings.evaluator.clone());
        searcher.set_tables(settings.tables.clone());
        Ok(Self { settings, searcher, prober: Prober::new(&settings.tables) })
    }

    /// Plays the game with this id. Nothing that the player has done before affects it.
    pub(super) fn play(&mut self, id: GameId) -> PlayedGame {
        let rules = self.settings.rules;
        let mut rng = rng_of(id);
        let start = self.settings.starts.draw(&mut rng);
        let opening_plies =
            rng.usize(if start.is_branch { RANDOM_BRANCH_PLIES } else { RANDOM_OPENING_PLIES });
        let last_random_ply = rng.u32(LAST_RANDOM_PLY);
        let mut adjudicator = Adjudicator::new(self.settings.contested, &mut rng);
        let mut game = Game::new(start.position, rules);
        game.set_max_plies(MAX_GAME_PLIES);
        self.searcher.clear();

        let mut moves = Vec::new();
        let winner = loop {
            if let Some(outcome) = game.outcome() {
                break outcome.winner;
            }
            let position = *game.position();
            if let Some(value) = self.prober.probe(&position, rules) {
                moves.extend(solved::exact_moves(&mut self.prober, position, rules, &mut rng));
                break value.winner(position.side_to_move());
            }

            let is_random = moves.len() < opening_plies
                || (position.ply() < last_random_ply
                    && rng.u32(..RANDOM_ONE_IN) == 0
                    && self.may_deviate(&game, &moves));
            if is_random {
                let legal = game.legal_moves();
                let mv = legal[rng.usize(..legal.len())];
                moves.push((mv, None));
                game.play(mv).expect("the move is one of the legal ones");
            } else {
                let (mv, score) = self.search(&game, &mut rng);
                moves.push((mv, Some(score as i16)));
                if let Some(verdict) = adjudicator.record(&position, mv, score) {
                    break verdict.winner();
                }
                game.play(mv).expect("the search returns legal moves");
            }
        };
        PlayedGame { id, start: start.position, winner, moves }
    }

    /// Whether a random move is allowed here, after the opening.
    fn may_deviate(&self, game: &Game, moves: &[ScoredMove]) -> bool {
        // No random move follows a capture, since it would miss the recapture. With the setting `contested`, which
        // keeps games close, the side that is behind plays no random move.
        follows_a_non_capture(game) && !(self.settings.contested && is_mover_behind(moves))
    }

    /// The best move and its score.
    fn search(&mut self, game: &Game, rng: &mut Rng) -> (Move, i32) {
        let nodes = match self.settings.deep_search {
            Some(deep) if rng.u32(..deep.one_in.get()) == 0 => deep.nodes,
            _ => self.settings.nodes,
        };
        let limits = Limits {
            soft_nodes: Some(nodes),
            whole_depths: true,
            ..Limits::nodes(nodes.saturating_mul(HARD_LIMIT_FACTOR))
        };
        let report = self.searcher.search(game, &limits, &Control::new(), |_| ());
        let best = &report.lines[0];
        (best.moves[0], best.score.value())
    }
}

/// A game's own random numbers, which are unrelated to those of neighbouring seeds and numbers.
fn rng_of(GameId { seed, number }: GameId) -> Rng {
    /// 2⁶⁴ divided by the golden ratio, which spreads small numbers over all the bits.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let scrambled_seed = Rng::with_seed(seed).u64(..);
    Rng::with_seed(scrambled_seed ^ u64::from(number).wrapping_mul(SPREAD)).fork()
}

fn follows_a_non_capture(game: &Game) -> bool {
    let piece_counts: Vec<_> = game.positions().map(|position| position.occupied().len()).collect();
    matches!(piece_counts[..], [.., before, now] if before == now)
}

/// Whether the opponent's last search thought the side to move worse off.
fn is_mover_behind(moves: &[ScoredMove]) -> bool {
    matches!(moves.last(), Some(&(_, Some(opponents_score))) if opponents_score > 0)
}
