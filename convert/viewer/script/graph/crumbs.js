// The way from the root to the zoomed box.
/** @import { App } from "../shell/store.js" */
import { byId, fill, make, makeButton } from "../shell/dom.js";
import { callName } from "./describe.js";
import { zoomTo } from "./zoom.js";

const INNER_CRUMBS = 5;

/** @param {App} app */
function drawCrumbs(app) {
  const [root, ...calls] = app.model.zoom().lineage();
  const inner = calls.slice(-INNER_CRUMBS - 1);
  const crumbs = [root, ...inner].flatMap((call, index) => {
    const standsForMore = index === 1 && calls.length > inner.length;
    const crumb = makeButton(
      ".clip",
      () => zoomTo(app, call),
      standsForMore ? "…" : callName(app, call),
    );
    crumb.title = callName(app, call);
    return [index > 0 && make("span", "›"), crumb];
  });
  fill(byId("crumbs"), [
    ...crumbs,
    !calls.length && root.extent > 0 && make("small", "Click a box to zoom in"),
  ]);
}

/** @param {App} app */
export function setUpCrumbs(app) {
  app.store.watch(
    () => [app.model.zoom()],
    () => drawCrumbs(app),
    "graph",
  );
}
