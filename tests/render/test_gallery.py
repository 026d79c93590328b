import re
from pathlib import Path

from tashif.degrade_img.effects import EFFECTS
from tashif.degrade_img.scenes import SCENES
from tashif.kinds import KINDS
from tashif.textops.operators import BUILT_IN

DOCS = Path(__file__).resolve().parents[2] / "docs/reference"


def test_the_gallery_shows_every_kind_operator_effect_and_scene():
    page = (DOCS / "gallery.md").read_text("utf-8")
    shown = set(re.findall(r"\]\(gallery/(.+?)\)", page))
    # An edit that nobody would type on these papers is shown in a transcript alone.
    in_text = re.findall(r"^\| `(\w+)` .*→.*\| Not drawn on these pages \|$", page, re.MULTILINE)
    operators = set(BUILT_IN) - set(in_text)
    registries = {"kind": KINDS, "operator": operators, "effect": EFFECTS, "scene": SCENES}
    expected = {f"{kind}-{name}.webp" for kind, names in registries.items() for name in names}
    assert shown == expected, "run `make gallery`"
    assert shown == {path.name for path in (DOCS / "gallery").glob("*.webp")}
