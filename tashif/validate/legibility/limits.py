"""The limits of the judge's checks. docs/measurements/labels.md says what they let through."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class ScriptLimits:
    """A script's gauge is the height of a digit, or for Arabic the width of a dot."""

    blur: float  # as a share of the gauge
    fewest_pixels: float  # that the gauge may span in the final image


SCRIPT_LIMITS = {
    "latin": ScriptLimits(blur=0.125, fewest_pixels=7.0),
    "arabic": ScriptLimits(blur=0.58, fewest_pixels=1.5),
    "indic": ScriptLimits(blur=0.11, fewest_pixels=8.0),
    "chinese": ScriptLimits(blur=0.072, fewest_pixels=10.0),
    "math": ScriptLimits(blur=0.085, fewest_pixels=10.0),
    # On top of the blur that a scan came with, and with no glyph known.
    "scan": ScriptLimits(blur=0.085, fewest_pixels=9.0),
}


@dataclass(frozen=True, slots=True)
class InkLimits:
    noise: float  # as a share of one dot's strength, where a dot has a meaning
    stroke_lost: float  # of the ink in a window about a third of a letter wide
    covered: float  # of full ink, added over such a window
    struck: float  # of a line two pixels thick through the word


WORDS = InkLimits(noise=0.19, stroke_lost=0.6, covered=0.27, struck=0.39)
IDEOGRAPHS = replace(WORDS, covered=0.22)  # little paper shows between their strokes
# Every digit and separator of a number also has to beat its rivals.
NUMBERS = InkLimits(noise=0.25, stroke_lost=0.66, covered=0.38, struck=0.44)
INDIC_NUMBERS = replace(WORDS, stroke_lost=0.5)  # several differ by one small tooth or hook


def closer(usual: InkLimits, script: str, is_lone_letter: bool) -> InkLimits:
    """The limits on pages that may hold small print, whose letters leave less paper to mark."""
    # What is left of a lone letter passes for all of it, faded.
    stroke_lost = min(usual.stroke_lost, 0.5) if is_lone_letter else usual.stroke_lost
    # Arabic has a level stroke of its own, which looks like a line when it lies a little off.
    struck = usual.struck if script == "arabic" else 0.8 * usual.struck
    return InkLimits(usual.noise, stroke_lost, 0.85 * usual.covered, struck)


FEWEST_GREY_LEVELS = 36  # between ink and paper
PLAIN_NOISE = 0.36  # where no dot has a meaning

FAINT_PRINT_KEPT = 0.5  # of the grey levels of print that came with fewer than twice the fewest
UNSHRUNK = 0.98  # the scale from which a page counts as having its own size
LEAST_NOISE = 0.02  # in dots: however clean the page, a rival must differ by more than this

DOT_SURROUND = 8  # the side of the square whose tone is discounted, in deviations of the dot
BLOT_SIDE = 0.3  # in ems
LEAST_STROKE = 0.15  # of a stroke's sharp ink: the least that is expected there under blur
LINE_LENGTHS = (0.5, 1.5)  # in ems: a line through a word is as long as the word, within these
EDGE_PARTS = 5  # a line in the top or the bottom one of so many parts does not strike a word
LINE_PAPER = 0.3  # the least share of a line that is taken to lie on paper
LINE_ON_ROW = 0.72  # the share of a line that shows over ink and paper together

# Where the checks look on a drawn word, in ems.
WINDOW_BESIDE, WINDOW_ABOVE = 0.5, 0.3
STROKE_REACH = 0.15  # to each side of a place on a stroke
DOT_REACH = 0.2  # above and below an Arabic word
POINT_HEIGHT = 0.25  # above the baseline, to the middle of a Latin mark that has a meaning
SPECK_BESIDE, SPECK_WITHIN, SPECK_HEIGHT = 0.3, 0.06, 0.2  # where one would be read as a point
ZERO_HEIGHT = 0.5  # or as an Arabic zero, which floats
ZERO_BESIDE = 0.2  # from the end of a number to the middle of one more zero
LONE_STROKE = 0.25  # the width or the height below which a word is one
JOINED_DOT = 0.125  # the width taken for a dot that touches its letter
PLAIN_GAUGE = 0.72  # of ideographs and formulas
SMALLEST_DOT = 4.0  # in square pixels

# What counts as what on the undamaged page. Darknesses are shares of the piece's full ink.
FAINTEST_INK = 0.16  # on a scan, as a share of black
FAINTEST_PRINT = 0.05  # that we drew, likewise
FAINTEST_NEIGHBOUR = 0.1
CLEAR_PAPER = 0.4  # the darkest place where a speck could show
# Against the median of the ink around the piece's strokes, by whether it is checked closely.
THINNEST_STROKE = {False: 0.5, True: 0.3}
MARK_INK = 0.45
MARK_CORE = 0.7  # of its peak
MARK_AREAS = (0.35, 4.2)  # in dots
LONGEST_MARK = 3.6  # in dots
FINE_MARK_INK = 0.2
FINE_MARK_CORE = 0.9
FINE_MARK_PIXELS = (1.0, 6.0)
FINEST_MARK = 0.7  # in pixels of full ink

# Shares of the light that a veil, such as a stain, may take and still be seen through.
FAINTEST_VEIL = 0.14
DARKEST_VEIL = 0.5
VEIL_AGAINST_INK = 0.62  # the most, as a share of the darkest of the print under it
VEIL_SUSPECTED = 0.75  # the load above which a veil is looked for
STRUCK_UNDER_VEIL = 1.35  # times the load: part of a blurred line can pass for the veil
NARROWEST_VEIL = (0.36, 0.5)  # its height and width in ems; anything thinner could be a stroke

# For the second looks at a word that fails.
LOOKED_AGAIN = 0.9  # the most load with which one passes: more looks must not mean more luck
SPREAD_DOUBT = 0.5  # in pixels
WIDEST_STREAK = 4  # in pixels
STREAK_HEIGHT = 0.8  # the least, as a share of the word's window, which no glyph comes near
FAINTEST_STREAK = 0.04  # as a share of black
SLIP_REACH = 12  # in ems: how far to each side other words are asked
SLIP_DOUBT = 0.3  # about the evidence of two upright strokes; a row with less is hardly moved
LEAST_SLIP = 0.25  # in pixels

SPREAD_AS_BLUR = 0.6  # ink that spreads a pixel closes counters as this much blur does

# Shares of a dot that may go from a mark, or appear where it would be read as one.
MARK_LOST = 0.55
MARK_GAINED = 0.5
# A speck just where a point or a zero would stand counts for more: so much if all of a point would
# show there, and at most so much where digits or a rule would hide a part.
GAP_WEIGHTS = (1.2, 1.7)

# The pixels may lean this far from the claimed value (0) toward a rival (1) ...
RIVAL_LEAN = 0.38
# ... and must lie this many deviations of the noise away from it.
RIVAL_MARGIN = 3.5
WORD_MARGIN = 3.0
SEPARATOR_MARGIN = 1.5  # between a point and a comma, which differ by less than a dot
# A lone Arabic-Indic digit has no neighbour to fix its blur and its ink, so a fit takes up more of
# a change, and a nine can pass for a smeared one.
LONE_DIGIT_LEAN = 0.26

RIVAL_SHIFT = 0.15  # in ems: how far along the line a rival in a code may stand from the middle
CLOSE_RIVAL = 0.4  # its squared distance from the claimed character, against the energy of that

# However little noise there is, a digit must differ from each other digit by this share of itself.
# Ink that spreads needs more: it turns a dotted zero into an 8.
LEAST_UNLIKE = 0.15
LEAST_UNLIKE_CLOGGED = 0.26
TWIN_LOAD = 2.0  # of a character that its font never tells from another, as a sans I from l
