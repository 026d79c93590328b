import re
from pathlib import Path

from tashif.degrade_img.effects import EFFECTS
from tashif.degrade_img.scenes import SCENES
from tashif.textops.operators import BUILT_IN

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_the_gallery_shows_every_operator_effect_and_scene():
    shown = set(re.findall(r"\]\(gallery/(.+?)\)", (DOCS / "gallery.md").read_text("utf-8")))
    registries = {"operator": BUILT_IN, "effect": EFFECTS, "scene": SCENES}
    expected = {f"{kind}-{name}.webp" for kind, names in registries.items() for name in names}
    assert shown == expected, "run `make gallery`"
    assert shown == {path.name for path in (DOCS / "gallery").glob("*.webp")}
