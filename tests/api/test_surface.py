import ast
import inspect
import re
import runpy
import subprocess
import sys
import typing
from pathlib import Path

import click
import pytest

import tashif
from tashif.cli.main import cli

HERE = Path(__file__).parent
FUNCTIONS = {
    "build": "build_set",
    "release": "release_set",
    "verify": "verify_set",
    "eval": "evaluate_set",
    "compare": "compare_results",
    "grade": "grade_images",
    "shrink": "shrink_sample",
    "import": "import_set",
    "export": "export_set",
    "preview": "preview_template",
    "paper": "run_paper",
}


def test_public_names_signatures_and_flags_are_as_pinned():
    """What is pinned must work for ever. After an addition, run tests/api/surface.py."""
    now = runpy.run_path(str(HERE / "surface.py"))["surface"]()
    assert now.splitlines() == (HERE / "surface.txt").read_text(encoding="utf-8").splitlines()


def test_type_checkers_see_the_same_names_from_the_same_places():
    imports = [
        (alias.name, node.module)
        for node in ast.walk(ast.parse(inspect.getsource(tashif)))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.name in tashif.__all__
    ]
    homes = tashif._HOMES.items()
    assert sorted(imports) == sorted((n, f"tashif.{h}") for h, ns in homes for n in ns.split())
    assert sorted(name for name, _ in imports) == sorted(tashif.__all__)
    assert Path(tashif.__file__).with_name("py.typed").exists()
    with pytest.raises(AttributeError):
        tashif.build  # noqa: B018


def test_every_public_name_is_documented():
    page = (HERE.parents[1] / "docs/reference/python.md").read_text(encoding="utf-8")
    assert [name for name in tashif.__all__ if not re.search(rf"`{name}\b", page)] == []


@pytest.mark.parametrize(("command", "function"), FUNCTIONS.items())
def test_each_flag_is_a_keyword_of_its_function_with_the_same_choices(command, function):
    options = cli.get_command(click.Context(cli), command).params
    flags = {
        option.opts[0].removeprefix("--").replace("-", "_")
        for option in options
        if isinstance(option, click.Option) and not option.name.startswith("engine_")
    }
    parameters = inspect.signature(getattr(tashif, function)).parameters
    for option in options:
        if isinstance(option.type, click.Choice):
            kind = parameters[option.name].annotation
            literal = (
                kind if typing.get_origin(kind) is typing.Literal else typing.get_args(kind)[0]
            )
            assert typing.get_args(literal) == tuple(option.type.choices)
    left = {flag for flag in flags if flag not in parameters and f"{flag}_file" not in parameters}
    # These have another name here, or the returned value stands for them.
    others = {
        "build": "check",
        "release": "output_root",
        "eval": "details",
        "compare": "json require_pass set details",
        "grade": "json csv set",
    }
    assert left == set(others.get(command, "").split())


def bounded_flags():
    for command, function in FUNCTIONS.items():
        for option in cli.get_command(click.Context(cli), command).params:
            if isinstance(option.type, click.IntRange | click.FloatRange):
                yield function, option.opts[0][2:].replace("-", "_"), option.type.min


@pytest.mark.parametrize(("function", "name", "lowest"), list(bounded_flags()))
def test_a_number_that_is_too_low_for_a_flag_is_too_low_for_its_keyword(
    function, name, lowest, tmp_path
):
    function = getattr(tashif, function)
    needed = {"format": "pairs", "generator_seed": 1}
    given = {
        each.name: needed.get(each.name, tmp_path / "absent")
        for each in inspect.signature(function).parameters.values()
        if each.default is each.empty
    }
    # To a function, no jobs means its own process.
    with pytest.raises(tashif.InputError, match=name):
        function(**given | {name: -1 if name == "jobs" else lowest - 1})


def test_importing_is_cheap():
    script = (
        "import sys, tashif\n"
        "print(sorted(m for m in sys.modules if m.startswith(('tashif', 'numpy', 'pydantic'))))\n"
        "tashif.validate_text, tashif.load_set\n"
        "print(sorted({'cv2', 'augraphy', 'matplotlib', 'tesserocr'} & set(sys.modules)))"
    )
    output = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert output.stdout.splitlines() == ["['tashif']", "[]"], output.stderr
