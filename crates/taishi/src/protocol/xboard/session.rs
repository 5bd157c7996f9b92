//! A session of XBoard's protocol. Unlike USI, this protocol leaves the engine to decide when to think.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use taishi_core::{Color, Game, Move, Position, Rules, Square, excerpt};
use taishi_engine::options::{Target, VARIANT, is_variant};
use taishi_engine::{Control, Limits, Report};

use super::clock::TimeControl;
use super::command::Command;
use super::speech;
use crate::io::terminal::say;
use crate::protocol::board;
use crate::protocol::front::{Line, Protocol, first_word};
use crate::protocol::job::{Answer, Job};
use crate::protocol::runner::{Event, Runner};

const HINT_NODES: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Force mode: the engine records the moves, and plays neither side.
    Force,
    Play(Color),
    Analyze,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Activity {
    Idle,
    Thinking,
    Hinting,
    /// Searching the position after this reply. The transposition table keeps the work for the real search.
    Pondering(Move),
    Analyzing,
}

pub(crate) struct Session {
    runner: Runner,
    mode: Mode,
    activity: Activity,
    time_control: TimeControl,
    /// Commands that are deferred until the engine has moved, as the protocol requires for `ping`.
    waiting: VecDeque<String>,
    expected_reply: Option<Move>,
    excluded: Vec<Move>,
    last_report: Report,
    shows_thinking: bool,
    is_closing: bool,
}

fn tell_user(fault: &impl ToString) {
    say!("tellusererror {}", fault.to_string().replace(char::is_control, " "));
}

impl Session {
    pub(in crate::protocol) fn new(mut runner: Runner) -> Self {
        // XBoard forfeits a player who answers a check by promoting the elephant. The Fairy-Stockfish rules
        // forbid that move too, so they are the default here.
        runner.default_rules = Rules::FairyStockfish;
        Self {
            runner,
            mode: Mode::Play(Color::White),
            activity: Activity::Idle,
            time_control: TimeControl::new(),
            waiting: VecDeque::new(),
            expected_reply: None,
            excluded: Vec::new(),
            last_report: Report::default(),
            shows_thinking: false,
            is_closing: false,
        }
    }

    /// Whether a move or a hint is still to be sent. Other commands wait until it has been given.
    fn is_busy(&self) -> bool {
        matches!(self.activity, Activity::Thinking | Activity::Hinting)
    }

    fn cancel_search(&mut self) {
        self.runner.cancel();
        self.activity = Activity::Idle;
    }

    fn run_waiting(&mut self) {
        while !self.is_busy()
            && let Some(line) = self.waiting.pop_front()
        {
            if let Err(error) = Command::parse(&line).and_then(|command| self.run(command)) {
                let cause = format!("{error:#}").replace(char::is_control, " ");
                say!("Error ({cause}): {}", excerpt(&line));
            }
        }
    }

    fn run(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Protover => say!("{}", speech::features(&self.runner)),
            Command::Variant(name) => {
                ensure!(is_variant(&name), "unsupported variant: Taishi plays only {VARIANT}");
                say!("{}", speech::setup());
            }
            Command::New => self.new_game()?,
            Command::SetBoard(fen) => {
                let game = Position::from_fen(&fen).map(|start| Game::new(start, Rules::default()));
                self.set_game(game.map_err(|error| error.to_string()))?;
            }
            Command::Force | Command::Result | Command::Exit => self.set_mode(Mode::Force)?,
            Command::Analyze => self.set_mode(Mode::Analyze)?,
            Command::Go => {
                let mover = self.side_to_move()?;
                self.set_mode(Mode::Play(mover))?;
            }
            Command::PlayOther => {
                let mover = self.side_to_move()?;
                self.set_mode(Mode::Play(!mover))?;
            }
            Command::UserMove(text) => self.user_move(&text)?,
            Command::Undo(plies) => self.take_back(plies)?,
            Command::Level(level) => self.time_control.set_level(level),
            Command::MoveTime(time) => self.time_control.move_time = Some(time),
            Command::Depth(depth) => self.time_control.depth = Some(depth),
            Command::NodesPerSecond(nodes) => self.time_control.nodes_per_second = nodes,
            Command::Time(time) => self.time_control.remaining = Some(time),
            Command::Post(on) => self.shows_thinking = on,
            Command::SetOption { name, value } => self.set_option(&name, &value)?,
            Command::Exclude(mv) => self.exclude(mv)?,
            Command::Include(mv) => self.include(mv)?,
            Command::Hint => self.hint()?,
            Command::Status => self.print_status()?,
            Command::Ping(number) => {
                self.runner.get_ready();
                say!("pong {number}");
            }
            Command::Lift(square) => say!("{}", speech::highlight(self.runner.game()?, square)),
            Command::Draw => say!("{}", board::draw(self.runner.game()?, Square::to_uci)),
            Command::MoveNow | Command::Quit | Command::Nothing => {}
        }
        Ok(())
    }

    fn set_game(&mut self, game: Result<Game, String>) -> Result<()> {
        self.cancel_search();
        if let Err(error) = self.runner.set_game(game) {
            say!("tellusererror Illegal position: {error}");
            return Ok(());
        }
        self.game_changed()
    }

    fn new_game(&mut self) -> Result<()> {
        self.cancel_search();
        self.time_control.new_game();
        if self.mode != Mode::Analyze {
            self.mode = Mode::Play(Color::White);
        }
        self.runner.new_game()?;
        self.set_game(Ok(Game::default()))
    }

    fn side_to_move(&mut self) -> Result<Color> {
        Ok(self.runner.game()?.position().side_to_move())
    }

    fn take_back(&mut self, plies: usize) -> Result<()> {
        let game = self.runner.game()?;
        ensure!(game.moves().len() >= plies, "no move to take back");
        for _ in 0..plies {
            game.undo();
        }
        self.game_changed()
    }

    /// Sets an option. Pondering or analysis starts again even if the value is refused.
    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.cancel_search();
        let changed = self.runner.set_option(name, value);
        let knowledge = self.runner.knowledge();
        match changed {
            Ok(Target::Tables) => knowledge.tables().on_fault(|fault| tell_user(&fault)),
            Ok(Target::Book) => knowledge.book_faults().iter().for_each(tell_user),
            _ => {}
        }
        self.restart_background()?;
        changed?;
        Ok(())
    }

    /// Leaves one move, or all of them, out of the analysis.
    fn exclude(&mut self, only: Option<Move>) -> Result<()> {
        for legal in self.runner.game()?.legal_moves() {
            if only.is_none_or(|mv| mv == legal) {
                self.excluded.push(legal);
            }
        }
        self.restart_background()
    }

    /// Lets one move, or all of them, back into the analysis.
    fn include(&mut self, only: Option<Move>) -> Result<()> {
        match only {
            Some(mv) => self.excluded.retain(|&excluded| excluded != mv),
            None => self.excluded.clear(),
        }
        self.restart_background()
    }

    fn user_move(&mut self, text: &str) -> Result<()> {
        if let Err(error) = self.play_users_move(text) {
            say!("Illegal move ({error}): {}", excerpt(text));
            return Ok(());
        }
        self.game_changed()?;
        self.claim_or_think()
    }

    fn play_users_move(&mut self, text: &str) -> Result<()> {
        let mv = Move::from_uci(text)?;
        let game = self.runner.game()?;
        // An opponent may play by any version of the rules, or may leave its king to be captured.
        game.play_leniently(mv).map_err(|error| error.violation)?;
        Ok(())
    }

    fn game_changed(&mut self) -> Result<()> {
        self.expected_reply = None;
        self.excluded.clear();
        self.restart_background()
    }

    fn set_mode(&mut self, mode: Mode) -> Result<()> {
        self.mode = mode;
        self.restart_background()?;
        self.claim_or_think()
    }

    /// In a game: claims its result if it is over, and thinks if it is the engine's turn.
    fn claim_or_think(&mut self) -> Result<()> {
        let Mode::Play(side) = self.mode else { return Ok(()) };
        let game = self.runner.game()?.clone();
        if let Some(outcome) = game.outcome() {
            self.cancel_search();
            say!("{}", speech::claim(outcome));
        } else if game.position().side_to_move() == side {
            self.start(Activity::Thinking, Job::Play(self.time_control.limits(&game)), game)?;
        }
        Ok(())
    }

    /// Starts the pondering or analysis that the present state calls for, if any.
    fn restart_background(&mut self) -> Result<()> {
        self.cancel_search();
        let ponders = self.runner.options().ponder;
        let Ok(game) = self.runner.game() else { return Ok(()) };
        match (self.mode, self.expected_reply) {
            (Mode::Analyze, _) => {
                let moves = game.legal_moves().into_iter().filter(|mv| !self.excluded.contains(mv));
                let limits = Limits { moves: moves.collect(), ..Limits::default() };
                let game = game.clone();
                if !limits.moves.is_empty() {
                    self.start(Activity::Analyzing, Job::Analyse(limits), game)?;
                }
            }
            (Mode::Play(_), Some(reply)) if ponders => {
                let mut game = game.clone();
                if game.play(reply).is_ok() {
                    self.start(Activity::Pondering(reply), Job::Play(Limits::default()), game)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, activity: Activity, job: Job, game: Game) -> Result<()> {
        self.last_report = Report::default();
        self.runner.start(job, game, Arc::new(Control::new()))?;
        self.activity = activity;
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        let analysed =
            self.last_report.best_move().filter(|_| self.activity == Activity::Analyzing);
        if let Some(mv) = analysed.or(self.expected_reply) {
            say!("Hint: {}", mv.to_uci());
            return Ok(());
        }
        let game = self.runner.game()?.clone();
        self.start(Activity::Hinting, Job::Analyse(Limits::nodes(HINT_NODES)), game)
    }

    fn print_status(&mut self) -> Result<()> {
        let moves = self.runner.game()?.legal_moves().len();
        let Report { time, nodes, lines, .. } = &self.last_report;
        let depth = lines.first().map_or(0, |line| line.depth);
        say!("stat01: {} {nodes} {depth} 0 {moves}", time.as_millis() / 10);
        Ok(())
    }

    fn show_thinking(&mut self, report: Report) {
        if self.activity == Activity::Analyzing
            || (self.shows_thinking && self.activity != Activity::Hinting)
        {
            let prefix = match self.activity {
                Activity::Pondering(reply) => format!("({}) ", reply.to_uci()),
                _ => String::new(),
            };
            for line in speech::thinking(&report, &prefix) {
                say!("{line}");
            }
        }
        self.last_report = report;
    }

    fn finish_search(&mut self, report: Report, is_hopeless: bool) -> Result<()> {
        let best = report.best_move();
        let reply = report.ponder_move();
        if report.lines != self.last_report.lines {
            self.show_thinking(report);
        }
        match self.activity {
            Activity::Thinking if is_hopeless => {
                say!("resign");
                self.set_mode(Mode::Force)
            }
            Activity::Thinking => {
                self.cancel_search();
                let mv = best.context("there is no legal move")?;
                self.runner.game()?.play(mv)?;
                say!("move {}", mv.to_uci());
                self.expected_reply = reply;
                self.restart_background()?;
                self.claim_or_think()
            }
            Activity::Hinting => {
                if let Some(mv) = best {
                    say!("Hint: {}", mv.to_uci());
                }
                self.restart_background()
            }
            _ => Ok(()),
        }
    }
}

impl Protocol for Session {
    fn on_line(&mut self, line: Line) {
        let line = match line {
            Ok(line) => line,
            Err(bad) if bad.first_word == "setboard" => {
                // Refusing a position tells the user, and cannot itself fail.
                let _ = self.set_game(Err(bad.to_string()));
                return;
            }
            Err(bad) => return say!("Error ({bad}): {}", bad.first_word),
        };
        // These commands interrupt the engine, and do not wait for its move.
        let (command, _) = first_word(&line);
        match command {
            "quit" => {
                self.cancel_search();
                return self.on_end_of_input();
            }
            "?" if self.is_busy() => self.runner.hurry(),
            "force" | "new" | "result" | "analyze" if self.activity == Activity::Thinking => {
                self.cancel_search();
            }
            _ => {}
        }
        self.waiting.push_back(line);
        self.run_waiting();
    }

    fn on_end_of_input(&mut self) {
        self.is_closing = true;
    }

    fn on_event(&mut self, event: Event) {
        match event {
            Event::Progress(report) => self.show_thinking(report),
            Event::Done(Answer::Move { report, is_hopeless }) => {
                if let Err(error) = self.finish_search(report, is_hopeless) {
                    say!("tellusererror {error:#}");
                }
                self.run_waiting();
            }
            Event::Done(_) => {}
        }
    }

    fn runner(&mut self) -> &mut Runner {
        &mut self.runner
    }

    fn is_finished(&self) -> bool {
        self.is_closing && !self.is_busy()
    }
}
