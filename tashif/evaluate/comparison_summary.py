"""A comparison in words and as a table."""

from tashif.evaluate.compare import Comparison, Difference, GroupComparison, worsening
from tashif.evaluate.labels import METRIC_NAMES, percent
from tashif.messages import counted, some_of, table, wrapped

VERDICT_NAMES = {None: "", "pass": "pass", "fail": "FAIL", "too_few": "too few samples"}
_HEADS = ["", "documents", "measure", "base", "new", "change", "95% interval", "limit", ""]
_WHOLE = "the set as a whole"


def comparison_summary(comparison: Comparison) -> str:
    groups = {"overall": comparison.overall} | comparison.by_category
    groups |= {f"rung {name}": group for name, group in comparison.by_rung.items()}
    rows = [_HEADS]
    for name, group in groups.items():
        for place, (metric, change) in enumerate(group.metrics.items()):
            first = [name, f"{group.documents:,}"] if place == 0 else ["", ""]
            rows.append(
                [*first, METRIC_NAMES[metric], *_cells(change, comparison.limits.of(metric))]
            )
    lead = "\n".join(line for sentence in conclusion(comparison) for line in wrapped(sentence))
    return f"{lead}\n\n{table(rows)}\n\nChanges and limits are in points."


def conclusion(comparison: Comparison) -> list[str]:
    """The verdict, and then its reasons."""
    if comparison.verdict == "pass":
        return ["PASS: every category is within its limits."]
    unanswered = _unanswered(comparison)
    if comparison.verdict == "fail":
        failed = [name for name, g in comparison.by_category.items() if g.verdict == "fail"]
        verdict = f"FAIL: worse than the limits allow in {some_of(failed) or _WHOLE}."
        return [verdict, f"Furthest beyond its limit: {_worst_change(comparison)}.", *unanswered]
    if change := _worst_change(comparison):
        verdict = f"TOO FEW SAMPLES to prove it, but the new model looks much worse: {change}."
    else:
        verdict = "TOO FEW SAMPLES to tell."
    return [verdict, *(unanswered or [_doubts(comparison)])]


def _cells(change: Difference, limit: float) -> list[str]:
    interval = " to ".join(f"{end * 100:+.2f}" for end in change.interval or ()) or "-"
    unproved = change.much_worse and change.verdict == "too_few"
    return [
        percent(change.base),
        percent(change.new),
        f"{change.difference * 100:+.2f}",
        interval,
        f"{limit * 100:g}" if change.verdict else "",
        "looks much worse" if unproved else VERDICT_NAMES[change.verdict],
    ]


def _worst_change(comparison: Comparison) -> str | None:
    """The metric that has failed, or else looks much worse, by the most times its limit."""

    def counts(change: Difference) -> bool:
        return change.verdict == "fail" if comparison.verdict == "fail" else bool(change.much_worse)

    def times_its_limit(found: tuple[str, str, Difference]) -> float:
        _, metric, change = found
        return worsening(metric, change.difference) / max(comparison.limits.of(metric), 0.001)

    whole = {_WHOLE: comparison.overall}
    by_category = comparison.by_category
    for groups in (by_category, whole) if comparison.verdict == "fail" else (whole, by_category):
        found = [(n, m, d) for n, g in groups.items() for m, d in g.metrics.items() if counts(d)]
        if found:
            name, metric, change = max(found, key=times_its_limit)
            ends = f"from {percent(change.base)} to {percent(change.new)}"
            return f"{METRIC_NAMES[metric]} went {ends} in {name}"
    return None


def _unanswered(comparison: Comparison) -> list[str]:
    groups: dict[str, GroupComparison] = {_WHOLE: comparison.overall} | comparison.by_category
    first_cases: dict[str, str] = {}
    for name, group in groups.items():
        for side, lost in (group.unanswered or {}).items():
            first_cases.setdefault(side, f"{lost:,} of {counted(group.count, 'page')} in {name}")
    return [
        f"The {side} result has no reply to {case}, so there can be no pass. Its `tashif eval` "
        "says why; --resume asks for them again."
        for side, case in first_cases.items()
    ]


def _doubts(comparison: Comparison) -> str:
    fewest, categories = comparison.limits.min_documents, comparison.by_category
    doubtful = [name for name, group in categories.items() if group.verdict == "too_few"]
    small = [name for name in doubtful if categories[name].documents < fewest]
    unsure = [name for name in doubtful if name not in small]
    reasons = {f"Fewer than {fewest} documents": small, "An interval crosses its limit": unsure}
    found = (
        f"{reason} in {'every category' if len(names) == len(categories) else some_of(names)}."
        for reason, names in reasons.items()
        if names
    )
    return f"{' '.join(found)} Use a larger set."
