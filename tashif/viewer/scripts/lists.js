// The three lists: samples, values that are not right, and a set's ladders.

import { address } from "./address.js";
import { detailsOf, head, isFault, modelOf, models, part, rows, twinIds } from "./data.js";
import { badge, counted, h, meter, percent, table } from "./dom.js";
import {
  chosenRows,
  facetChoices,
  facetTest,
  fall,
  filteredList,
  modelChoice,
  orderChoice,
  outcomeChoice,
  searchTerms,
  wordsOf,
  wordsOfFault,
} from "./filters.js";
import { crop, thumbnail } from "./pictures.js";
import { shownValue } from "./text.js";

/** A sample's address keeps the list's, so that the arrows follow it and Esc returns to it. */
export function sampleAddress(row, from, params, value) {
  return address("sample", { ...params, from, id: row.id, value });
}

export function conditionsOf(row) {
  return [
    row.category,
    row.rung != null && `rung ${row.rung}`,
    row.family,
    row.pages > 1 && `page ${row.page} of ${row.pages}`,
    row.isTranscript && "transcript",
  ].filter(Boolean).join(" · ");
}

export function trapBadges(row) {
  return twinIds.has(row.id) ? badge("twin") : (row.traps ?? []).map((trap) => badge(trap, "trap"));
}

export function shownReading(given, verdict, expected) {
  if (verdict == null) return h("span.quiet", {}, "–");
  const faulty = isFault(verdict);
  return h(
    "span.given",
    {},
    given != null && shownValue(given, expected),
    verdict === "right" && expected != null && h("span.quiet", {}, shownValue(expected)),
    badge(verdict, !faulty ? "good" : verdict === "missing" ? "warn" : "bad"),
  );
}

export function shownTruth(value, model) {
  return [
    value.hidden ? h("span.quiet", {}, "hidden") : shownValue(value.expected, value.given?.[model]),
    value.printed && h("small", {}, "printed as ", shownValue(value.printed)),
    value.bait && h("small", {}, "bait: ", shownValue(value.bait)),
  ];
}

function scoreCell(score) {
  const faults = score.values != null &&
    h("small", {}, `${score.faults} of ${counted(score.values, "value")} not right`);
  return [meter(score.error), faults, (score.flags ?? []).map((flag) => badge(flag, "warn"))];
}

function changeCell(row) {
  const tone = fall(row) > 0 ? "bad" : fall(row) < 0 ? "good" : "plain";
  return [
    badge({ bad: "worse", good: "better", plain: "same" }[tone], tone),
    row.lost > 0 && h("small", {}, `${counted(row.lost, "value")} lost`),
  ];
}

export function samplesTable(shown, params) {
  const name = (row) =>
    h(
      "a.sample-link",
      { href: sampleAddress(row, "samples", params), "data-sample": row.id },
      thumbnail(row),
      h("span", {}, h("bdi", {}, row.id), h("small", {}, conditionsOf(row)), trapBadges(row)),
    );
  const heads = models.length
    ? models.map((model) => models.length > 1 ? `${model.name}: ${head.errorName}` : head.errorName)
    : ["damage", "search's error", "effects"];
  const cells = (row) =>
    row.scores?.map(scoreCell) ??
      [row.damage?.toFixed(2) ?? "–", percent(row.searchError), row.effects?.join(", ") ?? "–"];
  return table(
    ["sample", ...heads, ...(head.comparison ? ["change"] : [])],
    shown.map((row) => [name(row), ...cells(row), ...(head.comparison ? [changeCell(row)] : [])]),
    "samples",
  );
}

export function samplesView(params) {
  return filteredList({
    view: "samples",
    params,
    hint: models.length ? "an id, a condition or a misread value" : "an id or a condition",
    choices: [...modelChoice(), ...outcomeChoice(), ...facetChoices(), ...orderChoice()],
    noun: "sample",
    pageSize: 50,
    find: chosenRows,
    draw: samplesTable,
  });
}

/** The values that `params` ask for. One that was misread comes before one that was left out. */
export async function chosenFaults(params) {
  const [model, terms, inFacets] = [modelOf(params), searchTerms(params), facetTest(params)];
  const hasChange = {
    worse: ([base, next]) => !isFault(base) && isFault(next),
    better: ([base, next]) => isFault(base) && !isFault(next),
    both: (verdicts) => verdicts.every(isFault),
  };
  const change = Object.hasOwn(hasChange, params.change) ? params.change : "worse";
  const counts = head.comparison ? hasChange[change] : (verdicts) => isFault(verdicts[model]);
  const wanted = rows.map(inFacets);
  const found = (await part("faults")).filter((fault) =>
    wanted[fault.row] && counts(fault.verdicts) &&
    (!params.field || fault.field === params.field) &&
    (!params.verdict || fault.verdicts[model] === params.verdict) &&
    terms.every((term) =>
      wordsOfFault(fault).includes(term) || wordsOf(rows[fault.row]).includes(term)
    )
  );
  const rank = ({ verdicts }) => ({ missing: 1, extra: 2 })[verdicts[model]] ?? 0;
  return [0, 1, 2].flatMap((turn) => found.filter((fault) => rank(fault) === turn));
}

export async function faultsTable(faults, params) {
  const model = modelOf(params);
  const cells = async (fault) => {
    const row = rows[fault.row];
    const value = (await detailsOf(row)).values.find(({ name }) => name === fault.path);
    const link = h(
      "a",
      { href: sampleAddress(row, "values", params, fault.path), "data-sample": row.id },
      h("bdi.path", {}, fault.path),
    );
    return [
      [link, fault.trap && badge(fault.trap, "trap"), h("small", {}, h("bdi", {}, row.id))],
      crop(row, value.boxes?.[0]),
      shownTruth(value, model),
      ...fault.verdicts.map((verdict, n) => shownReading(fault.given[n], verdict, fault.expected)),
    ];
  };
  const heads = ["value", "on the page", "truth", ...readingHeads()];
  return table(heads, await Promise.all(faults.map(cells)), "values");
}

export function readingHeads() {
  return models.map((model) => models.length > 1 ? model.name : "reading");
}

export async function valuesView(params) {
  const faults = await part("faults");
  const among = (name, values) => {
    const known = [...new Set(values)].filter(Boolean).sort();
    return [name, name, [["", "any"], ...known.map((value) => [value, value])]];
  };
  const changes = [["", "got worse"], ["better", "got better"], ["both", "not right in both"]];
  return filteredList({
    view: "values",
    params,
    hint: "a value, a reading, a field or an id",
    choices: [
      ...modelChoice(),
      ...(head.comparison ? [["change", "change", changes]] : []),
      among("field", faults.map((fault) => fault.field)),
      among("verdict", faults.flatMap((fault) => fault.verdicts).filter(isFault)),
      ...facetChoices(),
    ],
    noun: "value",
    pageSize: 25,
    find: chosenFaults,
    draw: faultsTable,
  });
}

function ladderCard(row, params) {
  const title = row.rung == null ? row.id : `Rung ${row.rung} · ${row.family ?? ""}`;
  return h(
    "a.card",
    { href: sampleAddress(row, "ladders", params), "data-sample": row.id },
    thumbnail(row),
    h("b", {}, h("bdi", {}, title)),
    row.pages > 1 && h("small", {}, `page ${row.page} of ${row.pages}`),
    h("small", {}, row.effects?.join(", ") ?? row.category),
    trapBadges(row),
  );
}

function ladder(members, params) {
  const [first] = members;
  if (members.length === 1 && first.image) return ladderCard(first, params);
  const pictures = members.filter((row) => row.image);
  const texts = members.filter((row) => !row.image);
  const textLink = (row) =>
    h(
      "a.button",
      { href: sampleAddress(row, "ladders", params), "data-sample": row.id },
      `rung ${row.rung} · ${row.family}`,
    );
  const summary = h("summary", {}, counted(texts.length, "transcript"));
  return h(
    "section.ladder",
    {},
    h("h2", {}, h("bdi", {}, first.document), " ", h("span.quiet", {}, first.category)),
    h("div.gallery", {}, pictures.map((row) => ladderCard(row, params))),
    texts.length > 0 &&
      h("details", { open: !pictures.length }, summary, h("p.chips", {}, texts.map(textLink))),
  );
}

export function laddersView(params) {
  const documents = async (
    asked,
  ) => [...Map.groupBy(await chosenRows(asked), (row) => row.document).values()];
  return filteredList({
    view: "ladders",
    params,
    hint: "an id or a condition",
    choices: facetChoices(),
    noun: "document",
    pageSize: head.samples > 3 * head.documents ? 8 : 48,
    find: documents,
    draw: (shown, asked) => h("div.gallery", {}, shown.map((members) => ladder(members, asked))),
  });
}
