"""One document's whole job: the page search, the kept pages' readings, the transcript search."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from tashif.degrade_img.sheet import decode_luma
from tashif.ocr.engines import EngineSpec, open_engine
from tashif.search.drafts import Reading
from tashif.search.pages import ALL_RUNGS, most_promising, scenes_of, search_pages
from tashif.search.recipe import Recipe
from tashif.search.replay import require_answer_in_print
from tashif.search.results import Ladder, PageVariant, TranscriptVariant
from tashif.search.settings import BUDGETS, SearchSettings
from tashif.search.sources import PageSource, UnusableDocumentError
from tashif.search.targets import EngineTarget, Target, guided_error
from tashif.search.transcripts import transcript_ladder
from tashif.search.trials import Legible, Trials
from tashif.search.variants import page_variant, read_in_full, transcribed, with_readers
from tashif.search.workbench import Workbench
from tashif.textops.flatten import flatten

# A scan's text has no known places, so the whole page is read, as one block.
SCAN_TARGET = EngineSpec("tesseract", {"psm": 6})
PAGES_FOR_ONE_CELL = 5
SCOUTED_PER_CALL = 3


def build_ladder(
    source: PageSource, settings: SearchSettings, first: Sequence[Recipe] = ()
) -> Ladder:
    """`first` are recipes to begin with, such as those of the document's page before."""
    require_answer_in_print(source)
    with ExitStack() as stack:
        trials = Trials(Workbench(source), _target(source, settings, stack))
        first = first or _scouted(trials.workbench, settings, stack)
        archive = search_pages(trials, settings, first=first)
    elites = sorted(archive.elites(), key=lambda elite: elite.cell[::-1])
    finished = [_finished(elite, place) for place, elite in enumerate([trials.clean, *elites])]
    transcripts: tuple[TranscriptVariant, ...] = ()
    if context := source.editable():
        readings = [reading for _, reading in finished if reading]
        generations = BUDGETS[settings.effort].transcript_generations
        transcripts = transcript_ladder(readings, context.catalogue, settings.seed, generations)
    counts = trials.counts()
    counts.cells = len({scene.family for scene in scenes_of(trials)}) * len(ALL_RUNGS)
    counts.target_calls = trials.read + 1 if settings.target else 0
    return Ladder(tuple(page for page, _ in finished), transcripts, counts)


def degraded_variant(
    source: PageSource, settings: SearchSettings, family: str, rung: int
) -> PageVariant:
    """One page from a short search for one cell, or from the nearest rung that it reached."""
    require_answer_in_print(source)
    with ExitStack() as stack:
        trials = Trials(Workbench(source), _target(source, settings, stack))
        scenes = [scene for scene in scenes_of(trials) if scene.family == family]
        short = replace(settings, target_calls=PAGES_FOR_ONE_CELL + 1)
        archive = search_pages(trials, short, scenes, [rung])
    if not archive.cells:
        raise UnusableDocumentError(f"no damage of the {family} family left it legible")
    return _finished(min(archive.elites(), key=lambda elite: abs(elite.cell.rung - rung)), 0)[0]


def _scouted(workbench: Workbench, settings: SearchSettings, stack: ExitStack) -> list[Recipe]:
    """Where a target's search starts. Finding the limits of legibility needs none of its calls."""
    if settings.target is None or settings.strategy == "random":
        return []
    reads = min(BUDGETS[settings.effort].pages_read, SCOUTED_PER_CALL * settings.pages_read)
    free = replace(settings, target=None, target_calls=reads + 1)
    return most_promising(
        search_pages(Trials(workbench, _target(workbench.source, free, stack)), free)
    )


def _target(source: PageSource, settings: SearchSettings, stack: ExitStack) -> Target:
    spec = settings.target or (SCAN_TARGET if source.editable() is None else None)
    if spec is None:
        return guided_error
    return EngineTarget(stack.enter_context(open_engine(spec)), source.languages)


def _finished(elite: Legible, place: int) -> tuple[PageVariant, Reading | None]:
    """Encodes a kept page in colour, checks that very file once more, and reads all of it."""
    print, drawing = elite.print, elite.print.drawing
    variant = replace(page_variant(print, elite.attempt.damage), error=round(elite.error, 4))
    verdict = print.verdict(decode_luma(variant.image) if print.recipe.steps else None)
    if not verdict.legible:
        raise UnusableDocumentError(f"a kept page failed once stored: {verdict.worst}")
    if not drawing.original.lines:
        return replace(variant, reading=elite.reply, printed=drawing.page.truth), None
    readings = read_in_full(drawing.page, verdict.page, careful=variant.rung == 0)
    as_read = transcribed(drawing.original.lines, readings)
    as_printed = transcribed(drawing.original.lines, {field: field.text for field in readings})
    variant = replace(
        variant,
        fields=with_readers(variant.fields, readings),
        reading=flatten(as_read),
        printed=flatten(as_printed),
    )
    source = drawing.workbench.source
    if variant.answer is None or source.schema is None:
        return variant, None
    is_bilingual = "ara" in source.languages
    return variant, Reading(
        source.id,
        as_read,
        variant.answer,
        source.schema,
        is_bilingual,
        print.recipe,
        place,
        as_printed,
    )
