//! The engine's options. Each is declared once here, and every protocol lists it from this table.

use std::time::Duration;

use taishi_core::{Game, Rules, excerpt};
use taishi_search::Skill;

use crate::{Error, Knowledge, book};

/// The name that protocols have for the game.
pub const VARIANT: &str = "shoshogi";
/// The most threads that an engine will start.
pub const MAX_THREADS: usize = 1024;

/// Fairy-Stockfish's range, which is spread evenly over the levels below full strength.
const ELO_RANGE: (i64, i64) = (500, 2_850);
/// Its levels start here. All below 1 are our weakest.
const LOWEST_LEVEL: i64 = -20;

/// The threads that this machine can run at once.
pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Jobs beyond the cores gain nothing, and each would need memory of its own.
pub fn useful(jobs: usize) -> usize {
    jobs.min(2 * all_cores())
}

/// Which option it is, whatever a protocol calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Key {
    Hash,
    Ponder,
    Threads,
    MultiPv,
    Rules,
    MaxPlies,
    MoveOverhead,
    EvalFile,
    TablePath,
    UseNnue,
    ShowWdl,
    Skill,
    LimitStrength,
    Elo,
    ResignScore,
    Contempt,
    ClearHash,
    Variant,
    OwnBook,
    BookFile,
    BookMargin,
}

/// The values that an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// `true` or `false`.
    Switch,
    /// A whole number from one to the other.
    Range(i64, i64),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// The name of a file.
    File,
    /// The name of a folder.
    Folder,
    /// None: setting it does something.
    Button,
}

/// An option, as protocols list it.
#[derive(Debug)]
pub struct Declaration {
    /// Which it is.
    pub key: Key,
    /// Its name in USI, UCI and XBoard's protocol, or "" where that one does not list it.
    pub names: [&'static str; 3],
    /// What it takes.
    pub domain: Domain,
}

const fn declare(key: Key, names: [&'static str; 3], domain: Domain) -> Declaration {
    Declaration { key, names, domain }
}

const PRESETS: &[&str] =
    &[Rules::Standard.name(), Rules::BareKing.name(), Rules::FairyStockfish.name()];

/// Every option.
pub const DECLARATIONS: &[Declaration] = &[
    declare(Key::Hash, ["USI_Hash", "Hash", ""], Domain::Range(1, 1 << 25)),
    declare(Key::Ponder, ["USI_Ponder", "Ponder", ""], Domain::Switch),
    declare(Key::Threads, ["Threads", "Threads", ""], Domain::Range(1, MAX_THREADS as i64)),
    declare(Key::MultiPv, ["MultiPV"; 3], Domain::Range(1, 500)),
    declare(Key::Rules, ["Rules"; 3], Domain::Choice(PRESETS)),
    declare(Key::MaxPlies, ["MaxPlies"; 3], Domain::Range(0, 1_000_000)),
    declare(
        Key::MoveOverhead,
        ["MoveOverhead", "Move Overhead", "MoveOverhead"],
        Domain::Range(0, 60_000),
    ),
    declare(Key::EvalFile, ["EvalFile"; 3], Domain::File),
    declare(Key::TablePath, ["TablePath"; 3], Domain::Folder),
    declare(Key::OwnBook, ["USI_OwnBook", "OwnBook", "OwnBook"], Domain::Switch),
    declare(Key::BookFile, ["BookFile"; 3], Domain::File),
    declare(Key::BookMargin, ["BookMargin"; 3], Domain::Range(0, 30_000)),
    declare(Key::UseNnue, ["", "Use NNUE", ""], Domain::Switch),
    declare(Key::ShowWdl, ["ShowWDL", "UCI_ShowWDL", ""], Domain::Switch),
    declare(Key::Skill, ["Skill", "", "Skill"], Domain::Range(1, 20)),
    declare(Key::Skill, ["", "Skill Level", ""], Domain::Range(LOWEST_LEVEL, 20)),
    declare(Key::LimitStrength, ["", "UCI_LimitStrength", ""], Domain::Switch),
    declare(Key::Elo, ["", "UCI_Elo", ""], Domain::Range(ELO_RANGE.0, ELO_RANGE.1)),
    declare(Key::ResignScore, ["ResignScore", "", "ResignScore"], Domain::Range(0, 30_000)),
    declare(Key::Contempt, ["Contempt"; 3], Domain::Range(-1_000, 1_000)),
    declare(Key::ClearHash, ["ClearHash", "Clear Hash", "Clear Hash"], Domain::Button),
    declare(Key::Variant, ["USI_Variant", "UCI_Variant", ""], Domain::Choice(&[VARIANT])),
];

/// Finds an option by any protocol's name for it, ignoring case, spaces and underscores.
pub fn find(name: &str) -> Result<&'static Declaration, Error> {
    let essence = |name: &str| {
        let name = name.to_ascii_lowercase();
        name.trim_start_matches("usi_").trim_start_matches("uci_").replace([' ', '_'], "")
    };
    let is_named = |known: &&str| !known.is_empty() && essence(known) == essence(name);
    let found = DECLARATIONS.iter().find(|declaration| declaration.names.iter().any(is_named));
    found.ok_or_else(|| Error::UnknownOption(excerpt(name)))
}

/// Whether a name is this game's. `HaChu` and some front-ends call it `sho`.
pub fn is_variant(name: &str) -> bool {
    [VARIANT, "sho"].iter().any(|ours| ours.eq_ignore_ascii_case(name))
}

/// How an engine searches and plays.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Options {
    /// The size of the hash table.
    pub hash_megabytes: usize,
    /// The threads to work on, the caller's included.
    pub threads: usize,
    /// How many lines a chosen move comes with.
    pub lines: usize,
    /// The time that passes outside the engine on each move of a clocked game.
    pub move_overhead: Duration,
    /// The level of play, unless `limit_strength` is set.
    pub skill: Skill,
    /// Whether `elo` decides the level of play.
    pub limit_strength: bool,
    /// A strength in Fairy-Stockfish's range, from 500 to 2,850. It is not a measured rating.
    pub elo: i64,
    /// How far below zero a score is hopeless.
    pub resign_score: Option<i32>,
    /// How much worse than even a draw is for the engine.
    pub contempt: i32,
    /// Whether to play from the book while it has a move.
    pub own_book: bool,
    /// How far below the best a move of the book may score.
    pub book_margin: u32,
    /// For a front that keeps the game: its preset, once the user has chosen one.
    pub rules: Option<Rules>,
    /// For such a front: the ply at which the game is drawn, or 0.
    pub max_plies: u32,
    /// For such a front: whether to think on the opponent's time.
    pub ponder: bool,
    /// For such a front: whether to show the chances with each score.
    pub show_wdl: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            hash_megabytes: 64,
            threads: 1,
            lines: 1,
            move_overhead: Duration::from_millis(25),
            skill: Skill::MAX,
            limit_strength: false,
            elo: 1_350,
            resign_score: None,
            contempt: 0,
            own_book: false,
            book_margin: book::USUAL_MARGIN,
            rules: None,
            max_plies: 0,
            ponder: false,
            show_wdl: false,
        }
    }
}

impl Options {
    /// The level that is in force.
    pub fn level(&self) -> Skill {
        let (lowest, highest) = ELO_RANGE;
        let by_elo =
            Skill::new(1 + 18 * (self.elo.clamp(lowest, highest) - lowest) / (highest - lowest));
        if self.limit_strength { by_elo } else { self.skill }
    }

    /// Gives a game the chosen preset, or else the front's own, and the move limit.
    pub fn govern(&self, game: &mut Game, default_rules: Rules) {
        game.set_rules(self.rules.unwrap_or(default_rules));
        game.set_max_plies(self.max_plies);
    }

    /// An option's value, as a protocol shows it.
    pub fn value(&self, key: Key, knowledge: &Knowledge, default_rules: Rules) -> String {
        let value: &dyn ToString = match key {
            Key::Hash => &self.hash_megabytes,
            Key::Ponder => &self.ponder,
            Key::Threads => &self.threads,
            Key::MultiPv => &self.lines,
            Key::Rules => &self.rules.unwrap_or(default_rules),
            Key::MaxPlies => &self.max_plies,
            Key::MoveOverhead => &self.move_overhead.as_millis(),
            Key::EvalFile => &knowledge.network_name(),
            Key::TablePath => &knowledge.table_folder(),
            Key::OwnBook => &self.own_book,
            Key::BookFile => &knowledge.book_name(),
            Key::BookMargin => &self.book_margin,
            Key::UseNnue => &true,
            Key::ShowWdl => &self.show_wdl,
            Key::Skill => &self.skill.level(),
            Key::LimitStrength => &self.limit_strength,
            Key::Elo => &self.elo,
            Key::ResignScore => &self.resign_score.unwrap_or(0),
            Key::Contempt => &self.contempt,
            Key::ClearHash => &"",
            Key::Variant => &VARIANT,
        };
        value.to_string()
    }

    pub(crate) fn set(&mut self, declaration: &Declaration, value: &str) -> Result<(), String> {
        let number = || match (value.parse(), declaration.domain) {
            (Ok(level @ LOWEST_LEVEL..=0), _) if declaration.key == Key::Skill => Ok(level),
            (Ok(number), Domain::Range(min, max)) if (min..=max).contains(&number) => Ok(number),
            (_, Domain::Range(min, max)) => {
                Err(format!("'{}' is not a whole number from {min} to {max}", excerpt(value)))
            }
            _ => Err("it does not take a number".into()),
        };
        let switch = || match value.to_ascii_lowercase().as_str() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(format!("'{}' is not true or false", excerpt(value))),
        };
        match declaration.key {
            Key::Hash => self.hash_megabytes = number()? as usize,
            Key::Ponder => self.ponder = switch()?,
            Key::Threads => self.threads = number()? as usize,
            Key::MultiPv => self.lines = number()? as usize,
            Key::Rules => {
                self.rules = Some(value.parse::<Rules>().map_err(|error| error.to_string())?);
            }
            Key::MaxPlies => self.max_plies = number()? as u32,
            Key::MoveOverhead => self.move_overhead = Duration::from_millis(number()? as u64),
            Key::OwnBook => self.own_book = switch()?,
            Key::BookMargin => self.book_margin = number()? as u32,
            // Tools turn it off when they have no network for Fairy-Stockfish. We always have ours.
            Key::UseNnue => _ = switch()?,
            Key::ShowWdl => self.show_wdl = switch()?,
            Key::Skill => self.skill = Skill::new(number()?),
            Key::LimitStrength => self.limit_strength = switch()?,
            Key::Elo => self.elo = number()?,
            Key::ResignScore => {
                self.resign_score = Some(number()? as i32).filter(|&score| score > 0);
            }
            Key::Contempt => self.contempt = number()? as i32,
            Key::Variant if !is_variant(value) => {
                return Err(format!(
                    "Taishi plays only the variant {VARIANT}, not '{}'",
                    excerpt(value)
                ));
            }
            Key::EvalFile | Key::TablePath | Key::BookFile | Key::ClearHash | Key::Variant => {}
        }
        Ok(())
    }
}
