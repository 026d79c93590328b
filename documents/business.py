"""Delivery notes, purchase orders and chat confirmations, each with the answer that it holds."""

from collections.abc import Collection
from random import Random

from tashif.documents.business_chat import chat_lines
from tashif.documents.business_form import form_lines
from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Answer, AnswerItem, Direction, Document
from tashif.documents.order import KINDS, Order, OrderLine, draw_order
from tashif.documents.seeds import derive_seed
from tashif.documents.wording import draw_wording, look_up
from tashif.errors import InputError

__all__ = ["KINDS", "Order", "OrderLine", "compose", "generate_document"]


def generate_document(
    id: str,
    seed: int,
    catalogue: Catalogue,
    kind: str | None = None,
    *,
    columns: Collection[str] = (),
    direction: Direction | None = None,
) -> Document:
    """A fictional document. It depends on `id` and `seed` together, and on nothing else."""
    rng = Random(derive_seed(seed, id, "order"))
    drawn_kind = rng.choice(KINDS)
    order = draw_order(kind or drawn_kind, catalogue, rng)
    return compose(order, id, seed, catalogue, columns=columns, direction=direction)


def compose(
    order: Order,
    id: str,
    seed: int,
    catalogue: Catalogue,
    *,
    columns: Collection[str] = (),
    direction: Direction | None = None,
) -> Document:
    """Words an order. The seed chooses language, digits, date format and columns, never a fact.

    A user's template may fix the `direction`, and the `columns` of a form's table.
    """
    if order.kind not in KINDS:
        raise InputError(f"{order.kind!r} is not a kind of document. Use {', '.join(KINDS)}.")
    rng = Random(derive_seed(seed, id, "wording"))
    wording = draw_wording(order.currency, rng, direction)
    is_chat = order.kind == "chat"
    if is_chat:
        lines = chat_lines(order, wording, catalogue, rng)
    else:
        lines = form_lines(order, wording, catalogue, columns, rng)
    items = tuple(
        AnswerItem(look_up(entry, catalogue)[0].name, entry.quantity, entry.unit, entry.price)
        for entry in order.lines
    )
    return Document(
        id=id,
        category="chat_orders" if is_chat else "arabic_english_mixed",
        kind=order.kind,
        seed=derive_seed(seed, id, "look"),
        lines=tuple(lines),
        answer=Answer(order.date.isoformat(), items),
        direction="rtl" if wording.arabic else "ltr",
        languages=("ara", "eng") if wording.arabic else ("eng", "ara"),
    )
