import random
import string
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tashif.cli.main import main
from tashif.dataset import near_copies as module
from tashif.dataset.bundle import Bundle
from tashif.dataset.load import LoadedSet, load_set
from tashif.dataset.near_copies import near_copies
from tashif.dataset.schema import Generator, Source
from tashif.dataset.verify import verify_sets
from tashif.dataset.writer import write_set

LETTERHEAD = "Al Noor Trading Company, Muscat. Delivery note. Item Quantity Unit Price Amount\n"


def text(seed, alphabet=string.ascii_lowercase, length=200):
    return LETTERHEAD + "".join(random.Random(seed).choices(alphabet, k=length))


def write(root, seed, **planted):
    bundles = []
    for number in range(3):
        name = f"{root.name}{number}"
        values = {
            "image": name.encode(),
            "truth": text(name),
            "source": Source(name="generated", id=name, seed=seed),
            "document": name,
        } | (planted if number == 1 else {})
        bundles.append(Bundle())
        bundles[-1].add_sample(name, suffix=".png", category="forms", **values)
    write_set(root, Generator(command="release", seed=seed), bundles)
    return root


def overlaps(*roots):
    return verify_sets([load_set(root) for root in roots], quick=True)[0]


def test_sets_that_share_only_a_letterhead_are_apart(tmp_path):
    sets = write(tmp_path / "a", 0), write(tmp_path / "b", 1)
    assert main(["verify", "--quick", *map(str, sets)]) == 0


@pytest.mark.parametrize(
    ("kind", "holder", "planted"),
    [
        ("seed", "a0", {"source": Source(name="generated", id="new", seed=0)}),
        ("source id", "a2", {"source": Source(name="generated", id="a2", seed=1)}),
        ("source document", "a2", {"document": "a2"}),
        ("image", "a2", {"image": b"a2"}),
        ("truth", "a2", {"truth": text("a2")}),
        ("truth", "a2", {"truth": "| " + text("a2").upper().replace("Q", "x") + " 12 |"}),
    ],
)
def test_each_planted_overlap_fails_and_names_its_samples(tmp_path, capsys, kind, holder, planted):
    sets = write(tmp_path / "a", 0), write(tmp_path / "b", 1, **planted)
    found = overlaps(*sets)
    assert [(o.kind, o.first, o.second) for o in found] == [(kind, holder, "b1")]
    assert main(["verify", *map(str, sets)]) == 1
    assert f"Shared {kind} (1):\n  {holder} and b1" in capsys.readouterr().out


def test_an_image_copied_behind_the_manifests_back_is_found(tmp_path):
    first, second = write(tmp_path / "a", 0), write(tmp_path / "b", 1)
    (second / "images/b0.png").write_bytes((first / "images/a2.png").read_bytes())
    assert [o.kind for o in overlaps(first, second)] == ["image"]


def test_verify_never_comes_back_to_a_sample(tmp_path, monkeypatch):
    """By then a large set has left the system's cache, and would be read from disk again."""
    sets = [load_set(write(tmp_path / name, seed)) for seed, name in enumerate("ab")]
    visited, real = [], LoadedSet.path

    def watched(loaded, relative):
        if relative.startswith(("images/", "ground_truth/")):
            visited.append(real(loaded, relative).stem)
        return real(loaded, relative)

    monkeypatch.setattr(LoadedSet, "path", watched)
    list(verify_sets(sets)[1])
    assert [name for name, _ in groupby(visited)] == ["a0", "a1", "a2", "b0", "b1", "b2"]


def test_empty_truths_are_not_copies():
    assert list(near_copies(["", "| |"], ["", "--"])) == []


@settings(max_examples=25)
@given(
    seed=st.integers(0, 99),
    alphabet=st.sampled_from([string.digits, "ابتثجحخدذرزسشصضطظ", "發票收據數量單價合計日期"]),
    length=st.integers(60, 2000),
)
def test_a_copy_with_scattered_edits_is_found_among_lookalikes(seed, alphabet, length):
    texts = [text(number, alphabet, length) for number in range(100)]
    copy = list(texts[seed])
    for place in random.Random(seed).sample(range(len(copy)), len(copy) // 13):
        copy[place] = "z"
    assert [pair[:2] for pair in near_copies(texts, ["".join(copy)])] == [(seed, 0)]


def test_comparisons_grow_with_the_texts_and_not_with_their_pairs(monkeypatch):
    calls, real = [], module.Levenshtein.normalized_similarity

    def counted(*texts, **options):
        calls.append(texts)
        return real(*texts, **options)

    monkeypatch.setattr(module.Levenshtein, "normalized_similarity", counted)
    first, second = ([text(f"{side}{n}", length=30) for n in range(500)] for side in "ab")
    assert list(near_copies(first, second)) == []
    assert 0 < len(calls) <= 4 * len(second)
