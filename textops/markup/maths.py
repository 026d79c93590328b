"""Finding the formulas in a text, and telling their delimiters from money and brackets."""

import html
import re

from lxml import etree

from tashif.textops.markup.blocks import CLOSE, OPEN, as_literal
from tashif.textops.markup.latex import read_formula

_ENVIRONMENTS = r"(?:equation|displaymath|align|alignat|flalign|eqnarray|gather|multline)\*?"
_ENVIRONMENTS += "|aligned|gathered"
_CANDIDATE = re.compile(
    r"\\[\\$]"  # an escape, matched only so that it is passed over
    r"|\$\$(?P<display>(?:[^$\\]|\\.)++)\$\$"
    r"|\$(?P<inline>(?:[^$\n\\]|\\[^\n])++)\$"
    r"|\\\((?P<round>(?:[^\\]|\\[^()])++)\\\)"
    r"|\\\[(?P<square>(?:[^\\]|\\[^\[\]])++)\\\]"
    r"|<math\b[^<>]*+>(?P<element>(?:[^<]|<(?!/?math\b))*+)</math>"
    rf"|(?P<environment>\\begin\{{(?:{_ENVIRONMENTS})\}}"
    rf"(?:[^\\]|\\(?!(?:begin|end)\{{(?:{_ENVIRONMENTS})\}}).)*+\\end\{{(?:{_ENVIRONMENTS})\}})",
    re.DOTALL,
)
_MATHS_SIGN = re.compile(r"\\[A-Za-z%]|\^|_[{\d]|(?<![A-Za-z]{2})_[A-Za-z]")
_AMOUNT = re.compile(r" [-(]?\d")
_OPENS_AS_MATHS = re.compile(r" ?(?:\\[A-Za-z]|[\^_][{\w\\]|\{\})")
_PROSE_WORD = re.compile(r"[A-Za-z][a-z]{2}|\b(?:or|to|in|of|at|US)\b|[\u0600-\u1fff\u3000-\uffff]")
_BRACKETED_BAR = re.compile(
    r"(?:[({]|\\langle)[^()|]{1,80}\||\\right\s?\||\|(?:_|[^|]{1,40}\\rangle)"
)
_LONGEST_ROW = 2000
_CELL_TAG = re.compile(r"</?t[dhr]\b", re.I)
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|nbsp|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_MATHML_TAG = re.compile(r"<m(?:i|n|o|row|text)\b")
_MATHML = {
    "mfrac": r"\frac{%s}{%s}",
    "msup": "{%s}^{%s}",
    "msub": "{%s}_{%s}",
    "msubsup": "{%s}_{%s}^{%s}",
    "munder": "{%s}_{%s}",
    "munderover": "{%s}_{%s}^{%s}",
}
_MATHML_ACCENTS = {"^": "hat", "¯": "bar", "‾": "bar", "~": "tilde", "→": "vec", "˙": "dot"}
_MATHML_OPERATORS = str.maketrans(
    {"{": r"\{", "}": r"\}"} | dict.fromkeys("\u2061\u2062\u2063\u2064", "")
)


def mark_formulas(text: str) -> tuple[str, list[str]]:
    """The text with each formula spelt as prose between marks, and each as normalised LaTeX."""
    parts: list[str] = []
    formulas: list[str] = []
    done = at = 0
    while match := _CANDIDATE.search(text, at):
        source = _source(match)
        if source is None:
            # What seemed to close it may open a formula.
            at = match.start() + (1 if match.lastgroup == "inline" else 2)
            continue
        parts.append(text[done : match.start()])
        done = at = match.end()
        if r"\begin{tabular}" in source or (r"\hline" in source and _is_word_table(source)):
            parts.append(source.replace("{array}", "{tabular}"))
            continue
        formula = read_formula(source)
        marked = formula.text and OPEN["math"] + formula.text + CLOSE["math"]
        parts.append(as_literal(" ".join(filter(None, (formula.before, marked, formula.after)))))
        formulas += filter(None, [formula.latex])
    return "".join(parts) + text[done:], formulas


def _is_word_table(source: str) -> bool:
    return source.lstrip().startswith(r"\begin{array}") and r"\text" in source


def _source(match: re.Match[str]) -> str | None:
    """The LaTeX in a candidate, or None if it is no formula."""
    kind = match.lastgroup
    if kind is None:
        return None
    source = match[kind]
    if kind == "element" and _MATHML_TAG.search(source):
        return _mathml(etree.fromstring(match[0].encode(errors="replace"), _html_parser()))
    is_prose = (
        _CELL_TAG.search(source)
        or (kind == "inline" and not _is_inline_formula(match))
        or (kind == "square" and not re.search(r"[\\^_=+<>]|\A\s", source))
    )
    return None if is_prose else _ENTITY.sub(lambda entity: html.unescape(entity[0]), source)


def _is_inline_formula(match: re.Match[str]) -> bool:
    """Pandoc's rule leaves "$5 and $6" and "US$5, 6$" as money. Plain maths may break it."""
    source, text = match["inline"], match.string
    before = text[max(0, match.start() - 2) : match.start()]
    after = text[match.end() : match.end() + 3]
    if "|" in source and _crosses_cells(match):
        return False
    if _OPENS_AS_MATHS.match(source):
        return True
    # A closing bracket first is a heading: "Amount($) Tax($)".
    if re.search(r"[A-Z\d]\Z", before) or source[0] in ")]" or after[:1].isdigit():
        return False
    if source == source.strip():
        return True
    if _MATHS_SIGN.search(source):
        return True
    is_money = (re.search(r"\d \Z", before) and re.search(r" [-+(]?[\d.,]+\)? \Z", source)) or (
        _AMOUNT.match(source) and re.match(r" [-(]?\d", after)
    )
    is_words = _PROSE_WORD.search(source) or "|" in source or not any(map(str.isalnum, source))
    is_sum = "=" in source and not _AMOUNT.match(source)
    return source[0] == source[-1] == " " and (is_sum or not (is_money or is_words))


def _crosses_cells(match: re.Match[str]) -> bool:
    """Dollar signs in two cells of a row do not enclose a formula, but P(a|b) and |x| are one."""
    source = match["inline"].replace(r"\|", "")
    line = match.string[max(0, match.start() - _LONGEST_ROW) : match.start()].rpartition("\n")[2]
    if line.lstrip().startswith("|") and " | " in source:
        return True
    return source.count("|") % 2 == 1 and not _BRACKETED_BAR.search(source)


def _html_parser() -> etree.HTMLParser:
    return etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)


def _mathml(element: etree._Element) -> str:
    """MathML as LaTeX."""
    tag, text = element.tag, (element.text or "").translate(_MATHML_OPERATORS)
    parts = [_mathml(child) for child in element if child.tag != "annotation"]
    if tag == "mover" and len(parts) == 2:
        accent = _MATHML_ACCENTS.get(parts[1])
        return rf"\{accent}{{{parts[0]}}}" if accent else f"{{{parts[0]}}}^{{{parts[1]}}}"
    if tag == "mroot" and len(parts) == 2:
        return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
    if tag in _MATHML and _MATHML[tag].count("%s") == len(parts):
        return _MATHML[tag] % tuple(parts)
    inside = text + {"mtable": r"\\", "mtr": "&"}.get(tag, "").join(parts)
    return {"msqrt": r"\sqrt{%s}", "mtext": r"\text{%s}"}.get(tag, "%s") % inside
