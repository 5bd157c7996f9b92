//! Positions as SVG. The kanji are outlines, so no Japanese font is needed.
//!
//! Lengths are in the units of the SVG's `viewBox`, two to a pixel, with y growing downwards.

use std::fmt::Write;

use taishi_core::{Color, Move, Position, Square};

pub use crate::caption::{Caption, CaptionTooLong};
use crate::markup;
pub use crate::pieces::{Style, piece_shapes, piece_svg};

const CELL_WIDTH: usize = 100;
const CELL_HEIGHT: usize = 108;
const BOARD_WIDTH: usize = 9 * CELL_WIDTH;
const BOARD_HEIGHT: usize = 9 * CELL_HEIGHT;
/// The room around the board, which holds the names of the files and the ranks.
const MARGIN: usize = 44;
const WIDTH: usize = BOARD_WIDTH + 2 * MARGIN;

/// The baseline of the files' numbers, above the board.
const FILE_NAME_BASELINE: usize = 32;
/// The middle of the ranks' letters, in the margin to the right of the board.
const RANK_NAME_X: usize = MARGIN + BOARD_WIDTH + MARGIN / 2;
/// How far a letter's baseline lies below its middle.
const HALF_LETTER_HEIGHT: usize = 9;
/// The baseline of the caption's first line.
const CAPTION_BASELINE: usize = BOARD_HEIGHT + 2 * MARGIN - 4;
const CAPTION_LINE_HEIGHT: usize = 34;
const ROOM_BELOW_CAPTION: usize = 20;

/// An arrow's tip stops this far short of the middle of its square.
const ARROW_GAP: f64 = 8.0;
const ARROW_HEAD_LENGTH: f64 = 38.0;

const WOOD: &str = "#e9bf72";
/// The colour of the grid and of all text.
const INK: &str = "#3b2a10";
const LAST_MOVE_GREEN: &str = "#8fbf2f";
const CHECK_RED: &str = "#f00";
const ARROW_GREEN: &str = "#15781b";
const ARROW_BLUE: &str = "#1d4fa8";

/// How to draw a position, and what to show with it.
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    /// What is drawn on the pieces.
    pub style: Style,
    /// A move whose two squares are shaded.
    pub last_move: Option<Move>,
    /// Moves to draw as arrows. The first is green, and the others are blue.
    pub arrows: Vec<Move>,
    /// Whether White is at the bottom.
    pub is_flipped: bool,
    /// The words below the board. Without any, the diagram says whose move it is.
    pub caption: Option<Caption>,
}

impl Diagram {
    /// Draws a position as a whole SVG document, whose title is its SFEN.
    pub fn to_svg(&self, position: &Position) -> String {
        let caption = match &self.caption {
            Some(caption) => caption.clone(),
            None => Caption::wrapping(&format!("{} to move", position.side_to_move())),
        };
        // Each layer is drawn over those before it.
        let mut svg = String::new();
        draw_background(&mut svg, position, &caption);
        self.draw_shaded_squares(&mut svg, position);
        draw_grid(&mut svg);
        self.draw_coordinates(&mut svg);
        self.draw_pieces(&mut svg, position);
        for (index, &mv) in self.arrows.iter().enumerate() {
            self.draw_arrow(&mut svg, mv, if index == 0 { ARROW_GREEN } else { ARROW_BLUE });
        }
        draw_caption(&mut svg, &caption);
        svg + "</svg>\n"
    }

    /// The top left corner of a square's cell.
    fn corner(&self, square: Square) -> (usize, usize) {
        let (column, row) = if self.is_flipped {
            (square.file().index(), square.rank().opposite().index())
        } else {
            (square.file().opposite().index(), square.rank().index())
        };
        crossing(column, row)
    }

    fn centre(&self, square: Square) -> (usize, usize) {
        let (x, y) = self.corner(square);
        (x + CELL_WIDTH / 2, y + CELL_HEIGHT / 2)
    }

    /// Shades the squares of the last move, and that of a royal in check.
    fn draw_shaded_squares(&self, svg: &mut String, position: &Position) {
        if let Some(mv) = self.last_move {
            self.shade(svg, mv.from(), LAST_MOVE_GREEN);
            self.shade(svg, mv.to(), LAST_MOVE_GREEN);
        }
        if let Some(royal) = position.lone_royal(position.side_to_move())
            && position.in_check()
        {
            self.shade(svg, royal, CHECK_RED);
        }
    }

    fn shade(&self, svg: &mut String, square: Square, fill: &str) {
        let (x, y) = self.corner(square);
        let _ = write!(
            svg,
            r#"<rect x="{x}" y="{y}" width="{CELL_WIDTH}" height="{CELL_HEIGHT}" fill="{fill}" opacity=".45"/>"#
        );
    }

    /// Names the files and the ranks. A diagonal of the board has one square of each.
    fn draw_coordinates(&self, svg: &mut String) {
        for square in (0..9).filter_map(|index| Square::new(index, index)) {
            let (x, y) = self.centre(square);
            let name = square.to_string();
            let (file, rank) = name.split_at(1);
            let baseline = y + HALF_LETTER_HEIGHT;
            let _ = write!(svg, r#"<text x="{x}" y="{FILE_NAME_BASELINE}">{file}</text>"#);
            let _ = write!(svg, r#"<text x="{RANK_NAME_X}" y="{baseline}">{rank}</text>"#);
        }
    }

    fn draw_pieces(&self, svg: &mut String, position: &Position) {
        let side_at_top = if self.is_flipped { Color::Black } else { Color::White };
        for (square, piece) in position.placement() {
            let (x, y) = self.corner(square);
            let shapes = piece_shapes(piece, self.style, piece.color == side_at_top);
            let _ = write!(svg, "\n<g transform=\"translate({x} {y})\">{shapes}</g>");
        }
    }

    /// Draws an arrow along the x axis, and then moves and rotates it into place.
    fn draw_arrow(&self, svg: &mut String, mv: Move, color: &str) {
        let (x, y) = self.centre(mv.from());
        let (to_x, to_y) = self.centre(mv.to());
        let (dx, dy) = (to_x as f64 - x as f64, to_y as f64 - y as f64);
        let angle = dy.atan2(dx).to_degrees();
        let tip = dx.hypot(dy) - ARROW_GAP;
        let neck = tip - ARROW_HEAD_LENGTH;
        // The shaft starts 14 from the centre and is 2 × 8 wide. The head is 2 × 23 wide.
        let _ = write!(
            svg,
            r#"<path transform="translate({x} {y}) rotate({angle:.1})" fill="{color}" opacity=".75" d="M14-8H{neck:.0}V-23L{tip:.0} 0 {neck:.0} 23V8H14Z"/>"#
        );
    }
}

/// The point where two lines of the grid cross, counted from the top left corner of the board.
const fn crossing(column: usize, row: usize) -> (usize, usize) {
    (MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT)
}

/// Opens the document, with room for the caption, and fills it with the board's colour.
fn draw_background(svg: &mut String, position: &Position, caption: &Caption) {
    let further_lines = caption.lines().len().saturating_sub(1);
    let height = CAPTION_BASELINE + further_lines * CAPTION_LINE_HEIGHT + ROOM_BELOW_CAPTION;
    let _ = write!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{}" height="{}" role="img" font-family="sans-serif" font-size="26" text-anchor="middle" fill="{INK}">"#,
        WIDTH / 2,
        height / 2,
    );
    let _ = write!(svg, "<title>{position}</title>");
    let _ = write!(svg, r#"<rect width="{WIDTH}" height="{height}" rx="10" fill="{WOOD}"/>"#);
}

/// Draws the lines, and the four dots that mark the promotion zones on a real board.
fn draw_grid(svg: &mut String) {
    for index in 0..=9 {
        let (x, y) = crossing(index, index);
        let is_edge = index == 0 || index == 9;
        let weight = if is_edge { 4 } else { 2 };
        let _ = write!(
            svg,
            r#"<path d="M{x} {MARGIN}v{BOARD_HEIGHT}M{MARGIN} {y}h{BOARD_WIDTH}" stroke="{INK}" stroke-width="{weight}" stroke-linecap="square"/>"#
        );
    }
    for (column, row) in [(3, 3), (3, 6), (6, 3), (6, 6)] {
        let (x, y) = crossing(column, row);
        let _ = write!(svg, r#"<circle cx="{x}" cy="{y}" r="6" fill="{INK}"/>"#);
    }
}

fn draw_caption(svg: &mut String, caption: &Caption) {
    let x = WIDTH / 2;
    for (index, line) in caption.lines().iter().enumerate() {
        let y = CAPTION_BASELINE + index * CAPTION_LINE_HEIGHT;
        let _ = write!(svg, "\n<text x=\"{x}\" y=\"{y}\">{}</text>", markup::escape(line));
    }
}
