{% from "parts/text.xml" import sheet, tint, accent, heavy, is_latin with context %}
{% set arrangement, banner = pick("lined", "boxed", "grid"), pick("band", "rule", "plain") %}
{% set by_hand = is_latin and chance(0.6) %}{# No handwriting font has Chinese characters. #}
{% set ink, clerks_ink = pick(("#122a8c", "#1a1a22"), ("#182268", "#8c1620"), ("#1a1a22", "#122a8c")) %}
{% set typed = font("latin", pick("mono", "serif")) if is_latin and not by_hand else "" %}
{% set small_print, is_above = pick("(%s)", "%s.", "") if arrangement != "boxed" else "", chance(0.6) %}
{% set em = (22 if arrangement == "boxed" else 26 if not small_print else 24 if arrangement == "grid" else 25) + (0 if is_latin else -1 if arrangement == "boxed" else -2) %}
{% set strong %}bold="true" colour="{{ accent }}" chinese="{{ heavy }}"{% endset %}

{% macro answer(entry, border, ink) %}
  {% if entry.options %}
    <row gap="1.4" pad="0.2 0.4">
      {% for option in entry.options %}<p width="fit" by="machine">{{ option.tick }} {{ option.option }}</p>{% endfor %}
    </row>
  {% else %}
    <p size="1.06" hand="{{ by_hand }}" latin="{{ typed }}" colour="{{ ink if by_hand else '#1a1a22' }}" pen="{{ ink }}" height="1.7" valign="middle"
      pad="0 {{ between(0.4, 1.5) if by_hand else 0.5 }}" border="{{ border }}" stroke="#78787c">{{ entry.value }}</p>
  {% endif %}
{% endmacro %}

{% macro question(entry, label_width, ink) %}
  {% if arrangement == "boxed" %}
    <line role="entry"><stack gap="0.1"><p size="0.88">{{ entry.label }}</p>{{ answer(entry, "all", ink) }}</stack></line>
  {% elif arrangement == "grid" %}
    <line role="entry" border="all" valign="middle">
      <p size="0.92" width="{{ label_width }}" height="2.3" valign="middle" pad="0 0.4" fill="{{ tint }}" border="all">{{ entry.label }}</p>
      <stack>{{ answer(entry, "", ink) }}</stack>
    </line>
  {% else %}
    <line role="entry" gap="0.4" valign="bottom"><p size="0.92" width="fit">{{ entry.label }}</p><stack>{{ answer(entry, "bottom", ink) }}</stack></line>
  {% endif %}
{% endmacro %}

{# Short answers stand side by side. Long ones and boxes to tick have a row each. #}
{% macro questions(entries, label_width=12, pen=ink) %}
  {% set rows = namespace(all=[], is_open=false) %}
  {% for entry in entries %}
    {% set is_short = not entry.options and entry.value.raw | length < (24 if typed else 30 if is_latin else 17) %}
    {% set joins = is_short and rows.is_open %}
    {% set rows.all = rows.all[:-1] + [rows.all[-1] + [entry]] if joins else rows.all + [[entry]] %}
    {% set rows.is_open = is_short and not joins %}
  {% endfor %}
  <stack gap="{{ {'grid': 0, 'boxed': 0.05, 'lined': 0.5}[arrangement] }}" weight="{{ 1 if arrangement == 'grid' else 2 }}">
    {% for row in rows.all %}
      <row gap="{{ 0 if arrangement == 'grid' else 1.2 }}">{% for entry in row %}{{ question(entry, label_width if is_latin else 9, pen) }}{% endfor %}</row>
    {% endfor %}
  </stack>
{% endmacro %}

{% macro section(heading) %}
  <p role="heading" {{ strong }} above="0.2" {% if banner == "band" %}fill="{{ tint }}" pad="0.15 0.4"{% elif banner == "rule" %}border="bottom" weight="3" pad="0.1 0"{% endif %}>{{ heading }}</p>
{% endmacro %}

<document {{ sheet([em], -0.2 if is_latin else -0.3) }} medium="form" margin="{{ pick(70, 84) }}" gap="{{ 0.3 if arrangement == 'boxed' else 0.55 }}" pen="{{ ink }}">
  <header>
    <row gap="1" valign="middle">
      {% set head = pick("emblem", "emblem", "centred", "plain") %}
      {% if head == "emblem" %}<picture art="emblem" content="{{ issuer }}" width="4.4" height="4.4"/>{% elif head == "centred" %}<stack width="13"/>{% endif %}
      <stack align="{{ 'center' if head == 'centred' else 'start' }}"><p role="letterhead" size="1.4" {{ strong }}>{{ issuer }}</p><p role="letterhead" size="0.9">{{ address }} {{ phone }}</p></stack>
      <stack width="13" align="center" gap="0.2">
        {% if chance(0.5) %}<picture art="barcode" content="{{ filing_code }}" height="2"/>{% endif %}<p role="running" size="0.9">{{ code }}</p></stack>
    </row>
  </header>
  {% set align = "center" if chance(0.6) else "start" %}
  <stack align="{{ align }}"><p role="title" size="1.6" {{ strong }}>{{ title }}</p><p role="note" size="0.9">{{ instruction }}</p></stack>
  {% set marks = pick("1234", "ABCD") if is_latin else "一二三四" %}
  {% set numbering = pick("(%s)", "%s.", "Part %s:", "Section %s -") if is_latin else pick("(%s)", "%s、") %}
  {% for own in sections %}
    {% set heading %}{{ numbering % marks[loop.index0] }} {{ own.heading }}{% endset %}
    {{ section(heading) }}{{ questions(own.entries) }}
  {% endfor %}
  {{ section(history.heading) }}
  <table ruling="{{ 'rows' if arrangement == 'lined' else 'grid' }}" weight="1" pad="0.1 0.4" size="0.92">
    <thead fill="{{ tint if arrangement == 'grid' else '' }}"><tr role="columns">{% for column in history.columns %}<th>{{ column }}</th>{% endfor %}</tr></thead>
    {% for row in history.rows %}
      <tr hand="{{ by_hand }}" latin="{{ typed }}">{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>
    {% endfor %}
  </table>
  {% set conditions %}
    {{ section(notes_heading) }}
    <stack size="0.88">
      {% if small_print %}
        {% for note in notes %}<line role="terms" gap="0.3"><p width="1.9">{{ small_print % loop.index }}</p><p>{{ note }}</p></line>{% endfor %}
      {% else %}<p role="terms" align="justify">{% for note in notes %}{{ note }} {% endfor %}</p>{% endif %}
    </stack>
  {% endset %}
  {{ conditions if is_above }}
  <p role="declaration" bold="true" chinese="{{ heavy }}">{{ declaration.tick }} {{ declaration.text }}</p>
  <row gap="1.5" valign="bottom">
    <stack width="72%">{{ questions(signed, 6.5) }}</stack>
    <stack art="{{ 'signature' if is_latin else '' }}" height="3" border="{{ 'bottom' if is_latin else '' }}"/>
  </row>
  {{ conditions if not is_above }}
  <stack stretch="true"/>
  <row border="all" dashes="{{ pick(0, 0.4) }}" pad="0.4 0.6" gap="1" above="0.4">
    <stack width="76%" gap="0.3"><p role="heading" {{ strong }}>{{ office.heading }}</p>{{ questions(office.entries, 7.5, clerks_ink) }}</stack>
    <stack valign="middle">
      <stamp shape="box" colour="{{ pick('#22349c', '#4a2890', '#9c1c28') if is_latin else '#9c1c28' }}" bold="true" chinese="{{ heavy }}" place="center">
        <p role="stamp">{{ stamp[0] }}</p><p role="stamp">{{ stamp[1] }}</p>
      </stamp>
    </stack>
  </row>
</document>
