import json
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tashif.dataset.hashes import sha256
from tashif.dataset.integrity import inspect_files
from tashif.dataset.load import load_set
from tashif.errors import InputError
from tashif.exporters.exporting import export_set

OURS = {"name": "tashif", "command": "build"}
SAMPLE = {
    "id": "a",
    "image": "images/a.png",
    "ground_truth": "ground_truth/a.txt",
    "category": "forms",
    "source": {"name": "x"},
    "sha256": "0",
}


def make_folder(root):
    for name in ("images", "ground_truth"):
        (root / name).mkdir(parents=True)
    (root / "images/a.png").write_bytes(b"image")
    (root / "ground_truth/a.txt").write_bytes("سطر\r\ntwo".encode("utf-16"))
    return root


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "set")


def load_with(folder, manifest):
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return load_set(folder)


def test_without_a_manifest_files_are_paired_by_name(folder):
    for litter in ("._a.png", "Thumbs.db", "notes.txt"):
        (folder / "images" / litter).write_text("x")
    loaded = load_set(folder)
    (sample,) = loaded.manifest.samples
    assert (sample.id, sample.sha256, loaded.truth(sample)) == ("a", sha256(b"image"), "سطر\ntwo")
    assert not loaded.has_manifest


@pytest.mark.parametrize(("extra", "fault"), [("b.JPG", "no transcript"), ("a.jpg", "called 'a'")])
def test_an_unpaired_or_ambiguous_image_is_named(folder, extra, fault):
    (folder / "images" / extra).write_text("x")
    with pytest.raises(InputError, match=fault):
        load_set(folder)


@pytest.mark.parametrize(
    "entry",
    [
        {"image": "images/a.png", "ground_truth": "ground_truth/a.txt", "source": "synthetic"},
        {"image_path": "./images/a.png", "id": "a", "source": {"id": 7}},
        {"file_name": "a.png", "gt": "ground_truth\\a.txt"},
    ],
)
def test_another_tools_manifest_gives_paths_and_categories(folder, entry):
    entries = [entry | {"category": "tables"}]
    for manifest in (entries, {"samples": entries}):
        loaded = load_with(folder, manifest)
        (sample,) = loaded.manifest.samples
        assert (sample.id, sample.category, loaded.image(sample)) == ("a", "tables", b"image")
        assert (sample.ground_truth, loaded.is_ours) == ("ground_truth/a.txt", False)


@pytest.mark.parametrize("generator", [OURS, None])
@pytest.mark.parametrize("key", ["image", "ground_truth"])
@pytest.mark.parametrize("path", ["../x.txt", "/x.txt", "images/../../x.txt", "..\\x.txt", "C:/x"])
def test_paths_may_not_leave_the_set(folder, generator, key, path):
    (folder.parent / "x.txt").write_text("outside")
    with pytest.raises(InputError, match="inside the set"):
        load_with(folder, {"generator": generator, "samples": [SAMPLE | {key: path}]})


def replace_with_link(path, target):
    path.rename(target)
    path.symlink_to(target)


@pytest.mark.parametrize("linked", ["ground_truth", "ground_truth/a.txt"])
def test_links_may_not_leave_the_set(folder, linked):
    (folder / "ground_truth/b.txt").write_text("beside the link")
    replace_with_link(folder / linked, folder.with_name(folder.name + "-outside"))
    loaded = load_with(folder, {"generator": OURS, "samples": [SAMPLE]})
    with suppress(InputError):
        loaded.file("ground_truth/b.txt")  # a sound neighbour vouches for nothing
    with pytest.raises(InputError, match="leaves the set"):
        loaded.truth(loaded.manifest.samples[0])


@pytest.mark.parametrize("linked", ["", "ground_truth", "ground_truth/a.txt"])
def test_links_that_stay_in_the_set_are_followed(folder, linked):
    (folder / "ground_truth/a.txt").write_text("inside")
    replace_with_link(folder / linked, folder / "moved" if linked else folder.with_name("moved"))
    loaded = load_with(folder, {"generator": OURS, "samples": [SAMPLE]})
    assert loaded.truth(loaded.manifest.samples[0]) == "inside"


@pytest.mark.parametrize(
    ("manifest", "fault"),
    [
        ({"schema_version": 99, "generator": OURS}, "newer"),
        ({"generator": OURS, "samples": [{"id": "a"}]}, r"samples\.0\.image"),
        ({"generator": OURS, "samples": [SAMPLE, SAMPLE]}, "used 2 times"),
        ({"generator": OURS, "samples": [SAMPLE | {"id": "../a"}]}, "file's name"),
        ({"samples": [{"image": "images/gone.png"}]}, "missing"),
        ({"samples": 3}, "no list"),
    ],
)
def test_a_broken_manifest_is_refused_with_its_fault(folder, manifest, fault):
    with pytest.raises(InputError, match=fault):
        load_with(folder, manifest)


@pytest.mark.parametrize("text", ["", '{"samples": [', "[" * 100_000], ids=["empty", "cut", "deep"])
def test_a_manifest_that_is_not_json_is_refused(folder, text):
    (folder / "manifest.json").write_text(text)
    with pytest.raises(InputError, match="not valid JSON"):
        load_set(folder)


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=300),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)


@given(key=st.sampled_from([*SAMPLE, "rung", "languages"]), value=JSON, ours=st.booleans())
def test_any_value_in_a_manifest_loads_or_is_refused(tmp_path_factory, key, value, ours):
    folder = make_folder(tmp_path_factory.mktemp("set"))
    manifest = {"generator": OURS if ours else None, "samples": [SAMPLE | {key: value}]}
    try:
        assert len(load_with(folder, manifest).manifest.samples) == 1
    except InputError as error:
        assert "manifest.json" in str(error)


@pytest.mark.parametrize("manifest", ['{"samples": [{"ima', '[{"image": "images/a.png"}]'])
def test_small_files_take_little_memory_whatever_their_limit(tmp_path, manifest):
    for path in ("images/a.png", "ground_truth/a.txt", "manifest.json"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(manifest)
    tracemalloc.start()
    try:
        with suppress(InputError):
            loaded = load_set(tmp_path)
            loaded.truth(loaded.manifest.samples[0])
        assert tracemalloc.get_traced_memory()[1] < 8 << 20
    finally:
        tracemalloc.stop()


@pytest.fixture
def hashed(folder):
    (folder / "a.json").write_text("{}")
    paths = {"": SAMPLE["image"], "truth_": SAMPLE["ground_truth"], "annotation_": "a.json"}
    hashes = {f"{key}sha256": sha256((folder / path).read_bytes()) for key, path in paths.items()}
    sample = SAMPLE | hashes | {"annotation": "a.json"}
    return load_with(folder, {"generator": OURS, "samples": [sample]})


@pytest.mark.parametrize(
    ("path", "read"),
    [("images/a.png", "image"), ("ground_truth/a.txt", "truth"), ("a.json", "annotation")],
)
def test_a_changed_file_is_refused(hashed, path, read):
    samples = hashed.manifest.samples
    hashed.check_hashes(samples)
    (hashed.root / path).write_text("{ }")
    for use in (
        lambda: getattr(hashed, read)(samples[0]),
        lambda: hashed.check_hashes(samples),
        lambda: export_set("page", hashed.root, hashed.root.with_name("out")),
    ):
        with pytest.raises(InputError, match=f"{path}: changed"):
            use()


def test_every_changed_file_is_listed(hashed):
    for path in ("ground_truth/a.txt", "a.json"):
        (hashed.root / path).write_text("edited")
    with pytest.raises(InputError, match="2 problems"):
        hashed.check_hashes(hashed.manifest.samples)
    found = inspect_files(hashed, keep_truths=True)
    assert (list(found.faulty), found.truths) == (["ground_truth/a.txt", "a.json"], {"a": "edited"})


def test_only_an_image_may_be_absent(hashed):
    (hashed.root / "images/a.png").unlink()
    hashed.check_hashes(hashed.manifest.samples)
    (hashed.root / "a.json").unlink()
    with pytest.raises(InputError, match="1 problem"):
        hashed.check_hashes(hashed.manifest.samples)


def test_another_tools_hash_is_not_taken_on_trust(folder):
    loaded = load_with(folder, [{"image": "images/a.png", "sha256": sha256(b"other pixels")}])
    with pytest.raises(InputError, match=r"a\.png: changed"):
        loaded.check_hashes(loaded.manifest.samples)
