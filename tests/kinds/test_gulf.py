"""The parts that Gulf papers share: codes, names, amounts in words, goods and small print."""

import datetime
import re
from decimal import Decimal
from random import Random

import pytest
from barcode import EAN13
from hypothesis import given, settings
from hypothesis import strategies as st
from schwifty import BIC, IBAN

from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.corpus.grammar import choices_of
from tashif.documents.glossary import Term
from tashif.documents.gulf import codes
from tashif.documents.gulf.amounts_in_words import amount_in_words
from tashif.documents.gulf.countries import gulf_countries
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.gulf.paper import hijri_date, paper_facts
from tashif.documents.gulf.parties import draw_account, draw_party
from tashif.documents.gulf.small_print import ClauseWriter
from tashif.documents.gulf.tables import read_table, term
from tashif.validate.parser import parse_line

COUNTRIES = {country.code: country for country in gulf_countries()}
DAY = datetime.date(2025, 3, 1)


@pytest.mark.parametrize(
    ("code", "iban_length", "tax_number"),
    [
        ("SA", 24, r"3\d{13}3"),
        ("AE", 23, r"\d{15}"),
        ("BH", 22, r"\d{15}"),
        ("OM", 23, r"OM\d{10}"),
        ("KW", 30, ""),
        ("QA", 29, ""),
    ],
)
def test_numbers_have_their_countrys_form_and_right_check_digits(code, iban_length, tax_number):
    country, rng = COUNTRIES[code], Random(0)
    for _ in range(40):
        account = draw_account(country, rng)
        iban, swift = account["iban"], BIC(account["bank"]["swift"])
        assert (iban[:2], len(iban)) == (code, iban_length)
        assert int("".join(str(int(mark, 36)) for mark in iban[4:] + iban[:4])) % 97 == 1
        assert IBAN(iban).bank is None
        assert swift.country_code == code and not swift.exists
        assert re.fullmatch(tax_number, codes.draw_tax_number(country, rng) or "")
        barcode = codes.draw_barcode(country, rng)
        assert EAN13(barcode[:12]).get_fullcode() == barcode


@pytest.mark.parametrize("number", ["CSQU3054383", "MSKU9070323", "TOLU4734787"])
def test_a_containers_check_digit_is_that_of_iso_6346(number):
    assert codes.container_check_digit(number[:-1]) == int(number[-1])


def test_the_qr_text_is_that_of_the_published_example():
    values = ("Bobs Records", "310122393500003", "2022-04-25T15:30:00Z", "1000.00", "150.00")
    assert codes.encode_tagged(*values).startswith(
        "AQxCb2JzIFJlY29yZHMCDzMxMDEyMjM5MzUwMDAwMwMUMjAyMi0wNC0yNVQxNTozMDowMFoEBzE"
    )


def test_hijri_dates():
    assert hijri_date(DAY) == Term("1 Ramadan 1446 AH", "1 رمضان 1446 هـ")
    assert hijri_date(datetime.date(1850, 1, 1)) is None


def test_parties_seldom_share_a_name_and_have_no_real_domain():
    rng = Random(0)
    parties = [draw_party("FD", COUNTRIES["SA"], rng) for _ in range(3000)]
    assert len({party["name"].english for party in parties}) > 2400
    assert len({party["name"].arabic for party in parties}) > 2400
    assert all(re.fullmatch(r"[a-z]+@[a-z-]+\.example", party["email"]) for party in parties)


def numbered(words, first, step=1):
    pairs = enumerate(words.split())
    return {word: first + place * step for place, forms in pairs for word in forms.split("/")}


ADDED = (
    numbered("zero one two three four five six seven eight nine ten eleven twelve thirteen", 0)
    | numbered("fourteen fifteen sixteen seventeen eighteen nineteen", 14)
    | numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
    | numbered("صفر واحد/واحدة/أحد/إحدى اثنان/اثنتان/اثنا/اثنتا ثلاث/ثلاثة أربع/أربعة خمس/خمسة", 0)
    | numbered("ست/ستة سبع/سبعة ثماني/ثمانية تسع/تسعة عشر/عشرة", 6)
    | numbered("عشرون ثلاثون أربعون خمسون ستون سبعون ثمانون تسعون", 20, 10)
    | numbered("مائة مائتان/مائتا ثلاثمائة أربعمائة خمسمائة ستمائة سبعمائة ثمانمائة", 100, 100)
    | {"تسعمائة": 900}
)
SCALES = dict.fromkeys(("thousand", "ألف", "ألفا", "ألفان", "آلاف"), 10**3) | dict.fromkeys(
    ("million", "مليون", "مليونا", "مليونان", "ملايين"), 10**6
)


def read_count(words):
    """The number that some words spell, with the noun that they count."""
    total = group = 0
    for word in words:
        word = word if word in ADDED else word.removeprefix("و")
        if word in SCALES:
            total += (group or (2 if word.endswith(("ا", "ان")) else 1)) * SCALES[word]
            group = 0
        elif word == "hundred":
            group *= 100
        elif word in ADDED:
            group += ADDED[word]
        elif word.endswith("ان"):  # a dual noun, or its adjective
            group = 2
    return total + group


def read_amount(text, currency):
    words = re.split("[ -]", text.lower())
    nouns = {form.lower().split()[-1] for form in currency.major}
    cut = next((at + 1 for at, word in enumerate(words) if word in nouns), 0)
    cut += cut > 0 and words[cut] == "واحد"
    return read_count(words[:cut]) + Decimal(read_count(words[cut:])).scaleb(-currency.decimals)


ROUND = st.sampled_from((0, 1, 2, 3, 10, 11, 12, 100, 101, 102, 200, 202))
GROUP = ROUND | st.integers(0, 999)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(COUNTRIES)), GROUP, GROUP, GROUP, GROUP)
def test_an_amount_in_words_reads_back(code, millions, thousands, ones, minor):
    currency = COUNTRIES[code].currency
    fraction = Decimal(minor % 10**currency.decimals).scaleb(-currency.decimals)
    amount = millions * 10**6 + thousands * 1000 + ones + fraction
    words = amount_in_words(amount, currency)
    assert read_amount(words.english, currency) == amount
    assert read_amount(words.arabic, currency) == amount


@pytest.mark.parametrize(
    ("code", "amount", "arabic"),
    [
        ("SA", "2000.03", "ألفا ريال سعودي وثلاث هللات"),
        ("SA", "11000.21", "أحد عشر ألف ريال سعودي وإحدى وعشرون هللة"),
        ("OM", "3215.500", "ثلاثة آلاف ومائتان وخمسة عشر ريالا عمانيا وخمسمائة بيسة"),
        ("KW", "7.050", "سبعة دنانير كويتية وخمسون فلسا"),
    ],
)
def test_arabic_numbers_agree_with_their_nouns(code, amount, arabic):
    words = amount_in_words(Decimal(amount), COUNTRIES[code].currency)
    assert words.arabic == f"فقط {arabic} لا غير"


def test_the_trade_catalogue_adds_to_the_built_in_one():
    catalogue, builtin = trade_catalogue(), builtin_catalogue()
    assert set(builtin.items) < set(catalogue.items) and set(builtin.units) < set(catalogue.units)
    assert len(catalogue.items) >= len(builtin.items) + 700
    for item in catalogue.items:
        assert all(catalogue.identifies(n, item) for n in (item.sku, item.english, item.arabic))


@pytest.mark.parametrize("arabic", [False, True])
def test_the_parser_reads_every_item_back(arabic):
    catalogue = trade_catalogue()
    for item in catalogue.items:
        for quantity in map(Decimal, (5, 12)):  # both also stand in pack sizes
            unit = catalogue.unit(item.unit).written(arabic, quantity)
            line = f"{item.arabic if arabic else item.english} {quantity} {unit} {item.price}"
            assert parse_line(line, catalogue).item == (item.name, quantity, item.unit, item.price)


CLAUSES = [pair for pairs in read_table("clauses").values() for pair in pairs]


def test_a_clause_makes_the_same_shared_choices_in_both_languages():
    table = read_table("small_print")

    def shared(pattern):
        choices = re.findall(r"\((?:([a-z]):)?([^()]*)\)", pattern)
        counted = [(name, len(choices_of(options))) for name, options in choices]
        figures = set(re.findall(r"{(\w+)}", pattern)) & set(table["figures"])
        return sorted(counted, key=lambda c: c[0]), set(re.findall(r"@\w+", pattern)), figures

    for pair in (*CLAUSES, *(pair for pairs in table["lists"].values() for pair in pairs)):
        assert shared(term(pair).english) == shared(term(pair).arabic), pair


def test_a_written_clause_has_no_notation_and_the_same_figures_in_both_languages():
    writer = ClauseWriter(COUNTRIES["SA"], Random(0), {})
    for text in map(writer.write, CLAUSES * 3):
        assert not re.search(r"[][(){}<>|@~]", text.english + text.arabic), text
        assert sorted(re.findall(r"\d+", text.english)) == sorted(re.findall(r"\d+", text.arabic))


def test_the_fifty_orders_of_a_release_share_few_runs_of_five_words_with_fifty_others():
    rng, kinds = Random(0), ("delivery_note", "purchase_order") * 50
    papers = [paper_facts(kind, rng.choice(gulf_countries()), DAY, rng) for kind in kinds]

    def runs(some, arabic):
        texts = (t for p in some for t in (*p["terms"], *p["notes"], p["declaration"], p["footer"]))
        clauses = [re.findall(r"[\w:]+", text.written(arabic).casefold()) for text in texts]
        return [tuple(words[at : at + 5]) for words in clauses for at in range(len(words) - 4)]

    for arabic in (False, True):
        ours, theirs = runs(papers[:50], arabic), set(runs(papers[50:], arabic))
        assert sum(run in theirs for run in ours) / len(ours) < 0.05
