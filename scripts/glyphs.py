#!/usr/bin/env python3
"""Cuts the piece outlines, the web page's font and that of PNG diagrams out of the Noto fonts.

Run it after adding Japanese text to the page. It needs `pip install fonttools brotli`.
"""

import argparse
from pathlib import Path

from fontTools import subset
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

ROOT = Path(__file__).resolve().parent.parent
WEB = ROOT / "crates/taishi/web"
KANJI = "歩香桂銀角飛象金と杏圭全馬龍太玉王"
LETTERS = "PLNSBREGK"
# What the server writes in move lists.
NOTATION = "１２３４５６７８９一二三四五六七八九同　成不右左直上引寄"
# The em box runs from 120 units below the baseline to 880 above.
ASCENT = 880
# ASCII, Latin-1, Latin Extended-A, and the dashes and quotation marks.
LATIN = "".join(map(chr, [*range(0x20, 0x7F), *range(0xA0, 0x180), *range(0x2010, 0x2027)]))
FAMILY_NAME = 1


def outline(font: TTFont, letter: str) -> str:
    """An SVG path, centred in a box of 1000 units with y pointing down."""
    glyphs = font.getGlyphSet()
    glyph = glyphs[font.getBestCmap()[ord(letter)]]
    pen = SVGPathPen(glyphs, ntos=lambda number: str(round(number)))
    glyph.draw(TransformPen(pen, (1, 0, 0, -1, (1000 - glyph.width) / 2, ASCENT)))
    return str(pen.getCommands())


def cut(font: TTFont, letters: str) -> TTFont:
    # The sign for a missing letter keeps its outline, or a text of only those would vanish unseen.
    options = subset.Options(layout_features=[], hinting=False, notdef_outline=True)
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=letters)
    subsetter.subset(font)
    return font


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder with Noto's fonts somewhere in it")
    folder = parser.parse_args().fonts

    def load(name: str) -> TTFont:
        return TTFont(next(folder.rglob(f"{name}.tt[cf]")), fontNumber=0, recalcTimestamp=False)

    faces = [(load("NotoSerifCJK-Bold"), KANJI), (load("NotoSansCJK-Bold"), LETTERS)]
    lines = [f"{letter} {outline(font, letter)}\n" for font, text in faces for letter in text]
    (ROOT / "crates/taishi-report/assets/glyphs.txt").write_text("".join(lines), "utf-8")

    with_text = (".js", ".json", ".html")
    pages = [path.read_text("utf-8") for path in WEB.rglob("*") if path.suffix in with_text]
    used = {letter for letter in "".join([*pages, KANJI, NOTATION]) if ord(letter) >= 0x2190}
    font = cut(load("NotoSansCJK-Regular"), "".join(used))
    font.flavor = "woff2"
    font.save(WEB / "styles/japanese.woff2")

    font = cut(load("NotoSans-Regular"), LATIN)
    # Under its own name, it is never taken for the whole font where that is installed.
    for name in font["name"].names:
        if name.nameID == FAMILY_NAME:
            name.string = "Taishi Latin"
    font.save(ROOT / "crates/taishi/src/cli/records/latin.ttf")


if __name__ == "__main__":
    main()
