"""CPU time of `tashif eval --predictions` on page-length texts, against another checkout's.

python benchmarks/scoring_speed.py [--against CHECKOUT] [--pages N] [--kind KIND]

Each figure is the whole command in one process: start-up, reading, every metric, the bootstrap and
the JSON file. Pages have 3,000 characters, are in English, Arabic and Chinese at 2:1:1, and each is
a document of its own. Predictions are in a code fence, with 3% of their characters changed.
`prose` pages are lines under a heading. `marked` pages end in a formula and a table of 12 rows,
which the prediction gives as HTML, and one line in five has a bold word.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from itertools import accumulate, cycle, islice
from pathlib import Path

import click

from tashif.workers.system import ONE_THREAD

PAGE_LENGTH = 3000
ERROR_RATE = 0.03
DISTINCT_PAGES = 2000  # more than any cache holds, so repeats cost as much
ALPHABETS = {
    "english_printed": "eeetttaaooiinnsshrdlcumwfgypbvk",
    "long_text": "eeetttaaooiinnsshrdlcumwfgypbvk",
    "arabic_printed": "ااالللييمموونتبرهعدسفكقحجشطصخضزثذغظَُّ",
    "simplified_chinese": "".join(map(chr, range(0x4E00, 0x4E00 + 2500))),
}
KINDS = ("prose", "marked")
HERE = Path(__file__).resolve().parents[1]


def page_maker(category, kind, rng):
    alphabet = ALPHABETS[category]
    chinese = category == "simplified_chinese"
    lengths = (1, 3) if chinese else (2, 9)
    vocabulary = ["".join(rng.choices(alphabet, k=rng.randint(*lengths))) for _ in range(5000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def line():
        words = rng.choices(vocabulary, cum_weights=zipf, k=12)
        return ("" if chinese else " ").join([*words, f"{rng.randint(1, 99999) / 100:.2f}"])

    def misread(text):
        letters = list(text)
        for place in range(len(letters)):
            if rng.random() < ERROR_RATE:
                other = rng.choice(alphabet)
                letters[place] = rng.choice((other, other, "", letters[place] + other))
        return "".join(letters)

    def prose(length):
        text = "# "
        while len(text) < length:
            text += line() + "\n"
        return text[:length]

    def prose_page():
        truth = prose(PAGE_LENGTH)
        return truth, f"```markdown\n{misread(truth)}\n```"

    def marked_page():
        rows = [[*rng.sample(vocabulary, 3), f"{rng.randint(1, 99999) / 100}"] for _ in range(12)]
        table = [f"| {' | '.join(row)} |" for row in rows]
        table.insert(1, "|---|---|---|---|")
        formula = f"x_{{{rng.randint(1, 999)}}} = \\frac{{a^2 + {rng.randint(1, 999)}}}{{2b}}"
        ending = f"\n\n$${formula}$$\n\n" + "\n".join(table)
        text = prose(PAGE_LENGTH - len(ending))
        lines = misread(text).split("\n")
        lines[1::5] = [f"**{line[:5].strip()}** {line[5:]}" for line in lines[1::5]]
        cells = ("".join(f"<td>{misread(cell)}</td>" for cell in row) for row in rows)
        html = "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"
        return text + ending, "\n".join(["```markdown", *lines, f"\\[{formula}\\]", html, "```"])

    return prose_page if kind == "prose" else marked_page


def write_set(folder, pages, size):
    for name in ("ground_truth", "predictions"):
        (folder / name).mkdir(parents=True)
    samples = []
    for number in range(size):
        category, truth, prediction = pages[number % len(pages)]
        (folder / f"ground_truth/{number}.txt").write_text(truth, encoding="utf-8")
        (folder / f"predictions/{number}.md").write_text(prediction, encoding="utf-8")
        samples.append(
            {
                "id": str(number),
                "image": f"images/{number}.png",
                "ground_truth": f"ground_truth/{number}.txt",
                "category": category,
                "source": {"name": "generated"},
                "sha256": "0" * 64,
                "rung": number % 5,
            }
        )
    generator = {"name": "tashif", "command": "build"}
    manifest = {"schema_version": 1, "generator": generator, "samples": samples}
    (folder / "manifest.json").write_text(json.dumps(manifest))


def measure(pages, size, checkouts):
    """For each checkout: CPU seconds, peak memory in MB, and the overall scores."""
    with tempfile.TemporaryDirectory() as name:
        write_set(Path(name), pages, size)
        return [run_eval(checkout, Path(name)) for checkout in checkouts]


def run_eval(checkout, folder):
    result = folder / "result.json"
    script = checkout / "benchmarks/run_accuracy.py"
    process = subprocess.Popen(
        [sys.executable, script, folder, "--predictions", folder / "predictions", "--json", result],
        env=os.environ | ONE_THREAD | {"PYTHONPATH": str(checkout)},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"tashif eval failed in {checkout}")
    overall = json.loads(result.read_text(encoding="utf-8"))["overall"]
    result.unlink()
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, megabytes, overall


def report_loops(page):
    category, truth, _ = page
    table = "\n| a | b |\n|---|---|\n| 1 | 2 |"
    loops = {"line": (truth, truth.splitlines()[1]), "table row": (truth + table, "| 1 | 2 |")}
    for name, (text, unit) in loops.items():
        reply = (f"{unit}\n" * 2**20)[: 2**20]
        [(seconds, _, overall)] = measure([(category, text, reply)], 1, [HERE])
        print(f"one page, a {name} repeated to 1 MB: {seconds:.1f} s (loops: {overall['loops']})")


@click.command()
@click.option("--against", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--pages", "size", type=click.IntRange(min=1), default=10_000, show_default=True)
@click.option("--kind", "kinds", type=click.Choice(KINDS), multiple=True, default=KINDS)
def main(against, size, kinds):
    """Time this checkout, and the one at --against on the same files."""
    checkouts = [HERE, *([against.resolve()] if against else [])]
    for kind in kinds:
        rng = random.Random(0)
        makers = [(category, page_maker(category, kind, rng)) for category in ALPHABETS]
        pages = [(c, *make()) for c, make in islice(cycle(makers), min(size, DISTINCT_PAGES))]
        for checkout in checkouts:
            measure(pages[:1], 1, [checkout])  # numba compiles on its first run
        runs = measure(pages, size, checkouts)
        for checkout, (seconds, megabytes, overall) in zip(checkouts, runs, strict=True):
            print(
                f"{size:,} {kind} pages, {checkout}: {seconds:.1f} s, {megabytes:.0f} MB, "
                f"CER {overall['cer']:.1%}",
                flush=True,
            )
        if against:
            print(f"ratio on {kind} pages: {runs[0][0] / runs[1][0]:.2f}", flush=True)
    report_loops(pages[0])


if __name__ == "__main__":
    main()
