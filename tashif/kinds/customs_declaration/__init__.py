"""An import declaration for one container, as a customs broker lodges it."""

import datetime
from decimal import Decimal
from random import Random
from typing import NamedTuple

from tashif.documents.catalogue import Catalogue
from tashif.documents.glossary import Term
from tashif.documents.gulf import codes
from tashif.documents.gulf.amounts_in_words import amount_in_words
from tashif.documents.gulf.countries import GulfCountry, gulf_countries
from tashif.documents.gulf.goods import GoodsLine, draw_items, draw_line, draw_tariff_code, trade_of
from tashif.documents.gulf.paper import draw_day, paper_facts
from tashif.documents.gulf.parties import draw_party, draw_short_name
from tashif.documents.gulf.tables import Facts, compose, draw_term, term


class _Origin(NamedTuple):
    code: str
    name: Term
    port: Term


_ORIGINS = (
    _Origin("CN", term("China ~ الصين"), term("Ningbo ~ نينغبو")),
    _Origin("IN", term("India ~ الهند"), term("Mundra ~ موندرا")),
    _Origin("TR", term("Turkey ~ تركيا"), term("Mersin ~ مرسين")),
    _Origin("DE", term("Germany ~ ألمانيا"), term("Hamburg ~ هامبورغ")),
    _Origin("IT", term("Italy ~ إيطاليا"), term("Genoa ~ جنوة")),
    _Origin("ES", term("Spain ~ إسبانيا"), term("Valencia ~ فالنسيا")),
    _Origin("MY", term("Malaysia ~ ماليزيا"), term("Port Klang ~ بورت كلانغ")),
    _Origin("TH", term("Thailand ~ تايلاند"), term("Bangkok ~ بانكوك")),
    _Origin("KR", term("South Korea ~ كوريا الجنوبية"), term("Busan ~ بوسان")),
    _Origin("BR", term("Brazil ~ البرازيل"), term("Santos ~ سانتوس")),
    _Origin("NL", term("Netherlands ~ هولندا"), term("Rotterdam ~ روتردام")),
    _Origin("PK", term("Pakistan ~ باكستان"), term("Karachi ~ كراتشي")),
)
_EXPORTERS = (
    "{} Export Ltd. ~ {} للتصدير المحدودة",
    "{} Industries ~ {} للصناعات",
    "{} International ~ {} الدولية",
)
_LINES = (12, 19)
_MOST_OF_AN_ITEM = 400
_DUTY_PERCENTS = (5, 5, 5, 5, 5, 0, 12)  # the common tariff is 5%, with exempt and protected goods
_KILOGRAMS = {"kg": 1, "ton": 1000}
_RIYALS_A_KILOGRAM = (6, 40)
_TENTH = Decimal("0.1")


def generate(rng: Random, catalogue: Catalogue) -> Facts:
    """The keys of the schema, those that `tashif.documents.gulf` lists, and:

    buyer (the importer), buyer_tax_number, agent (the broker, a party), agent_licence
    seller      the exporter abroad: only name, city and country, all Terms
    port, loading_port, vessel (Terms), voyage, manifest, arrival_date, invoice_number, packages
    net_weight, gross_weight (the rows' sums), fees, total_in_words (Term)
    items       also origin_name (Term), gross_weight and duty_percent

    `value` is quantity times price. VAT is on value and duty together, and None without VAT.
    """
    country, day = rng.choice(gulf_countries()), draw_day(rng)
    money = country.currency
    items = draw_items(catalogue, rng.randint(*_LINES), rng)
    shipper, *others = rng.sample(_ORIGINS, 3)
    rows = []
    duty_percents: dict[str, int] = {}
    for number, item in enumerate(items, 1):
        line = draw_line(item, catalogue, money, rng, _MOST_OF_AN_ITEM)
        hs_code, origin = draw_tariff_code(item, rng), rng.choice((shipper, shipper, *others))
        percent = duty_percents.setdefault(hs_code[:6], rng.choice(_DUTY_PERCENTS))
        rows.append(
            {
                **line.facts(number),
                "hs_code": hs_code,
                "origin": origin.code,
                "origin_name": origin.name,
                **_draw_weights(line, country, rng),
                "value": line.amount(money),
                "duty_percent": Decimal(percent),
                "duty": money.rounded(line.amount(money) * percent / 100),
            }
        )
    value, duty, net, gross = (
        sum((row[key] for row in rows), Decimal(0))
        for key in ("value", "duty", "net_weight", "gross_weight")
    )
    fees = money.rounded(rng.randrange(50, 600, 5) * money.per_riyal)
    tax = country.vat(value + duty)
    return {
        **paper_facts("customs_declaration", country, day, rng),
        "number": codes.draw_code(rng.choice((f"###-########-{day:%y}", "#" * 14)), rng),
        "buyer": draw_party(trade_of(items[0]), country, rng),
        "buyer_tax_number": codes.draw_tax_number(country, rng),
        "importer_code": codes.draw_code(f"{country.code}-#########", rng),
        "agent": draw_party("clearing", country, rng),
        "agent_licence": codes.draw_code("#####", rng),
        **_draw_shipment(shipper, country, day, rng),
        "packages": rng.randint(len(rows), 40 * len(rows)),
        "items": rows,
        "net_weight": net,
        "gross_weight": gross,
        "total_value": value,
        "total_duty": duty,
        "fees": fees,
        "tax": tax if country.vat_percent else None,
        "total": duty + fees + tax,
        "total_in_words": amount_in_words(duty + fees + tax, money),
    }


def _draw_weights(line: GoodsLine, country: GulfCountry, rng: Random) -> Facts:
    if line.unit and line.unit.id in _KILOGRAMS:
        net = line.quantity * _KILOGRAMS[line.unit.id]
    else:
        riyals = line.amount(country.currency) / country.currency.per_riyal
        net = max(_TENTH, (riyals / rng.randint(*_RIYALS_A_KILOGRAM)).quantize(_TENTH))
    packing = (net * rng.randint(2, 12) / 100).quantize(_TENTH) + _TENTH
    return {"net_weight": net, "gross_weight": net + packing}


def _draw_shipment(origin: _Origin, country: GulfCountry, day: datetime.date, rng: Random) -> Facts:
    return {
        "seller": {
            "name": compose(draw_term(_EXPORTERS, rng), draw_short_name(rng, ("coined",))),
            "city": origin.port,
            "country": origin.name,
        },
        "invoice_number": codes.draw_serial(("EX", "CI"), day, rng),
        "loading_port": origin.port,
        "port": rng.choice(country.ports),
        "vessel": draw_short_name(rng, ("ships",)),
        "voyage": codes.draw_code("###@", rng),
        "manifest": codes.draw_code("########", rng),
        "arrival_date": day - datetime.timedelta(rng.randint(0, 5)),
        "bill_of_lading": codes.draw_code(rng.choice(("@@@@#########", "@@@@@@@########")), rng),
        "container_number": codes.draw_container_number(rng),
        "seal_number": codes.draw_code("@@########", rng),
    }
