"""Installs the last commit as users do, into new environments, and runs the main job in each.

pip and uv each install from a wheel and from a git URL, and each of those meets both Pythons.
One more install has the extras, and each of our dependencies at its lowest version.
Tesseract must be there already.
"""

import argparse
import json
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
BUILD = (
    "build set --category tax_invoice --traps wrong_sum --documents 1 --effort quick "
    "--family camera --jobs 1"
)
EVAL = "eval set --engine tesseract --sample tax_invoice-s0-0001-wrong_sum --jobs 1"
EXTRAS = ("dask", "heic", "parquet", "pdf", "rapidocr")
WRITE_PAGES = """
import pillow_heif
from PIL import Image, ImageDraw
page = Image.new("L", (600, 200), 255)
ImageDraw.Draw(page).text((40, 60), "Basmati rice 46.50", font_size=48)
page.save("pages/a.pdf", resolution=150)
pillow_heif.from_pillow(page).save("pages/b.heic")
for name in "ab":
    open(f"pages/{name}.txt", "w").write("Basmati rice 46.50")
"""
WITH_EXTRAS = (
    "doctor",
    "export chat set chat --task extract",
    "paper --documents 1 --generations 1 --report paper.html",
    "import pairs pages imported",
    "eval imported --engine rapidocr --jobs 1",
)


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
        if not (PROJECT / path).is_symlink()
    }
    if wrong := wanted ^ (names - metadata):
        sys.exit(f"The wheel lacks these, or should not have them: {', '.join(sorted(wrong))}")
    if not any(name.endswith("/licenses/LICENSE") for name in metadata):
        sys.exit("The wheel has no licence.")
    print(
        f"ok {wheel.name}: {len(wanted)} files, all in tashif/, {wheel.stat().st_size / 1e6:.1f} MB"
    )


@dataclass(frozen=True)
class Install:
    uv: Path | None  # None is pip
    source: str
    python: str
    user: str | None = None
    is_lowest: bool = False


def check_install(name: str, shell: Shell, install: Install) -> None:
    programs = shell.folder / "env/bin"
    if install.uv:
        shell(install.uv, "venv", "--python", install.python, "env")
        more = lowest_versions(shell, install.uv) if install.is_lowest else ()
        shell(install.uv, "pip", "install", "--python", "env", install.source, *more)
    else:
        shell(install.python, "-m", "venv", "env")
        shell(programs / "pip", "install", "--no-compile", install.source)
    shell(programs / "tashif", *BUILD.split())
    shell(programs / "tashif", *EVAL.split(), "--json", "result.json", "--report", "report.html")
    counts = json.loads((shell.folder / "result.json").read_bytes())["by_trap"]["wrong_sum"]
    if "twin" not in counts:
        sys.exit("The trapped page was not scored against its twin.")
    if install.is_lowest:
        (shell.folder / "pages").mkdir()
        shell(programs / "python", "-c", WRITE_PAGES)
        for command in WITH_EXTRAS:
            shell(programs / "tashif", *command.split())
        if len(list((shell.folder / "imported/images").iterdir())) != 2:
            sys.exit("The PDF and the HEIC photo were not both imported.")
    elif "pip install" not in shell(
        programs / "tashif", "eval", "set", "--engine", "rapidocr", expect=3
    ):
        sys.exit("A missing extra does not give the command that installs it.")
    print(
        f"ok {name}, {shell(programs / 'python', '--version').strip()}, "
        f"user {shell('id', '-un').strip()}",
        flush=True,
    )


def lowest_versions(shell: Shell, uv: Path) -> tuple[str, ...]:
    """The arguments that hold our own dependencies to their bounds, with one OpenCV."""
    (shell.folder / "excluded.txt").write_text("opencv-python-headless\n")
    extras = [f"--extra={name}" for name in EXTRAS]
    lowest = ["--resolution", "lowest-direct", "--python", "env", "-o", "lowest.txt"]
    shell(uv, "pip", "compile", PROJECT / "pyproject.toml", *extras, *lowest)
    return "--constraints", "lowest.txt", "--excludes", "excluded.txt"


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
    names = ("pip-wheel", "uv-wheel", "pip-git", "uv-git", "lowest")
    parser.add_argument("--only", action="append", choices=names)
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
        # pip 23.2 refuses `file:///` after extras.
        url = f"tashif[pdf] @ git+file://localhost{shell.folder / 'clone'}"
        installs = {
            "pip-wheel": Install(None, str(wheel), users_python, user),
            "uv-wheel": Install(uv, str(wheel), options.newest),
            "pip-git": Install(None, url, options.oldest),
            "uv-git": Install(uv, url, options.newest),
            "lowest": Install(uv, f"{wheel}[{','.join(EXTRAS)}]", options.oldest, is_lowest=True),
        }
        for name in options.only or installs:
            with tempfile.TemporaryDirectory() as folder:
                if owner := installs[name].user:
                    shutil.chown(folder, owner)
                check_install(name, Shell(Path(folder), owner), installs[name])


if __name__ == "__main__":
    main()
