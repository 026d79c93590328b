from tashif.evaluate.results import SampleResult
from tashif.evaluate.rung_trend import rung_trend


def page(document, rung, **scores):
    return SampleResult(id="p", document=str(document), category="c", rung=rung, **scores)


def ladders(count, rises):
    """Documents differ far more from one another than from rung to rung."""
    return [
        page(n, rung, capped_cer=0.1 * (n + 1) + rise * (1 + n / 10) + 0.004 * rung * (-1) ** n)
        for n in range(count)
        for rung, rise in enumerate([0, *rises])
    ]


def test_the_first_rung_with_a_real_rise_is_named():
    assert rung_trend(ladders(6, [0, 0.05, 0.1])).startswith("Rung 2 is the first")
    assert rung_trend(ladders(6, [0, 0])).startswith("On no rung")
    assert rung_trend(ladders(4, [0.3])).startswith("It takes 5 documents")


def test_a_rung_that_only_a_hard_document_reached_is_no_rise():
    clean = [page("easy", 0, capped_cer=0), page("hard", 0, capped_cer=0.4)]
    failed = page("easy", 1, capped_cer=1, failure="transport")
    trend = rung_trend([*clean, failed, page("hard", 1, capped_cer=0.4)])
    assert trend.endswith("+0.0 on rung 1 (1 document).")
    assert rung_trend(clean) is None


def test_without_text_the_values_are_counted():
    trend = rung_trend([page("a", 0, field_accuracy=1), page("a", 3, field_accuracy=0.75)])
    assert "values not right in points: +25.0 on rung 3" in trend
