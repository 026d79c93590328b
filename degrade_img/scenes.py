"""Believable chains of effects. A variant draws all its damage from one of them."""

from dataclasses import dataclass

from tashif.render.page import Medium

FAMILIES = ("print", "paper", "scan", "camera")


@dataclass(frozen=True, slots=True)
class Scene:
    name: str
    family: str
    medium: Medium
    always: tuple[str, ...]
    sometimes: tuple[str, ...]

    @property
    def effects(self) -> tuple[str, ...]:
        return self.always + self.sometimes


def _scene(name: str, family: str, medium: Medium, always: str, sometimes: str) -> Scene:
    return Scene(name, family, medium, tuple(always.split()), tuple(sometimes.split()))


# Whatever happened to a sheet, something then turned it into a file.
_SCANNED = "skew vibration blur low_resolution sensor_noise jpeg"
_HELD = "shadow glare blur shake vibration ghosting sensor_noise"
_FILLED_IN = "dot_matrix worn_ribbon off_the_line double_strike"
_COPIED = f"{_FILLED_IN} copied_highlight"
# Over a line or faded tops, a marker would look like a crossing-out.
_MARKED = "dot_matrix double_strike marker"

SCENES: dict[str, Scene] = {
    scene.name: scene
    for scene in (
        _scene(
            "worn_photocopy",
            "print",
            "paper",
            "recopy toner_haze",
            f"ink_bleed drum_streaks exposure ghosting feed_jitter stamp punch_holes "
            f"{_COPIED} {_SCANNED}",
        ),
        _scene(
            "thermal_paper",
            "print",
            "paper",
            "fade head_streaks",
            "ink_mottling ink_dropout yellowing paper_texture crumple worn_ribbon off_the_line "
            f"{_SCANNED}",
        ),
        _scene(
            "carbon_copy",
            "print",
            "paper",
            "carbon",
            f"ink_dropout fade paper_texture grime crumple signature {_FILLED_IN} {_SCANNED}",
        ),
        _scene(
            "handled_paper",
            "paper",
            "paper",
            "creases crumple",
            f"wrinkles grime fade paper_texture stains stamp signature punch_holes "
            f"{_MARKED} {_SCANNED}",
        ),
        _scene(
            "stored_paper",
            "paper",
            "paper",
            "yellowing damp paper_texture",
            f"crumple stains bleed_through fade ink_bleed stamp punch_holes {_COPIED} {_SCANNED}",
        ),
        _scene(
            "office_scan",
            "scan",
            "paper",
            "skew sensor_noise jpeg",
            "blur low_resolution exposure bleed_through ink_mottling scan_lines stamp signature "
            f"punch_holes feed_jitter vibration {_COPIED}",
        ),
        _scene(
            "fax",
            "scan",
            "paper",
            "fax skew",
            # No ink_bleed: with it a fax clogs digits and dots further than the judge can tell.
            "scan_lines feed_jitter sensor_noise blur stamp signature",
        ),
        _scene(
            "desk_photo",
            "camera",
            "paper",
            "perspective dim_light",
            "curl creases crumple wrinkles stamp signature low_resolution sharpen jpeg "
            f"{_MARKED} {_HELD}",
        ),
        _scene(
            "forwarded_photo",
            "camera",
            "paper",
            "perspective dim_light low_resolution forwarded jpeg",
            f"curl creases crumple stamp sharpen {_COPIED} {_HELD}",
        ),
        _scene(
            "screenshot",
            "scan",
            "screen",
            "low_resolution jpeg",
            "forwarded blur exposure sharpen marker",
        ),
        _scene(
            "screen_photo",
            "camera",
            "screen",
            "perspective pixel_grid",
            "moire ghosting exposure dim_light glare blur shake vibration "
            "sensor_noise low_resolution forwarded jpeg marker",
        ),
    )
}


def scenes_for(medium: Medium) -> list[Scene]:
    return [scene for scene in SCENES.values() if scene.medium == medium]
