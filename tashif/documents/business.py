"""Delivery notes, purchase orders and chat confirmations, each with the answer that it holds."""

from random import Random
from typing import NamedTuple

from tashif.documents.business_chat import chat_lines
from tashif.documents.business_form import form_lines
from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Answer, AnswerItem, Direction, Document
from tashif.documents.order import KINDS, Order, OrderLine, draw_order
from tashif.documents.seeds import derive_seed
from tashif.documents.wording import draw_wording, look_up
from tashif.errors import InputError

__all__ = ["KINDS", "Order", "OrderLine", "compose", "generate_document"]


class Wishes(NamedTuple):
    """What a user's template fixes. The seed chooses the rest."""

    columns: tuple[str, ...] = ()
    direction: Direction | None = None


NO_WISHES = Wishes()


def generate_document(
    id: str,
    seed: int,
    catalogue: Catalogue,
    kind: str | None = None,
    wishes: Wishes = NO_WISHES,
) -> Document:
    """A fictional document. It depends on `id` and `seed` together, and on nothing else."""
    rng = Random(derive_seed(seed, id, "order"))
    drawn_kind = rng.choice(KINDS)
    order = draw_order(kind or drawn_kind, catalogue, rng)
    return compose(order, id, seed, catalogue, wishes)


def compose(
    order: Order,
    id: str,
    seed: int,
    catalogue: Catalogue,
    wishes: Wishes = NO_WISHES,
) -> Document:
    """Words an order. The seed chooses language, digits, date format and columns, never a fact."""
    if order.kind not in KINDS:
        raise InputError(f"{order.kind!r} is not a kind of document. Use {', '.join(KINDS)}.")
    rng = Random(derive_seed(seed, id, "wording"))
    wording = draw_wording(order.currency, rng, wishes.direction)
    is_chat = order.kind == "chat"
    if is_chat:
        lines = chat_lines(order, wording, catalogue, rng)
    else:
        lines = form_lines(order, wording, catalogue, wishes.columns, rng)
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
