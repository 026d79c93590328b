"""One spelling for each formula, so that equal formulas compare equal."""

import re
from functools import lru_cache

# A single dollar follows Pandoc's rule, which leaves "$5 and $6" and "US$5, 6$" as money.
# Nor does a formula begin with a closing bracket, as in the headings "Amount($) Tax($)".
FORMULA = re.compile(
    r"\\[\\$]"  # an escape, matched only so that it is passed over
    r"|\$\$(?P<display>[^$]++)\$\$"
    r"|\$(?<![A-Z\d]\$)(?![)\]])(?P<inline>(?:[^$\n\\]|\\.)++)(?<!\s)\$(?!\d)"
    r"|\$ (?P<padded>(?=[^$\n]{0,200}[\\^_=])[^$\n]++)(?<= )\$(?! ?\d)"
    r"|\\\((?P<round>(?:[^\\]|\\[^()])++)\\\)"
    r"|\\\[(?P<square>(?:[^\\]|\\[^\[\]])++)\\\]"
)

_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[A-Za-z*]{1,20}\}|\\[A-Za-z]+|\\.|\S", re.DOTALL)
_NULL_DELIMITER = re.compile(r"\\(?:left|right)\s*\.")
_MAX_DEPTH = 40

_SILENT = frozenset(
    [
        r"\,",
        r"\;",
        r"\:",
        r"\!",
        r"~",
        r"\quad",
        r"\qquad",
        r"\left",
        r"\right",
        r"\middle",
        r"\big",
        r"\Big",
        r"\bigg",
        r"\Bigg",
        r"\bigl",
        r"\bigr",
        r"\Bigl",
        r"\Bigr",
        r"\biggl",
        r"\biggr",
        r"\displaystyle",
        r"\textstyle",
        r"\limits",
        r"\nolimits",
        r"\nonumber",
        r"\rm",
        r"\it",
        r"\mathrm",
        r"\mathit",
        r"\text",
        r"\textrm",
        r"\mbox",
        r"\operatorname",
    ]
) | {"\\ ", "\\\n"}
_SILENT_ENVIRONMENT = re.compile(r"\\(?:begin|end)\s*\{(?:equation|displaymath|math)\*?\}")
_FUNCTIONS = (
    "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log ln exp lim min max det gcd"
)
_SYMBOLS = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ζ": "zeta", "η": "eta",
    "θ": "theta", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi", "π": "pi",
    "ρ": "rho", "σ": "sigma", "τ": "tau", "φ": "phi", "χ": "chi", "ψ": "psi", "ω": "omega",
    "Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Π": "Pi", "Σ": "Sigma", "Φ": "Phi",
    "Ψ": "Psi", "Ω": "Omega", "≤": "le leq leqslant", "≥": "ge geq geqslant", "≠": "ne neq",
    "≈": "approx", "≡": "equiv", "±": "pm", "∓": "mp", "×": "times", "÷": "div", "·": "cdot",
    "∞": "infty", "∂": "partial", "∇": "nabla", "∑": "sum", "∏": "prod", "∫": "int", "∈": "in",
    "→": "to rightarrow", "←": "gets leftarrow", "⇒": "Rightarrow", "∠": "angle",
    "…": "dots ldots cdots", "|": "vert lvert rvert mid", "<": "lt", ">": "gt", "*": "ast",
    "[": "lbrack", "]": "rbrack", r"\{": "lbrace", r"\}": "rbrace", "%": "%",
    r"\frac": "dfrac tfrac cfrac", r"\binom": "dbinom tbinom", r"\bar": "overline",
    r"\hat": "widehat", r"\tilde": "widetilde",
}  # fmt: skip
_SPELLING = {
    **{f"\\{name}": symbol for symbol, names in _SYMBOLS.items() for name in names.split()},
    **{f"\\{name}": name for name in _FUNCTIONS.split()},
    "−": "-",
    "⋅": "·",
}
_ARGUMENTS = {r"\frac": 2, r"\binom": 2} | {
    f"\\{name}": 1
    for name in ("sqrt", "bar", "hat", "tilde", "vec", "dot", "ddot", "mathbf", "mathbb", "mathcal")
}


def formula_source(match: re.Match[str]) -> str | None:
    """The LaTeX in a match of `FORMULA`; None for an escape or for escaped brackets in prose."""
    if match.lastgroup is None:
        return None
    source = match[match.lastgroup]
    starts_padded = match.lastgroup == "inline" and source[0].isspace()
    is_prose = match.lastgroup == "square" and not re.search(r"[\\^_=+<>]|\A\s", source)
    return None if starts_padded or is_prose else source


def formulas(text: str) -> list[str]:
    """Every formula between math delimiters, normalised."""
    if "$" not in text and "\\" not in text:
        return []
    sources = map(formula_source, FORMULA.finditer(text))
    return [formula for source in sources if source and (formula := normal_latex(source))]


@lru_cache(maxsize=1024)
def normal_latex(source: str) -> str:
    """No spacing, sizing or idle braces; every argument braced; subscript before superscript."""
    source = _SILENT_ENVIRONMENT.sub("", _NULL_DELIMITER.sub("", source))
    tokens = [
        _SPELLING.get(token, token) for token in _TOKEN.findall(source) if token not in _SILENT
    ]
    tokens.reverse()
    return _group(tokens, depth=0).replace(r"^{\circ}", "°").replace(r"^{\prime}", "'")


def _group(tokens: list[str], depth: int, closer: str = "") -> str:
    atoms: list[str] = []
    while tokens and tokens[-1] != closer:
        atom = _atom(tokens, depth)
        if atoms and atom.startswith("_") and atoms[-1].startswith("^"):
            atoms.insert(-1, atom)
        else:
            atoms.append(atom)
    del tokens[-1:]
    return "".join(atoms)


def _atom(tokens: list[str], depth: int) -> str:
    token = tokens.pop() if tokens else ""
    if depth >= _MAX_DEPTH:
        return token
    if token == "{":
        return _group(tokens, depth + 1, "}")
    arguments = 1 if token in ("^", "_") else _ARGUMENTS.get(token, 0)
    if token == r"\sqrt" and tokens[-1:] == ["["]:
        tokens.pop()
        token += f"[{_group(tokens, depth + 1, ']')}]"
    return token + "".join(f"{{{_atom(tokens, depth + 1)}}}" for _ in range(arguments))
