// What is said about a box: on it, in its tooltip, and in the status line.
/** @import { Change } from "../data/change.js" */
/** @import { Profile } from "../data/types.js" */
/** @import { Child } from "../shell/dom.js" */
/** @import { App } from "../shell/store.js" */
/** @import { Box } from "./layout.js" */
/** @import { Call } from "./tree.js" */
import { changeOf, fateOf } from "../data/change.js";
import { functionName, placeOf, shortPlace } from "../data/names.js";
import { percentOf } from "../data/weights.js";
import { make } from "../shell/dom.js";
import {
  formatAmount,
  formatCount,
  formatPercent,
  formatPoints,
  formatSampledTime,
  toneOf,
} from "../shell/format.js";
import { makeFigures } from "../shell/tooltip.js";

/** For a view that has no samples to show. @param {Profile} profile */
export function whyEmpty({ header, rows }) {
  if (rows.count) return "Nothing in this selection. Widen it, or go back.";
  return header.inputSamples && header.filters
    ? `No sample is left by ${header.filters}.`
    : "This profile has no samples.";
}

/** @param {App} app @param {Call} call */
export function callName({ profile }, call) {
  return call.parent ? functionName(profile, call.key) : "All";
}

/** The change in a call's total. @param {App} app @param {Call} call @returns {Change} */
export function callChange({ profile, model }, call) {
  const totals = model.sides().map((side) => model.tree().weigh(call, side).total);
  return changeOf(profile, model.sides(), totals);
}

/** @param {App} app @param {Call} call */
function callAmounts({ model }, call) {
  const amounts = model.sides().map((side, index) => {
    return formatAmount(model.metrics()[index], model.tree().weigh(call, side).total);
  });
  return amounts.join(" → ");
}

/** What follows the name on a box that has room. @param {App} app @param {Call} call */
export function callCaption(app, call) {
  if (!call.parent) return callAmounts(app, call);
  if (!app.profile.compares)
    return shortPlace(placeOf(app.profile, call.key, app.state.detail === "lines"));
  const change = callChange(app, call);
  return fateOf(change) || (change.isNoise ? "" : formatPoints(change.points));
}

/** @param {App} app @param {Call} call */
export function callStatus(app, call) {
  const shares = app.model.sides().map((side) => {
    return formatPercent(percentOf(app.model.tree().weigh(call, side).total, side.sum));
  });
  return `${callName(app, call).slice(0, 120)}: ${callAmounts(app, call)}, ${shares.join(" → ")}`;
}

/** @param {App} app @param {string} label @param {number[]} values one for each side @returns {Child[]} */
function figureRow({ profile, model }, label, values) {
  if (!profile.compares) {
    const share = formatPercent(percentOf(values[0], model.sides()[0].sum));
    return [
      label,
      share,
      formatAmount(model.metric(), values[0]),
      formatSampledTime(model.metric(), values[0]),
    ];
  }
  const change = changeOf(profile, model.sides(), values);
  const cells = [change.before, change.after].map((share, side) =>
    make(
      "span",
      formatPercent(share),
      make("small", ` ${formatAmount(model.metrics()[side], values[side])}`),
    ),
  );
  return [label, ...cells, make(`b.${toneOf(change)}`, `${formatPoints(change.points)} points`)];
}

/** @param {App} app @param {Call} call */
function figureRows(app, call) {
  const { model, state } = app;
  const here = model.sides().map((side) => model.tree().weigh(call, side));
  const anywhere = model.keySides().map((side) => side.total[call.key]);
  const rows = [
    figureRow(
      app,
      "Total",
      here.map(({ total }) => total),
    ),
  ];
  if (call.parent && (state.direction === "down" || call.depth === 1)) {
    rows.push(
      figureRow(
        app,
        "Self",
        here.map(({ self }) => self),
      ),
    );
  }
  if (call.parent && here.some(({ total }, side) => total !== anywhere[side])) {
    rows.push(figureRow(app, "In all stacks", anywhere));
  }
  const heads = ["Before", "After", "Change"].map((head) => make("small", head));
  return app.profile.compares ? [["", ...heads], ...rows] : rows;
}

/** Where a call is: its line, or else the line that it spends most on. @param {App} app @param {Call} call */
function callPlace({ profile, model, state }, call) {
  const tree = model.tree();
  if (state.detail === "lines" || (tree.isInverted && call.depth > 1)) {
    return placeOf(profile, call.key, state.detail === "lines");
  }
  const extents = tree.isInverted ? tree.extent.self : tree.extent.total;
  /** @type {Map<number, number>} */
  const lines = new Map();
  for (const stack of tree.stacksOf(call)) {
    const line = profile.frames.line[profile.stacks.frame[stack]];
    lines.set(line, (lines.get(line) ?? 0) + extents[stack]);
  }
  const [line] = [...lines].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
  const path = placeOf(profile, call.key, false);
  if (!line) return path;
  return lines.size > 1 ? `${path}, most on line ${line}` : `${path}:${line}`;
}

/** @param {App} app @param {Call} call */
function changeVerdict(app, call) {
  const change = callChange(app, call);
  const fate = fateOf(change);
  if (fate) return fate === "new" ? "New: only sampled after" : "Gone: only sampled before";
  return change.isNoise && change.points ? "The change is within sampling noise" : "";
}

/** @param {App} app @param {Box} box @returns {Child[]} */
export function boxTooltip(app, { call, merged }) {
  if (merged) {
    return [
      make("b", `${formatCount(merged, "call")} too narrow to draw`),
      make("small", "Click to zoom to the largest"),
    ];
  }
  const place = call.parent ? callPlace(app, call) : "";
  const verdict = app.profile.compares ? changeVerdict(app, call) : "";
  return [
    make("b", callName(app, call).slice(0, 1000)),
    place && make("small", place.slice(0, 1000)),
    makeFigures(figureRows(app, call)),
    verdict && make("small", verdict),
  ];
}
