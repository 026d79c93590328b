"""Every threshold of the judge. docs/labels.md says how they were set and what they let through."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ScriptLimits:
    """A script's gauge is the height of a digit, or for Arabic the width of a dot."""

    blur: float  # as a share of the gauge
    fewest_pixels: float  # that the gauge may span in the final image
    covered: float = 0.3  # of full ink, added over a window a third of a letter wide


SCRIPT_LIMITS = {
    "latin": ScriptLimits(blur=0.125, fewest_pixels=7.0),
    "arabic": ScriptLimits(blur=0.58, fewest_pixels=1.5),
    "indic": ScriptLimits(blur=0.125, fewest_pixels=7.0),
    "chinese": ScriptLimits(blur=0.072, fewest_pixels=10.0, covered=0.22),  # little paper shows
    "math": ScriptLimits(blur=0.085, fewest_pixels=10.0),
    # On top of the blur that a scan came with, and with no glyph known.
    "scan": ScriptLimits(blur=0.085, fewest_pixels=9.0),
}

FEWEST_GREY_LEVELS = 28  # between ink and paper

# Noise, as a share of one dot's strength. Where a dot has meaning, noise must stay far below it.
DOTTED_NOISE = 0.19
PLAIN_NOISE = 0.36

# Shares of a dot that may go from a mark, or appear where it would be read as one.
MARK_LOST = 0.55
MARK_GAINED = 0.52

STROKE_LOST = 0.6  # of the ink in a window about a third of a letter wide
STRUCK = 0.33  # of a line two pixels thick through the word

# The pixels may lean this far from the claimed value (0) toward a rival (1) ...
RIVAL_LEAN = 0.4
# ... and must lie this many deviations of the noise away from it.
RIVAL_MARGIN = 3.5
DOT_MARGIN = 2.5  # between one Arabic dot and two
SEPARATOR_MARGIN = 1.5  # between a point and a comma, which differ by less than a dot
