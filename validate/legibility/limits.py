"""Every threshold of the judge. docs/labels.md says how they were set and what they let through."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class SizeLimits:
    """In shares of a script's gauge: the height of a digit, or for Arabic the width of a dot."""

    blur: float
    fewest_pixels: float  # that the gauge may span in the final image


SIZE_LIMITS = {
    "latin": SizeLimits(blur=0.125, fewest_pixels=7.0),
    "arabic": SizeLimits(blur=0.58, fewest_pixels=1.5),
    "indic": SizeLimits(blur=0.125, fewest_pixels=7.0),
    "chinese": SizeLimits(blur=0.072, fewest_pixels=10.0),
    "math": SizeLimits(blur=0.085, fewest_pixels=10.0),
    # On top of the blur that a scan came with, and with no glyph known.
    "scan": SizeLimits(blur=0.085, fewest_pixels=9.0),
}

FEWEST_GREY_LEVELS = 28  # between ink and paper

# Noise, as a share of one dot's strength. Where a dot carries meaning, noise must stay far below it.
DOTTED_NOISE = 0.19
PLAIN_NOISE = 0.36

# Shares of a dot that may go from a mark, or appear where it would be read as one.
MARK_LOST = 0.55
MARK_GAINED = 0.52

STROKE_LOST = 0.6  # of the ink in a window about a third of a letter wide
COVERED = 0.3  # of full ink, added over such a window
STRUCK = 0.33  # of a line two pixels thick through the word

# The pixels may lean this far from the claimed value (0) toward a rival (1) ...
RIVAL_LEAN = 0.4
# ... and must lie this many deviations of the noise away from it.
RIVAL_MARGIN = 3.5
SEPARATOR_MARGIN = 1.5  # between a point and a comma, which differ by less than a dot
