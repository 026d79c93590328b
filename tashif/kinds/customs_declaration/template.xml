{% set load, room, is_form = items | length + 8, 23, true %}
{% import "parts/gulf.xml" as house with context %}
{% set boxes = [
  [(t("Dec. No.", "رقم البيان"), number), (t("Dec. date", "تاريخ البيان"), date), (t("Dec. type", "نوع البيان"), t("Import", "استيراد").named("text"))],
  [(t("Importer", "المستورد"), buyer.name), (t("Exporter", "المصدر"), seller.name)],
  [(t("Importer's code", "رمز المستورد"), importer_code), (t("Commercial reg.", "السجل التجاري"), buyer.registration.code), (t("Invoice No.", "رقم الفاتورة"), invoice_number.code)],
  [(t("Vessel", "السفينة"), vessel), (t("Voyage", "الرحلة"), voyage.code), (t("Loaded at", "ميناء الشحن"), loading_port), (t("Arrival", "الوصول"), arrival_date)],
  [(t("Bill of lading", "بوليصة الشحن"), bill_of_lading), (t("Container No.", "رقم الحاوية"), container_number), (t("Seal No.", "رقم الختم"), seal_number)],
  [(t("Manifest", "المنافست"), manifest.code), (t("Packages", "الطرود"), packages), (t("Gross kg", "الوزن القائم"), gross_weight), (t("Currency", "العملة"), currency.code)],
] %}

{% macro office(language, align) %}
  <stack {{ house.only(language) }} align="{{ align }}" colour="{{ house.accent }}" bold="true">
    <p role="letterhead" size="1.2">{{ country.name }}</p>
    <p role="letterhead">{{ t("Customs clearance", "التخليص الجمركي") }}</p><p role="letterhead">{{ port }}</p>
  </stack>
{% endmacro %}

<document {{ house.sheet() }} medium="form">
  <header>
    <row gap="1" valign="middle">
      {{ office(house.main, "start") }}{{ house.emblem(agent, 4.4) }}{{ office(house.other, "end") }}
    </row>
  </header>
  {{ house.heading(pick(t("Importer's copy", "نسخة المستورد"), t("Broker's copy", "نسخة المخلص"))) }}
  <stack>{% for pairs in boxes %}{{ house.strip(pairs, 1 + boxes[:loop.index0] | map("length") | sum) }}{% endfor %}</stack>
  {{ house.table([
    ("line", t("No.", "م"), "center"), ("hs_code", t("H.S. code", "بند التعرفة"), "center"), ("item", t("Goods", "وصف البضاعة"), "start"),
    ("origin", t("Origin", "المنشأ"), "center"), ("quantity", t("Qty", "الكمية"), "center"), ("unit", t("Unit", "الوحدة"), "center"),
    ("net_weight", t("Net kg", "الوزن الصافي"), "right"), ("value", t("CIF value", "القيمة"), "right"),
    (none, t("Duty", "الرسوم"), [("duty_percent", t("Rate", "الفئة"), "center"), ("duty", t("Amount", "المبلغ"), "right")]),
  ], items) }}
  <row gap="0.8">
    <stack gap="0.2" pad="0.2 0.4" border="all" {{ house.fine }} languages="{{ house.main }}">
      <p role="agent">{{ t("Clearing agent:", "المخلص الجمركي:") }} {{ agent.name }}</p>
      <p role="agent">{{ t("Licence No.", "رقم الرخصة") }} {{ agent_licence.code }}</p>
      <p role="words" bold="true">{{ total_in_words }}</p>
    </stack>
    {{ house.totals([
      (t("Total value", "مجموع القيمة"), total_value), (t("Total duty", "مجموع الرسوم"), total_duty), (t("Service fees", "أجور الخدمات"), fees),
      (t("VAT", "الضريبة"), tax), (t("Total payable", "الإجمالي المستحق"), total),
    ], "40%") }}
  </row>
  {% if not house.is_crowded %}{{ house.remarks() }}{% endif %}
  {{ house.small_print(terms[:4]) }}
  {{ house.signatures(agent, signers=1) }}
  <footer {{ house.fine }} languages="{{ house.main }}">
    <line role="footer" gap="1"><p>{{ footer }}</p><p width="fit">{{ house.page_count() }}</p></line>
  </footer>
</document>
