//! A diagram's SVG as a PNG.

use anyhow::{Context, Result, bail};
use resvg::{tiny_skia, usvg};

/// Enough for the coordinates and the usual captions on a machine with no fonts. `scripts/glyphs.py` cuts it.
const FONT: &[u8] = include_bytes!("latin.otf");
const FAMILY: &str = "Taishi Latin";
/// Pixels for each of the SVG's, so that it is sharp on a fine screen.
const SCALE: f32 = 2.0;

pub(crate) fn render(svg: &str) -> Result<Vec<u8>> {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_data(FONT.to_vec());
    if !svg.is_ascii() {
        fonts.load_system_fonts();
    }
    fonts.set_sans_serif_family(FAMILY);
    let font = &usvg::FontdbResolver::new(|| fonts);
    let resolvers = usvg::Resolvers { font, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)?;
    if let Some(letter) = undrawable(tree.root()) {
        bail!("no font on this machine can draw '{letter}'. Change the caption, or write an SVG");
    }
    let size = tree.size().to_int_size().scale_by(SCALE);
    let mut picture = size
        .and_then(|size| tiny_skia::Pixmap::new(size.width(), size.height()))
        .context("the picture has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(SCALE, SCALE), &mut picture.as_mut());
    Ok(picture.encode_png()?)
}

/// Glyph 0 is a font's sign for a letter that it lacks.
fn undrawable(group: &usvg::Group) -> Option<&str> {
    group.children().iter().find_map(|node| match node {
        usvg::Node::Group(inner) => undrawable(inner),
        usvg::Node::Text(text) => {
            let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            glyphs.find(|glyph| glyph.id.0 == 0).map(|glyph| &glyph.text[..])
        }
        _ => None,
    })
}
