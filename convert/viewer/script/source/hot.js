// The hottest lines of all files.
/** @import { App } from "../shell/store.js" */
/** @import { Heat } from "./heat.js" */
import { functionName, placeOf } from "../data/names.js";
import { byId, make, makeName, makePlace, makeRowButton } from "../shell/dom.js";
import { fillLazily, markCurrent } from "../shell/lists.js";
import { makeFileMeter } from "./files.js";

/** @param {App} app @param {Heat} heat @param {number} key */
function makeHotRow(app, heat, key) {
  const { profile, store } = app;
  const { self, total } = heat.lineWeights();
  const place = placeOf(profile, key, true);
  const name = make("span.link", makeName(functionName(profile, key)), makePlace(place));
  name.title = `${functionName(profile, key)}\n${place}`;
  const row = makeRowButton(
    () => store.update({ file: key, line: key }),
    name,
    makeFileMeter(app, "self", self[key]),
    makeFileMeter(app, "total", total[key]),
  );
  row.dataset.key = String(key);
  return row;
}

/** @param {App} app @param {Heat} heat */
export function setUpHotLines(app, heat) {
  const contents = () => [heat.hotLines(), app.model.matches()];
  const draw = () => {
    const matching = heat.matchingKeys(heat.byLine());
    const keys = heat.hotLines().filter((key) => !matching || matching.has(key));
    byId("hot-pane").hidden = !keys.length;
    fillLazily(byId("hot-lines"), keys, (key) => makeHotRow(app, heat, key));
  };
  app.store.watch(contents, draw, "source");
  app.store.watch(
    () => [...contents(), heat.openLine()],
    () => markCurrent(byId("hot-lines"), heat.openLine()),
    "source",
  );
}
