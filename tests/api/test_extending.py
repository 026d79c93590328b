import threading
from functools import partial
from random import Random

import numpy as np
import pytest

import tashif
from tashif.degrade_img.effects import EFFECTS
from tashif.degrade_img.pipeline import Pipeline
from tashif.degrade_img.scenes import SCENES
from tashif.degrade_img.sheet import Sheet
from tashif.degrade_img.step import Damage
from tashif.search.extensions import only, recorded_extensions, with_extensions
from tashif.search.mutation import random_recipe
from tashif.textops.operators import OPERATORS
from tashif.workers import WorkerSettings, open_workers


def darker(by):
    return lambda grey, severity, rng: grey - by * severity


def tables():
    return list(EFFECTS), dict(SCENES), list(OPERATORS), recorded_extensions()


def test_an_effect_joins_the_paper_scenes_of_its_family_only():
    tashif.register_effect("darker", darker(30.0), family="scan")
    rng = Random(0)
    drawn = {
        (scene.family, "screen" in scene.media)
        for scene in list(SCENES.values()) * 40
        if any(step.effect == "darker" for step in random_recipe(scene, 0.3, rng).pixels)
    }
    assert drawn == {("scan", False)}


def test_neither_order_nor_repetition_matters_and_nothing_is_left_behind():
    before, seen = tables(), []
    for names in ("ab", "bab"):
        with only(()):
            for name in names:
                tashif.register_effect(name, darker(30.0), family="paper")
                tashif.register_operator(name, lambda text, rng: text, family="human")
            seen.append(tables())
    assert seen[0] == seen[1] != before
    assert tables() == before


def test_a_worker_has_an_extension_for_the_tasks_that_carry_it_and_no_longer():
    tashif.register_effect("darker", darker(30.0), family="scan")
    steps = (Damage("darker", 1, 0),)
    work = partial(Pipeline().apply, Sheet(np.full((4, 4), 200, np.uint8)))
    with open_workers(WorkerSettings(jobs=1)) as workers:
        (carried,) = workers.map(with_extensions(work), [steps])
        (later,) = workers.map(work, [steps])
    assert (carried.result.luma == 170).all()
    assert "no effect 'darker'" in later.result.reason


def holding_a_lock():
    lock = threading.Lock()
    return lambda grey, severity, rng: lock and grey


@pytest.mark.parametrize(
    ("name", "function", "family", "message"),
    [
        ("blur", darker(1.0), "scan", "built-in effect"),
        ("../x", darker(1.0), "scan", "cannot be a name"),
        ("mine", darker(1.0), "human", "family should be 'print'"),
        ("mine", lambda grey, severity, rng: grey[1:], "scan", "shape"),
        ("mine", lambda grey, severity, rng: None, "scan", "shape"),
        ("mine", lambda grey, severity, rng: grey * np.nan, "scan", "NaN"),
        ("mine", lambda grey, *_: np.random.permutation(grey), "scan", "two results"),
        ("mine", holding_a_lock(), "scan", "cannot be sent to worker"),
    ],
)
def test_a_faulty_effect_is_refused_when_it_is_registered(name, function, family, message):
    before = tables()
    with pytest.raises(tashif.InputError, match=message):
        tashif.register_effect(name, function, family=family)
    assert tables() == before


def test_built_in_operators_and_engines_keep_their_names():
    with pytest.raises(tashif.InputError, match="built-in"):
        tashif.register_operator("typo", lambda text, rng: text, family="human")
    with pytest.raises(tashif.InputError, match="already"):
        tashif.register_engine("tesseract", lambda image: "")


def test_a_registered_class_or_function_gets_its_options(tiny_set):
    class Constant(tashif.Engine):
        def __init__(self, text):
            self.text = text

        def read(self, image, languages):
            return tashif.Reply(self.text)

    truth = tashif.load_set(tiny_set)[0].truth
    for engine in (Constant, lambda image, text: text):
        tashif.register_engine("constant", engine)
        result = tashif.evaluate_set(tiny_set, "constant", engine_options={"text": truth})
        assert (result["protocol"]["engine"], result["samples"][0]["cer"]) == ("constant", 0)


def test_a_registered_engine_is_a_target_in_this_process(tmp_path):
    sizes = []
    tashif.register_engine("blind", lambda image: sizes.append(image.size) or "")
    options = {"target": "blind", "target_calls": 2, "documents": 1, "effort": "quick"}
    with pytest.raises(tashif.InputError, match="this process only"):
        tashif.build_set(tmp_path, jobs=2, **options)
    dataset = tashif.build_set(tmp_path, category="chat", **options)
    assert len(sizes) == len(dataset) == 2

    tashif.register_effect("darker", darker(30.0), family="scan")
    with pytest.raises(tashif.InputError, match="registered"):
        tashif.build_set(tmp_path, category="chat", **options)
