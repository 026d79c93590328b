"""Documents and recipes stored by a release give the pages that they gave then.

`replays.json.gz` has a document of every layout, and between them the recipes use every effect.
"""

import gzip
import hashlib
import json
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from tashif.dataset.annotate import page_annotation
from tashif.documents.catalogue import builtin_catalogue
from tashif.frozen.look import Look
from tashif.frozen.model import Document
from tashif.frozen.source import FrozenSource
from tashif.search.recipe import Recipe
from tashif.search.replayer import Replayer
from tashif.search.variants import page_variant
from tashif.versions import library_versions

STORED = json.loads(
    gzip.decompress((Path(__file__).parent / "fixtures/v1/replays.json.gz").read_bytes())
)
each_case = pytest.mark.parametrize("case", STORED["cases"], ids=lambda c: c["document"]["id"])


def short_hash(content):
    return hashlib.sha256(content).hexdigest()[:16]


def parsed(kind, content):
    return TypeAdapter(kind).validate_json(json.dumps(content))


@each_case
def test_a_recipe_keeps_its_digest(case):
    assert parsed(Recipe, case["recipe"]).digest == case["digest"]


@each_case
def test_an_old_recipe_replays(case):
    look = parsed(Look, STORED["looks"][case["look"]])
    source = FrozenSource(parsed(Document, case["document"]), look, builtin_catalogue())
    page = page_variant(Replayer(source).print(parsed(Recipe, case["recipe"])), 0.1)
    annotation = json.loads(page_annotation(page).model_dump_json(exclude_none=True))
    assert page.truth == case["truth"]
    assert page.family == case["family"]
    assert annotation.get("answer") == case["answer"]
    assert [[f["role"], f["text"], f["status"]] for f in annotation["fields"]] == case["fields"]
    if STORED["versions"].items() <= library_versions().items():  # others may move a pixel
        assert short_hash(json.dumps(annotation["words"]).encode()) == case["words"]
        assert short_hash(page.image) == case["image"]
