// What the colours mean.
/** @import { App } from "../shell/store.js" */
/** @import { Family } from "./colors.js" */
import { percentOf, weightyKeys } from "../data/weights.js";
import { byId, fill, make, makeSwatch } from "../shell/dom.js";
import { formatPercent } from "../shell/format.js";
import { isDark } from "../shell/theme.js";
import { changeColor, familyColor, familyOf, FULL_CHANGE, neutralColor } from "./colors.js";

const MOST_FAMILIES = 10;
/** Past this many, the functions with the least weight are not worth naming a package for. */
const MOST_FUNCTIONS_CLASSIFIED = 20000;

function makeChangeLegend() {
  const color = (/** @type {number} */ points) => changeColor({ points, isNoise: false });
  const ramp = (/** @type {number} */ sign) =>
    `linear-gradient(to right, ${color(sign * 0.5)}, ${color(sign * FULL_CHANGE)})`;
  const entries = [
    [ramp(1), "share grew"],
    [ramp(-1), "share shrank"],
    [
      `repeating-linear-gradient(135deg, ${color(-FULL_CHANGE)} 0 3px, ${color(-0.1)} 0 5px)`,
      "gone",
    ],
    [neutralColor(), "same, or within sampling noise"],
  ];
  return entries.map(([background, meaning]) => make("span", makeSwatch(background), meaning));
}

/** The families with the most self weight. @param {App} app */
function makeFamilyLegend(app) {
  const [{ self, sum }] = app.model.keySides();
  const keys = weightyKeys(app.model.keySides()).filter((key) => self[key]);
  const isExact = keys.length <= MOST_FUNCTIONS_CLASSIFIED;
  /** @type {Map<string, {family: Family, weight: number}>} */
  const families = new Map();
  for (const key of keys) {
    if (!isExact && Math.abs(self[key] / sum) < 1 / MOST_FUNCTIONS_CLASSIFIED) continue;
    const family = familyOf(app, key);
    families.set(family.name, {
      family,
      weight: (families.get(family.name)?.weight ?? 0) + self[key],
    });
  }
  const largest = [...families.values()]
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_FAMILIES);
  return largest.map(({ family, weight }) => {
    const entry = make("span", makeSwatch(familyColor(family)), family.name.slice(0, 40));
    if (isExact) entry.title = `${formatPercent(percentOf(weight, sum))} self`;
    return entry;
  });
}

/** @param {App} app */
export function setUpLegend(app) {
  app.store.watch(
    () => [app.model.keySides(), app.state.colors, isDark()],
    () => fill(byId("legend"), app.profile.compares ? makeChangeLegend() : makeFamilyLegend(app)),
    "graph",
  );
}
