"""Judges a damaged image against the undamaged page, from pixels and geometry alone."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, starmap, zip_longest
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from tashif.degrade_img.effect import Wear
from tashif.degrade_img.geometry import Geometry
from tashif.degrade_img.sheet import USUAL_EM, grey
from tashif.ocr.cleaning import Darkness, EvenPage
from tashif.ocr.optics import Optics
from tashif.render.page import Box, Page, Pixels, dark_on_light
from tashif.validate.legibility.checks import BLUR_CHECKS, Loads, loads
from tashif.validate.legibility.drawn_pieces import drawn_pieces
from tashif.validate.legibility.fit import Fit, fit_piece, page_optics
from tashif.validate.legibility.limits import LOOKED_AGAIN, STRUCK_UNDER_VEIL, VEIL_SUSPECTED
from tashif.validate.legibility.piece import Piece
from tashif.validate.legibility.scan_pieces import scan_pieces
from tashif.validate.legibility.second_looks import second_looks
from tashif.validate.legibility.veil import unveiled, veil_over

OPTICS_SAMPLES = 5
FEWEST_FINDINGS = 20  # even of a refused page, so that the search learns by how much it missed

# A word's damage is one minus its likeness to its clean self, plus shares of the contrast lost and
# of its nearness to a check's limit. A page's lies halfway between that of all its words and of
# their worst eighth, plus a share of the geometry's strain. Any change here moves the rungs.
CONTRAST_WEIGHT = 0.08
LOAD_WEIGHT = 0.12
SPECK = 0.3  # in ems
IDLE_LOAD = 0.25  # about what an undamaged word has
GEOMETRY_WEIGHT = 0.04


@dataclass(frozen=True, slots=True)
class Finding:
    """The check that one piece came nearest to failing, or failed worst."""

    field: str
    text: str
    box: Box
    check: str
    load: float
    damage: float
    loads: Mapping[Wear, float]

    @property
    def is_fault(self) -> bool:
        return not self.load <= 1

    def __str__(self) -> str:
        what = repr(self.text) if self.text else "the ink"
        return f"{what} at ({self.box.left}, {self.box.top}): {self.check}"


@dataclass(frozen=True, slots=True, eq=False)
class Verdict:
    worst: Finding
    damage: float  # of a refused page, an estimate from the words that were looked at
    loads: Mapping[Wear, float]  # the highest of each kind, for a search to steer by
    page: EvenPage  # with geometry and light undone, ready to be read
    wear: Mapping[str, float]  # by field id, the damage of its worst word
    checksum: int  # of the pixels that were judged

    @property
    def legible(self) -> bool:
        return not self.worst.is_fault


class Judge:
    def __init__(
        self,
        pieces: Sequence[Piece],
        em: float,
        rows: int,
        clean: EvenPage | None = None,
        dark_ground: NDArray[np.bool_] | None = None,
    ) -> None:
        """`clean` is the undamaged page, if it was drawn."""
        self._clean, self._dark_ground = clean, dark_ground
        self.pieces = tuple(pieces)
        self._em = em
        self._rows = rows
        # Figures and dotted words fail first, and a refusal should be cheap: they go in turns.
        figures = [piece for piece in pieces if piece.is_figure]
        words = sorted(
            (piece for piece in pieces if not piece.is_figure),
            key=lambda piece: (len(piece.clear) == 0, piece.em),
        )
        turns = chain.from_iterable(zip_longest(reversed(figures), words))
        self._frail_first = [piece for piece in turns if piece]
        inkiest = sorted(pieces, key=lambda piece: -min(len(piece.strokes), 400))
        middling = inkiest[: max(OPTICS_SAMPLES, len(pieces) // 2)]
        self._samples = middling[:: max(1, len(middling) // OPTICS_SAMPLES)][:OPTICS_SAMPLES]

    @classmethod
    def of_page(
        cls,
        page: Page,
        rivals: Mapping[str, Sequence[str]],
        known: dict[object, Piece] | None = None,
    ) -> "Judge":
        """`rivals` holds, by field id, the other names that a field could be taken for."""
        rows = min(page.size[1], max(field.box.bottom for field in page.fields) + 3 * USUAL_EM)
        even = EvenPage(dark_on_light(grey(page.image[:rows]), page.dark_ground), USUAL_EM)
        pieces = list(drawn_pieces(page, even, rivals, {} if known is None else known))
        return cls(pieces, USUAL_EM, rows, even, page.dark_ground)

    @classmethod
    def of_scan(cls, luma: Pixels, em: float) -> "Judge":
        rows, columns = luma.shape
        return cls(list(scan_pieces(EvenPage(luma, em), (columns, rows), em)), em, rows)

    def even_page(self, luma: Pixels, geometry: Geometry) -> EvenPage:
        flat = geometry.flatten(luma, self._rows)
        return EvenPage(dark_on_light(flat, self._dark_ground), self._em)

    def verdict(self, luma: Pixels, geometry: Geometry) -> Verdict:
        """Stops soon after the first fault."""
        page = self.even_page(luma, geometry)
        findings, refused = [], False
        for finding in self.findings(page, geometry):
            findings.append(finding)
            refused |= finding.is_fault
            if refused and len(findings) >= FEWEST_FINDINGS:
                break
        # The words after the first few come worst first, and would be no fair sample.
        sample = findings[:FEWEST_FINDINGS] if refused else findings
        # Dust has no shape to lose, and its likeness to itself is chance.
        shapely = [f for f in sample if max(f.box.width, f.box.height) > SPECK * self._em]
        damages = sorted(finding.damage for finding in shapely or sample)
        damage = (fmean(damages) + fmean(damages[len(damages) * 7 // 8 :])) / 2
        damage += GEOMETRY_WEIGHT * geometry.pose.strain
        highest: dict[Wear, float] = {}
        by_field: dict[str, float] = {}
        for finding in findings:
            by_field[finding.field] = max(finding.damage, by_field.get(finding.field, 0))
            for wear, load in finding.loads.items():
                highest[wear] = max(load, highest.get(wear, 0))
        worst = max(findings, key=lambda finding: (finding.is_fault, finding.load))
        return Verdict(worst, round(max(damage, 0.0), 4), highest, page, by_field, checksum(luma))

    def findings(
        self, page: EvenPage, geometry: Geometry, among: Sequence[Piece] | None = None
    ) -> Iterator[Finding]:
        """One for each piece, or each of `among`, those that are likeliest to fail first."""
        optics = page_optics([(piece, page.darkness(piece.window)) for piece in self._samples])
        wanted = self._frail_first if among is None else among
        # Damage to the whole page shows in the frailest few. After them, faults are local.
        for pieces in (wanted[:FEWEST_FINDINGS], wanted[FEWEST_FINDINGS:]):
            seen = [page.darkness(piece.window) for piece in pieces]
            likenesses = list(map(Piece.likeness, pieces, seen))
            scales = _scales(pieces, geometry) if pieces else []
            for n in sorted(range(len(pieces)), key=likenesses.__getitem__):
                piece = pieces[n]
                judged = partial(
                    _finding, piece, likenesses[n], page.paper_level(piece.box), scales[n]
                )
                finding = judged(seen[n], optics)
                if finding.is_fault and self._clean:
                    looks = starmap(judged, second_looks(piece, seen[n], optics, page, self._clean))
                    finding = next((look for look in looks if look.load <= LOOKED_AGAIN), finding)
                yield finding


def checksum(luma: Pixels) -> int:
    return zlib.crc32(np.ascontiguousarray(luma).data)


def _finding(
    piece: Piece, likeness: float, paper: float, scale: float, seen: Darkness, optics: Optics
) -> Finding:
    fit = fit_piece(piece, seen, optics)
    measured = _measured(piece, seen, fit, paper, scale)
    check = max(measured, key=measured.__getitem__)
    load = round(measured[check], 3)
    blur = round(max([measured.pop(name, 0.0) for name in BLUR_CHECKS]), 3)
    noise = round(max(measured.values()), 3)
    contrast = min(1.0, fit.gain * paper / 240)
    damage = 1 - likeness + CONTRAST_WEIGHT * (1 - contrast)
    damage += LOAD_WEIGHT * max(0.0, min(noise, 1.2) - IDLE_LOAD)
    worn: dict[Wear, float] = (
        {"figures": load} if piece.is_figure else {"sharpness": blur, "clarity": noise}
    )
    return Finding(piece.field, piece.text, piece.box, check, load, damage, worn)


def _measured(piece: Piece, seen: Darkness, fit: Fit, paper: float, scale: float) -> Loads:
    """A piece that is near a limit is looked at once more, through any veil that lies over it."""
    plain = loads(piece, fit, paper, scale)
    if not max(plain.values()) > VEIL_SUSPECTED or (veil := veil_over(piece, seen, fit)) is None:
        return plain
    through = fit_piece(piece, unveiled(seen, veil), fit.optics)
    second = loads(piece, through, paper * (1 - float(veil.max())), scale)
    second["struck"] *= STRUCK_UNDER_VEIL
    return min(plain, second, key=lambda measured: max(measured.values()))


def _scales(pieces: Sequence[Piece], geometry: Geometry) -> list[float]:
    """At each piece, the final image's pixels to one of the page's, in the worse direction."""
    boxes = np.array([piece.box for piece in pieces], float)
    # A crumpled page can pinch one part of a word, so several places along it are measured.
    places = np.linspace(boxes[:, :2], boxes[:, 2:], 5, axis=1)
    at, right, below = (geometry.to_image(places + step) for step in ((0, 0), (4, 0), (0, 4)))
    lengths = np.minimum(np.linalg.norm(right - at, axis=2), np.linalg.norm(below - at, axis=2))
    return [float(length) / 4 for length in lengths.min(axis=1)]
