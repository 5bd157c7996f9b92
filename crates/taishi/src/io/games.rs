//! The games in the user's files, whatever their format.

use anyhow::{Result, ensure};
use taishi_core::Rules;
use taishi_record::{Reader, Record};

use super::entries::Entries;
use super::filter::Filter;
use super::problems::Problems;
use super::source::Source;
use super::terminal::warn_user;

/// Which games a command wants, and under which preset if not their own.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) rules: Option<Rules>,
    pub(crate) filter: &'a Filter,
    /// The number of one game, among those that pass the filter.
    pub(crate) only: Option<u64>,
}

impl Wanted<'_> {
    pub(crate) fn is_every_game(&self) -> bool {
        self.only.is_none() && !self.filter.is_set()
    }
}

/// Visits the games that are wanted, each with its preset and result settled. Bad ones are reported
/// and passed over.
pub(crate) fn for_each(
    sources: &[Source],
    Wanted { rules, filter, only }: Wanted<'_>,
    problems: &mut Problems,
    mut visit: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    filter.check()?;
    let (mut number, mut left_out, mut admits) = (0, 0, filter.sieve());
    // With no filter a game's number is its place in the input, and the others may be bad.
    let matters = |number| filter.is_set() || only.is_none_or(|only| only == number);
    for source in sources {
        let mut entries = Entries::new(source, Reader::new);
        loop {
            let (entry, notes) = (entries.next(), entries.take_notes());
            if matters(number + u64::from(entry.is_some())) {
                for note in notes {
                    problems.note(note);
                }
            }
            match entry {
                None => break,
                Some((place, Err(cause))) => {
                    number += u64::from(place.line > 0 && !filter.is_set());
                    if place.line == 0 || matters(number) {
                        problems.report(place.describe(&cause));
                    }
                }
                Some((_, Ok(mut record))) => {
                    record.conclude(rules);
                    let passes = admits(&record);
                    (number, left_out) =
                        (number + u64::from(passes), left_out + u64::from(!passes));
                    if passes && only.is_none_or(|only| only == number) {
                        visit(record)?;
                    }
                }
            }
            if only == Some(number) {
                return Ok(());
            }
        }
    }
    if number + left_out == 0 {
        problems.verdict()?;
    }
    let that_fit = if filter.is_set() { " that pass the filters" } else { "" };
    ensure!(
        only.is_none(),
        "there is no game {}: the input has {number}{that_fit}",
        only.unwrap_or(0)
    );
    if number == 0 && left_out > 0 {
        warn_user!("note: no game passes the filters, of the {left_out} that were read");
    }
    Ok(())
}
