//! Positions as SVG. The kanji are outlines, so no font is needed.

use std::fmt::Write;

use taishi_core::{Color, Kind, Move, Piece, Position, Role, Square};

pub use crate::caption::{Caption, CaptionTooLong};
use crate::markup;
use taishi_record::kif::kanji;

/// A character and its outline on each line, in a box of 1000 units. `scripts/glyphs.py` makes it.
const GLYPHS: &str = include_str!("../assets/glyphs.txt");

const CELL: (usize, usize) = (100, 108);
const MARGIN: usize = 44;
const LINE_HEIGHT: usize = 34;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Kanji,
    /// A letter, with marks that show how the piece moves.
    Letters,
}

#[derive(Clone, Debug, Default)]
pub struct Diagram {
    pub style: Style,
    pub last_move: Option<Move>,
    /// The first is drawn green, and the others blue.
    pub arrows: Vec<Move>,
    /// Whether White is at the bottom.
    pub is_flipped: bool,
    /// Without one, the diagram says whose move it is.
    pub caption: Option<Caption>,
}

fn glyph(letter: char, centre: (f64, f64), size: f64, fill: &str) -> String {
    let outline =
        GLYPHS.lines().find_map(|line| line.strip_prefix(letter)).unwrap_or_default().trim();
    let (x, y, scale) = (centre.0 - size / 2.0, centre.1 - size / 2.0, size / 1000.0);
    format!(r#"<path transform="translate({x} {y}) scale({scale})" fill="{fill}" d="{outline}"/>"#)
}

/// Dots for steps and strokes for slides, around a letter.
fn move_marks(role: Role, ink: &str) -> String {
    let mut marks = String::new();
    let reach =
        taishi_core::attacks::of(Color::Black, role, Square::S5e, taishi_core::Bitboard::EMPTY);
    for square in
        reach.into_iter().filter(|square| role == Role::Knight || square.distance(Square::S5e) == 1)
    {
        let (right, down) =
            (4.0 - square.file().index() as f64, square.rank().index() as f64 - 4.0);
        let (x, y) = (
            50.0 + right * (26.5 + 3.0 * down),
            60.0 + 28.0 * down.max(-1.15) - if right == 0.0 && down < 0.0 { 8.0 } else { 0.0 },
        );
        let further = Square::new(
            (2 * square.file().index()).wrapping_sub(4),
            (2 * square.rank().index()).wrapping_sub(4),
        );
        let _ = if further.is_some_and(|further| reach.contains(further)) {
            let (dx, dy) = (right * 3.5, down * 3.5);
            write!(
                marks,
                r#"<path d="M{} {}L{} {}" stroke="{ink}" stroke-width="5" stroke-linecap="round"/>"#,
                x - 1.4 * dx,
                y - 1.4 * dy,
                x + dx,
                y + dy
            )
        } else {
            write!(marks, r#"<circle cx="{x}" cy="{y}" r="3.8" fill="{ink}"/>"#)
        };
    }
    marks
}

/// A piece in a cell of 100 × 108 units, pointing up unless it is `turned`.
pub fn piece_shapes(piece: Piece, style: Style, turned: bool) -> String {
    let kind = piece.kind;
    // Letters stay upright for both sides, so there the colour tells them apart too.
    let (wood, inks) = match (style, piece.color) {
        (Style::Letters, Color::Black) => ("#3d2a17", ["#fbeccb", "#ff9484"]),
        _ => ("#fbeccb", ["#1d1408", "#b3141c"]),
    };
    let ink = inks[usize::from(kind.is_promoted())];
    let scale = match kind.unpromoted() {
        Kind::Pawn => 0.86,
        Kind::Lance | Kind::Knight => 0.9,
        Kind::Silver | Kind::Gold => 0.95,
        _ => 1.0,
    };
    let half_turn =
        |centre_y| if turned { format!("rotate(180 50 {centre_y})") } else { String::new() };
    let face = match style {
        Style::Kanji => {
            let letter =
                if kind == Kind::King && piece.color == Color::White { '王' } else { kanji(kind) };
            glyph(letter, (50.0, 61.0), 62.0, ink)
        }
        Style::Letters => {
            let letter = kind.unpromoted().symbol().chars().next().unwrap_or('?');
            format!(
                r#"{}<g transform="{}">{}</g>"#,
                move_marks(kind.role(), ink),
                half_turn(60),
                glyph(letter, (50.0, 58.0), 47.0, ink)
            )
        }
    };
    let shadow = if turned { -2.5 } else { 2.5 };
    let outline = "M50 5 83 16.500 94 102H6L17 16.500Z";
    format!(
        r##"<g transform="{} translate(50 54) scale({scale}) translate(-50 -54)" stroke-linejoin="round"><path d="{outline}" transform="translate({} {shadow})" fill="#4a2f0e" opacity=".4"/><path d="{outline}" fill="{wood}" stroke="#6b4a1e" stroke-width="1.6"/>{face}</g>"##,
        half_turn(54),
        shadow / 2.0,
    )
}

/// One piece as a square image, with White's pointing down.
pub fn piece_svg(piece: Piece, style: Style) -> String {
    let shapes = piece_shapes(piece, style, piece.color == Color::White);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="108" height="108" viewBox="-4 0 108 108">{shapes}</svg>"#
    )
}

impl Diagram {
    /// The top left corner of a square's cell.
    fn corner(&self, square: Square) -> (usize, usize) {
        let (column, row) = if self.is_flipped {
            (square.file().index(), square.rank().opposite().index())
        } else {
            (square.file().opposite().index(), square.rank().index())
        };
        (MARGIN + column * CELL.0, MARGIN + row * CELL.1)
    }

    fn shade(&self, square: Square, fill: &str) -> String {
        let (x, y) = self.corner(square);
        format!(
            r#"<rect x="{x}" y="{y}" width="{}" height="{}" fill="{fill}" opacity=".45"/>"#,
            CELL.0, CELL.1
        )
    }

    fn arrow(&self, mv: Move, color: &str) -> String {
        let [(x, y), (to_x, to_y)] = [mv.from(), mv.to()].map(|square| {
            let (x, y) = self.corner(square);
            ((x + CELL.0 / 2) as f64, (y + CELL.1 / 2) as f64)
        });
        let (length, angle) =
            ((to_x - x).hypot(to_y - y) - 8.0, (to_y - y).atan2(to_x - x).to_degrees());
        let neck = length - 38.0;
        format!(
            r#"<path transform="translate({x} {y}) rotate({angle:.1})" fill="{color}" opacity=".75" d="M14-8H{neck:.0}V-23L{length:.0} 0 {neck:.0} 23V8H14Z"/>"#
        )
    }

    fn grid(&self) -> String {
        let (width, height) = (9 * CELL.0, 9 * CELL.1);
        let mut svg = String::new();
        for index in 0..=9 {
            let (x, y, weight) = (
                MARGIN + index * CELL.0,
                MARGIN + index * CELL.1,
                if index % 9 == 0 { 4 } else { 2 },
            );
            let _ = write!(
                svg,
                r##"<path d="M{x} {MARGIN}v{height}M{MARGIN} {y}h{width}" stroke="#3b2a10" stroke-width="{weight}" stroke-linecap="square"/>"##
            );
        }
        for (column, row) in [(3, 3), (3, 6), (6, 3), (6, 6)] {
            let _ = write!(
                svg,
                r##"<circle cx="{}" cy="{}" r="6" fill="#3b2a10"/>"##,
                MARGIN + column * CELL.0,
                MARGIN + row * CELL.1
            );
        }
        for square in (0..9).filter_map(|index| Square::new(index, index)) {
            let ((x, y), name) = (self.corner(square), square.to_string());
            let _ = write!(svg, r#"<text x="{}" y="32">{}</text>"#, x + CELL.0 / 2, &name[..1]);
            let _ = write!(
                svg,
                r#"<text x="{}" y="{}">{}</text>"#,
                MARGIN + width + 22,
                y + CELL.1 / 2 + 9,
                &name[1..]
            );
        }
        svg
    }

    pub fn to_svg(&self, position: &Position) -> String {
        let mover = position.side_to_move();
        let caption = self.caption.clone();
        let caption = caption.unwrap_or_else(|| Caption::wrapping(&format!("{mover} to move")));
        let width = 9 * CELL.0 + 2 * MARGIN;
        let first_baseline = 9 * CELL.1 + 2 * MARGIN - 4;
        let height = first_baseline + caption.lines().len().saturating_sub(1) * LINE_HEIGHT + 20;
        let mut svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{}" height="{}" role="img" font-family="sans-serif" font-size="26" text-anchor="middle" fill="#3b2a10"><title>{position}</title><rect width="{width}" height="{height}" rx="10" fill="#e9bf72"/>"##,
            width / 2,
            height / 2,
        );
        svg.extend(
            self.last_move
                .iter()
                .flat_map(|mv| [mv.from(), mv.to()])
                .map(|square| self.shade(square, "#8fbf2f")),
        );
        svg.extend(
            position
                .lone_royal(mover)
                .filter(|_| position.in_check())
                .map(|square| self.shade(square, "#f00")),
        );
        svg += &self.grid();
        for (square, piece) in position.placement() {
            let (x, y) = self.corner(square);
            let shapes =
                piece_shapes(piece, self.style, (piece.color == Color::White) != self.is_flipped);
            let _ = write!(svg, "\n<g transform=\"translate({x} {y})\">{shapes}</g>");
        }
        svg.extend(
            self.arrows
                .iter()
                .enumerate()
                .map(|(index, &mv)| self.arrow(mv, if index == 0 { "#15781b" } else { "#1d4fa8" })),
        );
        for (index, line) in caption.lines().iter().enumerate() {
            let (x, y) = (width / 2, first_baseline + index * LINE_HEIGHT);
            let _ = write!(svg, "\n<text x=\"{x}\" y=\"{y}\">{}</text>", markup::escape(line));
        }
        svg + "</svg>\n"
    }
}
