//! Commands run in order, so those that arrive during a search wait for its end. Only `stop`,
//! `ponderhit`, `quit` and `isready` jump the queue.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use taishi_core::{Color, Position};
use taishi_engine::options::{Target, VARIANT};
use taishi_engine::{Clock, Control, Knowledge, Proof, Report};

use super::command::Command;
use super::dialect::Dialect;
use super::go::{Go, Goal};
use crate::io::terminal::{self, say};
use crate::protocol::board;
use crate::protocol::front::{Line, Protocol};
use crate::protocol::job::Answer;
use crate::protocol::runner::{Event, Runner};

/// Scripts for other engines end with `go perft N` and `quit`, and expect the count. Up to this
/// depth it takes about a second at most, so `quit` lets it finish.
const QUICK_PERFT: u32 = 6;

/// A `go` that is still owed its answer.
struct Request {
    go: Box<Go>,
    control: Arc<Control>,
    /// The side to move, once the search has started.
    mover: Option<Color>,
    /// What came with `ponderhit`.
    hit: Option<Box<Go>>,
}

impl Request {
    fn is_pondering(&self) -> bool {
        self.go.ponder && self.control.elapsed().is_none()
    }

    /// Whether its answer must wait for `stop` or `ponderhit`.
    fn is_held(&self) -> bool {
        !self.control.stop().is_set()
            && self.go.goal == Goal::Move
            && (self.go.infinite || self.is_pondering())
    }

    fn is_endless(&self) -> bool {
        let is_bounded =
            self.go.is_bounded() || self.hit.as_ref().is_some_and(|hit| hit.has_clock());
        !self.control.stop().is_set() && (!is_bounded || self.is_pondering())
    }

    /// Starts the clock that came with `ponderhit`, once it is known whose it is.
    fn pass_on_clock(&self, dialect: Dialect, overhead: Duration) {
        if let Some(clock) =
            self.hit.as_ref().zip(self.mover).and_then(|(hit, mover)| hit.clock(mover, dialect))
        {
            self.control.start_clock_with(Clock { overhead, ..clock });
        }
    }
}

enum Task {
    Run(Command),
    Complain(anyhow::Error),
    RefusePosition(String),
    /// Start the oldest request.
    Search,
}

enum State {
    Idle,
    Searching,
    Holding(Answer),
}

pub(crate) struct Session {
    runner: Runner,
    /// The dialect of the next line to be read, and that of the task in hand.
    reading: Dialect,
    dialect: Dialect,
    tasks: VecDeque<Task>,
    requests: VecDeque<Request>,
    state: State,
    /// The last report printed, so that the final one is not printed twice.
    reported: Report,
    unanswered_pings: usize,
    is_closing: bool,
}

fn complain(error: &anyhow::Error) {
    inform("error", &format!("{error:#}"));
}

/// Some front-ends can read only ASCII.
fn inform(kind: &str, text: &str) {
    let text = text.replace('ō', "o").replace('…', "...").replace(char::is_control, " ");
    let ascii = |letter: char| {
        if letter.is_ascii() { letter.into() } else { letter.escape_unicode().to_string() }
    };
    say!("info string {kind}: {}", text.chars().map(ascii).collect::<String>());
}

fn tell_of_change(target: Target, knowledge: &Knowledge) {
    match target {
        Target::Tables => {
            knowledge.tables().on_fault(|fault| complain(&fault.into()));
            inform("note", &format!("found {}", knowledge.tables()));
        }
        Target::Book => knowledge.book_faults().iter().for_each(|fault| {
            inform(if fault.is_harmless { "note" } else { "error" }, &fault.to_string());
        }),
        Target::Variant => say!(
            "info string variant {VARIANT} files 9 ranks 9 pocket 0 template shogi startpos {}",
            Position::start().to_short_fen()
        ),
        _ => {}
    }
}

impl Session {
    pub(in crate::protocol) fn new(runner: Runner) -> Self {
        Self {
            runner,
            reading: Dialect::Usi,
            dialect: Dialect::Usi,
            tasks: VecDeque::new(),
            requests: VecDeque::new(),
            state: State::Idle,
            reported: Report::default(),
            unanswered_pings: 0,
            is_closing: false,
        }
    }

    fn stop_where(&self, condition: impl Fn(&Request) -> bool) {
        self.requests
            .iter()
            .filter(|request| condition(request))
            .for_each(|request| request.control.stop().set());
    }

    /// Nothing else would end a search with no limit, and every later command waits for it.
    fn stop_endless_search(&self) {
        if let Some(request) = self.requests.back().filter(|request| request.is_endless()) {
            request.control.stop().set();
        }
    }

    fn accept(&mut self, command: Command) {
        match command {
            Command::Nothing => {}
            Command::Stop => self.stop_where(|_| true),
            Command::PonderHit(hit) => {
                self.tasks
                    .extend(hit.error().map(|error| Task::Complain(anyhow!("ponderhit: {error}"))));
                if let Some(last) = self.requests.back_mut().filter(|last| last.is_pondering()) {
                    last.hit = Some(hit);
                    last.pass_on_clock(self.dialect, self.runner.options().move_overhead());
                    last.control.start_clock();
                }
            }
            Command::Quit => {
                self.stop_where(|request| !matches!(request.go.goal, Goal::Perft(..=QUICK_PERFT)));
                self.is_closing = true;
            }
            Command::Go(go) => {
                self.stop_endless_search();
                self.requests.push_back(Request {
                    go,
                    control: Arc::new(Control::pondering()),
                    mover: None,
                    hit: None,
                });
                self.tasks.push_back(Task::Search);
            }
            command => {
                match command {
                    Command::Greet(dialect) => self.reading = dialect,
                    Command::IsReady => self.unanswered_pings += 1,
                    Command::GameOver => self.stop_where(|_| true),
                    Command::NewGame => self.stop_endless_search(),
                    _ => {}
                }
                self.tasks.push_back(Task::Run(command));
            }
        }
    }

    /// Does all that can be done now.
    fn advance(&mut self) {
        loop {
            if self.requests.front().is_some_and(|request| !request.is_held()) {
                self.answer();
            }
            let may_run = match (&self.state, self.tasks.front()) {
                (State::Idle, _) => true,
                // These disturb no search, and someone at a terminal is waiting for them.
                (
                    _,
                    Some(
                        Task::Complain(_)
                        | Task::Run(
                            Command::Draw | Command::Eval | Command::Help | Command::Position(_),
                        ),
                    ),
                ) => self.requests.front().is_some_and(Request::is_endless),
                _ => false,
            };
            let Some(task) = may_run.then(|| self.tasks.pop_front()).flatten() else { break };
            if let Err(error) = self.perform(task) {
                complain(&error);
            }
        }
        // After a `stop`, the answer to `isready` can wait its turn, which is about to come.
        if self.unanswered_pings > 0
            && self.requests.front().is_some_and(|request| !request.control.stop().is_set())
        {
            self.tasks.retain(|task| !matches!(task, Task::Run(Command::IsReady)));
            terminal::write(
                "readyok\n".repeat(std::mem::take(&mut self.unanswered_pings)).as_bytes(),
            );
        }
    }

    fn perform(&mut self, task: Task) -> Result<()> {
        match task {
            Task::Run(command) => self.run(command),
            Task::Complain(error) => Err(error),
            Task::RefusePosition(cause) => self.runner.set_game(Err(format!("position: {cause}"))),
            Task::Search => {
                let started = self.search();
                self.state = if started.is_ok() {
                    State::Searching
                } else {
                    State::Holding(Answer::Failed(String::new()))
                };
                started
            }
        }
    }

    fn run(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Greet(dialect) => {
                self.dialect = dialect;
                self.runner.default_rules = dialect.default_rules();
                #[cfg(feature = "tune")]
                crate::protocol::tuning::list().for_each(|line| say!("{line}"));
                say!("{}", dialect.greeting());
            }
            Command::IsReady => {
                self.unanswered_pings -= 1;
                self.runner.get_ready();
                say!("readyok");
            }
            Command::SetOption { name, value } => {
                #[cfg(feature = "tune")]
                if crate::protocol::tuning::set(&name, &value)? {
                    return Ok(());
                }
                let target = self.runner.set_option(&name, &value)?;
                tell_of_change(target, self.runner.knowledge());
            }
            // Clearing a large table takes time, and after `gameover` no clock is running.
            Command::NewGame | Command::GameOver => self.runner.new_game()?,
            Command::Position(text) => {
                self.runner.noted_rules = taishi_record::positions::noted_rules(&text);
                self.runner.set_game(
                    self.dialect.read_game(&text).map_err(|error| format!("position: {error}")),
                )?;
            }
            Command::Draw => {
                say!("{}", board::draw(self.runner.game()?, self.dialect.square_name()));
            }
            Command::Eval => {
                let position = *self.runner.game()?.position();
                say!("info string eval cp {}", self.runner.knowledge().evaluate(&position));
            }
            Command::Help => terminal::write(include_bytes!("help.txt")),
            Command::Go(_)
            | Command::Stop
            | Command::PonderHit(_)
            | Command::Quit
            | Command::Nothing => {}
        }
        Ok(())
    }

    fn search(&mut self) -> Result<()> {
        let request = &mut self.requests[0];
        if !request.go.ponder {
            request.control.start_clock();
        }
        let game = self.runner.game()?.clone();
        request.mover = Some(game.position().side_to_move());
        request.pass_on_clock(self.dialect, self.runner.options().move_overhead());
        let Request { go, control, .. } = request;
        if !go.skipped.is_empty() {
            inform(
                "note",
                &format!("go: skipped '{}'", taishi_core::excerpt(&go.skipped.join(" "))),
            );
        }
        self.reported = Report::default();
        self.runner.start(go.job(&game, self.dialect)?, game, Arc::clone(control))
    }

    fn report(&mut self, report: Report) {
        terminal::write(self.dialect.info(&report, self.runner.options()).as_bytes());
        self.reported = report;
    }

    /// Gives the answer that is being held, if there is one.
    fn answer(&mut self) {
        let answer = match std::mem::replace(&mut self.state, State::Idle) {
            State::Holding(answer) => answer,
            other => return self.state = other,
        };
        let Some(request) = self.requests.pop_front() else { return };
        let dialect = self.dialect;
        match (answer, request.go.goal) {
            (Answer::Move { report, is_hopeless }, _) => {
                let best = report.best_move().filter(|_| !is_hopeless || dialect == Dialect::Uci);
                let ponder = best
                    .and(report.ponder_move())
                    .map(|mv| format!(" ponder {}", dialect.moves(&[mv])));
                if report.lines.is_empty() && dialect == Dialect::Uci {
                    say!("info depth 0 score mate 0");
                } else if (&report.lines, report.nodes)
                    != (&self.reported.lines, self.reported.nodes)
                {
                    self.report(report);
                }
                let best = best.map_or(dialect.no_move().into(), |mv| dialect.moves(&[mv]));
                say!("bestmove {best}{}", ponder.unwrap_or_default());
            }
            (Answer::Perft(Some(counts)), goal) => {
                for &(mv, count) in &counts {
                    say!("{}: {count}", dialect.moves(&[mv]));
                }
                let total: u64 = counts.iter().map(|(_, count)| count).sum();
                say!("\nNodes searched: {}", total + u64::from(goal == Goal::Perft(0)));
            }
            (Answer::Perft(None), _) => say!("info string perft was stopped"),
            (Answer::Mate(solution), _) => match solution.proof {
                Proof::Mate | Proof::Win => say!("checkmate {}", dialect.moves(&solution.line)),
                Proof::NoWin | Proof::Mated | Proof::Loss => say!("checkmate nomate"),
                Proof::Unknown => say!("checkmate timeout"),
            },
            (Answer::Failed(_), Goal::Checkmate(_)) => say!("checkmate timeout"),
            (Answer::Failed(_), Goal::Perft(_)) => {}
            (Answer::Failed(_), _) => say!("bestmove {}", dialect.no_move()),
        }
    }
}

impl Protocol for Session {
    fn on_line(&mut self, line: Line) {
        if self.is_closing {
            return;
        }
        match line.map(|line| Command::parse(&line, self.reading)) {
            Ok(Ok(command)) => self.accept(command),
            Ok(Err(error)) => self.tasks.push_back(Task::Complain(error)),
            Err(bad) if bad.first_word == "position" => {
                self.tasks.push_back(Task::RefusePosition(bad.to_string()));
            }
            Err(bad) if bad.first_word == "go" => {
                self.accept(Command::Go(Box::new(Go::unreadable(bad.to_string()))));
            }
            Err(bad) => self.tasks.push_back(Task::Complain(bad.into())),
        }
        self.advance();
    }

    fn on_end_of_input(&mut self) {
        self.stop_endless_search();
        self.is_closing = true;
        self.advance();
    }

    fn on_event(&mut self, event: Event) {
        match event {
            Event::Progress(report) => self.report(report),
            Event::Done(answer) => {
                if let Answer::Failed(cause) = &answer {
                    complain(&anyhow!("{cause}"));
                }
                self.state = State::Holding(answer);
                self.advance();
            }
        }
    }

    fn runner(&mut self) -> &mut Runner {
        &mut self.runner
    }

    fn is_finished(&self) -> bool {
        self.is_closing && self.tasks.is_empty() && self.requests.is_empty()
    }
}
