"""Cuts the Chinese fonts in fonts/files out of Noto CJK, given the folder of its .ttc files."""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

FILES = Path(__file__).resolve().parents[1] / "fonts" / "files"
PUNCTUATION = [*range(0x20, 0x7F), *range(0x3000, 0x3020), *range(0xFF01, 0xFF5F), 0xFFE5]
PUNCTUATION += map(ord, "·—‘’“”…※")
# Region: its index in the collection, and the codec and code range of its characters.
REGIONS = {"SC": (2, "gb2312", 0xB0A1, 0xF7FE), "TC": (3, "big5", 0xA440, 0xC67E)}
# In everyday use in Hong Kong and Taiwan, though not among Big5's common characters.
EXTRA = {"SC": "", "TC": "裏着綫麪衞啓羣峯恒粧鷄銹碁墻嫺叄"}


def characters(codec: str, first: int, last: int) -> list[int]:
    decoded = (code.to_bytes(2).decode(codec, "ignore") for code in range(first, last + 1))
    return [ord(char) for char in decoded if len(char) == 1 and char >= "\u4e00"]


for family, weight in (("Sans", "Regular"), ("Sans", "Bold"), ("Serif", "Regular")):
    for region, (index, *codes) in REGIONS.items():
        collection = Path(sys.argv[1]) / f"Noto{family}CJK-{weight}.ttc"
        font = TTFont(collection, fontNumber=index, recalcTimestamp=False, recalcBBoxes=False)
        assert font["name"].getDebugName(1).endswith(region)
        subsetter = subset.Subsetter(subset.Options(layout_features=[], name_IDs=["*"]))
        subsetter.populate(unicodes=[*PUNCTUATION, *characters(*codes), *map(ord, EXTRA[region])])
        subsetter.subset(font)
        font.save(FILES / f"Noto{family}{region}-{weight}.otf")
