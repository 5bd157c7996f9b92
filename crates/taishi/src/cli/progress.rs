//! Progress bars. They draw only when standard error is a terminal.

use indicatif::{ProgressBar, ProgressStyle};

pub(super) fn bar(length: u64) -> ProgressBar {
    styled(ProgressBar::new(length), "{bar:24} {human_pos}/{human_len} eta {eta} {wide_msg}")
}

/// For work whose units mean nothing to the user.
pub(super) fn share(length: u64) -> ProgressBar {
    styled(ProgressBar::new(length), "{bar:24} {percent}% eta {eta} {wide_msg}")
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// A bar if the `length` can be found, which is tried only when it will be seen; or else a count.
pub(super) fn counter(length: impl FnOnce() -> Option<u64>) -> ProgressBar {
    let counter = styled(ProgressBar::no_length(), "{human_pos} done, {per_sec}");
    (!counter.is_hidden()).then(length).flatten().map_or(counter, bar)
}
