<document width="900" height="0" margin="50" gap="0.8" paged="false" languages="en ar">
  <p size="1.4" bold="true" align="center">{{ t("Weighbridge Ticket", "تذكرة ميزان") }}</p>
  <group>
    <tr><td>{{ t("Ticket", "التذكرة") }}</td><td>{{ ticket }}</td></tr>
    <tr><td>{{ t("Date", "التاريخ") }}</td><td>{{ date }}</td></tr>
  </group>
  <table ruling="{{ pick('grid', 'rows') }}">
    <thead bold="true" stacked="true">
      <tr><th>{{ t("Material", "المادة") }}</th><th>{{ t("Weight, kg", "الوزن، كجم") }}</th></tr>
    </thead>
    {% for load in loads %}<tr><td>{{ load.material }}</td><td>{{ load.weight }}</td></tr>{% endfor %}
    <tr role="total" bold="true"><td>{{ t("Net", "الصافي") }}</td><td>{{ net }}</td></tr>
  </table>
</document>
