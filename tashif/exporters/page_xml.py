"""PAGE XML (2019-07-15): a region for each line, in reading order, with its words."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import regex

from tashif.dataset.polygons import rectangle
from tashif.documents.images import Size
from tashif.exporters.page import ExportJob, ExportPage, File, one_line
from tashif.search.results import LocatedWord, Polygon
from tashif.textops.markup.unscored import has_unscored

_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_TIME = "1970-01-01T00:00:00Z"  # the schema demands one, and a real one would change the bytes
_STARTS_RIGHT_TO_LEFT = regex.compile(r"\P{L}*[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


def files(pages: Iterable[ExportPage], job: ExportJob) -> Iterator[File]:
    for page in pages:
        yield page.file_name, page.image
        yield f"{page.sample.id}.xml", _xml(page)


def _xml(page: ExportPage) -> bytes:
    root = Element("PcGts", xmlns=_NAMESPACE)
    metadata = SubElement(root, "Metadata")
    for tag, text in (("Creator", "Tashif"), ("Created", _TIME), ("LastChange", _TIME)):
        SubElement(metadata, tag).text = text
    width, height = map(str, page.size)
    body = SubElement(
        root, "Page", imageFilename=page.file_name, imageWidth=width, imageHeight=height
    )
    regions = [region for region in page.regions if not has_unscored(region.text)]
    if not regions:  # a transcript without boxes is one region
        text = "\n".join(map(one_line, page.text.split("\n")))
        regions = [LocatedWord(text, rectangle(0, 0, *page.size))]
    order = SubElement(SubElement(body, "ReadingOrder"), "OrderedGroup", id="order")
    for index, located in enumerate(regions):
        SubElement(order, "RegionRefIndexed", index=str(index), regionRef=f"r{index}")
        region = _shape(body, "TextRegion", f"r{index}", located.polygon, page.size)
        if _STARTS_RIGHT_TO_LEFT.match(located.text):
            region.set("readingDirection", "right-to-left")
        if page.lines:
            _add_line(region, f"r{index}l", located, page)
        _add_text(region, located.text)
    indent(root)
    content: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return content + b"\n"


def _add_line(region: Element, id: str, located: LocatedWord, page: ExportPage) -> None:
    line = _shape(region, "TextLine", id, located.polygon, page.size)
    words = page.words_of(located)
    # Validators want a line to be its words joined by spaces, which Chinese is not.
    if " ".join(word.text for word in words) == located.text:
        for index, word in enumerate(words):
            _add_text(_shape(line, "Word", f"{id}w{index}", word.polygon, page.size), word.text)
    _add_text(line, located.text)


def _shape(parent: Element, tag: str, id: str, polygon: Polygon, size: Size) -> Element:
    element = SubElement(parent, tag, id=id)
    points = (
        ",".join(str(min(max(round(v), 0), side)) for v, side in zip(point, size, strict=True))
        for point in polygon
    )
    SubElement(element, "Coords", points=" ".join(points))
    return element


def _add_text(element: Element, text: str) -> None:
    SubElement(SubElement(element, "TextEquiv"), "Unicode").text = text
