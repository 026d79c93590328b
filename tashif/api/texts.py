"""The validator and the operators, for text that the user already has."""

import datetime
import json
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tashif.api.arguments import checked, first_fault
from tashif.api.values import Transcript, Verdict, as_json
from tashif.dataset.annotate import transcript_annotation
from tashif.documents.catalogue import Catalogue
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.records import read_catalogue
from tashif.documents.schema import Json, infer_schema
from tashif.errors import InputError
from tashif.search import free_text
from tashif.search.free_answers import degrade_any_text
from tashif.search.recovery import lost_values
from tashif.search.results import TranscriptVariant

_ORDER_KEYS = {"date", "items"}


class _GivenItem(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    item: str = Field(min_length=1)
    quantity: Decimal
    unit: str | None = None
    price: Decimal


class _GivenAnswer(BaseModel):
    date: str | datetime.date | None
    items: list[_GivenItem] = Field(min_length=1)


@checked
def validate_text(
    text: str, answer: Mapping[str, Any], *, catalogue: str | Path | None = None
) -> Verdict:
    """Whether the reference parser recovers `answer` from `text`.

    The faults are the kinds of field that it does not: item, quantity, unit, price or date.
    Any other answer than an order's, such as a tax invoice's, is looked for value by value.
    """
    if schema := _schema_unless_an_order(answer):
        goods = _catalogue(catalogue) or trade_catalogue()
        return Verdict(faults=lost_values(text, _plain(answer), schema, goods))
    return Verdict(faults=free_text.validate_text(text, _answer(answer), _catalogue(catalogue)))


@checked
def degrade_text(
    text: str,
    answer: Mapping[str, Any],
    *,
    catalogue: str | Path | None = None,
    seed: int = 0,
    generations: int = 16,
    operators: Sequence[str] | None = None,
) -> list[Transcript]:
    """A transcript ladder of `text`: up to 16 variants that still hold `answer`, mildest first.

    Raises InputError, with what was read, if `validate_text` does not find `answer` in `text`.
    """
    goods, search = _catalogue(catalogue), (seed, generations, operators)
    if schema := _schema_unless_an_order(answer):
        ladder = degrade_any_text(text, _plain(answer), schema, goods or trade_catalogue(), *search)
    else:
        ladder = free_text.degrade_text(text, _answer(answer), goods, *search)
    return [_transcript(variant) for variant in ladder]


def _schema_unless_an_order(answer: Mapping[str, Any]) -> Json | None:
    """That of the kind with these keys, or else one told from how the values look."""
    if set(answer) <= _ORDER_KEYS:
        return None
    from tashif.kinds import schema_with_keys  # which loads all that drawing needs

    is_order = set(answer) > _ORDER_KEYS  # an order may have keys that nothing reads
    return schema_with_keys(answer) or (None if is_order else infer_schema(_plain(answer)))


def _plain(answer: Mapping[str, Any]) -> Json:
    """With dates and decimals as text."""
    plain: Json = json.loads(json.dumps(dict(answer), default=str))
    return plain


def _answer(answer: Mapping[str, Any]) -> Json:
    try:
        given = _GivenAnswer.model_validate(answer)
    except ValidationError as error:
        raise InputError(f"answer{first_fault(error)}") from None
    items = [row.model_dump(mode="json") | {"unit": row.unit or ""} for row in given.items]
    return {"date": str(given.date or ""), "items": items}


def _catalogue(path: str | Path | None) -> Catalogue | None:
    if path is None:
        return None
    try:
        status = Path(path).stat()
    except OSError:
        return read_catalogue(Path(path))  # which says what is wrong
    return _read_once(Path(path).absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _read_once(path: Path, *version: int) -> Catalogue:
    """A loop over many texts should not read and index thousands of items for each."""
    return read_catalogue(path)


def _transcript(variant: TranscriptVariant) -> Transcript:
    annotation = as_json(transcript_annotation(variant))
    return Transcript(
        id=f"t{variant.rung}-{variant.family}",
        text=variant.text,
        answer=annotation["answer"],
        rung=variant.rung,
        family=variant.family,
        annotation=annotation,
    )
