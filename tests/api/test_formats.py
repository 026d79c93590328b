import json
import runpy
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import tashif
from tashif.dataset import schema
from tashif.dataset.load import load_set
from tashif.dataset.stored_sources import load_source
from tashif.evaluate import compare, results, shrink_folder
from tashif.grading import results as grades

ROOT = Path(__file__).parents[2]
VERSIONS = sorted((Path(__file__).parent / "fixtures").glob("v*"))
TEMPLATES = [
    path for folder in (ROOT / "examples", *VERSIONS) for path in sorted(folder.glob("*.toml"))
]

each_version = pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)


def test_the_published_schemas_are_current():
    """After a deliberate change, run schemas/generate.py."""
    generator = runpy.run_path(str(ROOT / "schemas" / "generate.py"))
    for name in generator["FORMATS"]:
        published = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_bytes())
        Draft202012Validator.check_schema(published)
        assert published == json.loads(generator["schema_text"](name))


def test_every_template_fits_its_schema(schema_faults):
    assert len(TEMPLATES) >= 4
    for path in TEMPLATES:
        assert schema_faults("template", tomllib.loads(path.read_text("utf-8"))) == [], path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("manifest", {"generator": {"command": "build"}}),
        ("manifest", {"schema_version": 1, "generator": {"command": "x"}, "samples": [{}]}),
        ("annotation", {"words": [{"text": "a", "polygon": [[1, 2, 3]]}]}),
        ("result", {"schema_version": 1}),
        ("comparison", {"schema_version": 1, "verdict": "pass"}),
        ("grades", {"schema_version": 1, "pages": [{"rung": 1}]}),
        ("shrink", {"schema_version": 1, "sample": "a"}),
        ("template", {"schema_version": 1, "layout": {"accent": [1, 2, 3]}}),
        ("template", {"schema_version": 1, "layout": {"colour": "#000000"}}),
    ],
)
def test_the_schemas_refuse_what_is_wrong(name, content, schema_faults):
    assert schema_faults(name, content)


def test_the_current_versions_have_fixtures_that_fit_the_schemas(schema_faults):
    by_name = {folder.name: folder for folder in VERSIONS}
    root = by_name[f"v{schema.SCHEMA_VERSION}"] / "set"
    assert schema_faults("manifest", root / "manifest.json") == []
    annotations = list((root / "annotations").iterdir())
    assert annotations
    assert [fault for path in annotations for fault in schema_faults("annotation", path)] == []
    formats = {"result": results, "comparison": compare, "grades": grades, "shrink": shrink_folder}
    for name, module in formats.items():
        assert schema_faults(name, by_name[f"v{module.SCHEMA_VERSION}"] / f"{name}.json") == []


def keys_of(value, path=""):
    if isinstance(value, list):
        return {key for each in value for key in keys_of(each, path)}
    items = value.items() if isinstance(value, dict) else ()
    return {path}.union(*(keys_of(each, f"{path}.{key}") for key, each in items))


@each_version
@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("comparison", compare.Comparison),
        ("grades", grades.Grades),
        ("shrink", shrink_folder.ShrinkRecord),
    ],
)
def test_no_key_of_an_old_output_is_lost(folder, name, model):
    old = (folder / f"{name}.json").read_bytes()
    assert keys_of(json.loads(old)) <= keys_of(json.loads(model.model_validate_json(old).to_json()))


@each_version
def test_an_old_set_opens_whole(folder):
    """Not that it replays: that holds only under the versions that its manifest records."""
    dataset = tashif.load_set(folder / "set")
    assert tashif.verify_set(dataset, quick=True)
    assert {bool(sample.rung) for sample in dataset} == {False, True}
    loaded = load_set(dataset.path)
    for sample in dataset:
        assert min(sample.image.size) > 100
        assert sample.truth
        assert sample.annotation["words"]
        assert {item["item"] for item in sample.answer["items"]} == {"basmati rice", "pipe 20mm"}
        assert load_source(loaded, loaded.manifest.samples[0]).editable()
    transcripts = list(dataset.transcripts())
    assert transcripts
    assert all(each.text and each.answer["date"] == "2026-10-16" for each in transcripts)


@each_version
def test_an_old_result_is_read_and_still_names_its_set(folder):
    old = folder / "result.json"
    assert tashif.compare_results(old, old)["overall"]["metrics"]["cer"]["difference"] == 0
    new = tashif.evaluate_set(folder / "set", lambda image: "", progress=False)
    assert new["protocol"]["set_digest"] == json.loads(old.read_bytes())["protocol"]["set_digest"]


@each_version
def test_an_old_template_draws(folder):
    page = tashif.render_page(template=folder / "template.toml")
    assert page.verdict
    assert page.image.width == 1000
    assert "Total due" in page.truth
