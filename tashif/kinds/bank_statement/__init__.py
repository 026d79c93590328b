"""A month of a company's bank account, with a running balance that is never overdrawn."""

import datetime
from decimal import Decimal
from random import Random
from typing import NamedTuple

from tashif.documents.catalogue import Catalogue
from tashif.documents.gulf import codes
from tashif.documents.gulf.amounts_in_words import amount_in_words
from tashif.documents.gulf.countries import Currency, gulf_countries
from tashif.documents.gulf.paper import draw_day, paper_facts
from tashif.documents.gulf.parties import draw_account, draw_party, draw_short_name
from tashif.documents.gulf.tables import Facts, compose, draw_term, term


class _Movement(NamedTuple):
    wording: str  # `{0}` is another company, and `{1}` six digits
    weight: int
    most: int  # in riyals
    step: int = 0  # of a round sum, in riyals


_CREDITS = (
    _Movement("Transfer from {0} ~ حوالة واردة من {0}", 8, 60_000),
    _Movement("Invoice paid by {0} ~ سداد فاتورة من {0}", 4, 40_000),
    _Movement("Cheque deposit {1} ~ إيداع شيك {1}", 3, 45_000),
    _Movement("Cash deposit, machine {1} ~ إيداع نقدي، جهاز {1}", 3, 20_000, 100),
    _Movement("Card sales, terminal {1} ~ مبيعات نقاط البيع {1}", 5, 9_000),
    _Movement("Refund from {0} ~ مبلغ مسترد من {0}", 1, 2_500),
)
_DEBITS = (
    _Movement("Transfer to {0} ~ حوالة صادرة إلى {0}", 9, 35_000),
    _Movement("Cheque paid {1} ~ صرف شيك {1}", 4, 25_000),
    _Movement("Card purchase, {0} ~ شراء بالبطاقة، {0}", 5, 1_800),
    _Movement("Cash withdrawal, ATM {1} ~ سحب نقدي، صراف {1}", 3, 5_000, 100),
    _Movement("Electricity bill {1} ~ فاتورة كهرباء {1}", 1, 4_000),
    _Movement("Telephone bill {1} ~ فاتورة هاتف {1}", 1, 1_500),
    _Movement("Payroll file {1} ~ ملف رواتب {1}", 1, 70_000),
    _Movement("Rent to {0} ~ إيجار لصالح {0}", 1, 30_000, 500),
    _Movement("Standing order to {0} ~ أمر مستديم لصالح {0}", 1, 8_000, 50),
    _Movement("Transfer fee ~ رسوم تحويل", 2, 75, 5),
)
_ROWS = (16, 30)
_DEBIT_SHARE = 0.6
_OPENING_RIYALS = 250_000
_REFERENCE_FORMS = ("FT#####@@#@#", "##############", "TRN###########", "@@############", "#" * 16)
_ACCOUNT_TYPES = ("Current account ~ حساب جار", "Business account ~ حساب أعمال")


def generate(rng: Random, catalogue: Catalogue) -> Facts:
    """The keys of the schema, those that `tashif.documents.gulf` lists, and:

    bank            also has every key of a party, for its letterhead
    holder          the party whose account it is
    account_type (Term), debit_count, credit_count, closing_in_words (Term)
    transactions    also line, value_date and description (Term); one of debit and credit is None
    """
    country = rng.choice(gulf_countries())
    money = country.currency
    end = draw_day(rng).replace(day=1) - datetime.timedelta(1)
    day = end + datetime.timedelta(rng.randint(1, 6))
    bank = draw_party("bank", country, rng)
    account = draw_account(country, rng)
    opening = _draw_sum(_OPENING_RIYALS, 0, money, rng)
    rows = _draw_transactions(opening, end, money, rng)
    debits, credits = ([row[side] for row in rows if row[side]] for side in ("debit", "credit"))
    return {
        **paper_facts("bank_statement", country, day, rng),
        "number": codes.draw_serial(("ST", "STM"), day, rng),
        "bank": account["bank"] | bank,
        "iban": account["iban"],
        "holder": draw_party("customer", country, rng),
        "customer_number": codes.draw_code("##########", rng),
        "account_type": draw_term(_ACCOUNT_TYPES, rng),
        "period_start": end.replace(day=1),
        "period_end": end,
        "opening_balance": opening,
        "transactions": rows,
        "debit_count": len(debits),
        "credit_count": len(credits),
        "total_debits": money.rounded(sum(debits)),
        "total_credits": money.rounded(sum(credits)),
        "closing_balance": rows[-1]["balance"],
        "closing_in_words": amount_in_words(rows[-1]["balance"], money),
    }


def _draw_transactions(
    balance: Decimal, end: datetime.date, money: Currency, rng: Random
) -> list[Facts]:
    days = sorted(end.replace(day=rng.randint(1, end.day)) for _ in range(rng.randint(*_ROWS)))
    reference_form = rng.choice(_REFERENCE_FORMS)
    companies = [draw_short_name(rng) for _ in range(len(days) // 2)]

    def draw(movements: tuple[_Movement, ...]) -> tuple[_Movement, Decimal]:
        movement = rng.choices(movements, [each.weight for each in movements])[0]
        return movement, _draw_sum(movement.most, movement.step, money, rng)

    rows = []
    for line, day in enumerate(days, 1):
        movement, amount = draw(_DEBITS)
        is_debit = rng.random() < _DEBIT_SHARE and amount <= balance
        if not is_debit:
            movement, amount = draw(_CREDITS)
        balance += -amount if is_debit else amount
        details = rng.choice(companies), codes.draw_code("######", rng)
        rows.append(
            {
                "line": line,
                "date": day,
                "value_date": day + datetime.timedelta(rng.choice((0, 0, 0, 0, 1, 2))),
                "description": compose(term(movement.wording), *details),
                "reference": codes.draw_code(reference_form, rng),
                "debit": amount if is_debit else None,
                "credit": None if is_debit else amount,
                "balance": balance,
            }
        )
    return rows


def _draw_sum(most: int, step: int, money: Currency, rng: Random) -> Decimal:
    if step:
        return money.rounded(rng.randint(1, most // step) * step * money.per_riyal)
    thousandths = rng.randint(most * 20, most * 1000)
    return money.rounded(thousandths * money.per_riyal / 1000)
