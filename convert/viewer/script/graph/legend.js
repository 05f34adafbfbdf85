// What the colours mean.
/** @import { App } from "../shell/store.js" */
/** @import { Family } from "./colors.js" */
import { comparisonOf } from "../data/change.js";
import { percentOf, weightyKeys } from "../data/weights.js";
import { byId, fill, make, makeSwatch } from "../shell/dom.js";
import { formatPercent } from "../shell/format.js";
import { isDark } from "../shell/theme.js";
import {
  changeColor,
  familyColor,
  familyOf,
  FULL_CHANGE,
  matchColor,
  neutralColor,
} from "./colors.js";

const MOST_FAMILIES = 10;
/** Past this many, the functions with the least weight are not worth naming a package for. */
const MOST_FUNCTIONS_CLASSIFIED = 20000;

/**
 * @typedef {object} LegendKey
 * @property {string[]} colors one, or the two ends of a ramp
 * @property {string} text
 * @property {string} [hint]
 * @property {boolean} [isHatched]
 */

/** @param {App} app @returns {LegendKey[]} */
function listChangeKeys({ profile }) {
  const { compare } = comparisonOf(profile);
  const color = (/** @type {number} */ points) => changeColor({ points, isNoise: false });
  return [
    { colors: [color(0.5), color(FULL_CHANGE)], text: `${compare} grew` },
    { colors: [color(-0.5), color(-FULL_CHANGE)], text: `${compare} shrank` },
    { colors: [color(-FULL_CHANGE)], text: "gone", isHatched: true },
    { colors: [neutralColor()], text: "same, or within noise" },
  ];
}

/** The families that take the most room, in the graph and in self weight. @param {App} app @returns {LegendKey[]} */
function listFamilyKeys(app) {
  const [{ self, total, magnitude }] = app.model.keySides();
  const keys = weightyKeys(app.model.keySides());
  const area = keys.reduce((sum, key) => sum + Math.abs(total[key]), 0);
  const isExact = keys.length <= MOST_FUNCTIONS_CLASSIFIED;
  /** @type {Map<string, {family: Family, weight: number, room: number}>} */
  const families = new Map();
  for (const key of keys) {
    const room = Math.abs(self[key]) / magnitude + Math.abs(total[key]) / area;
    if (!isExact && room < 1 / MOST_FUNCTIONS_CLASSIFIED) continue;
    const family = familyOf(app, key);
    const sums = families.get(family.name) ?? { family, weight: 0, room: 0 };
    families.set(family.name, { family, weight: sums.weight + self[key], room: sums.room + room });
  }
  const largest = [...families.values()].sort((a, b) => b.room - a.room).slice(0, MOST_FAMILIES);
  return largest.map(({ family, weight }) => ({
    colors: [familyColor(family)],
    text: family.name.slice(0, 40),
    hint: isExact ? `${formatPercent(percentOf(weight, magnitude))} self` : "",
  }));
}

/** @param {App} app @returns {LegendKey[]} */
export function listLegendKeys(app) {
  if (app.state.search) return [{ colors: [matchColor()], text: "matches the search" }];
  return app.profile.compares ? listChangeKeys(app) : listFamilyKeys(app);
}

/** @param {LegendKey} key */
function makeLegendKey({ colors: [first, last = first], text, hint = "", isHatched }) {
  const background = isHatched
    ? `repeating-linear-gradient(135deg, ${first} 0 3px, transparent 0 5px)`
    : `linear-gradient(to right, ${first}, ${last})`;
  return Object.assign(make("span", makeSwatch(background), text), { title: hint });
}

/** @param {App} app */
export function setUpLegend(app) {
  app.store.watch(
    () => [app.model.keySides(), app.state.colors, !app.state.search, isDark()],
    () => fill(byId("legend"), listLegendKeys(app).map(makeLegendKey)),
    "graph",
  );
}
