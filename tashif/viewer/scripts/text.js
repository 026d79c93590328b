// Truths and readings, laid out in the page's order whatever their scripts.

import { head } from "./data.js";
import { counted, h, scroller } from "./dom.js";

const ARABIC_LETTER = /(?=\p{L})\p{Script=Arabic}/u;
const OTHER_LETTER = /(?!\p{Script=Arabic})\p{L}/u;
// After Arabic letters, a browser would show 2026-10-16 as 16-10-2026.
const JOINED_NUMBERS = /((?:[A-Za-z]+-)?\p{Nd}+(?:[-/]\p{Nd}+)+|\+\p{Nd}+(?: \p{Nd}+)*)/u;
const MOST_LETTERS_COMPARED = 80;
const LONG_VALUE = 12; // characters, beyond which it may be broken over lines
const graphemes = new Intl.Segmenter();

function isolated(text) {
  return text.split(JOINED_NUMBERS).map((piece, place) =>
    place % 2 ? h("bdo", { dir: "ltr" }, piece) : piece
  );
}

/** A line in both scripts, or in neither, runs as its page does. */
function directionOf(runs, pageDirection) {
  const text = runs.map((run) => run.text ?? run).join("");
  const [arabic, other] = [ARABIC_LETTER.test(text), OTHER_LETTER.test(text)];
  return arabic === other ? pageDirection : arabic ? "rtl" : "ltr";
}

function shownRun(run) {
  if (typeof run === "string") return isolated(run);
  const text = run.differs
    ? h("mark", { class: run.moved && "moved" }, isolated(run.text))
    : isolated(run.text);
  return run.struck ? h("s", { dir: "auto", title: "struck out on the page" }, text) : text;
}

function shownCell(cell, direction) {
  const runs = cell.runs ?? cell;
  const isFigure = !/\p{L}/u.test(runs.map((run) => run.text ?? run).join(""));
  const figureAlone = isFigure && !runs.some((run) => run.struck);
  return h(
    "td",
    { rowspan: cell.rows, colspan: cell.columns },
    h("bdi", { dir: figureAlone ? "ltr" : directionOf(runs, direction) }, runs.map(shownRun)),
  );
}

function shownBlock(block, direction) {
  if (block.leftOut) {
    return h("p.quiet", { dir: "ltr" }, `… and ${counted(block.leftOut, "more word")}`);
  }
  if (!block.table) {
    return h("p", {}, h("bdi", { dir: directionOf(block, direction) }, block.map(shownRun)));
  }
  const shownRow = (cells) => h("tr", {}, cells.map((cell) => shownCell(cell, direction)));
  return scroller("A table of the page", h("table", {}, h("tbody", {}, block.table.map(shownRow))));
}

export function textPanel(title, kind, blocks, direction) {
  const shown = blocks.map((block) => shownBlock(block, direction));
  return h(
    `div.text.${kind}`,
    {},
    h("h3", {}, title),
    h("div.paper", { dir: direction }, shown.length ? shown : h("p.quiet", {}, "(empty)")),
  );
}

/** For each of `letters`, whether it is outside their longest run in common with `others`. */
function unshared(letters, others) {
  const longest = Array.from(
    { length: letters.length + 1 },
    () => Array(others.length + 1).fill(0),
  );
  for (let i = letters.length - 1; i >= 0; i--) {
    for (let j = others.length - 1; j >= 0; j--) {
      longest[i][j] = letters[i] === others[j]
        ? longest[i + 1][j + 1] + 1
        : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const differs = letters.map(() => true);
  for (let i = 0, j = 0; i < letters.length && j < others.length;) {
    if (letters[i] === others[j]) {
      differs[i++] = false;
      j++;
    } else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return differs;
}

/** As a value is scored: without its case, its vowel marks or the script of its digits. */
function folded(text) {
  return Array.from(text.normalize(), (letter) => head.folds[letter] ?? letter).join("")
    .toLowerCase();
}

/** For each piece of a value, whether to mark it. Spaces are marked only if nothing else is. */
function differing(pieces, others) {
  const [keys, otherKeys] = [pieces, others].map((each) => each.map(folded));
  const [bare, otherBare] = [keys, otherKeys].map((each) => each.filter((key) => key.trim()));
  if (bare.join("") === otherBare.join("")) return unshared(keys, otherKeys);
  const differs = unshared(bare, otherBare);
  const shared = differs.filter((each) => !each).length;
  if (2 * shared < Math.max(bare.length, otherBare.length)) return keys.map(() => true);
  return keys.map((key) => key.trim() !== "" && differs.shift());
}

/** One value. Against `other`, its differing letters are marked; or its words, if letters join. */
export function shownValue(text, other) {
  if (text == null || text === "") return h("span.quiet", {}, "nothing");
  const joins = ARABIC_LETTER.test(text);
  const attributes = { dir: joins ? "auto" : "ltr", class: text.length > LONG_VALUE && "long" };
  const element = (content) => h("bdi.value", attributes, content);
  if (!other || Math.max(text.length, other.length) > MOST_LETTERS_COMPARED) {
    return element(isolated(text));
  }
  const [pieces, others] = [text, other].map((each) =>
    joins ? each.split(/( )/) : Array.from(graphemes.segment(each), (found) => found.segment)
  );
  const differs = differing(pieces, others);
  const stretches = [];
  pieces.forEach((piece, place) => {
    if (differs[place] !== differs[place - 1]) {
      stretches.push({ differs: differs[place], text: "" });
    }
    stretches.at(-1).text += piece;
  });
  return element(stretches.map((each) => each.differs ? h("mark", {}, each.text) : each.text));
}
