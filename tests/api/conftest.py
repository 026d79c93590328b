import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tashif.kinds import KINDS
from tashif.ocr.engines.registry import ENGINES
from tashif.search.extensions import only

SCHEMAS = Path(__file__).parents[2] / "schemas"


@pytest.fixture(autouse=True)
def nothing_stays_registered(monkeypatch):
    monkeypatch.setattr(ENGINES, "_added", {})
    monkeypatch.setattr(KINDS, "_added", {})
    with only(()):
        yield


@pytest.fixture(scope="session")
def schema_faults():
    def faults(name, content):
        schema = json.loads((SCHEMAS / f"{name}.schema.json").read_bytes())
        if isinstance(content, Path):
            content = json.loads(content.read_bytes())
        errors = Draft202012Validator(schema).iter_errors(content)
        return [f"{error.json_path}: {error.message[:200]}" for error in errors]

    return faults


@pytest.fixture(scope="session")
def tiny_set():
    return Path(__file__).parent / "fixtures" / "v1" / "set"
