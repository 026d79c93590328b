"""An order confirmed in a chat, as a screenshot of the phone."""

from functools import partial

from tashif.kinds import orders

SCHEMA = orders.SCHEMA
generate = partial(orders.generate, "chat")
