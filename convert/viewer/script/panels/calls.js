// The callers and callees of the selected function, or of a line of source.
/** @import { App } from "../shell/store.js" */
import { changeOf } from "../data/change.js";
import { fileId, functionName, placeOf } from "../data/names.js";
import { percentOf, weighCalls } from "../data/weights.js";
import { heaviestFrame } from "../graph/zoom.js";
import {
  byId,
  fill,
  make,
  makeButton,
  makeMeter,
  makeName,
  makePlace,
  makeRowButton,
} from "../shell/dom.js";
import {
  formatDifference,
  formatFigure,
  formatPercent,
  formatValue,
  toneOf,
} from "../shell/format.js";
import { fillLazily, firstStop, rescueFocus } from "../shell/lists.js";

const NO_LINKS = {
  Callers: "None in this selection: stacks start here.",
  Callees: "None in this selection: no sample is in a call from here.",
};

/** @param {App} app @param {number[]} values one for each part */
export function makeLinkFigures({ model, profile }, values) {
  if (profile.compares) {
    const change = changeOf(profile, model.sides(), values);
    const figures = [change.before, change.after].map((figure) =>
      make("span.faint", formatFigure(profile, figure)),
    );
    return [
      ...figures,
      make(`span.${toneOf(change)}`, formatDifference(profile, change.difference)),
    ];
  }
  const share = percentOf(values[0], model.sides()[0].magnitude);
  return [
    make("span.faint", formatValue(model.metric(), values[0])),
    makeMeter("total", share, formatPercent(share)),
  ];
}

/** @param {App} app @param {string} name @param {string} place @param {number[]} values @param {() => void} follow */
function makeLinkRow(app, name, place, values, follow) {
  const link = make("span.link", makeName(name), makePlace(place));
  link.title = `${name}\n${place}`;
  return makeRowButton(follow, link, ...makeLinkFigures(app, values));
}

/**
 * A list of callers and one of callees, the heaviest first.
 * @param {App} app
 * @param {ReturnType<typeof weighCalls>} calls
 * @param {boolean} withLines
 * @param {(key: number, list: string) => void} follow gets the selector of the list that was used
 */
export function makeCallLists(app, { callers, callees }, withLines, follow) {
  const { profile } = app;
  return /** @type {const} */ (["Callers", "Callees"]).map((title) => {
    const { others: all, sides } = title === "Callers" ? callers : callees;
    const selector = `.${title.toLowerCase()}`;
    const size = (/** @type {number} */ other) =>
      sides
        .slice(0, 2)
        .reduce((sum, side) => sum + percentOf(side.total[other], side.magnitude), 0);
    const others = all
      .filter((other) => sides.some((side) => side.total[other]))
      .sort((a, b) => size(b) - size(a));
    const list = make("div");
    fillLazily(list, others, (other) =>
      makeLinkRow(
        app,
        functionName(profile, other),
        placeOf(profile, other, withLines),
        sides.map((side) => side.total[other]),
        () => follow(other, selector),
      ),
    );
    const body = others.length ? list : make("p", NO_LINKS[title]);
    return make(`section.links${selector}`, make("h3", title), body);
  });
}

/** @param {App} app */
function drawCalls(app) {
  const { model, profile, state, store } = app;
  const key = model.selected();
  byId("calls").hidden = key < 0;
  if (key < 0) return;
  const withLines = state.detail === "lines";
  const place = placeOf(profile, key, withLines);
  const follow = (/** @type {number} */ selected, /** @type {string} */ list) => {
    store.update({ selected });
    const panel = byId("calls");
    rescueFocus(firstStop(panel.querySelector(list) ?? panel) ?? firstStop(panel));
  };
  const clear = () => {
    store.update({ selected: 0 });
    rescueFocus(firstStop(byId("table-rows")));
  };
  const openSource = () => {
    const frame = heaviestFrame(app, key);
    store.update({ view: "source", file: frame, line: frame });
    rescueFocus(firstStop(byId("listing")));
  };
  const title = make(
    "span.stacked",
    make("b.clip", functionName(profile, key)),
    make("small.clip", place),
  );
  title.title = place;
  const hasSource = !byId("views").hidden && fileId(profile, key) > 0;
  const close = Object.assign(makeButton(".plain", clear, "✕"), { title: "Clear the selection" });
  const callerOf = (/** @type {number} */ stack) => profile.stacks.parent[stack];
  const calls = weighCalls(profile, model.parts(), model.grouping().ofStack, key, callerOf);
  const isSampled = model.keySides().some(({ total }) => total[key]);
  fill(byId("calls"), [
    make("div.bar", title, hasSource && makeButton(".field", openSource, "Source"), close),
    ...(isSampled
      ? makeCallLists(app, calls, withLines, follow)
      : [make("p.empty", "It has no samples in this selection.")]),
  ]);
  byId("calls").scrollTop = 0;
}

/** @param {App} app */
export function setUpCalls(app) {
  app.store.watch(
    () => [app.model.keySides(), app.model.selected()],
    () => drawCalls(app),
    "graph",
  );
}
