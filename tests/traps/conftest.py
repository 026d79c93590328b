import json
from functools import cache
from random import Random
from types import SimpleNamespace

import pytest

from tashif.building.bundles import first_page_bundle
from tashif.building.plan import Job
from tashif.dataset.schema import CATALOGUE, Source
from tashif.dataset.stored_sources import shared_files
from tashif.documents.catalogue import builtin_catalogue
from tashif.kinds import generate
from tashif.render.layout_steps import LayoutStep
from tashif.search.recipe import Recipe
from tashif.search.replayer import Replayer
from tashif.search.sources import DrawnSource
from tashif.search.variants import page_variant
from tashif.traps.stacks import stacked


class Paper:
    """The first page of a generated document, on which traps are set with no search."""

    def __init__(self, kind, seed, language=None):
        catalogue = builtin_catalogue()
        documents = (generate(kind, f"{kind}{n}", n, catalogue) for n in range(seed, seed + 200))
        document = next(each for each in documents if language in (None, each.languages[0]))
        self.source = DrawnSource(document, (), catalogue).pages()[0]
        self.replayer = Replayer(self.source)
        self.plain = self.variant(Recipe())
        self.site = self.source.trap_site(self.replayer.drawing(Recipe()).page)

    def recipe(self, names, seed=0):
        traps = stacked(self.site, names, len(names), Random(seed))
        is_indic = any(trap.name == "indic_digits" for trap in traps)
        return Recipe(traps=traps, layout=(LayoutStep("digits", "western"),) * is_indic)

    def variant(self, recipe):
        return page_variant(self.replayer.print(recipe), 0.0)

    def pairs(self, stacks):
        recipes = (recipe for recipe in map(self.recipe, stacks) if recipe.traps)
        return [(self.variant(recipe), self.variant(recipe.twin)) for recipe in recipes]


@pytest.fixture(scope="session")
def paper():
    return cache(Paper)


@pytest.fixture(scope="session")
def trapped_set(tmp_path_factory):
    """A set of papers, each with its clean page and a pair for each stack of traps."""

    def write(stacks_by_paper):
        root, samples, annotations, files = tmp_path_factory.mktemp("trapped"), [], {}, {}
        for each, stacks in stacks_by_paper.items():
            job = Job(each.source, each.source.document.category, Source(name="test"))
            bundle = first_page_bundle(job, [each.source], each.plain, each.pairs(stacks))
            for name, content in shared_files(builtin_catalogue()).items():
                bundle.add_file(name, content)
            files |= bundle.others
            for name, content in bundle.files.items():
                (root / name).parent.mkdir(exist_ok=True)
                (root / name).write_bytes(content)
            samples += bundle.samples
            annotations |= {s.id: json.loads(bundle.files[s.annotation]) for s in bundle.samples}
        listed = [sample.model_dump(mode="json", exclude_none=True) for sample in samples]
        manifest = {"generator": {"name": "tashif", "command": "build"}, "samples": listed}
        manifest |= {"files": files, "catalogue": CATALOGUE}
        (root / "manifest.json").write_text(json.dumps(manifest))
        return SimpleNamespace(root=root, samples=samples, annotations=annotations)

    return write
