// The table of functions, or of lines, which follows the selection and the search.
/** @import { App } from "../shell/store.js" */
import { changeOf, fateOf } from "../data/change.js";
import { functionName, placeOf } from "../data/names.js";
import { percentOf, weightyKeys } from "../data/weights.js";
import { changeColor, frameColor } from "../graph/colors.js";
import { whyEmpty } from "../graph/describe.js";
import {
  byId,
  fill,
  make,
  makeButton,
  makeMeter,
  makeName,
  makePlace,
  makeRowButton,
  makeSwatch,
} from "../shell/dom.js";
import { formatExact, formatPercent, formatPoints, formatValue, toneOf } from "../shell/format.js";
import { fillLazily, markCurrent } from "../shell/lists.js";
import { isDark } from "../shell/theme.js";

/**
 * @typedef {object} Column
 * @property {string} id how the state names it; with "-" before it, the order is reversed
 * @property {string} title
 * @property {string} hint
 * @property {(key: number) => number} size what it is sorted by, largest first
 * @property {(key: number) => HTMLElement} makeCell
 */

/** @param {App} app @param {number} side @param {"self" | "total"} part @param {string} title @returns {Column} */
function weightColumn({ model, profile }, side, part, title) {
  const { [part]: weights, sum } = model.keySides()[side];
  const metric = model.metrics()[side];
  const makeCell = (/** @type {number} */ key) => {
    const share = percentOf(weights[key], sum);
    const figures = [
      make("span", formatPercent(share)),
      make("small", formatValue(metric, weights[key])),
    ];
    const cell = makeMeter(profile.compares ? "total" : part, share, ...figures);
    return Object.assign(cell, { title: formatExact(metric, weights[key]) });
  };
  const hint =
    part === "self" ? "In its own code" : "With all that it calls, counting recursion once";
  return { id: title.toLowerCase(), title, hint, size: (key) => weights[key], makeCell };
}

/** @param {App} app @param {"self" | "total"} part @param {number} key */
function keyChange({ model, profile }, part, key) {
  return changeOf(
    profile,
    model.sides(),
    model.keySides().map((side) => side[part][key]),
  );
}

/** @param {App} app @param {"self" | "total"} part @param {string} title @returns {Column} */
function changeColumn(app, part, title) {
  const [before, after] = app.model.keySides();
  const makeCell = (/** @type {number} */ key) => {
    const change = keyChange(app, part, key);
    const fate = part === "total" && fateOf(change);
    return make(
      `span.stacked.${toneOf(change)}`,
      make("span", formatPoints(change.points)),
      fate && make("small", fate),
    );
  };
  const size = (/** @type {number} */ key) =>
    Math.abs(percentOf(after[part][key], after.sum) - percentOf(before[part][key], before.sum));
  return {
    id: part,
    title,
    hint: `Change in the ${part} share, in percentage points`,
    size,
    makeCell,
  };
}

/** @param {App} app */
function listColumns(app) {
  if (!app.profile.compares)
    return [weightColumn(app, 0, "self", "Self"), weightColumn(app, 0, "total", "Total")];
  const shares = [weightColumn(app, 0, "self", "Before"), weightColumn(app, 1, "self", "After")];
  return [...shares, changeColumn(app, "self", "Self ±"), changeColumn(app, "total", "Total ±")];
}

/** @param {App} app @param {Column[]} columns */
function readSort({ state }, columns) {
  const id = state.sort.replace(/^-/, "");
  const isKnown = id === "name" || columns.some((column) => column.id === id);
  return { id: isKnown ? id : "self", isReversed: state.sort.startsWith("-") };
}

/** @param {App} app @param {Column[]} columns */
function sortedKeys(app, columns) {
  const { model, profile } = app;
  const { id, isReversed } = readSort(app, columns);
  const matches = model.matchedKeys();
  const keys = weightyKeys(model.keySides()).filter((key) => !matches || matches.has(key));
  const size = columns.find((column) => column.id === id)?.size;
  const { total } = model.keySides()[Number(profile.compares)];
  const { compare } = new Intl.Collator("en");
  if (size) keys.sort((a, b) => size(b) - size(a) || total[b] - total[a]);
  else keys.sort((a, b) => compare(functionName(profile, a), functionName(profile, b)));
  return isReversed ? keys.reverse() : keys;
}

/** @param {App} app @param {Column[]} columns */
function drawTableHead(app, columns) {
  const sort = readSort(app, columns);
  const name = {
    id: "name",
    title: app.state.detail === "lines" ? "Line" : "Function",
    hint: "Sort by name",
  };
  const buttons = [name, ...columns].map(({ id, title, hint }, index) => {
    const choose = () => {
      app.store.update({ sort: id === sort.id && !sort.isReversed ? `-${id}` : id }, "join");
      byId("table-head").querySelectorAll("button")[index].focus();
    };
    const button = Object.assign(makeButton("", choose, title), { title: hint });
    if (id === sort.id) button.dataset.order = sort.isReversed === (id === "name") ? "down" : "up";
    return button;
  });
  fill(byId("table-head"), buttons);
}

/** @param {App} app @param {Column[]} columns @param {number} key */
function makeTableRow(app, columns, key) {
  const { model, profile, state, store } = app;
  const place = placeOf(profile, key, state.detail === "lines");
  const color = profile.compares ? changeColor(keyChange(app, "self", key)) : frameColor(app, key);
  const names = make("span.stacked.clip", makeName(functionName(profile, key)), makePlace(place));
  names.title = `${functionName(profile, key)}\n${place}`;
  const toggle = () => {
    store.update({ selected: model.selected() === key ? 0 : key });
    row.scrollIntoView({ block: "nearest" }); // its calls may have opened over it
  };
  const cells = columns.map((column) => column.makeCell(key));
  const row = makeRowButton(toggle, make("span.name", makeSwatch(color), names), ...cells);
  row.dataset.key = String(key);
  row.setAttribute("aria-current", String(key === model.selected()));
  return row;
}

/** @param {App} app */
function drawTable(app) {
  const columns = listColumns(app);
  drawTableHead(app, columns);
  const keys = sortedKeys(app, columns);
  fillLazily(byId("table-rows"), keys, (key) => makeTableRow(app, columns, key));
  byId("no-rows").hidden = keys.length > 0;
  byId("no-rows").textContent = app.model.tree().root.extent
    ? "No function in this selection matches."
    : whyEmpty(app.profile);
  byId("table").scrollTop = 0;
}

/** @param {App} app */
export function setUpTable(app) {
  const { model, state, store } = app;
  byId("table-pane").classList.toggle("compares", app.profile.compares);
  store.watch(
    () => [model.keySides(), model.matches(), state.sort, state.colors, isDark()],
    () => drawTable(app),
    "graph",
  );
  store.watch(
    () => [model.selected()],
    () => markCurrent(byId("table-rows"), model.selected()),
    "graph",
  );
}
