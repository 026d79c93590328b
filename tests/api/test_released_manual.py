"""The cheap part of scripts/run_released_manual.py."""

import re
import runpy
import shlex
from pathlib import Path

import click

from tashif.cli.main import cli

blocks = runpy.run_path(str(Path(__file__).parents[2] / "scripts/run_released_manual.py"))["blocks"]


def test_every_command_of_the_first_manual_is_still_accepted():
    pages = [*blocks("sh").values(), *blocks("console").values()]
    text = "\n".join(block for page in pages for block in page).replace("\\\n", " ")
    commands = re.findall(r"(?:^|\$ +)tashif (.*)", text, re.MULTILINE)
    assert len(commands) > 35
    for name, *arguments in (shlex.split(line, comments=True) for line in commands):
        cli.get_command(click.Context(cli), name).make_context(name, arguments)


def test_its_python_runs_as_far_as_it_builds_no_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("python")["docs/python.md"][:3]), {})
    assert [path.stem for path in tmp_path.iterdir()] == ["photo"]
