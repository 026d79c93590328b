"""Feeds each of our parsers mutations of good input, and keeps what gives a traceback or hangs.

A clear error (`TashifError`) is a right answer. Time is CPU time, whatever else is running.
"""

import argparse
import contextlib
import re
import signal
import sys
import tempfile
import traceback
from collections.abc import Sequence
from pathlib import Path
from random import Random

from fuzzed_parsers import Parser, parsers
from processes import cpu_seconds

from tashif.errors import TashifError

HANG_SECONDS = 30
TOKEN = re.compile(r'"[^"\n]{0,60}"|[\d.]+|\w+|\s+|.', re.DOTALL)
ODD = ["", "0", "-1", "1e308", "NaN", "9" * 40, "9" * 5000, "0.0001", "٣٫٥", "²", "½", "\0", "\r"]
ODD += ['""', '"\\ud800"', '"../x"', "null", "true", "[]", "{}", "\u202e", "\ufeff", "\u064b", "😀"]
ODD += ["[" * 3000, "<b>" * 1500, "{" * 1500, "|" * 500, "$", "\\", "&#0;", "*", "/", "(", "%", ","]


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


def fuzz(parser: Parser, seconds: float, rng: Random) -> tuple[int, dict[str, str]]:
    """The number of inputs, and one input for each place that failed."""
    faults, count, end = {}, 0, cpu_seconds() + seconds
    while cpu_seconds() < end:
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
