// The callers and callees of the selected function, or of a line of source.
/** @import { App } from "../shell/store.js" */
import { changeOf } from "../data/change.js";
import { fileId, functionName, placeOf, shortPlace } from "../data/names.js";
import { percentOf, weighCalls, weighKeys } from "../data/weights.js";
import { byId, fill, fillLazily, make, makeButton, makeMeter, makeName } from "../shell/dom.js";
import { formatPercent, formatPoints, formatValue, toneOf } from "../shell/format.js";

/** @param {App} app @param {number[]} values one for each side */
export function makeLinkFigures({ model, profile }, values) {
  if (profile.compares) {
    const change = changeOf(profile, model.sides(), values);
    const shares = [change.before, change.after].map((share) =>
      make("span.faint", formatPercent(share)),
    );
    return [...shares, make(`span.${toneOf(change)}`, formatPoints(change.points))];
  }
  const share = percentOf(values[0], model.sides()[0].sum);
  return [
    make("span.faint", formatValue(model.metric(), values[0])),
    makeMeter("total", share, formatPercent(share)),
  ];
}

/**
 * A list of callers and one of callees, the heaviest first.
 * @param {App} app
 * @param {Int32Array} keys by stack
 * @param {number} key
 * @param {boolean} withLines
 * @param {(key: number) => void} follow
 */
export function makeCallLists(app, keys, key, withLines, follow) {
  const { model, profile } = app;
  const { callers, callees } = weighCalls(profile, model.sides(), keys, key);
  return Object.entries({ Callers: callers, Callees: callees }).map(
    ([title, { others: all, sides }]) => {
      const size = (/** @type {number} */ other) =>
        sides.reduce((sum, side) => sum + percentOf(side.total[other], side.sum), 0);
      const others = all
        .filter((other) => sides.some((side) => side.total[other]))
        .sort((a, b) => size(b) - size(a));
      const list = make("div");
      fillLazily(list, others, (other) => {
        const place = placeOf(profile, other, withLines);
        const name = make(
          "span.link",
          makeName(functionName(profile, other)),
          make("small.clip", shortPlace(place)),
        );
        name.title = `${functionName(profile, other)}\n${place}`;
        const figures = makeLinkFigures(
          app,
          sides.map((side) => side.total[other]),
        );
        return makeButton(".row", () => follow(other), name, ...figures);
      });
      return make(
        `section.links.${title.toLowerCase()}`,
        make("h3", title),
        others.length ? list : make("p", "None"),
      );
    },
  );
}

/** The frame of a function, or of a line, that has the most weight. @param {App} app @param {number} key */
function heaviestFrame({ model, profile }, key) {
  const { self, total } = weighKeys(profile, model.sides()[0], profile.stacks.frame);
  const frames = [...self.keys()].filter((frame) => model.grouping().ofFrame[frame] === key);
  return frames.reduce((best, frame) =>
    (self[frame] - self[best] || total[frame] - total[best]) > 0 ? frame : best,
  );
}

/** @param {App} app */
function drawCalls(app) {
  const { model, profile, state, store } = app;
  const key = model.selected();
  byId("calls").hidden = key < 0;
  if (key < 0) return;
  const withLines = state.detail === "lines";
  const place = placeOf(profile, key, withLines);
  const select = (/** @type {number} */ selected) => store.update({ selected }, "replace");
  const openSource = () => {
    const frame = heaviestFrame(app, key);
    store.update({ view: "source", file: frame, line: frame });
  };
  const title = make(
    "span.stacked",
    make("b.clip", functionName(profile, key)),
    make("small.clip", place),
  );
  title.title = place;
  const hasSource = !byId("views").hidden && fileId(profile, key) > 0;
  const close = Object.assign(
    makeButton(".plain", () => select(0), "✕"),
    { title: "Clear the selection" },
  );
  fill(byId("calls"), [
    make("div.bar", title, hasSource && makeButton(".field", openSource, "Source"), close),
    ...makeCallLists(app, model.grouping().ofStack, key, withLines, select),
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
