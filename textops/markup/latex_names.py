"""LaTeX's commands as tables: those that print nothing, and those that print the same."""

import unicodedata


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _by_command(table: dict[str, str]) -> dict[str, str]:
    return {command: value for value, names in table.items() for command in _commands(names)}


SPACES = _commands(", ; : > quad qquad enspace thinspace space hfill") | {"~", "\\ ", "\\\n"}
SILENT = _commands(
    """! left right middle big Big bigg Bigg bigl bigr bigm Bigl Bigr Bigm biggl biggr Biggl Biggr
    displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag hline
    small footnotesize large Large normalsize strut mathstrut boxed fbox mathop mathbin mathrel
    mathord substack ensuremath protect allowbreak"""
)
SILENT_WITH_ARGUMENT = _commands("label phantom hphantom vphantom hspace vspace color textcolor")

# Upright and italic letters count as plain: a page seldom shows which was meant.
TEXT_COMMANDS = _commands("text textrm textit textbf textsf texttt textnormal textup mbox hbox")
FONTS = _by_command(
    {
        "": "mathrm mathit mathsf mathtt mathnormal operatorname",
        r"\mathbf": "mathbf boldsymbol bm pmb bold textbf",
        r"\mathcal": "mathcal mathscr",
        r"\mathbb": "mathbb Bbb",
        r"\mathfrak": "mathfrak frak",
    }
)
FONT_SWITCHES = _by_command({"": "rm it sf tt", r"\mathbf": "bf boldmath", r"\mathcal": "cal"})
DOUBLE_STRUCK = dict(zip("CNQRZ", "ℂℕℚℝℤ", strict=True))

INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
ARGUMENTS = dict.fromkeys(_commands("frac binom overset underset"), 2) | dict.fromkeys(
    _commands(
        """sqrt bar hat tilde vec dot ddot check breve acute grave underline overbrace underbrace
        xrightarrow xleftarrow textcircled pmod cancel"""
    ),
    1,
)

ALIGNMENTS = frozenset(
    """equation displaymath math align aligned alignat alignedat flalign eqnarray split gather
    gathered multline""".split()  # noqa: SIM905
)
ENVIRONMENT_BRACKETS = {
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": (r"\{", r"\}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": ("‖", "‖"),
    "cases": (r"\{", ""),
    "dcases": (r"\{", ""),
}

_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψω",
        """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
        upsilon phi chi psi omega""".split(),  # noqa: SIM905
        strict=True,
    )
)
_GREEK |= {letter.upper(): name.title() for letter, name in _GREEK.items()}
_FUNCTIONS = """sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log lg ln exp lim
    sup inf min max det gcd arg deg dim ker Pr mod"""
_SYMBOLS = {
    "≤": "le leq leqslant", "≥": "ge geq geqslant", "≠": "ne neq", "≈": "approx", "≡": "equiv",
    "~": "sim textasciitilde", "≃": "simeq", "≅": "cong", "∝": "propto", "≪": "ll", "≫": "gg",
    "±": "pm", "∓": "mp", "×": "times", "÷": "div", "·": "cdot cdotp", "∘": "circ", "•": "bullet",
    "⊕": "oplus", "⊗": "otimes", "⊙": "odot", "∞": "infty", "∂": "partial", "∇": "nabla",
    "∑": "sum", "∏": "prod", "∫": "int", "∬": "iint", "∮": "oint", "∈": "in", "∉": "notin",
    "⊂": "subset", "⊆": "subseteq", "⊃": "supset", "⊇": "supseteq", "∪": "cup", "∩": "cap",
    "∅": "emptyset varnothing", "∀": "forall", "∃": "exists", "¬": "neg lnot", "∧": "wedge land",
    "∨": "vee lor", "→": "to rightarrow longrightarrow", "←": "gets leftarrow longleftarrow",
    "↔": "leftrightarrow longleftrightarrow", "⇒": "Rightarrow Longrightarrow implies",
    "⇐": "Leftarrow Longleftarrow", "⇔": "Leftrightarrow Longleftrightarrow iff", "↦": "mapsto",
    "↑": "uparrow", "↓": "downarrow", "⇌": "rightleftharpoons", "∠": "angle", "⊥": "perp bot",
    "△": "triangle bigtriangleup", "∴": "therefore", "∵": "because", "ℓ": "ell", "ℏ": "hbar",
    "…": "dots ldots cdots dotsc dotsb", "|": "vert lvert rvert mid",
    "‖": "| Vert lVert rVert parallel", "⟨": "langle", "⟩": "rangle", "⌊": "lfloor", "⌋": "rfloor",
    "⌈": "lceil", "⌉": "rceil", "<": "lt textless", ">": "gt textgreater", "*": "ast", ":": "colon",
    "[": "lbrack", "]": "rbrack", "'": "prime", "°": "degree textdegree", "†": "dagger dag",
    "‡": "ddagger ddag", "§": "S", "©": "copyright textcopyright", "®": "circledR textregistered",
    "™": "texttrademark", "£": "pounds textsterling", "€": "euro texteuro", "¥": "yen",
    "✓": "checkmark", "☐": "square Box", "☒": "boxtimes", "%": "%", "$": "$", "#": "#",
    "mod": "bmod", r"\{": "lbrace", r"\}": "rbrace", r"\\": "cr newline",
    r"\backslash": "setminus", r"\frac": "dfrac tfrac cfrac", r"\binom": "dbinom tbinom",
    r"\bar": "overline", r"\hat": "widehat", r"\tilde": "widetilde", r"\vec": "overrightarrow",
    r"\overset": "stackrel",
}  # fmt: skip
SPELLINGS = {
    **_by_command(_SYMBOLS),
    **_by_command({letter: f"{name} var{name} up{name}" for letter, name in _GREEK.items()}),
    **_by_command({name: name for name in _FUNCTIONS.split()}),
    **dict(zip("−⋅∗′⩽⩾⋯∣∥∼ϵϕµ，；：（）", "-·*'≤≥…|‖~εφμ,;:()", strict=True)),
}
NEGATIONS = {"=": "≠", "∈": "∉"}

# Formulas that Unicode has a character for, which is how prose spells them.
CHARACTERS = {
    **{
        r"\frac{{{}}}{{{}}}".format(*unicodedata.normalize("NFKD", sign).split("\u2044")): sign
        for sign in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
    },
    **{rf"\textcircled{{{number}}}": chr(0x245F + number) for number in range(1, 21)},
}
