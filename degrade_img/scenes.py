"""Believable chains of effects. A variant draws all its damage from one of them."""

from dataclasses import dataclass, replace

from tashif.degrade_img.effect import CUT_SHEETS, PAPERS
from tashif.degrade_img.effects import EFFECTS
from tashif.registry import load_plugins
from tashif.render.page import Medium

FAMILIES = ("print", "paper", "scan", "camera")


@dataclass(frozen=True, slots=True)
class Scene:
    name: str
    family: str
    media: tuple[Medium, ...]
    always: tuple[str, ...]
    sometimes: tuple[str, ...]

    @property
    def effects(self) -> tuple[str, ...]:
        return self.always + self.sometimes


def _scene(name: str, family: str, media: tuple[Medium, ...], always: str, sometimes: str) -> Scene:
    return Scene(name, family, media, tuple(always.split()), tuple(sometimes.split()))


# Whatever happened to a sheet, a scanner or a phone then turned it into a file.
_SCANNED = "skew glass_dust staples exposure blur low_resolution sensor_noise jpeg"
_PHONE = "focus_falloff phone_grain sharpen"
_SNAPPED = "curled_sheet folded_sheet crumpled_sheet lamp_glare phone_shadow shake staples"
# Each of these acts on one medium only.
_PRINTED = "low_toner thermal_fade slipped_print pin_printer carbon_sheet"

# Stored recipes find their family here by their scene's name: never remove or move one.
SCENES: dict[str, Scene] = {
    scene.name: scene
    for scene in (
        _scene(
            "worn_photocopy",
            "print",
            CUT_SHEETS,
            "recopy toner_haze",
            f"slipped_print drum_streaks punch_holes {_SCANNED}",
        ),
        _scene(
            "tired_printer",
            "print",
            ("paper",),
            "low_toner",
            f"ink_mottling ink_dropout paper_texture bleed_through {_SCANNED}",
        ),
        _scene(
            "thermal_paper",
            "print",
            ("thermal",),
            "thermal_fade head_streaks",
            f"folded_sheet crumpled_sheet grime {_SCANNED}",
        ),
        _scene(
            "carbon_copy",
            "print",
            ("form",),
            "carbon_sheet",
            f"slipped_print pin_printer paper_texture grime folded_sheet punch_holes {_SCANNED}",
        ),
        _scene(
            "handled_paper",
            "paper",
            PAPERS,
            "folded_sheet",
            f"crumpled_sheet grime paper_texture stains punch_holes {_PRINTED} {_SCANNED}",
        ),
        _scene(
            "stored_paper",
            "paper",
            PAPERS,
            "yellowing",
            "damp paper_texture folded_sheet stains bleed_through ink_bleed punch_holes "
            f"{_PRINTED} {_SCANNED}",
        ),
        _scene(
            "office_scan",
            "scan",
            PAPERS,
            "skew sensor_noise",
            "blur low_resolution exposure bleed_through scan_lines punch_holes staples glass_dust "
            f"folded_sheet jpeg {_PRINTED}",
        ),
        _scene(
            "archive_scan",
            "scan",
            CUT_SHEETS,
            "black_and_white",
            "skew blur sensor_noise scan_lines punch_holes staples glass_dust "
            "folded_sheet slipped_print",
        ),
        _scene(
            "fax",
            "scan",
            CUT_SHEETS,
            "fax skew",
            # No ink_bleed: with it a fax clogs digits and dots further than the judge can tell.
            "scan_lines glass_dust staples punch_holes sensor_noise blur",
        ),
        _scene(
            "desk_photo",
            "camera",
            PAPERS,
            f"desk_view room_light {_PHONE}",
            f"{_SNAPPED} {_PRINTED} stains low_resolution jpeg",
        ),
        _scene(
            "hand_photo",
            "camera",
            PAPERS,
            f"hand_view room_light {_PHONE}",
            f"{_SNAPPED} {_PRINTED} low_resolution jpeg",
        ),
        _scene(
            "forwarded_photo",
            "camera",
            PAPERS,
            f"desk_view room_light {_PHONE} low_resolution jpeg",
            f"{_SNAPPED} {_PRINTED} forwarded",
        ),
        _scene("screenshot", "scan", ("screen",), "low_resolution jpeg", "forwarded"),
        _scene(
            "screen_photo",
            "camera",
            ("screen",),
            f"screen_view screen_glow screen_moire {_PHONE}",
            "lamp_glare shake low_resolution forwarded jpeg",
        ),
    )
}


def scenes_for(medium: Medium) -> list[Scene]:
    """The scenes of a medium, each with only the effects whose cause could act on it."""
    load_plugins()  # their effects join the scenes
    return [
        replace(scene, sometimes=tuple(e for e in scene.sometimes if medium in EFFECTS[e].media))
        for scene in SCENES.values()
        if medium in scene.media
    ]
