//! Unlike USI, this protocol leaves the engine to decide when to think.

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
    /// Only follow the moves.
    Force,
    Play(Color),
    Analyze,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Activity {
    Idle,
    Thinking,
    Hinting,
    /// Searching the position after this reply. The table keeps the work for the real search.
    Pondering(Move),
    Analyzing,
}

pub(crate) struct Session {
    runner: Runner,
    mode: Mode,
    activity: Activity,
    time_control: TimeControl,
    /// Lines that wait for the engine's move, as the protocol wants of `ping`.
    waiting: VecDeque<String>,
    expected_reply: Option<Move>,
    excluded: Vec<Move>,
    last_report: Report,
    shows_thinking: bool,
    is_closing: bool,
}

fn tell_of(fault: &impl ToString) {
    say!("tellusererror {}", fault.to_string().replace(char::is_control, " "));
}

impl Session {
    pub(in crate::protocol) fn new(mut runner: Runner) -> Self {
        // XBoard forfeits a player who answers a check by promoting the elephant.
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

    fn is_busy(&self) -> bool {
        matches!(self.activity, Activity::Thinking | Activity::Hinting)
    }

    fn rest(&mut self) {
        self.runner.cancel();
        self.activity = Activity::Idle;
    }

    fn run_waiting(&mut self) {
        while let Some(line) = (!self.is_busy()).then(|| self.waiting.pop_front()).flatten() {
            if let Err(error) = Command::parse(&line).and_then(|command| self.run(command)) {
                say!(
                    "Error ({}): {}",
                    format!("{error:#}").replace(char::is_control, " "),
                    excerpt(&line)
                );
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
            Command::New => {
                self.rest();
                self.time_control.new_game();
                if self.mode != Mode::Analyze {
                    self.mode = Mode::Play(Color::White);
                }
                self.runner.new_game()?;
                self.set_game(Ok(Game::default()))?;
            }
            Command::SetBoard(fen) => {
                let game = Position::from_fen(&fen).map(|start| Game::new(start, Rules::default()));
                self.set_game(game.map_err(|error| error.to_string()))?;
            }
            Command::Force | Command::Result | Command::Exit => self.switch(Mode::Force)?,
            Command::Analyze => self.switch(Mode::Analyze)?,
            Command::Go | Command::PlayOther => {
                let mover = self.runner.game()?.position().side_to_move();
                self.switch(Mode::Play(if matches!(command, Command::Go) {
                    mover
                } else {
                    !mover
                }))?;
            }
            Command::UserMove(text) => match self.user_move(&text) {
                Ok(()) => self.game_changed().and_then(|()| self.resume())?,
                Err(error) => say!("Illegal move ({error}): {}", excerpt(&text)),
            },
            Command::Undo(plies) => {
                let game = self.runner.game()?;
                ensure!(game.moves().len() >= plies, "no move to take back");
                (0..plies).for_each(|_| _ = game.undo());
                self.game_changed()?;
            }
            Command::Level(level) => self.time_control.set_level(level),
            Command::MoveTime(time) => self.time_control.move_time = Some(time),
            Command::Depth(depth) => self.time_control.depth = Some(depth),
            Command::NodesPerSecond(nodes) => self.time_control.nodes_per_second = nodes,
            Command::Time(time) => self.time_control.remaining = Some(time),
            Command::Post(on) => self.shows_thinking = on,
            Command::SetOption { name, value } => {
                self.rest();
                let result = self.runner.set_option(&name, &value);
                let knowledge = self.runner.knowledge();
                match result {
                    Ok(Target::Tables) => knowledge.tables().on_fault(|fault| tell_of(&fault)),
                    Ok(Target::Book) => knowledge.book_faults().iter().for_each(tell_of),
                    _ => {}
                }
                self.restart_background().and(result)?;
            }
            Command::Exclude(mv) => {
                let moves = self.runner.game()?.legal_moves();
                self.excluded
                    .extend(moves.into_iter().filter(|&legal| mv.is_none_or(|mv| mv == legal)));
                self.restart_background()?;
            }
            Command::Include(mv) => {
                self.excluded.retain(|&excluded| mv.is_some_and(|mv| mv != excluded));
                self.restart_background()?;
            }
            Command::Hint => self.hint()?,
            Command::Status => self.status()?,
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
        self.rest();
        if let Err(error) = self.runner.set_game(game) {
            say!("tellusererror Illegal position: {error}");
            return Ok(());
        }
        self.game_changed()
    }

    fn user_move(&mut self, text: &str) -> Result<()> {
        let mv = Move::from_uci(text)?;
        let game = self.runner.game()?;
        // An opponent may play by any preset, or to the capture of the king.
        game.play_leniently(mv).map_err(|error| error.violation)?;
        Ok(())
    }

    fn game_changed(&mut self) -> Result<()> {
        self.expected_reply = None;
        self.excluded.clear();
        self.restart_background()
    }

    fn switch(&mut self, mode: Mode) -> Result<()> {
        self.mode = mode;
        self.restart_background().and_then(|()| self.resume())
    }

    /// In a game: claims its result if it is over, and thinks if it is the engine's turn.
    fn resume(&mut self) -> Result<()> {
        let Mode::Play(side) = self.mode else { return Ok(()) };
        let game = self.runner.game()?.clone();
        if let Some(outcome) = game.outcome() {
            self.rest();
            say!("{}", speech::claim(outcome));
        } else if game.position().side_to_move() == side {
            self.start(Activity::Thinking, Job::Play(self.time_control.limits(&game)), game)?;
        }
        Ok(())
    }

    /// Starts the pondering or analysis that the present state calls for, if any.
    fn restart_background(&mut self) -> Result<()> {
        self.rest();
        let (reply, ponders) = (self.expected_reply, self.runner.options().ponder);
        let Ok(game) = self.runner.game() else { return Ok(()) };
        match (self.mode, reply) {
            (Mode::Analyze, _) => {
                let moves = game.legal_moves().into_iter().filter(|mv| !self.excluded.contains(mv));
                let (limits, game) =
                    (Limits { moves: moves.collect(), ..Limits::default() }, game.clone());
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

    fn status(&mut self) -> Result<()> {
        let moves = self.runner.game()?.legal_moves().len();
        let Report { time, nodes, lines, .. } = &self.last_report;
        let depth = lines.first().map_or(0, |line| line.depth);
        say!("stat01: {} {nodes} {depth} 0 {moves}", time.as_millis() / 10);
        Ok(())
    }

    fn show(&mut self, report: Report) {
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

    fn conclude(&mut self, report: Report, is_hopeless: bool) -> Result<()> {
        let (best, reply) = (report.best_move(), report.ponder_move());
        if report.lines != self.last_report.lines {
            self.show(report);
        }
        match self.activity {
            Activity::Thinking if is_hopeless => {
                say!("resign");
                self.switch(Mode::Force)
            }
            Activity::Thinking => {
                self.rest();
                let mv = best.context("there is no legal move")?;
                self.runner.game()?.play(mv)?;
                say!("move {}", mv.to_uci());
                self.expected_reply = reply;
                self.restart_background().and_then(|()| self.resume())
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
                return drop(self.set_game(Err(bad.to_string())));
            }
            Err(bad) => return say!("Error ({bad}): {}", bad.first_word),
        };
        match first_word(&line).0 {
            "quit" => {
                self.rest();
                return self.on_end_of_input();
            }
            "?" if self.is_busy() => self.runner.hurry(),
            "force" | "new" | "result" | "analyze" if self.activity == Activity::Thinking => {
                self.rest();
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
            Event::Progress(report) => self.show(report),
            Event::Done(Answer::Move { report, is_hopeless }) => {
                if let Err(error) = self.conclude(report, is_hopeless) {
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
