// Draws the view that the address names, and listens to the keys.

import { address, currentAddress } from "./address.js";
import { breakdownView } from "./breakdown.js";
import { head, models, part } from "./data.js";
import { counted, fill, h } from "./dom.js";
import { loadUsualRows, wordsOfFault } from "./filters.js";
import { laddersView, samplesView, valuesView } from "./lists.js";
import { overviewView } from "./overview.js";
import { sampleView } from "./sample.js";

const TABS = new Map(
  models.length
    ? [
      ["overview", ["Overview", overviewView]],
      ...(head.hasValues ? [["values", ["Wrong values", valuesView]]] : []),
      ["samples", ["Samples", samplesView]],
      ["breakdown", ["Breakdown", breakdownView]],
    ]
    : [["ladders", ["Documents", laddersView]], ["samples", ["Samples", samplesView]]],
);
const main = document.querySelector("main");
let drawn = null; // the address on the screen

function tabs(open, params) {
  const tab = ([view, [name]]) =>
    h("a", {
      href: address(view, { model: params.model }),
      "aria-current": view === open && "page",
    }, name);
  return [...TABS].map(tab);
}

function preface() {
  const skipped = head.skipped?.length > 0 && h(
    "details.notice",
    {},
    h("summary", {}, `${counted(head.skippedCount, "document")} gave no samples`),
    head.skipped.map((reason) => h("p", {}, reason)),
  );
  return [(head.notices ?? []).map((notice) => h("p.notice", {}, notice)), skipped];
}

async function draw() {
  const { hash } = location;
  const { view, params } = currentAddress();
  const [first] = TABS.keys();
  const known = view === "sample" || TABS.has(view) ? view : first;
  if (known !== view) history.replaceState(null, "", address(known, params));
  const asked = known === view ? hash : location.hash;
  let content;
  try {
    await loadUsualRows();
    content = await (known === "sample" ? sampleView : TABS.get(known)[1])(params);
  } catch (error) {
    content = h("p.notice.bad", { role: "alert" }, error.message);
  }
  if (location.hash !== asked) return;
  const open = known === "sample" ? params.from ?? "samples" : known;
  fill(document.querySelector("header nav"), tabs(open, params));
  fill(main, known === first && preface(), content);
  main.dataset.address = asked;
  if (drawn) placeFocus(drawn, known);
  drawn = { view: known, params };
}

/** Coming back from a sample, the keyboard carries on from that sample's link. */
function placeFocus(before, view) {
  const links = before.view === "sample" ? [...main.querySelectorAll("[data-sample]")] : [];
  const left = links.find((link) => link.dataset.sample === before.params.id);
  if (left) return left.focus();
  main.focus({ preventScroll: true });
  if (view !== "sample" || before.view !== "sample") scrollTo(0, 0);
}

function followKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || (event.altKey && key.length > 1)) return;
  if (target.matches("[type=search], select")) return;
  const scrolls = target.scrollWidth > target.clientWidth && target.matches(".scroll, .frame");
  if (scrolls && key.startsWith("Arrow")) return;
  const enlarged = key === "Escape" && main.querySelector("[aria-pressed=true]");
  const search = key === "/" && main.querySelector("input[type=search]");
  const control = enlarged || main.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (search) search.focus();
  else if (control) control.click();
  else return;
  event.preventDefault();
}

if (head.index) {
  document.querySelector("header p").append(" · ", h("a", { href: head.index }, "Browse the set"));
}
addEventListener("hashchange", draw);
addEventListener("keydown", followKey);
await draw();
// The first search would otherwise wait for this.
if (head.hasValues) setTimeout(async () => (await part("faults")).forEach(wordsOfFault), 500);
