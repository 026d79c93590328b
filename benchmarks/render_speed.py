"""CPU time to draw a document's first page: for the first time, and after one writing edit."""

import argparse
import statistics
import time
from random import Random

from tashif.documents.gulf.goods import trade_catalogue
from tashif.kinds import generate
from tashif.search.recipe import Recipe
from tashif.search.sources import DrawnSource
from tashif.search.writing import with_another_edit

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--category", default="arabic_english_mixed")
parser.add_argument("--documents", type=int, default=200)
options = parser.parse_args()

catalogue = trade_catalogue()
new, edited = [], []
for seed in range(options.documents):
    document = generate(options.category, "page", seed, catalogue)
    start = time.process_time()
    page = DrawnSource(document, (), catalogue).pages()[0]
    page.draw(Recipe())
    new.append(1000 * (time.process_time() - start))
    if edits := with_another_edit(page, (), Random(seed)):
        start = time.process_time()
        page.draw(Recipe(edits))
        edited.append(1000 * (time.process_time() - start))
for name, times in (("new document", new), ("after an edit", edited)):
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"{name}: median {statistics.median(times):.1f} ms, 95th percentile {slow:.1f} ms")
print(f"new against edited: {statistics.median(new) / statistics.median(edited):.1f} times as long")
