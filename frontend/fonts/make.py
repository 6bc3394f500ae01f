"""Makes maths-1.woff2 from STIX Two Math. The README beside this file says how to run it."""

import copy
import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

# Latin, Greek, accents, punctuation, currencies, the blocks of symbols, and the maths alphabets.
CHARACTERS = (
    "20-17F,237,2C6-2DD,300-33F,391-3F6,2000-20BF,20D0-20EF,2100-23FF,25A0-25FF,2605,2660-266F,"
    "2713,2720,27C0-27FF,2900-2AFF,FE00-FE01,1D400-1D7FF"
)


def offer_script_forms(font: TTFont) -> None:
    """Chromium never shapes text as the `math` script, which alone lists the small sizes' forms."""
    table = font["GSUB"].table
    features = [record.FeatureTag for record in table.FeatureList.FeatureRecord]
    for record in table.ScriptList.ScriptRecord:
        language = record.Script.DefaultLangSys
        language.FeatureIndex = sorted({*language.FeatureIndex, features.index("ssty")})


def mend_stretching(font: TTFont) -> None:
    math = font["MATH"].table
    glyphs = math.MathVariants.HorizGlyphCoverage.glyphs
    wide = dict(zip(glyphs, math.MathVariants.HorizGlyphConstruction))

    # Some arrowheads have their connector on the wrong end, so Chromium won't join a shaft to them.
    for construction in wide.values():
        if construction.GlyphAssembly:
            head = construction.GlyphAssembly.PartRecords[-1]
            head.StartConnectorLength = head.StartConnectorLength or head.EndConnectorLength

    # Browsers stretch the plain tilde, but only the combining one has wide forms.
    wide["asciitilde"] = copy.deepcopy(wide["uni0303"])
    wide["asciitilde"].MathGlyphVariantRecord[0].VariantGlyph = "tilde"
    glyphs[:] = sorted(wide, key=font.getGlyphID)
    math.MathVariants.HorizGlyphConstruction = [wide[glyph] for glyph in glyphs]

    # Chromium would float a label a whole line above its arrow.
    math.MathConstants.StretchStackTopShiftUp.Value = 200


font = TTFont(sys.argv[1], recalcTimestamp=False)
offer_script_forms(font)
mend_stretching(font)
features = ["ccmp", "dtls", "flac", "kern", "mark", "ssty"]
options = subset.Options(layout_features=features, name_IDs=["*"], hinting=False, desubroutinize=True)
# Chromium draws this box for a character that no font has. Without it, the character would vanish.
options.notdef_outline = True
subsetter = subset.Subsetter(options)
subsetter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
subsetter.subset(font)
font.flavor = "woff2"
font.save(Path(__file__).with_name("maths-1.woff2"))
