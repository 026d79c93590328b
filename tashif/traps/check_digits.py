"""The check digits of IBANs and bar code numbers, which a changed code has to keep true."""

import re

_IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z\d]{11,30}")
_GTIN = re.compile(r"\d{13}")


def is_iban(code: str) -> bool:
    return bool(_IBAN.fullmatch(code.replace(" ", "")))


def is_gtin(code: str) -> bool:
    return bool(_GTIN.fullmatch(code)) and code[-1] == _gtin_digit(code)


def checked_like(before: str, code: str) -> str:
    """`code` with right check digits, if `before` has any. Both are in Western digits."""
    if is_iban(before):
        plain = code.replace(" ", "")
        number = "".join(str(int(char, 36)) for char in f"{plain[4:]}{plain[:2]}00")
        return f"{code[:2]}{98 - int(number) % 97:02}{code[4:]}"
    return code[:-1] + _gtin_digit(code) if is_gtin(before) else code


def _gtin_digit(code: str) -> str:
    return str(-sum(int(char) * (1, 3)[place % 2] for place, char in enumerate(code[:12])) % 10)
