//! A fixed set of searches. Their total node count is a signature of how a version searches.

use crate::{Engine, Error, Knowledge, Limits, Options, Report, Watch};

const POSITIONS: &str = include_str!("bench-positions.txt");
const HASH_MEGABYTES: usize = 16;

/// The default depth of each search.
pub const USUAL_DEPTH: u32 = 16;

/// Searches each position in turn, and yields its SFEN with the report. On one thread, the node counts are the same
/// on every machine.
pub fn searches(
    depth: u32,
    threads: usize,
    knowledge: Knowledge,
) -> Result<impl Iterator<Item = (&'static str, Report)>, Error> {
    let options = Options { hash_megabytes: HASH_MEGABYTES, threads, ..Options::default() };
    let mut engine = Engine::new(options, knowledge)?;
    Ok(POSITIONS.lines().map(move |sfen| {
        #[expect(clippy::missing_panics_doc, reason = "the positions are our own")]
        let game = sfen.parse().expect("each line is an SFEN");
        (sfen, engine.analyse(&game, &Limits::depth(depth), Watch::default()).report)
    }))
}
