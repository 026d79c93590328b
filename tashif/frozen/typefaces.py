"""The typefaces that a document's seed chooses."""

import random

from tashif.documents.seeds import derive_seed
from tashif.fonts.families import Family, Genre, Script, families_for
from tashif.fonts.library import register_font
from tashif.frozen.look import Look
from tashif.frozen.model import Document
from tashif.render.assets import Asset
from tashif.render.style import Colour, Typefaces

_PENS: tuple[Colour, ...] = ((18, 42, 140), (24, 34, 104), (12, 52, 150), (26, 26, 34))


def choose_typefaces(document: Document, look: Look, genre: Genre | None = None) -> Typefaces:
    """The user's fonts where given, otherwise families of one genre chosen by the seed."""
    rng = random.Random(derive_seed(document.seed, "typefaces"))
    seeded: Genre = "serif" if rng.random() < 0.35 else "sans"

    def stocked(script: Script, wanted: Genre) -> list[Family]:
        built_in = {family.name: family for family in families_for(script, wanted)}
        return [built_in[name] for name in look.stock.families if name in built_in]

    def choose(script: Script, given: Asset | None) -> Family:
        options = stocked(script, genre or seeded) or stocked(script, "sans")
        chosen = options[int(rng.random() * len(options))]
        return register_font(given.name, given.data, script) if given else chosen

    latin, arabic = choose("latin", look.latin_font), choose("arabic", look.arabic_font)
    region: Script = "chi_tra" if "chi_tra" in document.languages else "chi_sim"
    return Typefaces(latin, arabic, choose(region, look.cjk_font), rng.choice(_PENS))
