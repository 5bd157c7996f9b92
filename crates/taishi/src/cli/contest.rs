//! `taishi match` and `taishi report`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use taishi_arena::{
    DrawRule, EloModel, EngineSpec, Match, Openings, ResignRule, Settings, Sprt, Standings,
};
use taishi_core::Rules;
use taishi_record::{Found, Place, Record};

use crate::cli::arguments::{Shard, load_tables, thread_count};
use crate::cli::progress;
use crate::io::sources;
use crate::io::terminal::{say, tell, warn_user};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SPRT_GAMES: u64 = 100_000;

const KEYS: &str = "\
Keys for --engine and --each:
  cmd=PROGRAM        what to run (default: this Taishi)
  arg=TEXT           one argument; repeat it, or use args='A B'
  dir=FOLDER         where to run it
  name=NAME          its name in the results
  proto=PROTOCOL     usi (default), uci or xboard
  option.NAME=VALUE  an engine option
  tc=[MOVES/]SECONDS[+INCREMENT]    (default: 10+0.1)
  byoyomi=MS  movetime=MS  nodes=N  depth=N
  ponder=true        let it think on its opponent's time, which needs a core for each engine
  timemargin=MS      by how much it may overstep its clock (default: 20)
An engine's own limits replace those of --each.

Example:
  taishi match --engine 'cmd=taishi' --engine 'cmd=sjaakii proto=xboard' --each 'tc=10+0.1' --out DIR";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Tournament {
    /// Everyone meets everyone
    #[value(alias = "roundrobin")]
    RoundRobin,
    /// The first engine meets each of the others
    Gauntlet,
}

#[derive(Clone, Copy, ValueEnum)]
enum Model {
    /// Ordinary Elo
    Logistic,
    /// Normalised Elo, as in Fishtest and fastchess
    Normalized,
}

/// Play a match between engines, with Elo and a sequential test
///
/// After Ctrl-C or a crash, the same command carries on from the games in --out. So does one with
/// another number of --games.
#[derive(clap::Args)]
#[command(after_help = KEYS)]
pub(super) struct Arguments {
    /// An engine, as 'KEY=VALUE …'. Repeat it for each; Taishi fills in up to two
    #[arg(long, value_name = "KEYS")]
    engine: Vec<String>,
    /// Keys for every engine
    #[arg(long, value_name = "KEYS")]
    each: Vec<String>,
    /// The games for each pairing, rounded up to even [default: 100, or 100000 with --sprt]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// The games to play at once
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    concurrency: usize,
    /// Who meets whom, with three engines or more
    #[arg(long, value_enum, default_value_t = Tournament::RoundRobin)]
    tournament: Tournament,
    /// Positions or games to start from, in any format, used in order
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Decides the random openings that are used without --openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The rule preset: standard, bare-king or fairy-stockfish [default: the one that the engines all play]
    #[arg(long, value_name = "PRESET")]
    rules: Option<Rules>,
    /// Draw a game at this many plies; 0 for never
    #[arg(long, value_name = "PLIES", default_value_t = 512, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    max_plies: u32,
    /// Adjudicate draws, as in 'movenumber=60 movecount=10 score=10'
    #[arg(long, value_name = "KEYS", num_args = 0..=1, default_missing_value = "")]
    draw: Option<DrawRule>,
    /// Adjudicate losses, as in 'movecount=4 score=1500 twosided=false'
    #[arg(long, value_name = "KEYS", num_args = 0..=1, default_missing_value = "")]
    resign: Option<ResignRule>,
    /// Adjudicate a game as soon as it reaches an ending that this folder's tables have solved
    #[arg(long, value_name = "DIR")]
    tables: Option<String>,
    /// Stop once the first engine is shown to be ELO0 or ELO1 stronger. The error rates default to 0.05
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// What the bounds of --sprt are measured in
    #[arg(long, value_enum, value_name = "MODEL", default_value_t = Model::Logistic)]
    sprt_model: Model,
    /// Play only the Ith of N disjoint parts; `taishi report` merges them
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// How long to wait for an answer that no clock limits
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// The folder for games.jsonl and games.pgn. Without it no game is kept
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Keep the dialogue with each engine, in DIR/logs
    #[arg(long, requires = "out")]
    log: bool,
    /// Print the summary as JSON, and the progress on standard error
    #[arg(long)]
    json: bool,
}

/// Give the result of a match from its folder, or pool its shards and its other runs
#[derive(clap::Args)]
pub(super) struct ReportArguments {
    /// Folders written by `taishi match --out`
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

fn sprt(text: &str, model: Model) -> Option<Sprt> {
    let numbers: Vec<f64> =
        text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    let (elo0, elo1, alpha, beta) = match numbers[..] {
        [elo0, elo1] => (elo0, elo1, 0.05, 0.05),
        [elo0, elo1, alpha, beta] => (elo0, elo1, alpha, beta),
        _ => return None,
    };
    let (model, widest) = match model {
        Model::Logistic => (EloModel::Logistic, 1000.0),
        Model::Normalized => (EloModel::Normalized, 200.0),
    };
    let is_sound = -widest <= elo0
        && elo0 < elo1
        && elo1 <= widest
        && [alpha, beta].iter().all(|&rate| rate > 0.0 && rate < 0.5);
    is_sound.then_some(Sprt { elo0, elo1, alpha, beta, model })
}

impl Arguments {
    fn read_openings(&self, path: &PathBuf, rules: Rules) -> Result<Openings> {
        let (sources, mut lines) = (sources::expand(std::slice::from_ref(path))?, Vec::new());
        // The folder's PGN grows with each game.
        self.out.iter().try_for_each(|folder| {
            sources::inputs(&sources).protect_from(&folder.join("games.pgn"))
        })?;
        // A bad one is an error, since leaving it out would change the match.
        for found in sources.into_iter().flat_map(taishi_record::Source::positions) {
            match found {
                Found::Note(note) => warn_user!("note: {note}"),
                Found::Bad(place, cause) => bail!(place.describe(&cause)),
                Found::Game(place, record, _) => {
                    let line = self.opening(&place, &record, rules);
                    lines.push(line.map_err(|error| anyhow!(place.describe(&error.to_string())))?);
                }
            }
        }
        ensure!(
            !lines.is_empty(),
            "{}: found no opening: expected an SFEN or 'startpos moves …' on each line",
            path.display()
        );
        Ok(Openings::Listed(lines))
    }

    /// An opening that is over is refused, unless only a preset that the user did not choose ends it.
    fn opening(&self, place: &Place, record: &Record, rules: Rules) -> Result<String> {
        let game = Openings::replay(record, rules, self.max_plies)?;
        if let Some(outcome) = game.outcome() {
            let as_asked =
                Openings::replay(record, self.rules.unwrap_or_default(), self.max_plies)?;
            ensure!(as_asked.outcome().is_none(), "the game is already over. {outcome}");
            let note = format!("under this preset the game is over at once. {outcome}");
            warn_user!("note: {}", place.describe(&note));
        }
        Ok(game.to_string())
    }

    fn preset(&self, engines: &[EngineSpec], timeout: Duration) -> Result<Rules> {
        if let Some(rules) = self.rules {
            return Ok(rules);
        }
        let (rules, reason) = taishi_arena::usual_preset(engines, self.out.as_deref(), timeout)?;
        if let Some(reason) = reason {
            warn_user!("note: the match is played under the preset {rules}, as {reason}");
        }
        Ok(rules)
    }

    fn to_match(&self) -> Result<Match> {
        let engines = EngineSpec::parse_all(&self.engine, &self.each)?;
        let bad_sprt = "--sprt needs ELO0,ELO1 with ELO0 below ELO1, both within ±1000 (±200 if normalized), and error rates between 0 and 0.5";
        let sprt = self
            .sprt
            .as_ref()
            .map(|text| sprt(text, self.sprt_model).context(bad_sprt))
            .transpose()?;
        ensure!(sprt.is_none() || engines.len() == 2, "--sprt compares exactly two engines");
        let timeout = Duration::from_secs(self.timeout.into());
        let rules = self.preset(&engines, timeout)?;
        let openings = match &self.openings {
            Some(path) => self.read_openings(path, rules)?,
            None => Openings::Random { seed: self.seed },
        };
        let settings = Settings {
            engines,
            gauntlet: self.tournament == Tournament::Gauntlet,
            games: self
                .games
                .unwrap_or(if sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES })
                .next_multiple_of(2),
            rules: rules.to_string(),
            max_plies: self.max_plies,
            openings: openings.fingerprint(),
            draw: self.draw,
            resign: self.resign,
            sprt,
            shard: (u64::from(self.shard.index) + 1, self.shard.count.into()),
        };
        let knowledge = self.tables.as_deref().map(load_tables).transpose()?;
        Ok(Match {
            settings,
            openings,
            tables: knowledge.map(|knowledge| knowledge.tables().clone()),
            concurrency: self.concurrency,
            timeout,
            folder: self.out.clone(),
            logs: self.out.as_ref().filter(|_| self.log).map(|folder| folder.join("logs")),
        })
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let contest = arguments.to_match()?;
    let bar = progress::bar(contest.settings.scheduled_games());
    let has_bar = !bar.is_hidden() && (arguments.json || std::io::stdout().is_terminal());
    if !has_bar {
        bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }
    let tell = |line: String| {
        bar.suspend(|| match (arguments.json, &arguments.out) {
            (true, _) => warn_user!("{line}"),
            (false, Some(_)) => tell!("{line}"),
            (false, None) => say!("{line}"),
        });
    };
    let note = |note: &str| bar.suspend(|| warn_user!("note: {note}"));
    let standings = contest.run(note, |standings, game| {
        let headline = standings.summary().headline();
        bar.set_position(standings.games());
        match game {
            None if standings.games() > 0 => {
                bar.reset_eta();
                tell(format!("Carrying on after {} games", standings.games()));
            }
            Some(game) if !has_bar || !game.detail.is_empty() => {
                let result =
                    game.winner.as_ref().map_or("draw".into(), |winner| format!("{winner} wins"));
                let detail = if game.detail.is_empty() {
                    String::new()
                } else {
                    format!(": {}", game.detail)
                };
                tell(format!(
                    "Game {}, {} vs {}: {result} ({}{detail}). {headline}",
                    game.game, game.black, game.white, game.reason
                ));
            }
            _ => {}
        }
        bar.set_message(headline);
    });
    bar.finish_and_clear();
    summarize(&standings?, arguments.json)
}

pub(super) fn report(arguments: &ReportArguments) -> Result<()> {
    summarize(&taishi_arena::merge(&arguments.folders)?, arguments.json)
}

fn summarize(standings: &Standings, as_json: bool) -> Result<()> {
    let summary = standings.summary();
    say!("{}", if as_json { serde_json::to_string(&summary)? } else { summary.to_string() });
    Ok(())
}
