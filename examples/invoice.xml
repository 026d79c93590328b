{# A company's own tax invoice. Blocks and attributes are in docs/reference/templates.md.
   See it with: tashif preview examples/invoice.xml --category tax_invoice #}
<document languages="en ar" gap="0.8" stroke="#143468" latin="Carlito">
  <header>
    <row valign="middle">
      <p size="1.5" bold="true" colour="#143468">{{ seller.name.en }}</p>
      <picture src="logo.png" width="4" height="4"/>
      <p size="1.5" bold="true" colour="#143468" align="end">{{ seller.name.ar }}</p>
    </row>
    <group width="60%">
      <tr><td>{{ t("Invoice No.", "رقم الفاتورة") }}</td><td>{{ number }}</td></tr>
      <tr><td>{{ t("Date", "التاريخ") }}</td><td>{{ date }}</td></tr>
      <tr><td>{{ t("VAT No.", "الرقم الضريبي") }}</td><td>{{ seller_tax_number }}</td></tr>
    </group>
  </header>
  <table ruling="{{ pick('grid', 'rows') }}" languages="en" align="end">
    <thead bold="true" fill="#e2e8f3" languages="en ar" stacked="true">
      <tr>
        <th align="start">{{ t("Item", "الصنف") }}</th><th>{{ t("Qty", "الكمية") }}</th>
        <th>{{ t("Price", "السعر") }}</th><th>{{ t("Discount", "الخصم") }}</th><th>{{ t("Amount", "المبلغ") }}</th>
      </tr>
    </thead>
    <tr carry="in" role="total"><td colspan="4">Brought forward</td><td><sum of="items/*/amount"/></td></tr>
    {% for row in items %}
      <tr>
        <td align="start">{{ row.item }}</td><td>{{ row.quantity }} {{ row.unit.after(row.quantity) }}</td>
        <td>{{ row.price }}</td><td>{{ row.discount }}</td><td>{{ row.amount }}</td>
      </tr>
    {% endfor %}
    <tr carry="out" role="total"><td colspan="4">Carried forward</td><td><sum of="items/*/amount"/></td></tr>
  </table>
  <group width="40%" place="end" align="end">
    <tr><td>{{ t("Subtotal", "المجموع") }}</td><td>{{ subtotal }}</td></tr>
    <tr><td>{{ t("VAT", "الضريبة") }}</td><td>{{ tax }}</td></tr>
    <tr bold="true"><td>{{ t("Total", "الإجمالي") }}</td><td>{{ total }}</td></tr>
  </group>
  <footer size="0.9">
    <line><p>IBAN {{ iban.grouped }}</p><p align="end">Page <page-number/> of <page-count/></p></line>
  </footer>
</document>
