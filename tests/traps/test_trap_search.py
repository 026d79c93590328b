import json
import threading
from hashlib import sha256

import pytest

import tashif
from tashif.errors import EngineError
from tashif.ocr.engines import Engine, Reply
from tashif.ocr.engines.registry import ENGINES
from tashif.search.asking import Asker
from tashif.search.pages import scenes_of
from tashif.search.settings import SearchSettings
from tashif.search.targets import Misreading
from tashif.search.trap_search import search_traps
from tashif.search.trials import Trials

TRAPS = ("turned", "altered_word", "repeated_digits")


@pytest.fixture(scope="module")
def notice(paper):
    return paper("notice", 1, "eng").replayer


def searched(replayer, error_of, reads=8, first=(), **settings):
    asked = []

    def target(print, verdict):
        asked.append(print.recipe)
        return lambda: Misreading(error_of(print.recipe))

    trials = Trials(replayer, target)
    search = SearchSettings(1, traps=TRAPS, **settings)
    return search_traps(trials, search, scenes_of(trials, ["scan"]), reads, first), asked[1:]


def leads(recipes):
    return [recipe.traps[0].name for recipe in recipes]


def test_a_cheap_win_crowds_out_no_other_trap(notice):
    kept, asked = searched(notice, lambda recipe: sum(t.name == "turned" for t in recipe.traps))
    assert {"turned", "altered_word"} <= set(leads(page.recipe for page in kept))
    assert len(asked) <= 8
    assert max(page.error for page in kept) == 1


@pytest.mark.parametrize(("gain", "is_bred"), [(0.5, True), (1e-6, False)])
def test_only_a_page_that_misleads_has_offspring(notice, gain, is_bred):
    _, asked = searched(notice, lambda recipe: gain * bool(recipe.traps), reads=4, stack=2)
    seeds = [step.seed for recipe in asked for step in recipe.pixels]
    assert (len(set(seeds)) < len(seeds)) == is_bred


def test_a_failed_call_costs_only_its_page(notice):
    def error_of(recipe):
        if recipe.traps and recipe.traps[0].name == "turned":
            raise EngineError("the server is busy")
        return 0.5 * bool(recipe.traps)

    kept, asked = searched(notice, error_of, reads=4)
    assert "turned" in leads(asked)
    assert {page.cell.family: page.error for page in kept}["altered_word"] == 0.5


def test_what_was_hard_before_is_tried_first(notice):
    kept, _ = searched(notice, lambda recipe: 0, reads=0, stack=2)
    hint = next(page.recipe for page in kept if page.cell.family == "altered_word")
    _, asked = searched(notice, lambda recipe: 0, reads=1, first=[hint], stack=2)
    # Its severities are steered to this page's limit.
    assert asked[0].scene == hint.scene
    assert {(s.effect, s.seed) for s in asked[0].pixels} >= {
        (s.effect, s.seed) for s in hint.pixels
    }
    assert [trap.name for trap in asked[0].traps] == [trap.name for trap in hint.traps]


class Together(Engine):
    """It answers only when three calls are in hand at once."""

    concurrency = 3

    def __init__(self):
        self.images, self.barrier = [], threading.Barrier(3, timeout=60)

    def read(self, image, languages):
        self.images.append(image)
        self.barrier.wait()
        return Reply(image.decode().upper())


def test_calls_run_side_by_side_and_none_is_paid_for_twice(tmp_path):
    engine = Together()
    for _ in range(2):  # the second is a resumed run
        asker = Asker(engine, ["eng"], tmp_path)
        replies = [asker.ask(image) for image in (b"a", b"b", b"a", b"c")]
        assert [reply.result() for reply in replies] == ["A", "B", "A", "C"]
        asker.close()
    assert sorted(engine.images) == [b"a", b"b", b"c"]


def test_a_build_against_an_extracting_target_keeps_to_the_calls_that_it_states(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(ENGINES, "_added", {})
    seen = []

    def knows_no_item(image):
        seen.append(sha256(image.tobytes()).digest())
        return json.dumps({"date": None, "items": []})

    tashif.register_engine("blank", knows_no_item)
    dataset = tashif.build_set(
        tmp_path / "set",
        category="chat",
        documents=1,
        effort="quick",
        family="camera",
        traps="turned",
        target="blank",
        target_calls=4,
        task="extract",
    )
    assert "at most 4 times" in capsys.readouterr().err
    assert 2 <= len(seen) == len(set(seen)) <= 4
    samples = {sample["id"]: sample for sample in dataset.manifest["samples"]}
    (trapped,) = (sample for sample in samples.values() if sample.get("traps"))
    assert trapped["error"] == 1
    assert samples[trapped["twin"]].get("effects") == trapped.get("effects")
    assert {sample["family"] for sample in samples.values()} <= {"clean", "camera"}
    assert tashif.verify_set(dataset, jobs=0)
