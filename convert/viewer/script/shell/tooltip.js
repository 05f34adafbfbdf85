// The one tooltip, which follows the pointer and stays inside the window.
/** @import { Child } from "./dom.js" */
import { byId, fill, make } from "./dom.js";

/** @param {{clientX: number, clientY: number}} pointer @param {Child[]} content */
export function showTooltip({ clientX, clientY }, content) {
  const tooltip = byId("tooltip");
  fill(tooltip, content);
  tooltip.hidden = false;
  const x = Math.max(8, Math.min(clientX + 14, innerWidth - tooltip.offsetWidth - 8));
  const fitsBelow = clientY + 26 + tooltip.offsetHeight < innerHeight;
  const y = fitsBelow ? clientY + 18 : Math.max(8, clientY - tooltip.offsetHeight - 10);
  tooltip.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
}

export function hideTooltip() {
  byId("tooltip").hidden = true;
}

/** @param {Child[][]} rows each a label and then its figures */
export function makeFigures(rows) {
  const makeRow = (/** @type {Child[]} */ [label, ...cells]) =>
    make("tr", make("th", label), ...cells.map((cell) => make("td", cell)));
  return make("table", ...rows.map(makeRow));
}
