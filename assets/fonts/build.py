"""Rebuilds the bundled fonts: python build.py [FOLDER]

Needs fonttools and shapely. FOLDER (by default /usr/share/fonts) is searched for the files of
Debian's fonts-inter and fonts-noto-cjk. The icons are drawn here, on a 24-unit grid with y down.
"""

import math
import sys
from pathlib import Path

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from shapely import LineString, Point, Polygon, affinity, box, unary_union
from shapely.geometry.polygon import orient

HERE = Path(__file__).parent
SOURCES = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/fonts")
LATIN = "20-7E,A0-17F,391-3C9,2009,2013-2014,2018-201D,2020-2022,2026,2032-2033,2039-203A,20AC,2190-2193,2212,221E,2248,2260,2264-2265,25B2,25B6,25BC,25C0,26A0,2713,2717"
KANA_AND_SIGNS = "203B-203C,2015,2160-2169,21D2,21D4,2200,2234,2500,2573,25A0-25A1,25B3,25BD,25C6-25C7,25CB,25CE-25CF,25EF,2605-2606,2660-266F,3000-3003,3005,3008-3011,301C,3041-3096,309B-309E,30A0-30FF,FF01-FF9F"


def cut(source, target, unicodes):
    font = TTFont(next(SOURCES.rglob(source)), fontNumber=0, recalcTimestamp=False)
    if source.startswith("Inter"):
        # egui cannot turn features on, so the tabular figures become the default ones.
        tabular = {}
        for record in font["GSUB"].table.FeatureList.FeatureRecord:
            for index in record.Feature.LookupListIndex if record.FeatureTag == "tnum" else []:
                for table in font["GSUB"].table.LookupList.Lookup[index].SubTable:
                    tabular |= getattr(table, "ExtSubTable", table).mapping
        for table in font["cmap"].tables:
            for code in map(ord, "0123456789+−"):
                if code in table.cmap:
                    table.cmap[code] = tabular.get(table.cmap[code], table.cmap[code])
    cutter = subset.Subsetter(subset.Options(layout_features=["kern"], hinting=False, name_IDs=[0, 1, 2, 13, 14]))
    cutter.populate(unicodes=subset.parse_unicodes(unicodes))
    cutter.subset(font)
    font.save(HERE / target)


def line(*xy, width=2.4):
    return LineString(list(zip(xy[::2], xy[1::2]))).buffer(width / 2, 4)


def solid(*xy):
    return Polygon(list(zip(xy[::2], xy[1::2]))).buffer(1, 4)


def dot(x, y, radius):
    return Point(x, y).buffer(radius, 8)


def ring(x, y, radius):
    return dot(x, y, radius + 1.1) - dot(x, y, radius - 1.1)


def arc(x, y, radius, start, end):
    angles = [math.radians(start + (end - start) * step / 16) for step in range(17)]
    return line(*[c for a in angles for c in (x + radius * math.cos(a), y + radius * math.sin(a))])


def frame(left, top, right, bottom):
    return line(left, top, right, top, right, bottom, left, bottom, left, top, width=2.2)


def mirrored(parts):
    return [affinity.scale(part, -1, 1, origin=(12, 12)) for part in parts]


PLAY = [solid(7, 5, 19, 12, 7, 19)]
STEP = [line(5, 6, 5, 18, width=3), solid(11, 6, 20, 12, 11, 18)]
SKIP = [solid(5, 6, 14, 12, 5, 18), line(19, 6, 19, 18, width=3)]
UNDO = [line(9, 4, 4, 9, 9, 14), line(4, 9, 14, 9), arc(14, 14.5, 5.5, -90, 90), line(14, 20, 9, 20)]
SPEAKER = solid(3, 10, 6.5, 10, 11, 5.5, 11, 18.5, 6.5, 14, 3, 14)
TRAY = line(4, 15, 4, 20, 20, 20, 20, 15)
# In the order of their code points, from U+E000: src/viewer/widgets/icon.rs names them.
ICONS = {
    "play": PLAY,
    "pause": [solid(7, 5, 9, 5, 9, 19, 7, 19), solid(15, 5, 17, 5, 17, 19, 15, 19)],
    "reverse": mirrored(PLAY),
    "step_on": STEP,
    "step_back": mirrored(STEP),
    "skip_on": SKIP,
    "skip_back": mirrored(SKIP),
    "loop": [line(4, 12, 4, 7, 19, 7), line(17, 3.5, 20.5, 7, 17, 10.5), line(20, 13, 20, 17, 5, 17), line(7, 13.5, 3.5, 17, 7, 20.5)],
    "camera": [solid(3, 8, 7, 8, 9, 5, 15, 5, 17, 8, 21, 8, 21, 19, 3, 19) - ring(12, 13, 3.6)],
    "video": [solid(3, 7, 14, 7, 14, 17, 3, 17), solid(17.5, 11, 21, 8, 21, 16, 17.5, 13)],
    "layers": [solid(12, 4, 20, 9, 12, 13.5, 4, 9), line(3.5, 15, 12, 20, 20.5, 15)],
    "panels": [frame(3, 5, 21, 19), box(14, 5, 21, 19)],
    "keys": [frame(2, 6, 22, 18), line(8, 14.3, 16, 14.3, width=1.8), *[dot(x, 10.3, 1.2) for x in (6.5, 10.2, 13.8, 17.5)]],
    "close": [line(6, 6, 18, 18), line(18, 6, 6, 18)],
    "add": [line(12, 5, 12, 19), line(5, 12, 19, 12)],
    "bolt": [solid(13.5, 3, 6, 13, 11.5, 13, 10.5, 21, 18, 11, 12.5, 11)],
    "flag": [line(5, 3, 5, 21), solid(6, 4.5, 19, 4.5, 16, 8.5, 19, 12.5, 6, 12.5)],
    "lock": [solid(6, 12, 18, 12, 18, 20, 6, 20) - dot(12, 16, 1.8), arc(12, 8, 4, 180, 360), line(8, 8, 8, 11), line(16, 8, 16, 11)],
    "undo": UNDO,
    "redo": mirrored(UNDO),
    "open": [line(3, 5, 9, 5, 11, 8, 21, 8, 21, 19, 3, 19, 3, 5)],
    "save": [TRAY, line(12, 3, 12, 14), line(7.5, 10, 12, 14.5, 16.5, 10)],
    "copy": [frame(9, 9, 20, 20), line(4, 15, 4, 4, 15, 4)],
    "bin": [line(4, 7, 20, 7), line(9, 3.5, 15, 3.5), line(6, 7, 7, 20, 17, 20, 18, 7)],
    "search": [ring(10.5, 10.5, 6), line(15.5, 15.5, 20, 20)],
    "dice": [solid(5, 5, 19, 5, 19, 19, 5, 19) - unary_union([dot(c, c, 1.7) for c in (8, 12, 16)])],
    "fit": [affinity.rotate(line(4, 9, 4, 4, 9, 4), turn, origin=(12, 12)) for turn in (0, 90, 180, 270)],
    "chart": [line(6, 13, 6, 19, width=4), line(12, 5, 12, 19, width=4), line(18, 10, 18, 19, width=4)],
    "sound": [SPEAKER, arc(12.5, 12, 4.5, -45, 45), arc(12.5, 12, 9, -48, 48)],
    "muted": [SPEAKER, line(16, 9, 22, 15, width=2.2), line(22, 9, 16, 15, width=2.2)],
    "cut": [ring(6.5, 17.5, 2.8), ring(17.5, 17.5, 2.8), line(8.5, 15, 17.5, 3.5), line(15.5, 15, 6.5, 3.5)],
}


def draw_icons():
    glyphs = {".notdef": TTGlyphPen(None).glyph()}
    for name, parts in ICONS.items():
        # Centred on Inter's capitals.
        shape, pen = affinity.affine_transform(unary_union(parts), [46, 0, 0, -46, 0, 364 + 12 * 46]), TTGlyphPen(None)
        for polygon in (orient(part, -1) for part in getattr(shape, "geoms", [shape])):
            for contour in [polygon.exterior, *polygon.interiors]:
                first, *rest = [(round(x), round(y)) for x, y in contour.coords[:-1]]
                pen.moveTo(first)
                for point in rest:
                    pen.lineTo(point)
                pen.closePath()
        glyphs[name] = pen.glyph()
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({0xE000 + index: name for index, name in enumerate(ICONS)})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics({name: (24 * 46, getattr(glyph, "xMin", 0)) for name, glyph in glyphs.items()})
    font.setupHorizontalHeader(ascent=969, descent=-241)
    font.setupNameTable({"familyName": "Furlong Icons", "styleName": "Regular"})
    font.setupOS2(sTypoAscender=969, sTypoDescender=-241)
    font.setupPost()
    font.save(HERE / "icons.ttf")


cut("Inter-Medium.otf", "text.otf", LATIN)
cut("Inter-Bold.otf", "bold.otf", LATIN)
cut("Inter-ExtraBoldItalic.otf", "display.otf", LATIN)
cut("NotoSansCJK-Regular.ttc", "kana.otf", KANA_AND_SIGNS)
draw_icons()
