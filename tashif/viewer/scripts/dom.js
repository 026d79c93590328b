// Building elements. Strings only ever become text nodes, so no text is taken for markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces an element's children. Lists are flattened, and null and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

/** An element. `tag` may carry classes, as in "p.quiet.small". */
export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = filled(document.createElement(name), attributes, children);
  element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function section(title, note, ...children) {
  return h("section", {}, h("h2", {}, title), note && h("p.quiet", {}, note), children);
}

/** A table whose first cell heads its row. On a phone, each row becomes a labelled card. */
export function table(heads, rows, classes = "figures") {
  const cell = (content, column) =>
    column ? h("td", { "data-label": heads[column] }, content) : h("th", { scope: "row" }, content);
  const element = h(
    `table.cards.${classes}`,
    {},
    h("thead", {}, h("tr", {}, heads.map((head) => h("th", { scope: "col" }, head)))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map(cell)))),
  );
  return h("div.table", {}, element);
}

/** What may be wider than the screen scrolls by itself, and by the keyboard too. */
export function scroller(label, ...children) {
  return h("div.scroll", { tabindex: 0, role: "group", "aria-label": label }, children);
}

export function badge(text, tone = "plain") {
  return h(`span.badge.${tone}`, {}, text);
}

/** A rate, never rounded to 0% or 100% unless it is exactly that. */
export function percent(rate) {
  if (rate == null) return "–";
  if (rate > 0 && rate < 0.0005) return "<0.1%";
  if (rate >= 0.9995 && rate < 1) return ">99.9%";
  const tie = (100 * rate) % 1 === 0.25; // which the terminal rounds down, to the even digit
  return `${(100 * rate - (tie ? 0.01 : 0)).toFixed(1)}%`;
}

export function points(change) {
  return `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(1)}`;
}

export function range(ends, written = percent) {
  return ends && h("small", {}, `${written(ends[0])} to ${written(ends[1])}`);
}

export function counted(count, one) {
  return `${count.toLocaleString("en")} ${one}${count === 1 ? "" : "s"}`;
}

export function meter(rate) {
  return h("span.meter", { "--share": Math.min(1, rate ?? 0) }, percent(rate));
}
