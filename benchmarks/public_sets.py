"""Imports the real data sets under a folder, scores each, and prints a Markdown table.

    python benchmarks/public_sets.py DATA [--engines tesseract rapidocr] [--jobs J]

A sub-folder called funsd, sroie, cord or pubtabnet is imported as that; any other that holds
images, as pairs.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tashif.dataset.formats import IMPORT_FORMATS
from tashif.importers.importing import import_set
from tashif.scans.folder import ScanFolder


def score(folder: Path, engine: str, jobs: int) -> str:
    command = [Path(sys.executable).with_name("tashif"), "eval", folder, "--engine", engine]
    replies = folder.with_name(f"{folder.name}-{engine}")
    options = ["--jobs", str(jobs), "--json", "-", "--save-predictions", replies]
    run = subprocess.run([*command, *options], capture_output=True, text=True, check=False)
    if run.returncode:
        sys.exit(f"{engine} on {folder.name} failed:\n{run.stderr}")
    overall = json.loads(run.stdout)["overall"]
    teds = f", TEDS {overall['teds']:.2f}" if overall.get("teds") is not None else ""
    return f"{overall['cer']:.1%} / {overall['wer']:.1%}{teds}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--engines", nargs="+", default=["tesseract", "rapidocr"])
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    headings = ["Set", "Category", "Samples", *(f"{e} CER / WER" for e in arguments.engines)]
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    with TemporaryDirectory() as scratch:
        for source in sorted(arguments.data.iterdir()):
            if not source.is_dir() or not ScanFolder(source).scans:
                continue
            folder = Path(scratch, source.name)
            format = source.name if source.name in IMPORT_FORMATS else "pairs"
            summary = import_set(format, source, folder)
            cells = [source.name, ", ".join(summary.by_category), str(summary.samples)]
            cells += [score(folder, engine, arguments.jobs) for engine in arguments.engines]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
