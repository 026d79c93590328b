"""The manual's commands run, and its links, options and scripts exist."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import click
import pytest

from tashif.cli.main import cli

PROJECT = Path(__file__).parents[1]
PAGES = [
    page
    for pattern in ("README.md", "docs/**/*.md", "examples/**/README.md", "fonts/README.md")
    for page in sorted(PROJECT.glob(pattern))
]
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
PAGE_NAME = re.compile(r"(?<![\w/])docs/[\w/-]+\.md")
LINK = re.compile(r'\]\(([^)\s]+)[^)]*\)|(?:src|href)="([^"]+)"')


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(PROJECT)))


def blocks(page, *languages):
    found = FENCED.findall(page.read_text("utf-8"))
    return [body for _, language, body in found if language in languages]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ +(.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(page):
    """Every command line that a page shows, run or not."""
    shown = "\n".join(blocks(page, "sh", "console")).replace("\\\n", " ").splitlines()
    return shown + re.findall(r"`([^`\n]+)`", prose(page))


@each([page for page in PAGES if blocks(page, "sh")])
def test_sh_blocks_run_in_order(page, tmp_path):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", "\n".join(blocks(page, "sh"))],
        cwd=tmp_path / "examples/wholesaler" if "wholesaler" in page.parts else tmp_path,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:]


@each(PAGES)
def test_relative_links_resolve(page):
    broken = []
    for found in LINK.finditer(re.sub(r"`[^`\n]*`", "", prose(page))):
        link = found[1] or found[2]
        if not re.match(r"[a-z]+:", link):
            path, _, anchor = unquote(link).partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(link)
    assert broken == []


@each(PAGES)
def test_commands_that_are_only_shown_name_real_options_scripts_and_targets(page):
    context, unknown = click.Context(cli), []
    targets = re.findall(r"^([\w-]+):", (PROJECT / "Makefile").read_text(), re.MULTILINE)
    for line in commands(page):
        scripts = re.findall(r"(?<![\w/])(?:benchmarks|scripts|schemas|tests)/[\w/]+\.py", line)
        unknown += [script for script in scripts if not (PROJECT / script).is_file()]
        unknown += set(re.findall(r"^(?:\$ )?make ([a-z-]+)", line)).difference(targets)
        for name, rest in re.findall(r"(?:^|\$ +|bin/)tashif ([a-z]+)([^|;&#]*)", line):
            if command := cli.get_command(context, name):
                flags = {flag for option in command.get_params(context) for flag in option.opts}
                unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "", rest)
                unknown += set(re.findall(r"(?<= )--[\w-]+", unquoted)) - flags
            else:
                unknown.append(name)
    assert unknown == []


def test_the_readme_leads_to_every_page():
    links = {link for link, _ in LINK.findall(prose(PROJECT / "README.md"))}
    pages = {page.relative_to(PROJECT).as_posix() for page in PROJECT.glob("docs/**/*.md")}
    assert pages - links == set()


def test_the_pages_that_code_and_examples_name_exist():
    files = [*PROJECT.glob("examples/*.toml"), *PROJECT.glob("examples/*.xml")]
    for folder in ("tashif", "benchmarks", "scripts", "search", "render", "ocr", "degrade_img"):
        files += (PROJECT / folder).rglob("*.py")
    named = {name for file in files for name in PAGE_NAME.findall(file.read_text("utf-8"))}
    assert named
    assert {name for name in named if not (PROJECT / name).is_file()} == set()
