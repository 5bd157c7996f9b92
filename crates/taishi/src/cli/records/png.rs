//! A diagram's SVG as a PNG.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use resvg::usvg::fontdb::{Database, Stretch, Style, Weight};
use resvg::usvg::layout::PositionedGlyph;
use resvg::{tiny_skia, usvg};

/// A font for the coordinates and for captions in Latin letters, so that a machine with no fonts can draw them.
/// `scripts/glyphs.py` makes this subset of a larger font.
const FONT: &[u8] = include_bytes!("latin.ttf");
const FAMILY: &str = "Taishi Latin";
/// The PNG has this many pixels for each of the SVG's, so that it is sharp on a high-resolution screen.
const SCALE: f32 = 2.0;

pub(crate) fn render(svg: &str) -> Result<Vec<u8>> {
    let fonts = Arc::new(fonts(svg.is_ascii()));
    let families: Vec<_> = fonts.faces().map(|face| face.families[0].0.clone()).collect();
    let font = &usvg::FontdbResolver::new(move || fonts);
    let resolvers = usvg::Resolvers { font, ..usvg::Resolvers::default() };
    let parse = |svg: &str| usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers);

    // The font fallback of `resvg` fails on text that mixes scripts, and draws nothing for a coloured emoji. So each
    // letter is first laid out alone, to find a font that can draw it. If the whole diagram then has a missing
    // glyph, it is parsed again with each letter's font named.
    let letters: BTreeSet<char> = svg.chars().filter(|&letter| needs_ink(letter)).collect();
    let mut with_fonts_named = svg.to_owned();
    for letter in letters {
        let alone = parse(&format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg"><text font-family="sans-serif">{letter}</text></svg>"#
        ))?;
        let glyph = glyphs(alone.root()).pop().filter(|glyph| !is_missing(glyph));
        let Some(glyph) = glyph.filter(|_| has_outline(alone.root())) else {
            return Err(undrawable(letter));
        };
        let family = &families[glyph.font.0 as usize];
        if family != FAMILY {
            with_fonts_named = with_fonts_named
                .replace(letter, &format!(r#"<tspan font-family="'{family}'">{letter}</tspan>"#));
        }
    }
    let mut tree = parse(svg)?;
    if glyphs(tree.root()).into_iter().any(is_missing) {
        tree = parse(&with_fonts_named)?;
    }
    if let Some(glyph) = glyphs(tree.root()).into_iter().find(|glyph| is_missing(glyph)) {
        return Err(undrawable(&glyph.text));
    }

    let size = tree.size().to_int_size().scale_by(SCALE);
    let mut picture = size
        .and_then(|size| tiny_skia::Pixmap::new(size.width(), size.height()))
        .context("the picture has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(SCALE, SCALE), &mut picture.as_mut());
    Ok(picture.encode_png()?)
}

/// Loads the built-in font, and also the system's fonts unless the text is ASCII. A missing letter is taken from the
/// first font that has it, so bold, slanted and condensed fonts are left out.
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

/// Whether a letter is outside ASCII and needs a visible glyph. Spaces and zero-width marks need no glyph.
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

fn glyphs(group: &usvg::Group) -> Vec<&PositionedGlyph> {
    let mut found = Vec::new();
    for node in group.children() {
        match node {
            usvg::Node::Group(inner) => found.extend(glyphs(inner)),
            usvg::Node::Text(text) => {
                found.extend(text.layouted().iter().flat_map(|span| &span.positioned_glyphs));
            }
            usvg::Node::Path(_) | usvg::Node::Image(_) => {}
        }
    }
    found
}

/// Glyph 0 is a font's placeholder for a letter that it lacks.
const fn is_missing(glyph: &PositionedGlyph) -> bool {
    glyph.id.0 == 0
}

fn undrawable(letter: impl Display) -> anyhow::Error {
    anyhow!("no font on this machine can draw '{letter}'. Change the caption, or write an SVG")
}
