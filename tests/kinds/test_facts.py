"""Each kind's facts fit its schema, and agree with each other."""

import base64
import datetime
import importlib
import json
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from importlib import resources
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tashif.documents.catalogue import Catalogue, Item, Unit, builtin_catalogue
from tashif.documents.corrections import Corrected
from tashif.documents.glossary import Term
from tashif.documents.gulf.goods import GoodsLine, trade_catalogue
from tashif.documents.schema import read_schema
from tashif.errors import InputError
from tashif.kinds import tax_invoice

KINDS = (
    "tax_invoice",
    "till_receipt",
    "goods_received",
    "bank_statement",
    "customs_declaration",
    "price_list",
)
OWN = Catalogue(
    (Item("", "widget", price=Decimal("0.004")), Item("77", arabic="مسمار", unit="crate")),
    (Unit("crate"),),
)
CATALOGUES = (trade_catalogue(), builtin_catalogue(), OWN, Catalogue((Item("X1"),)))
TYPES = {
    "code": str,
    "date": datetime.date,
    "money": Decimal,
    "number": Decimal | int | Corrected,
    "name": Item | Unit,
}


def papers(test):
    quick = settings(max_examples=40, derandomize=True, deadline=None)
    return quick(given(seed=st.integers(0, 2**32), stock=st.integers(0, 3))(test))


def generate(kind, seed, stock=0):
    module = importlib.import_module(f"tashif.kinds.{kind}")
    return module.generate(Random(seed), CATALOGUES[stock])


def rounded(money, facts):
    return money.quantize(Decimal(1).scaleb(-facts["currency"]["decimals"]), ROUND_HALF_UP)


def vat(money, facts):
    percent = facts["country"]["vat_percent"]
    return percent and rounded(money * percent / 100, facts)


def column(facts, key, rows="items"):
    return [row[key] for row in facts[rows]]


def leaves(tree):
    if isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from leaves(branch)
    else:
        yield tree


@pytest.mark.parametrize("kind", KINDS)
@papers
def test_facts_fit_the_schema(kind, seed, stock):
    facts = generate(kind, seed, stock)
    file = resources.files(f"tashif.kinds.{kind}") / "schema.json"
    for pattern, schema in read_schema(json.loads(file.read_text())).values():
        rows, _, key = pattern.rpartition("/*/")
        for value in column(facts, key, rows) if rows else [facts[key]]:
            assert value is None or isinstance(value, TYPES[schema.kind]), pattern
            if schema.kind == "money" and value is not None:
                assert value >= 0
                assert -value.as_tuple().exponent == facts["currency"]["decimals"], pattern
    for leaf in leaves(facts):
        assert isinstance(
            leaf, str | int | Decimal | datetime.date | Term | Item | Unit | Corrected | None
        )
        if isinstance(leaf, Term):
            assert leaf.english and leaf.arabic
            assert not set("[]{}<>|~") & set(leaf.english + leaf.arabic)


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_alone_decides(kind):
    assert generate(kind, 1) == generate(kind, 1) != generate(kind, 2)


def test_an_empty_catalogue_is_refused():
    with pytest.raises(InputError, match="no items"):
        tax_invoice.generate(Random(0), Catalogue(()))


@papers
def test_an_invoice_adds_up(seed, stock):
    facts = generate("tax_invoice", seed, stock)
    for row in facts["items"]:
        gross = rounded(row["quantity"] * row["price"], facts)
        assert row["amount"] == gross - (row["discount"] or 0)
        assert row["tax"] == vat(row["amount"], facts) == row["total"] - row["amount"]
        assert row["batch"] is None or 10 <= len(row["batch"]) <= 18
    assert facts["subtotal"] == sum(column(facts, "amount"))
    assert facts["tax"] == vat(facts["subtotal"], facts) == sum(column(facts, "tax"))
    assert facts["total"] == facts["subtotal"] + facts["tax"]
    if discount := sum(filter(None, column(facts, "discount"))):
        assert facts["total_discount"] == discount == facts["gross"] - facts["subtotal"]


def test_most_invoices_are_short_and_all_bear_vat():
    invoices = [generate("tax_invoice", seed) for seed in range(150)]
    counts = sorted(len(facts["items"]) for facts in invoices)
    assert counts[0] >= 5 and counts[85] <= 22 < counts[115] and 90 < counts[-1] <= 120
    assert {facts["country"]["code"] for facts in invoices} == {"SA", "AE", "BH", "OM"}


def test_given_rows_are_kept_and_line_taxes_that_would_not_add_up_are_left_off():
    drawn = tax_invoice.draw_sale(Random(0), OWN)
    sales = (tax_invoice.draw_sale(Random(seed), OWN) for seed in range(50))
    saudi = next(sale.country for sale in sales if sale.country.code == "SA")
    lines = (GoodsLine(OWN.items[0], Decimal(1), None, Decimal("0.10")),) * 4
    facts = tax_invoice.invoice_facts(replace(drawn, country=saudi, lines=lines), Random(0))
    assert (facts["number"], facts["seller"]) == (drawn.number, drawn.seller)
    assert [str(facts[key]) for key in ("subtotal", "tax", "total")] == ["0.40", "0.06", "0.46"]
    assert column(facts, "tax") == [None] * 4


@pytest.mark.parametrize("kind", ["tax_invoice", "till_receipt"])
def test_a_saudi_qr_code_holds_the_pages_values(kind):
    every = [generate(kind, seed) for seed in range(30)]
    assert {facts["country"]["code"] for facts in every if facts["qr"]} == {"SA"}
    for facts in (facts for facts in every if facts["country"]["code"] == "SA"):
        rest, values = base64.b64decode(facts["qr"]), {}
        while rest:
            values[rest[0]], rest = rest[2 : 2 + rest[1]].decode(), rest[2 + rest[1] :]
        assert values == {
            1: facts["seller"]["name"].arabic,
            2: facts["seller_tax_number"],
            3: f"{facts['date']}T{facts['time']}",
            4: str(facts["total"]),
            5: str(facts["tax"]),
        }


@papers
def test_a_receipt_adds_up(seed, stock):
    facts = generate("till_receipt", seed, stock)
    for row in facts["items"]:
        assert row["amount"] == rounded(row["quantity"] * row["price"], facts)
    assert facts["subtotal"] == sum(column(facts, "amount"))
    assert facts["tax"] == vat(facts["subtotal"], facts)
    assert facts["total"] == facts["subtotal"] + (facts["tax"] or 0)
    assert facts["total"] == facts["paid"] - (facts["change"] or 0) <= facts["paid"]


@papers
def test_no_more_is_received_than_was_ordered(seed, stock):
    facts = generate("goods_received", seed, stock)
    for row in facts["items"]:
        received = row["quantity"]
        if isinstance(received, Corrected):
            assert received.value < received.struck == row["ordered"]
            received = received.value
        assert 0 < received <= row["ordered"]
        assert (row["remark"] is None) == (received == row["ordered"])
        assert row["expiry"] is None or row["expiry"] > facts["date"]
    assert facts["total_ordered"] == sum(column(facts, "ordered"))
    if stock == 0:
        assert all(column(facts, "expiry"))
        assert any(isinstance(each, Corrected) for each in column(facts, "quantity"))


@papers
def test_a_statements_balance_runs(seed, stock):
    facts = generate("bank_statement", seed, stock)
    balance = facts["opening_balance"]
    for row in facts["transactions"]:
        assert (row["debit"] is None) != (row["credit"] is None)
        balance += (row["credit"] or 0) - (row["debit"] or 0)
        assert row["balance"] == balance
    assert facts["closing_balance"] == balance
    for side in ("debit", "credit"):
        sums = list(filter(None, column(facts, side, "transactions")))
        assert (facts[f"total_{side}s"], facts[f"{side}_count"]) == (sum(sums), len(sums))
    posted = column(facts, "date", "transactions")
    days = [facts["period_start"], *posted, facts["period_end"], facts["date"]]
    assert days == sorted(days)


@papers
def test_a_declaration_adds_up(seed, stock):
    facts = generate("customs_declaration", seed, stock)
    for row in facts["items"]:
        assert row["value"] == rounded(row["quantity"] * row["price"], facts)
        assert row["duty"] == rounded(row["value"] * row["duty_percent"] / 100, facts)
        assert 0 < row["net_weight"] < row["gross_weight"]
        assert len(row["hs_code"]) == 12 and row["hs_code"].isdigit()
    for key in ("net_weight", "gross_weight"):
        assert facts[key] == sum(column(facts, key))
    assert facts["total_value"] == sum(column(facts, "value"))
    assert facts["total_duty"] == sum(column(facts, "duty"))
    assert facts["tax"] == vat(facts["total_value"] + facts["total_duty"], facts)
    assert facts["total"] == facts["total_duty"] + facts["fees"] + (facts["tax"] or 0)


@papers
def test_a_price_list_is_cheaper_in_bulk(seed, stock):
    facts = generate("price_list", seed, stock)
    assert facts["valid_until"] > facts["date"]
    assert len(set(column(facts, "item"))) == len(facts["items"])
    for row in facts["items"]:
        assert (row["bulk_price"] is None) == (row["bulk_quantity"] is None)
        assert row["bulk_price"] is None or 0 < row["bulk_price"] < row["price"]
        tax = vat(row["price"], facts)
        assert row["price_with_tax"] == (None if tax is None else row["price"] + tax)
