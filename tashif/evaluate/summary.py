"""A result as text for a terminal."""

from tashif.evaluate import labels
from tashif.evaluate.labels import METRIC_NAMES, percent
from tashif.evaluate.results import Group, Result
from tashif.messages import counted, table, wrapped


def result_summary(result: Result) -> str:
    protocol, overall = result.protocol, result.overall
    metrics = labels.shown_metrics(overall)

    def row(name: str, group: Group) -> list[str]:
        return [name, f"{group.count:,}", *(percent(getattr(group, m)) for m in metrics)]

    rows = [["", "samples", *(METRIC_NAMES[m] for m in metrics)], row("overall", overall)]
    if overall.intervals:
        ends = [overall.intervals.get(m, (None, None)) for m in metrics]
        rows.append(["  95% from", "", *(percent(low) for low, _ in ends)])
        rows.append(["  to", "", *(percent(high) for _, high in ends)])
    for title, groups in labels.sections(result).items():
        rows += [[f"by {title}"], *(row(f"  {name}", group) for name, group in groups.items())]

    notes = []
    if values := overall.values:
        notes.append(
            f"Values: {values.right:,} right, {values.wrong:,} wrong, {values.missing:,} missing; "
            f"{counted(values.extra, 'extra item')}."
        )
        each = (
            f"{role} {percent(v.right / v.total)}"
            for role, v in (overall.fields or {}).items()
            if v.total
        )
        notes.append(f"Right by field: {', '.join(each)}.")
    if labels.writes_no_tables(overall):
        notes.append(labels.NO_TABLES)
    if incidents := labels.incidents(overall):
        empty = " Failed and missing pages are scored as empty." * bool(
            overall.failures + overall.missing
        )
        notes.append(f"Note: {', '.join(incidents)}.{empty}")
    if overall.seconds_per_page is not None:
        notes.append(f"Time: {overall.seconds_per_page:.2f} s a page.")
    if result.breaking_point:
        notes += wrapped(result.breaking_point.statement)
    heading = (
        f"{labels.model_name(protocol)} on {protocol.set_name}: {counted(overall.count, 'sample')} "
        f"of {counted(overall.documents, 'document')}; {labels.conditions(protocol)}"
    )
    return "\n\n".join(filter(None, (heading, table(rows), "\n".join(notes))))
