{% from "parts/text.xml" import sheet, flow, tint with context %}
{% set ruling = pick("grid", "grid", "book", "rows", "striped", "plain") %}
<document {{ sheet((23, 24, 26), -0.1) }} width="{{ pick(1020, 1120, 1270) }}" height="0" margin="56" gap="0.7">
  {{ flow(heading) }}
  <table ruling="{{ ruling }}" stripe="{{ tint }}" pad="{{ pick(0.25, 0.35, 0.5) }} 0.6" weight="{{ pick(1, 2) }}">
    <thead bold="true" fill="{{ tint if ruling == 'striped' or (ruling == 'grid' and chance(0.5)) else '' }}">
      <tr role="columns">
        {% for column in columns %}<th align="{{ 'end' if column.is_figure else '' }}">{{ column.heading }}</th>{% endfor %}
      </tr>
    </thead>
    {% for row in rows + ([total] if total else []) %}
      {% set is_total = total and loop.last %}
      <tr role="{{ 'total' if is_total else 'row' }}" bold="{{ true if is_total else false }}">
        {% for cell in row %}<td align="{{ 'end' if columns[loop.index0].is_figure else '' }}">{{ cell.named("cell") }}</td>{% endfor %}
      </tr>
    {% endfor %}
  </table>
  {% if note %}<p role="note" size="0.9">{{ note }}</p>{% endif %}
</document>
