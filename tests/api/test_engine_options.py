"""A user's engine may give its options any meaning, and keep them to itself."""

import json

import pytest

import tashif

ENGINE = """
import tashif

class Private(tashif.Engine):
    def __init__(self, key="", timeout=None):
        pass

    def settings(self):
        return {}

    def read(self, image, languages):
        return tashif.Reply("text")
"""


@pytest.fixture
def engine(tmp_path, monkeypatch):
    (tmp_path / "private_engine.py").write_text(ENGINE)
    monkeypatch.syspath_prepend(tmp_path)
    return "private_engine:Private"


def test_a_set_records_the_settings_that_its_target_names_and_no_option(engine, tmp_path):
    dataset = tashif.build_set(
        tmp_path / "set",
        documents=1,
        effort="quick",
        strategy="random",
        target=engine,
        target_options={"key": "s3cret", "timeout": "2 min"},
        target_calls=2,
        jobs=0,
        progress=False,
    )
    assert dataset.manifest["generator"]["settings"]["target"] == {"engine": engine, "settings": {}}
    files = (path for path in dataset.path.rglob("*") if path.is_file())
    assert not any(b"s3cret" in path.read_bytes() for path in files)


@pytest.mark.parametrize("timeout", ["2 min", None])
def test_so_does_a_result_made_on_a_worker(engine, tiny_set, timeout):
    options = {"key": "s3cret", "timeout": timeout}
    result = tashif.evaluate_set(tiny_set, engine, engine_options=options, jobs=1, progress=False)
    assert result["overall"]["failures"] == 0
    assert "s3cret" not in json.dumps(result)


def test_a_preset_implies_its_engine(tiny_set, tmp_path):
    options = {"preset": "olmocr"}
    with pytest.raises(tashif.InputError, match="openai engine needs --base-url"):
        tashif.evaluate_set(tiny_set, engine_options=options)
    with pytest.raises(tashif.InputError, match="openai engine needs --base-url"):
        tashif.build_set(tmp_path / "set", target_options=options)
