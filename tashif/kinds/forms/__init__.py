"""A filled-in form: entries, ticked boxes, small print and a box for the office."""

from itertools import pairwise, starmap
from random import Random
from typing import Any

from tashif.documents.catalogue import Catalogue
from tashif.documents.corpus.grammar import Filler
from tashif.documents.corpus.library import load_library, read_data
from tashif.kinds.parts import LANGUAGE_CODES, any_language

TICKED, UNTICKED = "☑", "☐"

_OPTIONAL, _SEVERAL = "?", "*"
_MOVING_YEARS = range(2004, 2021, 2)
_NOTES = (12, 14)


def generate(rng: Random, catalogue: Catalogue) -> dict[str, Any]:
    language = any_language(rng)
    data = read_data("forms")[language]
    subject = rng.choice(data["subjects"])
    slots = {**load_library(language).page_slots(rng), **data["slots"]}
    fill = Filler(slots, rng).fill

    def entry(question: str, answers: str | list[str]) -> dict[str, Any]:
        label = fill(question.lstrip(_OPTIONAL + _SEVERAL)) + data["colon"]
        if isinstance(answers, str):
            is_blank = question.startswith(_OPTIONAL) and rng.random() < 0.2
            return {"label": label, "value": "" if is_blank else fill(answers), "options": []}
        ticked = rng.sample(answers, rng.randint(1, 2) if _SEVERAL in question else 1)
        options = [{"tick": TICKED if x in ticked else UNTICKED, "option": x} for x in answers]
        return {"label": label, "options": options}

    def entries(questions: dict[str, Any]) -> list[dict[str, Any]]:
        asked = (q for q in questions if not q.startswith(_OPTIONAL) or rng.random() > 0.3)
        return [entry(question, questions[question]) for question in asked]

    def past_address(start: int, end: int) -> list[str]:
        own = Filler(slots, rng)
        return [own.fill(cell.replace("#", f"{start}-{end}")) for cell in data["past"].values()]

    moves = sorted(rng.sample(_MOVING_YEARS, rng.randint(3, 4)))
    asked = (data["applicant"], subject["entries"], data["contact"], data["identity"])
    return {
        "languages": LANGUAGE_CODES[language],
        "issuer": fill(subject["org"]),
        "address": fill("{address7}"),
        "phone": fill("{phone3}"),
        "code": fill(data["code"]),
        "filing_code": fill("<1000000000-9999999999>"),
        "title": fill(subject["title"]),
        "instruction": fill(data["instruction"]),
        "sections": [
            {"heading": fill(heading), "entries": entries(questions)}
            for heading, questions in zip(data["sections"], asked, strict=True)
        ],
        "history": {
            "heading": fill(data["history"]),
            "columns": list(data["past"]),
            "rows": list(starmap(past_address, pairwise(moves))),
        },
        "notes_heading": fill(data["notes_heading"]),
        "notes": list(map(fill, rng.sample(data["notes"], rng.randint(*_NOTES)))),
        "declaration": {"tick": TICKED, "text": fill(data["declaration"])},
        "signed": entries(data["signed"]),
        "office": {"heading": fill(data["office"]), "entries": entries(data["clerk"])},
        "stamp": [fill(data["stamp"]), fill("{date}")],
    }
