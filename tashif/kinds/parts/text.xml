{# Running text, heads and lists. A line has a `role` and `texts`. #}
{% set is_latin, is_chinese = languages == "en", languages.raw.startswith("zh") %}
{% set accent = pick("#161618", "#161618", "#183468", "#701c22", "#14503e", "#3a3a42") %}
{% set tint = {"#183468": "#e6e9ef", "#701c22": "#f0e6e7", "#14503e": "#e5ecea"}.get(accent, "#e8e8e9") %}
{% set head, is_ruled = pick("start", "center"), chance(0.65) %}
{% set justified = "justify" if is_chinese or chance(0.55) else "start" %}
{% set indent = (2 if is_chinese else 1.3) if chance(0.8 if is_chinese else 0.35) else 0 %}
{# Chinese sets its headings in a sans face, whatever the text is in. #}
{% set heavy = font("chi_tra" if "Hant" in languages.raw else "chi_sim", "sans") if is_chinese else "" %}
{% set settings = {
  "letterhead": {"size": 1.5, "strong": true, "align": head},
  "contact": {"size": 0.9, "align": head, "above": 0.1, "grouped": true, "ruled": true},
  "dateline": {"align": "end", "above": 1, "grouped": true},
  "recipient": {"grouped": true},
  "salutation": {"above": 1.2},
  "closing": {"above": 1.2, "grouped": true},
  "issuer": {"align": "end", "above": 1.2, "grouped": true},
  "masthead": {"size": 2.7, "strong": true, "align": "center"},
  "label": {"size": 2, "strong": true, "align": "center", "ruled": true},
  "running": {"size": 0.9, "above": 0.3, "ruled": true},
  "title": {"size": 1.6, "strong": true, "align": head, "above": 1},
  "caption": {"size": 1.1, "strong": true, "align": head},
  "byline": {"size": 0.92, "align": head, "above": 0.3, "grouped": true, "italic": is_latin},
  "lead": {"size": 1.12, "above": 1},
  "heading": {"size": 1.18, "strong": true, "above": 1.1},
  "paragraph": {"align": justified, "above": 0.15 if indent else 0.55, "indent": indent},
  "bullet": {"above": 0.35},
  "note": {"size": 0.9, "grouped": true},
  "footer": {"size": 0.9, "align": "center"},
} %}

{% macro sheet(sizes, leading=0) -%}
  languages="{{ languages }}" direction="{{ 'rtl' if languages == 'ar' else 'ltr' }}" paged="false" stroke="{{ accent }}"
  em="{{ pick(*sizes) + (0 if is_latin else 2) }}" leading="{{ pick(1.35, 1.45, 1.55) + leading + (0 if is_latin else 0.2) }}"
{%- endmacro %}

{% macro flow(lines) %}
  {% for line in lines %}
    {% set role, texts = line.role.raw, line.texts %}
    {% set own = settings.get(role, {}) %}
    {% set follows = loop.previtem is defined and loop.previtem.role == role %}
    {% set has_rule = own.get("ruled") and is_ruled and (loop.last or loop.nextitem.role != role) %}
    {% set attributes %}
      role="{{ role }}" size="{{ own.get('size', 1) }}" italic="{{ own.get('italic', false) }}"
      above="{{ 0 if follows and own.get('grouped') else own.get('above', 0.7) }}" leading="{{ 1.35 if own.get('size', 1) > 1.1 else '' }}"
      border="{{ 'bottom' if has_rule else '' }}" pad="{{ '0.3 0' if has_rule else '' }}"
      {% if own.get("strong") %}bold="true" colour="{{ accent }}" chinese="{{ heavy }}"{% endif %}
    {% endset %}
    {% if texts | length == 1 %}
      <p {{ attributes }} align="{{ own.get('align', 'start') }}" indent="{{ own.get('indent', 0) }}">
        {{ texts[0].named("title" if role in ("masthead", "title", "caption") else "heading" if role in ("heading", "label") else "text") }}</p>
    {% elif role == "running" %}
      <line {{ attributes }} gap="1"><p>{{ texts[0].named("name") }}</p><p align="end">{{ texts[1].named("text") }}</p></line>
    {% else %}
      <line {{ attributes }} gap="0.6"><p width="fit">{{ texts[0].named("marker") }}</p><p>{{ texts[1].named("text") }}</p></line>
    {% endif %}
  {% endfor %}
{% endmacro %}
