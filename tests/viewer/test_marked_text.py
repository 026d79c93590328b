from hypothesis import given
from hypothesis import strategies as st

from tashif.viewer.marked_text import MarkedText


def runs(text):
    return [run for line in text.blocks() for run in line]


def marks(truth, reply):
    pair = MarkedText.of_markup(truth), MarkedText.of_markup(reply)
    pair[0].mark_against(pair[1])
    return [
        [r["text"] for r in runs(side) if isinstance(r, dict) and r.get("differs")] for side in pair
    ]


def test_only_what_costs_is_marked():
    assert marks("Total 46.50 SAR", "```\n**Total** 48.50 SAR\n```") == [["46.50"], ["48.50"]]
    assert marks("price ~~42.75~~ 44.75", "price 44.75") == [[], []]
    assert marks("price ~~42.75~~ 44.75", "price 42.75") == [["44.75"], []]
    assert marks("sign [[unscored]] here", "sign any scrawl here") == [[], []]
    assert marks("货物已收到", "货物己收到") == [["已"], ["己"]]


def test_a_word_read_in_another_place_is_told_from_a_misread_one():
    truth, reply = map(MarkedText.of_plain, ("rice a b c flour", "a b c flovr rice"))
    truth.mark_against(reply)
    marked = {run["text"]: "moved" in run for run in runs(reply) if isinstance(run, dict)}
    assert marked == {"flovr": False, "rice": True}


def test_a_loop_is_cut_short_and_says_so():
    assert MarkedText.of_markup("again " * 10_000).blocks()[-1] == {"leftOut": 4000}


@given(*[st.text("ab 货ب", max_size=20)] * 2)
def test_marks_change_no_text(truth, reply):
    pair = MarkedText.of_plain(truth), MarkedText.of_plain(reply)
    pair[0].mark_against(pair[1])
    for text, side in zip((truth, reply), pair, strict=True):
        shown = "".join(run if isinstance(run, str) else run["text"] for run in runs(side))
        assert shown == " ".join(text.split())
