{% from "parts/text.xml" import sheet, tint, accent, heavy, is_latin with context %}
{% set arrangement, banner = pick("lined", "boxed", "grid"), pick("band", "band", "rule") %}
{% set by_hand = is_latin and chance(0.6) %}{# No handwriting font has Chinese characters. #}
{% set ink = pick("#122a8c", "#182268", "#1a1a22") %}
{% set sizes = ((23,) if is_latin else (21,)) if arrangement == "boxed" else (25, 26) if is_latin else (23, 24) %}
{% set strong %}bold="true" colour="{{ accent }}" chinese="{{ heavy }}"{% endset %}

{% macro answer(entry, border) %}
  {% if entry.options %}
    <row gap="1.4" pad="0.2 0.4">
      {% for option in entry.options %}<p width="fit" by="machine">{{ option.tick }} {{ option.option }}</p>{% endfor %}
    </row>
  {% else %}
    <p size="1.06" hand="{{ by_hand }}" colour="{{ ink }}" height="1.7" valign="middle" pad="0 0.5" border="{{ border }}" stroke="#78787c">{{ entry.value }}</p>
  {% endif %}
{% endmacro %}

{% macro question(entry, label_width) %}
  {% if arrangement == "boxed" %}
    <line role="entry"><stack gap="0.1"><p size="0.88">{{ entry.label }}</p>{{ answer(entry, "all") }}</stack></line>
  {% elif arrangement == "grid" %}
    <line role="entry" border="all" valign="middle">
      <p size="0.92" width="{{ label_width }}" height="2.3" valign="middle" pad="0 0.4" fill="{{ tint }}" border="all">{{ entry.label }}</p>
      <stack>{{ answer(entry, "") }}</stack>
    </line>
  {% else %}
    <line role="entry" gap="0.4" valign="bottom"><p size="0.92" width="fit">{{ entry.label }}</p><stack>{{ answer(entry, "bottom") }}</stack></line>
  {% endif %}
{% endmacro %}

{# Short answers stand side by side. Long ones and boxes to tick have a row each. #}
{% macro questions(entries, label_width=12) %}
  {% set rows = namespace(all=[], is_open=false) %}
  {% for entry in entries %}
    {% set is_short = not entry.options and entry.value.raw | length < (34 if is_latin else 17) %}
    {% set joins = is_short and rows.is_open %}
    {% set rows.all = rows.all[:-1] + [rows.all[-1] + [entry]] if joins else rows.all + [[entry]] %}
    {% set rows.is_open = is_short and not joins %}
  {% endfor %}
  <stack gap="{{ {'grid': 0, 'boxed': 0.15, 'lined': 0.5}[arrangement] }}" weight="{{ 1 if arrangement == 'grid' else 2 }}">
    {% for row in rows.all %}
      <row gap="{{ 0 if arrangement == 'grid' else 1.2 }}">{% for entry in row %}{{ question(entry, label_width if is_latin else 9) }}{% endfor %}</row>
    {% endfor %}
  </stack>
{% endmacro %}

{% macro section(heading) %}
  <p role="heading" {{ strong }} above="0.2" {% if banner == "band" %}fill="{{ tint }}" pad="0.15 0.4"{% else %}border="bottom" weight="3" pad="0.1 0"{% endif %}>{{ heading }}</p>
{% endmacro %}

<document {{ sheet(sizes, -0.2 if is_latin else -0.3) }} medium="form" margin="{{ pick(70, 84) }}" gap="{{ 0.3 if arrangement == 'boxed' else 0.55 }}" pen="{{ ink }}">
  <header>
    <row gap="1" valign="middle">
      <picture art="emblem" content="{{ issuer }}" width="4.4" height="4.4"/>
      <stack><p role="letterhead" size="1.4" {{ strong }}>{{ issuer }}</p><p role="letterhead" size="0.9">{{ address }} {{ phone }}</p></stack>
      <stack width="13" align="center" gap="0.2"><picture art="barcode" content="{{ filing_code }}" height="2"/><p role="running" size="0.9">{{ code }}</p></stack>
    </row>
  </header>
  {% set align = pick("start", "center") %}
  <stack align="{{ align }}"><p role="title" size="1.6" {{ strong }}>{{ title }}</p><p role="note" size="0.9">{{ instruction }}</p></stack>
  {% set marks = pick("1234", "ABCD") if is_latin else "一二三四" %}
  {% for own in sections %}
    {% set heading %}{{ "(%s)" % marks[loop.index0] }} {{ own.heading }}{% endset %}
    {{ section(heading) }}{{ questions(own.entries) }}
  {% endfor %}
  {{ section(notes_heading) }}
  <stack size="0.85">
    {% for note in notes %}<line role="terms" gap="0.3"><p width="1.6">({{ loop.index }})</p><p>{{ note }}</p></line>{% endfor %}
  </stack>
  <p role="declaration" bold="true" chinese="{{ heavy }}">{{ declaration.tick }} {{ declaration.text }}</p>
  <row gap="1.5" valign="bottom">
    <stack width="72%">{{ questions(signed, 6.5) }}</stack>
    <stack art="{{ 'signature' if is_latin else '' }}" height="3" border="{{ 'bottom' if is_latin else '' }}"/>
  </row>
  <row border="all" dashes="{{ pick(0, 0.4) }}" pad="0.4 0.6" gap="1" above="0.4">
    <stack width="76%" gap="0.3"><p role="heading" {{ strong }}>{{ office.heading }}</p>{{ questions(office.entries, 7.5) }}</stack>
    <stack valign="middle">
      <stamp shape="box" colour="{{ pick('#283caa', '#55309a', '#a8242e') if is_latin else '#a8242e' }}" bold="true" chinese="{{ heavy }}" place="center">
        <p role="stamp">{{ stamp[0] }}</p><p role="stamp">{{ stamp[1] }}</p>
      </stamp>
    </stack>
  </row>
</document>
