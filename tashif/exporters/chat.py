"""Conversations for training a vision model: a page and a prompt, and then the right reply.

TRL and LLaMA-Factory mark the image's place in different ways, so each has its own list.
"""

import json
import re
from collections.abc import Iterable, Iterator

from tashif.errors import InputError
from tashif.exporters.page import ExportJob, ExportPage, File, json_line
from tashif.exporters.printed_answer import schema_of, with_values
from tashif.scoring.extracted import extraction_prompt
from tashif.scoring.values import UNREADABLE

_OCR_PROMPT = (
    "Transcribe all the text in this document exactly as it is printed, in reading order. Do not "
    "translate it, and do not correct its spelling or its figures. Write tables as Markdown, or "
    "as HTML where that cannot show them, and formulas as LaTeX."
)
_IMAGE = "<image>"
_PLACEHOLDER = re.compile("<image>|<video>|<audio>")  # trainers take these for files, in any turn
_SHAREGPT = "sharegpt.jsonl"
_DATASET_INFO = {
    "tashif": {
        "file_name": _SHAREGPT,
        "formatting": "sharegpt",
        "columns": {"messages": "messages", "images": "images"},
        "tags": {
            "role_tag": "role",
            "content_tag": "content",
            "user_tag": "user",
            "assistant_tag": "assistant",
        },
    }
}


def has_transcript(page: ExportPage) -> bool:
    return bool(page.text) and not page.sample.answer_only and not _PLACEHOLDER.search(page.text)


def has_answer(page: ExportPage) -> bool:
    return bool(page.answer) and not _PLACEHOLDER.search(json_line(page.answer))


def files(pages: Iterable[ExportPage], job: ExportJob) -> Iterator[File]:
    own_prompt = job.prompt and job.prompt.replace(_IMAGE, "", 1).strip()
    if own_prompt == "" or _PLACEHOLDER.search(own_prompt or ""):
        raise InputError(f"--prompt needs some words, and no placeholder but one {_IMAGE}.")
    for_trl, for_llama_factory = [], []
    for page in pages:
        image = f"images/{page.file_name}"
        yield image, page.image
        prompt, reply = _extraction(page) if job.task == "extract" else (_OCR_PROMPT, page.text)
        prompt = own_prompt or prompt
        names = {"id": page.sample.id, "document": page.sample.document or page.sample.id}
        in_parts = _turns([{"type": "image"}, _text_part(prompt)], [_text_part(reply)])
        for_trl.append(names | {"file_names": [image], "messages": in_parts})
        in_text = _turns(_IMAGE + prompt, reply)
        for_llama_factory.append(names | {"images": [image], "messages": in_text})
    for name, rows in (("metadata.jsonl", for_trl), (_SHAREGPT, for_llama_factory)):
        yield name, "".join(json_line(row) + "\n" for row in rows).encode()
    yield "dataset_info.json", json.dumps(_DATASET_INFO, indent=1).encode() + b"\n"


def _extraction(page: ExportPage) -> tuple[str, str]:
    """The prompt that `eval` sends for this kind of document, and the reply that it asks for."""

    def as_asked(path: str, value: object) -> object:
        return UNREADABLE if path in page.hidden else None if value == "" else value

    answer = with_values(page.answer, as_asked)
    return extraction_prompt([schema_of(page.annotation)]), json_line(answer)


def _turns(asked: object, replied: object) -> list[dict[str, object]]:
    return [{"role": "user", "content": asked}, {"role": "assistant", "content": replied}]


def _text_part(text: str) -> dict[str, str]:
    return {"type": "text", "text": text}
