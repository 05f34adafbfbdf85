// Zooming, and keeping one's place when functions are split into lines.
/** @import { App, Entry } from "../shell/store.js" */
/** @import { Call } from "./tree.js" */
import { weighKeys } from "../data/weights.js";
import { byId } from "../shell/dom.js";
import { rescueFocus } from "../shell/lists.js";

/** @param {App} app @param {Call} call @param {Entry} [entry] */
export function zoomTo({ model, store }, call, entry) {
  store.update({ ...model.tree().addressOf(call), selected: Math.max(call.key, 0) }, entry);
  rescueFocus(byId("graph"));
}

/** The frame of a function, or of a line, that has the most weight. @param {App} app @param {number} key */
export function heaviestFrame({ model, profile }, key) {
  const { self, total } = weighKeys(profile, model.sides()[0], profile.stacks.frame);
  const frames = [...self.keys()].filter((frame) => model.grouping().ofFrame[frame] === key);
  return frames.reduce((best, frame) =>
    (self[frame] - self[best] || total[frame] - total[best]) > 0 ? frame : best,
  );
}

/** The zoomed function falls apart into boxes, and the zoom goes to the widest. @param {App} app */
export function showLines(app) {
  const { model, profile, store } = app;
  const { func } = profile.frames;
  const way = model.zoom().lineage().slice(1);
  const key = model.selected();
  const otherSelected = key > 0 && key !== model.zoom().key && heaviestFrame(app, key);
  store.update({ detail: "lines", zoom: 0, depth: 0 }, "none");
  const tree = model.tree();
  let calls = [tree.root];
  for (const step of way) {
    const children = calls.flatMap((call) => tree.childrenOf(call));
    calls = children.filter((call) => func[call.key] === func[step.key]);
  }
  const widest = calls.reduce((best, call) => (call.extent > best.extent ? call : best));
  const selected = otherSelected || (key > 0 ? widest.key : 0);
  store.update({ ...tree.addressOf(widest), selected });
}
