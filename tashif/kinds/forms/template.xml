{% from "parts/text.xml" import sheet, flow, tint, is_latin with context %}
{% set arrangement = pick("lined", "boxed", "grid") %}
{% set by_hand = is_latin and chance(0.6) %}{# No handwriting font has Chinese characters. #}
{% set ink = pick("#122a8c", "#182268", "#1a1a22") %}

{% macro answer(entry, border="") %}
  {% if entry.options %}
    {% for options in entry.options | batch(3) %}
      <row gap="1.4">
        {% for option in options %}<p width="fit" by="machine">{{ option.tick }} {{ option.option }}</p>{% endfor %}
      </row>
    {% endfor %}
  {% else %}
    <p size="1.06" hand="{{ by_hand }}" colour="{{ ink }}" height="{{ 2 if border == 'all' else 1.5 }}" valign="middle" pad="0 0.5"
      border="{{ border }}" stroke="#78787c">{{ entry.value }}</p>
  {% endif %}
{% endmacro %}

{% macro questions(entries) %}
  {% if arrangement == "boxed" %}
    {% for pair in entries | batch(2) %}
      <row gap="1.3">
        {% for entry in pair %}
          <line role="entry"><stack gap="0.15"><p size="0.94">{{ entry.label }}</p>{{ answer(entry, "all") }}</stack></line>
        {% endfor %}
      </row>
    {% endfor %}
  {% else %}
    <group ruling="{{ 'grid' if arrangement == 'grid' else 'plain' }}" pad="{{ '0.35 0.5' if arrangement == 'grid' else '0.25 0.1' }}" weight="{{ 1 if arrangement == 'grid' else 2 }}">
      {% for entry in entries %}
        <tr role="entry" valign="middle">
          <td size="0.94" width="27%" fill="{{ tint if arrangement == 'grid' else '' }}">{{ entry.label }}</td>
          <td>{{ answer(entry, "" if arrangement == "grid" else "bottom") }}</td>
        </tr>
      {% endfor %}
    </group>
  {% endif %}
{% endmacro %}

<document {{ sheet((24, 25, 26)) }} width="1220" height="1725" margin="70" gap="0.5" pen="{{ ink }}">
  {{ flow(heading) }}
  {% for section in sections %}{{ flow(section.heading) }}{{ questions(section.entries) }}{% endfor %}
  {{ flow(declaration) }}
  {{ questions(signed) }}
</document>
