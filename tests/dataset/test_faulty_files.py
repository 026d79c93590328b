"""A faulty file of one of our own formats gives a clear error, never a traceback or a hang."""

import copy
import json
import math
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tashif.cli.main import main
from tashif.errors import InputError
from tashif.exporters.exporting import FORMATS
from tashif.exporters.staging import staged
from tashif.templates.toml_reader import parse_template

FIXTURES = Path(__file__).parents[1] / "api/fixtures/v1"

ODD = [None, True, 0, -1, 2**53, 10**400, 1e6, 1e308, math.nan, "", "\ud800", "\0", "..", [], {}]
RESULT = FIXTURES / "result.json"


def run(*arguments):
    return main(list(map(str, arguments)))


def places(content, above=()):
    """Every key, within the first element of each list."""
    if isinstance(content, dict | list):
        for key in content if isinstance(content, dict) else range(len(content[:1])):
            yield (*above, key)
            yield from places(content[key], (*above, key))


def changed(content, place, value):
    """As JSON text. An ellipsis removes the key."""
    holder = content = copy.deepcopy(content)
    for key in place[:-1]:
        holder = holder[key]
    if value is ...:
        del holder[place[-1]]
    else:
        holder[place[-1]] = value
    return json.dumps(content)


def mutations(content):
    place, value = st.sampled_from(list(places(content))), st.sampled_from([*ODD, ...])
    return st.builds(changed, st.just(content), place, value)


@pytest.fixture
def stored(stored_set, tmp_path):
    stored = stored_set
    (tmp_path / "replies").mkdir()
    (tmp_path / "replies" / f"{stored.sample['id']}.txt").write_text("rice 12")
    return stored


def evaluate(stored, out):
    replies = stored.root.with_name("replies")
    return run("eval", stored.root, "--predictions", replies, "--json", f"{out}/result.json")


@pytest.mark.parametrize("part", ["manifest", "annotation"])
def test_any_change_to_a_set(stored, part):
    content = stored.manifest if part == "manifest" else json.loads(stored.read("annotation"))

    @settings(max_examples=25)
    @given(mutations(content), st.sampled_from(list(FORMATS)))
    def check(text, format):
        if part == "manifest":
            (stored.root / "manifest.json").write_text(text)
        else:
            stored.forge(part, text.encode())
        with TemporaryDirectory() as out:
            assert run("export", format, stored.root, f"{out}/export") in (0, 2)
            assert evaluate(stored, out) in (0, 1, 2)
            assert run("verify", "--quick", stored.root) in (0, 1, 2)

    check()


@given(mutations(json.loads(RESULT.read_bytes())))
def test_any_change_to_a_result(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "changed-result.json"
    path.write_text(text)
    assert run("compare", RESULT, path) in (0, 1, 2)


@given(st.data(), st.sampled_from(["9" * 5000, "0x" + "f" * 5000, "nan", "-1", "[]", "{}", '""']))
def test_any_value_in_a_template(data, value):
    lines = (FIXTURES / "template.toml").read_text(encoding="utf-8").splitlines()
    number = data.draw(st.sampled_from([n for n, line in enumerate(lines) if "=" in line]))
    lines[number] = f"{lines[number].partition('=')[0]}= {value}"
    with suppress(InputError):
        assert parse_template("a.toml", "\n".join(lines)).schema_version == 1


@pytest.mark.parametrize(
    "polygon",
    [[], [[math.nan, 0]] * 4, [[0, 0], [1e6, 0], [1e6, 9], [0, 9]], [[0, 0], [600, 9]] * 99],
    ids=["empty", "NaN", "huge", "zigzag"],
)
def test_a_false_polygon_is_named(stored, tmp_path, capsys, polygon):
    annotation = json.loads(stored.read("annotation"))
    stored.forge("annotation", changed(annotation, ("lines", 1, "polygon"), polygon).encode())
    assert run("export", "tesstrain", stored.root, tmp_path / "out") == 2
    assert "camera.json: lines.1.polygon" in capsys.readouterr().err


def test_a_huge_count_is_named(tmp_path, capsys):
    place = "samples", 0, "tallies", "cer", "count"
    (tmp_path / "new.json").write_text(changed(json.loads(RESULT.read_bytes()), place, 10**400))
    assert run("compare", RESULT, tmp_path / "new.json") == 2
    assert "samples.0.tallies.cer.count: the number" in capsys.readouterr().err


@pytest.mark.parametrize("generator", ["tashif", "another"])
def test_half_a_character_is_named(stored, tmp_path, capsys, generator):
    stored.manifest["generator"]["name"], stored.sample["category"] = generator, "a\ud800"
    stored.save()
    assert evaluate(stored, tmp_path) == 2
    assert "samples.0.category: the text holds half" in capsys.readouterr().err


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("name", ["set/manifest.json", "set/ground_truth/*", "replies/*"])
def test_a_pipe_is_not_waited_for(stored, tmp_path, capsys, name):
    (path,) = tmp_path.glob(name)
    path.unlink()
    os.mkfifo(path)
    assert evaluate(stored, tmp_path) == 2
    assert f"{path.name}: a pipe" in capsys.readouterr().err


def test_an_export_clears_up_after_a_killed_one_and_nothing_else(stored, tmp_path):
    killed = (
        "import os, pathlib; from tashif.exporters.staging import staged\n"
        "with staged(pathlib.Path('out')) as folder: (folder / 'a').touch(); os._exit(9)"
    )
    (tmp_path / ".export-theirs" / "content").mkdir(parents=True)
    with staged(tmp_path / "other") as running:
        assert subprocess.run([sys.executable, "-c", killed], cwd=tmp_path).returncode == 9
        assert len(list(tmp_path.glob(".export-*"))) == 3
        assert run("export", "coco", stored.root, tmp_path / "out") == 0
        assert running.is_dir()
    assert [path.name for path in tmp_path.glob(".*")] == [".export-theirs"]
