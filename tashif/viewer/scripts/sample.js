// One sample: its image with boxes, its values, and its truth against each reading.

import { address, amendAddress } from "./address.js";
import {
  detailsOf,
  head,
  inSet,
  isFault,
  loadRows,
  modelOf,
  models,
  rows,
  rowsById,
  twinIds,
} from "./data.js";
import { badge, counted, h, percent, section, table } from "./dom.js";
import { chosenRows } from "./filters.js";
import {
  chosenFaults,
  conditionsOf,
  readingHeads,
  shownReading,
  shownTruth,
  trapBadges,
} from "./lists.js";
import { boxedPage, crop } from "./pictures.js";
import { shownValue, textPanel } from "./text.js";

const MOST_LINES_UNFOLDED = 25;

/** A link that `key` follows too; see main.js. */
function keyLink(key, href, text) {
  const attributes = { href, "data-key": key, "aria-keyshortcuts": key };
  return href ? h("a.button", attributes, text) : h("span.button.idle", {}, text);
}

async function stepBar(row, params) {
  const { id: _id, value: _value, zoom: _zoom, from, ...filters } = params;
  const list = from === "values"
    ? [...new Set((await chosenFaults(filters)).map((fault) => rows[fault.row]))]
    : await chosenRows(filters);
  const place = list.indexOf(row);
  const step = (by) =>
    list[place + by] && address("sample", { ...filters, from, id: list[place + by].id });
  return h(
    "nav.steps",
    { "aria-label": "Other samples" },
    keyLink("Escape", address(from ?? "samples", filters), "Back to the list"),
    keyLink("ArrowLeft", step(-1), "← Previous"),
    keyLink("ArrowRight", step(1), "Next →"),
    place >= 0 && h("span.quiet", {}, `${place + 1} of ${list.length.toLocaleString("en")}`),
  );
}

/** A trap changes few characters, so its values tell more where there are any. */
function harm(row, params) {
  const { faults, error } = row.scores[modelOf(params)];
  return faults == null ? percent(error) : `${faults} not right`;
}

/** The same page on every rung, as links. */
function ladderSteps(row, params) {
  const isPaired = (other) => Boolean(other.traps) || twinIds.has(other.id);
  const family = (other) => other.rung ? other.family ?? "" : "";
  const inOrder = (one, other) =>
    isPaired(one) || isPaired(other)
      ? isPaired(one) - isPaired(other)
      : family(one).localeCompare(family(other)) || one.rung - other.rung;
  const label = (other) =>
    isPaired(other)
      ? other.traps?.join(", ") ?? "twin"
      : other.rung == null
      ? other.id
      : `rung ${other.rung}`;
  const ladder = rows
    .filter((other) =>
      other.document === row.document && other.page === row.page && !other.image === !row.image
    )
    .filter((other) => other === row || !twinIds.has(other.id))
    .sort(inOrder);
  if (ladder.length < 2) return null;
  const place = ladder.indexOf(row);
  const step = (other) => {
    const error = other.scores?.[modelOf(params)].error;
    const key = ladder[place - 1] === other ? "[" : ladder[place + 1] === other && "]";
    return h(
      "a.step",
      {
        href: address("sample", { ...params, id: other.id }),
        title: other.id,
        "aria-current": other === row && "true",
        "data-key": key,
        "--share": Math.min(1, error ?? 0),
      },
      label(other),
      error != null && h("small", {}, isPaired(other) ? harm(other, params) : percent(error)),
    );
  };
  const groups = [
    ...Map.groupBy(ladder, (other) => isPaired(other) ? "traps" : other.family ?? ""),
  ];
  return h(
    "nav.ladder-steps",
    { "aria-label": "This document's ladder" },
    groups.map(([name, steps]) => h("div", {}, h("span.quiet", {}, name), steps.map(step))),
  );
}

/** Scrolls an image within its frame, and leaves the window where it is. */
function centreChosenBox(root) {
  const box = root.querySelector("polygon.chosen");
  if (!box) return;
  const frame = box.closest(".frame");
  const [inner, outer] = [box, frame].map((element) => element.getBoundingClientRect());
  frame.scrollBy(
    inner.x + inner.width / 2 - outer.x - outer.width / 2,
    inner.y + inner.height / 2 - outer.y - outer.height / 2,
  );
}

/** Ties a value's row to its box: both are marked, and the other one is brought into view. */
function chooseValue(root, name, reveal) {
  for (const element of root.querySelectorAll("[data-value]")) {
    const chosen = element.dataset.value === name;
    element.classList.toggle("chosen", chosen);
    if (!chosen || !element.matches(reveal)) continue;
    element.closest("details")?.setAttribute("open", "");
    element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  centreChosenBox(root);
}

function pageFigure({ row, details }, caption, model, choose) {
  const boxes = details.values.flatMap((value) => {
    const tone = isFault(value.verdicts?.[model]) ? "bad" : value.trap ? "trap" : "plain";
    const box = { tone, name: value.name, choose: () => choose(value.name, "tr") };
    return (value.boxes ?? []).map((corners) => ({ ...box, corners }));
  });
  return h("figure", {}, caption && h("figcaption", {}, caption), boxedPage(row, boxes));
}

function pictures(own, twin, params, choose) {
  const model = modelOf(params);
  const caption = ({ row }, title) => [
    h("a", { href: address("sample", { ...params, id: row.id }) }, title),
    row.scores && ` · ${harm(row, params)}`,
  ];
  const frame = h(
    "div.frame",
    { tabindex: 0, role: "group", "aria-label": "The page's image" },
    pageFigure(own, twin && caption(own, "With traps"), model, choose),
    twin && pageFigure(twin, caption(twin, "Its twin, without"), model, choose),
    (own.details.laterPages ?? []).map((page) => h("figure", {}, boxedPage(page, []))),
  );
  const zoom = h("button.button", { "data-key": "z", "aria-keyshortcuts": "z" }, "Enlarge");
  const setZoom = (on) => {
    frame.classList.toggle("enlarged", on);
    zoom.setAttribute("aria-pressed", `${on}`);
    centreChosenBox(frame);
  };
  zoom.onclick = () => setZoom(!!amendAddress({ zoom: zoom.ariaPressed === "true" ? "" : 1 }).zoom);
  setZoom(!!params.zoom);
  frame.addEventListener("load", () => centreChosenBox(frame), { capture: true });
  return h("div.pictures", {}, h("p.chips", {}, zoom), frame);
}

function valuesTable(values, own, twin, model, choose) {
  const twinCell = (value) => {
    const other = twin.details.values.find(({ name }) => name === value.name);
    if (!other) return "–";
    const reading = other.verdicts
      ? shownReading(other.given[model], other.verdicts[model], other.expected)
      : shownValue(other.expected);
    return [crop(twin.row, other.boxes?.[0]), reading];
  };
  const cells = (value) => [
    [
      h("button.path", { onclick: () => choose(value.name, "polygon") }, h("bdi", {}, value.name)),
      value.trap && badge(value.trap, "trap"),
    ],
    crop(own.row, value.boxes?.[0]),
    shownTruth(value, model),
    ...models.map((_, n) => shownReading(value.given?.[n], value.verdicts?.[n], value.expected)),
    ...(twin ? [twinCell(value)] : []),
  ];
  const heads = ["value", "on the page", "truth", ...readingHeads(), ...(twin ? ["twin"] : [])];
  const shown = table(heads, values.map(cells), "values");
  shown.querySelectorAll("tbody tr").forEach((line, n) => line.dataset.value = values[n].name);
  return shown;
}

function valuesSection(own, twin, model, choose) {
  const { values } = own.details;
  if (!values.length) return null;
  const shown = (some) => some.length > 0 && valuesTable(some, own, twin, model, choose);
  if (!values.some((value) => value.verdicts)) return section("True values", null, shown(values));
  const matters = (value) => value.bait || value.hidden || value.verdicts?.some(isFault);
  const [first, rest] = [values.filter(matters), values.filter((value) => !matters(value))];
  const summary = h("summary", {}, `${counted(rest.length, "value")} with no fault`);
  const others = rest.length > 0 && h("details", { open: !first.length }, summary, shown(rest));
  return section("Values", null, shown(first), others);
}

/** A long page starts with only its differing lines, so that truth and reading fit one screen. */
function foldingBox(texts) {
  const checked = texts.querySelectorAll(".truth :is(p, tr)").length > MOST_LINES_UNFOLDED;
  texts.classList.toggle("folded", checked);
  const onchange = ({ target }) => texts.classList.toggle("folded", target.checked);
  const box = h("input", { type: "checkbox", checked, onchange });
  return h("p", {}, h("label", {}, box, " Only the lines that differ"));
}

function textSection({ details }, model) {
  const { readings = [] } = details;
  const direction = details.direction ?? readings[model]?.direction;
  const truth = readings[model]?.truth ?? details.truth;
  const reading = ({ title, text, raw, json }, place) => {
    const name = title ?? readingHeads()[place];
    if (!text) return h("div.text", {}, h("h3", {}, name), h("pre.paper", {}, json || "(empty)"));
    const panel = textPanel(name, "reading", text, direction);
    const source = raw && h("pre", { dir: "auto" }, raw);
    if (source) panel.append(h("details", {}, h("summary", {}, "As the model wrote it"), source));
    return panel;
  };
  const panels = [
    details.input && textPanel("transcript given", "input", details.input, direction),
    truth && textPanel("truth", "truth", truth, direction),
    ...readings.map((each, place) => each && reading(each, place)),
  ].filter(Boolean);
  const compared = readings.some((each) => each?.truth);
  const note = compared
    ? "Words that differ are marked. Those with dots under them were read, but in another place."
    : null;
  const texts = h("div.texts", {}, panels);
  const fold = compared && texts.querySelector("mark") && foldingBox(texts);
  return panels.length > 0 && section("Text", note, fold, texts);
}

function scoresSection({ row }) {
  const scores = row.scores ?? [];
  const shown = (head.metrics ?? []).filter(({ key }) =>
    scores.some((each, place) => each[key] != null && models[place].shownMetrics.includes(key))
  );
  const line = (each, place) => [
    h("b", {}, models[place].name),
    shown.map(({ key, name, meaning }) =>
      h("span", { title: meaning }, `${name} `, h("b", {}, percent(each[key])))
    ),
    (each.flags ?? []).map((flag) => badge(flag, "warn")),
    each.failure && h("span.failure", {}, each.failure),
  ];
  return scores.map((each, place) => h("p.chips.scores", {}, line(each, place)));
}

function originSection({ row, details }) {
  const inIndex = head.index && `${head.index}${address("sample", { id: row.id })}`;
  const links = [
    [inIndex, "This sample in the set's index"],
    [inSet(row.image), "Image file"],
    [inSet(details.annotation), "Annotation"],
  ].filter(([href]) => href);
  const facts = [
    details.steps && h("p.chips", {}, details.steps.map((step) => badge(step))),
    row.damage > 0 && h("p", {}, `Measured damage: ${row.damage.toFixed(2)}.`),
    row.searchError != null && h(
      "p.search-error",
      {},
      h("b", {}, `The search's error was ${percent(row.searchError)}. `),
      head.searchErrorMeaning,
    ),
    details.credit && h("p", {}, details.credit),
    links.length > 0 && h("p.chips", {}, links.map(([href, text]) => h("a", { href }, text))),
  ].filter(Boolean);
  return facts.length > 0 && section("How it was made", null, facts);
}

export async function sampleView(params) {
  await loadRows(() =>
    rowsById.has(params.id) && rows.at(-1).document !== rowsById.get(params.id).document
  );
  const row = rowsById.get(params.id);
  if (!row) throw new Error(`There is no sample called ${params.id}.`);
  const withDetails = async (each) => each && { row: each, details: await detailsOf(each) };
  const [own, twin] = await Promise.all(
    [row, row.traps && rowsById.get(row.twin)].map(withDetails),
  );
  const [root, model] = [h("div.sample", { class: twin && "twinned" }), modelOf(params)];
  const choose = (name, reveal) => chooseValue(root, amendAddress({ value: name }).value, reveal);
  const facts = [
    valuesSection(own, twin, model, choose),
    textSection(own, model),
    originSection(own),
  ];
  root.append(
    ...[row.image && pictures(own, twin, params, choose), h("div.facts", {}, facts)].filter(
      Boolean,
    ),
  );
  if (params.value) requestAnimationFrame(() => chooseValue(root, params.value, "tr"));
  return [
    await stepBar(row, params),
    h("h2.sample-name", {}, h("bdi", {}, row.id)),
    h("p.chips.quiet", {}, conditionsOf(row), trapBadges(row)),
    scoresSection(own),
    ladderSteps(row, params),
    root,
  ];
}
