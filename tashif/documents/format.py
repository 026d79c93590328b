"""How a block and its paper look. Each key is an attribute in docs/reference/templates.md."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

Direction = Literal["ltr", "rtl"]
Align = Literal["start", "end", "left", "right", "center", "justify"]
Ruling = Literal["grid", "rows", "columns", "book", "striped", "plain"]
Side = Literal["top", "bottom", "start", "end"]
Medium = Literal["paper", "screen", "thermal", "form"]
Art = Literal[
    "emblem", "signature", "qr", "barcode",
    "wallpaper", "top_bar", "input_bar", "sent", "received", "ticks",
]  # fmt: skip


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return red, green, blue


def lightness(colour: str) -> float:
    red, green, blue = rgb(colour)
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def is_dark(colour: str) -> bool:
    """Dark enough for text."""
    return lightness(colour) <= 0.5


def is_light(colour: str) -> bool:
    """Light enough to write on."""
    return lightness(colour) >= 0.8


def _for_text(colour: str) -> str:
    if not is_dark(colour):
        raise ValueError("is too light for text; choose a darker colour")
    return colour


def _listed(value: Any) -> Any:
    return value.split() if isinstance(value, str) else value


def _sides(value: Any) -> Any:
    return ("top", "bottom", "start", "end") if value == "all" else _listed(value)


def _ordered(box: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    if box[0] >= box[2] or box[1] >= box[3]:
        raise ValueError("should give left, top, right and bottom, not a size")
    return box


SPACED = BeforeValidator(_listed)  # a template writes a list with spaces
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Ink = Annotated[Colour, AfterValidator(_for_text)]
Ems = Annotated[float, Field(ge=0, le=200)]
Pixel = Annotated[int, Field(ge=0, le=10_000)]
Edges = Annotated[tuple[Pixel, Pixel, Pixel, Pixel], SPACED, AfterValidator(_ordered)]
Count = Annotated[int, Field(ge=1, le=100)]


@dataclass(frozen=True, slots=True)
class Format:
    """Lengths are in ems of the block's text, so that they follow the size of the print."""

    # Passed on to the blocks inside; None keeps what is inherited.
    size: Annotated[float, Field(ge=0.3, le=6)] = 1  # times that of the block around it
    bold: bool | None = None
    italic: bool | None = None
    hand: bool | None = None
    colour: Ink | None = None
    pen: Ink | None = None
    leading: Annotated[float, Field(ge=0.9, le=3)] | None = None
    align: Align | None = None
    direction: Direction | None = None
    latin: str | None = None  # a font family, or a font among the assets
    arabic: str | None = None
    chinese: str | None = None
    stroke: Colour | None = None  # of rules, borders and art
    weight: Annotated[int, Field(ge=1, le=20)] | None = None  # of rules and borders, in pixels

    # The box.
    width: Annotated[str, Field(pattern=r"^(fit|\d{1,3}(\.\d+)?%?)$")] | None = None
    height: Ems = 0  # at least
    stretch: bool = False  # takes the height that its page has left
    place: Literal["start", "center", "end"] = "start"  # where it is narrower than its room
    valign: Literal["top", "middle", "bottom"] | None = None
    at: Edges | None = None  # a box on the page, in pixels; it then takes no room in the flow
    above: Ems = 0
    gap: Ems = 0  # between the blocks inside
    pad: Annotated[tuple[Ems, ...], SPACED, Field(max_length=2)] = ()
    fill: Colour | None = None
    border: Annotated[tuple[Side, ...], BeforeValidator(_sides)] = ()
    dashes: Ems = 0  # the length of a border's dashes
    radius: Ems = 0
    art: Art | None = None
    content: Annotated[str, Field(max_length=1000)] = ""  # what a bar code or a QR code holds
    src: str | None = None  # a picture among the assets

    # Of some blocks only.
    indent: Ems = 0
    isolated: bool = False  # fields keep their order along the line, whatever their scripts
    printed: bool = False  # the text is on the page's background already
    font_set: Literal["cm", "stix", "stixsans", "dejavuserif"] = "cm"
    count: Annotated[int, Field(ge=1, le=6)] = 2  # of text columns
    ruling: Ruling = "plain"
    stripe: Colour = "#f0f0f0"
    shares: Annotated[tuple[int, ...], SPACED] = ()  # of a table's columns
    colspan: Count = 1
    rowspan: Count = 1
    carry: Literal["in", "out"] | None = None  # a row shown only where its table is broken
    on: Literal["every", "first", "later", "last"] = "every"  # the pages of a header or footer
    shape: Literal["round", "oval", "box"] = "round"


@dataclass(frozen=True, slots=True)
class Paper:
    """Lengths are in pixels. The defaults are A4 at 200 dpi, with text of 9 points."""

    width: Annotated[int, Field(ge=300, le=4000)] = 1654
    height: Annotated[int, Field(ge=0, le=6000)] = 2339  # at least; 0 trims it to its text
    margin: Annotated[int, Field(ge=0, le=400)] = 90
    dpi: Annotated[int, Field(ge=72, le=600)] = 200
    em: Annotated[int, Field(ge=14, le=80)] = 25
    density: Annotated[float, Field(ge=0.5, le=3)] = 1  # divides the space between lines
    medium: Medium = "paper"
    paged: bool = True  # what does not fit goes on another page; otherwise the page grows
    background: str | None = None  # the scan of a blank form, among the assets
