"""What measures are called and how they are written, in the terminal and in the report."""

from tashif.evaluate.results import Group, Protocol, Result
from tashif.messages import counted

METRIC_NAMES = {
    "cer": "CER",
    "capped_cer": "capped CER",
    "wer": "WER",
    "order_free_cer": "order-free CER",
    "number_accuracy": "numbers",
    "teds": "TEDS",
    "formula_accuracy": "formulas",
    "field_accuracy": "fields",
    "document_accuracy": "documents right",
    "trap_accuracy": "trapped values",
    "loop_rate": "loops",
}
METRIC_MEANINGS = {
    "cer": "Characters wrong, left out or added, for each one printed. It can pass 100%.",
    "capped_cer": "CER, with no page counting for more than its own length.",
    "wer": "Words wrong, left out or added, for each one printed.",
    "order_free_cer": "CER when the order of the words does not count.",
    "number_accuracy": "Printed numbers that were read exactly.",
    "teds": "How alike the tables are, in shape and text. 100% is the same table.",
    "formula_accuracy": "Formulas that were read exactly.",
    "field_accuracy": "Values of the answer, such as dates and prices, that came back right.",
    "document_accuracy": "Pages with every value right and none made up.",
    "trap_accuracy": "Values under a trap that came back right.",
    "loop_rate": "Replies that repeat themselves far past the page.",
}
_NO_TABLES = "This engine writes no tables, so TEDS is left out. Their text still counts in CER."


def percent(rate: float | None) -> str:
    """Never rounded to 0% or 100% unless it is exactly that."""
    if rate is None:
        return "-"
    if 0 < rate < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= rate < 1 else f"{rate:.1%}"


def points(change: float) -> str:
    return f"{change * 100:+.1f}"


def error_name(by_text: bool) -> str:
    return "characters wrong" if by_text else "values not right"


def extent(group: Group) -> str:
    return f"{counted(group.count, 'sample')} of {counted(group.documents, 'document')}"


def writes_no_tables(overall: Group) -> bool:
    """An earlier result does not say, but then its TEDS is exactly 0."""
    return overall.teds == 0 if overall.wrote_tables is None else not overall.wrote_tables


def shown_metrics(overall: Group) -> list[str]:
    idle = {"capped_cer": overall.capped_cer == overall.cer, "teds": writes_no_tables(overall)}
    names = [name for name in METRIC_NAMES if getattr(overall, name, None) is not None]
    return [name for name in names if not idle.get(name)]


def sections(result: Result) -> dict[str, dict[str, Group]]:
    groups = {
        "category": result.by_category,
        "rung": result.by_rung,
        "family": result.by_family,
        "effect": result.by_effect,
        "writing edit": result.by_writing,
    }
    return {name: section for name, section in groups.items() if section}


def model_name(protocol: Protocol) -> str:
    return str(protocol.settings.get("model") or protocol.engine)


def conditions(protocol: Protocol) -> str:
    part = f"PART of a set of {protocol.part.of:,}; " if protocol.part else ""
    return part + _task(protocol)


def _task(protocol: Protocol) -> str:
    inputs = "raw images" if protocol.inputs == "images" else "transcripts"
    if protocol.preprocess:
        inputs = f"PREPROCESSED images ({', '.join(protocol.preprocess)})"
    if protocol.task == "extract":
        return f"extraction from {inputs}"
    return (
        f"OCR of {inputs}, {protocol.normalize} normalisation v{protocol.normalize_version}"
        + ", case-blind" * protocol.case_blind
    )


def notes(result: Result) -> list[str]:
    """What a reader of the scores must know."""
    overall, found = result.overall, []
    if silent := overall.undoubted:
        found.append(
            f"Of {counted(silent.of, 'value')} not right, {percent(overall.undoubted_share)} came "
            "back as another value with no sign of doubt."
        )
    if writes_no_tables(overall):
        found.append(_NO_TABLES)
    if incidents := _incidents(overall):
        empty = " Failed and missing pages are scored as empty."
        found.append(
            f"Note: {', '.join(incidents)}.{empty * bool(overall.failures + overall.missing)}"
        )
    if result.breaking_point:
        found.append(result.breaking_point.statement)
    return found


def _incidents(group: Group) -> list[str]:
    counts = (
        (group.loops, "looping reply", "looping replies"),
        (group.cut, "cut reply", "cut replies"),
        (group.not_json, "reply without JSON", "replies without JSON"),
        (group.failures, "failed page", ""),
        (group.missing, "missing prediction", ""),
    )
    return [counted(count, one, many) for count, one, many in counts if count]
