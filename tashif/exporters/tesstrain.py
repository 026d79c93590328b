"""Line images for tesstrain, in a folder for each of Tesseract's models."""

from collections import Counter
from collections.abc import Iterable, Iterator

import regex
from bidi.algorithm import get_display

from tashif.documents.scripts import has_latin
from tashif.exporters.page import ExportJob, ExportPage, File
from tashif.exporters.strips import Phrase, strips
from tashif.messages import counted
from tashif.textops.ideographs import has_ideographs

_ARABIC = regex.compile(r"[\p{Block=Arabic}\p{Script=Arabic}]")  # its digits and signs too
_CHINESE_SIGN = regex.compile(r"[\u3000-\u303f\uff00-\uffef]")


def files(pages: Iterable[ExportPage], job: ExportJob) -> Iterator[File]:
    counts: Counter[str] = Counter()
    left_out = 0
    for page in pages:
        for name, image, phrase in strips(page, "L", _suits):
            if not _suits(phrase):
                left_out += 1
                continue
            model = _model(phrase.text, page)
            counts[model] += 1
            yield f"{model}-ground-truth/{name}.png", image
            yield f"{model}-ground-truth/{name}.gt.txt", f"{phrase.text}\n".encode()
    job.notes += (
        f"{counted(count, 'line')}: make training MODEL_NAME={model}_tuned START_MODEL={model} "
        f"GROUND_TRUTH_DIR=OUT/{model}-ground-truth{' LANG_TYPE=RTL' * (model == 'ara')}"
        for model, count in sorted(counts.items())
    )
    if left_out:
        job.notes.append(
            f"Left out {counted(left_out, 'phrase')} that mix Arabic with another script, or "
            "that tesstrain would put in another order than the image's."
        )


def _suits(phrase: Phrase) -> bool:
    """The Arabic model has no other letters, and tesstrain reorders its lines by `get_display`.

    That would turn `2026-10-16` round after an Arabic word, where a page keeps it as typed.
    """
    text = phrase.text
    if not _ARABIC.search(text):
        return text == phrase.visual
    return not (has_latin(text) or has_ideographs(text)) and get_display(text) == phrase.visual


def _model(text: str, page: ExportPage) -> str:
    if _ARABIC.search(text):
        return "ara"
    if has_ideographs(text) or _CHINESE_SIGN.search(text):
        return "chi_tra" if "chi_tra" in (page.sample.languages or ()) else "chi_sim"
    return "eng"
