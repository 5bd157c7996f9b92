//! Progress bars. They draw only when standard error is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use taishi_engine::Progress;
use taishi_engine::notation::score_text;

/// A search's depths are shown only after this time. Before then they change too fast to read.
const LONG_SEARCH: Duration = Duration::from_millis(500);

pub(super) fn bar(length: u64) -> ProgressBar {
    styled(ProgressBar::new(length), "{bar:24} {human_pos}/{human_len} eta {eta} {wide_msg}")
}

/// A bar that shows a percentage, for work whose units mean nothing to the user.
pub(super) fn share(length: u64) -> ProgressBar {
    styled(ProgressBar::new(length), "{bar:24} {percent}% eta {eta} {wide_msg}")
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// Returns a bar if `length` gives the total, and otherwise a plain counter. Finding the total may be slow, so
/// `length` is called only if the bar will be visible.
pub(super) fn counter(length: impl FnOnce() -> Option<u64>) -> ProgressBar {
    let counter = styled(ProgressBar::no_length(), "{human_pos} done, {per_sec} {wide_msg}");
    if counter.is_hidden() {
        return counter;
    }
    match length() {
        Some(total) => bar(total),
        None => counter,
    }
}

/// Shows beside a bar how far a long search or a proof has come.
pub(super) fn follower(bar: ProgressBar) -> impl FnMut(Progress<'_>) {
    move |progress| match progress {
        Progress::Depth(report) if report.time > LONG_SEARCH => {
            if let Some(line) = report.lines.first() {
                bar.set_message(format!(
                    "depth {}: {} {}",
                    line.depth,
                    line.moves[0],
                    score_text(line.score)
                ));
            }
        }
        Progress::Proving(bounds) => {
            let win = bounds.plies.map_or(String::new(), |plies| format!(", and one in {plies}"));
            bar.set_message(format!("no win within {} plies{win}", bounds.searched_plies));
        }
        // A bar limits how often it redraws, so its latest message may not have been drawn yet.
        Progress::Working => bar.tick(),
        _ => {}
    }
}
