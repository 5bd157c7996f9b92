//! A session of USI or UCI.
//!
//! Commands run in order, so those that arrive during a search wait for its end. Only `stop`,
//! `ponderhit`, `quit` and `isready` jump the queue.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use taishi_core::{Color, Move, Position};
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

/// A `go` command that has not been answered yet.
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

    /// Whether the request's answer must wait for `stop` or `ponderhit`.
    fn is_held(&self) -> bool {
        !self.control.stop().is_set()
            && self.go.goal == Goal::Move
            && (self.go.infinite || self.is_pondering())
    }

    /// Whether only another command can end the request's search.
    fn is_endless(&self) -> bool {
        let is_bounded =
            self.go.is_bounded() || self.hit.as_ref().is_some_and(|hit| hit.has_clock());
        !self.control.stop().is_set() && (!is_bounded || self.is_pondering())
    }

    /// Starts the clock that came with `ponderhit`, once the side to move is known.
    fn pass_on_clock(&self, dialect: Dialect, overhead: Duration) {
        if let Some(hit) = &self.hit
            && let Some(mover) = self.mover
            && let Some(clock) = hit.clock(mover, dialect)
        {
            self.control.start_clock_with(Clock { overhead, ..clock });
        }
    }
}

/// Work that waits its turn in the queue.
enum Task {
    Run(Command),
    Complain(anyhow::Error),
    RefusePosition(String),
    /// Start the oldest request.
    Search,
}

impl Task {
    /// Whether the task can be done while a search is running.
    fn disturbs_no_search(&self) -> bool {
        matches!(
            self,
            Self::Complain(_)
                | Self::Run(Command::Draw | Command::Eval | Command::Help | Command::Position(_))
        )
    }
}

enum State {
    Idle,
    Searching,
    /// The search has ended, and its answer has not yet been given.
    Holding(Answer),
}

pub(crate) struct Session {
    runner: Runner,
    /// The dialect of the next line to be read. It changes as soon as a greeting arrives.
    reading: Dialect,
    /// The dialect of the task that is being run. It changes when the greeting (`usi` or `uci`) reaches the
    /// front of the queue.
    dialect: Dialect,
    tasks: VecDeque<Task>,
    requests: VecDeque<Request>,
    state: State,
    /// The last report printed, so that the final one is not printed twice.
    reported: Report,
    /// How many `isready` commands are in the queue.
    unanswered_pings: usize,
    is_closing: bool,
}

fn complain(error: &anyhow::Error) {
    inform("error", &format!("{error:#}"));
}

/// Prints an `info string`. Some front-ends can read only ASCII.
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
        for request in &self.requests {
            if condition(request) {
                request.control.stop().set();
            }
        }
    }

    /// Stops a search that has no limit. Nothing else would end such a search, and every later command waits for
    /// it.
    fn stop_endless_search(&self) {
        if let Some(request) = self.requests.back().filter(|request| request.is_endless()) {
            request.control.stop().set();
        }
    }

    /// Handles the urgent part of a command at once, and queues the rest.
    fn accept(&mut self, command: Command) {
        match command {
            Command::Nothing => {}
            Command::Stop => self.stop_where(|_| true),
            Command::PonderHit(hit) => self.ponder_hit(hit),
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

    /// Starts the clock of the latest request, if it is pondering.
    fn ponder_hit(&mut self, hit: Box<Go>) {
        if let Some(error) = hit.error() {
            self.tasks.push_back(Task::Complain(anyhow!("ponderhit: {error}")));
        }
        if let Some(request) = self.requests.back_mut()
            && request.is_pondering()
        {
            request.hit = Some(hit);
            request.pass_on_clock(self.dialect, self.runner.options().move_overhead());
            request.control.start_clock();
        }
    }

    /// Gives the answers and runs the queued tasks that do not have to wait.
    fn advance(&mut self) {
        loop {
            self.release_answer();
            let Some(task) = self.next_task() else { break };
            if let Err(error) = self.perform(task) {
                complain(&error);
            }
        }
        self.answer_pings_during_search();
    }

    /// Takes the next task from the queue, if it may be done now.
    fn next_task(&mut self) -> Option<Task> {
        let is_idle = matches!(self.state, State::Idle);
        // A task that does not disturb the search may run during a search that has no limit. Otherwise a user at
        // a terminal would wait for ever.
        let may_overtake = self.tasks.front()?.disturbs_no_search()
            && self.requests.front().is_some_and(Request::is_endless);
        if is_idle || may_overtake { self.tasks.pop_front() } else { None }
    }

    /// Answers each queued `isready` at once. After a `stop`, they stay in the queue, since the search is about
    /// to end.
    fn answer_pings_during_search(&mut self) {
        let search_goes_on =
            self.requests.front().is_some_and(|request| !request.control.stop().is_set());
        if self.unanswered_pings > 0 && search_goes_on {
            self.tasks.retain(|task| !matches!(task, Task::Run(Command::IsReady)));
            terminal::write("readyok\n".repeat(self.unanswered_pings).as_bytes());
            self.unanswered_pings = 0;
        }
    }

    fn perform(&mut self, task: Task) -> Result<()> {
        match task {
            Task::Run(command) => self.run(command),
            Task::Complain(error) => Err(error),
            Task::RefusePosition(cause) => self.runner.set_game(Err(format!("position: {cause}"))),
            Task::Search => {
                // A search that cannot start must still be answered.
                let started = self.start_search();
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
            // `accept` has handled these commands, and never queues them.
            Command::Go(_)
            | Command::Stop
            | Command::PonderHit(_)
            | Command::Quit
            | Command::Nothing => {}
        }
        Ok(())
    }

    fn start_search(&mut self) -> Result<()> {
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

    fn print_info(&mut self, report: Report) {
        terminal::write(self.dialect.info(&report, self.runner.options()).as_bytes());
        self.reported = report;
    }

    /// Answers the oldest request, if its search has ended and it need not wait for `stop` or `ponderhit`.
    fn release_answer(&mut self) {
        if self.requests.front().is_none_or(Request::is_held) {
            return;
        }
        match std::mem::replace(&mut self.state, State::Idle) {
            State::Holding(answer) => {
                if let Some(request) = self.requests.pop_front() {
                    self.print_answer(answer, request.go.goal);
                }
            }
            unfinished => self.state = unfinished,
        }
    }

    fn print_best_move(&mut self, report: Report, is_hopeless: bool) {
        let dialect = self.dialect;
        // UCI has no way to resign.
        let resigns = is_hopeless && dialect == Dialect::Usi;
        let answer = match report.best_move() {
            Some(best) if !resigns => match report.ponder_move() {
                Some(reply) => {
                    format!("{} ponder {}", dialect.moves(&[best]), dialect.moves(&[reply]))
                }
                None => dialect.moves(&[best]),
            },
            _ => dialect.no_move().to_owned(),
        };
        if report.lines.is_empty() && dialect == Dialect::Uci {
            say!("info depth 0 score mate 0");
        } else if report.lines != self.reported.lines || report.nodes != self.reported.nodes {
            self.print_info(report);
        }
        say!("bestmove {answer}");
    }

    fn print_perft(&self, counts: &[(Move, u64)], goal: Goal) {
        for &(mv, count) in counts {
            say!("{}: {count}", self.dialect.moves(&[mv]));
        }
        let total: u64 = counts.iter().map(|(_, count)| count).sum();
        // At depth 0 the position itself is the one node.
        say!("\nNodes searched: {}", total + u64::from(goal == Goal::Perft(0)));
    }

    fn print_answer(&mut self, answer: Answer, goal: Goal) {
        let dialect = self.dialect;
        match (answer, goal) {
            (Answer::Move { report, is_hopeless }, _) => self.print_best_move(report, is_hopeless),
            (Answer::Perft(Some(counts)), _) => self.print_perft(&counts, goal),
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
            Event::Progress(report) => self.print_info(report),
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
