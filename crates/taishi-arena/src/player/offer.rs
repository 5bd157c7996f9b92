//! What an engine says of itself when it is greeted.

use taishi_core::{Rules, excerpt, is_same_option};

use super::contract::StartError;

/// The values that an option's line allows.
pub(super) enum Domain {
    Range(i64, i64),
    Words(Vec<String>),
    Any,
}

/// An option that an engine lists.
pub(super) struct ListedOption {
    pub(super) name: String,
    pub(super) domain: Domain,
}

/// An engine's name and options.
#[derive(Default)]
pub(crate) struct Offer {
    pub(super) name: String,
    pub(super) options: Vec<ListedOption>,
}

impl Domain {
    /// Reads what follows `type` in USI and UCI.
    pub(super) fn of_usi(text: &str) -> Self {
        let bound =
            |key| text.split_whitespace().skip_while(|&word| word != key).nth(1)?.parse().ok();
        match text.split_whitespace().next() {
            Some("spin") => Self::range(bound("min"), bound("max")),
            Some("check") => Self::words(["true", "false"]),
            Some("combo") => Self::words(text.split(" var ").skip(1)),
            _ => Self::Any,
        }
    }

    /// Reads the value of XBoard's `feature option`, such as `Depth -spin DEFAULT MIN MAX`.
    pub(super) fn of_xboard(text: &str) -> Option<ListedOption> {
        let controls = [
            "spin", "slider", "check", "combo", "string", "file", "path", "button", "save", "reset",
        ];
        let (name, control, rest) = controls.into_iter().find_map(|control| {
            text.split_once(&format!(" -{control}")).map(|(name, rest)| (name, control, rest))
        })?;
        let bound = |place| rest.split_whitespace().nth(place)?.parse().ok();
        let domain = match control {
            "spin" | "slider" => Self::range(bound(1), bound(2)),
            "check" => Self::words(["1", "0"]),
            "combo" => {
                Self::words(rest.split("///").map(|word| word.trim().trim_start_matches('*')))
            }
            _ => Self::Any,
        };
        Some(ListedOption { name: name.into(), domain })
    }

    fn range(min: Option<i64>, max: Option<i64>) -> Self {
        Self::Range(min.unwrap_or(i64::MIN), max.unwrap_or(i64::MAX))
    }

    fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let words: Vec<_> = words.into_iter().map(|word| word.trim().to_owned()).collect();
        if words.is_empty() { Self::Any } else { Self::Words(words) }
    }
}

impl Offer {
    /// Finds a listed option, however the engine spells its name.
    pub(super) fn option(&self, name: &str) -> Option<&ListedOption> {
        self.options.iter().find(|listed| is_same_option(&listed.name, name))
    }

    /// Checks an option's value, and returns it as the engine spells it.
    ///
    /// Engines silently ignore a value that their own list rules out, and the match would then not
    /// be the one that was asked for. Taishi is exempt from the check, because it accepts more
    /// values than it lists, and reports bad values itself.
    pub(super) fn checked_value(&self, name: &str, value: &str) -> Result<String, StartError> {
        let Some(option) = self.option(name) else { return Ok(value.into()) };
        if self.name.starts_with("Taishi") {
            return Ok(value.into());
        }
        let shown = excerpt(value);
        match &option.domain {
            &Domain::Range(min, max) => {
                let is_in_range = value.parse().is_ok_and(|number| (min..=max).contains(&number));
                if !is_in_range {
                    return Err(StartError::Unsuitable(format!(
                        "its option {name} takes a whole number from {min} to {max}, not '{shown}'"
                    )));
                }
                Ok(value.into())
            }
            Domain::Words(words) => {
                let Some(word) = words.iter().find(|word| word.eq_ignore_ascii_case(value)) else {
                    let choices = excerpt(&words.join(", "));
                    return Err(StartError::Unsuitable(format!(
                        "its option {name} takes one of {choices}; not '{shown}'"
                    )));
                };
                Ok(word.clone())
            }
            Domain::Any => Ok(value.into()),
        }
    }

    fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase().replace([' ', '_', '-'], "").contains(name)
    }

    /// Over USI and UCI, Sjaak II reads one colour's clock whichever side it plays.
    pub(super) fn is_sjaak(&self) -> bool {
        self.is_named("sjaak")
    }

    /// Over XBoard's protocol, Fairy-Stockfish starts to ponder on a second thread, which races with the reply.
    pub(super) fn is_fairy_stockfish(&self) -> bool {
        self.is_named("fairystockfish")
    }

    /// The only rule preset that the engine plays, if that is known.
    pub(super) fn only_preset(&self, speaks_uci: bool) -> Option<Rules> {
        if self.option("Rules").is_some() {
            None
        } else if self.is_sjaak() {
            Some(Rules::BareKing)
        } else if speaks_uci || self.is_fairy_stockfish() {
            Some(Rules::FairyStockfish)
        } else {
            None
        }
    }
}
