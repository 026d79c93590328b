"""The scan of a blank form, with the template that describes it."""

from dataclasses import dataclass

from tashif.frozen.business.design import asset_named
from tashif.frozen.look import TemplateFile
from tashif.frozen.model import Field
from tashif.render import blank as scans
from tashif.render.assets import picture_size
from tashif.render.page import Box, Pixels, PlacedField
from tashif.templates.toml_format import Form
from tashif.templates.toml_reader import parse_template


@dataclass(frozen=True, slots=True, eq=False)
class Blank:
    form: Form
    scan: scans.Blank
    scale: float

    @property
    def image(self) -> Pixels:
        return self.scan.image

    def box(self, edges: tuple[int, ...]) -> Box:
        """From the scan's own pixels to the page's."""
        return Box(*(round(edge * self.scale) for edge in edges))


def load_blank(file: TemplateFile) -> Blank:
    form = parse_template(file.name, file.text).form
    assert form
    asset = asset_named(file, form.image)
    return Blank(form, scans.load_blank(asset, form.width), form.width / picture_size(asset)[0])


def printed_field(blank: Blank, index: int) -> PlacedField:
    printed = blank.form.printed[index]
    field = Field(f"printed.{index}", "preprinted", printed.text)
    return scans.printed_field(blank.scan, field, blank.box(printed.box))
