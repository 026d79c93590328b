// The page's data. Only `head` is read at once; the rest comes in parts, as it is needed.

export const head = JSON.parse(document.getElementById("head").textContent);
export const models = head.models ?? [];
/** One for each sample loaded so far, in the set's order. */
export const rows = [];
export const rowsById = new Map();
export const twinIds = new Set();

const parts = new Map();
const arrivals = new Map();
let listsLoaded = 0;

/** A part that stands in a file beside the page is a script, since a file may fetch nothing. */
globalThis.receivePart = (name, json) => arrivals.get(name)?.(JSON.parse(json));

function partFromFile(name) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    const path = `${head.partsFolder}/${name}.js`;
    arrivals.set(name, resolve);
    script.src = path;
    script.onload = script.onerror = () =>
      reject(new Error(`${path} is missing or damaged. Keep this page in its set's folder.`));
    document.head.append(script);
  });
}

function partFromPage(element) {
  const bytes = Uint8Array.from(atob(element.textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

export function part(name) {
  if (!parts.has(name)) {
    const element = document.getElementById(`part-${name}`);
    parts.set(name, element ? partFromPage(element) : partFromFile(name));
  }
  return parts.get(name);
}

export function allRowsLoaded() {
  return listsLoaded === head.lists;
}

/** Loads lists of rows until `enough` holds or none is left. */
export async function loadRows(enough) {
  while (!allRowsLoaded() && !enough()) {
    const number = listsLoaded;
    const list = await part(`rows-${number}`);
    if (number !== listsLoaded) continue;
    listsLoaded += 1;
    for (const row of list) {
      row.place = rows.length;
      rows.push(row);
      rowsById.set(row.id, row);
      if (row.traps) twinIds.add(row.twin);
    }
  }
}

export async function detailsOf(row) {
  const size = head.detailsInPart;
  return (await part(`details-${Math.floor(row.place / size)}`))[row.place % size];
}

/** The place of the result that an address asks for. A comparison is about its new result. */
export function modelOf(params) {
  const place = head.comparison ? 1 : Number(params.model);
  return models[place] ? place : 0;
}

/** The address of one of the set's files, or null if the set is not at hand. */
export function inSet(path) {
  if (head.root == null || !path) return null;
  return head.root + path.split("/").map(encodeURIComponent).join("/");
}

export function isFault(verdict) {
  return verdict != null && verdict !== "right" && verdict !== "inferred";
}
