"""What is said to be wrong with a model, and on what evidence."""

import re

import pytest

from tashif.evaluate.findings import findings
from tashif.evaluate.groups import summed_result
from tashif.evaluate.results import Protocol, SampleResult, Tally, Values
from tashif.evaluate.rises import family_rises, rung_rises, trap_rises
from tashif.evaluate.summary import result_summary

PROTOCOL = Protocol(
    engine="test",
    task="ocr",
    inputs="images",
    normalize="standard",
    normalize_version=1,
    case_blind=False,
    set_name="set",
    set_digest="",
    tashif_version="",
)


def page(document, rung, error, family="scan", **more):
    tallies = {"capped_cer": Tally(count=round(1000 * error), of=1000)}
    details = {"id": f"{document}-{rung}-{family}", "category": "c", "family": family} | more
    return SampleResult(
        document=str(document), rung=rung, capped_cer=error, tallies=tallies, **details
    )


def result(samples):
    return summed_result(PROTOCOL, samples, {}, None)


def headlines(samples):
    return [finding.headline for finding in findings(result(samples))]


def ladders(*rises):
    """Each of `rises` is a rung's, by document. Documents differ more than rungs do."""
    return [
        page(n, rung, 0.1 * (n + 1) + rise)
        for n, own in enumerate(zip(*rises, strict=True))
        for rung, rise in enumerate([0, *own])
    ]


STEADY, NONE = [0.05, 0.06] * 3, [0.004, -0.004] * 3


def test_the_rung_named_is_the_first_that_rose_as_much_as_a_proven_one():
    uneven = [0.3, 0, 0, 0, 0.03, 0]
    assert [rise.is_proven for rise in rung_rises(ladders(uneven, STEADY))] == [False, True]
    assert "Errors rise from rung 1 on." in headlines(ladders(uneven, STEADY))
    assert "Errors rise from rung 2 on." in headlines(ladders(NONE, STEADY))
    assert "Errors seem to rise from rung 1 on." in headlines(ladders(STEADY[:4]))
    assert not any("rung" in headline for headline in headlines(ladders(NONE, NONE)))


def test_a_rung_that_only_a_hard_document_reached_is_no_rise():
    clean = [page("easy", 0, 0), page("hard", 0, 0.4)]
    failed = page("easy", 1, 1, failure="transport")
    (rise,) = rung_rises([*clean, failed, page("hard", 1, 0.4)])
    assert (rise.size, len(rise.pairs), rung_rises(clean)) == (0, 1, [])


def test_each_page_of_a_document_is_set_against_its_own_clean_page():
    pages = [page("a", rung, error, page=n) for n, error in ((1, 0.1), (2, 0.5)) for rung in (0, 1)]
    assert rung_rises(pages[:-1])[0].size == 0


def test_families_are_compared_on_the_same_documents_and_rungs():
    """Only scans reach the frail documents and the top rung, so by their groups they look worst."""
    steps = [(0, 0, "clean"), (1, 0.05, "scan"), (4, 0.6, "scan")]
    samples = [page(n, *step) for n in range(6) for step in steps]
    samples += [page(n, 1, 0.1 + n / 100, "camera") for n in range(6)]
    samples += [page(n, rung, 0.7 * rung) for n in "abc" for rung in (0, 1)]
    groups = result(samples).by_family
    assert groups["scan"].capped_cer > groups["camera"].capped_cer
    rises = {rise.name: rise.size for rise in family_rises(samples)}
    assert rises == pytest.approx({"camera": 0.125, "scan": 0.05})
    assert "Camera damage hurts most." in headlines(samples)


def test_a_lead_that_may_be_chance_is_called_so():
    samples = [page(n, rung, 0.1 * rung) for n in range(6) for rung in (0, 1)]
    samples += [page(n, 1, 0.11 + 0.05 * (-1) ** n, "camera") for n in range(6)]
    assert "Camera damage hurts most, though its lead over scan may be chance." in headlines(
        samples
    )


def test_a_trap_is_set_against_its_twins_with_an_interval_over_documents():
    samples = ladders([0.3] * 6)
    for n, right in enumerate([2, 4, 6] * 2):
        counts = {"right": right, "fooled": 10 - right, "twin": {"right": 9, "wrong": 1}}
        samples.append(page(n, 1, 0.9, id=f"t{n}", traps=["decoy"], by_trap={"decoy": counts}))
        samples[-1] = samples[-1].model_copy(update={"twin": f"w{n}"})
        samples.append(page(n, 1, 1, id=f"w{n}"))
    (rise,) = trap_rises(samples)
    assert (rise.before, rise.after) == pytest.approx((0.1, 0.6))
    assert rise.interval == pytest.approx((0.312, 0.688), abs=0.001)  # 2.571 x 0.1789 / sqrt(6)
    assert rung_rises(samples)[0].size == pytest.approx(0.3)
    first = findings(result(samples))[0]
    assert first.headline == "The trap decoy breaks it: 60.0% of its values are not right."
    assert "It took the bait on 36 values" in first.evidence
    assert "+31.2 to +68.8" in result_summary(result(samples), details=True)


def test_many_pages_without_a_reply_come_first():
    lost = [page(n, None, 1, failure="engine") for n in "abc"]
    assert headlines([*ladders([0.3] * 6), *lost])[0] == "3 of 15 pages got no reply."
    assert headlines(lost) == ["3 of 3 pages got no reply."]


def test_a_faultless_model_has_no_finding_and_any_other_has_one():
    faultless = [page(n, rung, 0) for n in range(6) for rung in (0, 1)]
    assert headlines(faultless) == []
    assert headlines([*faultless, page("a", None, 0.001)]) == ["1 of 13 pages read have a fault."]


def test_the_weakest_field_is_named(scored, order):
    replies = [order.text.replace("46.50", "48.50")] * 3
    first = findings(scored([order.text] * 3, replies, None, [order.annotation] * 3))[0]
    assert first.headline == "The weakest field is price: 50.0% are not right."
    assert (first.view, first.filters) == ("values", {"field": "price"})


def test_the_effect_that_goes_with_the_errors_is_named():
    samples = [page(n, 1, 0.4 + n / 100, "camera", effects=["glare", "jpeg"]) for n in range(6)]
    samples += [page(n, 1, 0.1, effects=["jpeg", "streaks"]) for n in range(6)]
    assert "Of the effects, glare is the likeliest culprit." in headlines(samples)


def test_every_trap_has_its_interval_on_the_first_screen():
    def counts(n):
        return {
            f"trap_number_{t}": {"right": t + n, "wrong": 9, "twin": {"right": 9}}
            for t in range(12)
        }

    text = result_summary(result([page(n, None, 0.1, by_trap=counts(n)) for n in range(6)]))
    assert all(f"trap_number_{t}" in text for t in range(12))
    assert len(re.findall(r"\+[\d.]+\sto\s+\+\d", text)) == 12
    assert len(text.splitlines()) <= 24


def test_a_field_that_is_never_given_is_set_apart_from_those_that_are_misread():
    fields = {"total": Values(right=3, wrong=1), "discount": Values(missing=4)}
    found = findings(result([page(0, 1, 0, fields=fields)]))
    said = [f"{each.headline} {each.evidence}" for each in found]
    assert said[0] == "It never gives discount. Of the other values, 25.0% are not right."
    assert said[1].startswith("The weakest field is total: 25.0%")
