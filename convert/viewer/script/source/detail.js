// What opens under a line of source: its callers, its callees and its opcodes.
/** @import { App } from "../shell/store.js" */
/** @import { Heat } from "./heat.js" */
import { fileId } from "../data/names.js";
import { makeCallLists, makeLinkFigures } from "../panels/calls.js";
import { make } from "../shell/dom.js";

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

/** @param {App} app @param {Heat} heat @param {number} line its key */
export function makeLineDetail(app, heat, line) {
  // A frame without a file has no source to show, but the graph has it.
  const jump = (/** @type {number} */ key) =>
    app.store.update(
      fileId(app.profile, key) ? { file: key, line: key } : { view: "graph", selected: key },
    );
  const calls = makeCallLists(app, heat.byLine().ofStack, line, true, jump);
  return make("div.line-detail", ...calls, makeOpcodeList(app, heat, line));
}
