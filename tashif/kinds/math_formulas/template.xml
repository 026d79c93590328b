{% from "parts/text.xml" import sheet, flow with context %}
{% set font_set, size = pick("cm", "stix", "stixsans", "dejavuserif"), pick(1.15, 1.2, 1.25) %}
{% set align = "center" if chance(0.7) else "start" %}
<document {{ sheet((27, 28, 30)) }} width="1300" height="1838" margin="80" gap="0.3">
  {{ flow(heading) }}
  {% for entry in entries %}
    <p role="paragraph" above="0.5">{{ entry.text }}</p>
    <line role="formula" pad="0.7 0">
      <stack width="2.6"/>
      <formula font-set="{{ font_set }}" size="{{ size }}" align="{{ align }}">{{ entry.formula }}</formula>
      <p width="2.6" align="end">{{ entry.marker }}</p>
    </line>
  {% endfor %}
</document>
