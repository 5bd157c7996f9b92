//! What an engine says of itself when it is greeted.

use anyhow::{Result, bail};
use taishi_core::{Rules, excerpt, is_same_option};

/// The values that an option's line allows.
pub(super) enum Domain {
    Range(i64, i64),
    Words(Vec<String>),
    Any,
}

#[derive(Default)]
pub(crate) struct Offer {
    pub(super) name: String,
    pub(super) options: Vec<(String, Domain)>,
}

impl Domain {
    /// From what follows `type` in USI and UCI.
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

    /// The name and the domain in the value of XBoard's `feature option`.
    pub(super) fn of_xboard(text: &str) -> Option<(String, Self)> {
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
        Some((name.into(), domain))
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
    /// An option's own name, and its domain.
    pub(super) fn option(&self, name: &str) -> Option<&(String, Domain)> {
        self.options.iter().find(|(listed, _)| is_same_option(listed, name))
    }

    /// A value as the engine spells it. Engines ignore one that their own list rules out, and the match
    /// would then not be the one that was asked for. Taishi takes more than it lists, and checks for itself.
    pub(super) fn value(&self, name: &str, value: &str) -> Result<String> {
        let shown = excerpt(value);
        match self
            .option(name)
            .filter(|_| !self.name.starts_with("Taishi"))
            .map(|(_, domain)| domain)
        {
            Some(&Domain::Range(min, max))
                if !value.parse().is_ok_and(|number| (min..=max).contains(&number)) =>
            {
                bail!("its option {name} takes a whole number from {min} to {max}, not '{shown}'")
            }
            Some(Domain::Words(words)) => {
                match words.iter().find(|word| word.eq_ignore_ascii_case(value)) {
                    Some(word) => Ok(word.clone()),
                    None => bail!(
                        "its option {name} takes one of {}; not '{shown}'",
                        excerpt(&words.join(", "))
                    ),
                }
            }
            _ => Ok(value.into()),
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

    /// The one preset that it plays, if that is known.
    pub(super) fn preset(&self, speaks_uci: bool) -> Option<Rules> {
        match self.option("Rules") {
            Some(_) => None,
            None if self.is_sjaak() => Some(Rules::BareKing),
            None => (speaks_uci || self.is_fairy_stockfish()).then_some(Rules::FairyStockfish),
        }
    }
}
