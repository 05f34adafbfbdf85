// What opens under a line of source: its callers, its callees and its opcodes.
/** @import { App } from "../shell/store.js" */
/** @import { Heat } from "./heat.js" */
import { fileId } from "../data/names.js";
import { weighCalls } from "../data/weights.js";
import { makeCallLists, makeLinkFigures } from "../panels/calls.js";
import { byId, make } from "../shell/dom.js";
import { firstStop, rescueFocus } from "../shell/lists.js";

/** The opcodes that were running in a line's own samples. @param {App} app @param {Heat} heat @param {number} line */
function makeOpcodeList(app, heat, line) {
  const { frames, header, stacks } = app.profile;
  const { ofStack } = heat.byLine();
  /** @type {Map<number, number>} */
  const weights = new Map();
  app.model.sides()[0].self.forEach((weight, stack) => {
    const opcode = frames.opcode[stacks.frame[stack]];
    if (weight && ofStack[stack] === line && opcode >= 0)
      weights.set(opcode, (weights.get(opcode) ?? 0) + weight);
  });
  const rows = [...weights]
    .sort((a, b) => b[1] - a[1])
    .map(([opcode, weight]) => {
      const name = make("span.clip", header.opcodes[opcode] ?? `opcode ${opcode}`);
      return make("div.row", name, ...makeLinkFigures(app, [weight]));
    });
  return rows.length > 0 && make("section.links.opcodes", make("h3", "Opcodes"), ...rows);
}

/**
 * The stack that ends in the line which called a stack's: the nearest that has a file, past frames
 * such as <native>. It is 0 for a generator or lambda that is called from its own line.
 * @param {App} app @param {Heat} heat @param {number} stack
 */
function callingLine({ profile }, heat, stack) {
  const { parent, frame } = profile.stacks;
  let caller = parent[stack];
  while (caller && !fileId(profile, frame[caller])) caller = parent[caller];
  if (!caller) return parent[stack];
  const { ofStack } = heat.byLine();
  const isRecursion = profile.frames.func[frame[caller]] === profile.frames.func[frame[stack]];
  return ofStack[caller] === ofStack[stack] && !isRecursion ? 0 : caller;
}

/** @param {App} app @param {Heat} heat @param {number} line its key */
export function makeLineDetail(app, heat, line) {
  const { model, profile, store } = app;
  // A frame without a file has no source to show, but the graph has it.
  const jump = (/** @type {number} */ key) => {
    const hasFile = fileId(profile, key);
    store.update(hasFile ? { file: key, line: key } : { view: "graph", selected: key });
    rescueFocus(firstStop(byId(hasFile ? "listing" : "calls")));
  };
  const callerOf = (/** @type {number} */ stack) => callingLine(app, heat, stack);
  const calls = weighCalls(profile, model.sides(), heat.byLine().ofStack, line, callerOf);
  const lists = makeCallLists(app, calls, true, jump);
  return make("div.line-detail", ...lists, makeOpcodeList(app, heat, line));
}
