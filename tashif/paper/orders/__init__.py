"""The paper's documents: short delivery notes, purchase orders and chats, as text alone."""

from random import Random

from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.order import draw_order
from tashif.documents.order_schema import with_order_meanings
from tashif.documents.seeds import derive_seed
from tashif.paper.orders.chat import chat_lines
from tashif.paper.orders.form import form_lines
from tashif.paper.orders.wording import draw_wording
from tashif.search.drafts import Reading

KINDS = ("delivery_note", "purchase_order", "chat")


def short_order(id: str, seed: int, kind: str) -> Reading:
    """It depends on `id` and `seed` together. A change here moves the experiment's figures."""
    catalogue = builtin_catalogue()
    facts, rng = (Random(derive_seed(seed, id, part)) for part in ("order", "wording"))
    facts.choice(KINDS)  # the recorded figures are of the draws after this one
    order = draw_order(kind, catalogue, facts)
    write = chat_lines if kind == "chat" else form_lines
    lines = write(order, draw_wording(order.currency, rng), catalogue, rng)
    answer = order.answer(catalogue)
    return Reading(id, with_order_meanings(lines, answer), answer, is_bilingual=True)


def category_of(kind: str) -> str:
    return "chat_orders" if kind == "chat" else "arabic_english_mixed"
