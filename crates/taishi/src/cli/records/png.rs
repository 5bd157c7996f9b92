//! A diagram's SVG as a PNG.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use resvg::usvg::fontdb::{Database, Stretch, Style, Weight};
use resvg::{tiny_skia, usvg};

/// Enough for the coordinates, and for captions in Latin letters, on a machine with no fonts.
/// `scripts/glyphs.py` cuts it.
const FONT: &[u8] = include_bytes!("latin.ttf");
const FAMILY: &str = "Taishi Latin";
/// Pixels for each of the SVG's, so that it is sharp on a fine screen.
const SCALE: f32 = 2.0;

pub(crate) fn render(svg: &str) -> Result<Vec<u8>> {
    let is_ascii = svg.is_ascii();
    let font = &usvg::FontdbResolver::new(move || fonts(is_ascii));
    let resolvers = usvg::Resolvers { font, ..usvg::Resolvers::default() };
    let parse = |svg: &str| usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers);
    let tree = parse(svg)?;

    // A font of coloured emoji claims a letter and then gives no outline, so each is tried alone.
    let letters: BTreeSet<char> = svg.chars().filter(|&letter| needs_ink(letter)).collect();
    for letter in letters {
        let alone = parse(&format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg"><text font-family="sans-serif">{letter}</text></svg>"#
        ))?;
        if !has_outline(alone.root()) || missing_letter(alone.root()).is_some() {
            bail!(
                "no font on this machine can draw '{letter}'. Change the caption, or write an SVG"
            );
        }
    }
    if let Some(letter) = missing_letter(tree.root()) {
        bail!(
            "no font on this machine can draw '{letter}' beside the rest of its line. \
             Change the caption, or write an SVG"
        );
    }

    let size = tree.size().to_int_size().scale_by(SCALE);
    let mut picture = size
        .and_then(|size| tiny_skia::Pixmap::new(size.width(), size.height()))
        .context("the picture has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(SCALE, SCALE), &mut picture.as_mut());
    Ok(picture.encode_png()?)
}

/// Our own font, and for other letters the machine's. A missing letter is taken from the first
/// font that has it, so the bold, slanted and condensed ones are left out.
fn fonts(is_ascii: bool) -> Database {
    let mut fonts = Database::new();
    fonts.load_font_data(FONT.to_vec());
    fonts.set_sans_serif_family(FAMILY);
    if !is_ascii {
        let mut installed = Database::new();
        installed.load_system_fonts();
        let regular = (Style::Normal, Weight::NORMAL, Stretch::Normal);
        for face in
            installed.faces().filter(|face| (face.style, face.weight, face.stretch) == regular)
        {
            fonts.push_face_info(face.clone());
        }
    }
    fonts
}

/// Whether a letter is beyond ASCII, and is neither a space nor a mark with no width of its own.
fn needs_ink(letter: char) -> bool {
    !letter.is_ascii()
        && !letter.is_whitespace()
        && unicode_width::UnicodeWidthChar::width(letter) > Some(0)
}

fn has_outline(group: &usvg::Group) -> bool {
    group.children().iter().any(|node| match node {
        usvg::Node::Group(inner) => has_outline(inner),
        usvg::Node::Text(text) => has_outline(text.flattened()),
        usvg::Node::Path(_) => true,
        usvg::Node::Image(_) => false,
    })
}

/// Glyph 0 is a font's sign for a letter that it lacks.
fn missing_letter(group: &usvg::Group) -> Option<&str> {
    group.children().iter().find_map(|node| match node {
        usvg::Node::Group(inner) => missing_letter(inner),
        usvg::Node::Text(text) => {
            let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            glyphs.find(|glyph| glyph.id.0 == 0).map(|glyph| &glyph.text[..])
        }
        _ => None,
    })
}
