"""Another package adds a kind of document, an effect, an operator and an engine."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import tashif

EXAMPLE = Path(__file__).parents[2] / "examples" / "weighbridge"
MORE = """
import tashif, weighbridge

def register():
    weighbridge.register()
    tashif.register_effect("dusk", lambda grey, severity, rng: grey * 0.9, family="camera")
    tashif.register_operator("shout", lambda text, rng: text.upper(), family="human", drawn=True)
    tashif.register_engine("mute", lambda image: "{}")
"""


@pytest.fixture
def run(tmp_path):
    """Runs the command in a folder outside the checkout, where the plug-in is installed."""
    (tmp_path / "more.py").write_text(MORE)
    (info := tmp_path / "more-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: more\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tashif.plugins]\nmore = more:register\n")
    paths = [str(tmp_path), str(EXAMPLE), *filter(None, [os.environ.get("PYTHONPATH")])]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "PYTHONDONTWRITEBYTECODE": "1"}

    def tashif_command(*words):
        command = [Path(sys.executable).with_name("tashif"), *words]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    return tashif_command


def test_a_plugins_kind_builds_on_a_worker_verifies_and_is_scored(run, tmp_path):
    quick = ("--documents", "1", "--target-calls", "3", "--jobs", "1", "--task", "extract")
    run("build", "set", "--category", "weighbridge_ticket", "--target", "mute", *quick)
    run("verify", "set", "--jobs", "1")
    dataset = tashif.load_set(tmp_path / "set")
    assert dataset.manifest["generator"]["settings"]["registered"] == [
        "effect dusk (camera)",
        "operator shout (human)",
    ]
    answer = dataset[0].answer
    assert int(answer["net"]) == sum(int(load["weight"]) for load in answer["loads"])
    reply = json.dumps(answer | {"ticket": "WB-1"})
    result = tashif.evaluate_set(dataset, lambda image: reply, task="extract", progress=False)
    wrong = {name for name, values in result["overall"]["fields"].items() if values["wrong"]}
    assert wrong == {"ticket"}


def test_a_registered_effect_can_tint_and_turn_the_sheet():
    tashif.register_effect(
        "sunset",
        lambda grey, severity, rng: grey,
        family="camera",
        colour=lambda planes, severity, rng: planes + [-20, 20],  # noqa: RUF005
        angle=lambda severity, rng: 5 * severity,
    )
    clean = tashif.render_page(category="receipt")
    page = tashif.degrade_page(clean, {"sunset": 1})
    red, _, blue = page.image.getpixel((page.image.width // 2, page.image.height // 2))
    (_, left), (_, right), *_ = page.annotation["words"][0]["polygon"]
    assert page.verdict
    assert red > blue + 20
    assert right > left + 2


@pytest.mark.parametrize(
    ("name", "schema", "message"),
    [
        ("tax_invoice", None, "built-in kind"),
        ("chat_orders", None, "built-in category"),
        ("mine", {"type": "string"}, "schema of an object"),
        ("mine", {"properties": {"a": {"x-kind": "colour"}}}, "x-kind is 'colour'"),
    ],
)
def test_a_faulty_kind_is_refused_when_it_is_registered(name, schema, message):
    with pytest.raises(tashif.InputError, match=message):
        tashif.register_kind(name, lambda rng: {}, template=EXAMPLE / "ticket.xml", schema=schema)
