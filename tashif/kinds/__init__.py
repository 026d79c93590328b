"""The kinds of document. Each is a schema, a generator of facts and a template. Private.

A folder here with a `template.xml` is a kind, and nothing else has to name it. Its module has a
function `generate`, or several in `GENERATORS`, by name. If it has answers, it has a `schema.json`
or a `SCHEMA`.
"""

import importlib
import inspect
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from tashif.documents.catalogue import Catalogue, builtin_catalogue
from tashif.documents.corpus import Corpus
from tashif.documents.model import Document
from tashif.documents.order import Order
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.records.detailed import DetailedOrder
from tashif.documents.schema import Json
from tashif.documents.seeds import derive_seed
from tashif.errors import InputError
from tashif.kinds.orders import order_facts
from tashif.kinds.records import (
    among_generated,
    detailed_facts,
    detailed_schema,
    paper_template,
    printed_schema,
)
from tashif.registry import Registry
from tashif.render.assets import Asset
from tashif.templates.compose import Content, Template, compose
from tashif.templates.design import NO_DESIGN, Design

Generator = Callable[..., Mapping[str, Any]]  # of a Random and a Catalogue, and perhaps a `corpus`

_ORDERS = ("delivery_note", "purchase_order", "chat")
_WITH_AN_ORDERS_KEYS = (*_ORDERS, "tax_invoice", "till_receipt", "goods_received")
# Categories of several kinds, each named as often as it is drawn.
MIXED = {
    "arabic_english_mixed": ("delivery_note", "purchase_order"),
    "chat_orders": ("chat",),
    "invoices_receipts": ("invoice", "receipt"),
    # The search checks every word of every variant, so none of these is long.
    "low_quality_scans": ("notice", "notice", "tables", "forms", "invoice", "receipt"),
}


@dataclass(frozen=True, slots=True)
class DocumentKind:
    name: str
    generate: Generator
    template: Template
    schema: Json | None = None
    assets: tuple[Asset, ...] = ()  # the fonts and pictures that its template names

    @property
    def takes_corpus(self) -> bool:
        return "corpus" in inspect.signature(self.generate).parameters


def _built_in() -> Iterator[tuple[str, DocumentKind]]:
    for path in sorted(Path(__file__).parent.glob("*/template.xml")):
        folder = path.parent
        module = importlib.import_module(f"{__name__}.{folder.name}")
        schema = getattr(module, "SCHEMA", None)
        if (folder / "schema.json").exists():
            schema = json.loads((folder / "schema.json").read_bytes())
        template = Template(f"{folder.name}/{path.name}", path.read_text("utf-8"))
        generators = getattr(module, "GENERATORS", None) or {folder.name: module.generate}
        for name, generator in generators.items():
            yield name, DocumentKind(name, generator, template, schema)


KINDS: Registry[DocumentKind] = Registry("kind", _built_in)


def default_kinds(design: Design = NO_DESIGN) -> tuple[str, ...]:
    """What is drawn when no category is named."""
    if design.template is None:
        return _WITH_AN_ORDERS_KEYS
    return _ORDERS if any(map(design.template_for, _ORDERS)) else tuple(design.suits or ())


def check_names(
    names: Sequence[str], design: Design = NO_DESIGN, corpus: Corpus | None = None
) -> None:
    """Raises for an unknown category, and for a template or a corpus that one has no use for."""
    for name in names:
        if name not in MIXED and name not in KINDS:
            choices = ", ".join(sorted({*MIXED, *KINDS}))
            raise InputError(f"There is no category {name!r}. Choose {choices}.")
    kinds = [KINDS[kind] for name in names for kind in MIXED.get(name, (name,))]
    if design.template and not any(design.template_for(kind.name) for kind in kinds):
        suited = " and ".join(design.suits or ())
        raise InputError(f"--template lays out only {suited}, and no category here has these.")
    if corpus and not any(kind.takes_corpus for kind in kinds):
        raise InputError("--corpus has no effect on these categories, which hold no running text.")


def schema_with_keys(answer: Mapping[str, Any]) -> Json | None:
    """The schema of the kind whose answers have just these keys, unless it is the order's."""
    schemas = (KINDS[name].schema for name in KINDS)
    others = (schema for schema in schemas if schema and schema != ORDER_SCHEMA)
    return next((each for each in others if set(each.get("properties", ())) == set(answer)), None)


def with_assets(design: Design, names: Sequence[str]) -> Design:
    """The design, holding also the files of these categories' own templates."""
    kinds = (KINDS[kind] for name in names for kind in MIXED.get(name, (name,)))
    assets = {asset.name: asset for asset in design.assets}
    for asset in (asset for kind in kinds for asset in kind.assets):
        if assets.setdefault(asset.name, asset) != asset:
            raise InputError(f"Two templates each have a file called {asset.name}. Rename one.")
    return replace(design, assets=tuple(assets.values()))


def generate(
    name: str,
    id: str,
    seed: int,
    catalogue: Catalogue,
    design: Design = NO_DESIGN,
    corpus: Corpus | None = None,
) -> Document:
    """A fictional document of a category or a kind. It depends on `id` and `seed` together."""
    check_names([name])
    rng = Random(derive_seed(seed, id, name))
    kind = KINDS[rng.choice(MIXED[name]) if name in MIXED else name]
    facts = kind.generate(rng, catalogue, **({"corpus": corpus} if kind.takes_corpus else {}))
    if not isinstance(facts, Mapping):
        raise InputError(f"The generator of {kind.name} must return a dict, not {facts!r:.60}.")
    return _composed(
        kind, Content(id, _category(name), seed, facts, kind.schema, catalogue), design
    )


def order_document(
    order: Order | DetailedOrder,
    id: str,
    seed: int,
    catalogue: Catalogue,
    design: Design = NO_DESIGN,
) -> Document:
    """A user's order. The seed chooses its language, digits and layout, and never a fact."""
    kind, category = KINDS[order.kind], _category(order.kind)
    if isinstance(order, Order):
        facts = order_facts(order, catalogue)
        return _composed(kind, Content(id, category, seed, facts, kind.schema, catalogue), design)
    facts, schema = detailed_facts(order, catalogue), detailed_schema(order, kind.schema or {})
    draft = Content(id, category, seed, facts, schema, catalogue)
    if (template := design.template_for(kind.name)) is None:
        return compose(draft, paper_template(order, catalogue), design.fonts)
    facts = among_generated(facts, kind.generate(Random(0), builtin_catalogue()))
    document = compose(replace(draft, facts=facts), template, design.fonts)
    return replace(document, schema=printed_schema(document, kind.schema or {}))


def _category(name: str) -> str:
    """The kinds of an order are counted under the categories that they have in a release."""
    groups = ("arabic_english_mixed", "chat_orders", "invoices_receipts")
    return next((group for group in groups if name in MIXED[group]), name)


def _composed(kind: DocumentKind, draft: Content, design: Design) -> Document:
    return compose(draft, design.template_for(kind.name) or kind.template, design.fonts)
