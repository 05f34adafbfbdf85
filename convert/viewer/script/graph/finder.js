// The search box: the share that matches, and stepping through the matching boxes.
/** @import { Matches } from "../data/search.js" */
/** @import { App } from "../shell/store.js" */
/** @import { CallTree } from "./tree.js" */
import { percentOf, withTotals } from "../data/weights.js";
import { byId } from "../shell/dom.js";
import { formatExact, formatPercent } from "../shell/format.js";
import { firstStop } from "../shell/lists.js";
import { memo } from "../shell/store.js";
import { zoomTo } from "./zoom.js";

const MOST_STEPS = 999;

/** The matching boxes that lie under no other, widest first. @param {CallTree} tree @param {Matches} matches @param {Set<number>} keys */
function listMatchingCalls(tree, matches, keys) {
  const matched = tree.extent.self.map((extent, stack) => extent * matches.stacks[stack]);
  const leads = tree.isInverted ? matched : withTotals(tree.profile, matched).total;
  const found = [];
  const pending = [tree.root];
  for (let call = pending.pop(); call && found.length < MOST_STEPS; call = pending.pop()) {
    if (call.parent && keys.has(call.key)) found.push(call);
    else if (tree.stacksOf(call).some((stack) => leads[stack] > 0)) {
      for (const child of tree.childrenOf(call).toReversed()) pending.push(child);
    }
  }
  return found.sort((a, b) => b.extent - a.extent);
}

/** On each side, the weight of the stacks that pass through a match. @param {App} app */
function matchedWeights({ model }) {
  const matches = model.matches();
  return model.sides().map(({ self }) => {
    return matches
      ? self.reduce((sum, weight, stack) => sum + weight * matches.stacks[stack], 0)
      : 0;
  });
}

/** @param {App} app */
export function setUpFinder(app) {
  const { model, state, store } = app;
  const input = byId("search", HTMLInputElement);
  const weights = memo(
    () => [model.sides(), model.matches()],
    () => matchedWeights(app),
  );
  /** The boxes are listed on the first step, since that opens much of the tree. */
  const tour = memo(
    () => [model.tree(), model.matches()],
    () => {
      const calls = memo(
        () => [],
        () => {
          const [matches, keys] = [model.matches(), model.matchedKeys()];
          return matches && keys ? listMatchingCalls(model.tree(), matches, keys) : [];
        },
      );
      return { calls, isStarted: false };
    },
  );
  const place = () => (tour().isStarted ? tour().calls().indexOf(model.zoom()) : -1);

  const draw = () => {
    const shares = weights().map((weight, side) =>
      formatPercent(percentOf(weight, model.sides()[side].magnitude)),
    );
    const count = place() < 0 ? 0 : tour().calls().length;
    const steps = count ? `${place() + 1} of ${count}${count === MOST_STEPS ? "+" : ""} · ` : "";
    const isMatched = weights().some(Boolean);
    if (input.value !== state.search) input.value = state.search;
    byId("matched").hidden = !state.search;
    byId("matched").textContent = isMatched ? steps + shares.join(" → ") : "No match";
    byId("is-regex").hidden = model.matches()?.isLiteral ?? true;
    byId("matched").title = weights()
      .map((weight, side) => formatExact(model.metrics()[side], weight))
      .join(" → ");
    byId("next").hidden = byId("previous").hidden = !isMatched || state.view !== "graph";
  };
  const step = (/** @type {number} */ by) => {
    if (state.view !== "graph") return;
    const from = place();
    const calls = tour().calls();
    tour().isStarted = true;
    const call = calls.at(from < 0 ? Math.min(by, 0) : (from + by) % calls.length);
    if (call) zoomTo(app, call, "join");
    draw();
  };

  input.oninput = () => store.update({ search: input.value }, "join");
  input.onblur = () => store.closeEntry();
  input.onkeydown = (event) => {
    if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
    if (event.key !== "Escape") return;
    event.preventDefault();
    (state.view === "graph" ? byId("graph") : firstStop(byId("files")))?.focus();
    input.blur();
  };
  byId("next").onclick = () => step(1);
  byId("previous").onclick = () => step(-1);
  store.watch(() => [weights(), model.zoom(), state.view], draw);
}
