"""One document's whole job: the page search, the kept pages' readings, the transcript search."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from tashif.degrade_img.scenes import FAMILIES, Scene
from tashif.degrade_img.sheet import decode_luma
from tashif.documents.catalogue import Catalogue
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.schema import read_schema
from tashif.ocr.engines import EngineSpec, open_engine
from tashif.ocr.guided import read_field
from tashif.scoring.extracted import extraction_prompt
from tashif.search.asking import Asker
from tashif.search.drafts import Reading
from tashif.search.pages import ALL_RUNGS, most_promising, scenes_of, search_pages
from tashif.search.recipe import Recipe
from tashif.search.replay import require_answer_in_print
from tashif.search.replayer import Print, Replayer
from tashif.search.results import Ladder, PageVariant, TranscriptVariant
from tashif.search.rungs import rung_of
from tashif.search.settings import BUDGETS, SearchSettings
from tashif.search.sources import PageSource, UnusableDocumentError
from tashif.search.targets import (
    EngineTarget,
    ExtractingTarget,
    GuidedTarget,
    Misreading,
    Target,
    guided_error,
    probes,
)
from tashif.search.transcripts import transcript_ladder
from tashif.search.trap_search import search_traps
from tashif.search.trials import Legible, Trials
from tashif.search.variants import page_variant, transcribed, with_readers
from tashif.textops.flatten import flatten
from tashif.validate.legibility.judge import Verdict

# A scan's text has no known places, so the whole page is read, as one block.
SCAN_TARGET = EngineSpec("tesseract", {"psm": 6})
PAGES_FOR_ONE_CELL = 5
SCOUTED_PER_CALL = 3
TRAP_SHARE = 0.7
DENSE_WORDS = 200


def build_ladder(
    source: PageSource, settings: SearchSettings, first: Sequence[Recipe] = ()
) -> Ladder:
    """`first` are recipes to begin with: those that were hard on another page."""
    require_answer_in_print(source)
    # Calls to a target go mostly to the traps, which is where strong models fail.
    trap_reads = int(settings.pages_read * TRAP_SHARE) if settings.target and settings.traps else 0
    with ExitStack() as stack:
        trials = Trials(Replayer(source), _target(source, settings, stack))
        scenes = _scenes(trials, settings)
        plain = [recipe for recipe in first if not recipe.traps]
        is_dense = sum(len(f.words) for f in trials.clean.print.drawing.page.fields) > DENSE_WORDS
        reads = settings.pages_read
        if is_dense and settings.target is None and settings.target_calls is None:
            reads = BUDGETS[settings.effort].dense_pages_read
        own = replace(settings, target_calls=reads - trap_reads + 1)
        plain += _scouted(trials.replayer, own, scenes, stack)
        archive = search_pages(trials, own, scenes, first=plain)
        trapped = search_traps(trials, settings, scenes, trap_reads, first)
    if len(trials.failures) > trials.read:
        raise trials.failures[-1]
    elites = sorted(archive.elites(), key=lambda elite: elite.cell[::-1])
    # A full reading costs as much as three tries, or as ten on a dense page.
    by_rung = {e.cell.rung: e for e in sorted(elites, key=lambda elite: elite.fitness)}
    in_full = [trials.clean, *by_rung.values()]
    if is_dense:
        in_full = (archive.hardest or [trials.clean])[:1]
    finished = [
        _finished(e, n, e in in_full, trials.is_guided)
        for n, e in enumerate([trials.clean, *elites])
    ]
    transcripts: tuple[TranscriptVariant, ...] = ()
    if context := source.editable():
        readings = [reading for _, reading in finished if reading]
        generations = BUDGETS[settings.effort].transcript_generations
        transcripts = transcript_ladder(readings, context.catalogue, settings.seed, generations)
    counts = trials.counts()
    counts.cells = len({scene.family for scene in scenes}) * len(ALL_RUNGS)
    counts.target_calls = trials.read + 1 if settings.target else 0
    return Ladder(tuple(page for page, _ in finished), transcripts, counts, _pairs(trapped))


def degraded_variant(
    source: PageSource, settings: SearchSettings, family: str, rung: int
) -> PageVariant:
    """One page from a short search for one cell, or from the nearest rung that it reached."""
    require_answer_in_print(source)
    with ExitStack() as stack:
        trials = Trials(Replayer(source), _target(source, settings, stack))
        short = replace(settings, target_calls=PAGES_FOR_ONE_CELL + 1)
        archive = search_pages(trials, short, scenes_of(trials, [family]), [rung])
    if not archive.cells:
        raise UnusableDocumentError(f"no damage of the {family} family left it legible")
    nearest = min(archive.elites(), key=lambda elite: abs(elite.cell.rung - rung))
    return _finished(nearest, 0, True, trials.is_guided)[0]


def trapped_pair(
    source: PageSource, settings: SearchSettings
) -> tuple[tuple[PageVariant, PageVariant], ...]:
    """One trapped page and its twin, if any trap has a place. The seed chooses which leads."""
    trials = Trials(Replayer(source), lambda print, verdict: partial(Misreading, 0.0))
    return _pairs(search_traps(trials, settings, scenes_of(trials), most=1))


def _scenes(trials: Trials, settings: SearchSettings) -> list[Scene]:
    scenes = scenes_of(trials, settings.families or FAMILIES)
    if not scenes:
        families = " or ".join(settings.families)
        raise UnusableDocumentError(f"no damage of the {families} family can happen to it")
    return scenes


def _scouted(
    replayer: Replayer, settings: SearchSettings, scenes: Sequence[Scene], stack: ExitStack
) -> list[Recipe]:
    """Where a target's search starts. Finding the limits of legibility needs none of its calls."""
    if settings.target is None or settings.strategy == "random":
        return []
    reads = min(BUDGETS[settings.effort].pages_read, SCOUTED_PER_CALL * settings.pages_read)
    free = replace(settings, target=None, target_calls=reads + 1, task="ocr", replies=None)
    trials = Trials(replayer, _target(replayer.source, free, stack))
    return most_promising(search_pages(trials, free, scenes))


def _target(source: PageSource, settings: SearchSettings, stack: ExitStack) -> Target:
    context = source.editable()
    spec = settings.target or (None if source.label == "checked" else SCAN_TARGET)
    if spec is None:
        return GuidedTarget()
    schema = source.schema or ORDER_SCHEMA
    if settings.task == "extract" and spec.name == "openai":
        prompt = extraction_prompt([read_schema(schema)])
        spec = EngineSpec(spec.name, {"prompt": prompt, **spec.options})
    engine = stack.enter_context(open_engine(spec))
    asker = stack.enter_context(closing(Asker(engine, source.languages, settings.replies)))
    if settings.task == "extract":
        return ExtractingTarget(asker, schema, context.catalogue if context else Catalogue(()))
    return EngineTarget(asker)


def _pairs(pages: Sequence[Legible]) -> tuple[tuple[PageVariant, PageVariant], ...]:
    """Neither page is read in full: no transcript descends from them."""

    def pair(page: Legible) -> tuple[PageVariant, PageVariant]:
        twin = page.print.drawing.replayer.print(page.recipe.twin)
        trapped = replace(
            _stored(page.print, page.verdict)[0], error=round(page.error, 4), reading=page.reply
        )
        return trapped, _stored(twin)[0]

    return tuple(map(pair, pages))


def _stored(print: Print, known: Verdict | None = None) -> tuple[PageVariant, Verdict]:
    """Encodes a kept page in colour, and checks that very file once more."""
    variant = page_variant(print, 0.0)
    verdict = print.verdict(decode_luma(variant.image) if print.recipe.steps else None, known)
    if not verdict.legible:
        raise UnusableDocumentError(f"a kept page failed once stored: {verdict.worst}")
    damage = verdict.damage if print.recipe.pixels else 0.0
    return replace(variant, damage=damage, rung=rung_of(damage)), verdict


def _finished(
    elite: Legible, place: int, in_full: bool, is_guided: bool
) -> tuple[PageVariant, Reading | None]:
    """A kept page with all of it read, or else the fields that the search looked at."""
    print, drawing = elite.print, elite.print.drawing
    variant, verdict = _stored(print, elite.verdict)
    error = guided_error(print, verdict)().error if is_guided else elite.error
    variant = replace(variant, error=round(error, 4))
    if not drawing.original.lines:
        return replace(variant, reading=elite.reply, printed=drawing.page.truth), None
    probed = {field.id for field in probes(drawing.page)}
    fields = [field for field in drawing.page.fields if in_full or field.id in probed]
    readings = {field: read_field(verdict.page, field, variant.rung == 0) for field in fields}
    as_read = transcribed(drawing.original.lines, readings)
    as_printed = transcribed(drawing.original.lines, {field: field.text for field in readings})
    variant = replace(
        variant,
        fields=with_readers(variant.fields, drawing.page.fields, readings),
        reading=flatten(as_read),
        printed=flatten(as_printed),
    )
    source = drawing.replayer.source
    if variant.answer is None or source.schema is None or not in_full:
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
