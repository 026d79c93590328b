// Which samples an address asks for, in which order, and the controls that change it.

import { address, amendAddress } from "./address.js";
import { allRowsLoaded, head, loadRows, modelOf, models, part, rows } from "./data.js";
import { counted, fill, h } from "./dom.js";

const ROWS_LOADED_UNASKED = 50000;
const FACETS = {
  category: (row) => [row.category],
  rung: (row) => [row.rung],
  family: (row) => [row.family],
  trap: (row) => row.traps ?? [],
  effect: (row) => models.length && row.traps ? [] : row.effects ?? [],
  writing: (row) => row.writing ?? [],
  kind: (row) => [row.isTranscript ? "transcript" : "image"],
};
const collator = new Intl.Collator("en", { numeric: true });

/** How far a sample fell from the base result to the new one. Each lost value counts for 1. */
export function fall(row) {
  return row.lost - row.gained + (row.scores[1].error ?? 0) - (row.scores[0].error ?? 0);
}

const OUTCOMES = {
  ...(head.comparison && {
    worse: ["got worse", (row) => row.lost > 0 || row.scores[1].error > row.scores[0].error],
    better: ["got better", (row) => row.gained > 0 || row.scores[1].error < row.scores[0].error],
  }),
  faulty: ["a value not right", (_, score) => score.faults > 0],
  faultless: ["faultless", (_, score) => !score.faults && !score.error],
  unanswered: ["no reply", (_, score) => score.flags?.includes("no reply")],
  loops: ["loops", (_, score) => score.flags?.includes("loops")],
  cut: ["cut short", (_, score) => score.flags?.includes("cut short")],
  not_json: ["not JSON", (_, score) => score.flags?.includes("not JSON")],
};

// The first is the default. Each gives a number, and the least comes first.
const ORDERS = {
  ...(head.comparison && { fall: ["largest fall", (row) => -fall(row)] }),
  ...(models.length && {
    error: ["highest error", (_, score) => -(score.error ?? 0)],
    faults: ["most values not right", (_, score) => -(score.faults ?? 0)],
    best: ["lowest error", (_, score) => score.error ?? 0],
  }),
  ...Object.fromEntries(
    (head.metrics ?? []).filter(({ key }) => models[0].shownMetrics.includes(key)).map((
      { key, name, lowerIsBetter },
    ) => [key, [
      `worst ${name}`,
      (_, score) => lowerIsBetter ? -(score[key] ?? 0) : score[key] ?? 2,
    ]]),
  ),
  set: ["the set's order", (row) => row.place],
  damage: ["most damage", (row) => -(row.damage ?? row.rung ?? 0)],
};

export function loadUsualRows() {
  return loadRows(() => rows.length >= ROWS_LOADED_UNASKED);
}

export function facetTest(params) {
  const asked = Object.entries(FACETS).filter(([name]) => params[name]);
  return (row) => asked.every(([name, of]) => of(row).some((tag) => `${tag}` === params[name]));
}

export function searchTerms(params) {
  return (params.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);
}

export function wordsOf(row) {
  row.words ??= [row.id, row.document, ...Object.values(FACETS).flatMap((of) => of(row))]
    .join(" ").toLowerCase();
  return row.words;
}

export function wordsOfFault(fault) {
  fault.words ??= [fault.path, fault.expected, ...fault.given].join(" ").toLowerCase();
  return fault.words;
}

/** The samples that `params` ask for, in order. */
export async function chosenRows(params) {
  const [model, terms, inFacets] = [modelOf(params), searchTerms(params), facetTest(params)];
  const [, hasOutcome] = models.length && Object.hasOwn(OUTCOMES, params.only)
    ? OUTCOMES[params.only]
    : [];
  const faults = terms.length && models.length ? await part("faults") : [];
  const holding = terms.map((term) =>
    new Set(faults.filter((fault) => wordsOfFault(fault).includes(term)).map(({ row }) => row))
  );
  const [, key] = Object.hasOwn(ORDERS, params.sort)
    ? ORDERS[params.sort]
    : Object.values(ORDERS)[0];
  return rows
    .filter((row) =>
      inFacets(row) && (hasOutcome?.(row, row.scores[model]) ?? true) &&
      terms.every((term, place) => wordsOf(row).includes(term) || holding[place].has(row.place))
    )
    .map((row) => [key(row, row.scores?.[model]), row])
    .sort(([one], [other]) => one - other)
    .map(([, row]) => row);
}

/** The choices of each facet that tells some samples from others. */
export function facetChoices() {
  return Object.entries(FACETS).flatMap(([name, of]) => {
    const tags = new Set();
    for (const row of rows) for (const tag of of(row)) if (tag != null) tags.add(`${tag}`);
    const tellsApart = tags.size > 1 || (tags.size && rows.some((row) => of(row)[0] == null));
    const options = [...tags].sort(collator.compare).map((tag) => [tag, tag]);
    return tellsApart ? [[name, name, [["", "any"], ...options]]] : [];
  });
}

export function modelChoice() {
  if (models.length < 2 || head.comparison) return [];
  return [["model", "model", models.map((model, place) => [place || "", model.name])]];
}

export function outcomeChoice() {
  const occur = Object.entries(OUTCOMES).filter(([, [, holds]]) =>
    rows.some((row) => row.scores?.some((score) => holds(row, score)))
  );
  const options = occur.map(([key, [name]]) => [key, name]);
  return options.length ? [["only", "outcome", [["", "any"], ...options]]] : [];
}

export function orderChoice() {
  return [[
    "sort",
    "sort by",
    Object.entries(ORDERS).map(([key, [name]], n) => [n ? key : "", name]),
  ]];
}

function pager(view, params, page, pages) {
  const link = (to, text) => h("a.button", { href: address(view, { ...params, page: to }) }, text);
  return pages > 1 && h(
    "nav.pager",
    { "aria-label": "Pages of the list" },
    page > 1 && link(page - 1, "← Previous"),
    h("span", {}, `Page ${page} of ${pages}`),
    page < pages && link(page + 1, "Next →"),
  );
}

function controls(params, hint, choices, change) {
  const choice = ([name, label, options]) => {
    const asked = params[name] ?? "";
    const known = options.some(([value]) => `${value}` === asked);
    const option = ([value, text]) => h("option", { value, selected: `${value}` === asked }, text);
    const all = known ? options : [...options, [asked, asked]];
    return h("label", {}, h("span", {}, label), h("select", { name }, all.map(option)));
  };
  const search = h("input", { type: "search", name: "q", value: params.q, placeholder: hint });
  const folded = matchMedia("(max-width: 700px)").matches;
  return h(
    "div.filters",
    { role: "search", oninput: ({ target }) => change({ [target.name]: target.value, page: "" }) },
    h("label.search", {}, h("span", {}, "search"), search),
    h("details", { open: !folded }, h("summary", {}, "Filters"), h("div", {}, choices.map(choice))),
  );
}

/** A list under its controls. `find` gives the items for an address, and `draw` a page of them. */
export async function filteredList({ view, params, hint, choices, noun, pageSize, find, draw }) {
  const [status, list] = [h("p.quiet.count", { role: "status" }), h("div", {})];
  let latest;
  async function show(asked) {
    latest = asked;
    const items = await find(asked);
    const pages = Math.ceil(items.length / pageSize);
    const page = Math.max(1, Math.min(pages, Math.trunc(asked.page) || 1));
    const drawn = await draw(items.slice((page - 1) * pageSize, page * pageSize), asked);
    if (latest !== asked) return;
    const loadRest = () => loadRows(() => false).then(() => show(latest));
    fill(
      status,
      counted(items.length, noun),
      !allRowsLoaded() && [
        `, among the first ${counted(rows.length, "sample")}. `,
        h("button.button", { onclick: loadRest }, "Load the rest"),
      ],
    );
    const clear = h("a", { href: address(view) }, "Clear the filters");
    const none = h("p.notice", {}, "Nothing matches. ", clear);
    fill(list, items.length ? drawn : none, pager(view, asked, page, pages));
  }
  await show(params);
  return [controls(params, hint, choices, (changes) => show(amendAddress(changes))), status, list];
}
