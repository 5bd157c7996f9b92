//! `taishi diagram`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use taishi_core::Move;
use taishi_output::Sink;
use taishi_record::{Filter, extension};
use taishi_report::diagram::{Caption, Diagram};

use crate::cli::arguments::{Common, PieceStyle};
use crate::io::games::{self, Selection};
use crate::io::sources;

/// Draw a position as SVG, or as PNG if --out ends in .png
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A position, or a file with a position or a game [default: standard input]
    input: Option<PathBuf>,
    /// Draw the position after this many of the game's moves [default: after all]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Which game or position of the file to draw
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    game: u64,
    /// Shade this move [default: the game's last]
    #[arg(long, value_name = "MOVE")]
    last_move: Option<Move>,
    /// Draw an arrow, as in 7g7f. Repeat it for more
    #[arg(long, value_name = "MOVE", value_delimiter = ',')]
    arrow: Vec<Move>,
    #[command(flatten)]
    pieces: PieceStyle,
    /// Put White at the bottom
    #[arg(long)]
    flip: bool,
    /// The words below the board [default: whose move it is, or the result]
    #[arg(long, value_name = "TEXT")]
    caption: Option<String>,
    #[command(flatten)]
    common: Common,
}

/// Whether to write a PNG, and not an SVG. A file name with the extension of any other image format is an error.
fn is_png(name: &Path) -> Result<bool> {
    let ending = extension(name);
    let kind = mime_guess::from_ext(&ending).first_raw().unwrap_or_default();
    let is_a_picture =
        kind.starts_with("image/") || kind.ends_with("/pdf") || kind.ends_with("/postscript");
    ensure!(
        !is_a_picture || ending == "svg" || ending == "png",
        "a diagram cannot be written as .{ending}: end --out in .svg or .png"
    );
    Ok(ending == "png")
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Common { out, rules } = &arguments.common;
    let is_png = out.as_deref().map_or(Ok(false), is_png)?;
    let caption: Option<Caption> = arguments.caption.as_deref().map(str::parse).transpose()?;
    let sources = sources::expand(arguments.input.as_slice())?;
    let mut sink = Sink::new(out.as_deref(), &sources::inputs(&sources))?;
    let selection =
        Selection { sources, rules: *rules, filter: Filter::default(), only: Some(arguments.game) };
    let diagnostics = games::for_each(selection, |record| {
        let game =
            crate::io::answers::game_until(&record, arguments.ply.unwrap_or(record.plies.len()))?;
        let diagram = Diagram {
            style: arguments.pieces.style(),
            last_move: arguments.last_move.or(game.moves().last().copied()),
            arrows: arguments.arrow.clone(),
            is_flipped: arguments.flip,
            caption: caption.clone().or(game.outcome().map(Caption::from)),
        };
        let svg = diagram.to_svg(game.position());
        let bytes = if is_png { crate::cli::records::png::render(&svg)? } else { svg.into_bytes() };
        Ok(sink.write(bytes)?)
    })?;
    diagnostics.exit_result()?;
    Ok(sink.finish(diagnostics.shortfall())?)
}
