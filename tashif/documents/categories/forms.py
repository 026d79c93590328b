"""A form that someone has filled in: labelled entries, ticked boxes and a declaration."""

from random import Random

from tashif.documents.categories.draft import Draft, cell
from tashif.documents.corpus.grammar import Filler
from tashif.documents.corpus.library import Language, load_library, read_data

TICKED, UNTICKED = "☑", "☐"

_OPTIONAL, _SEVERAL = "?", "*"


def write_form(language: Language, rng: Random) -> Draft:
    data = read_data("forms")[language]
    subject = rng.choice(data["subjects"])
    filler = Filler({**load_library(language).page_slots(rng), **data["slots"]}, rng)
    colon = data["colon"]

    draft = Draft("form", language)
    draft.add(
        "running",
        cell("name", filler.fill(subject["org"])),
        cell("text", filler.fill(data["code"])),
    )
    draft.say("title", filler.fill(subject["title"]), role="title")
    draft.say("note", filler.fill(data["instruction"]))
    sections = (data["applicant"], subject["entries"])
    for heading, questions in zip(data["sections"], sections, strict=True):
        draft.say("heading", filler.fill(heading), role="heading")
        for question, answers in questions.items():
            if question.startswith(_OPTIONAL) and rng.random() < 0.45:
                continue
            label = cell("label", filler.fill(question.lstrip(_OPTIONAL + _SEVERAL)) + colon)
            if isinstance(answers, str):
                is_blank = question.startswith(_OPTIONAL) and rng.random() < 0.2
                draft.add("entry", label, cell("value", "" if is_blank else filler.fill(answers)))
                continue
            ticked = rng.sample(answers, rng.randint(1, 2) if _SEVERAL in question else 1)
            boxes = [
                (cell("tick", TICKED if option in ticked else UNTICKED), cell("option", option))
                for option in answers
            ]
            draft.add("choice", label, *(field for box in boxes for field in box))
    draft.add("declaration", cell("tick", TICKED), cell("text", filler.fill(data["declaration"])))
    for label_text, pattern in data["signed"].items():
        draft.add("entry", cell("label", label_text + colon), cell("value", filler.fill(pattern)))
    return draft
