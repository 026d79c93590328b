import errno
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tashif.dataset.bundle import Bundle
from tashif.dataset.hashes import sha256
from tashif.dataset.load import listed_files, load_set
from tashif.dataset.paths import files_under
from tashif.dataset.schema import CATALOGUE, JOURNAL, Annotation, Generator, Source
from tashif.dataset.writer import open_set, write_set
from tashif.errors import InputError

GENERATOR = Generator(command="build", seed=0, settings={"sizes": (1, 2)})
OTHER = Generator(command="build", seed=1)
SHARED = {CATALOGUE: b"{}"}


def bundle(number, truth="the truth"):
    made = Bundle()
    for rung in (0, 1):
        annotation = Annotation(reading="the trvth", printed=truth)
        details = {"document": f"d{number}", "rung": rung, "family": "scan"}
        image = bytes([number % 256, rung])
        made.add_sample(
            f"d{number}-{rung}",
            image,
            ".png",
            truth,
            "forms",
            Source(name="x"),
            annotation,
            **details,
        )
    made.add_transcript(f"d{number}-t", truth, Annotation(), page=f"d{number}-0", **details)
    made.add_file(f"sources/d{number}.json", b"{}")
    return made


def build(root, count=3, generator=GENERATOR, clean=False):
    return write_set(root, generator, map(bundle, range(count)), SHARED, clean)


def test_the_manifest_names_every_file_with_its_hash(tmp_path, set_bytes):
    summary = build(tmp_path)
    manifest = load_set(tmp_path).manifest
    files = set_bytes(tmp_path)
    del files["manifest.json"]
    assert dict(listed_files(manifest)) == {path: sha256(data) for path, data in files.items()}
    assert (summary.samples, summary.transcripts, manifest.catalogue) == (6, 3, CATALOGUE)


@settings(max_examples=10)
@given(order=st.permutations(range(4)), stop=st.integers(0, 4))
def test_neither_order_nor_a_stop_changes_the_bytes(tmp_path_factory, set_bytes, order, stop):
    plain, stopped = tmp_path_factory.mktemp("plain"), tmp_path_factory.mktemp("stopped")
    build(plain, 4)
    with open_set(stopped, GENERATOR, SHARED) as writer:
        for position in order[:stop]:
            writer.commit(position, bundle(position))
    with pytest.raises(InputError, match="half built"):
        load_set(stopped)
    build(stopped, 4)
    assert set_bytes(stopped) == set_bytes(plain)


@pytest.mark.parametrize("writes", range(0, 29, 4))
def test_a_full_disk_at_any_write_is_reported_and_resumed(tmp_path, monkeypatch, set_bytes, writes):
    build(tmp_path / "plain")
    real, allowed = Path.write_bytes, iter(range(writes))

    def filling(path, content):
        if next(allowed, None) is None:
            real(path, content[:1])
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", filling)
        with pytest.raises(InputError, match=r"No space left.*resume"):
            build(tmp_path / "full")
    build(tmp_path / "full")
    assert set_bytes(tmp_path / "full") == set_bytes(tmp_path / "plain")


def test_a_committed_file_that_a_power_cut_emptied_is_made_again(tmp_path):
    with open_set(tmp_path, GENERATOR, SHARED) as writer:
        writer.commit(0, bundle(0))
    (tmp_path / "images/d0-1.png").write_bytes(b"")
    build(tmp_path)
    assert (tmp_path / "images/d0-1.png").read_bytes() == b"\0\1"


def test_a_second_run_and_other_settings_are_refused(tmp_path):
    with open_set(tmp_path, GENERATOR, SHARED), pytest.raises(InputError, match="Another run"):
        build(tmp_path)
    with pytest.raises(InputError, match=r"half-built.*seed was 0, is 1"):
        build(tmp_path, generator=OTHER)
    assert build(tmp_path).samples == 6


def test_a_finished_set_is_left_as_it_is(tmp_path, set_bytes):
    summary = build(tmp_path)
    before = set_bytes(tmp_path)
    assert write_set(tmp_path, GENERATOR, []) == summary
    with pytest.raises(InputError, match="other settings"):
        build(tmp_path, generator=OTHER)
    assert set_bytes(tmp_path) == before
    (tmp_path / "images/d0-0.png").unlink()
    with pytest.raises(InputError, match=r"d0-0\.png has gone"):
        build(tmp_path)


def test_clean_replaces_a_set_of_ours(tmp_path, set_bytes):
    build(tmp_path / "new", 1, OTHER)
    build(tmp_path / "old", 3)
    build(tmp_path / "old", 1, OTHER, clean=True)
    assert set_bytes(tmp_path / "old") == set_bytes(tmp_path / "new")


@pytest.mark.parametrize("clean", [False, True])
@pytest.mark.parametrize("name", ["notes.txt", "images/mine.png", "index.html", "manifest.json"])
def test_files_of_others_are_never_touched(tmp_path, set_bytes, name, clean):
    (tmp_path / "images").mkdir()
    (tmp_path / name).write_text(json.dumps({"samples": [{"image": name}]}))
    before = set_bytes(tmp_path)
    with pytest.raises(InputError, match=f"did not write.*{name}"):
        build(tmp_path, clean=clean)
    assert set_bytes(tmp_path) == before


def test_clean_stops_at_a_file_added_to_our_set(tmp_path, set_bytes):
    build(tmp_path)
    (tmp_path / "images/mine.png").write_text("mine")
    before = set_bytes(tmp_path)
    with pytest.raises(InputError, match=r"mine\.png"):
        build(tmp_path, generator=OTHER, clean=True)
    assert set_bytes(tmp_path) == before


def test_a_passing_failure_is_tried_again_and_a_lasting_one_is_not(tmp_path):
    with open_set(tmp_path, GENERATOR) as writer:
        writer.skip(0, "d0", "crashed", lasting=False)
        writer.skip(1, "d1", "illegible")
        writer.finish()
    assert [s.document for s in load_set(tmp_path).manifest.skipped] == ["d0", "d1"]
    summary = build(tmp_path)
    assert (summary.samples, [s.document for s in summary.skipped]) == (4, ["d1"])
    assert not (tmp_path / JOURNAL).exists()


def test_names_that_differ_only_by_case_are_refused(tmp_path):
    first, second = Bundle(), Bundle()
    first.add_file("a.txt", b"")
    second.add_file("A.txt", b"")
    with pytest.raises(InputError, match="share"):
        write_set(tmp_path, GENERATOR, [first, second])


def test_a_large_set_makes_more_index_files_and_no_larger_ones(tmp_path):
    sizes = []
    for count in (20, 80):
        build(tmp_path / str(count), count)
        paths = (tmp_path / str(count) / name for name in ("index.html", "index/details-0.js"))
        sizes.append([path.stat().st_size for path in paths])
    assert sizes[1] == pytest.approx(sizes[0], abs=10)
    assert files_under(tmp_path / "80/index") == [
        *(f"details-{n}.js" for n in range(5)),
        "rows-0.js",
    ]


def test_clean_replaces_the_index_pages_of_an_earlier_version(tmp_path):
    build(tmp_path)
    (tmp_path / "index/page-2.html").write_text("")
    build(tmp_path, generator=OTHER, clean=True)
    assert not (tmp_path / "index/page-2.html").exists()
