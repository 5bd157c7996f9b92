//! Tests of the search, through its public interface.

mod agreement;
mod endings;
mod limits;
mod mate_lines;
mod play;
mod skill;
mod support;
