{% set load, room, is_form = items | length, 18, true %}
{% import "parts/gulf.xml" as house with context %}

<document {{ house.sheet() }} medium="form" fill="{{ pick('#ffffff', '#ffffff', '#fffbe3', '#fdf0f2', '#eff6fc') }}">
  {% call house.letterhead(buyer) %}{{ number }}{% endcall %}
  {{ house.heading(pick(t("Stores copy", "نسخة المستودع"), t("Accounts copy", "نسخة الحسابات"))) }}
  <row gap="0.8">
    {{ house.addressee(t("Received from", "استلمنا من"), seller, [(t("Supplier's tax No.", "الرقم الضريبي للمورد"), seller_tax_number.code)]) }}
    {{ house.details([
      (pick(t("Note No.", "رقم السند"), t("GRN No.", "رقم سند الاستلام")), number), (t("Date received", "تاريخ الاستلام"), date),
      (t("Time", "الوقت"), time), (t("Store", "المستودع"), store),
    ]) }}
  </row>
  {{ house.strip([
    (t("Purchase order No.", "رقم أمر الشراء"), order_reference), (t("Order date", "تاريخ الأمر"), order_date),
    (t("Supplier's delivery note", "سند تسليم المورد"), delivery_note), (t("Vehicle", "المركبة"), vehicle.code),
    (t("Currency", "العملة"), currency.code),
  ]) }}
  {{ house.table([
    ("line", t("No.", "م"), "center"), ("item", pick(t("Description", "البيان"), t("Item", "الصنف")), "start"),
    ("batch", t("Batch No.", "رقم التشغيلة"), "center"), ("expiry", t("Expiry", "الانتهاء"), "center"), ("unit", t("Unit", "الوحدة"), "center"),
    (none, t("Quantity", "الكمية"), [("ordered", t("Ordered", "المطلوبة"), "center"), ("quantity", t("Received", "المستلمة"), "center")]),
    ("price", t("Unit price", "سعر الوحدة"), "right"), ("remark", t("Remarks", "ملاحظات"), "hand"),
  ], items) }}
  <line role="check" gap="2" {{ house.fine }} languages="{{ house.main }}">
    {% for check in [t("Packing intact", "التغليف سليم"), t("Labels checked", "فحصت الملصقات"), t("Samples taken", "أخذت عينات"), t("Posted to stock", "رحلت للمخزون")] %}
      <p width="fit">{{ pick("☑", "☑", "☐") }} {{ check }}</p>
    {% endfor %}
  </line>
  {{ house.remarks() }}
  {{ house.closing(terms, buyer, t("RECEIVED", "تم الاستلام") if chance(0.7) else none) }}
  {{ house.foot(buyer) }}
</document>
