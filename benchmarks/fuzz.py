"""Feeds each of our parsers mutations of good input, and keeps what gives a traceback or hangs.

A clear error (`TashifError`) is a right answer. Time is CPU time, whatever else is running.
"""

import argparse
import contextlib
import io
import json
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from tashif.cli.main import main as tashif
from tashif.documents.answers import answer_of
from tashif.documents.corpus import read_corpus
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.records import read_catalogue
from tashif.documents.schema import completed_schema, infer_schema, read_schema
from tashif.errors import TashifError
from tashif.kinds import generate
from tashif.scoring.comparable import Rules
from tashif.scoring.extracted import extracted_outcomes
from tashif.scoring.field_map import mapped, read_field_map
from tashif.scoring.outcomes import Labels
from tashif.scoring.text import score_text
from tashif.scoring.transcribed import transcribed_outcomes
from tashif.validate.parser import parse

PROJECT = Path(__file__).parents[1]
EXAMPLES, STORED = PROJECT / "examples", PROJECT / "tests/api/fixtures/v2"
HANG_SECONDS = 30
TOKEN = re.compile(r'"[^"\n]{0,60}"|[\d.]+|\w+|\s+|.', re.DOTALL)
ODD = ["", "0", "-1", "1e308", "NaN", "9" * 40, "9" * 5000, "0.0001", "٣٫٥", "²", "½", "\0", "\r"]
ODD += ['""', '"\\ud800"', '"../x"', "null", "true", "[]", "{}", "\u202e", "\ufeff", "\u064b", "😀"]
ODD += ["[" * 3000, "<b>" * 1500, "{" * 1500, "|" * 500, "$", "\\", "&#0;", "*", "/", "(", "%", ","]


class Parser(NamedTuple):
    seeds: Sequence[str]
    read: Callable[[str], object]


class HangError(BaseException):
    pass


def mutated(text: str, others: Sequence[str], rng: Random) -> str:
    tokens = TOKEN.findall(text)
    for _ in range(rng.choice((1, 1, 2, 4))):
        at = rng.randrange(len(tokens) or 1)
        span = slice(at, at + rng.choice((1, 1, 1, 3, 20)))
        donor = TOKEN.findall(rng.choice(others))
        start = rng.randrange(len(donor))
        choices = [[rng.choice(ODD)], donor[start : start + rng.choice((1, 8))], []]
        choices += [tokens[span] * rng.choice((2, 200)), [rng.choice(ODD), *tokens[span]]]
        tokens[span] = rng.choices(choices, (5, 3, 1, 1, 1))[0]
    return "".join(tokens)


def parsers(scratch: Path) -> dict[str, Parser]:
    shutil.copytree(EXAMPLES, scratch, dirs_exist_ok=True)
    shutil.copytree(STORED / "set", stored := scratch / "set")
    goods = trade_catalogue()
    invoice = generate("tax_invoice", "a", 0, goods)
    schema, lines = read_schema(invoice.schema), invoice.pages[0].lines()
    answer = answer_of([field for line in lines for field in line.fields], schema)
    labels, plain = Labels(answer, schema), json.dumps(answer, ensure_ascii=False)
    cases = json.loads((PROJECT / "tests/scoring/notations.json").read_text("utf-8"))
    replies = [text for text in _strings(cases) if len(text) > 30]
    orders = [path.read_text("utf-8") for path in sorted(stored.glob("transcripts/*"))]
    (scratch / "corpus").mkdir()

    def file(path: Path, read: Callable[[Path], object], *seeds: str) -> Parser:
        def written(text: str) -> object:
            path.write_bytes(text.encode())
            return read(path)

        return Parser([*seeds, *([path.read_text("utf-8")] if path.exists() else [])], written)

    def command(*arguments: object) -> None:
        shutil.rmtree(scratch / "out", ignore_errors=True)
        (scratch / "out.png").unlink(missing_ok=True)
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            tashif(list(map(str, arguments)))

    def checked(path: Path) -> None:
        for options in ((), ("--category", "tax_invoice")):
            command("build", "out", "--records", path, "--documents", 1, "--check", *options)

    def previewed(path: Path) -> None:
        command("preview", path, "--out", "out.png")

    def transcription(text: str) -> None:
        score_text(replies[0], text, Rules())
        score_text(text, replies[0], Rules())
        transcribed_outcomes(labels, text, goods)

    def own_schema(text: str) -> None:
        try:
            content = json.loads(text)
        except (ValueError, RecursionError):
            return
        read_schema(completed_schema(content, infer_schema(answer), "schema.json"))

    def scored_set(_: Path) -> None:
        command("eval", stored, "--predictions", stored / "ground_truth", "--jobs", 0)
        command("verify", stored, "--quick")

    register = (EXAMPLES / "wholesaler/register.csv").read_text("utf-8")
    field_map = json.dumps({"items/*/price": "items/*/amount", "number": "order_reference"})
    return {
        "records": file(scratch / "records.csv", checked, register[:1500]),
        "catalogue": file(scratch / "catalogue.csv", read_catalogue),
        "corpus": file(scratch / "corpus/a.txt", lambda path: read_corpus(path.parent), *replies),
        "xml-template": file(scratch / "invoice.xml", previewed),
        "toml-template": file(
            scratch / "layout.toml", previewed, (EXAMPLES / "form.toml").read_text("utf-8")
        ),
        "transcription": Parser(replies, transcription),
        "extraction": Parser([plain], lambda text: extracted_outcomes(labels, text, goods)),
        "field-map": file(
            scratch / "map.json", lambda p: mapped(answer, read_field_map(p, [schema])), field_map
        ),
        "schema": Parser([json.dumps(invoice.schema), plain], own_schema),
        "order": Parser(orders, lambda text: parse(text, goods)),
        "manifest": file(stored / "manifest.json", scored_set),
        "result": file(
            scratch / "result.json",
            lambda path: command("compare", STORED / "result.json", path),
            (STORED / "result.json").read_text("utf-8"),
        ),
    }


def _strings(content: object) -> list[str]:
    if isinstance(content, dict | list):
        parts = content.values() if isinstance(content, dict) else content
        return [text for part in parts for text in _strings(part)]
    return [content] if isinstance(content, str) else []


def fuzz(parser: Parser, seconds: float, rng: Random) -> tuple[int, dict[str, str]]:
    """The number of inputs, and one input for each place that failed."""
    faults, count, end = {}, 0, time.process_time() + seconds
    while time.process_time() < end:
        text, count = mutated(rng.choice(parser.seeds), parser.seeds, rng), count + 1
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            parser.read(text)
        except TashifError:
            pass
        except (Exception, HangError) as error:
            ours = [f for f in traceback.extract_tb(error.__traceback__) if "tashif" in f.filename]
            place = f"{Path(ours[-1].filename).name}:{ours[-1].lineno}" if ours else ""
            faults.setdefault(f"{type(error).__name__} {place}", text)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return count, faults


def _give_up(*_: object) -> None:
    raise HangError


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parsers", nargs="*", help="all of them, unless some are named")
    options.add_argument("--minutes", type=float, default=10, help="for each parser")
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--faults", type=Path, default="fuzz-faults", help="a folder for inputs")
    given = options.parse_args()
    kept, failed = given.faults.absolute(), False
    signal.signal(signal.SIGPROF, _give_up)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        every = parsers(Path(scratch))
        for name in given.parsers or every:
            count, faults = fuzz(every[name], 60 * given.minutes, Random(given.seed))
            print(f"{name}: {count:,} inputs, faults: {', '.join(faults) or 'none'}", flush=True)
            for fault, text in faults.items():
                kept.mkdir(exist_ok=True, parents=True)
                (kept / re.sub(r"\W+", "-", f"{name} {fault}")).write_bytes(text.encode())
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
