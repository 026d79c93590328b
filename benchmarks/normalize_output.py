"""Print a model's output as `tashif eval` scores it, with its lines kept.

python benchmarks/normalize_output.py reply.md
"""

import sys
from pathlib import Path

import click

from tashif.evaluate.predictions import decode_reply
from tashif.textops.normal_forms import PROFILES, normalize


@click.command()
@click.argument("files", nargs=-1, type=click.File("rb"))
@click.option("--normalize", "profile", type=click.Choice(PROFILES), default="standard")
def main(files, profile):
    """Normalise FILES, or standard input."""
    for file in files or [sys.stdin.buffer]:
        text = normalize(decode_reply(file.read(), Path(file.name)), profile, keep_lines=True)
        sys.stdout.buffer.write(f"{text}\n".encode())


if __name__ == "__main__":
    main()
