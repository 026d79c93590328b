// A sample's image: whole, with boxes on it, or cut down to one value.

import { inSet } from "./data.js";
import { h, svg } from "./dom.js";

const MOST_IMAGES_KEPT = 40;
const SHARPNESS = 2; // canvas pixels for each pixel of the screen
const MOST_ENLARGED = 3;
const loadedImages = new Map();

const pageIsRead = new Promise((resolve) => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
  else resolve();
});

/** Shows the set's own file, or else the smaller copy that a report may hold. */
function trySources(image, row, giveUp) {
  const tryCopy = async () => {
    await pageIsRead;
    const copy = document.getElementById(`image-${row.place}`)?.textContent;
    image.onerror = giveUp;
    if (copy) image.src = copy;
    else giveUp();
  };
  image.onerror = tryCopy;
  if (inSet(row.image)) image.src = inSet(row.image);
  else tryCopy();
}

/** The image and the size to which its boxes refer; or null, if it cannot be had. */
function loadImage(row) {
  if (!loadedImages.has(row.id)) {
    const loading = new Promise((resolve) => {
      const image = new Image();
      image.onload = () =>
        resolve({ image, size: row.size ?? [image.naturalWidth, image.naturalHeight] });
      trySources(image, row, () => resolve(null));
    });
    loadedImages.set(row.id, loading);
    if (loadedImages.size > MOST_IMAGES_KEPT) loadedImages.delete(loadedImages.keys().next().value);
  }
  return loadedImages.get(row.id);
}

export function thumbnail(row) {
  const image = h("img", { alt: "", loading: "lazy" });
  const frame = h("span.thumbnail", {}, image);
  trySources(image, row, () => image.remove());
  return frame;
}

/** Turns and scales the canvas so that the box stands upright in its middle. */
function aimAt(context, box, size, margin) {
  const [left, top, right, topRight, x2, y2, x3, y3] = box;
  const length = Math.hypot(right - left, topRight - top);
  const height = Math.max(Math.hypot(x3 - left, y3 - top), Math.hypot(x2 - right, y2 - topRight));
  const fits = [size[0] / (length + margin * height), size[1] / (height * (1 + margin))];
  const scale = SHARPNESS * Math.min(...fits, MOST_ENLARGED);
  context.translate(SHARPNESS * size[0] / 2, SHARPNESS * size[1] / 2);
  context.scale(scale, scale);
  context.rotate(-Math.atan2(topRight - top, right - left));
  context.translate(-(left + right + x2 + x3) / 4, -(top + topRight + y2 + y3) / 4);
  return { length, height, scale };
}

function outline(context, box, { length, height, scale }) {
  const [width, tall] = [(length + height / 2) * scale, 1.5 * height * scale];
  context.resetTransform();
  context.strokeStyle = "#d1242f";
  context.lineWidth = 2 * SHARPNESS;
  context.roundRect((box[0] - width) / 2, (box[1] - tall) / 2, width, tall, 8);
  context.stroke();
}

/** One value's pixels, upright. A wide crop shows its surroundings, and outlines it. */
export function crop(row, box, { wide = false } = {}) {
  if (!box) return null;
  const size = wide ? [380, 150] : [200, 48];
  const [width, height] = size.map((side) => SHARPNESS * side);
  const label = "The value as it stands on the page";
  const canvas = h(`canvas.crop`, { width, height, role: "img", "aria-label": label });
  loadImage(row).then((loaded) => {
    if (!loaded) return canvas.replaceWith(h("span.quiet", {}, "no image"));
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    const aim = aimAt(context, box, size, wide ? 4 : 0.7);
    context.drawImage(loaded.image, 0, 0, ...loaded.size);
    if (wide) outline(context, [width, height], aim);
    canvas.dataset.drawn = "";
  });
  return canvas;
}

/** A box's corners moved outwards, so that its line does not cover the ink. */
function around(corners) {
  const [left, top, right, topRight, , , x3, y3] = corners;
  const turn = Math.atan2(topRight - top, right - left);
  const gap = 0.25 * Math.hypot(x3 - left, y3 - top);
  const [x, y] = [gap * Math.cos(turn), gap * Math.sin(turn)];
  const moves = [y - x, -x - y, x + y, y - x, x - y, x + y, -x - y, x - y];
  return corners.map((number, place) => number + moves[place]);
}

/** The page with `boxes` on it: each has its corners, a tone, a name and what a click does. */
export function boxedPage(row, boxes) {
  const frame = h("div.page", {});
  const shapes = boxes.map(({ corners, tone, name, choose }) =>
    svg(
      "polygon",
      { points: around(corners).join(" "), class: tone, "data-value": name, onclick: choose },
      svg("title", {}, name),
    )
  );
  const overlay = svg("svg", { "aria-hidden": "true", preserveAspectRatio: "none" }, shapes);
  frame.append(overlay);
  loadImage(row).then((loaded) => {
    if (!loaded) {
      const advice = "The image is not at hand. Keep this file where it was written, or write " +
        "it again with tashif report --set.";
      return frame.replaceChildren(h("p.notice", {}, advice));
    }
    overlay.setAttribute("viewBox", `0 0 ${loaded.size.join(" ")}`);
    frame.style.setProperty("--shape", loaded.size[0] / loaded.size[1]);
    frame.prepend(h("img", { src: loaded.image.src, alt: `The page ${row.id}` }));
  });
  return frame;
}
