"""Results and comparisons as text for a terminal."""

from tashif.evaluate import labels
from tashif.evaluate.compare import Comparison, Difference, GroupComparison
from tashif.evaluate.labels import METRIC_NAMES, percent
from tashif.evaluate.results import Group, Result
from tashif.messages import counted, table, wrapped

_VERDICTS = {None: "", "pass": "pass", "fail": "FAIL", "too_few": "too few samples"}
_UNGATED_SHOWN = ("cer", "number_accuracy", "teds", "field_accuracy")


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


def comparison_summary(comparison: Comparison) -> str:
    rows = [["", "documents", "measure", "base", "new", "change", "95% interval", "limit", ""]]

    def add(name: str, group: GroupComparison) -> None:
        shown = [m for m, d in group.metrics.items() if d.verdict or m in _UNGATED_SHOWN]
        for place, metric in enumerate(shown):
            first = [name, f"{group.documents:,}"] if place == 0 else ["", ""]
            limit = getattr(comparison.limits, metric, 0)
            rows.append([*first, METRIC_NAMES[metric], *_difference(group.metrics[metric], limit)])

    add("overall", comparison.overall)
    for name, group in comparison.by_category.items():
        add(name, group)
    for name, group in comparison.by_rung.items():
        add(f"rung {name}", group)
    conclusion = "\n".join(wrapped(_conclusion(comparison)))
    return f"{table(rows)}\n\nChanges and limits are in points.\n{conclusion}"


def _difference(change: Difference, limit: float) -> list[str]:
    interval = " to ".join(f"{end * 100:+.2f}" for end in change.interval or ()) or "-"
    return [
        percent(change.base),
        percent(change.new),
        f"{change.difference * 100:+.2f}",
        interval,
        f"{limit * 100:g}" if change.verdict else "",
        _VERDICTS[change.verdict],
    ]


def _conclusion(comparison: Comparison) -> str:
    if comparison.verdict == "pass":
        return "PASS: every category is within its limits."
    groups = {n: g for n, g in comparison.by_category.items() if g.verdict == comparison.verdict}
    if comparison.verdict == "fail":
        return f"FAIL: worse than the limits allow in {', '.join(groups) or 'the set as a whole'}."
    fewest = comparison.limits.min_documents
    small = [name for name, group in groups.items() if group.documents < fewest]
    unsure = [name for name in groups if name not in small]
    reasons = {f"Fewer than {fewest} documents": small, "An interval crosses its limit": unsure}
    found = (
        f"{reason} in "
        + (
            "every category."
            if len(names) == len(comparison.by_category)
            else ", ".join(names) + "."
        )
        for reason, names in reasons.items()
        if names
    )
    return f"TOO FEW SAMPLES to tell. {' '.join(found)} Use a larger set."
