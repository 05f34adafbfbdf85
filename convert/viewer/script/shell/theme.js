// Light and dark. The choice is the reader's, so it is kept in the browser and not in the address.
/** @import { App } from "./store.js" */
import { byId } from "./dom.js";

const THEME_KEY = "stackreel-theme";

export function isDark() {
  return document.documentElement.dataset.theme === "dark";
}

/** A variable of the style sheet, for drawing on a canvas. @param {string} name */
export function themeValue(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** Stores a choice if one is given, and returns the stored one. @param {string} [choice] */
function rememberTheme(choice) {
  try {
    if (choice) localStorage.setItem(THEME_KEY, choice);
    return localStorage.getItem(THEME_KEY);
  } catch {
    return choice; // storage is switched off
  }
}

/** @param {App} app */
export function setUpTheme({ store }) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {string} [choice] */
  const apply = (choice) => {
    document.documentElement.dataset.theme =
      rememberTheme(choice) ?? (system.matches ? "dark" : "light");
    store.redraw();
  };
  system.onchange = () => apply();
  byId("theme").onclick = () => apply(isDark() ? "light" : "dark");
  apply();
}
