"""A machine that lacks something is told what to install, or has it installed."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = Path(__file__).parents[2]
TASHIF = Path(sys.executable).with_name("tashif")


@pytest.fixture
def bare_machine(tmp_path):
    """Runs the set-up with no Tesseract or browser in sight, and stand-ins that log their calls."""
    programs = tmp_path / "bin"
    for folder in (programs, tmp_path / "scripts", tmp_path / ".venv/bin"):
        folder.mkdir(parents=True)
    for name in ("scripts/setup", "pyproject.toml", "constraints.txt"):
        shutil.copy(PROJECT / name, tmp_path / name)
    for name in ("dirname", "grep", "tr", "cat", "cksum", "env"):
        (programs / name).symlink_to(shutil.which(name))

    def stand_in(path, script):
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def run(*arguments, user=0, system="Linux", managers=("apt-get", "sudo"), minor=11):
        stand_in(programs / "id", f"echo {user}")
        stand_in(programs / "uname", f"echo {system}")
        for name in managers:
            stand_in(programs / name, f'echo "ran {name} $*" >&2')
        pretend = f"import sys; sys.version_info = (3, {minor})"
        python = f"""case "$*" in
            *libGL*) exit 1;;
            *version_info*) exec "{sys.executable}" -c "{pretend}; $2";;
            *pip*) echo "ran $*" >&2;;
            esac"""
        stand_in(tmp_path / ".venv/bin/python", python)
        stand_in(tmp_path / ".venv/bin/pip", "")
        command = [tmp_path / "scripts/setup", *arguments]
        return subprocess.run(command, env={"PATH": programs}, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(("user", "program"), [(0, "apt-get"), (1000, "sudo")])
def test_apt_installs_what_is_missing_after_saying_so(bare_machine, user, program):
    done = bare_machine(user=user)
    announcement, _, install = (line for line in done.stderr.splitlines() if "apt-get" in line)
    assert done.returncode == 0
    assert announcement.startswith("set-up: installing system packages with " + program)
    assert install.startswith(f"ran {program} ")
    packages = set(install.split())
    assert {"tesseract-ocr", "tesseract-ocr-ara", "tesseract-ocr-chi-tra", "libgl1"} <= packages
    assert packages.isdisjoint({"libglib2.0-0", "chromium"})


def test_homebrew_runs_without_sudo(bare_machine):
    done = bare_machine(user=501, system="Darwin", managers=["brew"])
    assert "ran brew install tesseract tesseract-lang\n" in done.stderr


def test_elsewhere_the_packages_are_named(bare_machine):
    done = bare_machine(managers=[])
    assert done.returncode == 3
    assert "tesseract-ocr-ara" in done.stderr


def test_python_packages_are_installed_only_when_more_are_needed(bare_machine):
    installs = ["pip install" in bare_machine(purpose).stderr for purpose in ["run", "test"] * 2]
    assert installs == [True, True, False, False]


@pytest.mark.parametrize(("minor", "pinned"), [(11, True), (14, True), (15, False)])
def test_a_python_too_new_for_the_pins_goes_without_them(bare_machine, minor, pinned):
    demo, tests = bare_machine(minor=minor), bare_machine("test", minor=minor)
    assert demo.returncode == 0
    assert ("-c constraints.txt" in demo.stderr) == pinned != ("may compile" in demo.stderr)
    assert tests.returncode == (0 if pinned else 3)


def test_every_dependency_is_pinned_within_its_range_and_without_an_address():
    pins = dict(line.split("==") for line in (PROJECT / "constraints.txt").read_text().split())
    pins = {canonicalize_name(name): version for name, version in pins.items()}
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            assert pins[canonicalize_name(wanted.name)] in wanted.specifier


@pytest.mark.parametrize("command", [["doctor"], ["build", "out"]])
def test_a_missing_libgl_names_its_packages(tmp_path, command):
    message = "libGL.so.1: cannot open shared object file: No such file or directory"
    (tmp_path / "cv2.py").write_text(f"raise ImportError({message!r})")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(
        [TASHIF, *command], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 3
    assert "libgl1 libglib2.0-0" in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def test_the_dependencies_are_exactly_what_the_source_imports():
    settings = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    extras = settings["project"]["optional-dependencies"]
    required = {Requirement(line).name for line in settings["project"]["dependencies"]}
    optional = {Requirement(line).name for name in extras.keys() - {"dev"} for line in extras[name]}
    importing = re.compile(r'^ *(?:import (\w+)|from (\w+)\S* import)|import_module\("(\w+)', re.M)
    modules = {
        "".join(found)
        for folder in {
            PROJECT / "tashif",
            *(p for p in (PROJECT / "tashif").iterdir() if p.is_symlink()),
        }
        for file in folder.rglob("*.py")
        for found in importing.findall(file.read_text("utf-8"))
    }
    owners = metadata.packages_distributions()
    used = [set(map(canonicalize_name, owners[m])) for m in modules & owners.keys() - {"tashif"}]
    brought_along = {"dask", "pydantic-core"}  # by distributed and pydantic, at their own versions
    assert [names for names in used if names.isdisjoint(required | optional | brought_along)] == []
    assert required <= set().union(*used)


def test_a_terminal_without_arabic_is_no_reason_to_crash(tmp_path):
    for name in ("عربي/images/a.png", "عربي/ground_truth/a.txt"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("a")
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    command = [TASHIF, "verify", "--quick", tmp_path / "عربي"]
    assert subprocess.run(command, env=environment, capture_output=True).returncode == 0


def test_help_imports_nothing_heavy():
    script = "import sys; from tashif.cli.main import main; main(['--help']); print(*sys.modules)"
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "verify" in shown
    assert {"numpy", "PIL", "pydantic", "cv2", "httpx"}.isdisjoint(shown.split())
