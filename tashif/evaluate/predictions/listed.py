"""Replies that come all together: as a dict by id, or in a JSON or JSON Lines file."""

import json
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from tashif.documents.problems import Problems
from tashif.documents.text_files import read_text
from tashif.errors import InputError
from tashif.evaluate.predictions.journal import MAX_REPLY_BYTES, Prediction, well_formed
from tashif.evaluate.results import Reader, Task
from tashif.messages import some_of
from tashif.ocr.engines import Reply
from tashif.progress import Progress

_MAX_FILE_BYTES = 1024 << 20
_ID_KEYS = ("id", "file_name")
# The first of these that any row has holds the replies. A set's exported rows have their labels
# under "text" and "answer", so a reply that was added to them must come before those.
_REPLY_KEYS = ("prediction", "reply", "response", "output")
_LABEL_KEYS = {"ocr": ("text",), "extract": ("answer", "text")}
_EXAMPLE = '{"id": "ID", "prediction": "what the model read"}'
# Numbers stay as they were written, so that none is rounded.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


class ListedPredictions:
    """Predictions by id. An image's file name will do for its id."""

    reader = Reader(engine="predictions")

    def __init__(
        self, given: Path | Mapping[str, object], ids: Sequence[str], task: Task, progress: Progress
    ) -> None:
        problems = Problems(str(given) if isinstance(given, Path) else "predictions")
        rows = _read(given, task, problems) if isinstance(given, Path) else _pairs(given)
        known = set(map(_composed, ids))
        self._predictions: dict[str, Prediction] = {}
        for place, name, reply in rows:
            id = _composed(name)
            if id not in known and (stem := PurePosixPath(id.replace("\\", "/")).stem) in known:
                id = stem
            if id in self._predictions:
                problems.add(f"{place}: a second prediction for {id!r:.80}; keep one")
            try:
                self._predictions[id] = _prediction(reply, task)
            except (TypeError, ValueError, RecursionError) as error:
                problems.add(f"{place}: {error}")
        problems.raise_any()
        strays = [f"{id!r:.80}" for id in self._predictions if id not in known]
        if len(strays) == len(self._predictions):
            found = f"it has {some_of(strays, 1)}" if strays else "it is empty"
            raise InputError(
                f"{problems.subject} names no sample: {found}, and the set has {ids[0]!r}."
            )
        if strays:
            progress.note(f"Predictions that match no sample: {some_of(strays, 1)}.")

    def get(self, name: str) -> Prediction:
        return self._predictions.get(_composed(name), Prediction(failure="missing"))


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _prediction(reply: object, task: Task) -> Prediction:
    if reply is None:
        return Prediction(failure="missing")
    if isinstance(reply, Mapping | list):
        if task != "extract":
            raise ValueError("the prediction is an answer and not a text; add --task extract")
        answer = dict(reply) if isinstance(reply, Mapping) else reply
        reply = json.dumps(answer, ensure_ascii=False, default=str)
    text, cut = (reply.text, reply.cut) if isinstance(reply, Reply) else (reply, False)
    if not isinstance(text, str):
        raise TypeError(f"the prediction should be text or an answer, not {type(text).__name__}")
    if len(text) > MAX_REPLY_BYTES:
        raise ValueError(f"the prediction is longer than the limit of {MAX_REPLY_BYTES >> 20} MB")
    return Prediction(well_formed(text), cut)


def _pairs(replies: Mapping[str, object]) -> Iterator[tuple[str, str, object]]:
    return ((f"{name!r:.80}", name, reply) for name, reply in replies.items())


def _read(path: Path, task: Task, problems: Problems) -> Iterator[tuple[str, str, object]]:
    """Each prediction's place in the file, its id and its reply."""
    values = _json_values(read_text(path, _MAX_FILE_BYTES), problems)
    if len(values) == 1 and isinstance(whole := next(iter(values.values())), dict | list):
        if isinstance(whole, list):
            values = {f"row {number}": row for number, row in enumerate(whole, 1)}
        elif whole.keys().isdisjoint(_ID_KEYS):
            yield from _pairs(whole)
            return
    rows = {place: row for place, row in values.items() if isinstance(row, dict)}
    keys = (*_REPLY_KEYS, *_LABEL_KEYS[task])
    key = next((key for key in keys if any(key in row for row in rows.values())), None)
    if rows and key is None:
        raise InputError(f"{path}: no row has the key {' or '.join(keys)}. Write {_EXAMPLE}.")
    for place in values:
        row = rows.get(place, {})
        name = next((row[each] for each in _ID_KEYS if each in row), None)
        if isinstance(name, str):
            yield place, name, row.get(key)
        else:
            problems.add(f"{place}: it has no id. Write {_EXAMPLE}")


def _json_values(text: str, problems: Problems) -> dict[str, Any]:
    """By place: the whole text as one value, or else one for each line."""
    try:
        return {"line 1": _DECODER.decode(text)}
    except (ValueError, RecursionError):
        values = {}
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line := line.lstrip("\ufeff").strip():
                values[f"line {number}"] = _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            said = getattr(error, "msg", "it is nested too deeply")
            problems.add(f"line {number}: not JSON ({said}). Each line should be like {_EXAMPLE}")
    return values
