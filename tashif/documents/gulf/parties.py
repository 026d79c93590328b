"""Fictional companies and banks, named in both languages."""

from collections.abc import Sequence
from random import Random

from tashif.documents.glossary import Term
from tashif.documents.gulf.codes import draw_code, draw_iban
from tashif.documents.gulf.countries import GulfCountry
from tashif.documents.gulf.tables import Facts, compose, draw_term, read_table, term

_FIRMS = ("brands", "coined", "owners")


def draw_short_name(rng: Random, forms: Sequence[str] = _FIRMS) -> Term:
    """`forms` are lists of frames in `parties.toml`."""
    table = read_table("parties")
    frame, *lists = rng.choice([frame for form in forms for frame in table[form]])
    parts = [draw_term(table[name], rng) for name in lists]
    if len(set(parts)) < len(parts):
        return draw_short_name(rng, forms)
    return compose(term(frame), *parts)


def draw_person(rng: Random) -> Term:
    return draw_short_name(rng, ("persons",))


def draw_party(business: str, country: GulfCountry, rng: Random) -> Facts:
    """`business` is one of those in `parties.toml`; any other gives a general trader."""
    businesses = read_table("parties")["business"]
    own = businesses.get(business, businesses["general"])
    short_name = draw_short_name(rng, ("bank_names",) if business == "bank" else _FIRMS)
    if business == "bank":
        name = compose(draw_term(read_table("parties")["banks"], rng), short_name)
    else:
        trading_name = compose(draw_term(own["names"], rng), short_name)
        name = compose(rng.choice(country.legal_forms), trading_name)
    return {
        "name": name,
        "short_name": short_name,
        "activity": draw_term(own["activities"], rng),
        **_draw_address(country, rng),
        **_draw_contacts(short_name, country, rng),
        "registration": draw_code(country.forms["registration"], rng),
    }


def draw_account(country: GulfCountry, rng: Random) -> Facts:
    """The keys `bank` and `iban`."""
    table = read_table("parties")
    code = draw_code(country.forms["bank_code"], rng)
    letters = code if code.isalpha() else draw_code("Z@@X", rng)
    bank = {
        "name": compose(draw_term(table["banks"], rng), draw_short_name(rng, ("bank_names",))),
        "branch": compose(draw_term(table["branches"], rng), rng.choice(country.cities)),
        "swift": letters + country.code + draw_code(rng.choice(("@@", "@@XXX", "@@###")), rng),
    }
    return {"bank": bank, "iban": draw_iban(country, code, rng)}


def _draw_address(country: GulfCountry, rng: Random) -> Facts:
    table = read_table("parties")
    road, area = map(term, rng.sample(table["tails"], 2))
    street = compose(draw_term(table["streets"], rng), str(rng.randint(2, 980)), road)
    district = compose(draw_term(table["districts"], rng), area)
    city = rng.choice(country.cities)
    return {
        "street": street,
        "district": district,
        "city": city,
        "address": compose(term("{}, {}, {} ~ {}، {}، {}"), street, district, city),
        "po_box": str(rng.randint(100, 99_999)),
        "postal_code": draw_code(country.forms["postal_code"], rng) or None,
    }


def _draw_contacts(short_name: Term, country: GulfCountry, rng: Random) -> Facts:
    # No one can register a name under `.example`.
    domain = rng.choice(("", "", "-")).join(short_name.english.lower().split()) + ".example"
    phone = draw_code(country.forms["phone"], rng)
    return {
        "phone": phone,
        "fax": draw_code(f"{phone[:-3]}###", rng),
        "mobile": draw_code(country.forms["mobile"], rng),
        "email": f"{rng.choice(read_table('parties')['mailboxes'])}@{domain}",
        "website": f"www.{domain}",
    }
