"""CPU time of `tashif eval --predictions` on page-length texts, as the set grows.

python benchmarks/scoring_speed.py [SIZE ...]      (default: 10000 50000)

Each figure is the whole command in one process: start-up, reading, every metric, the bootstrap and
the JSON file. Pages have 3,000 characters, are in English, Arabic and Chinese at 2:1:1, and each is
a document of its own. Predictions are in a code fence, with 3% of their characters changed.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

from tashif.workers.system import ONE_THREAD

PAGE_LENGTH = 3000
ERROR_RATE = 0.03
DISTINCT_PAGES = 2000  # nothing is cached from page to page, so repeats cost as much
ALPHABETS = {
    "english_printed": "eeetttaaooiinnsshrdlcumwfgypbvk",
    "long_text": "eeetttaaooiinnsshrdlcumwfgypbvk",
    "arabic_printed": "ااالللييمموونتبرهعدسفكقحجشطصخضزثذغظَُّ",
    "simplified_chinese": "".join(map(chr, range(0x4E00, 0x4E00 + 2500))),
}
EVAL = [sys.executable, str(Path(__file__).with_name("run_accuracy.py"))]


def page_maker(category, rng):
    alphabet = ALPHABETS[category]
    chinese = category == "simplified_chinese"
    lengths = (1, 3) if chinese else (2, 9)
    vocabulary = ["".join(rng.choices(alphabet, k=rng.randint(*lengths))) for _ in range(5000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def line():
        words = rng.choices(vocabulary, cum_weights=zipf, k=12)
        return ("" if chinese else " ").join([*words, f"{rng.randint(1, 99999) / 100:.2f}"])

    def page():
        truth = "# "
        while len(truth) < PAGE_LENGTH:
            truth += line() + "\n"
        letters = list(truth := truth[:PAGE_LENGTH])
        for place in rng.sample(range(PAGE_LENGTH), int(PAGE_LENGTH * ERROR_RATE)):
            other = rng.choice(alphabet)
            letters[place] = rng.choice((other, other, "", letters[place] + other))
        return truth, f"```markdown\n{''.join(letters)}\n```"

    return page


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


def measure(pages, size):
    """CPU seconds, peak memory in MB, and the overall scores."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_set(folder, pages, size)
        result = folder / "result.json"
        arguments = [*EVAL, folder, "--predictions", folder / "predictions", "--json", result]
        process = subprocess.Popen(
            arguments, env=os.environ | ONE_THREAD, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("tashif eval failed")
        overall = json.loads(result.read_text(encoding="utf-8"))["overall"]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, megabytes, overall


def main():
    sizes = [int(size) for size in sys.argv[1:]] or [10_000, 50_000]
    rng = random.Random(0)
    makers = {category: page_maker(category, rng) for category in ALPHABETS}
    pages = [
        (c, *make()) for _ in range(DISTINCT_PAGES // len(makers)) for c, make in makers.items()
    ]

    first = None
    for size in sizes:
        seconds, megabytes, overall = measure(pages, size)
        first = first or seconds / size
        print(
            f"{size:>7,} pages: {seconds:6.1f} s, {1000 * seconds / size:.2f} ms a page "
            f"({seconds / size / first:.2f} times the first), {megabytes:.0f} MB, "
            f"CER {overall['cer']:.1%}",
            flush=True,
        )

    category, truth, prediction = pages[0]
    plain, _, _ = measure([(category, truth, prediction)], 1)
    print(f"one page: {plain:.1f} s")
    table = "\n| a | b |\n|---|---|\n| 1 | 2 |"
    loops = {"line": (truth, truth.splitlines()[1]), "table row": (truth + table, "| 1 | 2 |")}
    for name, (page, unit) in loops.items():
        reply = (f"{unit}\n" * 2**20)[: 2**20]
        seconds, _, overall = measure([(category, page, reply)], 1)
        print(f"one page, a {name} repeated to 1 MB: {seconds:.1f} s (loops: {overall['loops']})")


if __name__ == "__main__":
    main()
