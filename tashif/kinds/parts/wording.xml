{# The attributes of a Gulf document whose main language is Arabic, or else English. #}
{% macro gulf_wording(arabic, both=true) -%}
  direction="{{ 'rtl' if arabic else 'ltr' }}"
  languages="{{ (['ar', 'en'] if arabic else ['en', 'ar'])[:2 if both else 1] | join(' ') }}"
  digits="{{ 'arabic' if arabic and chance(0.5) else 'western' }}"
  thousands="{{ chance(0.6) }}"
  dates="{{ pick('DD/MM/YYYY', 'YYYY/MM/DD', 'D MMMM YYYY') if arabic
    else pick('DD/MM/YYYY', 'YYYY-MM-DD', 'DD-MM-YYYY', 'DD.MM.YYYY', 'D MMM YYYY', 'D MMMM YYYY') }}"
{%- endmacro %}
