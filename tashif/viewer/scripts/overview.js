// The first screen of a result, of several results, and of a comparison.

import { address } from "./address.js";
import { detailsOf, head, modelOf, models, rowsById } from "./data.js";
import { badge, counted, h, percent, points, range, section, table } from "./dom.js";
import { chosenRows } from "./filters.js";
import { chosenFaults, faultsTable, sampleAddress, samplesTable, shownReading } from "./lists.js";
import { crop, thumbnail } from "./pictures.js";
import { shownValue } from "./text.js";

const CHANGES_SHOWN = 5;
const GATE_VERDICTS = {
  pass: ["pass", "good"],
  fail: ["fail", "bad"],
  too_few: ["too few", "warn"],
};

async function findingPicture(finding, model) {
  const row = rowsById.get(finding.sample);
  const value = (await detailsOf(row)).values.find(({ name }) => name === finding.value);
  const params = { ...finding.filters, model: model || "" };
  const given = value?.given[model];
  return h(
    "a.example",
    { href: sampleAddress(row, finding.view, params, value?.name) },
    crop(row, value?.boxes?.[0], { wide: true }) ?? thumbnail(row),
    value
      ? h(
        "span.chips",
        {},
        value.hidden ? "A hidden value" : shownValue(value.expected, given),
        h("span.quiet", {}, "read as"),
        shownReading(given, value.verdicts[model], value.expected),
      )
      : h("span.chips", {}, h("bdi", {}, row.id)),
  );
}

async function findingsSection(model, title) {
  const card = async (finding, place) =>
    h(
      "li.finding",
      {},
      h("h3", {}, h("span.rank", { "aria-hidden": "true" }, `${place + 1}`), finding.headline),
      h("p", {}, finding.evidence),
      await findingPicture(finding, model),
      h(
        "a.more",
        { href: address(finding.view, { ...finding.filters, model: model || "" }) },
        `See these ${finding.view} →`,
      ),
    );
  const { findings } = models[model];
  const cards = await Promise.all(findings.slice(0, head.leading).map(card));
  const none = h("p.notice.good", {}, "It read every sample without a fault.");
  return section(title, null, cards.length ? h("ol.findings", {}, cards) : none);
}

function otherFindings(model) {
  const item = ({ headline, evidence, view, filters }) =>
    h(
      "li",
      {},
      h("a", { href: address(view, { ...filters, model: model || "" }) }, headline),
      " ",
      evidence,
    );
  const items = models[model].findings.slice(head.leading).map(item);
  return items.length > 0 && section("Also", null, h("ul.others", {}, items));
}

function metricCards({ result, shownMetrics, notes }) {
  const { overall } = result;
  const card = ({ key, name, meaning }) =>
    h(
      "div",
      {},
      h("dt", {}, name),
      h("dd", {}, h("b", {}, percent(overall[key])), range(overall.intervals?.[key])),
      h("dd.quiet", {}, meaning),
    );
  return section(
    "Scores",
    "Each range is a 95% interval, from a bootstrap over documents.",
    h("dl.metrics", {}, head.metrics.filter(({ key }) => shownMetrics.includes(key)).map(card)),
    notes.map((note) => h("p.notice", {}, note)),
  );
}

export function glossary() {
  const isShown = ({ key }) =>
    head.comparison?.overall.metrics[key] ||
    models.some((model) => model.shownMetrics.includes(key));
  const entry = ({ name, meaning }) => h("div", {}, h("dt", {}, name), h("dd", {}, meaning));
  return section(
    "What the metrics mean",
    null,
    h("dl.glossary", {}, head.metrics.filter(isShown).map(entry)),
  );
}

function modelsTable() {
  const has = (model, key) => model.shownMetrics.includes(key);
  const metrics = head.metrics.filter(({ key }) => models.some((model) => has(model, key)));
  const cell = (model, { key, lowerIsBetter }) => {
    if (!has(model, key)) return "–";
    const { overall } = model.result;
    const all = models.filter((each) => has(each, key)).map((each) => each.result.overall[key]);
    const best = (lowerIsBetter ? Math.min : Math.max)(...all);
    const leads = overall[key] === best && all.some((rate) => rate !== best);
    return [
      h(leads ? "b.best" : "span", {}, percent(overall[key])),
      range(overall.intervals?.[key]),
    ];
  };
  const line = (model, place) => [
    [
      h("a", { href: address("overview", { model: place || "" }) }, h("bdi", {}, model.name)),
      model.notes.map((note) => h("small", {}, note)),
    ],
    ...metrics.map((metric) => cell(model, metric)),
    model.result.overall.seconds_per_page?.toFixed(2) ?? "–",
  ];
  const heads = ["model", ...metrics.map(({ name }) => name), "seconds a page"];
  return section("Models", head.ranking, table(heads, models.map(line), "figures.models"));
}

export function gatedGroups() {
  const { by_category: categories, by_trap: traps } = head.comparison;
  const named = Object.entries(traps).map(([trap, group]) => [`trap ${trap}`, group]);
  return [...Object.entries(categories), ...named];
}

export function gateTable(groups, keeps = () => true) {
  const lines = groups.flatMap(([name, group]) =>
    head.metrics.filter(({ key }) => group.metrics[key] && keeps(group.metrics[key])).map(
      (metric) => {
        const change = group.metrics[metric.key];
        const unproved = change.much_worse && change.verdict !== "fail";
        const verdict = unproved ? ["looks much worse", "bad"] : GATE_VERDICTS[change.verdict];
        return [
          [h("span", { title: metric.meaning }, metric.name), h("small", {}, h("bdi", {}, name))],
          percent(change.base),
          percent(change.new),
          [points(change.difference), range(change.interval, points)],
          (100 * head.limits[metric.key]).toFixed(1),
          verdict ? badge(...verdict) : "–",
        ];
      },
    )
  );
  const heads = ["metric", "base", "new", "change in points", "limit", "verdict"];
  return lines.length > 0 && table(heads, lines);
}

async function comparisonOverview() {
  const { comparison } = head;
  const [verdict, ...reasons] = head.conclusion;
  const [lost, worse] = await Promise.all([chosenFaults({}), chosenRows({ only: "worse" })]);
  const more = (view, params, items, noun) =>
    h(
      "p",
      {},
      h("a.more", { href: address(view, params) }, `See ${counted(items.length, noun)} →`),
    );
  const harmed = gateTable(
    gatedGroups(),
    (change) => change.verdict === "fail" || change.much_worse,
  );
  return [
    h(
      `div.notice.verdict.${GATE_VERDICTS[comparison.verdict][1]}`,
      {},
      h("h2", {}, verdict),
      reasons.map((reason) => h("p", {}, reason)),
    ),
    comparison.warnings.map((warning) => h("p.notice", {}, warning)),
    lost.length > 0 && section(
      "Values that the base read right and the new model does not",
      null,
      await faultsTable(lost.slice(0, CHANGES_SHOWN), {}),
      more("values", {}, lost, "value"),
    ),
    worse.length > 0 && section(
      "Pages that got worse",
      null,
      samplesTable(worse.slice(0, CHANGES_SHOWN), { only: "worse" }),
      more("samples", { only: "worse" }, worse, "page"),
    ),
    harmed && section("Beyond the limits", null, harmed),
    section("The set as a whole", null, gateTable([["", comparison.overall]])),
    glossary(),
  ];
}

export async function overviewView(params) {
  if (head.comparison) return comparisonOverview();
  const model = modelOf(params);
  if (models.length === 1) {
    return [
      await findingsSection(0, "Where this model fails"),
      metricCards(models[0]),
      otherFindings(0),
    ];
  }
  return [
    modelsTable(),
    await findingsSection(model, `Where ${models[model].name} fails`),
    otherFindings(model),
    glossary(),
  ];
}
