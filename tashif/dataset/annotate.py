"""The annotation that a set stores for each kind of variant."""

from tashif.dataset.schema import Annotation
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.schema import Json
from tashif.search.results import PageVariant, TranscriptVariant

_DECIMALS = 4


def page_annotation(page: PageVariant, key_values: dict[str, str] | None = None) -> Annotation:
    was_read = bool(page.reading or page.error)
    return Annotation(
        answer=page.answer,
        answer_schema=_unless_usual(page.schema),
        fields=page.fields,
        words=page.words,
        lines=page.lines,
        recipe=page.recipe,
        damage=round(page.damage, _DECIMALS),
        reading=page.reading if was_read else None,
        printed=page.printed if was_read else None,
        error=round(page.error, _DECIMALS) if was_read else None,
        key_values=key_values,
    )


def transcript_annotation(variant: TranscriptVariant) -> Annotation:
    error = round(variant.cer, _DECIMALS)
    schema = _unless_usual(variant.schema)
    return Annotation(
        answer=variant.answer, answer_schema=schema, recipe=variant.recipe, error=error
    )


def _unless_usual(schema: Json | None) -> Json | None:
    return None if schema == ORDER_SCHEMA else schema
