"""A TOML template's keys, which set options of built-in ones. See docs/reference/templates.md."""

from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from tashif.documents.format import Direction, is_dark, is_light, rgb

SMALLEST_TEXT = 22

Column = Literal["index", "sku", "item", "item_ar", "quantity", "unit", "price", "amount"]
Detail = Literal["number", "date", "customer", "place"]
Sum = Literal["subtotal", "vat", "total"]
LabelName = Literal[
    "supplier", "address", "delivery_note", "purchase_order", "subtotal", "total", "signatures",
    Detail, Column,
]  # fmt: skip
BoxName = Literal["supplier", "address", "title", "currency", "note", Detail, Sum]


def _colour(value: Any) -> tuple[int, int, int]:
    try:
        return rgb(value)
    except (ValueError, AttributeError):
        raise ValueError('should be a colour written like "#1a4d80"') from None


def _ink(value: Any) -> tuple[int, int, int]:
    colour = _colour(value)
    if not is_dark(value):
        raise ValueError("is too light for text; choose a darker colour")
    return colour


def _tint(value: Any) -> tuple[int, int, int]:
    colour = _colour(value)
    if not is_light(value):
        raise ValueError("is too dark to write on; choose a lighter colour")
    return colour


def _ordered(edges: tuple[int, ...]) -> tuple[int, ...]:
    half = len(edges) // 2
    if any(edges[i] >= edges[i + half] for i in range(half)):
        raise ValueError("should give its near edges first, then its far edges (not its size)")
    return edges


def _hold_the_answer(columns: Collection[str]) -> Collection[str]:
    missing = [name for name in ("quantity", "unit", "price") if name not in columns]
    if "item" not in columns and "item_ar" not in columns:
        missing.insert(0, "item")
    if missing:
        raise ValueError(f"should include {', '.join(missing)}: every answer holds them")
    if len(set(columns)) < len(columns):
        raise ValueError("should name each column once")
    return columns


_ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)

Ink = Annotated[tuple[int, int, int], BeforeValidator(_ink)]
Tint = Annotated[tuple[int, int, int], BeforeValidator(_tint)]
Pixel = Annotated[int, Field(ge=0)]
Edges = Annotated[tuple[Pixel, Pixel, Pixel, Pixel], AfterValidator(_ordered)]
Span = Annotated[tuple[Pixel, Pixel], AfterValidator(_ordered)]
Text = Annotated[str, Field(min_length=1, max_length=300)]
Label = Annotated[
    tuple[Text, ...],
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
    Field(min_length=1, max_length=4),
]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Fonts(_Section):
    latin: Text | None = None  # a family that ships with tashif, or a font file
    arabic: Text | None = None
    size: Annotated[int, Field(ge=SMALLEST_TEXT, le=48)] = 28


class Layout(_Section):
    width: Annotated[int, Field(ge=1000, le=2500)] = 1240
    height: Annotated[int, Field(ge=600, le=3600)] = 1754
    margin: Annotated[int, Field(ge=30, le=150)] = 64
    paper: Tint = (255, 255, 255)
    accent: Ink = (22, 22, 24)
    logo: Text | None = None  # an image file, or "emblem" for a mark drawn from the seed
    letterhead: Annotated[Literal["split", "centered", "start"], _ANY_CASE] = "split"
    title: Annotated[Literal["plain", "band", "boxed", "underlined"], _ANY_CASE] = "plain"
    details: Annotated[Literal["plain", "boxed", "dotted"], _ANY_CASE] = "plain"
    table: Annotated[Literal["grid", "rows", "columns", "striped", "plain"], _ANY_CASE] = "grid"
    columns: Annotated[tuple[Column, ...], AfterValidator(_hold_the_answer)] | None = None


class Chat(_Section):
    height: Annotated[int, Field(ge=900, le=2400)] = 1600
    viewer: Annotated[Literal["customer", "supplier"], _ANY_CASE] = "customer"  # whose phone it is
    bar: Tint = (255, 255, 255)
    wallpaper: Tint = (239, 231, 222)
    sent: Tint = (217, 253, 211)
    received: Tint = (255, 255, 255)
    corners: Annotated[int, Field(ge=0, le=30)] = 18


class FormTable(_Section):
    head: Pixel  # the top of the row of headings
    top: Pixel
    bottom: Pixel
    rows: Annotated[int, Field(ge=1, le=100)]
    columns: Annotated[dict[Column, Span], AfterValidator(_hold_the_answer)]
    other_columns: tuple[Span, ...] = ()  # left empty, like one for remarks

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not self.head <= self.top < self.bottom:
            raise ValueError("should have `head`, `top` and `bottom` in that order down the page")
        return self


class Printed(_Section):
    text: Text
    box: Edges


class Form(_Section):
    image: Text
    width: Annotated[int, Field(ge=600, le=3600)] = 1240  # the scan is scaled to this
    handwritten: bool = False
    boxes: dict[BoxName, Edges]
    table: FormTable
    printed: Annotated[tuple[Printed, ...], Field(max_length=500)] = ()
    pictures: tuple[Edges, ...] = ()
    signatures: tuple[Edges, ...] = ()

    @model_validator(mode="after")
    def _has_a_date(self) -> Self:
        if "date" not in self.boxes:
            raise ValueError("needs a box for `date`, which is part of every document's answer")
        return self


class TomlTemplate(_Section):
    schema_version: Literal[1]
    direction: Annotated[Direction | None, _ANY_CASE] = None  # left out, each document's own
    fonts: Fonts = Fonts()
    labels: dict[LabelName, Label] = {}
    layout: Layout | None = None
    chat: Chat | None = None
    form: Form | None = None

    @model_validator(mode="after")
    def _of_one_type(self) -> Self:
        if sum(section is not None for section in (self.layout, self.chat, self.form)) != 1:
            raise ValueError("needs exactly one of the sections [layout], [form] and [chat]")
        return self
