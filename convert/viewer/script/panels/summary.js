// The facts of the capture, and the shares of the selection by state.
/** @import { Capture } from "../data/types.js" */
/** @import { App } from "../shell/store.js" */
import { percentOf, stacksThrough, STATE } from "../data/weights.js";
import { byId, fill, make } from "../shell/dom.js";
import {
  formatExact,
  formatNumber,
  formatPercent,
  formatScaled,
  formatTime,
  formatValue,
} from "../shell/format.js";

const UNKNOWN = "unknown";

/** @param {string} label @param {string} value @param {string} hint @param {string} [aside] */
function makeFact(label, value, hint, aside) {
  const figure = make(
    value === UNKNOWN ? "dd.faint" : "dd",
    value,
    !!aside && make("small", ` ${aside}`),
  );
  return Object.assign(make("div", make("dt", label), figure), { title: hint });
}

/** @param {number | null} number @param {(number: number) => string} format */
function orUnknown(number, format) {
  return number === null ? UNKNOWN : format(number);
}

/** @param {Capture} capture */
function rateOf({ rate, intervalNs }) {
  return orUnknown(rate ?? (intervalNs && 1e9 / intervalNs), (hertz) =>
    formatScaled(hertz, 1000, ["Hz", "kHz", "MHz"]),
  );
}

/** @param {App} app */
function makeTotalFact({ profile, model, state }) {
  const metric = model.metric();
  const sums = model.sides().map((side) => side.sum);
  const whole = profile.rows.values[state.metric].reduce((sum, value) => sum + value, 0);
  const { frameless } = profile.header.captures[0];
  const leftOut =
    frameless && !profile.compares ? `; ${formatNumber(frameless)} with no frames left out` : "";
  return makeFact(
    metric.unit === "samples" ? "Samples" : metric.name,
    sums.map((sum, side) => formatValue(model.metrics()[side], sum)).join(" → "),
    sums.map((sum, side) => formatExact(model.metrics()[side], sum)).join(" → ") + leftOut,
    profile.compares || whole === sums[0] ? "" : `of ${formatValue(metric, whole)}`,
  );
}

/** @param {App} app */
function makeStateFacts({ profile, model }) {
  const { header, frames, rows } = profile;
  const inGc = stacksThrough(profile, frames.isGc);
  const keeps = model.keeps().all;
  const counts = { all: 0, gil: 0, gilWait: 0, gc: 0, exception: 0 };
  for (let row = 0; row < rows.count; row++) {
    const count = keeps(row) ? rows.values[0][row] : 0;
    counts.all += count;
    if (rows.state[row] & STATE.gil) counts.gil += count;
    if (rows.state[row] & STATE.gilWait) counts.gilWait += count;
    if (rows.state[row] & STATE.exception) counts.exception += count;
    if (inGc[rows.stack[row]]) counts.gc += count;
  }
  const share = (/** @type {number} */ count, isKnown = header.hasStates) =>
    isKnown && counts.all ? formatPercent(percentOf(count, counts.all)) : UNKNOWN;
  const recordsGc = header.captures[0].recordsGc || frames.isGc.includes(1);
  return [
    makeFact("GIL held", share(counts.gil), "Selected samples whose thread held the GIL"),
    makeFact(
      "GIL wait",
      share(counts.gilWait),
      "Selected samples whose thread was waiting for the GIL",
    ),
    makeFact("GC", share(counts.gc, recordsGc), "Selected samples inside the garbage collector"),
    makeFact(
      "Exception",
      share(counts.exception),
      "Selected samples with an exception being handled",
    ),
  ];
}

/** @param {App} app */
function drawSummary(app) {
  const { captures } = app.profile.header;
  const each = (/** @type {(capture: Capture) => string} */ describe) =>
    [...new Set(captures.map(describe))].join(" → ");
  const rateAside = captures.every(({ rate, intervalNs }) => rate === null && intervalNs)
    ? "asked"
    : "";
  fill(byId("summary"), [
    makeTotalFact(app),
    makeFact(
      "Duration",
      each(({ seconds }) => orUnknown(seconds, (time) => formatTime(time * 1e9))),
      "Of the whole capture",
    ),
    makeFact("Rate", each(rateOf), "How often the recorder tried to take a sample", rateAside),
    makeFact(
      "Mode",
      each(({ mode }) => mode),
      "Which samples the recorder kept",
    ),
    makeFact(
      "Failed",
      each(({ failed }) => orUnknown(failed, formatPercent)),
      "Attempts that could not read a stack",
    ),
    makeFact(
      "Missed",
      each(({ missed }) => orUnknown(missed, formatPercent)),
      "Attempts that the recorder was too late for",
    ),
    captures.some(({ lost }) => lost) &&
      makeFact(
        "Lost",
        each(({ lost }) => orUnknown(lost, formatNumber)),
        "Samples that the recorder dropped",
      ),
    ...(app.profile.compares ? [] : makeStateFacts(app)),
    makeFact(
      "Recorded by",
      each(({ producer }) => producer),
      "What made the capture",
    ),
  ]);
}

/** @param {App} app */
export function setUpSummary(app) {
  app.store.watch(
    () => [app.model.sides()],
    () => drawSummary(app),
  );
}
