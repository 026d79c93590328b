"""`tashif build` and `tashif verify` from end to end, with the real search."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image

from tashif.cli.main import main
from tashif.dataset.hashes import sha256
from tashif.dataset.load import load_set
from tashif.dataset.verify import verify_sets
from tashif.render.page import Face
from tashif.render.shaping import draw_word
from tashif.search.rungs import RUNG_SCALE
from tashif.workers import IN_PROCESS

TASHIF = Path(sys.executable).with_name("tashif")
SMALL_SEARCH = ("--effort", "quick", "--target-calls", "3")
TWO_ORDERS = ("--category", "chat_orders", "--documents", 2)
RECORDS = Path(__file__).parents[2] / "examples" / "records.csv"


def start(folder, *arguments, hash_seed="1"):
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    command = [TASHIF, "build", "set", *SMALL_SEARCH, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=folder, env=environment, **pipes)


def write_scan(folder, name, text, blank=False):
    folder.mkdir(exist_ok=True)
    page = Image.new("L", (480, 120), 255)
    if not blank:
        ink = draw_word(text, Face("LiberationSans-Regular", 36)).ink
        page.paste(Image.fromarray(255 - ink), (30, 40))
    page.save(folder / f"{name}.png")
    (folder / f"{name}.txt").write_text(text)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    process = start(folder, *TWO_ORDERS, "--jobs", 1)
    table, errors = process.communicate()
    assert process.returncode == 0, errors
    assert [path.name for path in folder.iterdir()] == ["set"]  # nothing else in the working folder
    return folder / "set", table


def test_each_document_has_every_rung_and_transcripts_of_its_own_pages(built):
    root, table = built
    manifest = load_set(root).manifest
    documents = {sample.document for sample in manifest.samples}
    assert len(documents) == 2
    for document in documents:
        pages = {s.id: s.rung for s in manifest.samples if s.document == document}
        parents = {t.page for t in manifest.transcripts if t.document == document}
        assert set(pages.values()) == {0, 1, 2, 3, 4}
        assert parents and parents <= set(pages)
    assert manifest.search.cells_filled == len(manifest.samples) - 2
    assert set(manifest.search.kept) <= set(manifest.search.proposed)
    assert table.splitlines()[1].split()[:4] == ["0", "2", "2", "0.00"]


def test_the_manifest_says_what_rungs_and_errors_were_measured_with(built):
    manifest = load_set(built[0]).manifest
    settings, search = manifest.generator.settings, manifest.search
    assert (settings["target"], settings["target_calls"]) == ({"engine": "guided"}, 3)
    assert settings["rung_scale"] == RUNG_SCALE
    loaded = load_set(built[0])
    steps = [step for s in manifest.samples for step in loaded.annotation(s).recipe.pixels]
    assert search.kept == Counter(step.effect for step in steps)
    assert search.tried == search.read + sum(search.refused.values())


def test_the_index_needs_nothing_outside_the_set(built):
    root = built[0]
    rows = (root / "index/rows-0.js").read_text("utf-8")
    assert all(sample.image in rows for sample in load_set(root).manifest.samples)
    assert "default-src &#39;none&#39;" in (root / "index.html").read_text("utf-8")


def test_kills_workers_hash_seeds_and_the_working_folder_change_no_byte(built, tmp_path, set_bytes):
    """The second document is now a new worker's first, so no page depends on another either."""
    (tmp_path / "augraphy_cache").mkdir()  # where augraphy looks for a page to print through ours
    Image.effect_noise((300, 300), 90).save(tmp_path / "augraphy_cache/image_0.png")
    killed = start(tmp_path, *TWO_ORDERS, "--jobs", 1, hash_seed="2")
    while not any(tmp_path.glob("set/sources/*")) and killed.poll() is None:
        time.sleep(0.05)
    time.sleep(0.1)
    killed.kill()
    killed.communicate()  # returns only once the worker, which shares the pipes, has gone too
    assert killed.returncode == -signal.SIGKILL
    resumed = start(tmp_path, *TWO_ORDERS, "--jobs", 2, hash_seed="3")
    assert "Resuming: 1 of 2" in resumed.communicate()[1]
    assert set_bytes(tmp_path / "set") == set_bytes(built[0])
    assert [path.name for path in (tmp_path / "augraphy_cache").iterdir()] == ["image_0.png"]


@pytest.fixture
def forged(built, tmp_path):
    """Verifies a copy of one sample whose file was changed, with the manifest's hash to match."""
    root = shutil.copytree(built[0], tmp_path / "copy")

    def verify(key, change, **versions):
        manifest = json.loads((root / "manifest.json").read_text())
        sample = next(sample for sample in manifest["samples"] if sample["rung"])
        change(root / sample[key])
        digest = {"image": "sha256", "ground_truth": "truth_sha256"}.get(key, "annotation_sha256")
        sample[digest] = sha256((root / sample[key]).read_bytes())
        manifest |= {"samples": [sample], "transcripts": []}
        manifest["generator"]["versions"] |= versions
        (root / "manifest.json").write_text(json.dumps(manifest))
        _, (result,) = verify_sets([load_set(root)], workers=IN_PROCESS)
        return [f for f in result.faults if "not in the manifest" not in f], result

    return verify


def erase_a_price(path):
    root = path.parents[1]
    annotation = json.loads((root / "annotations" / f"{path.stem}.json").read_text())
    xs, ys = zip(
        *next(f["polygon"] for f in annotation["fields"] if f["role"] == "price"), strict=True
    )
    image = Image.open(path).convert("RGB")
    image.paste("white", tuple(map(round, (min(xs), min(ys), max(xs), max(ys)))))
    image.save(path, quality=95)


def test_verify_replays_an_untouched_sample(forged):
    faults, result = forged("image", lambda path: None)
    assert (faults, result.replayed) == ([], 1)


def test_verify_sees_a_lost_value_in_the_stored_pixels(forged):
    faults, result = forged("image", erase_a_price)
    assert result.replayed == 0
    assert any("another image" in fault for fault in faults)
    assert any("replays" not in fault for fault in faults)


@pytest.mark.parametrize("versions", [{}, {"numpy": "0.1"}])
@pytest.mark.parametrize(
    ("key", "old", "new", "part"),
    [
        ("ground_truth", b"\n", b" x\n", "truth"),
        ("annotation", b'"price":"', b'"price":"9', "answer"),
    ],
)
def test_verify_sees_a_false_label_whatever_the_versions(forged, versions, key, old, new, part):
    faults, _ = forged(
        key, lambda p: p.write_bytes(p.read_bytes().replace(old, new, 1)), **versions
    )
    assert len(faults) == 1
    assert faults[0].endswith(f"another {part}")


@pytest.mark.parametrize(
    "folder", ["images", "ground_truth", "annotations", "transcripts", "sources"]
)
def test_quick_verify_names_changed_and_missing_files(built, tmp_path, capsys, folder):
    root = shutil.copytree(built[0], tmp_path / "copy")
    assert main(["verify", "--quick", str(root)]) == 0
    changed, missing = sorted((root / folder).iterdir())[:2]
    changed.write_bytes(changed.read_bytes() + b" ")
    missing.unlink()
    assert main(["verify", "--quick", str(root)]) == 1
    shown = capsys.readouterr().out
    assert f"{changed.name}: changed" in shown
    assert f"{missing.name}: missing" in shown


def test_an_unusable_scan_is_named_and_the_others_are_built(tmp_path):
    write_scan(tmp_path / "scans", "<good> #1?", "Rice 12 bags 46.50")
    write_scan(tmp_path / "scans", "blank", "Nothing is printed", blank=True)
    process = start(tmp_path, "--scans", "scans", "--as-category", "notes", "--jobs", 1)
    errors = process.communicate()[1]
    assert process.returncode == 1, errors
    assert "blank: " in errors
    loaded = load_set(tmp_path / "set")
    assert [skipped.document for skipped in loaded.manifest.skipped] == ["blank"]
    assert {(s.category, s.label) for s in loaded.manifest.samples} == {("notes", "inherited")}
    _, (result,) = verify_sets([loaded], workers=IN_PROCESS)
    assert (result.faults, result.replayed) == ([], len(loaded.manifest.samples))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scans", "nowhere"], "not a folder"),
        (["--records", "nowhere.csv"], "nowhere.csv"),
        (["--template", "nowhere.toml"], "nowhere.toml"),
        (["--category", "poems"], "english_printed"),
        (["--category", "tables", "--records", str(RECORDS)], "--as-category"),
        (["--column", "item=Goods"], "--records"),
        (["--corpus", "."], "--category"),
        (["--target", "nothing"], "no engine"),
        (["--as-category", " "], "a name"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(
    tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(tmp_path)
    assert main(["build", "set", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda scans: (scans / "b.txt").unlink(), "b.png"),
        (lambda scans: (scans / "b.png").write_text("no image"), "b.png"),
        (lambda scans: os.truncate(scans / "b.png", 400), "b.png"),
        (lambda scans: Image.new("1", (32_768, 8)).save(scans / "b.png"), "30,000"),
    ],
)
def test_one_bad_scan_stops_the_build_before_any_work(tmp_path, capsys, spoil, named):
    for name in "ab":
        write_scan(tmp_path / "scans", name, "Rice 12 bags")
    spoil(tmp_path / "scans")
    assert main(["build", str(tmp_path / "set"), "--scans", str(tmp_path / "scans")]) == 2
    assert named in capsys.readouterr().err
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize("flags", [[], ["--clean"]])
def test_a_folder_that_holds_other_files_is_left_alone(tmp_path, capsys, set_bytes, flags):
    (tmp_path / "thesis.txt").write_text("mine")
    assert main(["build", str(tmp_path), *flags]) == 2
    assert "thesis.txt" in capsys.readouterr().err
    assert set_bytes(tmp_path) == {"thesis.txt": b"mine"}


@pytest.mark.parametrize("command", ["build", "verify"])
def test_a_path_that_the_system_refuses_gives_a_message(tmp_path, capsys, command):
    assert main([command, str(tmp_path / ("x" * 300))]) == 2
    assert "x" * 300 in capsys.readouterr().err


def test_a_missing_language_is_refused_before_anything_is_written(tmp_path, monkeypatch, capsys):
    (tmp_path / "eng.traineddata").touch()
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert main(["build", str(tmp_path / "set")]) == 3
    assert "tesseract-ocr-ara" in capsys.readouterr().err
    assert not (tmp_path / "set").exists()
