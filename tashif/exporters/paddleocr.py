"""Labels for PaddleOCR's detector, and line images for its recogniser.

The recogniser learns characters from left to right, so Arabic is written in visual order.
"""

from collections.abc import Iterable, Iterator

from tashif.dataset.polygons import four_corners
from tashif.exporters.page import ExportJob, ExportPage, File, json_line
from tashif.exporters.strips import Phrase, strips, visual_text
from tashif.messages import counted

_IGNORED = "###"
_MAX_TEXT_LENGTH = 25  # its default, above which it drops a line without a word


def files(pages: Iterable[ExportPage], job: ExportJob) -> Iterator[File]:
    detection, short, long = [], [], []
    characters: set[str] = set()
    longest = 0
    for page in pages:
        yield f"images/{page.file_name}", page.image
        detection.append(f"images/{page.file_name}\t{json_line(list(_boxes(page)))}\n")
        for name, image, phrase in strips(page, "RGB", _is_short):
            yield f"lines/{name}.png", image
            row = f"lines/{name}.png\t{phrase.visual}\n"
            if _is_short(phrase):
                short.append(row)
            else:
                long.append(row)
            characters.update(phrase.visual)
            longest = max(longest, len(phrase.visual))
    yield "det_label.txt", "".join(detection).encode()
    yield "rec_label.txt", "".join(short).encode()
    yield "rec_dict.txt", "".join(f"{each}\n" for each in sorted(characters - {" "})).encode()
    if long:
        yield "rec_label_long.txt", "".join(long).encode()
        job.notes.append(
            f"rec_label_long.txt has {counted(len(long), 'line')} that could not be cut to "
            f"{_MAX_TEXT_LENGTH} characters. To train on it, set Global.max_text_length above "
            f"{longest} and widen the recogniser's images."
        )


def _is_short(phrase: Phrase) -> bool:
    return len(phrase.visual) <= _MAX_TEXT_LENGTH


def _boxes(page: ExportPage) -> Iterator[dict[str, object]]:
    for region in page.regions:
        text = visual_text(region, page.words_of(region)) if page.is_plain(region) else _IGNORED
        points = [[round(x), round(y)] for x, y in four_corners(region.polygon)]
        yield {"transcription": text, "points": points}
