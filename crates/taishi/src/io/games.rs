//! The games in the user's files, whatever their format.

use anyhow::{Result, bail};
use taishi_core::Rules;
use taishi_output::Inputs;
use taishi_record::{Filter, Found, MATCH_GAMES, MATCH_PGN, Record, Source};

use super::diagnostics::Diagnostics;
use super::terminal::print_to_stderr;

/// Which games a command reads, and the preset (set of rules) that overrides the games' own, if any.
pub(crate) struct Selection {
    pub(crate) sources: Vec<Source>,
    pub(crate) rules: Option<Rules>,
    pub(crate) filter: Filter,
    /// If set, only the game with this number is read. Games that pass the filter are numbered from 1.
    pub(crate) only: Option<u64>,
}

impl Selection {
    pub(crate) fn is_every_game(&self) -> bool {
        self.only.is_none() && !self.filter.is_set()
    }

    pub(crate) fn inputs(&self) -> Inputs {
        super::sources::inputs(&self.sources)
    }

    /// Warns of different engines that have one name, for a command that adds up each player's games.
    pub(crate) fn tell_of_namesakes(&self) {
        let match_folders = self.sources.iter().filter_map(|source| match source {
            Source::File(path) if path.ends_with(MATCH_GAMES) || path.ends_with(MATCH_PGN) => {
                path.parent()
            }
            _ => None,
        });
        for note in taishi_arena::notes_on_namesakes(&match_folders.collect::<Vec<_>>()) {
            print_to_stderr!("note: {note}");
        }
    }
}

/// Judges the results of games again under the preset of `--rules`, for every command that takes that flag.
pub(crate) struct Rejudging {
    rules: Option<Rules>,
    /// How many of the games that the command used have had their result changed.
    pub(crate) changed_results: u64,
}

impl Rejudging {
    pub(crate) const fn under(rules: Option<Rules>) -> Self {
        Self { rules, changed_results: 0 }
    }

    /// Settles a game's result, under the preset if one was given. Returns whether the preset has changed the result.
    pub(crate) fn judge(&self, record: &mut Record) -> bool {
        let Some(rules) = self.rules else {
            record.conclude();
            return false;
        };
        record.judge_again(rules)
    }

    pub(crate) fn tell_of_changes(&self) {
        if let Self { rules: Some(rules), changed_results: count @ 1.. } = self {
            let games = if *count == 1 { "game" } else { "games" };
            print_to_stderr!("note: --rules {rules} changes the result of {count} {games}");
        }
    }
}

/// Calls `visit` for each selected game, after settling the game's preset and result. An unreadable game is reported
/// and skipped.
pub(crate) fn for_each(
    Selection { sources, rules, filter, only }: Selection,
    mut visit: impl FnMut(Record) -> Result<()>,
) -> Result<Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let is_filtered = filter.is_set();
    let as_flag = |name: &str| format!("--{}", name.replace('_', "-"));
    let mut admits = filter.into_predicate(as_flag).map_err(anyhow::Error::msg)?;
    let mut rejudging = Rejudging::under(rules);
    let mut number = 0;
    let mut left_out = 0;
    // With no filter, a game's number is its place in the input. So if only one game is selected, a fault in any
    // other game does not matter.
    let matters = |number| is_filtered || only.is_none_or(|only| only == number);
    for found in sources.into_iter().flat_map(Source::games) {
        let is_game = found.counts_as_game();
        match found {
            Found::Note(note) if matters(number + 1) => diagnostics.note(note),
            Found::Note(_) => {}
            Found::Bad(place, cause, _) => {
                number += u64::from(is_game && !is_filtered);
                // A fault of the whole source is always reported.
                if !is_game || matters(number) {
                    diagnostics.report(place.describe(&cause));
                }
            }
            Found::Game(_, mut record, _) => {
                let has_changed = rejudging.judge(&mut record);
                let passes = admits(&record);
                number += u64::from(passes);
                left_out += u64::from(!passes);
                if passes && only.is_none_or(|only| only == number) {
                    rejudging.changed_results += u64::from(has_changed);
                    visit(*record)?;
                }
            }
        }
        if only == Some(number) {
            break;
        }
    }
    rejudging.tell_of_changes();
    if number + left_out == 0 {
        diagnostics.exit_result()?;
    }
    let that_fit = if is_filtered { " that pass the filters" } else { "" };
    if let Some(only) = only.filter(|&only| only != number) {
        bail!("there is no game {only}: the input has {number}{that_fit}");
    }
    diagnostics.had_no_input = number == 0;
    if number == 0 && left_out > 0 {
        print_to_stderr!("note: no game passes the filters, of the {left_out} that were read");
    }
    Ok(diagnostics)
}
