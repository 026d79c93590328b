{% from "parts/text.xml" import sheet, flow with context %}
{% set feet = lines | selectattr("role", "eq", "footer") | list %}
{% set body = lines | rejectattr("role", "eq", "footer") | list %}
{% set count = pick(2, 3) %}
{% set width, margin = (1420, 70) if layout == "dense" else ((1250, 1410)[count - 2], 64) if layout == "columns"
  else pick((1240, 100), (1180, 110), (1080, 90)) %}
{% set is_framed = layout == "notice" and chance(0.5) %}
<document width="{{ width }}" height="{{ 0 if layout == 'notice' else (width * 2 ** 0.5) | int }}"
  margin="{{ margin // 2 if is_framed else margin }}" digits="{{ 'arabic' if languages == 'ar' and chance(0.4) and not keeps_digits else '' }}" gap="0"
  {{ sheet((22, 23), -0.12) if layout == "dense" else sheet((22, 23, 24)) if layout == "columns" else sheet((25, 26, 28, 30)) }}>
  {% if layout == "columns" %}
    {{ flow(body | selectattr("role", "in", ("masthead", "running")) | list) }}
    <columns count="{{ count }}" gap="2.2" above="1" ruling="{{ pick('columns', 'plain') }}" weight="1">
      {{ flow(body | rejectattr("role", "in", ("masthead", "running")) | list) }}
    </columns>
  {% elif is_framed %}
    <stack border="all" weight="4" pad="1.8">{{ flow(body) }}</stack>
  {% else %}
    {{ flow(body) }}
  {% endif %}
  {% if feet %}<footer pad="0.6 0">{{ flow(feet) }}</footer>{% endif %}
</document>
