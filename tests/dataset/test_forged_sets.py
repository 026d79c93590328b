"""What `verify` makes of a changed set, when its manifest names other versions."""

import io
import json
from pathlib import Path

import pytest
from PIL import Image

import tashif
from tashif.cli.main import main
from tashif.dataset.polygons import bounds

FIXTURES = Path(__file__).parents[1] / "api/fixtures/v1"


@pytest.fixture
def stored(stored_set):
    stored = stored_set
    stored.manifest["generator"]["versions"]["numpy"] = "0.1"
    stored.save()
    return stored


def verdict(stored, **options):
    return tashif.verify_set(stored.root, jobs=0, progress=False, **options)


def repaint(stored, box=None):
    image, file = Image.open(io.BytesIO(stored.read("image"))), io.BytesIO()
    if box:
        image.paste("white", tuple(map(round, box)))
    image.save(file, "PNG")
    stored.forge("image", file.getvalue())


def test_other_bytes_that_hold_the_label_fail_only_when_strict(stored):
    repaint(stored)
    lenient, strict = verdict(stored), verdict(stored, strict=True)
    assert lenient.holds
    assert "another image" in lenient.unconfirmed[0]
    assert "another image" in strict.faults[0]


def test_a_swapped_image_and_label_fail(stored):
    stored.forge("image", (FIXTURES / "set/images/DN-1-r0-clean.png").read_bytes())
    stored.forge("ground_truth", b"Another page")
    assert any(fault.endswith("another truth") for fault in verdict(stored).faults)


def test_an_erased_value_fails(stored):
    fields = json.loads(stored.read("annotation"))["fields"]
    repaint(stored, bounds(next(f["polygon"] for f in fields if f["role"] == "price")))
    found = verdict(stored)
    if "words" in "".join(found.unconfirmed):
        pytest.skip("this machine draws the stored page's words elsewhere")
    assert not found.holds


def test_a_removed_source_fails(stored):
    del stored.manifest["files"]["sources/DN-1.json"]
    (stored.root / "sources/DN-1.json").unlink()
    stored.save()
    for quick in (False, True):
        assert "its source is not in the manifest" in verdict(stored, quick=quick).faults[0]


def test_a_sample_that_passes_for_included_fails_when_strict(stored, capsys):
    del stored.manifest["files"]["sources/DN-1.json"]
    stored.manifest["generator"]["settings"]["included 1"] = "0"
    stored.save()
    assert main(["verify", str(stored.root)]) == 0
    assert main(["verify", str(stored.root), "--strict"]) == 1
    assert "1 image without a source" in capsys.readouterr().out
    assert main(["verify", str(stored.root), "--strict", "--quick"]) == 2
