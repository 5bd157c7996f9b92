//! `taishi xboard-theme`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use taishi_core::{Color, Kind, Piece};
use taishi_output::{Inputs, Sink};
use taishi_report::diagram::piece_svg;

use crate::cli::arguments::PieceStyle;
use crate::io::terminal::say;

/// XBoard's image name for each kind of piece, in the order of `Kind::ALL`. Each name is that of the XBoard piece
/// type to which Taishi's piece table assigns the kind.
const NAMES: [&str; 16] = [
    "Pawn",
    "Lance",
    "Knight",
    "Advisor",
    "Bishop",
    "Rook",
    "Elephant",
    "Gold",
    "GoldPawn",
    "GoldLance",
    "GoldKnight",
    "GoldSilver",
    "CrownedBishop",
    "CrownedRook",
    "Flag",
    "King",
];

/// Write piece images for XBoard, whose own kanji theme lacks the elephant and the prince
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder to write the images to
    folder: PathBuf,
    #[command(flatten)]
    pieces: PieceStyle,
}

pub(crate) fn run(Arguments { folder, pieces }: &Arguments) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    // XBoard calls the first mover White.
    for (color, side) in [(Color::Black, "White"), (Color::White, "Black")] {
        for (kind, name) in Kind::ALL.into_iter().zip(NAMES) {
            let mut file =
                Sink::new(Some(&folder.join(format!("{side}{name}.svg"))), &Inputs::default())?;
            file.write(piece_svg(Piece { color, kind }, pieces.style()))?;
            file.finish(None)?;
        }
    }
    say!(
        "Start XBoard with: -pieceImageDirectory {} -trueColors true -flipBlack true",
        folder.display()
    );
    Ok(())
}
