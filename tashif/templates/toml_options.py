"""A TOML template as options for one of the built-in XML templates of orders and chats."""

from collections.abc import Iterator, Sequence
from functools import cmp_to_key
from itertools import pairwise
from typing import Any, NamedTuple

from tashif.documents.format import Direction, Format, Paper
from tashif.documents.model import Field
from tashif.documents.problems import Problems
from tashif.render.assets import Asset, asset_named, picture_size
from tashif.render.layout.setting import Setting
from tashif.render.page import Box
from tashif.render.paragraph import set_text
from tashif.render.shaping import UndrawableError
from tashif.templates.compose import Template, family_name
from tashif.templates.form_checks import geometry_problems, printed_problems
from tashif.templates.toml_format import Form, TomlTemplate

_ORDERS = ("delivery_note", "purchase_order")
_TINTS = {"tint": 0.13, "stripe": 0.06}  # of the accent, on the paper


class _Entry(NamedTuple):
    """A box on a form: for the value with this `name`, or with this `text` printed in it."""

    box: Box
    name: str = ""
    text: str = ""

    @property
    def at(self) -> str:
        return " ".join(map(str, self.box))


def named_files(toml: TomlTemplate) -> Iterator[tuple[str, str, str]]:
    """The key that names each picture or font, the attribute that it becomes, and the name."""
    if toml.layout and toml.layout.logo not in (None, "emblem"):
        yield "layout.logo", "src", str(toml.layout.logo)
    if toml.form:
        yield "form.image", "background", toml.form.image
    for script, name in (("latin", toml.fonts.latin), ("arabic", toml.fonts.arabic)):
        if name:
            yield f"fonts.{script}", script, name


def from_toml(
    name: str, toml: TomlTemplate, assets: Sequence[Asset]
) -> tuple[Template, tuple[str, ...]]:
    """The template, and the kinds of document that it suits."""
    Problems(name, list(_label_problems(toml, tuple(assets)))).raise_any()
    fonts = {key: value or "" for key, value in toml.fonts}
    options: dict[str, Any] = {"direction": toml.direction, "labels": toml.labels, "fonts": fonts}
    if toml.chat:
        included, options["chat"] = "chat/template.xml", _plain(dict(toml.chat))
    elif layout := toml.layout:
        tints = {
            key: tuple(round(p + (a - p) * share) for p, a in zip(layout.paper, layout.accent))  # noqa: B905
            for key, share in _TINTS.items()
        }
        tints = {key: tuple(max(205, level) for level in tint) for key, tint in tints.items()}
        included, options["layout"] = "orders/layout.xml", _plain(dict(layout) | tints)
    else:
        assert toml.form
        scan = asset_named(assets, toml.form.image)
        size = picture_size(scan)
        Problems(name, list(dict.fromkeys(geometry_problems(toml.form, *size)))).raise_any()
        Problems(name, list(printed_problems(toml.form, scan))).raise_any()
        included, options["form"] = "orders/form.xml", _form(toml.form, toml.form.width / size[0])
    template = Template(name, f'{{% include "{included}" %}}', {"options": options})
    return template, ("chat",) if toml.chat else _ORDERS


def _label_problems(toml: TomlTemplate, assets: tuple[Asset, ...]) -> Iterator[str]:
    if toml.labels and not toml.layout:
        yield "labels: apply to a [layout] only. A form's own words go in form.printed."
    latin, arabic = (name and family_name(name) for name in (toml.fonts.latin, toml.fonts.arabic))
    style = Setting.of(Paper(), assets, 0).within(Format(latin=latin, arabic=arabic)).style
    for key, texts in toml.labels.items():
        try:
            set_text(Field(key, "label", " ".join(texts)), style)
        except UndrawableError as error:
            yield f"labels.{key}: {error}"


def _plain(section: dict[str, Any]) -> dict[str, Any]:
    def is_colour(value: Any) -> bool:
        return isinstance(value, tuple) and isinstance(value[0], int)

    return {k: f"#{bytes(v).hex()}" if is_colour(v) else v for k, v in section.items()}


def _form(form: Form, scale: float) -> dict[str, Any]:
    def scaled(edges: Sequence[int]) -> Box:
        return Box(*(round(edge * scale) for edge in edges))

    table = form.table
    spans = [*table.columns.items(), *(("", span) for span in table.other_columns)]
    pitch = (table.bottom - table.top) / table.rows
    edges = [table.head, *(round(table.top + row * pitch) for row in range(table.rows + 1))]
    cells = [
        [_Entry(scaled((left, top, right, bottom)), name) for name, (left, right) in spans]
        for top, bottom in pairwise(edges)
    ]
    entries = [_Entry(scaled(box), name) for name, box in form.boxes.items()]
    entries += [_Entry(scaled(line.box), text=line.text) for line in form.printed]
    return {
        "image": form.image,
        "width": form.width,
        "handwritten": form.handwritten,
        "has_currency": "currency" in form.boxes,
        "has_both_names": {"item", "item_ar"} <= table.columns.keys(),
        "pictures": [_Entry(scaled(box)).at for box in form.pictures],
        "signatures": [_Entry(scaled(box)).at for box in form.signatures],
        "ltr": _places(entries, cells, "ltr"),
        "rtl": _places(entries, cells, "rtl"),
    }


def _places(
    entries: list[_Entry], cells: list[list[_Entry]], direction: Direction
) -> dict[str, Any]:
    """The lines above the table, its cells with what is printed in them, and the lines below."""

    def middle(entry: _Entry) -> tuple[int, int]:
        return (entry.box.left + entry.box.right) // 2, (entry.box.top + entry.box.bottom) // 2

    def printed_in(cell: _Entry) -> list[_Entry]:
        left, top, right, bottom = cell.box
        inside = [
            e
            for e in entries
            if e.text and left <= middle(e)[0] < right
            if top <= middle(e)[1] < bottom
        ]
        return [entry for line in _lines(inside, direction) for entry in line]

    rows = [
        [
            {"name": cell.name, "at": cell.at, "printed": printed_in(cell)}
            for cell in sorted(row, key=lambda cell: cell.box, reverse=direction == "rtl")
        ]
        for row in cells
    ]
    in_cells = {entry for row in cells for cell in row for entry in printed_in(cell)}
    loose, top = [entry for entry in entries if entry not in in_cells], cells[0][0].box.top
    return {
        "above": _lines([entry for entry in loose if middle(entry)[1] < top], direction),
        "rows": rows,
        "below": _lines([entry for entry in loose if middle(entry)[1] >= top], direction),
    }


def _lines(entries: Sequence[_Entry], direction: Direction) -> list[list[_Entry]]:
    """Entries level with one another make a line."""
    lines: list[list[_Entry]] = []
    for entry in sorted(entries, key=lambda entry: entry.box.top):
        if lines and any(_are_level(entry.box, other.box) for other in lines[-1]):
            lines[-1].append(entry)
        else:
            lines.append([entry])

    def compare(first: _Entry, second: _Entry) -> int:
        a, b = first.box, second.box
        if a.left < b.right and b.left < a.right and not _are_level(a, b):
            return a.top - b.top
        return (a.left - b.left) * (1 if direction == "ltr" else -1)

    return [sorted(line, key=cmp_to_key(compare)) for line in lines]


def _are_level(first: Box, second: Box) -> bool:
    shared = min(first.bottom, second.bottom) - max(first.top, second.top)
    return 2 * shared > min(first.height, second.height)
