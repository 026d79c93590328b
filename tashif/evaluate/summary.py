"""A result as text for a terminal: one screen that leads with the findings, or else everything."""

from tashif.evaluate import wording
from tashif.evaluate.findings import LEADING, findings
from tashif.evaluate.results import Group, Result
from tashif.evaluate.rises import Rise, trap_rises
from tashif.evaluate.wording import METRIC_NAMES, percent, points
from tashif.messages import counted, table, wrapped


def result_summary(result: Result, details: bool = False, in_terminal: bool = True) -> str:
    """Only a terminal is told of --details."""
    protocol = result.protocol
    heading = (
        f"{wording.model_name(protocol)} on {protocol.set_name}: {wording.extent(result.overall)}; "
        f"{wording.conditions(protocol)}"
    )
    found = findings(result)[: None if details else LEADING]
    lines = [
        f"{'' if place else f'{number}.':3}{line}"
        for number, finding in enumerate(found, 1)
        for place, line in enumerate(wrapped(f"{finding.headline} {finding.evidence}"))
    ]
    notes = [line for note in wording.notes(result) for line in wrapped(note)]
    if details:
        rest = [_traps(result), "\n".join([*_values(result.overall), *notes]), _meanings(result)]
    else:
        named = {finding.filters.get("trap") for finding in found}
        notes[:0] = _other_traps([r for r in trap_rises(result.samples) if r.name not in named])
        notes += ["--details adds every group, and what each metric means."] * in_terminal
        rest = ["\n".join(notes)]
    parts = [heading, "\n".join(lines) or "Every sample was read without a fault."]
    return "\n\n".join(filter(None, [*parts, _scores(result, details), *rest]))


def _scores(result: Result, details: bool) -> str:
    overall = result.overall
    metrics = wording.shown_metrics(overall)

    def row(name: str, group: Group) -> list[str]:
        return [name, f"{group.count:,}", *(percent(getattr(group, m)) for m in metrics)]

    rows = [["", "samples", *(METRIC_NAMES[m] for m in metrics)], row("overall", overall)]
    if overall.intervals:
        ends = [overall.intervals.get(m, (None, None)) for m in metrics]
        rows.append(["  95% from", "", *(percent(low) for low, _ in ends)])
        rows.append(["  to", "", *(percent(high) for _, high in ends)])
    for title, groups in wording.sections(result).items() if details else ():
        rows += [[f"by {title}"], *(row(f"  {name}", group) for name, group in groups.items())]
    return table(rows)


def _other_traps(rises: list[Rise]) -> list[str]:
    def said(rise: Rise) -> str:
        ends = " to ".join(f"{100 * end:+.0f}" for end in rise.interval or ())
        return f"{rise.name} {100 * rise.size:+.0f}" + f" ({ends})" * bool(ends)

    each = ", ".join(map(said, rises))
    return wrapped(f"Other traps, in points against their twins: {each}.") if rises else []


def _traps(result: Result) -> str:
    rows = [
        [
            rise.name,
            f"{len(rise.pairs):,}",
            percent(rise.before),
            percent(rise.after),
            points(rise.size),
            " to ".join(map(points, rise.interval or ())) or "-",
        ]
        for rise in trap_rises(result.samples)
    ]
    heads = ["values not right", "documents", "twins", "trapped", "points", "95% interval"]
    return table([heads, *rows]) if rows else ""


def _values(overall: Group) -> list[str]:
    lines = []
    if values := overall.values:
        fields = (overall.fields or {}).items()
        each = (f"{name} {percent(v.right / v.total)}" for name, v in fields if v.total)
        lines += [
            f"Values: {values.right:,} right, {values.wrong:,} wrong, {values.missing:,} missing; "
            f"{counted(values.extra, 'extra item')}.",
            *wrapped(f"Right by field: {', '.join(each)}."),
        ]
    if overall.seconds_per_page is not None:
        lines.append(f"Time: {overall.seconds_per_page:.2f} s a page.")
    return lines


def _meanings(result: Result) -> str:
    metrics = wording.shown_metrics(result.overall)
    return "\n".join(f"{METRIC_NAMES[name]}: {wording.METRIC_MEANINGS[name]}" for name in metrics)
