//! The search, through its public interface.

mod endings;
mod limits;
mod mate_lines;
mod play;
