"""Grades as text for a terminal, and as CSV."""

import csv
import io
from collections.abc import Iterator

from tashif.evaluate.results import Values
from tashif.grading.estimator import BEYOND
from tashif.grading.results import CSV_COLUMNS, GradedPage, Grades, Rates, Threshold
from tashif.messages import counted, table, wrapped

_BAR = 30
_FEW_DOCUMENTS = 30
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def grades_summary(grades: Grades) -> str:
    parts = [["Rung    Damage  File", *map(_page_line, grades.pages)]]
    if len(grades.pages) > 1:
        parts.append(list(_spread(grades)))
    if grades.rates and grades.rates.fields:
        parts.append(["Values not right in the set, by rung", _fields(grades.rates.fields)])
    if grades.rates:
        parts += [list(_thresholds(grades)), _sources(grades, grades.rates)]
    if grades.max_rung is not None:
        parts.append(wrapped(_outcome(grades, grades.max_rung)))
    return "\n\n".join("\n".join(lines) for lines in parts)


def grades_csv(grades: Grades) -> bytes:
    """With a byte order mark, without which Excel misreads Arabic names."""
    text = io.StringIO()
    writer = csv.DictWriter(text, CSV_COLUMNS, extrasaction="ignore")
    writer.writeheader()
    for page in grades.pages:
        # A spreadsheet would run a name that begins as a formula does.
        file = "./" * page.file.startswith(_FORMULA_STARTS) + page.file
        review = None if page.review is None else str(page.review).lower()
        writer.writerow(dict(page) | {"file": file, "review": review})
    return text.getvalue().encode("utf-8-sig")


def _fields(fields: dict[str, dict[str, Values]]) -> str:
    def cell(values: Values | None) -> str:
        return f"{values.wrong + values.missing:,} of {values.total:,}" if values else "-"

    rungs = sorted({rung for by_rung in fields.values() for rung in by_rung})
    rows = [[name, *(cell(each.get(rung)) for rung in rungs)] for name, each in fields.items()]
    return table([["Field", *(_name(int(rung)) for rung in rungs)], *rows], gap=3)


def _name(rung: int) -> str:
    return "beyond" if rung == BEYOND else str(rung)


def _page_line(page: GradedPage) -> str:
    damage = "-" if page.damage is None else f"{page.damage:.3f}"
    file = page.file if page.file.isprintable() else repr(page.file)
    number = f", page {page.page}" if page.page else ""
    review = "  -> review" if page.review else ""
    why = f" ({page.why})" if page.why and page.rung == BEYOND else ""
    return f"{_name(page.rung):<7}{damage:>7}  {file}{number}{why}{review}"


def _spread(grades: Grades) -> Iterator[str]:
    yield "Rung     Pages   Share"
    for rung, pages in grades.by_rung.items():
        share = pages / len(grades.pages)
        yield f"{_name(int(rung)):<7}{pages:>7,}{share:>8.0%}  {'#' * round(share * _BAR)}".rstrip()


def _thresholds(grades: Grades) -> Iterator[str]:
    yield f"{'':23}Expected among the pages that pass"
    yield "Max rung   To review   Wrong values   Missing values   Pages with either"
    for threshold in grades.thresholds:
        cells = ["unknown"] * 3
        if through := threshold.through:
            counts = through.wrong_values, through.missing_values, through.faulty_pages
            cells = [f"{count:,.1f}" for count in counts]
        mark = "  <-" if threshold.max_rung == grades.max_rung else ""
        yield (
            f"{threshold.max_rung:>8}{threshold.review_share:>12.0%}"
            f"{cells[0]:>15}{cells[1]:>17}{cells[2]:>20}{mark}"
        )


def _sources(grades: Grades, rates: Rates) -> list[str]:
    notes = [
        f"The rates are those of {rates.engine} on {counted(rates.documents, 'document')} of the "
        f"set {rates.set_name!r}."
    ]
    if rates.fields:
        notes.append("Only the chosen fields count.")
    if rates.documents < _FEW_DOCUMENTS:
        notes.append("That is too few to rely on: a zero here does not show that none get through.")
    if rates.by == "true_rung":
        notes.append("They take every grade as right; add --set to count wrong grades too.")
    if any(threshold.through is None for threshold in grades.thresholds):
        notes.append("Unknown: the set has no page on a rung that would pass; build a larger one.")
    if rates.breaking_point:
        notes.append(rates.breaking_point)
    return wrapped(" ".join(notes))


def _outcome(grades: Grades, max_rung: int) -> str:
    if max_rung < 0:
        return "No rung holds, so every page goes to review. --max-rung sets another threshold."
    chosen = grades.thresholds[max_rung]
    return (
        f"Above rung {max_rung}, to review: {chosen.to_review:,} of "
        f"{counted(len(grades.pages), 'page')} ({chosen.review_share:.0%}).{_risk(chosen)}"
    )


def _risk(threshold: Threshold) -> str:
    through = threshold.through
    if through is None or not through.values:
        return ""
    return (
        f" Of about {through.values:,.0f} values on the others, {through.wrong_values:,.1f} "
        f"({through.wrong_values / through.values:.1%}) would get through wrong."
    )
