//! Playing the games that a network learns from.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::path::PathBuf;

use taishi_core::Stop;
use taishi_core::{Color, Game, Move, Position, Rules};
use taishi_pool::{Event, share};
use taishi_record::selfplay::{GameId, PlayedGame, Run};
use taishi_search::{Control, Evaluator, Limits, ResourceError, Searcher};
use taishi_tablebase::{Prober, Tables};

use crate::Error;
use crate::games::Appender;
use crate::solved;
use crate::starts::Starts;

const RANDOM_PLIES: std::ops::RangeInclusive<usize> = 7..=14;
const RANDOM_PLIES_OF_A_BRANCH: std::ops::RangeInclusive<usize> = 1..=2;
/// Slow pieces make a game's positions much alike. Later random moves, one in so many plies up to
/// a ply that each game draws from this range, add variety and show what mistakes look like.
const RANDOM_ONE_IN: u32 = 12;
const LAST_RANDOM_PLY: std::ops::Range<u32> = 0..160;
const MOVE_LIMIT: u32 = 400;
/// A game is drawn after so many plies with no capture, promotion or pawn move.
const IDLE_LIMIT: u32 = 50;
/// A game is won once both sides have agreed on this score for so many plies.
const DECIDED: (i32, u32) = (1_300, 6);
/// The score that wins a contested game. The loss is nearly flat beyond it, so little is learned there.
const DECIDED_IF_CONTESTED: i32 = 500;
/// A game is drawn once, after `DRAW_FROM_PLY`, the score has stayed within this for so many plies.
const LEVEL: (i32, u32) = (20, 24);
const DRAW_FROM_PLY: u32 = 140;
/// One game in so many is played to the end, so that the network sees how wins are finished.
const PLAYED_OUT: u32 = 5;

/// A run of self-play. A game depends only on the seed, its number, the nodes and the knowledge.
#[allow(missing_docs)]
pub struct SelfPlay {
    pub output: PathBuf,
    pub games: u32,
    pub seed: u64,
    pub nodes: u64,
    pub threads: usize,
    /// This run plays the games whose number leaves this remainder, from 0, of this divisor.
    pub shard: (u32, u32),
    pub rules: Rules,
    pub evaluator: Evaluator,
    /// Files of self-play games, at whose positions new ones may branch off.
    pub branch_from: Vec<PathBuf>,
    /// Positions that stand in for the start position.
    pub starts: Vec<Position>,
    /// One position in so many, and the nodes that it is given.
    pub deeper: Option<(NonZeroU32, u64)>,
    /// A game that reaches one of these endings gets exact scores, and then its exact result.
    pub tables: Tables,
    /// Spends the time on close positions: a game is won by a smaller lead, and a side that is behind
    /// plays no random move.
    pub contested: bool,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The run's games that are in the file, those of an earlier try included.
    pub games: u64,
    /// The positions scored by this try.
    pub new_positions: u64,
    /// Black's wins, White's wins and draws.
    pub results: [u64; 3],
}

impl Tally {
    fn add(&mut self, game: &PlayedGame) {
        self.games += 1;
        self.results[game.winner.map_or(2, Color::index)] += 1;
    }
}

impl SelfPlay {
    fn includes(&self, id: GameId) -> bool {
        id.seed == self.seed && id.number < self.games && id.number % self.shard.1 == self.shard.0
    }

    /// All that decides the games of this seed.
    fn settings(&self, starts: &Starts) -> Run {
        let deeper = self.deeper.map(|(one_in, nodes)| format!("{nodes}, one in {one_in}"));
        let network = self.evaluator.checksum().map(|sum| format!("one with checksum {sum:08x}"));
        let settings = [
            (Run::PRESET, self.rules.to_string()),
            ("the number of nodes", self.nodes.to_string()),
            ("the deep search", deeper.unwrap_or("none".into())),
            ("the network", network.unwrap_or("handwritten".into())),
            ("the number of tables", self.tables.count(self.rules).to_string()),
            ("the set of starts", starts.fingerprint()),
            ("contested play", self.contested.to_string()),
        ];
        // It comes last, since the runs of earlier releases have no such line.
        let tables =
            self.tables.checksum().map(|sum| ("the tables' checksum", format!("{sum:08x}")));
        let lines: Vec<_> = settings
            .into_iter()
            .chain(tables)
            .map(|(name, value)| format!("{name}: {value}"))
            .collect();
        Run { seed: self.seed, settings: lines.join("\n") }
    }

    /// Plays and appends the games that the file still lacks.
    pub fn run(&self, mut progress: impl FnMut(&Tally)) -> Result<Tally, Error> {
        let starts = &Starts::read(&self.branch_from, &self.starts)?;
        let (mut tally, mut done) = (Tally::default(), HashSet::new());
        let mut file = Appender::open(&self.output, &self.settings(starts), |game| {
            if self.includes(game.id) && done.insert(game.id) {
                tally.add(game);
            }
        })?;
        progress(&tally);

        let setup_error = |error: &dyn std::error::Error| Error::Setup(error.to_string());
        let player = |_| {
            let mut searcher = Searcher::new((self.nodes / 5_000).clamp(1, 64) as usize)?;
            searcher.set_evaluator(self.evaluator.clone());
            searcher.set_tables(self.tables.clone());
            let mut prober = Prober::new(&self.tables);
            Ok(move |id| self.play(id, starts, &mut searcher, &mut prober))
        };
        let players: Result<Vec<_>, ResourceError> = (0..self.threads).map(player).collect();
        let ids = (0..self.games).map(|number| GameId { seed: self.seed, number });
        let lacking = ids.filter(|&id| self.includes(id) && !done.contains(&id));
        let (stop, mut written) = (Stop::default(), Ok(()));
        let players = players.map_err(|error| setup_error(&error))?;
        let shared = share(players, lacking, &stop, |event| {
            let Event::Finished(game) = event else { return };
            if written.is_err() {
                return;
            }
            written = file.append(&game).inspect_err(|_| stop.set());
            tally.add(&game);
            tally.new_positions +=
                game.moves.iter().filter(|(_, score)| score.is_some()).count() as u64;
            progress(&tally);
        });
        shared.map_err(|error| setup_error(&error)).and(written).map(|()| tally)
    }

    fn play(
        &self,
        id: GameId,
        starts: &Starts,
        searcher: &mut Searcher,
        prober: &mut Prober,
    ) -> PlayedGame {
        let mut rng = rng_of(id);
        let (start, is_a_branch) = starts.draw(&mut rng).unwrap_or((Position::start(), false));
        let random_plies =
            rng.usize(if is_a_branch { RANDOM_PLIES_OF_A_BRANCH } else { RANDOM_PLIES });
        let last_random_ply = rng.u32(LAST_RANDOM_PLY);
        let lead = if self.contested { DECIDED_IF_CONTESTED } else { DECIDED.0 };
        let winning_lead = (rng.u32(..PLAYED_OUT) != 0).then_some(lead);
        let mut judge = Judge { winning_lead, ..Judge::default() };
        let mut game = Game::new(start, self.rules);
        game.set_max_plies(MOVE_LIMIT);
        searcher.clear();

        let mut moves = Vec::new();
        let winner = loop {
            if let Some(outcome) = game.outcome() {
                break outcome.winner;
            }
            if let Some(value) = prober.probe(game.position(), self.rules) {
                moves.extend(solved::lesson(prober, *game.position(), self.rules, &mut rng));
                break value.winner(game.position().side_to_move());
            }
            let (mv, score) = if moves.len() < random_plies
                || (game.position().ply() < last_random_ply
                    && rng.u32(..RANDOM_ONE_IN) == 0
                    && is_calm(&game)
                    && !(self.contested && is_behind(&moves)))
            {
                let legal = game.legal_moves();
                (legal[rng.usize(..legal.len())], None)
            } else {
                let deeper = self.deeper.filter(|(one_in, _)| rng.u32(..one_in.get()) == 0);
                let nodes = deeper.map_or(self.nodes, |(_, nodes)| nodes);
                let limits = Limits {
                    soft_nodes: Some(nodes),
                    whole_depths: true,
                    ..Limits::nodes(nodes.saturating_mul(8))
                };
                let report = searcher.search(&game, &limits, &Control::new(), |_| ());
                (report.lines[0].moves[0], Some(report.lines[0].score.value()))
            };
            moves.push((mv, score.map(|score| score as i16)));
            if let Some(Verdict(winner)) =
                score.and_then(|score| judge.hear(game.position(), mv, score))
            {
                break winner;
            }
            game.play(mv).expect("the search returns legal moves");
        };
        PlayedGame { id, start, winner, moves }
    }
}

fn rng_of(GameId { seed, number }: GameId) -> fastrand::Rng {
    let run = fastrand::Rng::with_seed(seed).u64(..);
    fastrand::Rng::with_seed(run ^ u64::from(number).wrapping_mul(0x9e37_79b9_7f4a_7c15)).fork()
}

/// Whether the last move took nothing, so that a random reply misses no recapture.
fn is_calm(game: &Game) -> bool {
    let pieces: Vec<_> = game.positions().map(|position| position.occupied().len()).collect();
    matches!(pieces[..], [.., before, now] if before == now)
}

/// Whether the opponent's last search thought the side to move worse off.
fn is_behind(moves: &[(Move, Option<i16>)]) -> bool {
    matches!(moves, [.., (_, Some(1..))])
}

/// The winner, or none for a draw.
struct Verdict(Option<Color>);

/// Ends games whose result is no longer in doubt.
#[derive(Default)]
struct Judge {
    /// None if the game is played out.
    winning_lead: Option<i32>,
    /// For how many plies each side has been winning.
    winning: [u32; 2],
    level: u32,
    idle: u32,
}

impl Judge {
    fn hear(&mut self, position: &Position, mv: Move, score: i32) -> Option<Verdict> {
        let count = |streak: &mut u32, holds: bool| *streak = if holds { *streak + 1 } else { 0 };
        let mover = position.side_to_move();
        let is_winning = |score| self.winning_lead.is_some_and(|lead| score >= lead);
        count(&mut self.winning[mover.index()], is_winning(score));
        count(&mut self.winning[(!mover).index()], is_winning(-score));
        count(&mut self.level, score.abs() <= LEVEL.0 && position.ply() >= DRAW_FROM_PLY);
        count(&mut self.idle, !position.is_irreversible(mv) && score.abs() < DECIDED.0 / 2);
        let winner = Color::ALL.into_iter().find(|side| self.winning[side.index()] >= DECIDED.1);
        (winner.is_some() || self.level >= LEVEL.1 || self.idle >= IDLE_LIMIT)
            .then_some(Verdict(winner))
    }
}
