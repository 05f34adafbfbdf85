// The keys that work anywhere on the page, and the help that lists all keys.
/** @import { App } from "./store.js" */
import { byId, fill, make } from "./dom.js";

/** Each key, what it does, and the control that it presses. */
const SHORTCUTS = [
  ["n", "Next match", "#next"],
  ["N", "Previous match", "#previous"],
  ["i", "Top down or inverted", "#direction [aria-pressed=false]"],
  ["l", "Functions or lines", "#detail [aria-pressed=false]"],
  ["c", "Colour by package or kind", "#colors [aria-pressed=false]"],
  ["r", "Running only", "#running"],
  ["p", "Pick threads, captures or labels", ".facet"],
  ["t", "Function table", "#toggle-table"],
  ["s", "Flame graph or source", "#views [aria-pressed=false]"],
  ["e", "Save as an image", "#export"],
  ["d", "Light or dark", "#theme"],
  ["?", "This help", "#show-help"],
];

/** The same for keys that have handlers of their own. */
const OTHER_KEYS = [
  ["← ↑ ↓ →", "Move in the graph or a list", "#graph"],
  ["Enter", "Zoom to the box", "#graph"],
  ["Backspace", "Zoom out one level", "#graph"],
  ["Esc", "Clear the search, then the zoom", "#graph"],
  ["Shift ← →", "Resize the time range", "#timeline"],
  ["/", "Search", "#search"],
];

/** Whether this page has a control at all, in whichever view. @param {string[]} entry */
function isOnPage([, , selector]) {
  const control = document.querySelector(selector);
  return control && !control.closest("[hidden]:not(main, button)");
}

/** @param {string[]} entry */
function makeKeyHelp([keys, meaning]) {
  return make(
    "div",
    make("dt", ...keys.split(" ").map((key) => make("kbd", key))),
    make("dd", meaning),
  );
}

/** @param {App} app */
function clearOneStep({ state, store }) {
  if (state.search) store.update({ search: "" });
  else if (state.depth || state.selected) store.update({ zoom: 0, depth: 0, selected: 0 });
  else store.update({ from: 0, to: 0 });
}

/** Whether the key had a use. @param {App} app @param {string} key */
function pressShortcut(app, key) {
  const selector = SHORTCUTS.find(([own]) => own === key)?.[2];
  const control = selector ? document.querySelector(selector) : null;
  if (control instanceof HTMLElement && control.offsetParent) control.click();
  else if (key === "/") byId("search", HTMLInputElement).select();
  else if (key === "Escape") clearOneStep(app);
  else return false;
  return true;
}

/** @param {App} app */
export function setUpKeyboard(app) {
  const help = byId("help", HTMLDialogElement);
  byId("show-help").onclick = () => {
    fill(byId("keys"), [...OTHER_KEYS, ...SHORTCUTS].filter(isOnPage).map(makeKeyHelp));
    byId("timeline-help").hidden = byId("timeline-box").hidden;
    byId("comparison-help").hidden = !app.profile.compares;
    help.showModal();
  };
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("[type=text], select");
    const isBrowsers = event.ctrlKey || event.metaKey || event.altKey;
    if (help.open || isTyping || isBrowsers || event.defaultPrevented) return;
    if (pressShortcut(app, event.key)) event.preventDefault();
  });
}
