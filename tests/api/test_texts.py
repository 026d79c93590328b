import datetime
from decimal import Decimal

import pytest

import tashif

TEXT = "16 Oct 2026\nsaffron 0.75 tola 1,250.10\ngloves L 3 box 2\ngloves L 3 box 2"
GLOVES = {"item": "gloves L", "quantity": "3", "unit": "box", "price": "2.00"}
SAFFRON = {"item": "saffron", "quantity": "0.750", "unit": "tola", "price": "1250.10"}
ANSWER = {"date": "2026-10-16", "items": [SAFFRON, GLOVES, GLOVES]}


def test_an_answer_as_python_programs_hold_it():
    saffron = SAFFRON | {"quantity": Decimal("0.75"), "price": 1250.1, "sku": "S-1"}
    answer = {"date": datetime.date(2026, 10, 16), "items": (saffron, GLOVES, GLOVES), "by": "A"}
    assert tashif.validate_text(TEXT, answer)
    unitless = {"date": None, "items": [{"item": "stapler", "quantity": 3, "price": 12}]}
    assert tashif.validate_text("stapler 3 12.00", unitless)


def test_a_verdict_is_false_when_a_field_is_lost():
    verdict = tashif.validate_text(TEXT.replace("0.75", "0.15").replace("16", "18"), ANSWER)
    assert (bool(verdict), verdict.holds, verdict.faults) == (False, False, ("quantity", "date"))
    assert tashif.validate_text(TEXT.rpartition("\n")[0], ANSWER).faults == ("item",)


def test_a_catalogue_tells_near_names_apart_and_is_read_again_when_it_changes(tmp_path):
    path, other_size = tmp_path / "items.csv", TEXT.replace(" L ", " XL ")
    path.write_text("item\nsaffron\ngloves L\n")
    assert tashif.validate_text(other_size, ANSWER, catalogue=path)
    path.write_text("item\nsaffron\ngloves L\ngloves XL\n")
    assert tashif.validate_text(other_size, ANSWER, catalogue=path).faults == ("item",)
    assert tashif.validate_text(TEXT, ANSWER, catalogue=path)


def test_sixty_near_identical_lines_become_a_ladder(schema_faults):
    items = [
        {"item": f"pipe {20 + n}mm", "quantity": n + 0.5, "unit": "lengths", "price": 1000.25 + n}
        for n in range(60)
    ]
    rows = (f"{row['item']} {row['quantity']} lengths {row['price']:,}" for row in items)
    text, answer = "\n".join(["2026-10-16", *rows]), {"date": "2026-10-16", "items": items}
    ladder = tashif.degrade_text(text, answer, generations=2)
    assert len({each.id for each in ladder}) == len(ladder) > 3
    assert all(each.text != text and tashif.validate_text(each.text, answer) for each in ladder)
    assert ladder == tashif.degrade_text(text, answer, generations=2)
    assert schema_faults("annotation", ladder[0].annotation) == []


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"items": [GLOVES]}, r"answer\['date'\] is missing"),
        (ANSWER | {"items": []}, "at least 1 item"),
        (ANSWER | {"items": [GLOVES | {"price": "2 SAR"}]}, r"\[0\]\['price'\].*'2 SAR'"),
        (ANSWER | {"items": [GLOVES | {"price": float("nan")}]}, "finite"),
        (ANSWER | {"date": "16/10/2026"}, "not like 2026-10-16"),
        ("{}", "answer should be a valid dictionary"),
    ],
)
def test_a_bad_answer_names_its_place(answer, message):
    with pytest.raises(tashif.InputError, match=message):
        tashif.validate_text(TEXT, answer)


def test_an_answer_of_ones_own_is_degraded_value_by_value():
    text = (
        "Weighbridge ticket WB-20417\nDate 16 Oct 2026\nDriver Salim Harthy\nNet weight 12,480 kg"
    )
    answer = {"ticket": "WB-20417", "day": datetime.date(2026, 10, 16), "net": 12480}
    ladder = tashif.degrade_text(text, answer, generations=3)
    assert len(ladder) > 3
    assert all(each.text != text and tashif.validate_text(each.text, answer) for each in ladder)
    misread = text.replace("12,480", "12,430")
    assert tashif.validate_text(misread, answer).faults == ("net",)
    with pytest.raises(tashif.InputError, match="net reads as '12,430"):
        tashif.degrade_text(misread, answer)
