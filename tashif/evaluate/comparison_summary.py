"""A comparison in words and tables, for a terminal or a pull request."""

import re
from collections.abc import Sequence

from tashif.evaluate.compare import (
    Comparison,
    Difference,
    GroupComparison,
    WorsePage,
    worse_pages,
    worsening,
)
from tashif.evaluate.outputs import MARKDOWN_MARK
from tashif.evaluate.ranking import model_names
from tashif.evaluate.results import Result
from tashif.evaluate.wording import METRIC_NAMES, extent, percent
from tashif.messages import counted, some_of, table, wrapped

_VERDICTS = {None: "", "pass": "pass", "fail": "FAIL", "too_few": "too few samples"}
_HEADS = ["", "documents", "measure", "base", "new", "change", "95% interval", "limit", ""]
_WHOLE = "the set as a whole"
_MOST_ROWS = 5  # of categories, and of values
_ACTIVE = re.compile(r"[\\`*~\[\]<>&@#$]|\b_|_\b|://|www\.|:\w+:")


def comparison_summary(
    comparison: Comparison,
    base: Result,
    new: Result,
    details: bool = False,
    in_terminal: bool = True,
) -> str:
    """One screen that leads with the verdict, or with `details` every group."""
    lead = [line for sentence in conclusion(comparison) for line in wrapped(sentence)]
    lead += wrapped(_losses(worse_pages(base, new)))
    rows = _all_rows(comparison) if details else _main_rows(comparison)
    hint = " --details shows every group." * (in_terminal and not details)
    key = f"Changes and limits are in points.{hint}"
    return "\n".join([*lead, "", table([_HEADS, *rows]), "", key])


def comparison_markdown(
    comparison: Comparison, base: Result, new: Result, files: Sequence[str]
) -> str:
    """A short summary for a pull request."""
    verdict, *reasons = conclusion(comparison)
    pages = worse_pages(base, new)
    names = reversed(model_names([base, new], files))
    subject = f"{' against '.join(names)} on {new.protocol.set_name}: {extent(new.overall)}."
    parts = [
        f"{MARKDOWN_MARK}\n### {_escaped(verdict)}",
        _escaped(" ".join([subject, *reasons, _losses(pages)])),
        _markdown_table(_HEADS, _main_rows(comparison)),
        "Changes and limits are in points.",
    ]
    lost = [(page, mistake) for page in pages for mistake in page.lost]
    lost.sort(key=lambda pair: pair[1].verdict != "wrong")
    if rows := [[p.id, m.path, m.expected or "-", m.given or "-"] for p, m in lost[:_MOST_ROWS]]:
        parts.append(_markdown_table(["page", "value", "truth", "new reading"], rows))
    parts += (f"> {_escaped(warning)}" for warning in comparison.warnings)
    return "\n\n".join(parts) + "\n"


def conclusion(comparison: Comparison) -> list[str]:
    """The verdict, and then its reasons."""
    if comparison.verdict == "pass":
        return ["PASS: every category is within its limits."]
    unanswered = _unanswered(comparison)
    if comparison.verdict == "fail":
        failed = [name for name, g in comparison.gated_groups.items() if g.verdict == "fail"]
        verdict = f"FAIL: worse than the limits allow in {some_of(failed) or _WHOLE}."
        return [verdict, f"Furthest beyond its limit: {_worst_change(comparison)}.", *unanswered]
    if change := _worst_change(comparison):
        verdict = f"TOO FEW SAMPLES to prove it, but the new model looks much worse: {change}."
    else:
        verdict = "TOO FEW SAMPLES to tell."
    if comparison.part_of:
        return [
            verdict,
            f"Only {comparison.overall.count:,} of the set's {comparison.part_of:,} samples were "
            "scored. A part can fail the gate, but only the whole set can pass it.",
        ]
    return [verdict, *(unanswered or [_doubts(comparison)])]


def _losses(pages: Sequence[WorsePage]) -> str:
    lost = sum(len(page.lost) for page in pages)
    values = f", and {counted(lost, 'value')} that the base had right went wrong" * bool(lost)
    return f"{counted(len(pages), 'page')} got worse{values}." if pages else "No page got worse."


def _all_rows(comparison: Comparison) -> list[list[str]]:
    rungs = [(f"rung {name}", group) for name, group in comparison.by_rung.items()]
    groups = [("overall", comparison.overall), *comparison.gated_groups.items(), *rungs]
    return [row for name, g in groups for row in _rows(comparison, name, g, list(g.metrics))]


def _main_rows(comparison: Comparison) -> list[list[str]]:
    """The whole set, and then the worst metric of the categories that stand in the way."""
    rows = _rows(comparison, "overall", comparison.overall, list(comparison.overall.metrics))
    worst = []
    for name, group in comparison.gated_groups.items():
        ranks = [
            ((d.verdict == "fail", _times_its_limit(comparison, metric, d)), metric)
            for metric, d in group.metrics.items()
            if d.verdict != "pass" and worsening(metric, d.difference) > 0
        ]
        worst += [(*max(ranks), name)] if ranks else []
    for _, metric, name in sorted(worst, reverse=True)[:_MOST_ROWS]:
        rows += _rows(comparison, name, comparison.gated_groups[name], [metric])
    return rows


def _rows(
    comparison: Comparison, name: str, group: GroupComparison, metrics: Sequence[str]
) -> list[list[str]]:
    return [
        [
            *(("", "") if place else (name, f"{group.documents:,}")),
            METRIC_NAMES[metric],
            *_cells(group.metrics[metric], comparison.limits.of(metric)),
        ]
        for place, metric in enumerate(metrics)
    ]


def _markdown_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *([_escaped(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _escaped(text: str) -> str:
    """On one line. A word that Markdown or a forge would act on is set as code."""
    words = (word.replace("|", "\\|") for word in text.split())
    return " ".join(_as_code(word) if _ACTIVE.search(word) else word for word in words)


def _as_code(word: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    return f"{fence} {word} {fence}" if len(fence) > 1 else f"`{word}`"


def _times_its_limit(comparison: Comparison, metric: str, change: Difference) -> float:
    return worsening(metric, change.difference) / max(comparison.limits.of(metric), 0.001)


def _cells(change: Difference, limit: float) -> list[str]:
    interval = " to ".join(f"{end * 100:+.2f}" for end in change.interval or ()) or "-"
    unproved = change.much_worse and change.verdict != "fail"
    return [
        percent(change.base),
        percent(change.new),
        f"{change.difference * 100:+.2f}",
        interval,
        f"{limit * 100:g}",
        "looks much worse" if unproved else _VERDICTS[change.verdict],
    ]


def _worst_change(comparison: Comparison) -> str | None:
    """The metric that has failed, or else looks much worse, by the most times its limit."""

    def counts(change: Difference) -> bool:
        return change.verdict == "fail" if comparison.verdict == "fail" else bool(change.much_worse)

    whole = {_WHOLE: comparison.overall}
    parts = comparison.gated_groups
    for groups in (parts, whole) if comparison.verdict == "fail" else (whole, parts):
        found = [(n, m, d) for n, g in groups.items() for m, d in g.metrics.items() if counts(d)]
        if found:
            name, metric, change = max(found, key=lambda f: _times_its_limit(comparison, *f[1:]))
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
        f"The {side} result has no reply to {case}, so there can be no pass. Its eval "
        "says why, and --resume asks for them again."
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
    return " ".join([*found, "Use a larger set."])
