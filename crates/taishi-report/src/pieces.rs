//! Drawing one piece as SVG. Its letter is an outline, so no font is needed.
//!
//! A piece is drawn in a cell that is 100 units wide and 108 high, with y growing downwards.

use taishi_core::{Bitboard, Color, Kind, Piece, Role, Square, attacks};
use taishi_record::kif::kanji;

/// A character and its outline on each line. `scripts/glyphs.py` makes the file.
const GLYPHS: &str = include_str!("../assets/glyphs.txt");
/// The side of the square box in which each of those outlines is drawn.
const GLYPH_BOX: f64 = 1000.0;

/// The five-sided shape of a shogi piece that points up.
const OUTLINE: &str = "M50 5 83 16.500 94 102H6L17 16.500Z";
/// The middle of the cell from left to right.
const CENTRE_X: f64 = 50.0;
/// The middle of the cell from top to bottom, about which a piece is turned.
const CELL_CENTRE_Y: f64 = 54.0;
/// The middle of a piece's face, which lies lower because the piece narrows towards its point.
const FACE_CENTRE_Y: f64 = 60.0;

/// What is drawn on the face of a piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// The piece's Japanese character, as on a real set.
    #[default]
    Kanji,
    /// A letter, with marks that show how the piece moves.
    Letters,
}

/// The colours of a piece.
struct Paint {
    wood: &'static str,
    ink: &'static str,
    promoted_ink: &'static str,
}

const LIGHT: Paint = Paint { wood: "#fbeccb", ink: "#1d1408", promoted_ink: "#b3141c" };
const DARK: Paint = Paint { wood: "#3d2a17", ink: "#fbeccb", promoted_ink: "#ff9484" };

/// One piece as a square image, with White's pointing down.
pub fn piece_svg(piece: Piece, style: Style) -> String {
    let shapes = piece_shapes(piece, style, piece.color == Color::White);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="108" height="108" viewBox="-4 0 108 108">{shapes}</svg>"#
    )
}

/// The SVG elements of a piece in a cell of 100 × 108 units. It points up unless it is `turned`.
pub fn piece_shapes(piece: Piece, style: Style, turned: bool) -> String {
    // Letters stay upright for both sides, so with them the colour tells the sides apart too.
    let paint = if style == Style::Letters && piece.color == Color::Black { DARK } else { LIGHT };
    let ink = if piece.kind.is_promoted() { paint.promoted_ink } else { paint.ink };
    let face = match style {
        Style::Kanji => kanji_face(piece, ink),
        Style::Letters => letter_face(piece.kind, ink, turned),
    };
    // The shadow falls down and to the right on the page, so on a turned piece it is reversed.
    let shadow_y = if turned { -2.5 } else { 2.5 };
    let shadow_x = shadow_y / 2.0;
    let shadow = format!(
        r##"<path d="{OUTLINE}" transform="translate({shadow_x} {shadow_y})" fill="#4a2f0e" opacity=".4"/>"##
    );
    let wood = paint.wood;
    let body =
        format!(r##"<path d="{OUTLINE}" fill="{wood}" stroke="#6b4a1e" stroke-width="1.6"/>"##);
    let turn = half_turn(turned, CELL_CENTRE_Y);
    let scale = relative_size(piece.kind);
    format!(
        r#"<g transform="{turn} translate(50 54) scale({scale}) translate(-50 -54)" stroke-linejoin="round">{shadow}{body}{face}</g>"#
    )
}

/// As in a real set, the weaker pieces are smaller.
fn relative_size(kind: Kind) -> f64 {
    match kind.unpromoted() {
        Kind::Pawn => 0.86,
        Kind::Lance | Kind::Knight => 0.9,
        Kind::Silver | Kind::Gold => 0.95,
        _ => 1.0,
    }
}

/// The transform that turns a shape upside down, or no transform if it is not `turned`.
fn half_turn(turned: bool, centre_y: f64) -> String {
    if turned { format!("rotate(180 {CENTRE_X} {centre_y})") } else { String::new() }
}

fn kanji_face(piece: Piece, ink: &str) -> String {
    // By custom the two kings have different characters.
    let is_white_king = piece.kind == Kind::King && piece.color == Color::White;
    let character = if is_white_king { '王' } else { kanji(piece.kind) };
    Glyph { character, centre_y: 61.0, size: 62.0 }.draw(ink)
}

/// The marks turn with the piece. The letter is turned once more, so that it stays upright.
fn letter_face(kind: Kind, ink: &str, turned: bool) -> String {
    let character = kind.unpromoted().symbol().chars().next().unwrap_or('?');
    let letter = Glyph { character, centre_y: 58.0, size: 47.0 }.draw(ink);
    let marks = move_marks(kind.role(), ink);
    format!(r#"{marks}<g transform="{}">{letter}</g>"#, half_turn(turned, FACE_CENTRE_Y))
}

/// A character on the middle line of a piece.
struct Glyph {
    character: char,
    centre_y: f64,
    size: f64,
}

impl Glyph {
    fn draw(&self, ink: &str) -> String {
        let outline = GLYPHS.lines().find_map(|line| line.strip_prefix(self.character));
        let outline = outline.unwrap_or_default().trim();
        let left = CENTRE_X - self.size / 2.0;
        let top = self.centre_y - self.size / 2.0;
        let scale = self.size / GLYPH_BOX;
        format!(
            r#"<path transform="translate({left} {top}) scale({scale})" fill="{ink}" d="{outline}"/>"#
        )
    }
}

/// The marks around a letter: a dot for each step, and a stroke for each direction of sliding.
///
/// They come from the moves that a piece of Black's has from the centre of an empty board.
fn move_marks(role: Role, ink: &str) -> String {
    const CENTRE: Square = Square::S5e;
    let reach = attacks::of(Color::Black, role, CENTRE, Bitboard::EMPTY);
    let mut marks = String::new();
    for square in reach {
        if role != Role::Knight && square.distance(CENTRE) != 1 {
            continue;
        }
        // Files count from the right, and ranks from the top.
        let right = CENTRE.file().index() as f64 - square.file().index() as f64;
        let down = square.rank().index() as f64 - CENTRE.rank().index() as f64;
        let twice_as_far = Square::new(
            (2 * square.file().index()).wrapping_sub(CENTRE.file().index()),
            (2 * square.rank().index()).wrapping_sub(CENTRE.rank().index()),
        );
        let slides = twice_as_far.is_some_and(|further| reach.contains(further));
        marks += &if slides { stroke(right, down, ink) } else { dot(right, down, ink) };
    }
    marks
}

/// Where the mark goes for a move of so many squares to the right and down. The marks follow the
/// piece's edge, which is wider at its base.
fn mark_centre(right: f64, down: f64) -> (f64, f64) {
    let x = CENTRE_X + right * (26.5 + 3.0 * down);
    // A knight's marks are two squares up, and are held back so that they stay on the piece.
    let y = FACE_CENTRE_Y + 28.0 * down.max(-1.15);
    // The mark for straight ahead moves up into the piece's point.
    let is_straight_ahead = right == 0.0 && down < 0.0;
    (x, if is_straight_ahead { y - 8.0 } else { y })
}

fn dot(right: f64, down: f64, ink: &str) -> String {
    let (x, y) = mark_centre(right, down);
    format!(r#"<circle cx="{x}" cy="{y}" r="3.8" fill="{ink}"/>"#)
}

/// A stroke in the direction of a slide. It reaches further in than out, to keep clear of the edge.
fn stroke(right: f64, down: f64, ink: &str) -> String {
    let (x, y) = mark_centre(right, down);
    let (dx, dy) = (right * 3.5, down * 3.5);
    let inner_end = format!("{} {}", x - 1.4 * dx, y - 1.4 * dy);
    let outer_end = format!("{} {}", x + dx, y + dy);
    format!(
        r#"<path d="M{inner_end}L{outer_end}" stroke="{ink}" stroke-width="5" stroke-linecap="round"/>"#
    )
}
