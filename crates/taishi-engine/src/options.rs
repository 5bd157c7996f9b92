//! The engine's options. Each is declared once here, and every protocol lists it from this table.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use taishi_core::{Game, Rules, excerpt, is_same_option};
use taishi_search::{Clock, Limits, Skill};

use self::Domain::{Range, Switch};
use self::Target::Field;
use crate::{Error, Knowledge, book};

/// The name of shō shōgi in the protocols.
pub const VARIANT: &str = "shoshogi";
/// The most threads that an engine will start.
pub const MAX_THREADS: usize = 1024;

/// The range of `UCI_Elo`, which is Fairy-Stockfish's. The range maps linearly onto the skill levels below full
/// strength.
const ELO_RANGE: (i64, i64) = (500, 2_850);

/// The threads that this machine can run at once.
pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Caps a number of jobs at twice the number of cores. More jobs would be no faster, and each job needs its own
/// memory.
pub fn cap_jobs(jobs: usize) -> usize {
    jobs.min(2 * all_cores())
}

/// What an option changes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Target {
    /// A field of the [`Options`].
    Field(fn(&mut Options) -> &mut dyn Value),
    /// The hash table, which is also emptied.
    Hash,
    Rules,
    Network,
    Tables,
    Book,
    Variant,
    /// The option has no effect, and always shows this value.
    Ignored(&'static str),
}

/// A field of the [`Options`] that can be read and set as text.
pub trait Value: Display {
    /// Sets the field. The caller has checked that the text is within the option's [`Domain`].
    fn set(&mut self, text: &str);
}

impl<T: Display + FromStr> Value for T {
    fn set(&mut self, text: &str) {
        if let Ok(value) = text.parse() {
            *self = value;
        }
    }
}

/// The values that an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// `true` or `false`.
    Switch,
    /// A whole number between these two bounds, inclusive.
    Range(i64, i64),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// The name of a file.
    File,
    /// The name of a folder.
    Folder,
    /// The option takes no value. Setting the option triggers an action.
    Button,
}

impl Domain {
    /// Checks that a value is within the domain, and returns it in its standard spelling.
    fn check(self, value: &str) -> Result<String, String> {
        let refusal = |expected: &str| format!("'{}' is not {expected}", excerpt(value));
        match (self, value.to_ascii_lowercase().as_str()) {
            (Self::Switch, "true" | "1") => Ok("true".into()),
            (Self::Switch, "false" | "0") => Ok("false".into()),
            (Self::Switch, _) => Err(refusal("true or false")),
            (Self::Range(min, max), _)
                if !value.parse().is_ok_and(|number| (min..=max).contains(&number)) =>
            {
                Err(refusal(&format!("a whole number from {min} to {max}")))
            }
            _ => Ok(value.into()),
        }
    }
}

/// An option, as protocols list it.
#[derive(Debug)]
pub struct Declaration {
    /// The option's names in USI, UCI and XBoard's protocol. A name is "" if that protocol does not list the option.
    pub names: [&'static str; 3],
    /// The values that the option takes.
    pub domain: Domain,
    /// What the option changes.
    pub target: Target,
}

const fn declare(names: [&'static str; 3], domain: Domain, target: Target) -> Declaration {
    Declaration { names, domain, target }
}

const PRESETS: &[&str] =
    &[Rules::Standard.name(), Rules::BareKing.name(), Rules::FairyStockfish.name()];
const SKILL: Target = Field(|options| &mut options.skill);
/// Fairy-Stockfish's range of skill levels. Every level below 1 plays as Taishi's level 1, its weakest.
const UCI_LEVELS: Domain = Range(-20, 20);

/// Every option. To add an option, add a field to [`Options`] with its default, and an entry here.
pub const DECLARATIONS: &[Declaration] = &[
    declare(["USI_Hash", "Hash", ""], Range(1, 1 << 25), Target::Hash),
    declare(["USI_Ponder", "Ponder", ""], Switch, Field(|options| &mut options.ponder)),
    declare(
        ["Threads", "Threads", ""],
        Range(1, MAX_THREADS as i64),
        Field(|options| &mut options.threads),
    ),
    declare(["MultiPV"; 3], Range(1, 500), Field(|options| &mut options.lines)),
    declare(["Rules"; 3], Domain::Choice(PRESETS), Target::Rules),
    declare(["MaxPlies"; 3], Range(0, 1_000_000), Field(|options| &mut options.max_plies)),
    declare(
        ["MoveOverhead", "Move Overhead", "MoveOverhead"],
        Range(0, 60_000),
        Field(|options| &mut options.overhead_milliseconds),
    ),
    declare(["EvalFile"; 3], Domain::File, Target::Network),
    declare(["TablePath"; 3], Domain::Folder, Target::Tables),
    declare(["USI_OwnBook", "OwnBook", "OwnBook"], Switch, Field(|options| &mut options.own_book)),
    declare(["BookFile"; 3], Domain::File, Target::Book),
    declare(["BookMargin"; 3], Range(0, 30_000), Field(|options| &mut options.book_margin)),
    // Tools turn this option off when they have no network for Fairy-Stockfish. Taishi's network is built in, so the
    // option is ignored.
    declare(["", "Use NNUE", ""], Switch, Target::Ignored("true")),
    declare(["ShowWDL", "UCI_ShowWDL", ""], Switch, Field(|options| &mut options.show_wdl)),
    declare(["Skill", "", "Skill"], Range(1, 20), SKILL),
    declare(["", "Skill Level", ""], UCI_LEVELS, SKILL),
    declare(["", "UCI_LimitStrength", ""], Switch, Field(|options| &mut options.limit_strength)),
    declare(
        ["", "UCI_Elo", ""],
        Range(ELO_RANGE.0, ELO_RANGE.1),
        Field(|options| &mut options.elo),
    ),
    declare(
        ["ResignScore", "", "ResignScore"],
        Range(0, 30_000),
        Field(|options| &mut options.resign_score),
    ),
    declare(["Contempt"; 3], Range(-1_000, 1_000), Field(|options| &mut options.contempt)),
    declare(["ClearHash", "Clear Hash", "Clear Hash"], Domain::Button, Target::Hash),
    declare(["USI_Variant", "UCI_Variant", ""], Domain::Choice(&[VARIANT]), Target::Variant),
];

/// Finds an option by any protocol's name for it, ignoring case, spaces and underscores.
pub fn find(name: &str) -> Result<&'static Declaration, Error> {
    let is_named = |known: &&str| !known.is_empty() && is_same_option(known, name);
    let found = DECLARATIONS.iter().find(|declaration| declaration.names.iter().any(is_named));
    found.ok_or_else(|| Error::UnknownOption(excerpt(name)))
}

/// Whether a variant's name means shō shōgi. `HaChu` and some front-ends call the game `sho`.
pub fn is_variant(name: &str) -> bool {
    [VARIANT, "sho"].iter().any(|ours| ours.eq_ignore_ascii_case(name))
}

/// How an engine searches and plays.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Options {
    /// The size of the hash table.
    pub hash_megabytes: usize,
    /// The number of search threads, including the caller's thread.
    pub threads: usize,
    /// The number of best lines to report when choosing a move (`MultiPV`).
    pub lines: usize,
    /// See [`move_overhead`](Self::move_overhead).
    pub overhead_milliseconds: u64,
    /// The skill level, from 1 to 20. It is ignored if `limit_strength` is set. A level below 1 counts as 1.
    pub skill: i64,
    /// Whether `elo` decides the level of play.
    pub limit_strength: bool,
    /// A strength in Fairy-Stockfish's range, from 500 to 2,850. It is not a measured rating.
    pub elo: i64,
    /// The engine's position is hopeless once its score is this far below zero. The value 0 disables resignation.
    pub resign_score: i32,
    /// The engine scores a draw as this many points below zero for itself.
    pub contempt: i32,
    /// Whether to play from the book while it has a move.
    pub own_book: bool,
    /// How many points below the best move a book move may score, and still be played.
    pub book_margin: u32,
    /// The preset (the set of rules), once the user has chosen one. This field and the three below are for a
    /// protocol handler, which holds the game. The engine's calls take the rules from the game that they are given.
    pub rules: Option<Rules>,
    /// The ply at which a protocol's game is drawn, or 0 for no limit.
    pub max_plies: u32,
    /// Whether the engine thinks on the opponent's time in a protocol's game.
    pub ponder: bool,
    /// Whether a protocol shows the chances of a win, a draw and a loss with each score.
    pub show_wdl: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            hash_megabytes: 64,
            threads: 1,
            lines: 1,
            overhead_milliseconds: 25,
            skill: Skill::MAX.level().into(),
            limit_strength: false,
            elo: 1_350,
            resign_score: 0,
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
    /// The skill level that is in force, from either `skill` or `elo`.
    pub fn level(&self) -> Skill {
        let (lowest, highest) = ELO_RANGE;
        // The lowest Elo gives level 1, and the highest gives level 19.
        let by_elo = 1 + 18 * (self.elo.clamp(lowest, highest) - lowest) / (highest - lowest);
        Skill::new(if self.limit_strength { by_elo } else { self.skill })
    }

    /// Sets a game's rules and its move limit from the options. If the user has chosen no preset, the
    /// `default_rules` apply.
    pub fn apply_rules_to(&self, game: &mut Game, default_rules: Rules) {
        game.set_rules(self.rules.unwrap_or(default_rules));
        game.set_max_plies(self.max_plies);
    }

    /// The time that passes outside the engine on each move of a clocked game.
    pub const fn move_overhead(&self) -> Duration {
        Duration::from_millis(self.overhead_milliseconds)
    }

    /// Returns the limits with the move overhead set on their clock.
    pub fn with_overhead(&self, limits: &Limits) -> Limits {
        let clock = limits.clock.map(|clock| Clock { overhead: self.move_overhead(), ..clock });
        Limits { clock, ..limits.clone() }
    }

    /// An option's value, as a protocol shows it.
    pub fn value(&self, target: Target, knowledge: &Knowledge, default_rules: Rules) -> String {
        match target {
            // The accessor needs a mutable reference, so it is given a copy of the options.
            Field(field) => field(&mut self.clone()).to_string(),
            Target::Hash => self.hash_megabytes.to_string(),
            Target::Rules => self.rules.unwrap_or(default_rules).to_string(),
            Target::Network => knowledge.network_name().into(),
            Target::Tables => knowledge.table_folder().into(),
            Target::Book => knowledge.book_name().into(),
            Target::Variant => VARIANT.into(),
            Target::Ignored(value) => value.into(),
        }
    }

    pub(crate) fn set(&mut self, declaration: &Declaration, value: &str) -> Result<(), String> {
        let Declaration { names, domain, target } = *declaration;
        let value = match domain.check(value) {
            // Scripts written for Fairy-Stockfish send skill levels below 1 in every protocol. So `Skill` accepts
            // those levels, though it does not list them.
            Err(refusal) if names[0] == "Skill" => UCI_LEVELS.check(value).map_err(|_| refusal)?,
            checked => checked?,
        };
        match target {
            Field(field) => field(self).set(&value),
            Target::Hash if domain != Domain::Button => self.hash_megabytes.set(&value),
            Target::Rules => {
                self.rules = Some(value.parse::<Rules>().map_err(|error| error.to_string())?);
            }
            Target::Variant if !is_variant(&value) => {
                return Err(format!(
                    "Taishi plays only the variant {VARIANT}, not '{}'",
                    excerpt(&value)
                ));
            }
            _ => {}
        }
        Ok(())
    }
}
