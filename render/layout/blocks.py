"""Measures and arranges any block: one below another, side by side, in columns, or at a box."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, combinations, groupby, pairwise

from tashif.documents.format import Format
from tashif.documents.model import Block, Field
from tashif.render.art.stamp import press_stamp
from tashif.render.assets import asset_named, picture_size, scaled_picture
from tashif.render.canvas import Canvas
from tashif.render.layout import text
from tashif.render.layout.boxes import backdrop
from tashif.render.layout.frame import Frame, Placed, holding, offset
from tashif.render.layout.setting import Setting
from tashif.render.layout.table import Grid
from tashif.render.layout.widths import Extent, one_above_another, shared_out, side_by_side
from tashif.render.page import Box
from tashif.render.shaping import CLEARANCE, UndrawableError

# Text keeps clear of the edges of its box on a form, where rules run, unless it cannot fit.
_INSETS = (CLEARANCE + 3, 2)
SMALLEST_IN_A_BOX = 22  # pixels to the em


def arrange(block: Block, outer: Setting, room: int, least_height: int = 0) -> Frame:
    """The block in `room` pixels of width, all of which it takes unless it has a width."""
    format, setting = block.format, outer.within(block.format)
    if format.printed:
        return text.preprinted(block, setting)
    if format.at:
        return _at_box(block, outer, Box(*format.at))
    if block.tag == "stamp":
        return _stamp(block, setting)
    width = min(room, extent(block, outer, room).most) if format.width else room
    return boxed(block, setting, width, least_height)


def boxed(block: Block, setting: Setting, width: int, least_height: int = 0) -> Frame:
    """The block at exactly this width, with its padding and backdrop."""
    format = block.format
    height = max(least_height, setting.across(format.height))
    if block.tag in ("table", "group"):
        return Grid(block, setting, width, extent, boxed).frame(height)
    above, beside = setting.padding(format.pad)
    content = _content(block, setting, width - 2 * beside)
    height = max(height, content.height + 2 * above)
    top = above + offset(format.valign, height - content.height - 2 * above)
    whole = holding([(beside, top, content)], width, height)
    return replace(whole, paint=backdrop(format, setting))


def extent(block: Block, outer: Setting, room: int) -> Extent:
    """How wide the block has to be and would like to be. A share is one of `room`."""
    format, setting = block.format, outer.within(block.format)
    if format.at or block.tag == "stamp":
        return Extent(0, 0, True)
    if block.tag in ("table", "group"):
        own = Grid(block, setting, room, extent, boxed).extent
    elif block.tag == "formula":
        own = Extent(0, 0).padded(text.formula(block, setting, None).width)
    else:
        parts = [_part_extent(part, format, setting, room) for part in _parts(block)]
        if block.tag in ("row", "line"):
            own = side_by_side(parts).padded(setting.across(format.gap) * max(0, len(parts) - 1))
        else:
            own = one_above_another(parts)
        own = own.padded(2 * setting.padding(format.pad)[1])
    if format.width is None or format.width == "fit":
        return own._replace(is_fixed=format.width == "fit")
    given = float(format.width.rstrip("%"))
    wanted = round(room * given / 100) if format.width.endswith("%") else setting.across(given)
    return Extent(own.least if block.children else wanted, max(own.least, wanted), True, own.firm)


def stacked(
    blocks: Sequence[Block], frames: Sequence[Frame], setting: Setting, gap: float, width: int
) -> Frame:
    """One below another. Those of no height take no gap."""
    placed: list[Placed] = []
    y = 0
    for block, frame in zip(blocks, frames, strict=True):
        if y and frame.height:
            y += setting.down(gap + block.format.above)
        placed.append((offset(block.format.place, width - frame.width), y, frame))
        y += frame.height
    return holding(placed, width, y, setting.direction)


def _parts(block: Block) -> Iterator[Block | tuple[Field, ...]]:
    """Its blocks, and each run of its own fields."""
    for is_field, run in groupby(block.children, lambda child: isinstance(child, Field)):
        children = list(run)
        if is_field:
            yield tuple(child for child in children if isinstance(child, Field))
        else:
            yield from (child for child in children if isinstance(child, Block))


def _part_extent(
    part: Block | tuple[Field, ...], format: Format, setting: Setting, room: int
) -> Extent:
    if isinstance(part, Block):
        return extent(part, setting, room)
    return text.extent(part, format, setting)


def _content(block: Block, setting: Setting, width: int) -> Frame:
    format = block.format
    if block.tag == "formula":
        return text.formula(block, setting, width)
    if format.src:
        return _picture(format, setting, width)
    if block.tag in ("row", "line"):
        return _abreast(block, setting, width)
    if block.tag == "columns":
        return _columns(block, setting, width)
    parts = list(_parts(block))
    frames = [
        arrange(part, setting, width)
        if isinstance(part, Block)
        else text.paragraph(part, format, setting, width)
        for part in parts
    ]
    blocks = [part if isinstance(part, Block) else Block("p") for part in parts]
    return stacked(blocks, frames, setting, format.gap, width)


def _abreast(block: Block, setting: Setting, width: int) -> Frame:
    """Blocks with no width share what the others leave equally, as far as their words allow."""
    floating = [b for b in block.blocks if b.format.at or b.tag == "stamp"]
    blocks = [b for b in block.blocks if not (b.format.at or b.tag == "stamp")]
    gap = setting.across(block.format.gap)
    room = width - gap * max(0, len(blocks) - 1)
    extents = [extent(child, setting, room) for child in blocks]
    if block.tag == "row":
        left = max(0, room - sum(e.most for e in extents if e.is_fixed))
        share = left // max(1, sum(not e.is_fixed for e in extents))
        extents = [e if e.is_fixed else e._replace(most=share) for e in extents]
    widths = shared_out(extents, room)
    settings = [setting.within(child.format) for child in blocks]
    frames = list(map(boxed, blocks, settings, widths))
    # A line's parts share a baseline, and a row's are made as tall as each other.
    baseline = max((frame.baseline or 0 for frame in frames), default=0)
    on_baseline = block.tag == "line" and block.format.valign is None
    tops = [baseline - f.baseline if on_baseline and f.baseline else 0 for f in frames]
    height = max((top + frame.height for top, frame in zip(tops, frames, strict=True)), default=0)
    placed: list[Placed] = []
    x = offset(setting.align, room - sum(widths))
    for child, own, frame, top in zip(blocks, settings, frames, tops, strict=True):
        if block.tag == "row" and block.format.valign is None and child.tag != "picture":
            frame = boxed(child, own, frame.width, height) if frame.height < height else frame
        placed.append((x, top + offset(block.format.valign, height - frame.height), frame))
        x += frame.width + gap
    placed += [(0, 0, arrange(child, setting, width)) for child in floating]
    return holding(placed, width, height, setting.direction)


def _columns(block: Block, setting: Setting, width: int) -> Frame:
    """Columns of the most even height. A paragraph stays whole, and below its heading."""
    blocks, count, gutter = block.blocks, block.format.count, setting.across(block.format.gap)
    span = (width - gutter * (count - 1)) // count
    frames = [arrange(child, setting, span) for child in blocks]
    heights = (f.height + setting.down(b.format.above) for b, f in zip(blocks, frames, strict=True))
    tops = [0, *accumulate(heights)]
    places = [n for n in range(1, len(blocks)) if blocks[n - 1].role != "heading"]
    # Only the places near an even split are worth trying.
    near = {
        place
        for column in range(1, count)
        for place in sorted(places, key=lambda n: abs(tops[n] - tops[-1] * column / count))[:3]
    }
    cuts = min(
        (
            (0, *inner, len(blocks))
            for inner in combinations(sorted(near), min(count - 1, len(near)))
        ),
        key=lambda cuts: sum((tops[b] - tops[a]) ** 2 for a, b in pairwise(cuts)),
    )
    columns = [stacked(blocks[a:b], frames[a:b], setting, 0, span) for a, b in pairwise(cuts)]
    height = max(column.height for column in columns)
    placed = [(n * (span + gutter), 0, column) for n, column in enumerate(columns)]
    if block.format.ruling == "columns":
        rule = Frame(0, height, paint=backdrop(Format(border=("start",)), setting))
        placed += [(x - gutter // 2, 0, rule) for x, _, _ in placed[1:]]
    return holding(placed, width, height, setting.direction)


def _picture(format: Format, setting: Setting, width: int) -> Frame:
    """As large as fits the block, in its own proportions."""
    asset = asset_named(setting.assets, format.src or "")
    across, down = picture_size(asset)
    scale = min(width / across, (setting.across(format.height) or down * width) / down)
    size = max(1, round(across * scale)), max(1, round(down * scale))
    pixels = scaled_picture(asset, *size)
    picture = Frame(*size, paint=lambda canvas, box: canvas.picture(pixels, box.left, box.top))
    left = offset(setting.align, width - size[0])
    return holding([(left, 0, picture)], width, size[1], setting.direction)


def _at_box(block: Block, outer: Setting, box: Box) -> Frame:
    """Text is written smaller, and wrapped, to fit. It is never clipped."""
    if box.right > outer.paper.width:
        raise UndrawableError(
            f"The box at {list(box)} reaches outside the page, which is {outer.paper.width} wide."
        )
    outer = replace(outer, style=replace(outer.style, even_lines=False))  # only its ink has to fit
    loose = replace(block, format=replace(block.format, at=None, valign="middle"))
    if block.tag == "stamp":
        middle = (box.left + box.right) // 2, (box.top + box.bottom) // 2
        return _pinned(arrange(loose, outer, 0), *middle)
    written = [field for field in block.fields() if field.text]
    full = outer.within(block.format).style.size
    for inset in _INSETS if written else (0,):
        room = box.grown(-inset, -inset + CLEARANCE // 2 * bool(written))
        for size in range(full, min(full, SMALLEST_IN_A_BOX) - 1, -1):
            setting = outer.scaled(size / full)
            if extent(loose, setting, room.width).least <= room.width:
                frame = boxed(loose, setting.within(loose.format), room.width, room.height)
                if frame.height <= room.height:
                    return _pinned(frame, room.left, room.top)
    words = " ".join(field.text for field in written)
    what = f"The {written[0].role} {words!r}" if written else f"A {block.tag}"
    raise UndrawableError(
        f"{what} does not fit its box at {list(box)}, even in the smallest text. Enlarge the box "
        "in the template, or draw the page wider."
    )


def _pinned(frame: Frame, left: int, top: int) -> Frame:
    """It takes no room, and is drawn at this place on the page."""
    return Frame(paint=lambda canvas, _: frame.draw(canvas, left, top))


def _stamp(block: Block, setting: Setting) -> Frame:
    """It takes no room, and is pressed near its place once all the text is on the page."""

    def paint(canvas: Canvas, box: Box) -> None:
        rng = setting.random("stamp", *(line.id for line in block.lines()))
        canvas.last(lambda: press_stamp(canvas, block, setting.style, box, rng))

    return Frame(paint=paint)
