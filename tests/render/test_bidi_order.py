"""Our levels against a second implementation: the one in Rust that python-bidi ships."""

from bidi import get_display
from hypothesis import given, settings
from hypothesis import strategies as st

from tashif.render.bidi import embedding_levels, visual_order

# Two characters of most classes that drawn text can have, so that a wrong order shows.
LETTERS = "abאבسص12١٢+-$%,: !?()[]"


@settings(max_examples=400)
@given(st.text(LETTERS, min_size=1, max_size=12), st.sampled_from(["ltr", "rtl"]))
def test_any_mix_of_directions_is_ordered_as_the_other_implementation_orders_it(text, base):
    text = text.strip()
    shown = "".join(text[place] for place in visual_order(embedding_levels(text, base)))
    expected = get_display(text, base_dir=base[0].upper()) if text else ""
    unturned = str.maketrans(")]", "([")  # whether it mirrors brackets depends on its version
    assert shown.translate(unturned) == expected.translate(unturned)
