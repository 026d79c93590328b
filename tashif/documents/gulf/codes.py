"""Numbers of the right form, with right check digits, that belong to nobody."""

import base64
import datetime
import string
from decimal import Decimal
from random import Random

from tashif.documents.glossary import Term
from tashif.documents.gulf.countries import GulfCountry

# Without I and O, which most issuers leave out because they pass for digits.
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"
_BATCH_FORMS = (
    "##########",
    "############",
    "##############",
    "################",
    "@#########",
    "@@##########",
    "@@####@#####",
    "L######@####",
    "B####-######",
    "@@##-####-####",
    "######-@@-######",
    "@@@######@########",
    "##@##@######",
)
_SERIAL_FORMS = ("{p}-{y}-#####", "{p}/{yy}/######", "{p}{yy}########", "{p}-########", "{y}######")
# ISO 6346 counts letters from 10 and skips the multiples of 11.
_CONTAINER_VALUES = dict(
    zip(
        string.digits + string.ascii_uppercase,
        (value for value in range(39) if value == 0 or value % 11),
        strict=True,
    )
)
_LONGEST_QR_VALUE = 255


def draw_code(form: str, rng: Random) -> str:
    """`form` with a digit for each `#` and a capital for each `@`."""
    choices = {"#": string.digits, "@": _LETTERS}
    return "".join(rng.choice(choices[mark]) if mark in choices else mark for mark in form)


def draw_serial(prefixes: tuple[str, ...], day: datetime.date, rng: Random) -> str:
    """A document's number, such as `INV-2026-04817`."""
    form = rng.choice(_SERIAL_FORMS).format(p=rng.choice(prefixes), y=day.year, yy=f"{day:%y}")
    return draw_code(form, rng)


def draw_batch_form(rng: Random) -> str:
    """How one supplier writes its batch numbers: 10 to 18 characters, for `draw_code`."""
    return rng.choice(_BATCH_FORMS)


def draw_vehicle(rng: Random) -> str:
    return draw_code(rng.choice(("#### @@@", "@ #####", "##### @@")), rng)


def draw_tax_number(country: GulfCountry, rng: Random) -> str | None:
    return draw_code(country.forms["tax_number"], rng) or None


def draw_iban(country: GulfCountry, bank_code: str, rng: Random) -> str:
    """Without spaces."""
    from schwifty import IBAN  # it reads a registry of the world's banks as it loads

    return str(IBAN.generate(country.code, bank_code, draw_code(country.forms["account"], rng)))


def draw_barcode(country: GulfCountry, rng: Random) -> str:
    """An EAN-13."""
    body = draw_code(country.forms["barcode"], rng)
    weighted = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(body))
    return f"{body}{-weighted % 10}"


def container_check_digit(body: str) -> int:
    return sum(_CONTAINER_VALUES[mark] << place for place, mark in enumerate(body)) % 11 % 10


def draw_container_number(rng: Random) -> str:
    body = draw_code("@@@U######", rng)
    return f"{body}{container_check_digit(body)}"


def qr_payload(
    country: GulfCountry,
    seller: Term,
    tax_number: str | None,
    day: datetime.date,
    time: str,
    total: Decimal,
    tax: Decimal,
) -> str | None:
    """The text of a Saudi invoice's QR code. The other countries ask for none."""
    if country.code != "SA" or not tax_number:
        return None
    name = seller.written(arabic=True)
    return encode_tagged(name, tax_number, f"{day}T{time}", f"{total:f}", f"{tax:f}")


def encode_tagged(*texts: str) -> str:
    """Base64 of each text's tag (from 1), its length in bytes, and its UTF-8."""
    payload = bytearray()
    for tag, text in enumerate(texts, 1):
        value = text.encode()[:_LONGEST_QR_VALUE].decode(errors="ignore").encode()
        payload += bytes((tag, len(value))) + value
    return base64.b64encode(payload).decode()
