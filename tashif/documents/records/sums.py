"""The arithmetic of a document: the figures that its own imply, and those that disagree.

A figure that is given is never changed.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from typing import NamedTuple

Figures = Mapping[str, Decimal]  # by field; only those that are known

USUAL_VAT_PERCENTS = (0, 5, 10, 14, 15, 16, 19, 20)

_EXACT = Context(prec=80, rounding=ROUND_HALF_UP)
_ZERO = Decimal(0)
_OF_VAT = ("line_tax", "vat_percent")


class Check(NamedTuple):
    """A given figure beside what the others make it."""

    line: int | None  # None for a figure of the whole document
    field: str
    given: Decimal
    implied: Decimal
    source: str
    holds: bool


@dataclass(frozen=True, slots=True)
class Sums:
    lines: tuple[Figures, ...]
    totals: Figures
    checks: tuple[Check, ...]
    usually_taxed: int  # the lines whose given VAT comes to a usual rate


def work_out(lines: Sequence[Figures], totals: Figures, decimals: int) -> Sums:
    """Adds each line's `amount`, and `subtotal`, `tax` and `total`, where they follow."""
    step = Decimal(1).scaleb(-decimals)
    with localcontext(_EXACT):
        whole = [_whole_line(line, step) for line in lines]
        checks = [c for i, line in enumerate(lines) for c in _line_checks(i, line, whole[i], step)]
        summed, more = _whole_totals(whole, totals, step)
        taxed = (n for n, own in zip(whole, lines, strict=True) if own.keys() & _OF_VAT)
        usual = sum(_is_usual(n.get("line_tax"), n.get("amount"), step) for n in taxed)
    return Sums(tuple(whole), summed, (*checks, *more), usual)


def _is_usual(tax: Decimal | None, amount: Decimal | None, slack: Decimal) -> bool:
    if not tax or not amount:
        return False
    return any(abs(amount * percent / 100 - tax) <= slack for percent in USUAL_VAT_PERCENTS[1:])


def _net(line: Figures, step: Decimal) -> Decimal | None:
    """Quantity times price, less the discount, which some write with a minus and some without."""
    if "price" not in line:
        return None
    gross = line["price"] * line.get("quantity", Decimal(1))
    off = abs(line.get("discount", gross * line.get("discount_percent", _ZERO) / 100))
    return (gross - off.copy_sign(gross)).quantize(step) + 0


def _whole_line(line: Figures, step: Decimal) -> Figures:
    amount, total, rate = line.get("amount"), line.get("line_total"), line.get("vat_percent")
    if amount is None and total is not None and "line_tax" in line:
        amount = total - line["line_tax"]
    if amount is None:
        amount = _net(line, step)
    if amount is None and total is not None:
        amount = (total * 100 / (100 + abs(rate or _ZERO))).quantize(step)
    if amount is None:
        return line
    implied = {"amount": amount}
    if total is not None:
        implied["line_tax"] = total - amount
    elif rate is not None:
        implied["line_tax"] = (amount * rate / 100).quantize(step) + 0
    return implied | dict(line)


def _line_checks(index: int, given: Figures, whole: Figures, step: Decimal) -> Iterator[Check]:
    def check(field: str, implied: Decimal, source: str, *others: Decimal) -> Check:
        # A credit note may have its minus on the quantity alone, or on the amount alone.
        holds = any(abs(abs(given[field]) - abs(each)) <= step for each in (implied, *others))
        return Check(index, field, given[field], implied, source, holds)

    net, tax, rate = _net(given, step), given.get("line_tax"), given.get("vat_percent")
    product = "quantity times price" + ", less the discount," * any("disc" in f for f in given)
    if net is not None and "amount" in given:
        yield check("amount", net, product, net - (tax or 0))  # a price may include the VAT
    before = given.get("amount", net)
    if before is not None and "line_total" in given:
        source = "the amount" if "amount" in given else product
        if tax is not None:
            included = () if "amount" in given else (before,)
            with_tax = before + tax.copy_sign(before)
            yield check("line_total", with_tax, f"{source} with its VAT", *included)
        else:
            percents = USUAL_VAT_PERCENTS if rate is None else (rate,)
            first, *others = ((before * (100 + p) / 100).quantize(step) for p in percents)
            yield check("line_total", first, source + " with its VAT" * bool(rate), *others)
    if tax is not None and rate is not None and "amount" in whole:
        yield check("line_tax", (whole["amount"] * rate / 100).quantize(step), f"{rate}% of it")


def _whole_totals(
    lines: Sequence[Figures], given: Figures, step: Decimal
) -> tuple[Figures, list[Check]]:
    if not all("amount" in line for line in lines):
        return given, []
    slack = step * (len(lines) + 1) / 2  # each line is rounded by itself

    def summed(field: str) -> Decimal | None:
        return (
            sum((n[field] for n in lines if field in n), _ZERO)
            if any(field in n for n in lines)
            else None
        )

    amounts, taxes, discounts = summed("amount") or _ZERO, summed("line_tax"), summed("discount")
    is_off_lines = discounts is not None or summed("discount_percent") is not None
    off = abs(given.get("total_discount", _ZERO)).copy_sign(amounts)
    net = amounts if is_off_lines else amounts - off
    tax = given.get("tax", taxes)
    subtotal = given.get("subtotal", net)
    if "subtotal" not in given and "total" in given and "tax" in given:
        subtotal = given["total"] - given["tax"]
    total = given.get("total", net + (tax or 0) if off else subtotal + (tax or 0))
    if tax is None and _is_usual(total - subtotal, subtotal, slack):
        tax = total - subtotal

    implied = {
        "total_discount": [] if discounts is None else [discounts],
        "subtotal": [net, net + off],
        "tax": [] if taxes is None else [taxes],
        "total": [net + ((tax if taxes is None else taxes) or 0)],
    }
    checks = [
        Check(
            None,
            field,
            figure,
            implied[field][0],
            "the sum of the lines",
            any(abs(abs(figure) - abs(each)) <= slack for each in implied[field]),
        )
        for field, figure in given.items()
        if implied[field]
    ]
    known = {"subtotal": subtotal, "total": total} | ({} if tax is None else {"tax": tax})
    return known | dict(given), checks
