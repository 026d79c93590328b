"""CPU time to draw a business page: for the first time, and again after one writing edit."""

import statistics
import time
from random import Random

from tashif.documents.business import generate_document
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.model import Document
from tashif.render.draw import render
from tashif.textops.operators import BUILT_IN, apply_edits, propose

DOCUMENTS = 200


def milliseconds(document: Document) -> float:
    start = time.process_time()
    render(document)
    return 1000 * (time.process_time() - start)


catalogue = builtin_catalogue()
new, edited = [], []
for seed in range(DOCUMENTS):
    document, rng = generate_document("page", seed, catalogue), Random(seed)
    new.append(milliseconds(document))
    if edit := propose(rng.choice(BUILT_IN), document, catalogue, rng, drawn=True):
        edited.append(milliseconds(apply_edits(document, [edit], catalogue, drawn=True)))
for name, times in (("new document", new), ("after an edit", edited)):
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"{name}: median {statistics.median(times):.1f} ms, 95th percentile {slow:.1f} ms")
print(f"new against edited: {statistics.median(new) / statistics.median(edited):.1f} times as long")
