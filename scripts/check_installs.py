"""Installs the last commit as users do, into new environments, and runs the main job in each.

pip and uv each install from a wheel and from a git URL, and each of those meets both Pythons.
Tesseract must be there already.
"""

import argparse
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
NOT_SHIPPED = {"benchmarks", "docs", "eval_dataset", "examples", "schemas", "scripts", "tests"}
BUILD = "build set --documents 1 --effort quick --strategy random --target-calls 3 --jobs 1"
EVAL = "eval set --engine tesseract --report report.html --jobs 1"


@dataclass(frozen=True)
class Shell:
    """Runs programs in a folder, and ends the check when one fails."""

    folder: Path
    user: str | None = None

    def __call__(self, *command: object, expect: int = 0) -> str:
        environment = {
            k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")
        }
        if self.user:
            environment["HOME"] = str(self.folder)
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=environment,
            user=self.user,
            group=pwd.getpwnam(self.user).pw_gid if self.user else None,
            extra_groups=[] if self.user else None,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode != expect:
            sys.exit(f"{done.args} exited with {done.returncode}:\n{done.stdout}")
        return done.stdout


def find_uv(shell: Shell) -> Path:
    if found := shutil.which("uv"):
        return Path(found)
    shell(sys.executable, "-m", "pip", "install", "--target", "uv", "uv")
    return shell.folder / "uv/bin/uv"


def check_wheel(wheel: Path, tracked: list[str]) -> None:
    names = set(zipfile.ZipFile(wheel).namelist())
    metadata = {name for name in names if name.split("/")[0].endswith(".dist-info")}
    wanted = {
        "tashif/" + path.removeprefix("tashif/")
        for path in tracked
        if "/" in path and path[0] != "." and path.split("/")[0] not in NOT_SHIPPED
    }
    if wrong := wanted ^ (names - metadata):
        sys.exit(f"The wheel lacks these, or should not have them: {', '.join(sorted(wrong))}")
    if not any(name.endswith("/licenses/LICENSE") for name in metadata):
        sys.exit("The wheel has no licence.")
    print(
        f"ok {wheel.name}: {len(wanted)} files, all in tashif/, {wheel.stat().st_size / 1e6:.1f} MB"
    )


def check_install(shell: Shell, uv: Path | None, source: str, python: str) -> None:
    programs = shell.folder / "env/bin"
    if uv:
        shell(uv, "venv", "--python", python, "env")
        shell(uv, "pip", "install", "--python", "env", source)
    else:
        shell(python, "-m", "venv", "env")
        shell(programs / "pip", "install", "--no-compile", source)
    for command in (BUILD, EVAL):
        shell(programs / "tashif", *command.split())
    if "pip install" not in shell(
        programs / "tashif", "eval", "set", "--engine", "rapidocr", expect=3
    ):
        sys.exit("A missing extra does not give the command that installs it.")
    print(
        f"ok {'uv' if uv else 'pip'}, {'wheel' if source.endswith('.whl') else 'git URL'}, "
        f"{shell(programs / 'python', '--version').strip()}, user {shell('id', '-un').strip()}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oldest", help="the oldest Python that we support")
    parser.add_argument("newest")
    parser.add_argument(
        "--as-user",
        nargs=2,
        metavar=("NAME", "PYTHON"),
        help="when root: do the first install as this user, with a Python that they can run",
    )
    options = parser.parse_args()
    user, users_python = options.as_user or (None, options.oldest)
    with tempfile.TemporaryDirectory() as scratch:
        shell = Shell(Path(scratch))
        shell.folder.chmod(0o755)
        shell("git", "clone", PROJECT, "clone")
        uv = find_uv(shell)
        shell(uv, "build", "clone", "--python", options.newest, "--out-dir", "dist")
        (wheel,) = shell.folder.glob("dist/*.whl")
        check_wheel(wheel, shell("git", "-C", "clone", "ls-files", "-z").split("\0"))
        url = f"git+{(shell.folder / 'clone').as_uri()}"
        for installer, source, python, owner in (
            (None, str(wheel), users_python, user),
            (uv, str(wheel), options.newest, None),
            (uv, url, options.oldest, None),
            (None, url, options.newest, None),
        ):
            with tempfile.TemporaryDirectory() as folder:
                if owner:
                    shutil.chown(folder, owner)
                check_install(Shell(Path(folder), owner), installer, source, python)


if __name__ == "__main__":
    main()
