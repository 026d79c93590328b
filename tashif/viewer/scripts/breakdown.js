// Every figure of a result or a comparison, group by group. Each group links to its samples.

import { address } from "./address.js";
import { head, modelOf, models } from "./data.js";
import { counted, h, meter, percent, points, range, section, svg, table } from "./dom.js";
import { gatedGroups, gateTable, glossary } from "./overview.js";
import { shownValue } from "./text.js";

const GROUPINGS = {
  category: "category",
  rung: "rung",
  family: "family",
  effect: "effect",
  writing: "writing edit",
};
const CHART = { width: 420, height: 230, left: 44, right: 410, top: 10, bottom: 200 };
const CONFUSIONS_SHOWN = 15;

function errorOf(group) {
  const rate = group?.[head.errorMetric];
  return rate != null && head.errorMetric === "field_accuracy" ? 1 - rate : rate;
}

function rungChart(result) {
  const rungs = Object.entries(result.by_rung).filter(([, group]) => errorOf(group) != null);
  if (rungs.length < 2) return null;
  const { width, height, left, right, top, bottom } = CHART;
  const x = (place) => left + (right - left) * (place + 0.5) / rungs.length;
  const y = (rate) => bottom - (bottom - top) * rate;
  const level = (rate) => [
    svg("path", { class: "grid", d: `M${left} ${y(rate)}H${right}` }),
    svg("text", { x: left - 6, y: y(rate) + 4, "text-anchor": "end" }, `${100 * rate}%`),
  ];
  const point = ([rung, group], place) => {
    const ends = group.intervals?.[head.errorMetric]?.map((end) =>
      errorOf({ [head.errorMetric]: end })
    );
    return [
      ends && svg("path", { class: "interval", d: `M${x(place)} ${y(ends[0])}V${y(ends[1])}` }),
      svg("circle", { cx: x(place), cy: y(errorOf(group)), r: 4 }),
      svg("text", { x: x(place), y: bottom + 20, "text-anchor": "middle" }, `rung ${rung}`),
    ];
  };
  const line = rungs.map(([, group], place) => `${x(place)},${y(errorOf(group))}`).join(" ");
  const label = rungs.map(([rung, group]) => `rung ${rung}: ${percent(errorOf(group))}`).join(", ");
  return section(
    "Error by rung",
    `The share of ${head.errorName}. Not every document reaches every rung.`,
    svg(
      "svg",
      { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
      [0, 0.25, 0.5, 0.75, 1].map(level),
      svg("polyline", { points: line }),
      rungs.map(point),
    ),
  );
}

function heatMap(result, link) {
  const families = Object.entries(result.by_family_and_rung ?? {});
  if (families.length < 2) return null;
  const rungs = Object.keys(result.by_rung);
  const cell = (family, rung, group) =>
    h(
      "td",
      { "--share": errorOf(group) ?? 0 },
      errorOf(group) != null && link({ family, rung }, percent(errorOf(group))),
    );
  const line = ([family, groups]) =>
    h("tr", {}, h("th", { scope: "row" }, family), rungs.map((n) => cell(family, n, groups[n])));
  return section(
    "Error by family and rung",
    "Cells hold different documents. The next table is the fair comparison.",
    h(
      "table.heat",
      {},
      h("thead", {}, h("tr", {}, ["rung", ...rungs].map((n) => h("th", { scope: "col" }, n)))),
      h("tbody", {}, families.map(line)),
    ),
  );
}

function pairedSection(title, note, noun, rises, link) {
  const line = (rise) => [
    link({ [noun]: rise.name }, rise.name),
    `${rise.documents}`,
    percent(rise.before),
    percent(rise.after),
    [points(rise.after - rise.before), range(rise.interval, points)],
  ];
  const heads = noun === "trap"
    ? [noun, "documents", "twins' values not right", "trapped values not right", "rise in points"]
    : [noun, "documents", "error when clean", "error when damaged", "rise in points"];
  return rises.length > 0 && section(title, note, table(heads, rises.map(line)));
}

function trapCounts(result, link) {
  const outcomes = ["right", "fooled", "wrong", "missing", "inferred"];
  const line = ([trap, counts]) => [
    link({ trap }, trap),
    ...outcomes.map((
      key,
    ) => [`${counts[key] ?? 0}`, h("small", {}, `twins: ${counts.twin?.[key] ?? 0}`)]),
  ];
  const traps = Object.entries(result.by_trap ?? {});
  const note = "Fooled: the model gave what a reader expects, and not what is printed.";
  return traps.length > 0 &&
    section("Trapped values", note, table(["trap", ...outcomes], traps.map(line)));
}

function groupTables({ result, shownMetrics }, link) {
  const metrics = head.metrics.filter(({ key }) => shownMetrics.includes(key));
  return Object.entries(GROUPINGS).map(([facet, title]) => {
    const groups = Object.entries(result[`by_${facet}`] ?? {});
    const hasRises = groups.some(([, group]) => group.rise);
    const line = ([name, group]) => [
      name === "none" ? name : link({ [facet]: name }, name),
      `${group.count}`,
      ...metrics.map(({ key }) => [percent(group[key]), range(group.intervals?.[key])]),
      ...(hasRises
        ? [group.rise ? [points(group.rise.size), range(group.rise.interval, points)] : "–"]
        : []),
    ];
    const heads = [title, "samples", ...metrics.map(({ name }) => name)];
    if (hasRises) heads.push("rise in points");
    const note = hasRises
      ? "The rise is against the same pages on the same rungs without it."
      : null;
    return groups.length > 0 && section(`By ${title}`, note, table(heads, groups.map(line)));
  });
}

function fieldsSection({ overall }, link) {
  const line = ([field, { right = 0, wrong = 0, missing = 0, extra = 0 }]) => [
    link({ field }, field, "values"),
    meter(1 - right / (right + wrong + missing) || 0),
    ...[right, wrong, missing, extra].map(String),
  ];
  const heads = ["field", "not right", "right", "wrong", "missing", "extra"];
  return overall.fields &&
    section("By field", null, table(heads, Object.entries(overall.fields).map(line)));
}

function confusionsSection({ result, letterNames }) {
  const names = new Map(letterNames);
  const letter = (text) => [text.trim() && shownValue(text), h("small", {}, names.get(text))];
  const line = ({ truth, prediction, count }) => [letter(truth), letter(prediction), `${count}`];
  const lines = (result.confusions ?? []).slice(0, CONFUSIONS_SHOWN).map(line);
  return lines.length > 0 &&
    section(
      "Commonest confusions",
      null,
      table(["printed", "read as", "times"], lines, "confusions"),
    );
}

function protocolSection({ name, result: { protocol, overall } }) {
  const { settings, ...rest } = protocol;
  const entry = ([key, value]) =>
    h(
      "div",
      {},
      h("dt", {}, key),
      h("dd", {}, typeof value === "string" ? value : JSON.stringify(value)),
    );
  const entries = [...Object.entries(rest), ...Object.entries(settings ?? {})];
  const note = `${counted(overall.count, "sample")} of ${counted(overall.documents, "document")}.`;
  const given = entries.filter(([, value]) => value != null);
  return section(`How ${name} was run`, note, h("dl.glossary", {}, given.map(entry)));
}

function comparisonBreakdown() {
  const { by_rung: rungs } = head.comparison;
  const named = Object.entries(rungs).map(([rung, group]) => [`rung ${rung}`, group]);
  return [
    section("What is gated", null, gateTable(gatedGroups())),
    named.length > 0 && section("By rung", "Rungs are shown, and not gated.", gateTable(named)),
    h("div.beside", {}, models.map(protocolSection)),
  ];
}

export function breakdownView(params) {
  if (head.comparison) return comparisonBreakdown();
  const place = modelOf(params);
  const model = models[place];
  const link = (filters, text, view = "samples") =>
    h("a", { href: address(view, { ...filters, model: place || "" }) }, h("bdi", {}, text));
  const tab = (each, n) =>
    h("a.button", {
      href: address("breakdown", { model: n || "" }),
      "aria-current": n === place && "true",
    }, each.name);
  const sameDocuments =
    "The same documents on the same rungs, each against its own clean page. Each document counts once.";
  return [
    models.length > 1 && h("p.chips", {}, models.map(tab)),
    pairedSection(
      "Each trap against its twins",
      "A twin is the same page without the trap.",
      "trap",
      model.trapRises,
      link,
    ),
    trapCounts(model.result, link),
    h("div.beside", {}, rungChart(model.result), heatMap(model.result, link)),
    pairedSection("Which damage hurts most", sameDocuments, "family", model.familyRises, link),
    pairedSection(
      "What each rung adds",
      "Each document against its own clean page.",
      "rung",
      model.rungRises,
      link,
    ),
    groupTables(model, link),
    h("div.beside", {}, fieldsSection(model.result, link), confusionsSection(model)),
    h("div.beside", {}, glossary(), protocolSection(model)),
  ];
}
