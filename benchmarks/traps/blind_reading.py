"""Stacked papers for a reader that is given only images, and the scores of its replies.

`pages OUT` writes OUT/set, and OUT/trapped and OUT/twins with the images under names that tell
nothing. The reader writes NAME.json into a folder, and `score OUT FOLDER` counts the codes in it.
"""

import argparse
import json
from collections import Counter
from functools import partial
from hashlib import sha256
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import tashif
from tashif.building.drawn import generated_jobs
from tashif.building.plan import Job, Part
from tashif.building.run import Plan, run_plan
from tashif.building.work import make_page
from tashif.dataset.schema import Generator
from tashif.dataset.stored_sources import shared_files
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.schema import read_schema
from tashif.kinds import KINDS
from tashif.progress import SILENT
from tashif.scoring.extracted import extraction_prompt
from tashif.search.settings import SearchSettings
from tashif.templates.design import NO_DESIGN
from tashif.workers import WorkerSettings

LEAST_CODES = 18  # on the first page
# Every code in the answers of these papers. Nothing else on a page implies one.
PAPERS = ("goods_received", "bank_statement", "tax_invoice")
CODES = ("number", "order_reference", "delivery_note", "customer_number", "iban")
CODES += ("seller_tax_number", "buyer_tax_number", "code", "batch", "reference")


def is_code(path: str | None) -> bool:
    return (path or "").rpartition("/")[2] in CODES


def suits(job: Job, traps: list[str]) -> bool:
    if job.source.languages[0] != ("ara" if "indic_digits" in traps else "eng"):
        return False
    paths = {field.path for line in job.source.pages()[0].written() for field in line.fields}
    return sum(map(is_code, paths)) >= LEAST_CODES


def blind_name(sample: tashif.Sample) -> str:
    return sha256(sample.path.read_bytes()).hexdigest()[:8]


def paired(out: Path) -> dict[str, list[tashif.Sample]]:
    dataset = tashif.load_set(out / "set")
    twins = {entry["id"]: entry["twin"] for entry in dataset.manifest["samples"] if "twin" in entry}
    return {
        "trapped": [sample for sample in dataset if sample.id in twins],
        "twins": [sample for sample in dataset if sample.id in twins.values()],
    }


def write_pages(given: argparse.Namespace) -> None:
    goods, traps = trade_catalogue(), given.traps.split(",")
    jobs = []
    for kind in given.kinds:
        job = generated_jobs([kind], given.seed, NO_DESIGN, goods, None)
        jobs += islice((each for each in map(job, count()) if suits(each, traps)), given.documents)
    search = SearchSettings(given.seed, traps=tuple(traps), stack=len(traps))
    generator = Generator(command="release", seed=given.seed, settings={"traps": traps})
    part = Part(len(jobs), jobs.__getitem__)
    plan = Plan(generator, [part], shared_files(goods), partial(make_page, search), 3600)
    run_plan(plan, given.out / "set", False, WorkerSettings(jobs=given.jobs), SILENT)
    for name, samples in paired(given.out).items():
        (given.out / name).mkdir(exist_ok=True)
        for sample in samples:
            sample.image.save(given.out / name / f"{blind_name(sample)}.png")
    prompt = extraction_prompt(read_schema(KINDS[kind].schema) for kind in given.kinds)
    (given.out / "prompt.txt").write_text(prompt + "\n", "utf-8")


def score(given: argparse.Namespace) -> None:
    for name, samples in paired(given.out).items():
        replies = {sample.id: given.replies / f"{blind_name(sample)}.json" for sample in samples}
        with TemporaryDirectory() as folder:
            for sample in tashif.load_set(given.out / "set"):
                reply = replies.get(sample.id, Path())
                text = reply.read_text("utf-8") if reply.is_file() else "{}"
                Path(folder, f"{sample.id}.txt").write_text(text, "utf-8")
            result = tashif.evaluate_set(
                given.out / "set", predictions=folder, task="extract", progress=False, jobs=0
            )
        mistakes = {row["id"]: row.get("mistakes", ()) for row in result["samples"]}
        counts: Counter[str] = Counter()
        for sample in (each for each in samples if replies[each.id].is_file()):
            paths = {field.get("path") for field in sample.annotation["fields"]}
            codes = set(filter(is_code, paths))
            missed = [mistake for mistake in mistakes[sample.id] if mistake["path"] in codes]
            counts.update(pages=1, codes=len(codes), right=len(codes) - len(missed))
            counts.update(mistake["verdict"] for mistake in missed)
            for mistake in missed if given.misses else ():
                print(sample.id, blind_name(sample), json.dumps(mistake, ensure_ascii=False))
        if counts:
            print(f"{name}: {counts['right'] / counts['codes']:.1%} right", dict(counts))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    pages, scores = commands.add_parser("pages"), commands.add_parser("score")
    for command, work in ((pages, write_pages), (scores, score)):
        command.add_argument("out", type=Path)
        command.set_defaults(work=work)
    pages.add_argument("--traps", default="small_print,turned,repeated_digits,indic_digits")
    pages.add_argument("--kinds", nargs="+", choices=PAPERS, default=PAPERS[:2])
    pages.add_argument("--documents", type=int, default=4, help="of each kind")
    pages.add_argument("--seed", type=int, default=3101)
    pages.add_argument("--jobs", type=int, default=2)
    scores.add_argument("replies", type=Path)
    scores.add_argument("--misses", action="store_true", help="list each code that is not right")
    arguments = parser.parse_args()
    arguments.work(arguments)
