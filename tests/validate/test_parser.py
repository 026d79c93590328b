import datetime
from dataclasses import replace
from decimal import Decimal
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tashif.documents.answers import answer_of
from tashif.documents.catalogue import Catalogue, Item, Unit, builtin_catalogue
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.order import Order, OrderLine, draw_order
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.schema import read_schema
from tashif.kinds import generate, order_document
from tashif.paper.orders import KINDS, short_order
from tashif.paper.orders.wording import draw_wording
from tashif.textops.flatten import flatten
from tashif.textops.operator import Context
from tashif.textops.operators import OPERATORS, apply_edits
from tashif.validate.alignment import lost_fields
from tashif.validate.parser import parse

BUILTIN = builtin_catalogue()

PAPER_CLEAN = """[10:37] Dubai sales: Hello, الطلب مؤكد
UHT milk 12 cartons @ 46.50 AED
white sugar 5 bags @ 29.00 AED
2 cartons tomato paste, 52.00 AED
basmati rice 9 bags @ 40.75 AED
[10:39] Dubai sales: التوصيل 16 أكتوبر 2026 إلى سوبرماركت الشارقة"""
PAPER_HARDEST = """[10:37] Dubai مبيعات: Hello,
UHT milk 12 cartons @ 46.50 AED
white sugar مثل المرة الماضية -6- 5 bags @ ۲۹٫۰۰ AED
2 cartons tomato paste, 5̶8̶.̶0̶0̶ 52.00 AED
أرز بسمتي 9 مثل المرة الماضية bags @ ۴۰٫۷۵ AED
[10:39] Dubai sales: al tawseel 1̶3̶ ̶أ̶ك̶ت̶و̶ب̶ر̶ ̶2̶0̶2̶6̶ 16 أكتوبر 2026 إلى سوبرماركت al shariqa"""
PAPER_ANSWER = {
    "date": "2026-10-16",
    "items": [
        {"item": "UHT milk", "quantity": "12", "unit": "carton", "price": "46.50"},
        {"item": "white sugar", "quantity": "5", "unit": "bag", "price": "29.00"},
        {"item": "tomato paste", "quantity": "2", "unit": "carton", "price": "52.00"},
        {"item": "basmati rice", "quantity": "9", "unit": "bag", "price": "40.75"},
    ],
}

# Names of the kinds that real item lists hold.
AWKWARD = Catalogue(
    (
        Item("P-20", "pipe 20mm", "ماسورة 20 مم"),
        Item("P-25", "pipe 25mm", "ماسورة 25 مم"),
        Item("P-00", "pipe"),
        Item("", "rice"),
        Item("", "rice 5 kg"),
        Item("", "basmati rice 5kg bag", "أرز بسمتي ٥ كجم"),
        Item("", "Cola"),
        Item("", "Cola 330"),
        Item("", "7UP 1.5L"),
        Item("", "7UP 15L"),
        Item("", "NPK 20-20-20"),
        Item("", "Calendar 1 May 2026"),
        Item("", 'elbow 1/2"'),
        Item("", 'elbow 3/4"'),
        Item("", "water 12 x 500 ml"),
        Item("", "oil 5W-30", "زيت"),
        Item("", "oil 10W-40", "زيت"),
        Item("", "", "تمر سكري"),
        Item("", "box"),
        Item("", "Total"),
        Item("", "Delivery"),
        Item("", "C++ primer"),
        Item("", "C primer"),
        Item("", "<script>alert(1)</script>"),
        Item("", "=SUM(A1)"),
        Item("", "../x"),
        Item("", "Crème brûlée"),
        Item("", "绿茶"),
        Item("", "A"),
        Item("12", "bolt M8"),
        Item("100234", "bolt M10"),
        Item("6281007012345"),
        Item("K/77-B"),
    ),
    (*BUILTIN.units, *map(Unit, ("crate", "m2", "m", "sq ft", "box of 12", "شدة", "L", "EA"))),
)


def generated(kind, seed, catalogue=BUILTIN):
    return (
        order_document(draw_order(kind, catalogue, Random(seed)), "d", seed, catalogue)
        .pages[0]
        .lines()
    )


documents = st.builds(generated, st.sampled_from(KINDS), st.integers(0, 10**6))


def lost(lines, catalogue=BUILTIN):
    """Each field keeps the value that it was printed for, whatever its text has become."""
    answer = answer_of([f for line in lines for f in line.fields], read_schema(ORDER_SCHEMA))
    return lost_fields(parse(flatten(lines), catalogue), answer)


def lost_of(order, seed, catalogue):
    lines = order_document(order, "d", seed, catalogue).pages[0].lines()
    return lost_fields(parse(flatten(lines), catalogue), order.answer(catalogue))


def row(line, catalogue=BUILTIN):
    (item,) = parse(line, catalogue).items
    return tuple(None if value is None else str(value) for value in item)


def test_the_papers_example_reads_the_same_clean_and_hardest():
    assert parse(PAPER_CLEAN, BUILTIN) == parse(PAPER_HARDEST, BUILTIN)
    assert lost_fields(parse(PAPER_HARDEST, BUILTIN), PAPER_ANSWER) == ()


def test_every_clean_document_is_recoverable():
    assert not any(lost(generated(KINDS[n % 3], n)) for n in range(60))
    goods = trade_catalogue()
    papers = (generate(KINDS[n % 3], "d", n, goods).pages[0].lines() for n in range(30))
    assert not any(lost(lines, goods) for lines in papers)
    assert not any(lost(short_order(f"d{n}", 0, KINDS[n % 3]).lines) for n in range(300))


@given(
    documents,
    st.lists(st.sampled_from(["digit_script", "line_reorder", "correction"]), max_size=20),
    st.integers(),
)
def test_digit_swaps_reordering_and_corrections_never_lose_an_answer(document, names, seed):
    rng = Random(seed)
    for name in names:
        context = Context(document, BUILTIN, is_bilingual=True, drawn=False)
        document = apply_edits(context, [OPERATORS[name].propose(context, rng)])
    assert lost(document) == ()


@pytest.mark.parametrize("role", ["quantity", "unit", "price", "date"])
@given(documents, st.integers())
def test_a_changed_value_is_never_accepted(role, document, seed):
    rng = Random(seed)
    field = rng.choice([f for line in document for f in line.fields if f.role == role])
    if role == "unit":
        text = rng.choice(rng.choice([u for u in BUILTIN.units if u.id != field.means]).names)
    elif role == "date":
        day = datetime.date.fromisoformat(field.value)
        shift = datetime.timedelta(rng.choice([-1, 1]) * rng.randint(1, 400))
        text = draw_wording("", rng).date(day + shift).text
    else:
        at = rng.choice([at for at, character in enumerate(field.text) if character.isdigit()])
        other = str((int(field.text[at]) + rng.randint(1, 9)) % 10)
        changed = field.text[:at] + other + field.text[at + 1 :]
        text = rng.choice([changed, changed, "1" + field.text, "-" + field.text, "." + field.text])
    lines = tuple(
        replace(line, fields=tuple(replace(f, text=text) if f is field else f for f in line.fields))
        for line in document
    )
    assert role in lost(lines)


@pytest.mark.parametrize(
    "line",
    [
        "3 FD-1043 basmati rice أرز بسمتي 10 bag 1,040.75 10,407.50",
        "| 3 | basmati rice | 10 | bags | 1040.75 |",
        "basmati rice\tbag\t10\t1040.75",
        "basmatl rice 1O bags @ lO4O.75",
        "bas'mati ri·ce 10 ba^gs 1040.7´5",
        "\u200fارز بسمتى\u200e ١٠ اكياس بسعر ١٬٠٤٠٫٧٥ ريال",
        "أَرُزّ بسـمتي 10 كيس 1040,75",
        "أرزبسمتي 10 كيس 1.040,75",
        "ruz basmati x10 bags SAR1040.75",
        "10bags basmati rice, 1040.75/bag",
        "BASMATI RICE (25 kg) ~~12~~ 10 BAGS AT 1040.75.",
        "FD-1043 10 bgs 1040.75",
        "basmati rice 10\u00a0bags USD1\u202f040,75",
        "basmati rice 10 bags 1\u00a0040.75",
    ],
)
def test_one_order_line_however_it_is_written(line):
    assert row(line) == ("basmati rice", "10", "bag", "1040.75")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("basmati rice 9 bags 4S.50 409.50", ("basmati rice", "9", "bag", None)),
        ("3 basmati rice bags 45.50", ("basmati rice", None, "bag", "45.50")),
        ("basmati rice 1 1/2 kg 45.50", ("basmati rice", None, "kg", "45.50")),
        ("basmati rice ٩١ bags 4550", ("basmati rice", "91", "bag", "4550")),
        ("FD-1178 basmati rice 9 bags 45.50", (None, "9", "bag", "45.50")),
        ("saffron 9 bags 45.50", (None, "9", "bag", "45.50")),
    ],
)
def test_what_cannot_be_read_is_not_guessed(line, expected):
    assert row(line) == expected


@pytest.mark.parametrize(
    ("written", "value"),
    [("2½", "2.5"), ("٢¾", "2.75"), *((w, None) for w in ("½", "2 ½", "2⅓", "⅛", "1⁄2", "2.5½"))],
)
def test_a_fraction_is_read_whole_or_not_at_all(written, value):
    assert row(f"basmati rice {written} kg 4.50")[1] == value


@pytest.mark.parametrize("name", ["pipe 26mm", "pipe 2mm", "زيت", "elbow 1/4", "oil 5W-40"])
def test_a_name_that_fits_two_items_or_has_another_number_is_no_match(name):
    catalogue = replace(AWKWARD, items=tuple(i for i in AWKWARD.items if i.name != "pipe"))
    assert row(f"{name} 9 pcs 4.50", catalogue)[0] is None


def test_a_slip_halfway_between_two_names_is_no_match():
    catalogue = Catalogue((Item("", "brass bolt"), Item("", "brass belt")), BUILTIN.units)
    assert row("brass bilt 9 pcs 4.50", catalogue)[0] is None
    assert row("brass bolf 9 pcs 4.50", catalogue)[0] == "brass bolt"


@pytest.mark.parametrize(
    "text",
    [
        *("2026-10-16", "2026/10/16", "16/10/2026", "16.10.2026", "16-10-2026", "16/10/26"),
        *("16 Oct 2026", "16-Oct-2026", "October 16, 2026", "16th October 2026", "10/16/2026"),
        *("١٦ أكتوبر ٢٠٢٦م", "16 اكتو بر 2026", "Date:l6/1O/2O26.", "16 oktobar 2026"),
        "DN-2025-01-02 16/10/2026\nDelivered 16 Oct 2026",
    ],
)
def test_dates(text):
    assert parse(text, BUILTIN).date == "2026-10-16"


@pytest.mark.parametrize(
    "text", ["", "31/02/2026", "16/10/2026 17/10/2026", "16 Jule 2026", "1448/05/05", "٦٢٠٢/٠١/٦١"]
)
def test_no_date_or_two_is_no_date(text):
    assert parse(text, BUILTIN).date is None


def test_an_extra_or_a_missing_order_line_loses_the_item():
    lines = PAPER_CLEAN.splitlines()
    for text in ([*lines, lines[1]], [*lines, "saffron 2 kg 9.00"], lines[:1] + lines[2:]):
        assert lost_fields(parse("\n".join(text), BUILTIN), PAPER_ANSWER) == ("item",)
    harmless = [*lines, "Way 12, PO Box 123", "we are out of black tea until the 5th"]
    assert lost_fields(parse("\n".join(harmless), BUILTIN), PAPER_ANSWER) == ()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("currency", ["OMR", "JPY", "KGS", "€", ""])
def test_sixty_lines_of_real_records(kind, currency):
    for seed in range(6):
        rng = Random(seed)
        lines = tuple(
            OrderLine(
                rng.choice(AWKWARD.items).key,
                Decimal(rng.choice(["1", "5", "12", "20", "330", "0.5", "2.125", "1250", "-3"])),
                rng.choice([unit.id for unit in AWKWARD.units]),
                Decimal(rng.choice(["0", "5", "12", "0.0125", "46.5", "2026", "1234567.89"])),
            )
            for _ in range(60)
        )
        order = Order(kind, datetime.date(2026, 3, 4), lines, currency, "2025/118", "A & B <Co>")
        assert lost_of(order, seed, AWKWARD) == ()


@pytest.mark.parametrize("kind", KINDS)
def test_names_built_from_pack_sizes_are_read_back(kind):
    sizes = ["330ml", "x24", "X6", "24x", "12x1L", "5kg", "2pcs", "(x12)", "6 x", "SAR5", "1.5 L"]
    for seed in range(60):
        rng = Random(seed)
        name = " ".join([rng.choice(["7UP", "Cola", "عصير"]), *rng.sample(sizes, seed % 4 + 1)])
        catalogue = Catalogue((Item("", name),), BUILTIN.units)
        line = OrderLine(name, Decimal(rng.choice([1, 6, 24])), "carton", Decimal("24.00"))
        order = Order(kind, datetime.date(2026, 3, 4), (line,), "SAR", "118", "A")
        assert lost_of(order, seed, catalogue) == (), name


def test_a_pack_size_is_no_quantity_where_the_unit_stands_before_it():
    catalogue = Catalogue((Item("FD-9", "rice 5 kg", "أرز 5 كجم"),), BUILTIN.units)
    line = "9 FD-9 rice 5 kg أرز 5 كجم bag 62 3.725 230.950"
    assert row(line, catalogue) == ("rice 5 kg", "62", "bag", "3.725")


def test_a_catalogue_of_thousands_of_near_names():
    sizes = [(kind, size) for kind in ("pipe", "pipes", "tube", "valve") for size in range(1500)]
    items = tuple(Item(f"S{n}", f"steel {kind} {size}mm") for n, (kind, size) in enumerate(sizes))
    catalogue = Catalogue(items, BUILTIN.units)
    assert not any(
        lost(generated(KINDS[seed % 3], seed, catalogue), catalogue) for seed in range(9)
    )


@given(
    st.text(st.sampled_from("0129Ol٣٫٬²½.,-/:~\u0336\u064e \nbagsrice"), max_size=40) | st.text()
)
def test_any_text_can_be_parsed(text):
    assert lost_fields(parse(f"basmati rice {text}", BUILTIN), PAPER_ANSWER)
