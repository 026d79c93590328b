"""One spelling for each formula, so that equal formulas compare equal."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tashif.textops.markup import latex_names as names
from tashif.textops.markup.scripts import SMALL_RUN, levelled, lowered, raised

_MAX_DEPTH = 40
_TOKEN = re.compile(
    r"\\begin\s*\{(?:(?:sub)?array|align(?:ed)?at\*?)\}\s*(?:\[[tbc]\]\s*)?\{[^{}]{0,80}\}"
    r"|\\(?:begin|end)\s*\{[A-Za-z*]{1,20}\}|\\[A-Za-z]+|\\.|\s+|.",
    re.DOTALL,
)
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([A-Za-z]+)")
_IDLE = re.compile(
    r"\\(?:left|right)\s*\.|(?<=\\\\)\[[-\d.]{1,6} ?[a-z]{2}\]"
    r"|(?:(?<=\\operatorname)|(?<=\\hspace))\*"
)
_LABEL = r"[(（]\s*+(?P<label>(?:[A-Z][.-]?)?\d[\d. -]{0,10}[a-z']?)\s*+[)）]"
_NUMBER = (
    rf"(?P<boxed>\\(?:text|textrm|mathrm|mbox)\s*+\{{\s*+)?(?:\\left)?{_LABEL}(?(boxed)\s*+\}})"
)
_WIDE_SPACE = r"(?:\\q?quad|\\hfill|\\hspace\*?\{[^{}]{0,20}\}|\\l?eqno|&&|(?:\\[ ;,]\s?|~){2})"
_TAG = re.compile(r"\\tag(?P<bare>\*?)\s*+\{(?P<label>(?:[^{}]|\{[^{}]{0,40}\}){0,40})\}")
_NUMBER_AFTER = re.compile(rf"{_WIDE_SPACE}\s*+{_NUMBER}(?=\s*+(?:\Z|\\\\|\\end))")
_NUMBER_BEFORE = re.compile(rf"\A\s*+{_NUMBER}\s*+{_WIDE_SPACE}")
_IDLE_TAB = re.compile(r"(?<=[,=<>≤≥])&+|(?<!&)&++(?=[=<>≤≥]|\\\\|\Z)")
_IDLE_SPACE = re.compile(r"(?<!\w) | (?!\w)")
_PLAIN = re.compile(r"[A-Za-z0-9 .,+=<>()/-]*")  # with nothing to respell
_PRIMES = re.compile(r"\^\{('+)\}")
_TEXT_SPACE = "\0"  # a space inside \text, which is kept wherever it stands


@dataclass(frozen=True, slots=True)
class Formula:
    latex: str  # normalised, and without its number
    text: str  # as prose would spell it: x² for x^{2}, and no fonts
    before: str = ""  # an equation's number, on the side where it was written
    after: str = ""


@lru_cache(maxsize=1024)
def read_formula(source: str) -> Formula:
    """No spacing, sizing or idle braces; every argument braced; subscript before superscript."""
    if _PLAIN.fullmatch(source):
        return Formula(*["".join(source.split())] * 2)
    numbers: list[str] = []

    def take_number(number: re.Match[str]) -> str:
        label = _spelt(_tokens(number["label"]), as_prose=True)
        numbers.append(label if number.groupdict().get("bare") else f"({label})")
        return ""

    source, leading = _NUMBER_BEFORE.subn(take_number, source)
    tokens = _tokens(_NUMBER_AFTER.sub(take_number, _TAG.sub(take_number, source)))
    return Formula(
        latex=_spelt(tokens, as_prose=False),
        text=_spelt(tokens, as_prose=True),
        before=" ".join(numbers[:leading]),
        after=" ".join(numbers[leading:]),
    )


def _tokens(source: str) -> list[str]:
    """The source's tokens. An environment is its brackets, and tabs that only align are gone."""
    source = SMALL_RUN.sub(
        lambda run: f"{'^' if run['sup'] else '_'}{{{levelled(run[0])}}}", _IDLE.sub("", source)
    )
    tokens: list[str] = []
    aligning = [False]
    for token in _TOKEN.findall(source):
        if environment := _ENVIRONMENT.match(token):
            opens, name = environment[1] == "begin", environment[2]
            if opens:
                aligning.append(name in names.ALIGNMENTS)
            elif len(aligning) > 1:
                aligning.pop()
            while not opens and tokens and (tokens[-1].isspace() or tokens[-1] == r"\\"):
                tokens.pop()
            left, right = names.ENVIRONMENT_BRACKETS.get(name, ("", ""))
            tokens += filter(None, (left, "{") if opens else ("}", right))
        elif token not in names.SILENT and not (token == "&" and aligning[-1]):
            tokens.append(token)
    return tokens


def _spelt(tokens: list[str], as_prose: bool) -> str:
    spelt = _Speller(tokens[::-1], as_prose).group(_Setting())
    spelt = _IDLE_TAB.sub("", _IDLE_SPACE.sub("", " ".join(spelt.split()))).removesuffix(r"\\")
    if not as_prose:
        return _PRIMES.sub(r"\1", spelt).replace("^{∘}", "°").replace("^{°}", "°")
    spelt = re.sub(r"\\\\|\\([{}&_])", lambda escape: escape[1] or " ", spelt)
    return " ".join(spelt.replace(_TEXT_SPACE, " ").split())


@dataclass(frozen=True, slots=True)
class _Setting:
    """What holds inside a group."""

    depth: int = 0
    font: str = ""
    in_text: bool = False


@dataclass(frozen=True, slots=True)
class _Speller:
    """Spells tokens as it pops them, so they are given last first."""

    tokens: list[str]
    as_prose: bool

    def group(self, setting: _Setting, closer: str = "") -> str:
        atoms: list[str] = []
        infix = script = ""
        while self.tokens and (token := self.tokens[-1]) != closer:
            if token in names.FONT_SWITCHES:
                font = names.FONT_SWITCHES[self.tokens.pop()]
                setting = _Setting(setting.depth, font, setting.in_text)
            elif token in names.INFIXES and not infix:
                infix, atoms = f"{names.INFIXES[self.tokens.pop()]}{{{''.join(atoms)}}}", []
            elif atom := self._atom(setting):
                atoms.insert(len(atoms) - (token == "_" and script == "^" and bool(atoms)), atom)
                script = token
        del self.tokens[-1:]
        spelt = "".join(atoms)
        return self._as_character(f"{infix}{{{spelt}}}") if infix else spelt

    def _argument(self, setting: _Setting) -> str:
        self._skip_blanks()
        return self._atom(setting)

    def _skip_blanks(self) -> None:
        while self.tokens and self.tokens[-1].isspace():
            self.tokens.pop()

    def _atom(self, outer: _Setting) -> str:
        token = self.tokens.pop() if self.tokens else ""
        if token.isspace() or token in names.SPACES:
            if not self.as_prose:
                return ""
            return _TEXT_SPACE if outer.in_text else " " * (token in names.SPACES)
        if outer.depth >= _MAX_DEPTH:
            return token
        in_text = outer.in_text or token in names.TEXT_COMMANDS
        setting = _Setting(outer.depth + 1, names.FONTS.get(token, outer.font), in_text)
        if token == "{":
            return self.group(setting, "}")
        if token in names.FONTS or token in names.TEXT_COMMANDS:
            return self._argument(setting)
        if token in names.SILENT_WITH_ARGUMENT:
            self._argument(setting)
            return ""
        if token == r"\not":
            negated = self._argument(setting)
            return names.NEGATIONS.get(negated, token + negated)
        if token in ("^", "_") and (not in_text or self.tokens[-1:] == ["{"]):
            return self._script(token, self._argument(setting))
        if token.startswith("\\") or not (in_text and self.as_prose):
            token = names.SPELLINGS.get(token, token)
        if token in names.ARGUMENTS:
            return self._command(token, setting)
        return self._in_font(token, setting.font)

    def _script(self, sign: str, text: str) -> str:
        if not text:
            return ""
        if not self.as_prose:
            return f"{sign}{{{text}}}"
        return (raised if sign == "^" else lowered)(text.replace(_TEXT_SPACE, " ").strip())

    def _command(self, name: str, setting: _Setting) -> str:
        count = names.ARGUMENTS[name]
        self._skip_blanks()
        if name == r"\sqrt" and self.tokens[-1:] == ["["]:
            self.tokens.pop()
            name += f"[{self.group(setting, ']')}]"
        arguments = [self._argument(setting) for _ in range(count)]
        if name == r"\pmod":
            return f"(mod{arguments[0]})"
        if self.as_prose and name == r"\underline":
            return arguments[0]
        if self.as_prose and name == r"\sqrt" and len(arguments[0]) == 1:
            return f"√{arguments[0]}"
        return self._as_character(name + "".join(f"{{{argument}}}" for argument in arguments))

    def _as_character(self, spelt: str) -> str:
        return names.CHARACTERS.get(spelt, spelt) if self.as_prose else spelt

    def _in_font(self, token: str, font: str) -> str:
        """Each letter takes the font by itself, so that it matters not where the braces stood."""
        if font == r"\mathbb" and token in names.DOUBLE_STRUCK:
            return names.DOUBLE_STRUCK[token]
        return f"{font}{{{token}}}" if font and token.isalnum() and not self.as_prose else token
