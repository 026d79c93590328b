{% from "parts/text.xml" import sheet, flow, tint, is_latin with context %}
{% set ruling = pick("grid", "grid", "book", "rows", "striped", "plain") %}
{% set shade = tint if ruling == "striped" or (ruling == "grid" and chance(0.6)) else "" %}
{% set padding, weight = pick(0.14, 0.17, 0.2), pick(1, 2) %}

{# Words are set off from the figures before them, where no rule does it. #}
{% macro align(column, before=none) -%}
  align="{{ 'end' if column.is_figure else '' }}" {% if before and before.is_figure and not column.is_figure and ruling != "grid" %}pad="{{ padding }} 1.1"{% endif %}
{%- endmacro %}

{% macro head(table) %}
  {% set spanned = table.columns | selectattr("span") | list %}
  {% set depth = 2 if spanned else 1 %}
  <thead bold="true" fill="{{ shade }}">
    <tr role="columns">
      {% if table.group_heading %}<th rowspan="{{ depth }}">{{ table.group_heading }}</th>{% endif %}
      {% for column in table.columns %}
        {% if not column.span %}<th rowspan="{{ depth }}" {{ align(column, none if loop.first else loop.previtem) }}>{{ column.heading }}</th>
        {% elif column.span != loop.previtem.span %}
          <th colspan="{{ spanned | selectattr('span', 'eq', column.span) | list | length }}" align="center" border="bottom">{{ column.span }}</th>
        {% endif %}
      {% endfor %}
    </tr>
    {% if spanned %}<tr role="columns">{% for column in spanned %}<th {{ align(column) }}>{{ column.heading }}</th>{% endfor %}</tr>{% endif %}
  </thead>
{% endmacro %}

{% macro cells(table, row, first_span=1) %}
  {% for cell in row %}<td colspan="{{ first_span if loop.first else 1 }}" {{ align(table.columns[loop.index0], none if loop.first else table.columns[loop.index0 - 1]) }}>{{ cell.named("cell") }}</td>{% endfor %}
{% endmacro %}

<document {{ sheet((23, 24) if is_latin else (21, 22), -0.22 if is_latin else -0.35) }} margin="{{ pick(90, 110, 130) }}" gap="0.35">
  {{ flow(running) }}
  {% for table in tables %}
    {{ flow(table.heading) }}
    <table ruling="{{ ruling }}" stripe="{{ tint }}" pad="{{ padding }} 0.5" weight="{{ weight }}">
      {{ head(table) }}
      {% for group in table.groups %}
        {% for row in group.rows %}
          <tr border="{{ 'top' if loop.first and (group.name or ruling == 'plain') else '' }}">
            {% if group.name and loop.first %}<td rowspan="{{ loop.length }}" bold="true" valign="top">{{ group.name.named("cell") }}</td>{% endif %}
            {{ cells(table, row) }}
          </tr>
        {% endfor %}
      {% endfor %}
      {% if table.total %}<tr role="total" bold="true" border="top">{{ cells(table, table.total, 2 if table.group_heading else 1) }}</tr>{% endif %}
    </table>
    {% if table.note %}<p role="note" size="0.88">{{ table.note }}</p>{% endif %}
  {% endfor %}
  <p role="paragraph" size="0.92" above="0.8">{% for sentence in method %}{{ sentence }} {% endfor %}</p>
  <footer><p role="footer" size="0.9" align="{{ pick('center', 'end') }}">{{ page_label }}</p></footer>
</document>
