{% set options = {
  "direction": none, "labels": {}, "fonts": {"latin": "", "arabic": "", "size": 28},
  "layout": {
    "width": 1240, "height": pick(1240, 1754), "margin": 60, "columns": none, "logo": pick("emblem", none),
    "paper": pick("#ffffff", "#ffffff", "#fffbe3"), "accent": pick("#161618", "#1d2f7c", "#14503e"),
    "letterhead": pick("split", "centered", "start"), "title": pick("plain", "band", "boxed", "underlined"),
    "details": pick("plain", "boxed", "dotted"), "table": pick("grid", "rows", "columns", "striped", "plain"),
    "tint": "#e6e8ee", "stripe": "#f3f4f6",
  },
} %}
{% include "orders/layout.xml" %}
