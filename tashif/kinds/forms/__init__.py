"""A form that someone has filled in: labelled entries, ticked boxes and a declaration."""

from random import Random
from typing import Any

from tashif.documents.catalogue import Catalogue
from tashif.documents.corpus.grammar import Filler
from tashif.documents.corpus.library import Language as Language
from tashif.documents.corpus.library import load_library, read_data
from tashif.kinds.parts import LANGUAGE_CODES, any_language, text_line

TICKED, UNTICKED = "☑", "☐"

_OPTIONAL, _SEVERAL = "?", "*"


def generate(rng: Random, catalogue: Catalogue) -> dict[str, Any]:
    language = any_language(rng)
    data = read_data("forms")[language]
    subject = rng.choice(data["subjects"])
    fill = Filler({**load_library(language).page_slots(rng), **data["slots"]}, rng).fill

    def entry(question: str, answers: str | list[str]) -> dict[str, Any]:
        label = fill(question.lstrip(_OPTIONAL + _SEVERAL)) + data["colon"]
        if isinstance(answers, str):
            is_blank = question.startswith(_OPTIONAL) and rng.random() < 0.2
            return {"label": label, "value": "" if is_blank else fill(answers), "options": []}
        ticked = rng.sample(answers, rng.randint(1, 2) if _SEVERAL in question else 1)
        options = [{"tick": TICKED if x in ticked else UNTICKED, "option": x} for x in answers]
        return {"label": label, "options": options}

    def entries(questions: dict[str, Any]) -> list[dict[str, Any]]:
        asked = (q for q in questions if not q.startswith(_OPTIONAL) or rng.random() > 0.45)
        return [entry(question, questions[question]) for question in asked]

    sections = zip(data["sections"], (data["applicant"], subject["entries"]), strict=True)
    return {
        "languages": LANGUAGE_CODES[language],
        "heading": [
            text_line("running", fill(subject["org"]), fill(data["code"])),
            text_line("title", fill(subject["title"])),
            text_line("note", fill(data["instruction"])),
        ],
        "sections": [
            {"heading": [text_line("heading", fill(heading))], "entries": entries(questions)}
            for heading, questions in sections
        ],
        "declaration": [text_line("declaration", TICKED, fill(data["declaration"]))],
        "signed": entries(data["signed"]),
    }
