"""`tashif eval`."""

import sys
from pathlib import Path
from typing import Any

import click

from tashif.cli.engine_options import engine_options
from tashif.cli.parameters import (
    PATH,
    STDOUT,
    details_option,
    encoding_option,
    json_option,
    report_option,
    worker_options,
)
from tashif.dataset.hashes import fingerprint
from tashif.errors import CheckFailedError
from tashif.ocr.engines import EngineSpec
from tashif.workers.system import cache_folder

# These change no reply, and are what a user changes before resuming a run that timed out.
_PACING = frozenset({"timeout", "retries", "concurrency"})


@click.command("eval")
@click.argument("set_path", metavar="SET", type=PATH)
@click.option(
    "--predictions",
    type=PATH,
    metavar="DIR|FILE",
    help="In place of an engine: a folder of ID.txt or ID.md files, or a JSON Lines file.",
)
@click.option("--category", multiple=True, metavar="NAME", help="Only this one. May be repeated.")
@click.option("--sample", multiple=True, metavar="ID", help="Only this one. May be repeated.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N samples.")
@click.option(
    "--task",
    type=click.Choice(["ocr", "extract"]),
    default="ocr",
    show_default=True,
    help="Transcribe the page, or return its answer as JSON.",
)
@click.option(
    "--inputs",
    type=click.Choice(["images", "transcripts"]),
    help="What --task extract is given.  [default: images, if the set has any]",
)
@click.option(
    "--field-map",
    type=PATH,
    metavar="FILE",
    help='Score JSON that has its own keys: {"Items/*/Qty": "items/*/quantity"}.',
)
@click.option(
    "--whole-documents", is_flag=True, help="Give --task extract all of a document's pages at once."
)
@click.option(
    "--normalize",
    type=click.Choice(["strict", "standard", "lenient"]),
    default="standard",
    show_default=True,
    help="What is ignored on both sides.",
)
@click.option("--case-blind", is_flag=True, help="The truth has no case.")
@click.option(
    "--preprocess",
    multiple=True,
    metavar="STEPS",
    help="Any of deskew,denoise,binarise, before the engine.",
)
@click.option(
    "--min-accuracy",
    type=float,
    metavar="SHARE",
    help="Name the highest rung that holds this whole-document accuracy, such as 0.95.",
)
@json_option("the full result")
@report_option("an HTML report")
@details_option
@click.option(
    "--save-predictions",
    type=PATH,
    metavar="DIR",
    help="Keep the replies here.  [default: in your cache folder]",
)
@click.option("--resume", is_flag=True, help="Reuse saved replies of the same images and settings.")
@engine_options(help="The model to score:")
@worker_options
@encoding_option
def command(
    set_path: Path,
    engine: EngineSpec | None,
    category: tuple[str, ...],
    sample: tuple[str, ...],
    limit: int | None,
    preprocess: tuple[str, ...],
    json_file: Path | None,
    save_predictions: Path | None,
    details: bool,
    **options: Any,
) -> None:
    """Score an OCR or extraction model on a set.

    SET is a folder with images/ and ground_truth/, with or without a manifest.
    """
    from tashif.evaluate.parts import Choice
    from tashif.evaluate.run import evaluate, require_some_reply, shortfall
    from tashif.evaluate.summary import result_summary
    from tashif.progress import ProgressBar

    steps = [step for listed in preprocess for step in listed.split(",")]
    if engine is not None and save_predictions is None:
        asked = {key: value for key, value in engine.options.items() if key not in _PACING}
        run = [set_path.resolve(), engine.name, asked, steps, options["task"], options["inputs"]]
        save_predictions = _replies_folder(*run, *["whole documents"] * options["whole_documents"])
    to_stdout = json_file == STDOUT
    try:
        result = evaluate(
            set_path,
            engine,
            choice=Choice(category or None, sample or None, limit),
            preprocess=steps,
            json_file=None if to_stdout else json_file,
            save_predictions=save_predictions,
            progress=ProgressBar(),
            **options,
        )
    except KeyboardInterrupt:
        if engine is not None:
            print("\nThe replies so far are saved. Add --resume to go on.", file=sys.stderr)
        raise
    click.echo(result.to_json().rstrip() if to_stdout else result_summary(result, details))
    if options["report_file"] and not to_stdout:
        click.echo(f"Open {options['report_file']}")
    require_some_reply(result)
    if reason := shortfall(result):
        raise CheckFailedError(reason)


def _replies_folder(*run: object) -> Path:
    """One folder for each set and engine, so that any run can be resumed."""
    return cache_folder() / "predictions" / fingerprint([run])
