//! `taishi match`, which plays engines against each other.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressDrawTarget};
use taishi_arena::{
    DrawRule, EloModel, EngineSpec, GameLine, Match, MatchEvent, Opening, Openings, ResignRule,
    Settings, Sprt,
};
use taishi_core::Rules;
use taishi_pool::Shard;
use taishi_record::{Found, MATCH_PGN, Source};

use super::report::print_summary;
use crate::cli::arguments::{load_tables, thread_count};
use crate::cli::progress;
use crate::io::sources;
use crate::io::terminal::{print_status, print_to_stderr, say};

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

impl From<Model> for EloModel {
    fn from(model: Model) -> Self {
        match model {
            Model::Logistic => Self::Logistic,
            Model::Normalized => Self::Normalized,
        }
    }
}

/// Play a match between engines, with Elo and a sequential test
///
/// After Ctrl-C or a crash, the same command resumes from the games in --out. The command also resumes if only
/// --games has changed.
#[derive(clap::Args)]
#[command(after_help = KEYS)]
pub(in crate::cli) struct Arguments {
    /// An engine, as 'KEY=VALUE …'. Repeat the flag for each engine. If fewer than two are given, Taishi plays the
    /// rest
    #[arg(long, value_name = "KEYS")]
    engine: Vec<String>,
    /// Keys for every engine
    #[arg(long, value_name = "KEYS")]
    each: Vec<String>,
    /// The games for each pairing, rounded up to an even number unless --no-swap is given [default: 100, or 100000 with --sprt]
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
    /// Play each opening once, with the first engine as Black. In a handicap, the second engine then gives the pieces
    #[arg(long)]
    no_swap: bool,
    /// The seed for the random openings that are used without --openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The rule preset: standard, bare-king or fairy-stockfish [default: the preset that all the engines support]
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
    /// Play only the Ith of N disjoint parts; `taishi report` merges the parts
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// How long to wait for an engine's reply when no clock limits it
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

impl Arguments {
    fn to_match(&self) -> Result<Match> {
        let engines = EngineSpec::parse_all(&self.engine, &self.each)?;
        let sprt = match &self.sprt {
            Some(text) => Some(Sprt::parse(text, self.sprt_model.into(), engines.len())?),
            None => None,
        };
        let timeout = Duration::from_secs(self.timeout.into());
        let rules = self.preset(&engines, timeout)?;
        let openings = match &self.openings {
            Some(path) => self.read_openings(path, rules)?,
            None => Openings::Random { seed: self.seed },
        };
        let settings = Settings {
            engines,
            gauntlet: self.tournament == Tournament::Gauntlet,
            no_swap: self.no_swap,
            games: Settings::games_per_pairing(self.games, sprt, self.no_swap),
            rules: rules.to_string(),
            max_plies: self.max_plies,
            openings: openings.fingerprint(),
            draw: self.draw,
            resign: self.resign,
            sprt,
            shard: self.shard,
        };
        let knowledge = self.tables.as_deref().map(load_tables).transpose()?;
        let logs = match &self.out {
            Some(folder) if self.log => Some(folder.join("logs")),
            _ => None,
        };
        Ok(Match {
            settings,
            openings,
            tables: knowledge.map(|knowledge| knowledge.tables().clone()),
            concurrency: self.concurrency,
            timeout,
            folder: self.out.clone(),
            logs,
        })
    }

    fn preset(&self, engines: &[EngineSpec], timeout: Duration) -> Result<Rules> {
        if let Some(rules) = self.rules {
            return Ok(rules);
        }
        let choice = taishi_arena::choose_preset(engines, self.out.as_deref(), timeout)?;
        if let Some(reason) = choice.reason {
            print_to_stderr!(
                "note: the match is played under the preset {}, as {reason}",
                choice.rules
            );
        }
        Ok(choice.rules)
    }

    /// Reads the openings. An invalid opening is an error, since skipping it would change the match.
    fn read_openings(&self, path: &PathBuf, rules: Rules) -> Result<Openings> {
        let sources = sources::expand(std::slice::from_ref(path))?;
        // The match's own PGN grows with each game, so it cannot be among the openings.
        if let Some(folder) = &self.out {
            sources::inputs(&sources).protect_from(&folder.join(MATCH_PGN))?;
        }
        let mut lines = Vec::new();
        for found in sources.into_iter().flat_map(Source::positions) {
            match found {
                Found::Note(note) => print_to_stderr!("note: {note}"),
                Found::Bad(place, cause, _) => bail!(place.describe(&cause)),
                Found::Game(place, record, _) => {
                    let opening = Opening::from_record(&record, rules, self.rules, self.max_plies)
                        .map_err(|error| anyhow!(place.describe(&error.to_string())))?;
                    if let Some(note) = &opening.note {
                        print_to_stderr!("note: {}", place.describe(note));
                    }
                    lines.push(opening.line);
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
}

pub(in crate::cli) fn run(arguments: &Arguments) -> Result<()> {
    let contest = arguments.to_match()?;
    let commentary = Commentary::new(arguments, contest.settings.scheduled_games());
    let standings = contest.run(|event| commentary.show(event));
    commentary.bar.finish_and_clear();
    print_summary(&standings?, arguments.json)
}

/// What the user sees during a match: a progress bar, or else a line for each game.
struct Commentary<'a> {
    arguments: &'a Arguments,
    bar: ProgressBar,
}

impl<'a> Commentary<'a> {
    fn new(arguments: &'a Arguments, games: u64) -> Self {
        let bar = progress::bar(games);
        // If standard output is a file or a pipe, the bar is hidden, so that a line is printed for each game.
        if !arguments.json && !std::io::stdout().is_terminal() {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        Self { arguments, bar }
    }

    fn show(&self, event: MatchEvent<'_>) {
        match event {
            MatchEvent::Note(note) => self.bar.suspend(|| print_to_stderr!("note: {note}")),
            MatchEvent::Started(standings) => {
                self.bar.set_position(standings.games());
                if standings.games() > 0 {
                    self.bar.reset_eta();
                    self.print(&format!("Resuming after {} games", standings.games()));
                }
                self.bar.set_message(standings.headline());
            }
            MatchEvent::GameEnded(game, standings) => {
                let headline = standings.headline();
                self.bar.set_position(standings.games());
                // A game in which an engine failed is always printed, even while the bar is shown.
                if self.bar.is_hidden() || !game.detail.is_empty() {
                    self.print(&format!("{}. {headline}", describe(game)));
                }
                self.bar.set_message(headline);
            }
        }
    }

    fn print(&self, line: &str) {
        self.bar.suspend(|| {
            if self.arguments.json {
                print_to_stderr!("{line}");
            } else if self.arguments.out.is_some() {
                // The games are being kept, so the match goes on even if nobody reads these lines.
                print_status!("{line}");
            } else {
                say!("{line}");
            }
        });
    }
}

fn describe(game: &GameLine) -> String {
    let result = match &game.winner {
        Some(winner) => format!("{winner} wins"),
        None => "draw".to_owned(),
    };
    let cause = if game.detail.is_empty() {
        game.reason.clone()
    } else {
        format!("{}: {}", game.reason, game.detail)
    };
    format!("Game {}, {} vs {}: {result} ({cause})", game.game, game.black, game.white)
}
