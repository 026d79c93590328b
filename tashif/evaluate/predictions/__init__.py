"""A model's replies on disk: `ID.txt` files with a journal of how each came to be, or one list."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tashif.errors import InputError
from tashif.evaluate.predictions.folder import PredictionFolder, decode_reply
from tashif.evaluate.predictions.journal import JOURNAL, Prediction, read_journal, well_formed
from tashif.evaluate.predictions.listed import ListedPredictions
from tashif.evaluate.predictions.saver import PredictionSaver
from tashif.evaluate.results import Task
from tashif.progress import Progress

__all__ = [
    "Prediction",
    "PredictionSaver",
    "decode_reply",
    "open_predictions",
    "well_formed",
]


def open_predictions(
    given: str | Path | Mapping[str, object], ids: Sequence[str], task: Task, progress: Progress
) -> PredictionFolder | ListedPredictions:
    """`ids` are those of the whole set."""
    if isinstance(given, Mapping):
        return ListedPredictions(given, ids, task, progress)
    path = Path(given)
    if path.name == JOURNAL and path.is_file() and read_journal(path.parent)[0]:
        path = path.parent  # our own journal stands for its folder
    if path.is_dir():
        return PredictionFolder(path, ids, task, progress)
    if not path.exists():
        raise InputError(
            f"{path}: no such folder or file. Name a folder of ID.txt or ID.md files, or a JSON "
            "Lines file."
        )
    return ListedPredictions(path, ids, task, progress)
