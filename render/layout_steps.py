"""The steps of a recipe that set a page another way, and leave what it says as it is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from tashif.documents.format import Ruling
from tashif.documents.model import Block, Document
from tashif.documents.wording import in_digits
from tashif.errors import InputError

StepName = Literal["size", "digits", "density", "ruling", "turn"]

_RANGES = {"size": (6, 14), "density": (0.5, 3)}  # points, and Paper.density
_CHOICES = {"digits": ("western", "arabic"), "ruling": get_args(Ruling), "turn": (90, 180, 270)}


@dataclass(frozen=True, slots=True)
class LayoutStep:
    name: StepName
    value: int | float | str

    def __post_init__(self) -> None:
        name, value = self.name, self.value
        if name in _RANGES:
            low, high = _RANGES[name]
            if isinstance(value, str) or not low <= value <= high:
                raise InputError(f"The layout's {name} is from {low} to {high}, not {value!r}.")
        elif name not in _CHOICES:
            raise InputError(f"{name!r} is no layout step. Use {', '.join(get_args(StepName))}.")
        elif value not in _CHOICES[name]:
            choices = ", ".join(map(str, _CHOICES[name]))
            raise InputError(f"The layout's {name} is one of {choices}, not {value!r}.")


def quarter_turns(steps: Iterable[LayoutStep]) -> int:
    """Clockwise. The finished image is turned, so this works on a scan too."""
    return sum(int(step.value) // 90 for step in steps if step.name == "turn") % 4


def laid_out(document: Document, steps: Iterable[LayoutStep]) -> Document:
    for step in steps:
        paper, pages = document.paper, document.pages
        if step.name == "size":
            paper = replace(paper, em=round(float(step.value) * paper.dpi / 72))
        elif step.name == "density":
            paper = replace(paper, density=float(step.value))
        elif step.name == "digits":
            pages = tuple(_in_digits(page, str(step.value)) for page in pages)
        elif step.name == "ruling":
            ruling = next(each for each in get_args(Ruling) if each == step.value)
            pages = tuple(_ruled(page, ruling) for page in pages)
        document = replace(document, paper=paper, pages=pages)
    return document


def _in_digits(page: Block, script: str) -> Block:
    def rewritten(block: Block) -> Block:
        if block.format.printed or block.tag == "formula":
            return block
        children = (c if isinstance(c, Block) else in_digits(c, script) for c in block.children)
        return replace(block, children=tuple(children))

    return page.with_blocks(rewritten)


def _ruled(page: Block, ruling: Ruling) -> Block:
    def ruled(block: Block) -> Block:
        is_drawn = block.tag == "table" and not any(inner.format.at for inner in block.walk())
        return replace(block, format=replace(block.format, ruling=ruling)) if is_drawn else block

    return page.with_blocks(ruled)
